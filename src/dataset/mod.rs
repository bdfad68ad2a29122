//! Reading puzzle files as people save them. `docs/formats.md` states the rules.
//!
//! ```text
//! input   a path to its files, and their stored bytes to blocks of text
//! sniff   the head of each to a decision, from which the Plan is made
//! parse   table, json, xml, drawn, parquet, npy or npz follow the decision, and fill a Batch
//! ```
//!
//! `text` finds grids in a piece of text, `value` says what a field is, and `roles` picks the columns for every format.
//! Whatever a parser leaves out of its records, it enters in the `summary`.

mod batch;
mod decision;
mod drawn;
mod error;
mod field;
mod follow;
mod foreign;
mod input;
mod json;
mod limits;
mod npy;
mod npz;
mod opening;
mod options;
mod parquet;
mod plan;
mod reader;
mod roles;
mod shards;
mod sniff;
mod source;
mod summary;
mod table;
mod text;
mod value;
mod xml;

pub use batch::Batch;
pub use error::ReadError;
pub(crate) use follow::{Follower, Taken};
pub use options::{Layout, ReadOptions};
pub use plan::{Plan, PlannedColumn, Role};
pub use reader::Reader;
pub use summary::{Skipped, SkippedKind, Summary};

pub use crate::answer::{answer_in, prediction_in};
pub use crate::fault::Fault;
pub use crate::record::Record;

// The program's plumbing. What was released of it keeps working, but it is no part of the manual.
#[doc(hidden)]
pub mod write;
#[doc(hidden)]
pub use self::{
    error::printable, field::Field, input::files::files_of, options::scored_apart, parquet::is_decoding,
    reader::holds_only_solutions,
};
