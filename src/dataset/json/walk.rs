//! Visiting the values of a JSON text that could be grids, without building a tree.

use std::fmt;
use std::hash::{DefaultHasher, Hash, Hasher};

use serde::de::{Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

use super::MAX_DEPTH;
use crate::dataset::batch::Reading;
use crate::dataset::cells::{self, NEAR_MISS_CELLS};
use crate::dataset::error::{Damage, Refusal, excerpt};
use crate::grid::{Grid, cell_value};

/// Longer arrays are lists of things, however they are indented.
const LONGEST_GRID_BYTES: usize = 16 << 10;
/// That of a 25x25 puzzle.
const LONGEST_ROW: usize = 25;

/// A scalar, a grid, or an array or object that is too small to hold one.
pub(super) struct Leaf<'a> {
    /// The keys that lead here, joined by dots. Indexes and numeric keys are left out: they number rows.
    pub column: &'a str,
    /// A hash of those indexes and numeric keys.
    pub row: u64,
    /// A hash of `row` and the list that it numbers.
    pub record: u64,
    /// Whether the leaf is a named field of a row.
    pub is_field: bool,
    pub text: &'a str,
    /// The grid or near miss that it is, if any.
    pub reading: Option<Reading>,
}

#[derive(Clone, Copy)]
struct Place {
    depth: usize,
    row: u64,
    record: u64,
    in_row: bool,
    is_field: bool,
}

/// Visits each leaf of `value` in order. `is_row` says that the value is one of many, as in JSON Lines.
pub(super) fn walk(value: &RawValue, is_row: bool, visit: &mut impl FnMut(Leaf)) -> Result<(), Refusal> {
    descend(
        value.get(),
        &mut String::new(),
        Place { depth: 0, row: 0, record: 0, in_row: is_row, is_field: false },
        visit,
    )
}

fn descend(text: &str, column: &mut String, place: Place, visit: &mut impl FnMut(Leaf)) -> Result<(), Refusal> {
    let reading = reading(text);
    if reading.is_some() || is_atom(text) {
        visit(Leaf { column, row: place.row, record: place.record, is_field: place.is_field, text, reading });
        return Ok(());
    }
    if place.depth == MAX_DEPTH {
        return Err(Refusal::JsonDepth);
    }
    // A row may be an array too, as in `[["puzzle", "solution"], ..]`.
    let is_tuple = place.in_row && !place.is_field && text.bytes().filter(u8::is_ascii_graphic).nth(1024).is_none();
    let (parent, mut index) = (column.len(), 0_u64);
    for_each_child(text, |key, child| {
        index += 1;
        let number = is_tuple.then(|| index.to_string());
        let name = key.filter(|key| key.parse::<u64>().is_err()).or(number.as_deref());
        let mut inner = Place { depth: place.depth + 1, is_field: place.in_row, ..place };
        if let Some(name) = name {
            column.extend([if parent == 0 { "" } else { "." }, name]);
        } else {
            let mut hasher = DefaultHasher::new();
            (place.row, key.map_or(Some(index), |key| key.parse().ok())).hash(&mut hasher);
            let row = hasher.finish();
            column.hash(&mut hasher);
            inner = Place { row, record: hasher.finish(), in_row: true, is_field: false, ..inner };
        }
        let walked = descend(child, column, inner, visit);
        column.truncate(parent);
        walked
    })
}

/// Whether a value that is no grid has none inside it either.
fn is_atom(text: &str) -> bool {
    let is_row =
        |row: &&str| row_cells(row).is_some_and(|cells| cells.len() <= LONGEST_ROW && cells.iter().all(is_short));
    match text.as_bytes() {
        [b'[', ..] if text.len() <= LONGEST_GRID_BYTES => {
            items(text).is_some_and(|items| items.iter().all(|item| is_short(item) || is_row(item)))
        }
        [b'[', ..] => false,
        [b'{', inside @ .., b'}'] => inside.trim_ascii().is_empty(),
        _ => true,
    }
}

fn is_short(item: &&str) -> bool {
    item.len() <= 5 && !item.starts_with(['[', '{'])
}

fn reading(text: &str) -> Option<Reading> {
    match text.as_bytes().first()? {
        b'[' if text.len() <= LONGEST_GRID_BYTES => array_reading(text),
        b'[' | b'{' => None,
        _ if text.len() < 7 => None,
        _ => {
            let string = serde_json::from_str::<String>(text);
            let content = string.as_deref().unwrap_or(text).as_bytes();
            Some(cells::read(content)).filter(|reading| reading.is_ok() || cells::is_near_miss(content))
        }
    }
}

/// An array of 81 cells or of nine rows, or one that comes close.
fn array_reading(text: &str) -> Option<Reading> {
    let outer = items(text)?;
    if outer.len() >= NEAR_MISS_CELLS && outer.iter().all(is_short) {
        return Some(if outer.len() == 81 { grid(outer) } else { Err(Damage::Length(outer.len()).into()) });
    }
    let rows: Vec<Vec<&str>> = outer.into_iter().map(row_cells).collect::<Option<_>>()?;
    let cells: usize = rows.iter().map(Vec::len).sum();
    if cells < NEAR_MISS_CELLS
        || !rows.iter().all(|row| (5..=LONGEST_ROW).contains(&row.len()) && row.iter().all(is_short))
    {
        return None;
    }
    Some(match rows.iter().position(|row| row.len() != 9) {
        Some(_) if cells == rows.len().pow(2) => Err(Damage::OtherSize { side: rows.len() }.into()),
        Some(row) => Err(Damage::ArrayRow { row: row + 1, cells: rows[row].len() }.into()),
        None if rows.len() != 9 => Err(Damage::ArrayRows(rows.len()).into()),
        None => grid(rows.concat()),
    })
}

fn items(array: &str) -> Option<Vec<&str>> {
    Some(serde_json::from_str::<Vec<&RawValue>>(array).ok()?.into_iter().map(RawValue::get).collect())
}

/// The cells of a row, which is an array or a string of cells.
fn row_cells(row: &str) -> Option<Vec<&str>> {
    let Some(string) = row.strip_prefix('"') else { return items(row) };
    let string = string.strip_suffix('"').filter(|string| string.bytes().all(cells::is_cell))?;
    Some((0..string.len()).map(|at| &string[at..=at]).collect())
}

fn grid(items: Vec<&str>) -> Reading {
    let mut grid = Grid::EMPTY;
    for (position, (cell, item)) in (1..).zip(grid.0.iter_mut().zip(items)) {
        let value = match item.trim_matches('"').as_bytes() {
            [] | b" " | b"null" => Some(0),
            &[mark] | &[mark @ b'0'..=b'9', b'.', b'0'] => cell_value(mark),
            _ => None,
        };
        *cell = value.ok_or_else(|| Damage::Cell { position, value: excerpt(item.as_bytes()) })?;
    }
    Ok(grid)
}

/// Calls `each` with the key, if any, and the text of every child of an array or object.
fn for_each_child(text: &str, each: impl FnMut(Option<&str>, &str) -> Result<(), Refusal>) -> Result<(), Refusal> {
    let mut refusal = None;
    let walked = serde_json::Deserializer::from_str(text).deserialize_any(Children { each, refusal: &mut refusal });
    refusal.map_or(walked.map_err(Refusal::Json), Err)
}

struct Children<'a, F> {
    each: F,
    refusal: &'a mut Option<Refusal>,
}

impl<'de, F: FnMut(Option<&str>, &str) -> Result<(), Refusal>> Visitor<'de> for Children<'_, F> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an array or an object")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<(), A::Error> {
        while let (None, Some(item)) = (&self.refusal, items.next_element::<&RawValue>()?) {
            *self.refusal = (self.each)(None, item.get()).err();
        }
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut entries: A) -> Result<(), A::Error> {
        while let (None, Some((key, value))) = (&self.refusal, entries.next_entry::<String, &RawValue>()?) {
            *self.refusal = (self.each)(Some(&key), value.get()).err();
        }
        Ok(())
    }
}
