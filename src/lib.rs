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
//! Parallel calls run on the current rayon pool. The library never prints, exits or sets an allocator.
//! The feature `dataset` adds file reading, and `cli` the program; both are on by default. `files` and `program` are
//! the same without `parquet`.

#![forbid(unsafe_code)]

#[cfg(feature = "files")]
mod answer;
pub mod audit;
mod bulk;
#[cfg(feature = "files")]
pub mod dataset;
mod estimate;
mod fault;
mod generate;
mod grid;
pub mod logic;
mod names;
mod neighbors;
mod page;
mod parallel;
mod pool;
mod puzzle;
mod random;
mod record;
#[cfg(feature = "files")]
mod role_names;
mod shift;
pub mod sized;
mod solver;
mod symmetry;
#[doc(hidden)]
pub mod unstable;
mod vector;

pub use bulk::pipeline;
pub use estimate::{Estimate, estimate_all};
pub use generate::{BadPattern, Difficulty, Generator, Pattern, Selection, Symmetry, Unmet, minimize_all};
pub use grid::{Cell, Clash, Digit, Grid, GridError, Unit};
pub use names::UnknownName;
pub use neighbors::Neighborhood;
pub use page::{Sheet, sheet};
pub use solver::{
    Count, Effort, Engine, Ideas, Isa, Listing, Outcome, Reason, Search, Solver, Status, Step, UnsupportedIsa,
    enumerate,
};
pub use symmetry::{Transform, augment};

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct ReadmeExamples;
