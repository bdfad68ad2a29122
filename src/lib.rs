//! A Sudoku engine for whole datasets.

mod grid;
mod solver;

pub use grid::{Cell, Clash, Digit, Grid, GridError, Unit};
pub use solver::{Count, Effort, Engine, Isa, Outcome, Reason, Solver, Status, Step, UnknownName, UnsupportedIsa};
