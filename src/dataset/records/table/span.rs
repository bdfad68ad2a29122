//! Grids that lie across many fields of a row.

use crate::dataset::records::text::cells::{self, Found, is_cell};
use crate::dataset::records::value::Value;
use crate::fault::{Damage, excerpt};

/// The fields of a row that together are one column: one field, or a grid's 9, 27 or 81.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Span {
    pub first: usize,
    pub fields: usize,
}

impl Span {
    /// The span's value in a row, where rows usually have `width` fields.
    pub fn value<'a>(self, fields: &[&'a [u8]], width: usize, is_spaced: bool) -> Value<'a> {
        let rest = fields.get(self.first..).unwrap_or_default();
        if self.fields == 1 {
            return rest.first().map_or(Value::Null, |&field| field.into());
        }
        let size = 81 / self.fields;
        let groups = &rest[..self.fields.min(rest.len())];
        let overflows = fields.len() > width && rest.get(self.fields).is_some_and(|next| is_group(next, size));
        let run = rest.iter().take_while(|field| is_group(field, 1)).count();
        let found = match size {
            _ if groups.iter().all(|group| group.is_empty()) => return Value::Null,
            // With one cell to a field, a lost or extra field would move every cell after it.
            1 if !is_spaced && fields.len() != width => {
                Found::new(Err(Damage::Length((81 + fields.len()).saturating_sub(width)).into()))
            }
            // Spaces may set words apart too, so it is the run of cells that must be whole.
            1 if fields.len() != width && !run.is_multiple_of(81) => Found::new(Err(Damage::Length(run).into())),
            _ if overflows => Found::new(Err(Damage::Length(81 + size).into())),
            1 => Found::new(cells::grid_of(
                groups.iter().map(|cell| cells::item_value(cell).ok_or_else(|| excerpt(cell))),
            )),
            _ => Found::of(&groups.join(&b' ')),
        };
        Value::Cells(found)
    }
}

/// Whether a field is `size` cells. An empty field is one blank.
fn is_group(field: &[u8], size: usize) -> bool {
    field.len().max(1) == size && field.iter().all(|&byte| is_cell(byte))
}

/// Whether a row has about a field for each cell of a grid, even if some are lost or bad.
pub fn has_a_field_for_each_cell(fields: &[&[u8]]) -> bool {
    let filled = fields.iter().filter(|field| matches!(field, [byte] if is_cell(*byte))).count();
    4 * fields.iter().filter(|field| is_group(field, 1)).count() > 3 * 81 && filled > 1
}

/// The spans of the grids that lie across the fields of `row`, which is one of `rows`.
///
/// It looks for runs of fields that each have 1, 3 or 9 cells. A run must make a whole number of grids, apart from a
/// row number before it or an empty field after it.
pub fn spread_grids(row: &[&[u8]], rows: &[Vec<&[u8]>]) -> Vec<Span> {
    let mut spans = Vec::new();
    let mut first = 0;
    while let Some(field) = row.get(first) {
        let size = field.len().max(1);
        let run = row[first..].iter().take_while(|field| is_group(field, size)).count();
        let end = first + run.max(1);
        if matches!(size, 1 | 3 | 9) && run * size >= 81 && row[first..end].iter().any(|field| !field.is_empty()) {
            let fields = 81 / size;
            let start = first + usize::from(run % fields == 1 && first == 0 && are_numbered(rows));
            // A row may end in a delimiter. Where empty fields are blanks, all rows must agree on that.
            let has_trailer = row[start..end].iter().position(|field| field.is_empty()) == Some(end - start - 1)
                || (rows.len() > 1 && rows.iter().all(|other| other.len() == end && other[end - 1].is_empty()));
            if (end - start).is_multiple_of(fields) || (has_trailer && (end - start) % fields == 1) {
                spans.extend((0..(end - start) / fields).map(|index| Span { first: start + index * fields, fields }));
            }
        }
        first = end;
    }
    spans
}

/// Whether the first field numbers the rows.
pub fn are_numbered(rows: &[Vec<&[u8]>]) -> bool {
    let number = |row: &Vec<&[u8]>| str::from_utf8(row.first()?).ok()?.parse::<u32>().ok().map(u64::from);
    let follows = |pair: &[Vec<&[u8]>]| number(&pair[0]).is_some_and(|id| Some(id + 1) == number(&pair[1]));
    rows.len() > 1 && rows.windows(2).all(follows)
}
