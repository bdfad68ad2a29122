//! What an audit can hold against a record.

use crate::dataset::{Fault, Record};
use crate::grid::{Cell, Clash, Grid};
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
    /// Why a record has no solution, given that its puzzle's outcome has none.
    pub(super) fn unsolved(record: &Record, outcome: &Outcome) -> Finding {
        match (record.puzzle, outcome) {
            (Err(fault), _) => Finding::Damaged(fault.clone()),
            (_, Outcome::Invalid(clash)) => Finding::Clash(*clash),
            _ => Finding::Unsolvable,
        }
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
    let right_label = |record: &Record| {
        record.label?.ok().filter(|label| record.puzzle.is_ok_and(|puzzle| label.solves(puzzle))).copied()
    };
    let labels: Vec<Option<Grid>> = records.iter().map(right_label).collect();
    let unlabelled = records.iter().zip(&labels).filter(|(_, label)| label.is_none());
    let puzzles: Vec<Grid> = unlabelled.filter_map(|(record, _)| record.puzzle.ok().copied()).collect();
    let mut outcomes = Solver::new().solve_all(&puzzles).into_iter();
    let mut solve = |record: &Record| {
        let outcome = record.puzzle.ok().and_then(|_| outcomes.next()).unwrap_or(Outcome::Unsolvable);
        let solution = *outcome.solution().ok_or_else(|| Finding::unsolved(record, &outcome))?;
        let is_absent = record.label.is_some_and(|label| label.is_err_and(Fault::is_missing));
        Finding::label(record, &solution).filter(|_| !is_absent).map_or(Ok(solution), Err)
    };
    records.iter().zip(labels).map(|(record, label)| label.map_or_else(|| solve(record), Ok)).collect()
}
