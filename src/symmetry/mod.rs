//! Equivalent puzzles: transforms, and canonical forms.

mod canonical;
mod job;
mod opening;
mod small;
mod transform;

pub use job::CanonJob;
pub use transform::{Transform, augment};
