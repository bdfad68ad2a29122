//! What an audit can hold against a record.

use crate::fault::Fault;
use crate::grid::{Cell, Clash, Grid};
use crate::record::Record;
use crate::solver::{Outcome, Solver};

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
}

impl Finding {
    /// Why an outcome has no solution.
    pub(super) fn unsolved(outcome: &Outcome) -> Finding {
        if let Outcome::Invalid(clash) = outcome { Finding::Clash(*clash) } else { Finding::Unsolvable }
    }

    /// What is wrong with the label of a record whose puzzle has `solution`.
    #[inline]
    pub(super) fn label(record: &Record, solution: &Grid) -> Option<Finding> {
        match (record.label?, record.puzzle) {
            (Err(fault), _) => Some(Finding::DamagedLabel(fault.clone())),
            (Ok(label), Ok(puzzle)) if label == solution || label.solves(puzzle) => None,
            (Ok(label), _) => Cell::all().find(|&cell| label.get(cell) != solution.get(cell)).map(Finding::WrongLabel),
        }
    }
}

/// Each record's solution: its label, or the solver's if it has none. A wrong label is a finding, not a solution.
pub fn solutions(records: &[Record]) -> Vec<Result<Grid, Finding>> {
    find_solutions(records, Choice::AnyWillDo)
}

/// Like [`solutions`], but a puzzle that has several needs a label to say which is meant.
pub fn intended_solutions(records: &[Record]) -> Vec<Result<Grid, Finding>> {
    find_solutions(records, Choice::NeedsLabel)
}

/// What to do where a puzzle has several solutions.
#[derive(Clone, Copy, PartialEq)]
enum Choice {
    AnyWillDo,
    NeedsLabel,
}

fn find_solutions(records: &[Record], choice: Choice) -> Vec<Result<Grid, Finding>> {
    let mut solutions = Vec::with_capacity(records.len());
    let (mut unsolved, mut places) = (Vec::new(), Vec::new());
    for (index, record) in records.iter().enumerate() {
        solutions.push(match (record.puzzle, record.label) {
            (Err(fault), _) => Err(Finding::Damaged(fault.clone())),
            (Ok(puzzle), Some(Ok(label))) if label.solves(puzzle) => Ok(*label),
            (Ok(puzzle), _) => {
                unsolved.push(*puzzle);
                places.push(index);
                Err(Finding::Unsolvable)
            }
        });
    }
    for (index, outcome) in places.into_iter().zip(&Solver::new().solve_all(&unsolved)) {
        solutions[index] = judge(&records[index], outcome, choice);
    }
    solutions
}

/// For a record whose label, if it has one, is no solution.
fn judge(record: &Record, outcome: &Outcome, choice: Choice) -> Result<Grid, Finding> {
    let solution = outcome.solution().ok_or_else(|| Finding::unsolved(outcome))?;
    let is_label_empty = matches!(record.label, Some(Err(fault)) if fault.is_missing());
    match Finding::label(record, solution) {
        Some(finding) if !is_label_empty => Err(finding),
        _ if choice == Choice::NeedsLabel && matches!(outcome, Outcome::Multiple(_)) => Err(Finding::Multiple),
        _ => Ok(*solution),
    }
}

/// [`solutions`] for slices. A puzzle has a label if `labels` has one for it that is not empty.
pub fn solutions_of(puzzles: &[Grid], labels: &[Grid]) -> Vec<Result<Grid, Finding>> {
    solutions(&Record::all(puzzles, labels))
}
