//! A table as every format sees it: its columns, after any that repeat its records.

use crate::dataset::columns::Batch;
use crate::puzzle::{Column, Echo, Puzzle, Puzzles, Status, Table};

/// What one column has in one row.
#[derive(Clone, Copy)]
pub enum Entry<'a> {
    Null,
    Grid(Puzzle<'a>),
    Status(Status),
    Integer(i64),
    Real(f64),
    Boolean(bool),
    Text(&'a str),
    Json(&'a str),
}

/// One column that is written.
#[derive(Clone, Copy)]
pub enum Written<'a> {
    /// The line of each row's record.
    Line(&'a [u64], &'a [u32]),
    /// The puzzle of each row's record.
    Puzzle(&'a Puzzles, &'a [u32]),
    Own(&'a Column),
}

/// The type of a column.
#[derive(Clone, Copy, PartialEq)]
pub enum ColumnType {
    Grid,
    Text,
    Integer,
    Real,
    Boolean,
}

/// The columns of a `table` that stands alone, and whose records are those of `batch`.
pub fn all_columns<'a>(table: &'a Table, batch: &'a Batch) -> Vec<(&'static str, Written<'a>)> {
    let mut columns = Vec::new();
    if table.echo != Echo::Nothing {
        columns.push(("line", Written::Line(&batch.lines, &table.source_rows)));
    }
    if table.echo == Echo::LineAndPuzzle {
        columns.push(("puzzle", Written::Puzzle(&batch.records.puzzles, &table.source_rows)));
    }
    columns.extend(table.columns.iter().map(|(name, column)| (*name, Written::Own(column))));
    columns
}

/// The columns that a table adds to kept rows. If its rows are new records, its puzzle replaces theirs instead.
pub fn added_columns(table: &Table) -> Vec<(String, Written<'_>)> {
    let added = table.columns.iter().skip(usize::from(table.echo == Echo::Nothing));
    added.map(|(name, column)| (format!("bitdoku_{name}"), Written::Own(column))).collect()
}

/// The puzzles and the labels that replace those of kept rows, if any do.
pub fn new_grids(table: &Table) -> Option<[&Puzzles; 2]> {
    match &table.columns[..] {
        [(_, Column::Grids(puzzles)), (_, Column::Grids(labels))] if table.echo == Echo::Nothing => {
            Some([puzzles, labels])
        }
        _ => None,
    }
}

impl<'a> Written<'a> {
    #[inline(always)]
    pub fn entry(self, row: usize) -> Entry<'a> {
        match self {
            Written::Line(lines, sources) => {
                lines.get(sources[row] as usize).map_or(Entry::Null, |&line| Entry::Integer(line as i64))
            }
            Written::Puzzle(puzzles, sources) => Entry::of_grid(puzzles, sources[row] as usize),
            Written::Own(Column::Grids(grids)) => Entry::of_grid(grids, row),
            Written::Own(Column::Statuses(values)) => values[row].map_or(Entry::Null, Entry::Status),
            Written::Own(Column::Integers(values)) => values[row].map_or(Entry::Null, Entry::Integer),
            Written::Own(Column::Reals(values)) => values[row].map_or(Entry::Null, Entry::Real),
            Written::Own(Column::Booleans(values)) => values[row].map_or(Entry::Null, Entry::Boolean),
            Written::Own(Column::Texts(values)) => values[row].as_deref().map_or(Entry::Null, Entry::Text),
            Written::Own(Column::Json(values)) => Entry::Json(&values[row]),
        }
    }

    /// Its grids, if it has any.
    pub fn grids(self) -> Option<&'a Puzzles> {
        if let Written::Puzzle(grids, _) | Written::Own(Column::Grids(grids)) = self { Some(grids) } else { None }
    }

    pub fn column_type(self) -> ColumnType {
        match self {
            Written::Puzzle(..) | Written::Own(Column::Grids(_)) => ColumnType::Grid,
            Written::Line(..) | Written::Own(Column::Integers(_)) => ColumnType::Integer,
            Written::Own(Column::Reals(_)) => ColumnType::Real,
            Written::Own(Column::Booleans(_)) => ColumnType::Boolean,
            Written::Own(Column::Statuses(_) | Column::Texts(_) | Column::Json(_)) => ColumnType::Text,
        }
    }
}

impl Entry<'_> {
    #[inline(always)]
    fn of_grid(column: &Puzzles, row: usize) -> Entry<'_> {
        match column.row(row) {
            Ok(grid) => Entry::Grid(grid),
            Err(_) => Entry::Null,
        }
    }
    /// Appends it as it is, with no quotes.
    #[inline(always)]
    pub fn push_bare(self, text: &mut Vec<u8>) {
        match self {
            Entry::Null => {}
            Entry::Grid(grid) => grid.push_line(text),
            Entry::Status(status) => text.extend_from_slice(status.name().as_bytes()),
            Entry::Integer(number) => text.extend_from_slice(itoa::Buffer::new().format(number).as_bytes()),
            Entry::Real(number) => text.extend_from_slice(format!("{number:?}").as_bytes()),
            Entry::Boolean(truth) => text.extend_from_slice(if truth { b"true" } else { b"false" }),
            Entry::Text(words) | Entry::Json(words) => text.extend_from_slice(words.as_bytes()),
        }
    }
}
