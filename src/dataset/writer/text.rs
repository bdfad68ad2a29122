//! A table as text.

use std::io::Write;

use super::entry::{Entry, Written, all_columns};
use super::name::Format;
use crate::dataset::columns::Batch;
use crate::puzzle::{Column, Echo, Grid, Status, Table};

fn delimiter(format: Format) -> u8 {
    if format == Format::Tsv { b'\t' } else { b',' }
}

/// What goes above the first row.
pub fn header(format: Format, columns: &Table) -> Vec<u8> {
    if !matches!(format, Format::Csv | Format::Tsv) {
        return Vec::new();
    }
    let names: Vec<&[u8]> = all_columns(columns, &Batch::default()).iter().map(|(name, _)| name.as_bytes()).collect();
    [names.join(&delimiter(format)), b"\n".to_vec()].concat()
}

pub fn encode(format: Format, table: &Table, batch: &Batch) -> Vec<u8> {
    if format == Format::Line {
        return lines(table);
    }
    let mut text = Vec::with_capacity(table.source_rows.len() * 200);
    match format {
        Format::Grid => push_drawings(&mut text, table, batch),
        Format::Jsonl => push_json_lines(&mut text, table, batch),
        _ => push_rows(&mut text, table, batch, delimiter(format)),
    }
    text
}

/// What plain text has of a table.
struct MainResult<'a> {
    column: Option<Written<'a>>,
    statuses: &'a [Option<Status>],
}

impl<'a> MainResult<'a> {
    fn of(table: &'a Table) -> MainResult<'a> {
        let statuses =
            |(_, column): &'a (_, Column)| if let Column::Statuses(all) = column { Some(&all[..]) } else { None };
        MainResult {
            column: table.plain.as_ref().or(table.columns.first().map(|(_, column)| column)).map(Written::Own),
            statuses: table.columns.iter().find_map(statuses).unwrap_or_default(),
        }
    }

    /// The result of a row, and the status that goes after it or in its place.
    #[inline(always)]
    fn in_row(&self, row: usize) -> (Entry<'a>, Option<Status>) {
        let status = self.statuses.get(row).copied().flatten();
        let Some(column) = self.column else { return (Entry::Null, status.or(Some(Status::Invalid))) };
        match column.entry(row) {
            Entry::Null => (Entry::Null, status.or(Some(Status::Invalid))),
            grid @ Entry::Grid(_) => (grid, status.filter(|&status| status == Status::Multiple)),
            other => (other, None),
        }
    }
}

fn lines(table: &Table) -> Vec<u8> {
    let main = MainResult::of(table);
    // In most batches every line is just a 9x9 grid.
    if let Some(grids) = main.column.and_then(Written::grids).filter(|grids| grids.is_plain() && !grids.is_empty())
        && main.statuses.iter().fold(true, |is_bare, &status| is_bare & (status != Some(Status::Multiple)))
    {
        return Grid::to_lines(grids.grids());
    }
    let mut text = Vec::with_capacity(table.source_rows.len() * 91);
    for row in 0..table.source_rows.len() {
        let (result, status) = main.in_row(row);
        result.push_bare(&mut text);
        if let Some(status) = status {
            if let Entry::Grid(_) = result {
                text.push(b' ');
            }
            text.extend_from_slice(status.name().as_bytes());
        }
        text.push(b'\n');
    }
    text
}

/// Draws each resulting grid, with a sentence below it or in its place. Any other result goes below its puzzle.
fn push_drawings(text: &mut Vec<u8>, table: &Table, batch: &Batch) {
    let main = MainResult::of(table);
    let has_grids = main.column.and_then(Written::grids).is_some();
    for (row, &source) in table.source_rows.iter().enumerate() {
        if row > 0 {
            text.push(b'\n');
        }
        let (result, status) = main.in_row(row);
        let drawn = if has_grids {
            result
        } else {
            batch.records.puzzles.row(source as usize).map_or(Entry::Null, Entry::Grid)
        };
        if let Entry::Grid(grid) = drawn {
            writeln!(text, "{grid:#}").ok();
        }
        let caption = match status {
            Some(status) if has_grids => Entry::Text(status.sentence()),
            Some(status) => Entry::Status(status),
            None if has_grids => continue,
            None => result,
        };
        caption.push_bare(text);
        text.push(b'\n');
    }
}

fn push_rows(text: &mut Vec<u8>, table: &Table, batch: &Batch, delimiter: u8) {
    let columns = all_columns(table, batch);
    for row in 0..table.source_rows.len() {
        // A row of empty fields would be no record.
        if table.echo == Echo::Nothing && table.columns.first().is_some_and(|(_, column)| !column.has_value(row)) {
            text.extend_from_slice(Status::Invalid.name().as_bytes());
        }
        for (_, column) in &columns {
            push_field(text, column.entry(row), delimiter);
            text.push(delimiter);
        }
        text.pop();
        text.push(b'\n');
    }
}

#[inline(always)]
pub fn push_field(text: &mut Vec<u8>, entry: Entry, delimiter: u8) {
    match entry {
        Entry::Text(words) | Entry::Json(words) => push_words(text, words.as_bytes(), delimiter),
        Entry::Grid(grid) if delimiter == b' ' && grid.symbols().are_numbers() => {
            push_quoted(text, grid.to_string().as_bytes())
        }
        _ => entry.push_bare(text),
    }
}

/// Appends a field that a spreadsheet will not take for a formula.
fn push_words(text: &mut Vec<u8>, words: &[u8], delimiter: u8) {
    if words.first().is_some_and(|first| b"=+-@\t\r".contains(first)) {
        push_words(text, &[b"'", words].concat(), delimiter);
    } else if words.iter().any(|byte| [delimiter, b'"', b'\n', b'\r'].contains(byte)) {
        push_quoted(text, words);
    } else {
        text.extend_from_slice(words);
    }
}

pub fn push_quoted(text: &mut Vec<u8>, field: &[u8]) {
    text.push(b'"');
    for &byte in field {
        if byte == b'"' {
            text.push(byte);
        }
        text.push(byte);
    }
    text.push(b'"');
}

fn push_json_lines(text: &mut Vec<u8>, table: &Table, batch: &Batch) {
    let columns = all_columns(table, batch);
    for row in 0..table.source_rows.len() {
        for (index, (name, column)) in columns.iter().enumerate() {
            text.push(if index == 0 { b'{' } else { b',' });
            push_member(text, name, column.entry(row));
        }
        text.extend_from_slice(b"}\n");
    }
}

/// Appends `"name":value`.
pub fn push_member(text: &mut Vec<u8>, name: &str, entry: Entry) {
    text.push(b'"');
    text.extend_from_slice(name.as_bytes());
    text.extend_from_slice(b"\":");
    push_json(text, entry);
}

pub fn push_json(text: &mut Vec<u8>, entry: Entry) {
    match entry {
        Entry::Null => text.extend_from_slice(b"null"),
        // JSON has no infinity, and Polars and Arrow refuse a number that overflows. This is the largest that does not.
        Entry::Real(f64::INFINITY) => text.extend_from_slice(b"1.7976931348623157e308"),
        Entry::Text(words) => drop(serde_json::to_writer(text, words)),
        Entry::Grid(_) | Entry::Status(_) => {
            text.push(b'"');
            entry.push_bare(text);
            text.push(b'"');
        }
        _ => entry.push_bare(text),
    }
}
