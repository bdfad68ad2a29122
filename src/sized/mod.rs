//! Puzzles that a [`Grid`](crate::Grid) cannot hold: those from 4x4 to 25x25, and 9x9 puzzles given as candidates.
//!
//! ```
//! use bitdoku::sized::{Board, solve_all};
//! use bitdoku::{Solver, Status};
//!
//! let puzzle: Board = "36.....5....1....5....6......4.345..".parse()?;
//! let outcome = solve_all(&Solver::new(), &[puzzle]).remove(0);
//! assert_eq!(outcome.status, Status::Unique);
//! assert_eq!(outcome.solution.unwrap().to_string(), "362451451623126345543162615234234516");
//! # Ok::<(), bitdoku::sized::BadBoard>(())
//! ```

mod board;
pub(crate) mod dig;
mod generate;
pub(crate) mod parse;
pub(crate) mod pencilmarks;
mod search;
mod shape;
pub(crate) mod solve;
mod symbols;
mod symmetry;

pub use board::{BadBoard, Board};
pub use dig::minimize_all;
pub use generate::Series;
pub use shape::{Size, UnknownSize};
pub use solve::{Outcome, count_all, enumerate, solve_all};
pub use symbols::{BadSymbols, Symbols};
pub use symmetry::Transform;
