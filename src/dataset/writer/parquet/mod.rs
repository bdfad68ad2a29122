//! Parquet files, written a row group at a time.
//!
//! The input's columns keep their own schema, so no type is ever converted. Where every row is kept, its row groups are
//! not even decoded: their columns are copied as bytes, and the results are added as further columns.

mod encode;
mod layout;
mod leaves;
mod notes;

use std::io::{self, BufWriter, Write};
use std::sync::Arc;

use encode::{EncodedColumn, concatenate, encode_column, stored_column};
use layout::LeafOrigin;
pub use layout::ParquetLayout;
use leaves::Leaves;
use parquet::file::writer::SerializedFileWriter;

use super::{Outlet, refuse};
use crate::dataset::columns::Batch;
use crate::dataset::formats::parquet::{Decoded, StoredRows};
use crate::dataset::options::Keep;
use crate::puzzle::Table;

/// Rows that are under both of these limits would compress badly as a row group, so they wait for more.
const SMALLEST_GROUP_ROWS: usize = 2048;
const SMALLEST_GROUP_BYTES: usize = 4 << 20;

/// Some rows on their way to the file.
pub enum ParquetRows {
    /// Too few for a row group, so they are not yet encoded.
    Few(Leaves),
    Group(Vec<EncodedColumn>),
    /// Some pages of each result, for a row group that is copied.
    Results(Vec<EncodedColumn>, Arc<StoredRows>),
}

/// Whether some rows are too few to be a row group, if the limits are multiplied by `times`.
fn are_few(parts: &[Leaves], times: usize) -> bool {
    let rows: usize = parts.iter().filter_map(|leaves| Some(leaves.first()?.rows)).sum();
    let bytes: usize = parts.iter().flatten().map(|leaf| leaf.bytes()).sum();
    rows < times * SMALLEST_GROUP_ROWS && bytes < times * SMALLEST_GROUP_BYTES
}

/// The columns of all the rows of `parts`. Their pages may be joined to others if they are `pieces`.
fn encode_parts(parts: &[Leaves], are_pieces: bool) -> io::Result<Vec<EncodedColumn>> {
    let column = |leaf: usize| encode_column(&Vec::from_iter(parts.iter().map(|leaves| &*leaves[leaf])), are_pieces);
    Ok((0..parts[0].len()).map(column).collect::<Result<_, _>>()?)
}

impl ParquetLayout {
    pub fn encode(&self, table: &Table, batch: &Batch) -> io::Result<ParquetRows> {
        let stored = batch.stored_rows.clone().and_then(|rows| rows.downcast::<StoredRows>().ok());
        if self.keep != Keep::Nothing && stored.is_none() {
            return refuse("the input's rows were not kept");
        }
        let parts = [leaves::of_table(self, table, batch, stored.as_deref())?];
        match stored {
            Some(stored) if self.keep == Keep::Every => Ok(ParquetRows::Results(encode_parts(&parts, true)?, stored)),
            _ if are_few(&parts, 1) => {
                Ok(ParquetRows::Few(parts[0].iter().map(|leaf| Arc::new(leaf.detached())).collect()))
            }
            _ => Ok(ParquetRows::Group(encode_parts(&parts, false)?)),
        }
    }
}

type FileWriter = SerializedFileWriter<BufWriter<Box<dyn Outlet>>>;

pub struct ParquetOutput {
    /// It moves into `file` once the layout is sure.
    out: Option<Box<dyn Outlet>>,
    file: Option<FileWriter>,
    waiting: Vec<Leaves>,
    /// The results so far for the row group that is being copied.
    pieces: Vec<Vec<EncodedColumn>>,
}

impl ParquetOutput {
    pub fn new(out: Box<dyn Outlet>) -> ParquetOutput {
        ParquetOutput { out: Some(out), file: None, waiting: Vec::new(), pieces: Vec::new() }
    }

    fn file(&mut self, layout: &ParquetLayout) -> io::Result<&mut FileWriter> {
        if let Some(out) = self.out.take() {
            self.file = Some(layout.start_file(BufWriter::with_capacity(1 << 20, out))?);
        }
        self.file.as_mut().ok_or_else(|| io::Error::other("the file could not be started"))
    }

    pub fn add(&mut self, layout: &ParquetLayout, rows: ParquetRows) -> io::Result<()> {
        match rows {
            ParquetRows::Few(leaves) => {
                // Categories that were merged could outgrow the type of their keys.
                let differ = |(one, other): (&Arc<Decoded>, &Arc<Decoded>)| one.categories != other.categories;
                if !are_few(&self.waiting, 4)
                    || self.waiting.last().is_some_and(|last| last.iter().zip(&leaves).any(differ))
                {
                    self.write_waiting(layout)?;
                }
                self.waiting.push(leaves);
                Ok(())
            }
            ParquetRows::Group(columns) => {
                self.write_waiting(layout)?;
                self.write_group(layout, columns)
            }
            ParquetRows::Results(columns, stored) => {
                self.pieces.push(columns);
                if stored.end_group { self.copy_group(layout, &stored) } else { Ok(()) }
            }
        }
    }

    fn write_waiting(&mut self, layout: &ParquetLayout) -> io::Result<()> {
        let waiting = std::mem::take(&mut self.waiting);
        if waiting.is_empty() { Ok(()) } else { self.write_group(layout, encode_parts(&waiting, false)?) }
    }

    fn write_group(&mut self, layout: &ParquetLayout, columns: Vec<EncodedColumn>) -> io::Result<()> {
        let mut group = self.file(layout)?.next_row_group()?;
        for column in columns {
            group.append_column(&column.pages, column.closed)?;
        }
        group.close()?;
        Ok(())
    }

    fn copy_group(&mut self, layout: &ParquetLayout, stored: &StoredRows) -> io::Result<()> {
        let mut pieces: Vec<_> = std::mem::take(&mut self.pieces).into_iter().map(Vec::into_iter).collect();
        let mut group = self.file(layout)?.next_row_group()?;
        for (origin, column) in layout.origins.iter().zip(layout.schema.columns()) {
            if let &LeafOrigin::Stored(leaf) = origin {
                group.append_column(&stored.input.stored, stored_column(stored, leaf, column.clone())?)?;
            } else {
                let result = concatenate(pieces.iter_mut().filter_map(Iterator::next).collect())?;
                group.append_column(&result.pages, result.closed)?;
            }
        }
        group.close()?;
        Ok(())
    }

    pub fn finish(mut self, layout: &ParquetLayout) -> io::Result<()> {
        self.write_waiting(layout)?;
        let file = self.file(layout)?;
        file.finish()?;
        file.inner_mut().flush()
    }
}
