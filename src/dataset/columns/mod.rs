//! From sampled columns to their roles, and from rows to records.

mod batch;
mod choose;
mod profile;
mod roles;
mod skipped;

pub use batch::{Batch, Record};
pub(super) use profile::ColumnProfile;
pub(super) use roles::Roles;
pub(super) use skipped::Skips;
pub use skipped::{Skipped, SkippedKind};
