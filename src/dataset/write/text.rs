//! Rows as text.

use super::any_row::{AnyRow, RowKind};
use super::row::{Row, Value};

/// Appends a value as it is, with no quotes.
#[inline(always)]
pub(super) fn push_bare(text: &mut Vec<u8>, value: &Value) {
    match value {
        Value::Null => {}
        Value::Grid(grid) => grid.push_ascii(text),
        Value::Board(board) => board.write_line(text),
        Value::Text(words) => text.extend_from_slice(words.as_bytes()),
        Value::Integer(number) => text.extend_from_slice(itoa::Buffer::new().format(*number).as_bytes()),
        Value::Boolean(truth) => text.extend_from_slice(if *truth { b"true" } else { b"false" }),
        Value::Real(number) => text.extend_from_slice(format!("{number:?}").as_bytes()),
    }
}

#[inline(always)]
pub(super) fn push_field(text: &mut Vec<u8>, value: &Value, delimiter: u8) {
    let needs_quotes = match value {
        Value::Text(words) => words.as_bytes().contains(&delimiter),
        Value::Board(board) => delimiter == b' ' && board.symbols().are_numbers(),
        _ => false,
    };
    text.extend(needs_quotes.then_some(b'"'));
    push_bare(text, value);
    text.extend(needs_quotes.then_some(b'"'));
}

/// Appends `"name":value`.
#[inline(always)]
pub(super) fn push_member(text: &mut Vec<u8>, name: &str, value: &Value) {
    let quote: &[u8] = if matches!(value, Value::Grid(_) | Value::Board(_) | Value::Text(_)) { b"\"" } else { b"" };
    [b"\"", name.as_bytes(), b"\":", quote].iter().for_each(|part| text.extend_from_slice(part));
    match value {
        // JSON has no infinity, and Polars and Arrow refuse a number that overflows. This is the largest that does not.
        Value::Real(f64::INFINITY) => text.extend_from_slice(b"1.7976931348623157e308"),
        _ => push_bare(text, value),
    }
    text.extend_from_slice(if matches!(value, Value::Null) { b"null" } else { quote });
}

/// Appends a row as [`Format::Line`](super::Format::Line) has it.
#[inline(always)]
pub(super) fn push_line<R: Row>(text: &mut Vec<u8>, row: &R) {
    let result = row.result();
    let word = row.word();
    push_bare(text, &result);
    if !matches!(word, Value::Null) {
        text.extend(result.digits().map(|_| b' '));
        push_bare(text, &word);
    }
    text.push(b'\n');
}

#[inline(always)]
pub(super) fn push_csv<R: Row>(text: &mut Vec<u8>, row: &R) {
    for column in 0..R::COLUMNS.len() {
        text.extend((column > 0).then_some(b','));
        push_field(text, &row.value(column), b',');
    }
    text.push(b'\n');
}

pub(super) fn push_json(text: &mut Vec<u8>, kind: RowKind, row: &dyn AnyRow) {
    for (index, column) in kind.columns.iter().enumerate() {
        text.push(if index == 0 { b'{' } else { b',' });
        push_member(text, column.name, &row.value_at(index));
    }
    text.extend_from_slice(b"}\n");
}

/// Appends a drawn grid and its caption, with an empty line after any earlier one.
pub(super) fn push_drawing(text: &mut Vec<u8>, row: &dyn AnyRow) {
    text.extend((!text.is_empty()).then_some(b'\n'));
    let (result, caption) = row.drawing();
    let grid = match result {
        Value::Grid(grid) => Some(format!("{grid:#}")),
        Value::Board(board) => Some(format!("{board:#}")),
        _ => None,
    };
    text.extend(grid.as_deref().unwrap_or_default().bytes());
    if !matches!(caption, Value::Null) {
        text.extend(grid.map(|_| b'\n'));
        push_bare(text, &caption);
    }
    text.push(b'\n');
}
