//! JSON Lines: a row on each line.

use std::borrow::Cow;
use std::ops::Range;

use serde::de::IgnoredAny;
use serde_json::Deserializer;
use serde_json::value::RawValue;

use super::row::{Schema, fields, value};
use super::shape::is_one_row;
use super::walk::{check_size, mended, unquoted};
use crate::dataset::error::Refusal;
use crate::dataset::limits::{MAX_DEPTH, sampler};
use crate::dataset::options::ReadOptions;
use crate::dataset::records::batch::Batch;
use crate::dataset::records::blocks::{Extent, Rows};
use crate::dataset::records::text::lines::{line_length, lines, without_ending};
use crate::dataset::records::text::row::is_comment;
use crate::dataset::records::value::{Notation, Value};
use crate::fault::Damage;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Document,
    Lines,
}

fn is_row(line: &[u8]) -> bool {
    !line.trim_ascii().is_empty() && !is_comment(line)
}

/// A line as valid JSON, without the white space around it. Mending keeps the length, so offsets in the result are
/// offsets in the trimmed line too.
pub fn parse(line: &[u8]) -> Result<Cow<'_, str>, Refusal> {
    let line = line.trim_ascii();
    let validate = |text: &str| serde_json::from_str::<IgnoredAny>(text).map(drop);
    let text = match str::from_utf8(line) {
        Ok(text) if validate(text).is_ok() => Cow::Borrowed(text),
        _ => {
            let text = mended(line.to_vec());
            validate(&text)?;
            Cow::Owned(text)
        }
    };
    // Only a line with many brackets can be too deep.
    if memchr::memchr2_iter(b'[', b'{', line).nth(MAX_DEPTH).is_some() {
        check_size(&text)?;
    }
    Ok(text)
}

/// Which kind of JSON the head of an input is. An array literal of some other language is neither.
pub fn detect(head: &[u8], is_whole: bool, options: &ReadOptions) -> Option<Kind> {
    /// Enough to get past a few damaged lines.
    const SAMPLE_LINES: usize = 32;
    let rows = || lines(head).filter(|line| is_row(line)).take(SAMPLE_LINES);
    let start: Vec<u8> = rows().flatten().copied().filter(|byte| !byte.is_ascii_whitespace()).take(3).collect();
    let is_record = |line: &[u8]| match (line, parse(line)) {
        ([b'{', ..], parsed) => parsed.is_ok(),
        // An array must have a string or a whole grid, or it could be one row of a drawn grid.
        ([b'[', ..], Ok(text)) => text.contains('"') || matches!(value(&text, Notation::default()), Value::Cells(_)),
        _ => false,
    };
    // The first lines may be damaged too.
    let are_objects = || 2 * rows().filter(|line| line.starts_with(b"{") && is_record(line)).count() > rows().count();
    if !matches!(start.first(), Some(b'[' | b'{')) {
        return are_objects().then_some(Kind::Lines);
    }
    let text = mended(head.to_vec());
    let mut values = Deserializer::from_str(&text).into_iter::<&RawValue>();
    let first = values.next()?;
    let is_alone = is_whole && text[values.byte_offset()..].trim().is_empty();
    match first {
        Ok(only) if is_alone && !only.get().contains(['\n', '\r']) && is_one_row(only.get(), options) => {
            Some(Kind::Lines)
        }
        Ok(_) if is_alone => Some(Kind::Document),
        Err(error) if error.is_eof() => Some(Kind::Document),
        Ok(first) if !first.get().contains('\n') && rows().any(is_record) => Some(Kind::Lines),
        Err(_) if rows().any(is_record) && rows().next().is_some_and(|line| line.trim_ascii().len() > 1) => {
            Some(Kind::Lines)
        }
        Err(_) if are_objects() => Some(Kind::Lines),
        _ => (start.starts_with(b"{\"") || start == b"[{\"").then_some(Kind::Document),
    }
}

#[derive(Clone, Debug)]
pub struct JsonLines {
    pub schema: Schema,
}

impl JsonLines {
    /// Where a valid row's puzzle lies in it, and where its label does if it has one.
    pub fn grid_places(&self, row: &[u8]) -> [Option<Range<usize>>; 2] {
        let Ok(text) = parse(row) else { return [Some(0..0), None] };
        let indent = row.len() - row.trim_ascii_start().len();
        let place = |part: &str| {
            let start = indent + part.as_ptr().addr() - text.as_ptr().addr();
            start..start + part.len()
        };
        self.schema.grid_texts(&fields(&text, &[], self.schema.notation)).map(|part| part.map(place))
    }

    /// The keys of the puzzle, and of the label if there is one.
    pub fn grid_names(&self) -> [Option<&str>; 2] {
        let roles = &self.schema.roles;
        [Some(roles.puzzle), roles.label].map(|column| roles.columns[column?].name.as_deref())
    }

    /// What a row has in a column: a string without its quotes, or any other value as it is written.
    pub fn text_in(&self, row: &[u8], column: usize) -> String {
        let row = parse(row).unwrap_or_default();
        let fields = fields(&row, &[], self.schema.notation);
        match self.schema.field(&fields, column).map_or("null", |field| field.text) {
            "null" | "\" \"" => String::new(),
            text if text.starts_with('"') => String::from_utf8_lossy(&unquoted(text)).into_owned(),
            text => text.to_owned(),
        }
    }

    pub fn of(head: &[u8], is_whole: bool, options: &ReadOptions) -> Result<JsonLines, Refusal> {
        let rows = || lines(head).filter(|line| is_row(line));
        let mut is_sampled = sampler();
        let sampled = rows().take_while(|line| is_sampled(line.len())).count();
        // A damaged line gets its message when it is read.
        let sound: Vec<_> = rows().take(sampled).filter_map(|line| parse(line).ok()).collect();
        let is_whole = is_whole && rows().nth(sampled).is_none();
        let schema = Schema::of(sound.iter().map(|row| fields(row, &[], options.notation())), is_whole, options)?;
        Ok(JsonLines { schema })
    }
}

impl Rows for JsonLines {
    fn may_span_lines(&self, _: &[u8]) -> bool {
        false
    }

    fn row_length(&self, text: &[u8], ends_input: bool) -> Option<usize> {
        line_length(text, ends_input)
    }

    fn read_row(&self, text: &[u8], ends_input: bool, line: u64, batch: &mut Batch) -> Result<Option<Extent>, Refusal> {
        let Some(length) = line_length(text, ends_input) else { return Ok(None) };
        let row = without_ending(&text[..length]);
        if is_row(row) {
            match parse(row) {
                Ok(row) => self.schema.push(batch, line, &fields(&row, &[], self.schema.notation))?,
                Err(Refusal::Json(error)) => {
                    self.schema.push_damaged(batch, line, Damage::Json(error.to_string().replace(" line 1 ", " ")))
                }
                Err(refusal) => self.schema.push_damaged(batch, line, Damage::Json(refusal.to_string())),
            }
        } else {
            batch.skipped.add_line(line, row);
        }
        Ok(Some(Extent { bytes: length as u64, lines: 1 }))
    }

    fn has_labels(&self) -> bool {
        self.schema.roles.label.is_some()
    }
}
