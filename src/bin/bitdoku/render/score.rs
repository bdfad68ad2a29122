//! The report of `score`.

use bitdoku::audit::Score;
use bitdoku::util::printable;
use serde::Serialize;

use super::table::TextTable;

/// The totals, and those for each value of a column if there are `groups`.
#[derive(Serialize)]
pub struct ScoreReport {
    blank_cell_accuracy: Option<f64>,
    blank_cells: u64,
    cell_accuracy: Option<f64>,
    cells: u64,
    left_out: u64,
    other_solutions: u64,
    puzzle_accuracy: Option<f64>,
    puzzles: u64,
    right_blank_cells: u64,
    right_cells: u64,
    right_puzzles: u64,
    unreadable: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub groups: Option<Vec<GroupReport>>,
}

#[derive(Serialize)]
pub struct GroupReport {
    pub value: String,
    #[serde(flatten)]
    pub report: ScoreReport,
}

impl From<Score> for ScoreReport {
    fn from(score: Score) -> ScoreReport {
        let share = |right: u64, all: u64| (all > 0).then(|| right as f64 / all as f64);
        ScoreReport {
            blank_cell_accuracy: share(score.right_blank_cells, score.blank_cells),
            blank_cells: score.blank_cells,
            cell_accuracy: share(score.right_cells, score.cells),
            cells: score.cells,
            left_out: score.left_out,
            other_solutions: score.other_solutions,
            puzzle_accuracy: share(score.right_puzzles, score.puzzles),
            puzzles: score.puzzles,
            right_blank_cells: score.right_blank_cells,
            right_cells: score.right_cells,
            right_puzzles: score.right_puzzles,
            unreadable: score.unreadable,
            groups: None,
        }
    }
}

fn percent(share: Option<f64>) -> String {
    share.map_or("-".to_owned(), |share| format!("{:.2}%", 100.0 * share))
}

impl ScoreReport {
    /// `column` is what the groups are values of.
    pub fn text(&self, column: &str) -> String {
        let mut text = String::new();
        for (name, share, right, all) in [
            ("whole-puzzle accuracy", self.puzzle_accuracy, self.right_puzzles, self.puzzles),
            ("cell accuracy", self.cell_accuracy, self.right_cells, self.cells),
            ("blank-cell accuracy", self.blank_cell_accuracy, self.right_blank_cells, self.blank_cells),
        ] {
            text += &format!("{name:<22} {:>7}  {right}/{all}\n", percent(share));
        }
        for (name, count) in [
            ("valid solutions that differ from the label, counted as right", self.other_solutions),
            ("unreadable predictions, counted as wrong", self.unreadable),
            ("puzzles left out for having no solution or a wrong label", self.left_out),
        ] {
            if count > 0 {
                text += &format!("{name}: {count}\n");
            }
        }
        let Some(groups) = &self.groups else { return text };
        let mut table = TextTable::new(1, [&printable(column), "puzzles", "whole-puzzle", "cell", "blank-cell"]);
        for GroupReport { value, report } in groups {
            let value = if value.is_empty() { "(empty)".to_owned() } else { printable(value) };
            let shares = [report.puzzle_accuracy, report.cell_accuracy, report.blank_cell_accuracy].map(percent);
            table.push([value, report.puzzles.to_string()].into_iter().chain(shares));
        }
        format!("{text}\n{}", table.text())
    }
}
