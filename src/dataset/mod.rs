//! Reading puzzle files as people save them. `docs/formats.md` states the rules.

mod batch;
mod cells;
mod classroom;
mod columns;
mod error;
mod grids;
mod json;
mod layout;
mod parquet;
mod reader;
mod table;
mod text;

pub use batch::{Batch, Record};
pub use error::{Fault, ReadError};
pub use layout::Layout;
pub use reader::{ReadOptions, Reader};
