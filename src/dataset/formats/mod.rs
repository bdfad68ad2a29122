//! The formats. Each has a `probe`, which says whether the head of an input is its own, and an `open`.

pub(super) mod blocks;
pub(super) mod drawn;
pub(super) mod joined;
pub(super) mod json;
pub(super) mod npy;
pub(super) mod npz;
mod opened;
#[cfg(feature = "parquet")]
pub(super) mod parquet;
mod plain;
pub(super) mod table;
pub(super) mod xml;

pub(super) use opened::{BatchJob, Opened, RowFormat, Source, ready_job};

/// What a Parquet file is refused with, whether it is to be read or written.
#[cfg(not(feature = "parquet"))]
pub(super) const NO_PARQUET: &str = "this build of bitdoku has no Parquet; install it again with the feature `parquet`";
