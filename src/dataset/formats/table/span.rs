//! Grids that lie across many fields of a row.

use super::dialect::Dialect;
use crate::answer::{Cells, Found, Notation, Token, Value, strict};

/// The fields of a row that together are one column: one field, or a grid's, with one for each cell, each row of a box
/// or each row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct FieldSpan {
    pub first: usize,
    pub fields: usize,
}

impl FieldSpan {
    /// The span's value in a row, where rows usually have `width` fields.
    pub fn value<'a>(self, fields: &[&'a [u8]], width: usize, dialect: Dialect, notation: &Notation) -> Value<'a> {
        let rest = fields.get(self.first..).unwrap_or_default();
        if self.fields == 1 {
            return rest.first().map_or(Value::Null, |&field| field.into());
        }
        let own = &rest[..self.fields.min(rest.len())];
        if own.iter().all(|field| field.is_empty()) {
            return Value::Null;
        }
        let wanted = notation.cells();
        let size = wanted / self.fields;
        // A lost or extra field would move every cell after it. Spaces may set words apart too, so there it is the run
        // of cells that must be whole.
        let run = || rest.iter().take_while(|field| cells_in(field, notation) == Some(size)).count();
        let count = if fields.len() == width {
            self.fields
        } else if dialect.delimiter == b' ' || size > 1 {
            Some(run()).filter(|run| !run.is_multiple_of(self.fields)).unwrap_or(self.fields)
        } else {
            (self.fields + fields.len()).saturating_sub(width)
        };
        if count != self.fields {
            return Found::of_cells(&Cells { tokens: vec![Token::Blank; count * size], stray: None }, notation).into();
        }
        if size == 1 {
            return Found::of_cells(&own.iter().map(|&field| (notation.item(field), field)).collect(), notation).into();
        }
        let text = own.join(&b' ');
        strict::whole(&text, notation)
            .map_or_else(|| strict::diagnose(&text, notation), |board| Ok(board).into())
            .into()
    }
}

/// How many cells a field is, if it is nothing else. An empty field is one blank.
fn cells_in(field: &[u8], notation: &Notation) -> Option<usize> {
    let is_item = field.len() <= 2 && notation.item(field) != Token::Bad;
    if is_item { Some(1) } else { field.iter().all(|&byte| notation.is_cell(byte)).then_some(field.len()) }
}

/// Whether a row has about a field for each cell of a grid, even if some are lost or bad.
pub fn has_a_field_for_each_cell(fields: &[&[u8]], notation: &Notation) -> bool {
    let cells = || fields.iter().filter(|field| cells_in(field, notation) == Some(1));
    4 * cells().count() > 3 * notation.cells() && cells().filter(|field| !field.is_empty()).count() > 1
}

/// Whether some fields number the columns, from 0 or 1, as a data frame without names does. Beside the numbers of a
/// whole grid, there may be names.
pub fn are_column_numbers(fields: &[&[u8]]) -> bool {
    const SMALLEST_GRID: usize = 16;
    let is_name = |field: &[u8]| field.len() > 1 && field[0].is_ascii_alphabetic();
    let number = |field: &&[u8]| str::from_utf8(field).ok()?.parse::<u64>().ok();
    let numbers = || fields.iter().filter(|field| !field.is_empty() && !is_name(field)).map(number);
    let fewest = if fields.iter().any(|field| is_name(field)) { SMALLEST_GRID } else { 2 };
    numbers().count() >= fewest
        && [0, 1].into_iter().any(|first| numbers().zip(first..).all(|(number, wanted)| number == Some(wanted)))
}

/// The spans of the grids that lie across the fields of `row`, which is one of `rows`.
///
/// It looks for runs of fields of one length. A run must make a whole number of grids, apart from a row number before
/// it or an empty field after it.
pub fn spread_grids(row: &[&[u8]], rows: &[Vec<&[u8]>], notation: &Notation) -> Vec<FieldSpan> {
    let sizes = [1, notation.symbols.size().box_shape().1, notation.side];
    let mut spans = Vec::new();
    let mut first = 0;
    while let Some(field) = row.get(first)
        && row.len() >= notation.side
    {
        let size = cells_in(field, notation);
        let run = row[first..].iter().take_while(|field| cells_in(field, notation) == size).count();
        let end = first + run;
        if let Some(size) = size.filter(|size| sizes.contains(size) && run * size >= notation.cells())
            && are_grids(&row[first..end], notation)
        {
            let fields = notation.cells() / size;
            let start = first + usize::from(run % fields == 1 && first == 0 && are_numbered(rows));
            // A row may end in a delimiter. Where empty fields are blanks, all rows must agree on that.
            let has_trailer = row[start..end].iter().position(|field| field.is_empty()) == Some(end - start - 1)
                || (rows.len() > 1 && rows.iter().all(|other| other.len() == end && other[end - 1].is_empty()));
            if (end - start).is_multiple_of(fields) || (has_trailer && (end - start) % fields == 1) {
                spans.extend(
                    (0..(end - start) / fields).map(|index| FieldSpan { first: start + index * fields, fields }),
                );
            }
        }
        first = end;
    }
    spans
}

/// Whether some fields are not all empty, and have at most one bad cell for each grid. With more, they are of a larger
/// size.
fn are_grids(fields: &[&[u8]], notation: &Notation) -> bool {
    let bad = fields.iter().filter(|field| field.len() == 1 && notation.item(field) == Token::Bad).count();
    fields.iter().any(|field| !field.is_empty()) && bad * notation.cells() <= fields.len()
}

/// Whether the first field numbers the rows.
pub fn are_numbered(rows: &[Vec<&[u8]>]) -> bool {
    let number = |row: &Vec<&[u8]>| str::from_utf8(row.first()?).ok()?.parse::<u32>().ok().map(u64::from);
    let follows = |pair: &[Vec<&[u8]>]| number(&pair[0]).is_some_and(|id| Some(id + 1) == number(&pair[1]));
    rows.len() > 1 && rows.windows(2).all(follows)
}
