//! Scoring predictions against their puzzles.

use std::collections::BTreeMap;

use super::finding::{Finding, solutions};
use crate::grid::Grid;
use crate::record::Record;

/// How one prediction did. Any valid solution is wholly right, whatever the label says.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mark {
    /// Whether there was a grid to score. If not, every cell is wrong.
    pub found: bool,
    /// Whether it is a solution.
    pub solved: bool,
    /// Whether it is a solution other than the label, or than the solver's where there is no label.
    pub other_solution: bool,
    /// The cells that are right, clues included.
    pub right_cells: u8,
    /// The cells that are blank in the puzzle.
    pub blank_cells: u8,
    /// Those of them that are right.
    pub right_blank_cells: u8,
    /// The digits that repeat an earlier one, summed over the rows, columns and boxes.
    pub violations: u8,
    /// The clues that the prediction has replaced or left out.
    pub changed_clues: u8,
    /// The grid that was scored.
    pub answer: Option<Grid>,
}

impl Mark {
    /// Marks a `prediction` for `puzzle`, one of whose solutions is `solution`. A blank in it is a wrong cell.
    pub fn of(puzzle: &Grid, solution: &Grid, prediction: Option<&Grid>) -> Mark {
        let mut mark = Mark { blank_cells: 81 - puzzle.clue_count() as u8, ..Mark::default() };
        let Some(prediction) = prediction else { return mark };
        for ((&clue, right), predicted) in puzzle.0.iter().zip(solution.0).zip(prediction.0) {
            mark.right_cells += u8::from(predicted == right);
            mark.right_blank_cells += u8::from((clue == 0) & (predicted == right));
            mark.changed_clues += u8::from((clue != 0) & (predicted != clue));
        }
        if mark.right_cells < 81 {
            mark.violations = prediction.violations();
            mark.other_solution = mark.violations == 0 && mark.changed_clues == 0 && prediction.clue_count() == 81;
        }
        if mark.other_solution {
            (mark.right_cells, mark.right_blank_cells) = (81, mark.blank_cells);
        }
        Mark { found: true, solved: mark.right_cells == 81, answer: Some(*prediction), ..mark }
    }
}

/// The totals of some [`Mark`]s.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Score {
    /// The puzzles that were scored. They have 81 cells each.
    pub puzzles: u64,
    /// Those whose prediction is a solution.
    pub right_puzzles: u64,
    /// Those of them that differ from the label, or from the solver's solution where there is no label.
    pub other_solutions: u64,
    /// The cells that were predicted rightly, clues included.
    pub right_cells: u64,
    /// The cells that were blank in the puzzles.
    pub blank_cells: u64,
    /// Those of them that were predicted rightly.
    pub right_blank_cells: u64,
    /// Predictions that were no grid. They are scored as wrong in every cell.
    pub unreadable: u64,
    /// Records that were not scored, because the puzzle has no solution or a wrong label.
    pub left_out: u64,
}

impl Score {
    /// Counts a mark, or with `None` a record that is left out.
    pub fn add(&mut self, mark: Option<&Mark>) {
        let Some(mark) = mark else { return self.left_out += 1 };
        self.puzzles += 1;
        self.right_puzzles += u64::from(mark.solved);
        self.other_solutions += u64::from(mark.other_solution);
        self.right_cells += u64::from(mark.right_cells);
        self.blank_cells += u64::from(mark.blank_cells);
        self.right_blank_cells += u64::from(mark.right_blank_cells);
        self.unreadable += u64::from(!mark.found);
    }
}

/// A [`Score`] for each value of some column.
#[derive(Clone, Debug, Default)]
pub struct GroupScores(BTreeMap<String, Score>);

impl GroupScores {
    /// [Counts](Score::add) a mark under its value.
    pub fn add(&mut self, value: String, mark: Option<&Mark>) {
        self.0.entry(value).or_default().add(mark);
    }

    /// The values that are numbers, such as `7.2` or `9.5+`, in ascending order, and then the others.
    pub fn into_sorted(self) -> Vec<(String, Score)> {
        let number = |value: &str| value.trim_end_matches('+').parse().unwrap_or(f64::INFINITY);
        let mut groups: Vec<_> = self.0.into_iter().collect();
        groups.sort_by(|(a, _), (b, _)| number(a).total_cmp(&number(b)));
        groups
    }
}

/// Marks each prediction, or says why its puzzle cannot be scored. `labels` may be empty.
///
/// Each puzzle has the same number of predictions, which lie together.
///
/// ```
/// use bitdoku::{Generator, audit::score_all};
///
/// let puzzles = Generator::new(1).generate(0..1);
/// let marks = score_all(&puzzles, &[], &[Some(puzzles[0]), None]);
/// assert_eq!(marks[0].as_ref().map(|mark| usize::from(mark.right_cells)), Ok(puzzles[0].clue_count()));
/// assert_eq!(marks[1].as_ref().map(|mark| mark.found), Ok(false));
/// ```
pub fn score_all(puzzles: &[Grid], labels: &[Grid], predictions: &[Option<Grid>]) -> Vec<Result<Mark, Finding>> {
    score_records(&Record::all(puzzles, labels), predictions)
}

/// [`score_all`] for records, some of which may be damaged.
pub fn score_records(records: &[Record], predictions: &[Option<Grid>]) -> Vec<Result<Mark, Finding>> {
    let samples = predictions.len().div_ceil(records.len().max(1)).max(1);
    let mut marks = Vec::with_capacity(predictions.len());
    for ((record, solution), predictions) in records.iter().zip(solutions(records)).zip(predictions.chunks(samples)) {
        marks.extend(predictions.iter().map(|prediction| match (record.puzzle, &solution) {
            (Ok(puzzle), Ok(solution)) => Ok(Mark::of(puzzle, solution, prediction.as_ref())),
            (Err(fault), _) => Err(Finding::Damaged(fault.clone())),
            (_, Err(finding)) => Err(finding.clone()),
        }));
    }
    marks
}
