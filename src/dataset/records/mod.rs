//! The third stage of reading: following the plan, and filling batches with records.
//!
//! Each format is a `source` of jobs, and each job gives a `batch`. The formats are `table`, `drawn`, `json`, `xml`,
//! `parquet`, `npy` and `npz`. They share the rest:
//!
//! ```text
//! blocks    cuts text into parts that threads parse at the same time
//! text      finds the grids in a piece of text
//! value     says what a field is: a puzzle, a solution, a number or words
//! chat      says what a chat asks and answers
//! follow    reads a second input, of labels or predictions, in step with the first
//! summary   counts and names whatever is left out of the records
//! ```

pub(super) mod batch;
pub(super) mod blocks;
pub(super) mod chat;
pub(super) mod drawn;
pub(super) mod follow;
pub(super) mod json;
pub(super) mod npy;
pub(super) mod npz;
#[cfg_attr(not(feature = "parquet"), path = "without_parquet.rs")]
pub(super) mod parquet;
pub(super) mod source;
pub(super) mod summary;
pub(super) mod table;
pub(super) mod text;
pub(super) mod value;
pub(super) mod xml;
