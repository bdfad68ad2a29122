//! An input's own rows of text, with results added.

use std::io;

use super::any_row::{AnyRow, RowKind};
use super::row::{Row, Value};
use super::text::{push_field, push_member};
use crate::dataset::records::json::{self, JsonLines};
use crate::dataset::records::table::Table;
use crate::dataset::records::text::cells::is_cell;
use crate::dataset::records::text::lines::without_ending;
use crate::grid::{Grid, cell_value};
use crate::sized::Board;

/// Rewrites `text` with the grid or board of `value` in place of its own. Its punctuation and its blank are kept.
pub(super) fn respell(text: &[u8], value: &Value) -> io::Result<Vec<u8>> {
    let mut respelt = text.to_vec();
    match value {
        Value::Grid(grid) => respell_grid(&mut respelt, grid).map(|()| respelt),
        Value::Board(board) => respell_board(text, board),
        _ => Ok(respelt),
    }
}

fn respell_board(text: &[u8], board: &Board) -> io::Result<Vec<u8>> {
    let symbols = board.symbols();
    let is_in_cell = |byte: u8| byte.is_ascii_alphanumeric() || b"._-*".contains(&byte);
    let pieces = || text.chunk_by(|&left, &right| symbols.are_numbers() && is_in_cell(left) && is_in_cell(right));
    let cells = || pieces().filter(|piece| is_in_cell(piece[0]));
    if cells().count() != board.digits().len() {
        return Err(io::Error::other("a grid cannot be replaced inside its row, since it is not just its cells"));
    }
    let blank = cells().find(|cell| cell.len() == 1 && symbols.digit(cell[0]).is_none()).unwrap_or(b"0");
    let mut digits = board.digits().iter();
    let respelt = |piece: &[u8]| match is_in_cell(piece[0]).then(|| digits.next()).flatten() {
        Some(0) => blank.to_vec(),
        Some(&digit) => symbols.spell(digit).into_bytes(),
        None => piece.to_vec(),
    };
    Ok(pieces().flat_map(respelt).collect())
}

fn respell_grid(text: &mut [u8], grid: &Grid) -> io::Result<()> {
    if text.iter().filter(|&&byte| is_cell(byte)).count() != 81
        || text.iter().any(|&byte| byte.is_ascii_alphabetic() && !is_cell(byte))
    {
        return Err(io::Error::other("a grid cannot be replaced inside its row, since it is not just 81 cells"));
    }
    let blank = text.iter().copied().find(|&byte| cell_value(byte) == Some(0)).unwrap_or(b'0');
    for (cell, &digit) in text.iter_mut().filter(|byte| is_cell(**byte)).zip(grid.digits()) {
        *cell = if digit == 0 { blank } else { b'0' + digit };
    }
    Ok(())
}

/// The ending of a row, or the one to give it.
fn ending(row: &[u8]) -> &[u8] {
    let length = row.iter().rev().take_while(|byte| b"\r\n".contains(byte)).count();
    if length == 0 { b"\n" } else { &row[row.len() - length..] }
}

/// Appends `body`, with the grids of `row` in place of those at `places` if it has new ones.
#[inline]
fn push_body(
    text: &mut Vec<u8>,
    body: &[u8],
    kind: RowKind,
    row: &(impl AnyRow + ?Sized),
    places: impl FnOnce() -> [Option<std::ops::Range<usize>>; 2],
) -> io::Result<()> {
    let start = text.len();
    text.extend_from_slice(body);
    if kind.replaces_grids {
        let mut places = places().map(|place| place.map(|place| start + place.start..start + place.end));
        // A grid may change in length, so the later one goes first.
        let is_label_later = places[1].as_ref().map(|place| place.start) > places[0].as_ref().map(|place| place.start);
        for column in if is_label_later { [1, 0] } else { [0, 1] } {
            if let Some(place) = places[column].take() {
                let respelt = respell(&text[place.clone()], &row.value_at(column))?;
                text.splice(place, respelt);
            }
        }
    }
    Ok(())
}

pub(super) fn table_header(table: &Table, kind: RowKind) -> Vec<u8> {
    let Some((_, header)) = &table.header else { return Vec::new() };
    let mut text = without_ending(header).to_vec();
    if kind.added().next().is_some() {
        text.extend(std::iter::repeat_n(table.delimiter(), table.fields_lacking_in_header()));
    }
    kind.added().for_each(|(_, column)| text.extend([table.delimiter()].into_iter().chain(column.kept_name().bytes())));
    [&text, ending(header)].concat()
}

/// Appends the table row `source`, with the results of `row` as further fields. A short row is padded first. A row with
/// too many fields is an error, unless the extra ones are empty.
pub(super) fn push_table_row<R: Row>(text: &mut Vec<u8>, table: &Table, source: &[u8], row: &R) -> io::Result<()> {
    let kind = RowKind::of::<R>();
    let mut body = without_ending(source);
    let start = text.len();
    if kind.added().next().is_none() {
        text.extend([body, ending(source)].concat());
        return Ok(());
    }
    // The results must lie under their own names, so every row gets just as many fields as the header has.
    let delimiter = table.delimiter();
    let lacking = table.fields_lacking(body);
    for _ in lacking..0 {
        let too_wide =
            || io::Error::other("the row has more fields than the others, so its results would lie in other columns");
        body = body.strip_suffix(&[delimiter]).ok_or_else(too_wide)?;
    }
    push_body(text, body, kind, row, || table.grid_places(body))?;
    if !table.has_fields() && body.contains(&delimiter) && !(body.starts_with(b"\"") && body.ends_with(b"\"")) {
        let field = text.split_off(start);
        text.push(b'"');
        text.extend(field.iter().flat_map(|&byte| std::iter::repeat_n(byte, 1 + usize::from(byte == b'"'))));
        text.push(b'"');
    }
    // Between spaces, only quotes show an empty field.
    let empty: &[u8] = if delimiter == b' ' && !table.is_list() { b"\"\"" } else { b"" };
    for value in (0..lacking).map(|_| Value::Null).chain(kind.added().map(|(index, _)| row.value_at(index))) {
        text.push(delimiter);
        push_field(text, &value, delimiter);
        text.extend_from_slice(if matches!(value, Value::Null) { empty } else { b"" });
    }
    text.extend_from_slice(ending(source));
    Ok(())
}

/// Appends the line of JSON `source`, with the results of `row` as further members.
pub(super) fn push_json_row(
    text: &mut Vec<u8>,
    lines: &JsonLines,
    source: &[u8],
    kind: RowKind,
    row: &dyn AnyRow,
) -> io::Result<()> {
    let body = without_ending(source).trim_ascii_end();
    let start = text.len();
    if kind.added().next().is_none() {
        text.extend([without_ending(source), ending(source)].concat());
        return Ok(());
    }
    // Only an object can take more members, so anything else becomes the member `bitdoku_row` of a new object.
    let is_valid = json::parse(body).is_ok();
    let is_object = is_valid && body.ends_with(b"}");
    text.extend_from_slice(if is_object { b"" } else { b"{\"bitdoku_row\":" });
    match is_valid {
        true => push_body(text, &body[..body.len() - usize::from(is_object)], kind, row, || lines.grid_places(body))?,
        false => serde_json::to_writer(&mut *text, &String::from_utf8_lossy(body))?,
    }
    for (index, column) in kind.added() {
        text.extend((text[start..].trim_ascii() != b"{").then_some(b','));
        push_member(text, &column.kept_name(), &row.value_at(index));
    }
    text.extend([b"}", ending(source)].concat());
    Ok(())
}
