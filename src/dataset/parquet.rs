//! Parquet files with string columns, read a row group at a time.

use std::cell::Cell;
use std::fs::File;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use parquet::basic::Type;
use parquet::column::reader::{ColumnReaderImpl, get_typed_column_reader};
use parquet::data_type::{ByteArray, ByteArrayType};
use parquet::errors::ParquetError;
use parquet::file::reader::{FileReader, SerializedFileReader};

use super::ReadOptions;
use super::batch::Batch;
use super::cells;
use super::columns::{self, Column, names_puzzle};
use super::error::Refusal;

const SAMPLE_ROWS: usize = 32;

type Strings = Vec<Option<ByteArray>>;

pub(super) struct Parquet {
    file: SerializedFileReader<File>,
    size: u64,
    /// The puzzle column, and then the label column if it is wanted.
    columns: Vec<usize>,
    /// Their readers in the current row group.
    readers: Vec<ColumnReaderImpl<ByteArrayType>>,
    next_group: usize,
    rows_read: u64,
}

/// Consecutive rows, still as strings.
pub(super) struct Rows {
    first: u64,
    puzzles: Strings,
    labels: Strings,
}

impl Parquet {
    pub fn open(file: File, options: &ReadOptions) -> Result<Parquet, Refusal> {
        let size = file.metadata()?.len();
        let file = guarded(|| SerializedFileReader::new(file))?;
        let mut parquet = Parquet { file, size, columns: Vec::new(), readers: Vec::new(), next_group: 0, rows_read: 0 };
        let schema = parquet.file.metadata().file_metadata().schema_descr_ptr();
        let (mut found, mut unreadable) = (Vec::new(), None);
        for (index, column) in schema.columns().iter().enumerate() {
            if column.physical_type() == Type::BYTE_ARRAY && column.max_rep_level() == 0 {
                let mut tally = Column { name: Some(column.path().string()), number: index + 1, ..Column::default() };
                parquet.select(vec![index]);
                let sample = parquet.next_rows(SAMPLE_ROWS)?.map(|rows| rows.puzzles).unwrap_or_default();
                sample.iter().flatten().for_each(|value| tally.count_text(value.data()));
                found.push(tally);
            } else {
                unreadable = column.path().parts().first().filter(|name| names_puzzle(name)).or(unreadable);
            }
        }
        // Or else its label would stand in for it.
        if let Some(name) = unreadable.filter(|_| options.column.is_none() && !found.iter().any(Column::holds_puzzles))
        {
            return Err(Refusal::ColumnType(name.clone()));
        }
        let roles = columns::assign(&found, options, true)?;
        let chosen = [Some(roles.puzzle), roles.label.filter(|_| options.labels)];
        parquet.select(chosen.into_iter().flatten().map(|position| found[position].number - 1).collect());
        Ok(parquet)
    }

    /// Starts again from the first row, with other columns.
    fn select(&mut self, columns: Vec<usize>) {
        (self.columns, self.readers, self.next_group, self.rows_read) = (columns, Vec::new(), 0, 0);
    }

    /// Up to `count` more rows.
    pub fn next_rows(&mut self, count: usize) -> Result<Option<Rows>, Refusal> {
        guarded(|| {
            loop {
                let schema = self.file.metadata().file_metadata().schema_descr();
                let present = self.columns.iter().map(|&index| schema.column(index).max_def_level());
                let read =
                    self.readers.iter_mut().zip(present).map(|(reader, present)| strings(reader, present, count));
                let mut columns = read.collect::<Result<Vec<_>, _>>()?.into_iter();
                if let Some(puzzles) = columns.next().filter(|puzzles| !puzzles.is_empty()) {
                    let first = self.rows_read + 1;
                    self.rows_read += puzzles.len() as u64;
                    return Ok(Some(Rows { first, puzzles, labels: columns.next().unwrap_or_default() }));
                }
                if self.next_group == self.file.num_row_groups() {
                    return Ok(None);
                }
                let group = self.file.get_row_group(self.next_group)?;
                let readers =
                    self.columns.iter().map(|&index| group.get_column_reader(index).map(get_typed_column_reader));
                self.readers = readers.collect::<Result<_, _>>()?;
                self.next_group += 1;
            }
        })
    }

    /// The share of the file's bytes that the rows read so far stand for.
    pub fn progress(&self) -> u64 {
        let rows = self.file.metadata().file_metadata().num_rows().max(1);
        (self.size as f64 * self.rows_read as f64 / rows as f64) as u64
    }
}

impl Rows {
    pub fn parse(self) -> Batch {
        let mut batch = Batch::with_capacity(self.puzzles.len(), !self.labels.is_empty());
        let read = |value: &Option<ByteArray>| cells::read(value.as_ref().map_or(&[], ByteArray::data));
        for (index, puzzle) in self.puzzles.iter().enumerate() {
            batch.push(self.first + index as u64, read(puzzle));
            self.labels.get(index).into_iter().for_each(|label| batch.labels.push(read(label)));
        }
        batch
    }
}

/// Up to `count` values of a column, in which the definition level `present` marks a value that is not null.
fn strings(reader: &mut ColumnReaderImpl<ByteArrayType>, present: i16, count: usize) -> Result<Strings, ParquetError> {
    let (mut levels, mut values) = (Vec::new(), Vec::new());
    let (rows, ..) = reader.read_records(count, Some(&mut levels), None, &mut values)?;
    levels.resize(rows, present);
    let mut values = values.into_iter();
    Ok(levels.into_iter().map(|level| if level == present { values.next() } else { None }).collect())
}

/// The decoder asserts on some kinds of damage, rather than returning an error. This makes those errors too, and keeps
/// them from the panic hook, which still gets every other panic.
fn guarded<T>(decode: impl FnOnce() -> Result<T, ParquetError>) -> Result<T, Refusal> {
    thread_local!(static IS_DECODING: Cell<bool> = const { Cell::new(false) });
    static WRAP_HOOK: Once = Once::new();
    WRAP_HOOK.call_once(|| {
        let hook = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if !IS_DECODING.get() {
                hook(panic);
            }
        }));
    });
    IS_DECODING.set(true);
    let caught = panic::catch_unwind(AssertUnwindSafe(decode));
    IS_DECODING.set(false);
    let decoded = caught.map_err(|_| Refusal::Parquet("its pages are corrupt".into()))?;
    decoded.map_err(|error| Refusal::Parquet(error.to_string().escape_debug().collect()))
}
