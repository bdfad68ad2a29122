//! Rows as Parquet's leaf columns: the results, and the input's own with any grids replaced.

use std::io;
use std::sync::Arc;

use bytes::Bytes;
use parquet::data_type::ByteArray;
use parquet::schema::types::{ColumnDescPtr, SchemaDescriptor};

use super::any_row::{AnyRow, RowKind};
use super::kept::respell;
use super::row::{Kind, Value};
use super::text::push_bare;
use crate::dataset::records::parquet::{Decoded, KeptMetadata, Values};

/// Every leaf column of some rows.
pub(super) type Leaves = Vec<Arc<Decoded>>;

/// The leaf columns of `rows`. If the input's rows are kept, `source` has its columns, and each result is added to the
/// row of those that its index names.
pub(super) fn of_rows(
    schema: &SchemaDescriptor,
    kind: RowKind,
    rows: &[(usize, &dyn AnyRow)],
    source: Option<(&KeptMetadata, &[Arc<Decoded>])>,
) -> io::Result<Leaves> {
    let Some((kept_metadata, source)) = source else {
        return Ok((0..kind.columns.len())
            .map(|column| of_results(kind, rows, column, schema.column(column)))
            .collect());
    };
    let indexes: Vec<usize> = rows.iter().map(|&(index, _)| index).collect();
    let is_every_row = |leaf: &Decoded| indexes.iter().copied().eq(0..leaf.rows);
    let take = |leaf: &Arc<Decoded>| if is_every_row(leaf) { Arc::clone(leaf) } else { Arc::new(leaf.take(&indexes)) };
    let mut leaves: Leaves = source.iter().map(take).collect();
    for (column, leaf) in kept_metadata.grid_leaves.into_iter().enumerate().filter(|_| kind.replaces_grids) {
        let grids = rows.iter().map(|(_, row)| row.value_at(column));
        if let Some(leaf) = leaf {
            replace_grids(Arc::make_mut(&mut leaves[leaf]), grids)?;
        }
    }
    for (column, _) in kind.added() {
        leaves.push(of_results(kind, rows, column, schema.column(leaves.len())));
    }
    Ok(leaves)
}

/// The leaf column that holds each row's value in the result column at `index`.
fn of_results(kind: RowKind, rows: &[(usize, &dyn AnyRow)], index: usize, column: ColumnDescPtr) -> Arc<Decoded> {
    let mut values = match kind.columns[index].kind {
        Kind::Text => Values::Bytes(Vec::new()),
        Kind::Integer => Values::Int64(Vec::new()),
        Kind::Real => Values::Double(Vec::new()),
        Kind::Boolean => Values::Boolean(Vec::new()),
    };
    let mut definitions = Vec::with_capacity(rows.len());
    // All strings share one buffer.
    let mut text = Vec::new();
    let mut spans = Vec::new();
    for (_, row) in rows {
        let mut is_present = true;
        match (&mut values, row.value_at(index)) {
            (_, Value::Null) => is_present = false,
            (Values::Int64(all), Value::Integer(number)) if number.cast_signed() >= 0 => all.push(number.cast_signed()),
            (Values::Double(all), Value::Real(number)) => all.push(number),
            (Values::Boolean(all), Value::Boolean(truth)) => all.push(truth),
            (Values::Bytes(_), value) => {
                let start = text.len();
                push_bare(&mut text, &value);
                spans.push(start..text.len());
            }
            _ => is_present = false,
        }
        definitions.push(is_present.into());
    }
    if let Values::Bytes(strings) = &mut values {
        let text = Bytes::from(text);
        strings.extend(spans.into_iter().map(|span| ByteArray::from(text.slice(span))));
    }
    Arc::new(Decoded {
        column,
        rows: rows.len(),
        definitions,
        repetitions: Vec::new(),
        values,
        categories: Arc::default(),
    })
}

/// Writes a grid over each row's own. What is null or empty stays so.
fn replace_grids<'a>(leaf: &mut Decoded, grids: impl Iterator<Item = Value<'a>>) -> io::Result<()> {
    let starts = leaf.row_starts();
    let full_level = leaf.column.max_def_level();
    let is_list = leaf.column.max_rep_level() > 0;
    let mut cells: Vec<u8> = Vec::new();
    for (row, grid) in starts.windows(2).zip(grids) {
        let has_values = row[0].value < row[1].value;
        match (&mut leaf.values, grid.digits()) {
            (_, _) if !has_values => {}
            (Values::Bytes(strings), _) => {
                let text = &mut strings[row[0].value];
                if !text.data().is_empty() {
                    *text = respell(text.data(), &grid)?.into();
                }
            }
            (_, Some(digits)) if is_list && row[1].entry - row[0].entry == digits.len() => {
                // A blank that was null becomes 0.
                leaf.definitions[row[0].entry..row[1].entry].fill(full_level);
                cells.extend(digits);
            }
            _ => {
                return Err(io::Error::other(
                    "a grid cannot be replaced inside its row, since its list is not just its cells",
                ));
            }
        }
    }
    match &mut leaf.values {
        Values::Int32(all) => *all = cells.into_iter().map(Into::into).collect(),
        Values::Int64(all) => *all = cells.into_iter().map(Into::into).collect(),
        _ => leaf.categories = Arc::default(),
    }
    Ok(())
}
