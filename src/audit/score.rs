//! Scoring predictions against their puzzles.

use std::collections::BTreeMap;

use super::finding::{Finding, Intended};
use super::group::{MOST_GROUPS, TooManyGroups, compare_groups};
use crate::puzzle::{Column, Echo, Fault, Grid, Job, Needs, Puzzle, Puzzles, Records, Sizes, Table};
use crate::solver::Solver;
use crate::util::sort_by;

/// How one prediction did. Any valid solution is wholly right, whatever the label says.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Marking {
    /// Whether there was a grid to score. If not, every cell is wrong.
    pub found: bool,
    /// Whether it is a solution.
    pub solved: bool,
    /// Whether it is a solution other than the label, or than the solver's where there is no label.
    pub other_solution: bool,
    /// The cells of the puzzle.
    pub cells: u16,
    /// The cells that are right, clues included.
    pub right_cells: u16,
    /// The cells that are blank in the puzzle.
    pub blank_cells: u16,
    /// Those of them that are right.
    pub right_blank_cells: u16,
    /// The digits that repeat an earlier one, summed over the rows, columns and boxes.
    pub violations: u16,
    /// The clues that the prediction has replaced or left out.
    pub changed_clues: u16,
}

impl Marking {
    /// Marks a `prediction` for `puzzle`, one of whose solutions is `solution`. A blank in it is a wrong cell.
    #[inline]
    fn of(puzzle: Puzzle, solution: Puzzle, prediction: Option<Puzzle>) -> Marking {
        let cells = puzzle.digits().len() as u16;
        let blank_cells = cells - puzzle.clue_count() as u16;
        let mut mark = Marking { found: prediction.is_some(), cells, blank_cells, ..Marking::default() };
        let Some(prediction) = prediction else { return mark };
        for ((&clue, &right), &predicted) in puzzle.digits().iter().zip(solution.digits()).zip(prediction.digits()) {
            mark.right_cells += u16::from(predicted == right);
            mark.right_blank_cells += u16::from((clue == 0) & (predicted == right));
            mark.changed_clues += u16::from((clue != 0) & (predicted != clue));
        }
        if mark.right_cells < cells {
            mark.violations = prediction.violations();
            mark.other_solution = mark.violations == 0 && prediction.solves(puzzle);
        }
        if mark.other_solution {
            mark.right_cells = cells;
            mark.right_blank_cells = mark.blank_cells;
        }
        mark.solved = mark.right_cells == cells;
        mark
    }
}

/// The totals of some [`Marking`]s.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Score {
    /// The puzzles that were scored.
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
    /// The cells of the puzzles that were scored.
    pub cells: u64,
}

impl Score {
    /// Counts a mark, or with `None` a record that is left out.
    pub fn add(&mut self, mark: Option<&Marking>) {
        let Some(mark) = mark else { return self.left_out += 1 };
        self.puzzles += 1;
        self.right_puzzles += u64::from(mark.solved);
        self.other_solutions += u64::from(mark.other_solution);
        self.cells += u64::from(mark.cells);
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
    /// [Adds](Score::add) a mark under its value.
    ///
    /// # Errors
    /// If that value is one too many.
    pub fn add(&mut self, value: String, mark: Option<&Marking>) -> Result<(), TooManyGroups> {
        self.0.entry(value).or_default().add(mark);
        if self.0.len() > MOST_GROUPS { Err(TooManyGroups) } else { Ok(()) }
    }

    /// The values that are numbers, such as `7.2` or `9.5+`, in ascending order, and then the others.
    pub fn into_sorted(self) -> Vec<(String, Score)> {
        let mut groups: Vec<_> = self.0.into_iter().collect();
        sort_by(&mut groups, |(a, _), (b, _)| compare_groups(a, b));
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
pub fn score_all(puzzles: &[Grid], labels: &[Grid], predictions: &[Option<Grid>]) -> Vec<Result<Marking, Finding>> {
    let mut column = Puzzles::default();
    predictions.iter().for_each(|grid| column.push_board(grid.map(Into::into).as_ref()));
    ScoreJob { solver: Solver::new() }
        .mark(&Records { predictions: Some(column), ..Records::of_grids(puzzles, labels) })
}

/// Gives a row for each prediction: whether it was `scored`, the fields of its [`Marking`], and the `answer` itself.
pub struct ScoreJob {
    /// Solves the puzzles that have no label.
    pub solver: Solver,
}

/// How many predictions each puzzle has.
fn samples(records: &Records) -> usize {
    let predictions = records.predictions.as_ref().map_or(0, Puzzles::len);
    predictions.div_ceil(records.puzzles.len().max(1)).max(1)
}

impl ScoreJob {
    /// Marks each prediction, or says why its puzzle cannot be scored.
    pub fn mark(&self, records: &Records) -> Vec<Result<Marking, Finding>> {
        let puzzles = records.puzzles.without_candidates();
        let Intended { solutions, findings } = Intended::of(&self.solver, &puzzles, records);
        let samples = samples(records);
        let mark = |(index, prediction): (usize, Result<Puzzle, &Fault>)| {
            let row = index / samples;
            match (puzzles.row(row), solutions.row(row)) {
                (Ok(puzzle), Ok(solution)) => Ok(Marking::of(puzzle, solution, prediction.ok())),
                _ => Err(findings.get(row).cloned().flatten().unwrap_or(Finding::Unsolvable)),
            }
        };
        records.predictions.iter().flat_map(Puzzles::rows).enumerate().map(mark).collect()
    }

    /// The table of some records that have been marked. A puzzle that is left out is a failure.
    pub fn table(records: &Records, marks: &[Result<Marking, Finding>]) -> Table {
        let samples = samples(records);
        let mut table = Table { echo: Echo::Line, ..Table::default() };
        let mut answers = Puzzles::new(records.puzzles.symbols());
        for ((index, mark), answer) in marks.iter().enumerate().zip(records.predictions.iter().flat_map(Puzzles::rows))
        {
            table.source_rows.push((index / samples) as u32);
            answers.push(if mark.is_ok() { answer } else { Err(&Fault::Missing) });
            if let Err(finding) = mark
                && index % samples == 0
            {
                table.tally.fail(index / samples, finding);
            }
        }
        let scored = || marks.iter().map(|mark| mark.as_ref().ok());
        let truths = |field: fn(&Marking) -> bool| Column::Booleans(scored().map(|mark| mark.map(field)).collect());
        let counts =
            |field: fn(&Marking) -> u16| Column::Integers(scored().map(|mark| Some(field(mark?).into())).collect());
        table
            .with("scored", Column::Booleans(scored().map(|mark| Some(mark.is_some())).collect()))
            .with("solved", truths(|mark| mark.solved))
            .with("found", truths(|mark| mark.found))
            .with("right_cells", counts(|mark| mark.right_cells))
            .with("right_blank_cells", counts(|mark| mark.right_blank_cells))
            .with("blank_cells", counts(|mark| mark.blank_cells))
            .with("violations", counts(|mark| mark.violations))
            .with("changed_clues", counts(|mark| mark.changed_clues))
            .with("answer", Column::Grids(answers))
    }
}

impl Job for ScoreJob {
    fn needs(&self) -> Needs {
        Needs { labels: true, ..Needs::new("score", Sizes::Any) }
    }

    fn run(&self, records: &Records) -> Table {
        ScoreJob::table(records, &self.mark(records))
    }
}
