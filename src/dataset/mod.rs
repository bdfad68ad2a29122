//! Reading puzzle files as people save them. `docs/formats.md` states the rules.
//!
//! ```text
//! input   stored bytes to blocks of text
//! sniff   the head of the text to a layout, and the Plan that describes it
//! parse   table, json, drawn, parquet or npy follow the layout, and fill a Batch
//! ```
//!
//! `text` finds grids in a piece of text, `value` says what a field is, and `roles` picks the columns for every format.

mod batch;
mod drawn;
mod error;
mod field;
mod foreign;
mod input;
mod json;
mod limits;
mod npy;
mod options;
mod parquet;
mod plan;
mod reader;
mod roles;
mod sniff;
mod source;
mod table;
mod text;
mod value;
pub mod write;

pub use self::parquet::is_decoding;
pub use batch::Batch;
pub use error::ReadError;
pub use field::Field;
pub use options::{Layout, ReadOptions};
pub use plan::{Plan, PlannedColumn, Role, Summary};
pub use reader::{Reader, printable};
pub use value::prediction_in;

pub use crate::fault::Fault;
pub use crate::record::Record;
