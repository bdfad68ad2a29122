//! Auditing datasets: are the labels right, are the puzzles distinct, and how good are some predictions?

mod augment;
mod check;
mod class;
mod dedupe;
mod finding;
mod group;
#[cfg(feature = "files")]
mod reward;
mod score;
mod split;

pub use augment::AugmentJob;
#[cfg(feature = "files")]
pub use check::check;
pub use check::{Audit, CheckJob, check_all};
pub use class::{Classes, Classifier, Sameness};
pub use dedupe::{Deduplicator, Fate, Overlap, Sifted, UselessTraining};
pub use finding::Finding;
pub use group::{Measure, TooManyGroups, compare_groups};
#[cfg(feature = "files")]
pub use reward::{Episode, Reward};
pub use score::{GroupScores, Marking, Score, ScoreJob, score_all};
pub use split::{BadPartSize, Part, PartSize, Split, Splitter, Survey, Unsplittable, survey};
