//! Solving as a person does, to rate a puzzle on Sudoku Explainer 1.2.1's scale or to explain it step by step.
//!
//! ```
//! use bitdoku::logic::{Rater, Technique, explain};
//!
//! let puzzle = ".....7..4.....6..386.2.....5.9.82...64.....8.......7.........42.1..3....7.3.....9".parse()?;
//! let rated = Rater::new().rate(&puzzle);
//! let hint = &explain(&puzzle, 1).steps[0];
//! assert!(rated.rating() >= Some(hint.rating) && hint.technique == Technique::HiddenSingleInBox);
//! println!("{rated}. To begin with: {hint}");
//! # Ok::<(), bitdoku::GridError>(())
//! ```

// The kernels index several small arrays by the same row or column. Iterators would hide that.
#![allow(clippy::needless_range_loop)]

mod board;
mod chains;
mod deduction;
mod depth;
mod exclusion;
mod explain;
#[cfg(feature = "files")]
pub(crate) mod explain_job;
mod graph;
mod grave;
mod guesses;
pub(crate) mod jobs;
#[cfg(feature = "files")]
mod json;
mod ladder;
mod locked;
mod loops;
mod mistake;
mod position;
mod rate;
mod rated;
mod scale;
mod sets;
mod singles;
mod tables;
#[cfg(test)]
mod tests;
mod view;
mod walk;
mod wings;
mod words;

pub use deduction::{Deduction, Link};
pub use explain::{Ending, Explainer, Explanation, explain};
pub use guesses::mean_guesses;
pub(crate) use guesses::tree_size;
pub use mistake::Mistake;
pub use position::Position;
pub use rate::Rater;
pub use rated::{Rated, Ratings};
pub use scale::{BadRating, Rating, Technique};
pub use walk::{ChainLine, walk};
