//! Reading puzzle files as people save them. `docs/formats.md` states the rules.
//!
//! A [`Reader`] takes each file of an input through three stages:
//!
//! ```text
//! bytes     a path becomes files, and their stored bytes become text
//! plan      the head of that text decides the layout, and the role of each column
//! records   a parser follows the plan, and fills a Batch at a time
//! ```

// The three stages.
mod bytes;
mod plan;
mod records;

// What drives them: `reader` opens an input, and `shards` takes its files in turn.
mod field;
mod message;
mod reader;
mod shards;

// What they all share.
mod error;
mod limits;
mod options;

pub use error::ReadError;
pub use options::{Layout, ReadOptions};
pub use plan::words::{Plan, PlannedColumn, Role};
pub use reader::Reader;
pub use records::batch::Batch;
pub(crate) use records::follow::{Follower, Taken};
pub use records::summary::{Skipped, SkippedKind, Summary};

pub use crate::answer::{answer_in, prediction_in};
pub use crate::fault::Fault;
pub use crate::record::Record;

// These items serve the program. Those that have been released keep working, but they are left out of the manual.
#[doc(hidden)]
pub mod write;
#[doc(hidden)]
pub use self::{
    bytes::files::files_of, error::printable, field::Field, message::Message, options::scored_apart,
    reader::holds_only_solutions, records::parquet::is_decoding,
};
