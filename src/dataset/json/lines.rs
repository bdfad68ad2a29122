//! JSON Lines: a row on each line.

use std::ops::Range;

use serde_json::Deserializer;
use serde_json::value::RawValue;

use super::row::{Schema, fields, value};
use super::walk::{checked, unquoted};
use crate::dataset::batch::Batch;
use crate::dataset::error::Refusal;
use crate::dataset::input::blocks::{Extent, Rows};
use crate::dataset::limits::SAMPLE_ROWS;
use crate::dataset::options::ReadOptions;
use crate::dataset::text::lines::{line_length, lines, without_ending};
use crate::dataset::text::row::is_comment;
use crate::dataset::value::Value;
use crate::fault::Damage;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Document,
    Lines,
}

fn is_row(line: &[u8]) -> bool {
    !line.trim_ascii().is_empty() && !is_comment(line)
}

fn parse(line: &str) -> Result<&str, Refusal> {
    checked(serde_json::from_str(line)?)
}

/// Which kind of JSON the head of an input is. An array literal of some other language is neither.
pub fn detect(head: &[u8], is_whole: bool) -> Option<Kind> {
    /// Enough to get past a few damaged lines.
    const SAMPLE_LINES: usize = 32;
    let rows = || lines(head).filter(|line| is_row(line)).take(SAMPLE_LINES);
    let start: Vec<u8> = rows().flatten().copied().filter(|byte| !byte.is_ascii_whitespace()).take(3).collect();
    let is_record = |line: &[u8]| match (line, parse(&String::from_utf8_lossy(line))) {
        ([b'{', ..], parsed) => parsed.is_ok(),
        // Not a row of a drawn grid.
        ([b'[', ..], Ok(text)) => text.contains('"') || matches!(value(text), Value::Cells(_)),
        _ => false,
    };
    if !matches!(start.first(), Some(b'[' | b'{')) {
        // The first lines may be damaged too.
        let objects = rows().filter(|line| line.starts_with(b"{") && is_record(line)).count();
        return (2 * objects > rows().count()).then_some(Kind::Lines);
    }
    let text = String::from_utf8_lossy(head);
    let mut values = Deserializer::from_str(&text).into_iter::<&RawValue>();
    let first = values.next()?;
    let is_alone = is_whole && text[values.byte_offset()..].trim().is_empty();
    match first {
        Ok(_) if is_alone => Some(Kind::Document),
        Err(error) if error.is_eof() => Some(Kind::Document),
        Ok(first) if !first.get().contains('\n') && rows().any(is_record) => Some(Kind::Lines),
        Err(_) if rows().any(is_record) && rows().next().is_some_and(|line| line.trim_ascii().len() > 1) => {
            Some(Kind::Lines)
        }
        _ => (start.starts_with(b"{\"") || start == b"[{\"").then_some(Kind::Document),
    }
}

#[derive(Clone, Debug)]
pub struct JsonLines {
    pub schema: Schema,
}

impl JsonLines {
    /// The bytes of a valid row's puzzle, and of its label if it has one.
    pub fn grid_places(&self, row: &[u8]) -> [Option<Range<usize>>; 2] {
        let Ok(text) = str::from_utf8(row.trim_ascii()) else { return [Some(0..0), None] };
        let place = |part: &str| {
            let start = part.as_ptr().addr() - row.as_ptr().addr();
            start..start + part.len()
        };
        self.schema.grid_texts(&fields(text, &[])).map(|part| part.map(place))
    }

    /// What a row has in a column: a string without its quotes, or any other value as it is written.
    pub fn text_in(&self, row: &[u8], column: usize) -> String {
        let row = String::from_utf8_lossy(row);
        let fields = parse(&row).map(|row| fields(row, &[])).unwrap_or_default();
        match self.schema.field(&fields, column).map_or("null", |field| field.text) {
            "null" => String::new(),
            text if text.starts_with('"') => String::from_utf8_lossy(&unquoted(text)).into_owned(),
            text => text.to_owned(),
        }
    }

    pub fn of(head: &[u8], is_whole: bool, options: &ReadOptions) -> Result<JsonLines, Refusal> {
        let rows: Vec<_> =
            lines(head).filter(|line| is_row(line)).take(SAMPLE_ROWS).map(String::from_utf8_lossy).collect();
        // A damaged line gets its message when it is read.
        let sound = rows.iter().filter_map(|line| parse(line).ok()).map(|row| fields(row, &[]));
        Ok(JsonLines { schema: Schema::of(sound, is_whole && rows.len() < SAMPLE_ROWS, options)? })
    }
}

impl Rows for JsonLines {
    fn may_span_lines(&self, _: &[u8]) -> bool {
        false
    }

    fn row_length(&self, text: &[u8], is_last: bool) -> Option<usize> {
        line_length(text, is_last)
    }

    fn read_row(&self, text: &[u8], is_last: bool, line: u64, batch: &mut Batch) -> Result<Option<Extent>, Refusal> {
        let Some(length) = line_length(text, is_last) else { return Ok(None) };
        let row = without_ending(&text[..length]);
        if is_row(row) {
            match parse(&String::from_utf8_lossy(row)) {
                Ok(row) => self.schema.push(batch, line, &fields(row, &[]))?,
                Err(Refusal::Json(error)) => {
                    self.schema.push_damaged(batch, line, Damage::Json(error.to_string().replace(" line 1 ", " ")))
                }
                Err(refusal) => self.schema.push_damaged(batch, line, Damage::Json(refusal.to_string())),
            }
        }
        batch.skipped_lines += u64::from(is_comment(row));
        Ok(Some(Extent { bytes: length as u64, lines: 1 }))
    }

    fn has_labels(&self) -> bool {
        self.schema.roles.label.is_some()
    }
}
