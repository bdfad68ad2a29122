//! Inputs with a record on each line: plain lists, and tables of any delimiter.

mod dialect;
mod header;
mod rows;
mod sample;
mod span;

use std::ops::Range;
use std::sync::Arc;

use dialect::{Dialect, NO_DELIMITER};
use rows::{QuickStep, is_decoration, is_title};
pub use sample::TableSample;
use span::{FieldSpan, are_numbered};

use super::blocks::{Blocks, Extent};
use super::opened::{Opened, RowFormat};
use crate::answer::lines::without_ending;
use crate::answer::strict::without_fractions;
use crate::dataset::columns::{ColumnProfile, Roles, Skips};
use crate::dataset::error::ReadError;
use crate::dataset::limits::sampler;
use crate::dataset::options::ReadOptions;
use crate::dataset::plan::InputFormat;
use crate::dataset::source::Input;

/// How the rows of one input are laid out.
#[derive(Clone, Debug)]
pub struct Delimited {
    dialect: Dialect,
    /// One for each column of `roles`.
    spans: Vec<FieldSpan>,
    roles: Roles,
    /// The usual number of fields in a row.
    width: usize,
    /// The header row with its ending, and its line.
    pub header: Option<(u64, Vec<u8>)>,
    /// Where the first record starts.
    start: Extent,
    /// The titles and comments before the first record.
    titles: Skips,
    /// Their rows, with the endings.
    pub title_rows: Vec<Vec<u8>>,
    /// Whether it has only a header.
    is_empty: bool,
    /// A list that opens with a title may have more of them between its puzzles.
    has_titles: bool,
    /// What the quick path does with each field. Empty if it cannot read this table.
    steps: Vec<QuickStep>,
}

impl Delimited {
    /// Settles the header, the first record, the columns and their roles.
    pub fn of(sample: &TableSample, options: &ReadOptions) -> Result<Delimited, ReadError> {
        let notation = sample.notation;
        let lone_header = if sample.header().is_none() { sample.lone_header(options) } else { None };
        let header = sample.header().or(lone_header);
        let start = match header {
            Some((start, row)) => {
                let lines = sample.dialect.row_extent(row, true).map_or(1, |row| row.lines);
                Extent { bytes: start.bytes + row.len() as u64, lines: start.lines + lines }
            }
            None => sample.first_record(options).ok_or_else(ReadError::unreadable)?,
        };
        let mut titles = Skips::default();
        let mut title_rows = Vec::new();
        let mut opens_with_title = false;
        for (place, row) in
            sample.rows().take_while(|(row, _)| row.bytes < header.map_or(start, |(start, _)| start).bytes)
        {
            title_rows.push(row.to_vec());
            let row = without_ending(row);
            titles.add_line(place.lines, row, notation);
            opens_with_title |= !is_decoration(row, notation) && is_title(row, notation);
        }

        let names = header.map_or(Vec::new(), |(_, row)| sample.names(row));
        let spans = sample.spans(names.len());
        let columns = sample_columns(sample, &spans, &names, start, options);
        // A sentence that mentions puzzles is no header.
        let are_names = names.iter().all(|name| name.split(|&byte| byte == b' ').count() <= 2);
        let is_empty =
            sample.is_whole && sample.named_header().is_some() && are_names && sample.records(start).next().is_none();
        let roles = match Roles::assign(columns, options) {
            Err(_) if is_empty && options.column_setting().is_none() => Roles::of_one_column(options),
            roles => roles?,
        };
        let mut table = Delimited {
            dialect: sample.dialect,
            width: if spans.len() == 1 { spans[0].fields } else { sample.width },
            spans,
            header: header.map(|(start, row)| (start.lines, row.to_vec())),
            start,
            titles,
            title_rows,
            is_empty,
            has_titles: match lone_header {
                // The header may really be the first of several titles, with the next one past the sample.
                Some((_, row)) => row[0].is_ascii_alphabetic(),
                None => header.is_none() && !options.has_predictions() && opens_with_title,
            },
            steps: Vec::new(),
            roles,
        };
        table.steps = table.quick_steps();
        Ok(table)
    }

    pub fn open(self, input: Input, options: &ReadOptions) -> Opened {
        let table = Arc::new(self);
        let has_columns = table.has_fields() || table.header.is_some();
        let format = if has_columns { InputFormat::Table } else { InputFormat::Lines };
        let mut opened =
            Opened::with_columns(format, &table.roles, Blocks::new(input, table.start, table.clone(), options));
        opened.plan.delimiter = table.has_fields().then_some(table.dialect.delimiter.into());
        opened.plan.header_line = table.header.as_ref().map(|&(line, _)| line);
        Opened { skipped: table.titles.clone(), is_empty: table.is_empty, rows: RowFormat::Table(table), ..opened }
    }

    /// What two tables must share for their rows to be written to one file. Without a header, only the number of fields
    /// and the puzzle's place among them say what the columns are.
    pub fn signature(&self) -> Vec<u8> {
        match &self.header {
            Some((_, row)) => without_ending(row).to_vec(),
            None => format!("{} {} {:?}", self.dialect.delimiter, self.width, self.roles.puzzle).into_bytes(),
        }
    }

    /// Whether it is a list of puzzles with any words beside them, rather than a table whose fields keep their places.
    pub fn is_list(&self) -> bool {
        self.header.is_none() && (self.dialect.is_loose() || !self.has_fields())
    }

    pub fn has_fields(&self) -> bool {
        self.dialect.delimiter != NO_DELIMITER
    }

    /// The delimiter to write before an added field.
    pub fn delimiter(&self) -> u8 {
        if self.has_fields() { self.dialect.delimiter } else { b',' }
    }

    /// How many fields its columns take. Most rows may have fewer, if the header names more.
    fn field_count(&self) -> usize {
        self.spans.last().map_or(0, |last| last.first + last.fields)
    }

    /// How many empty fields a row needs to reach the last column. A negative number is how many it has too many.
    pub fn fields_lacking(&self, row: &[u8]) -> isize {
        if self.is_list() { 0 } else { self.field_count() as isize - self.dialect.raw_fields(row).count() as isize }
    }

    /// How many empty fields the header needs to reach the last column. A header that is short because R has left its
    /// first name out needs none.
    pub fn fields_lacking_in(&self, header: &[u8]) -> usize {
        let ends_unnamed = self.roles.columns.last().is_some_and(|last| last.name.is_none());
        if ends_unnamed { self.fields_lacking(header).max(0) as usize } else { 0 }
    }

    /// The index of the column with exactly this name.
    pub fn column_named(&self, name: &str) -> Option<usize> {
        self.roles.columns.iter().position(|column| column.name.as_deref() == Some(name))
    }

    /// The indexes of the columns of the puzzle and of the label.
    pub fn grid_columns(&self) -> [Option<usize>; 2] {
        [self.roles.puzzle, self.roles.label]
    }

    /// Where a column lies in a row, with any quotes.
    pub fn place_of(&self, column: usize, row: &[u8]) -> Option<Range<usize>> {
        let span = self.spans[column];
        let mut fields = self.dialect.raw_fields(row).skip(span.first).take(span.fields);
        let offset = |field: &[u8]| field.as_ptr().addr() - row.as_ptr().addr();
        let first = fields.next()?;
        let last = fields.last().unwrap_or(first);
        Some(offset(first)..offset(last) + last.len())
    }
}

/// What the first rows hold in each column. If grids may start only after those, some rows from the first grid onwards
/// are added.
fn sample_columns(
    sample: &TableSample,
    spans: &[FieldSpan],
    names: &[&[u8]],
    start: Extent,
    options: &ReadOptions,
) -> Vec<ColumnProfile> {
    let unnamed = usize::from(names.len() + 1 == sample.width && are_numbered(&sample.fields_of_grid_rows()));
    let name = |span: &FieldSpan| {
        let name = names.get(span.first.checked_sub(unnamed)?).filter(|name| !name.is_empty())?;
        Some(String::from_utf8_lossy(name).replace("\"\"", "\""))
    };
    let mut columns: Vec<_> = spans.iter().map(|span| ColumnProfile::new(name(span), span.first + 1)).collect();
    let mut is_sampled = sampler(options.sample_rows());
    let mut grid_rows = 0;
    for (place, raw) in sample.records(start) {
        let is_after_first_grid = sample.first_grid.is_none_or(|first| place.bytes >= first.bytes);
        grid_rows += usize::from(is_after_first_grid);
        match (is_sampled(raw.len()), is_after_first_grid) {
            (false, false) => continue,
            (false, true) if grid_rows > 16 => break,
            _ => {}
        }
        let row = without_fractions(without_ending(raw), sample.notation);
        let fields: Vec<&[u8]> = sample.dialect.fields(&row).collect();
        if fields.len() == sample.width {
            for (span, column) in spans.iter().zip(&mut columns) {
                column.add(&span.value(&fields, sample.width, sample.dialect, sample.notation), sample.notation);
            }
        }
    }
    columns
}
