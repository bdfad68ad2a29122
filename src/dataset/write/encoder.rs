//! The part of writing that any thread can do.

use std::io;
use std::sync::Arc;

use super::any_row::{AnyRow, RowKind};
use super::compress::Codec;
use super::parquet::{ParquetChunk, ParquetEncoder};
use super::row::{Format, Row};
use super::{kept, text};
use crate::dataset::records::batch::Batch;
use crate::dataset::records::json::JsonLines;
use crate::dataset::records::table::Table;

/// The least text that is compressed as a block. Less would compress badly, so it waits for more.
pub(super) const SMALLEST_BLOCK_BYTES: usize = 64 << 10;

/// Turns rows into chunks for the [`Writer`](super::Writer) that it came from.
pub struct Encoder {
    pub(super) shape: Shape,
    pub(super) codec: Option<Codec>,
}

pub(super) enum Shape {
    Text(Format),
    KeptTable(Arc<Table>),
    KeptJson(Arc<JsonLines>),
    Npy,
    Parquet(ParquetEncoder),
}

/// Some rows, ready to be written.
pub struct Chunk(pub(super) Content);

pub(super) enum Content {
    /// Text that is still to be compressed, if the output is.
    Plain(Vec<u8>),
    Packed(Vec<u8>),
    /// The rows of an array, and how many cells each has.
    Array(Vec<u8>, usize),
    Parquet(ParquetChunk),
}

impl Encoder {
    /// Whether it asks rows for their [values](Row::value), rather than only for a grid and a word.
    pub fn writes_columns(&self) -> bool {
        !matches!(self.shape, Shape::Text(Format::Line | Format::Grid) | Shape::Npy)
    }

    /// Whether it writes nothing but grids.
    pub fn writes_array(&self) -> bool {
        matches!(self.shape, Shape::Npy)
    }

    /// Encodes rows that stand alone.
    ///
    /// # Errors
    /// If the encoder keeps an input's rows, or compression fails.
    pub fn encode<R: Row>(&self, rows: impl IntoIterator<Item = R>) -> io::Result<Chunk> {
        self.encode_for(&Batch::default(), rows.into_iter().enumerate())
    }

    /// Encodes rows, each of which belongs to the record of `batch` at its index.
    ///
    /// # Errors
    /// If rows are kept but were not read with [`columns`](crate::dataset::ReadOptions::columns), or one cannot be
    /// rewritten.
    pub fn encode_for<R: Row>(&self, batch: &Batch, rows: impl IntoIterator<Item = (usize, R)>) -> io::Result<Chunk> {
        let rows = rows.into_iter();
        let kind = RowKind::of::<R>();
        let row_bytes = match self.shape {
            Shape::Parquet(_) => 0,
            Shape::Text(Format::Line) | Shape::Npy => 91,
            _ => 200,
        };
        let mut bytes = Vec::with_capacity(rows.size_hint().0 * row_bytes);
        match &self.shape {
            Shape::Text(Format::Line) => rows.for_each(|(_, row)| text::push_line(&mut bytes, &row)),
            Shape::Text(Format::Csv) => rows.for_each(|(_, row)| text::push_csv(&mut bytes, &row)),
            Shape::KeptTable(table) => {
                for (index, row) in rows {
                    let pushed = kept::push_table_row(&mut bytes, table, kept_row(batch, index)?, &row);
                    pushed.map_err(|error| with_place(error, batch, index))?;
                }
            }
            Shape::Text(_) | Shape::KeptJson(_) => {
                for (index, row) in rows {
                    self.push_text(&mut bytes, batch, index, kind, &row)?;
                }
            }
            Shape::Npy => {
                let mut cells = batch.size.cells();
                for (_, row) in rows {
                    match row.result().digits() {
                        Some(digits) => {
                            cells = digits.len();
                            bytes.extend_from_slice(digits);
                        }
                        None => bytes.resize(bytes.len() + cells, R::FILLER.unwrap_or_default()),
                    }
                }
                return Ok(Chunk(if bytes.is_empty() { Content::Plain(bytes) } else { Content::Array(bytes, cells) }));
            }
            Shape::Parquet(encoder) => {
                let rows: Vec<_> = rows.collect();
                if rows.is_empty() {
                    return Ok(Chunk(Content::Plain(bytes)));
                }
                let rows: Vec<(usize, &dyn AnyRow)> = rows.iter().map(|(index, row)| (*index, row as _)).collect();
                return Ok(Chunk(Content::Parquet(encoder.encode(batch, kind, &rows)?)));
            }
        }
        let is_digits = matches!(self.shape, Shape::Text(Format::Line | Format::Csv)) && R::FILLER.is_some();
        Ok(Chunk(match self.codec.filter(|_| bytes.len() >= SMALLEST_BLOCK_BYTES) {
            Some(codec) => Content::Packed(codec.compress(&bytes, is_digits)?),
            None => Content::Plain(bytes),
        }))
    }

    /// Appends a row as JSON or as a drawing. If rows are kept, it goes with the record of `batch` at `index`.
    fn push_text(
        &self,
        text: &mut Vec<u8>,
        batch: &Batch,
        index: usize,
        kind: RowKind,
        row: &dyn AnyRow,
    ) -> io::Result<()> {
        match &self.shape {
            Shape::KeptJson(lines) => {
                let pushed = kept::push_json_row(text, lines, kept_row(batch, index)?, kind, row);
                pushed.map_err(|error| with_place(error, batch, index))?;
            }
            Shape::Text(Format::Jsonl) => text::push_json(text, kind, row),
            _ => text::push_drawing(text, row),
        }
        Ok(())
    }
}

/// The text that a record had in its input.
#[inline]
fn kept_row(batch: &Batch, index: usize) -> io::Result<&[u8]> {
    let span = batch.spans.get(index).ok_or_else(|| io::Error::other("the input's rows were not kept"))?;
    Ok(&batch.text[span.clone()])
}

fn with_place(error: io::Error, batch: &Batch, index: usize) -> io::Error {
    io::Error::other(format!("{}:{}: {error}", batch.name(), batch.lines[index]))
}
