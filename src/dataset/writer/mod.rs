//! Writing a [`Table`]: as text, Parquet or NumPy, alone or beside the rows of its input.
//!
//! A [`Writer`] gives out an [`Encoder`], with which any thread turns a table into a [`Chunk`], compressed and ready.
//! Only putting the chunks in order is left to the writer.

mod array_rows;
mod arrays;
mod compress;
mod encoder;
mod entry;
mod kept;
mod name;
#[cfg(feature = "parquet")]
mod parquet;
mod respell;
mod text;

use std::io::{self, Seek, Write};
use std::sync::Arc;

use arrays::{ArrayFile, ArrayLayout};
use compress::TextFile;
pub use encoder::{Chunk, Encoder};
use encoder::{Encoded, Encoding};
use kept::KeptTable;
pub use name::{Format, OutputName, ReportFormat};

use super::error::ReadError;
use super::formats::RowFormat;
use super::plan::{Holds, InputFormat, PlannedColumn, Role};
use super::reader::Reader;
use crate::puzzle::{Echo, Puzzles, Table};

/// Where an output goes. Only a `.npy` file needs it to seek.
pub trait Outlet: Write + Seek + Send {}

impl<T: Write + Seek + Send> Outlet for T {}

/// Writes one output, in the format of its name.
///
/// ```
/// use bitdoku::dataset::{Batch, Format, OutputName, Writer};
/// use bitdoku::{Grid, Puzzles, Table};
///
/// let path = std::env::temp_dir().join("bitdoku-writer-example.csv");
/// let table = Table::of_pairs(vec![Grid::EMPTY].into(), Puzzles::default());
/// let mut writer = Writer::new(Box::new(std::fs::File::create(&path)?), OutputName::of(&path)?);
/// let encoder = writer.begin(Format::Csv, &table, None)?;
/// writer.write(encoder.encode(&table, &Batch::default())?)?;
/// writer.finish()?;
/// assert_eq!(std::fs::read_to_string(path)?, format!("puzzle,solution\n{},\n", Grid::EMPTY));
/// # Ok::<(), std::io::Error>(())
/// ```
pub struct Writer {
    name: OutputName,
    file: OutputFile,
    /// How the first rows are encoded. Those of later inputs must agree.
    first: Option<Encoding>,
    /// Whether `first` came from an input without rows. If so, the next input's takes its place.
    is_provisional: bool,
    keeps_notes: bool,
}

enum OutputFile {
    Text(TextFile),
    Arrays(ArrayFile),
    #[cfg(feature = "parquet")]
    Parquet(Box<parquet::ParquetOutput>),
}

fn refuse<T>(cause: impl ToString) -> io::Result<T> {
    Err(io::Error::new(io::ErrorKind::InvalidInput, cause.to_string()))
}

impl Writer {
    /// A writer to `out`, which has this `name`.
    pub fn new(out: Box<dyn Outlet>, name: OutputName) -> Writer {
        let file = match name.table {
            #[cfg(feature = "parquet")]
            Some(Format::Parquet) => OutputFile::Parquet(Box::new(parquet::ParquetOutput::new(out))),
            Some(format @ (Format::Npy | Format::Npz)) => OutputFile::Arrays(ArrayFile::new(out, format)),
            _ => OutputFile::Text(TextFile::new(out, name.codec)),
        };
        Writer { name, file, first: None, is_provisional: false, keeps_notes: false }
    }

    /// Whether kept rows of text bring their titles and comments along, as they must if the output replaces the input.
    #[must_use]
    pub fn keep_notes(self, keeps_notes: bool) -> Writer {
        Writer { keeps_notes, ..self }
    }

    /// Its name.
    pub fn name(&self) -> &OutputName {
        &self.name
    }

    /// Prepares for tables with these `columns`, which stand alone. Call it again for each `input`.
    ///
    /// # Errors
    /// If they cannot be written in this format, or do not fit those that have been written.
    pub fn begin(&mut self, format: Format, columns: &Table, input: Option<&Reader>) -> io::Result<Encoder> {
        let encoding = match (self.name.table_format(Some(format))?, &mut self.file) {
            #[cfg(feature = "parquet")]
            (_, OutputFile::Parquet(_)) => Encoding::Parquet(Arc::new(parquet::ParquetLayout::new(columns, None)?)),
            (_, OutputFile::Arrays(file)) => Encoding::Arrays(Arc::new(ArrayLayout::new(file, columns, input)?)),
            (_, OutputFile::Text(_)) => Encoding::Text { format, header: text::header(format, columns) },
        };
        self.adopt(encoding, false)
    }

    /// Whether the rows of `input` can be written here whole. They stay in their format, so neither the output's name
    /// nor `format` may ask for another.
    pub fn can_keep(&self, format: Option<Format>, input: &Reader) -> bool {
        let is_named_alike = OutputName::of(input.name().as_ref()).is_ok_and(|name| name.ending == self.name.ending);
        let asked = if format.is_none() && is_named_alike { Ok(None) } else { self.name.table_format(format) };
        let Ok(asked) = asked else { return false };
        match (&input.rows, &self.file) {
            (RowFormat::Table(table), OutputFile::Text(_)) => {
                let own = if table.delimiter() == b'\t' { Format::Tsv } else { Format::Csv };
                // Given as a flag, `csv` stands for a table of any delimiter.
                asked.is_none_or(|asked| asked == own) || format == Some(Format::Csv)
            }
            (RowFormat::JsonLines(_), OutputFile::Text(_)) => asked.is_none_or(|asked| asked == Format::Jsonl),
            #[cfg(feature = "parquet")]
            (RowFormat::Parquet(_), OutputFile::Parquet(_)) => true,
            _ => false,
        }
    }

    /// Prepares for tables whose `columns` are added to the rows of `input`. Call it again for each input.
    ///
    /// # Errors
    /// Unless it [can keep](Writer::can_keep) those rows, with all that they mean, beside those that have been written.
    pub fn begin_kept(&mut self, format: Option<Format>, columns: &Table, input: &Reader) -> io::Result<Encoder> {
        if !self.can_keep(format, input) {
            if input.is_empty {
                return Ok(Encoder::new(Encoding::Nothing, None, false));
            }
            let format = input.plan().format;
            return refuse(format_args!(
                "kept rows stay in their format, from a table to a table with its delimiter, JSON Lines to JSON Lines, \
or Parquet to a .parquet file; this input's format is \"{format}\", and the output does not match it"
            ));
        }
        let lies_in_text = |holds| [Holds::PuzzlesInText, Holds::SolutionsInText].contains(&holds);
        let has_grids_in_text =
            input.plan().columns.iter().any(|column| !column.roles.is_empty() && lies_in_text(column.holds));
        if columns.echo == Echo::Nothing && has_grids_in_text {
            return refuse(respell::NOT_BARE);
        }
        let encoding = match &input.rows {
            RowFormat::Table(table) => Encoding::KeptTable(Arc::new(KeptTable::new(table, columns, self.keeps_notes))),
            RowFormat::JsonLines(lines) => {
                Encoding::KeptJson { lines: Arc::clone(lines), offset: input.options.offset }
            }
            #[cfg(feature = "parquet")]
            RowFormat::Parquet(_) => Encoding::Parquet(Arc::new(parquet::ParquetLayout::new(columns, Some(input))?)),
            RowFormat::NotKept => Encoding::Nothing,
        };
        self.adopt(encoding, input.is_empty)
    }

    /// Prepares for [chosen records](Encoder::encode_records) of `input`: as its own rows where they can be kept, and
    /// else as just their grids. With `adds_labels`, kept rows gain the labels from a file of their own.
    ///
    /// # Errors
    /// If the name asks for a format in which columns or labels would be lost.
    pub fn begin_records(&mut self, format: Option<Format>, input: &Reader, adds_labels: bool) -> io::Result<Encoder> {
        let adds_labels = adds_labels && input.has_label_file();
        let mut columns = Table::of_pairs(Puzzles::default(), Puzzles::default());
        if !self.must_keep_rows(format, input, adds_labels) {
            if matches!(self.file, OutputFile::Arrays(_)) && !input.has_labels() {
                columns.columns.pop();
            }
            let format = self.name.table_format(format)?.unwrap_or(Format::Csv);
            return Ok(self.begin(format, &columns, Some(input))?.of_records(&columns));
        }
        let is_rival =
            |column: &&PlannedColumn| column.holds == Holds::Solutions && !column.roles.contains(&Role::Puzzle);
        if adds_labels && let Some(rival) = input.plan().columns.iter().find(is_rival) {
            return refuse(format_args!("beside the labels of the other file, {rival} would be taken for the labels"));
        }
        columns.columns.retain(|&(name, _)| adds_labels && name == "solution");
        columns.echo = Echo::Line;
        Ok(self.begin_kept(format, &columns, input)?.of_records(&columns))
    }

    /// Whether chosen records go as their own rows. They do if they can, and also, to be refused, if columns would be
    /// lost.
    fn must_keep_rows(&self, format: Option<Format>, input: &Reader, adds_labels: bool) -> bool {
        if matches!(self.file, OutputFile::Arrays(_)) {
            return false;
        }
        let plan = input.plan();
        let has_columns = matches!(plan.format, InputFormat::Table | InputFormat::JsonLines | InputFormat::Parquet);
        let is_format_asked = !matches!(self.name.table_format(format), Ok(None));
        let would_lose_columns =
            has_columns && is_format_asked && plan.columns.iter().any(|column| column.roles.is_empty());
        // A plain list has no header under which its labels could go.
        let can_keep = self.can_keep(format, input) && (has_columns || !adds_labels);
        can_keep || would_lose_columns || input.is_empty
    }

    fn adopt(&mut self, encoding: Encoding, is_empty: bool) -> io::Result<Encoder> {
        match &self.first {
            Some(_) if is_empty => {}
            Some(first) if !self.is_provisional => first.accept(&encoding)?,
            _ => {
                self.first = Some(encoding.clone());
                self.is_provisional = is_empty;
            }
        }
        Ok(Encoder::new(encoding, self.name.codec, self.keeps_notes))
    }

    /// Writes the chosen rows of an `input` that is one NumPy file, just as that has them. Otherwise it writes nothing,
    /// and is false.
    ///
    /// # Errors
    /// If the input or the output fails.
    pub fn copy_arrays(&mut self, input: &Reader, is_chosen: &[bool]) -> Result<bool, ReadError> {
        let is_whole = input.plan().files.len() == 1 && !input.has_label_file();
        match (&mut self.file, &input.arrays[..]) {
            (_, arrays) if !is_whole || !arrays.iter().all(array_rows::has_plain_rows) => return Ok(false),
            (OutputFile::Arrays(file), [array]) if file.format == Format::Npy => {
                array_rows::copy_array(array, is_chosen, &mut file.out)?
            }
            (OutputFile::Arrays(file), arrays @ [_, ..]) => array_rows::copy_archive(arrays, is_chosen, &mut file.out)?,
            _ => return Ok(false),
        }
        self.first = Some(Encoding::Nothing);
        Ok(true)
    }

    /// Writes the next chunk.
    ///
    /// # Errors
    /// If the output fails.
    pub fn write(&mut self, chunk: Chunk) -> io::Result<()> {
        match (chunk.0, &mut self.file, &self.first) {
            (Encoded::Nothing, ..) => Ok(()),
            (Encoded::Text(block), OutputFile::Text(file), Some(first)) => {
                file.add(first.header(), first.between(), block)
            }
            (Encoded::Arrays(rows), OutputFile::Arrays(file), Some(Encoding::Arrays(layout))) => {
                file.add(layout, &rows)
            }
            #[cfg(feature = "parquet")]
            (Encoded::Parquet(rows), OutputFile::Parquet(file), Some(Encoding::Parquet(layout))) => {
                file.add(layout, rows)
            }
            _ => refuse("the chunk is for another writer"),
        }
    }

    /// Writes text of the caller's own, such as a report.
    ///
    /// # Errors
    /// If the output fails, or is not text.
    pub fn write_text(&mut self, text: &[u8]) -> io::Result<()> {
        match &mut self.file {
            OutputFile::Text(file) => file.write(text),
            _ => refuse("this is text, not Parquet or NumPy"),
        }
    }

    /// Writes what is left, and flushes the output.
    ///
    /// # Errors
    /// If the output fails.
    pub fn finish(mut self) -> io::Result<()> {
        if let (None, Some(format)) = (&self.first, self.name.table.filter(|format| !format.is_text())) {
            let mut columns = Table::of_pairs(Puzzles::default(), Puzzles::default());
            columns.columns.truncate(if format == Format::Npy { 1 } else { 2 });
            self.begin(format, &columns, None)?;
        }
        match (self.file, self.first) {
            (OutputFile::Text(file), first) => file.finish(first.as_ref().map_or(&[], Encoding::header)),
            (OutputFile::Arrays(file), Some(Encoding::Arrays(layout))) => file.finish(&layout),
            #[cfg(feature = "parquet")]
            (OutputFile::Parquet(file), Some(Encoding::Parquet(layout))) => file.finish(&layout),
            _ => Ok(()),
        }
    }
}
