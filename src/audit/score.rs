//! Scoring predictions against their puzzles.

use std::collections::BTreeMap;

use super::finding::{Finding, find_solutions};
use crate::grid::Grid;
use crate::puzzle::Puzzle;
use crate::record::Record;
use crate::solver::Solver;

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
        Marking::of(puzzle, solution, prediction).into()
    }
}

/// A [`Mark`] for any size. Its counts are wider, so that those of a large board fit.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub struct Marking<P> {
    pub solved: bool,
    pub other_solution: bool,
    pub cells: u16,
    pub right_cells: u16,
    pub blank_cells: u16,
    pub right_blank_cells: u16,
    pub violations: u16,
    pub changed_clues: u16,
    pub answer: Option<P>,
}

impl<P: Puzzle> Marking<P> {
    /// Like [`Mark::of`]. A prediction of another size than its puzzle counts as missing.
    #[inline]
    fn of(puzzle: &P, solution: &P, prediction: Option<&P>) -> Marking<P> {
        let cells = puzzle.digits().len() as u16;
        let prediction = prediction.filter(|prediction| prediction.size() == puzzle.size());
        let mut mark = Marking {
            solved: false,
            other_solution: false,
            cells,
            right_cells: 0,
            blank_cells: cells - puzzle.clue_count() as u16,
            right_blank_cells: 0,
            violations: 0,
            changed_clues: 0,
            answer: prediction.cloned(),
        };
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

impl<P> Marking<P> {
    /// What it adds to a score.
    #[inline]
    pub fn score(&self) -> Score {
        Score {
            puzzles: 1,
            right_puzzles: self.solved.into(),
            other_solutions: self.other_solution.into(),
            cells: self.cells.into(),
            right_cells: self.right_cells.into(),
            blank_cells: self.blank_cells.into(),
            right_blank_cells: self.right_blank_cells.into(),
            unreadable: self.answer.is_none().into(),
            missing: 0,
            left_out: 0,
        }
    }
}

impl From<Marking<Grid>> for Mark {
    #[inline]
    fn from(mark: Marking<Grid>) -> Mark {
        Mark {
            found: mark.answer.is_some(),
            solved: mark.solved,
            other_solution: mark.other_solution,
            right_cells: mark.right_cells as u8,
            blank_cells: mark.blank_cells as u8,
            right_blank_cells: mark.right_blank_cells as u8,
            violations: mark.violations as u8,
            changed_clues: mark.changed_clues as u8,
            answer: mark.answer,
        }
    }
}

/// The totals of some [`Mark`]s.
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
    /// Those of them, in a file, that are empty or a status word, so that no model wrote them.
    pub missing: u64,
    /// Records that were not scored, because the puzzle has no solution or a wrong label.
    pub left_out: u64,
    /// The cells of the puzzles that were scored.
    pub cells: u64,
}

impl Score {
    /// Counts a mark, or with `None` a record that is left out.
    pub fn add(&mut self, mark: Option<&Mark>) {
        self.add_score(mark.map(|mark| Score {
            puzzles: 1,
            right_puzzles: mark.solved.into(),
            other_solutions: mark.other_solution.into(),
            cells: 81,
            right_cells: mark.right_cells.into(),
            blank_cells: mark.blank_cells.into(),
            right_blank_cells: mark.right_blank_cells.into(),
            unreadable: (!mark.found).into(),
            missing: 0,
            left_out: 0,
        }));
    }

    /// Adds another score, or with `None` counts a record that is left out.
    pub fn add_score(&mut self, other: Option<Score>) {
        let Some(other) = other else { return self.left_out += 1 };
        self.puzzles += other.puzzles;
        self.right_puzzles += other.right_puzzles;
        self.other_solutions += other.other_solutions;
        self.cells += other.cells;
        self.right_cells += other.right_cells;
        self.blank_cells += other.blank_cells;
        self.right_blank_cells += other.right_blank_cells;
        self.unreadable += other.unreadable;
        self.missing += other.missing;
        self.left_out += other.left_out;
    }
}

/// A [`Score`] for each value of some column.
#[derive(Clone, Debug, Default)]
pub struct GroupScores(BTreeMap<String, Score>);

/// A column with more values than [`GroupScores::LIMIT`].
#[derive(Clone, Debug, thiserror::Error)]
#[error("it has more than 100,000 different values, which is the limit; group by a column with fewer")]
#[non_exhaustive]
pub struct TooManyGroups;

impl GroupScores {
    /// The most values that a column may have. More are ids, and no groups.
    pub const LIMIT: usize = 100_000;

    /// [Adds](Score::add_score) a score under its value.
    ///
    /// # Errors
    /// If that value is one too many.
    pub fn add(&mut self, value: String, score: Option<Score>) -> Result<(), TooManyGroups> {
        self.0.entry(value).or_default().add_score(score);
        if self.0.len() > GroupScores::LIMIT { Err(TooManyGroups) } else { Ok(()) }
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
    let marks = score_records(&Solver::new(), &Record::all(puzzles, labels), predictions);
    marks.into_iter().map(|mark| mark.map(Mark::from)).collect()
}

/// [`score_all`] for records of any size, some of which may be damaged.
pub fn score_records<P: Puzzle>(
    solver: &Solver,
    records: &[Record],
    predictions: &[Option<P>],
) -> Vec<Result<Marking<P>, Finding>> {
    let samples = predictions.len().div_ceil(records.len().max(1)).max(1);
    let solutions = find_solutions::<P>(solver, records);
    let mut marks = Vec::with_capacity(predictions.len());
    for ((record, solution), predictions) in records.iter().zip(solutions).zip(predictions.chunks(samples)) {
        let puzzle = P::of(record.puzzle);
        marks.extend(predictions.iter().map(|prediction| match (&puzzle, &solution) {
            (Ok(puzzle), Ok(solution)) => Ok(Marking::of(&**puzzle, &solution.grid, prediction.as_ref())),
            (Err(fault), _) => Err(Finding::Damaged((*fault).clone())),
            (_, Err(finding)) => Err(finding.clone()),
        }));
    }
    marks
}
