//! A table as Parquet's leaf columns: its results, and the input's own with any grids replaced.

use std::io;
use std::sync::Arc;

use bytes::Bytes;
use parquet::data_type::ByteArray;
use parquet::schema::types::ColumnDescPtr;

use super::layout::{LeafOrigin, ParquetLayout};
use super::notes::RangeIndex;
use crate::answer::Notation;
use crate::dataset::columns::Batch;
use crate::dataset::formats::parquet::{Decoded, StoredRows, Values};
use crate::dataset::options::Keep;
use crate::dataset::writer::entry::{ColumnType, Entry, Written, added_columns, all_columns, new_grids};
use crate::dataset::writer::refuse;
use crate::dataset::writer::respell::respell;
use crate::puzzle::{Column, Puzzles, Table};

/// Some leaf columns of some rows.
pub type Leaves = Vec<Arc<Decoded>>;

/// The leaf columns of a table, other than those that are copied as bytes.
pub fn of_table(
    layout: &ParquetLayout,
    table: &Table,
    batch: &Batch,
    stored: Option<&StoredRows>,
) -> io::Result<Leaves> {
    let rows = table.source_rows.len();
    let results: Vec<Written> = match layout.keep {
        Keep::Nothing => all_columns(table, batch).into_iter().map(|(_, column)| column).collect(),
        _ => added_columns(table).into_iter().map(|(_, column)| column).collect(),
    };
    let mut leaves = Vec::new();
    for (&origin, column) in layout.origins.iter().zip(layout.schema.columns()) {
        let decoded = match (origin, stored) {
            (LeafOrigin::Result(index), _) => of_result(results[index], rows, column),
            (LeafOrigin::Stored(leaf), Some(stored)) if layout.keep == Keep::Chosen => {
                let mut decoded =
                    stored.leaves[leaf].take(&Vec::from_iter(table.source_rows.iter().map(|&row| row as usize)));
                decoded.column = Arc::clone(column);
                if let Some((_, grids)) = stored
                    .input
                    .grid_leaves
                    .iter()
                    .zip(new_grids(table).into_iter().flatten())
                    .find(|(place, _)| **place == Some(leaf))
                {
                    replace_grids(&mut decoded, grids, layout.offset)?;
                }
                decoded
            }
            (LeafOrigin::RangeIndex, Some(stored)) => {
                let index = RangeIndex::of(&stored.input);
                let id = |&row: &u32| {
                    index
                        .as_ref()?
                        .step
                        .checked_mul(batch.lines[row as usize] as i64 - 1)?
                        .checked_add(index.as_ref()?.start)
                };
                of_result(Written::Own(&Column::Integers(table.source_rows.iter().map(id).collect())), rows, column)
            }
            _ => continue,
        };
        leaves.push(Arc::new(decoded));
    }
    Ok(leaves)
}

fn of_result(result: Written, rows: usize, column: &ColumnDescPtr) -> Decoded {
    let mut values = match result.column_type() {
        ColumnType::Grid | ColumnType::Text => Values::Bytes(Vec::new()),
        ColumnType::Integer => Values::Int64(Vec::new()),
        ColumnType::Real => Values::Double(Vec::new()),
        ColumnType::Boolean => Values::Boolean(Vec::new()),
    };
    let mut definitions = Vec::with_capacity(rows);
    // All strings share one buffer.
    let mut text = Vec::new();
    let mut spans = Vec::new();
    for row in 0..rows {
        let entry = result.entry(row);
        definitions.push(i16::from(!matches!(entry, Entry::Null)));
        match (&mut values, entry) {
            (_, Entry::Null) => {}
            (Values::Int64(all), Entry::Integer(number)) => all.push(number),
            (Values::Double(all), Entry::Real(number)) => all.push(number),
            (Values::Boolean(all), Entry::Boolean(truth)) => all.push(truth),
            _ => {
                let start = text.len();
                entry.push_bare(&mut text);
                spans.push(start..text.len());
            }
        }
    }
    if let Values::Bytes(strings) = &mut values {
        let text = Bytes::from(text);
        strings.extend(spans.into_iter().map(|span| ByteArray::from(text.slice(span))));
    }
    Decoded {
        column: Arc::clone(column),
        rows,
        definitions,
        repetitions: Vec::new(),
        values,
        categories: Arc::default(),
    }
}

/// Writes a grid over each row's own. What is null or empty stays so.
fn replace_grids(leaf: &mut Decoded, grids: &Puzzles, offset: i64) -> io::Result<()> {
    let notation = &Notation::new(grids.symbols(), 0);
    let starts = leaf.row_starts();
    let full_level = leaf.column.max_def_level();
    let mut cells: Vec<i64> = Vec::new();
    for (row, grid) in starts.windows(2).zip(grids.rows()).filter(|(row, _)| row[0].value < row[1].value) {
        match (&mut leaf.values, grid) {
            (Values::Bytes(strings), Ok(grid)) => {
                let text = &mut strings[row[0].value];
                if !text.data().is_empty() {
                    *text = respell(text.data(), grid, notation, 0)?.into();
                }
            }
            (_, Ok(grid)) if row[1].entry - row[0].entry == grid.digits().len() => {
                // A blank that was null becomes a number.
                if let Some(levels) = leaf.definitions.get_mut(row[0].entry..row[1].entry) {
                    levels.fill(full_level);
                }
                cells.extend(grid.digits().iter().map(|&digit| offset.saturating_add(digit.into())));
            }
            _ => return refuse("a grid cannot be replaced inside its row, since its list is not just its cells"),
        }
    }
    match &mut leaf.values {
        Values::Int32(all) => *all = cells.into_iter().map(|cell| cell as i32).collect(),
        Values::Int64(all) => *all = cells,
        _ => leaf.categories = Arc::default(),
    }
    Ok(())
}
