//! The steps of a one-puzzle search, for counting and replay.

use crate::puzzle::{Cell, Digit, Unit};

/// One event in a [traced](crate::Solver::trace) search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Step {
    /// A digit goes in a cell.
    Place(Cell, Digit, Reason),
    /// The latest guess that still stands is taken back, with every digit placed after it.
    Backtrack,
    /// The search has gone too long without a solution. It now takes guesses back untested, and then starts again.
    Restart,
    /// The grid is complete.
    Solution,
}

/// Why a digit was placed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reason {
    /// No other digit fits the cell.
    NakedSingle,
    /// The digit fits nowhere else in this unit.
    HiddenSingle(Unit),
    /// The digit is being tried.
    Guess,
}
