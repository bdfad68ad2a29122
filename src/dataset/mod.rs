//! Reading puzzle files as people save them, and writing results. `docs/formats.md` states the rules.
//!
//! Each layer uses only those above it:
//!
//! ```text
//! source    a path becomes files, and their stored bytes become text
//! columns   sampled columns get their roles, and each row then becomes a record of a Batch
//! formats   each format says whether a head is its own, and opens it
//! detect    tries the formats in turn, and settles the size of the puzzles
//! reader    takes the files of an input in turn, with its labels and predictions
//! writer    writes a Table, alone or beside the rows of its input
//! ```

// What all the layers share.
mod error;
mod limits;
mod options;
mod plan;

mod source;

mod columns;

mod formats;

mod detect;

mod reader;

mod writer;

pub use columns::{Batch, Record, Skipped, SkippedKind};
pub use error::{ReadError, Setting};
#[cfg(feature = "parquet")]
pub use formats::parquet::is_decoding;
pub use options::{Keep, Layout, Predictions, ReadOptions};
pub use plan::{Compression, Holds, InputFormat, LabelPlace, Plan, PlannedColumn, Role};
pub use reader::{Message, Reader, Summary, board_of, symbols_of};
pub use source::files_of;
pub use writer::{Chunk, Encoder, Format, Outlet, OutputName, ReportFormat, Writer};

pub use crate::answer::shift::offset_of_rows;
pub use crate::answer::{answer_in, prediction_in};
pub use crate::puzzle::Fault;
