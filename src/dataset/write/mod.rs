//! Writing results: as text, Parquet or NumPy, alone or beside the input's own columns.
//!
//! A [`Writer`] gives out an [`Encoder`], with which any thread turns [`Row`]s into a [`Chunk`], compressed and ready.
//! Only putting the chunks in order is left to the writer.
//!
//! ```
//! use bitdoku::dataset::write::{Format, Pair, Writer};
//!
//! let puzzle = bitdoku::Grid::EMPTY;
//! let mut writer = Writer::new(std::io::Cursor::new(Vec::new()), "out.csv".as_ref());
//! let encoder = writer.begin::<Pair>(Some(Format::Csv), None)?;
//! writer.write(encoder.encode([Pair::new(Some(puzzle), None)])?)?;
//! assert_eq!(writer.finish()?.into_inner(), format!("puzzle,solution\n{puzzle},\n").as_bytes());
//! # Ok::<(), std::io::Error>(())
//! ```

mod any_row;
mod compress;
mod encoder;
mod kept;
#[cfg(feature = "parquet")]
mod leaves;
#[cfg_attr(not(feature = "parquet"), path = "without_parquet.rs")]
mod parquet;
mod row;
mod text;
mod writer;

pub use encoder::{Chunk, Encoder};
pub use row::{Column, Format, Pair, Row, Value};
pub use writer::Writer;
