//! Reading any one column as text, to group records by it.

use std::sync::Arc;

use super::error::{ReadError, Refusal};
use super::plan::decision::DecidedColumn;
use super::plan::sniff::RowFormat;
use super::reader::Reader;
use super::records::batch::Batch;
use super::records::json::JsonLines;
use super::records::parquet::texts;
use super::records::table::Table;
use super::records::text::lines::without_ending;
use crate::role_names::is_called;

/// One column of an input, from [`Reader::field`].
pub struct Field(Place);

enum Place {
    Table(Arc<Table>, usize),
    JsonLines(Arc<JsonLines>, usize),
    /// The column's position among the leaf columns.
    Parquet(usize),
    Nowhere,
}

impl Reader {
    /// Finds a column by its name or number. `flag` is the flag that asked for it, which errors name. The reader must
    /// keep [`columns`](super::ReadOptions::columns).
    ///
    /// # Errors
    /// If there is no such column of plain values, or the input is not a table, JSON Lines or Parquet.
    #[doc(hidden)]
    pub fn field(&self, wanted: &str, flag: &'static str) -> Result<Field, ReadError> {
        let columns = &self.decision().columns;
        let index = || find(columns, wanted, flag);
        let place = match &self.row_format {
            _ if self.is_empty => Ok(Place::Nowhere),
            RowFormat::Table(table) => index().map(|index| Place::Table(Arc::clone(table), index)),
            RowFormat::JsonLines(lines) => index().map(|index| Place::JsonLines(Arc::clone(lines), index)),
            RowFormat::Parquet(kept_metadata) => index().and_then(|index| match columns[index].number - 1 {
                leaf if kept_metadata.is_plain(leaf) => Ok(Place::Parquet(leaf)),
                _ => Err(Refusal::FieldType { flag, column: columns[index].planned().to_string() }),
            }),
            RowFormat::NotKept => Err(Refusal::NoFields { flag, format: self.decision().format.name() }),
        };
        place.map(Field).map_err(|cause| ReadError::new(self.name(), cause))
    }
}

/// The index of the column that `wanted` means. An exact name is tried first, then a loose match, then a number.
fn find(columns: &[DecidedColumn], wanted: &str, flag: &'static str) -> Result<usize, Refusal> {
    let indexes_where =
        |test: &dyn Fn(&DecidedColumn) -> bool| (0..columns.len()).filter(|&at| test(&columns[at])).collect();
    let list = |all: &[usize]| all.iter().map(|&at| columns[at].planned().to_string()).collect::<Vec<_>>().join(", ");
    let matches: [Vec<usize>; 3] = [
        indexes_where(&|column| column.name.as_deref() == Some(wanted)),
        indexes_where(&|column| column.name.as_deref().is_some_and(|name| is_called(name, wanted))),
        indexes_where(&|column| wanted.parse() == Ok(column.number)),
    ];
    match matches.iter().find(|found| !found.is_empty()).map(Vec::as_slice) {
        Some(&[index]) => Ok(index),
        Some(several) => Err(Refusal::AmbiguousColumn { role: "one meant", columns: list(several), flag }),
        None => {
            Err(Refusal::UnknownColumn { wanted: wanted.to_owned(), columns: list(&indexes_where(&|_| true)), flag })
        }
    }
}

impl Field {
    /// The column's value in each record of a batch of its input. A null or missing value is an empty string.
    pub fn values(&self, batch: &Batch) -> Vec<String> {
        let rows = batch.records().map(|record| without_ending(record.text.unwrap_or_default()));
        match &self.0 {
            Place::Table(table, column) => rows.map(|row| table.text_in(row, *column)).collect(),
            Place::JsonLines(lines, column) => rows.map(|row| lines.text_in(row, *column)).collect(),
            Place::Parquet(leaf) => {
                batch.leaves.get(*leaf).map_or_else(|| vec![String::new(); rows.len()], |leaf| texts(leaf))
            }
            Place::Nowhere => Vec::new(),
        }
    }
}
