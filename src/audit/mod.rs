//! Auditing datasets: are the labels right, are the puzzles distinct, and how good are some predictions?
//!
//! Each job is a function over slices. With the feature `dataset`, it can also stream a file.

mod augment;
mod check;
mod dedupe;
#[cfg(feature = "dataset")]
mod files;
mod finding;
mod score;

pub use augment::{Augmented, Augmenter};
#[doc(hidden)]
pub use check::check_records;
pub use check::{Audit, check_all};
pub use dedupe::{Deduplicator, Fate, Sameness};
#[cfg(feature = "dataset")]
pub use files::{ScoreError, check, score, score_each};
pub use finding::{Finding, intended_solutions, solutions, solutions_of};
#[doc(hidden)]
pub use score::score_records;
pub use score::{GroupScores, Mark, Score, score_all};

pub use crate::fault::Fault;
pub use crate::record::Record;
