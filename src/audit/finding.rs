//! What an audit can hold against a record.

use crate::fault::Fault;
use crate::grid::{Cell, Clash, Grid};
use crate::puzzle::Puzzle;
use crate::record::Record;
use crate::solver::{Solver, Status};

/// Something wrong with a record.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Finding {
    /// The puzzle could not be read.
    #[error(transparent)]
    Damaged(Fault),
    /// Its clues clash.
    #[error(transparent)]
    Clash(Clash),
    /// It has no solution.
    #[error("unsolvable: no solution exists")]
    Unsolvable,
    /// It has more than one.
    #[error("multiple solutions")]
    Multiple,
    /// Its label could not be read.
    #[error("wrong label: {0}")]
    DamagedLabel(Fault),
    /// Its label is no solution, and first departs from one at this cell.
    #[error("wrong label: it does not solve the puzzle, from {0} on")]
    WrongLabel(Cell),
    /// It stays unique without the clue in this cell.
    #[error("not minimal: the clue in {0} is spare")]
    SpareClue(Cell),
    /// [`Clash`](Finding::Clash) on a board, in words.
    #[error("{0}")]
    BoardClash(String),
    /// [`WrongLabel`](Finding::WrongLabel) at another size than 9x9: the row and the column, from 1.
    #[error("wrong label: it does not solve the puzzle, from r{0}c{1} on")]
    WrongBoardLabel(usize, usize),
    /// [`SpareClue`](Finding::SpareClue) at another size than 9x9: the row and the column, from 1.
    #[error("not minimal: the clue in r{0}c{1} is spare")]
    SpareBoardClue(usize, usize),
}

impl Finding {
    /// Why a puzzle has no solution.
    pub(super) fn unsolved(puzzle: &impl Puzzle) -> Finding {
        let grid = puzzle.as_grid().copied().or_else(|| puzzle.as_board()?.clues_as_grid());
        let clash = grid.map_or_else(
            || puzzle.first_clash().map(Finding::BoardClash),
            |grid| grid.first_clash().map(Finding::Clash),
        );
        clash.unwrap_or(Finding::Unsolvable)
    }

    /// What is wrong with the label of a record whose `puzzle` has `solution`.
    #[inline]
    pub(super) fn label<P: Puzzle>(record: &Record, puzzle: &P, solution: &P) -> Option<Finding> {
        let label = match P::of(record.label?) {
            Ok(label) if label.digits() == solution.digits() || label.solves(puzzle) => return None,
            Ok(label) => label,
            Err(fault) => return Some(Finding::DamagedLabel(fault.clone())),
        };
        let cell = label.digits().iter().zip(solution.digits()).position(|(given, right)| given != right);
        Some(at_cell(puzzle, cell.unwrap_or(0), Finding::WrongLabel, Finding::WrongBoardLabel))
    }

    pub(super) fn spare_clue(puzzle: &impl Puzzle, cell: usize) -> Finding {
        at_cell(puzzle, cell, Finding::SpareClue, Finding::SpareBoardClue)
    }
}

/// A finding about the cell with index `cell`, made by `of_grid` at 9x9 and by `of_board` at any other size.
fn at_cell(
    puzzle: &impl Puzzle,
    cell: usize,
    of_grid: fn(Cell) -> Finding,
    of_board: fn(usize, usize) -> Finding,
) -> Finding {
    match puzzle.size().side() {
        9 => of_grid(Cell::at(cell)),
        side => of_board(cell / side + 1, cell % side + 1),
    }
}

/// Each record's solution: its label, or the solver's if it has none. A wrong label is a finding, not a solution.
pub fn solutions(records: &[Record]) -> Vec<Result<Grid, Finding>> {
    find_solutions(&Solver::new(), records).into_iter().map(|found| Ok(found?.grid)).collect()
}

/// Like [`solutions`], but a puzzle that has several needs a label to say which is meant.
pub fn intended_solutions(records: &[Record]) -> Vec<Result<Grid, Finding>> {
    find_solutions(&Solver::new(), records).into_iter().map(|found| found?.intended()).collect()
}

/// [`solutions`] for slices. A puzzle has a label if `labels` has one for it.
pub fn solutions_of(puzzles: &[Grid], labels: &[Grid]) -> Vec<Result<Grid, Finding>> {
    solutions(&Record::all(puzzles, labels))
}

/// The solution of a record.
pub(super) struct Solution<P> {
    pub grid: P,
    /// Whether it is only one of several, and no label says which is meant.
    pub is_arbitrary: bool,
}

impl<P> Solution<P> {
    pub fn intended(self) -> Result<P, Finding> {
        if self.is_arbitrary { Err(Finding::Multiple) } else { Ok(self.grid) }
    }
}

/// Each record's solution, or why it has none. A label that solves its puzzle is taken as it is, and only the other
/// puzzles go to the solver.
pub(super) fn find_solutions<P: Puzzle>(solver: &Solver, records: &[Record]) -> Vec<Result<Solution<P>, Finding>> {
    let mut solutions = Vec::with_capacity(records.len());
    let mut unsolved = Vec::new();
    let mut places = Vec::new();
    for (index, record) in records.iter().enumerate() {
        solutions.push(match (P::of(record.puzzle), record.label.map(P::of)) {
            (Err(fault), _) => Err(Finding::Damaged(fault.clone())),
            (Ok(puzzle), Some(Ok(label))) if label.solves(&puzzle) => {
                Ok(Solution { grid: label.into_owned(), is_arbitrary: false })
            }
            (Ok(puzzle), _) => {
                unsolved.push(puzzle.into_owned());
                places.push(index);
                Err(Finding::Unsolvable)
            }
        });
    }
    for ((index, puzzle), outcome) in places.into_iter().zip(&unsolved).zip(&P::solve_all(solver, &unsolved)) {
        solutions[index] = judge(&records[index], puzzle, outcome);
    }
    solutions
}

/// The solution or the finding of a record that has no label that solves it. An empty label counts as none.
fn judge<P: Puzzle>(record: &Record, puzzle: &P, outcome: &P::Outcome) -> Result<Solution<P>, Finding> {
    let solution = P::solution(outcome).ok_or_else(|| Finding::unsolved(puzzle))?;
    let is_label_empty = matches!(record.label, Some(Err(fault)) if fault.is_missing());
    match Finding::label(record, puzzle, solution) {
        Some(finding) if !is_label_empty => Err(finding),
        _ => Ok(Solution { grid: solution.clone(), is_arbitrary: P::status(outcome) == Status::Multiple }),
    }
}
