//! Auditing datasets: are the labels right, are the puzzles distinct, and how good are some predictions?
//!
//! Each job is a function over slices. With the feature `files`, which `dataset` includes, it can also stream a file.

mod augment;
mod check;
mod dedupe;
#[cfg(feature = "files")]
mod files;
mod finding;
#[cfg(feature = "files")]
mod reward;
mod score;

#[cfg(feature = "files")]
#[doc(hidden)]
pub use self::{
    files::{check_stream, score_stream},
    reward::{Episode, Reward},
};
#[doc(hidden)]
pub use augment::augment_records;
pub use augment::{Augmented, Augmenter};
#[doc(hidden)]
pub use check::check_records;
pub use check::{Audit, check_all, check_boards};
pub use dedupe::{Deduplicator, Fate, Sameness};
#[doc(hidden)]
pub use dedupe::{TrainingCensus, UselessTraining, dedupe_records, exclude_records, why_classless};
#[cfg(feature = "files")]
pub use files::{ScoreError, check, score, score_each};
pub use finding::{Finding, intended_solutions, solutions, solutions_of};
pub use score::{GroupScores, Mark, Score, TooManyGroups, score_all};
#[doc(hidden)]
pub use score::{Marking, score_records};

pub use crate::fault::Fault;
pub use crate::record::Record;
