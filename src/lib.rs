//! A Sudoku engine for whole datasets.
//!
//! A [`Solver`] takes one [`Grid`] or a slice of them, and gives an [`Outcome`] for each. Its default engine searches
//! hundreds of nodes at once in each vector register, on every core, so it is at its best with many puzzles a call.
//! For a few, it searches one at a time, with a whole vector for each.
//!
//! ```
//! use bitdoku::{Generator, Outcome, Solver};
//!
//! let puzzles = Generator::new(1).generate(0..100);
//! for (puzzle, outcome) in puzzles.iter().zip(Solver::new().solve_all(&puzzles)) {
//!     assert!(matches!(outcome, Outcome::Unique(solution) if solution.solves(puzzle)));
//! }
//! ```
//!
//! A column of [`Puzzles`] may have any size from 4x4 to 25x25, candidates, and damaged rows. Each command of the
//! program is one of the [`jobs`], which takes [`Records`] and gives a [`Table`].
//!
//! Parallel calls run on the current rayon pool. The library never prints, exits or sets an allocator.
//! The feature `dataset` adds file reading, and `cli` the program; both are on by default. `files` and `program` are
//! the same without `parquet`.

#![forbid(unsafe_code)]

// Each module uses only those above it.
pub mod util;

mod puzzle;

mod symmetry;

mod solver;

pub mod logic;

mod generate;

#[cfg(feature = "files")]
mod answer;

#[cfg(feature = "files")]
pub mod dataset;

pub mod audit;

/// What each command does to puzzles.
pub mod jobs {
    pub use crate::audit::{AugmentJob, CheckJob, ScoreJob};
    pub use crate::generate::MinimizeJob;
    #[cfg(feature = "files")]
    pub use crate::logic::explain_job::ExplainJob;
    pub use crate::logic::jobs::{DepthJob, RateJob, RatingStyle};
    pub use crate::puzzle::{Job, ListJob, Needs, Sink, Sizes, Tally, UnsupportedSize};
    pub use crate::solver::{CountJob, EnumerateJob, EstimateJob, SolveJob};
    pub use crate::symmetry::CanonJob;
}

pub use generate::{
    BadPattern, Difficulty, Generator, Neighborhood, Order, Pattern, Selection, Sheet, Symmetry, Unmet, minimize_all,
    sheet,
};
pub use puzzle::{
    BadBoard, BadSymbols, Board, Cell, Clash, Column, Digit, Echo, FILLER, Fault, Grid, GridError, Halt, Puzzle,
    Puzzles, Records, Size, Status, Symbols, Table, Unit, UnknownSize,
};
pub use solver::{
    Count, Effort, Engine, Estimate, Ideas, Isa, Listing, Outcome, Reason, Search, Solved, Solver, Step,
    UnsupportedIsa, enumerate, estimate_all, kernels,
};
pub use symmetry::{Transform, augment};
pub use util::pipeline;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct ReadmeExamples;
