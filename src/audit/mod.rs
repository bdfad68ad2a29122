//! Auditing datasets: are the labels right, are the puzzles distinct, and how good are some predictions?

mod check;
mod dedupe;
mod finding;
mod score;

pub use check::{Audit, check};
pub use dedupe::{Deduplicator, Fate, Sameness};
pub use finding::{Finding, solutions};
pub use score::{Score, ScoreError, score};
