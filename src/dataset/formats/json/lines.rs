//! JSON Lines: a row on each line.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use serde::de::IgnoredAny;
use serde_json::Deserializer;
use serde_json::value::RawValue;

use super::member::blanks_of_grid;
use super::row::{Schema, fields};
use super::shape::is_one_row;
use super::walk::{check_size, mended};
use crate::answer::Value;
use crate::answer::lines::{line_length, lines, without_ending};
use crate::dataset::columns::{Batch, Roles};
use crate::dataset::error::ReadError;
use crate::dataset::formats::blocks::{Blocks, Extent, RowReader};
use crate::dataset::formats::{Opened, RowFormat};
use crate::dataset::limits::{MAX_DEPTH, sampler};
use crate::dataset::options::ReadOptions;
use crate::dataset::plan::InputFormat;
use crate::dataset::source::Input;

#[derive(Clone, Copy, PartialEq)]
pub enum JsonKind {
    Document,
    Lines,
}

fn is_row(line: &[u8]) -> bool {
    !matches!(line.trim_ascii(), [] | [b'#', ..] | [b'/', b'/', ..])
}

/// A line as valid JSON, without the white space around it. Mending keeps the length, so offsets in the result are
/// offsets in the trimmed line too.
pub fn parse(line: &[u8]) -> Result<Cow<'_, str>, ReadError> {
    let line = line.trim_ascii();
    let validate = |text: &str| serde_json::from_str::<IgnoredAny>(text).map(drop);
    let text = match str::from_utf8(line) {
        Ok(text) if validate(text).is_ok() => Cow::Borrowed(text),
        _ => {
            let text = mended(line.to_vec());
            let place = |error: serde_json::Error| error.to_string().replace(" line 1 ", " ");
            validate(&text).map_err(|error| ReadError::new(format_args!("not valid JSON: {}", place(error))))?;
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
pub fn probe(head: &[u8], is_whole: bool, options: &ReadOptions) -> Option<JsonKind> {
    /// Enough to get past a few damaged lines.
    const SAMPLE_LINES: usize = 32;
    let rows = || lines(head).filter(|line| is_row(line)).take(SAMPLE_LINES);
    let start: Vec<u8> = rows().flatten().copied().filter(|byte| !byte.is_ascii_whitespace()).take(3).collect();
    let is_record = |line: &[u8]| match (line, parse(line)) {
        ([b'{', ..], parsed) => parsed.is_ok(),
        // An array must have a string or a whole grid, or it could be one row of a drawn grid.
        ([b'[', ..], Ok(text)) => text.contains('"') || blanks_of_grid(&text).is_some(),
        _ => false,
    };
    // The first lines may be damaged too.
    let are_objects = || 2 * rows().filter(|line| line.starts_with(b"{") && is_record(line)).count() > rows().count();
    if !matches!(start.first(), Some(b'[' | b'{')) {
        return are_objects().then_some(JsonKind::Lines);
    }
    let text = mended(head.to_vec());
    let mut values = Deserializer::from_str(&text).into_iter::<&RawValue>();
    let first = values.next()?;
    let is_alone = is_whole && text[values.byte_offset()..].trim().is_empty();
    match first {
        Ok(only) if is_alone && !only.get().contains(['\n', '\r']) && is_one_row(only.get(), options) => {
            Some(JsonKind::Lines)
        }
        Ok(_) if is_alone => Some(JsonKind::Document),
        Err(error) if error.is_eof() => Some(JsonKind::Document),
        Ok(first) if !first.get().contains('\n') && rows().any(is_record) => Some(JsonKind::Lines),
        Err(_) if rows().any(is_record) && rows().next().is_some_and(|line| line.trim_ascii().len() > 1) => {
            Some(JsonKind::Lines)
        }
        Err(_) if are_objects() => Some(JsonKind::Lines),
        _ => (start.starts_with(b"{\"") || start == b"[{\"").then_some(JsonKind::Document),
    }
}

#[derive(Clone, Debug)]
pub struct JsonLines {
    schema: Schema,
}

impl JsonLines {
    /// Where a valid row's puzzle lies in it, and where its label does if it has one.
    pub fn grid_places(&self, row: &[u8]) -> [Option<Range<usize>>; 2] {
        let Ok(text) = parse(row) else { return [None, None] };
        let indent = row.len() - row.trim_ascii_start().len();
        let place = |part: &str| {
            let start = indent + part.as_ptr().addr() - text.as_ptr().addr();
            start..start + part.len()
        };
        let fields = fields(&text, &[]);
        let roles = &self.schema.roles;
        [roles.puzzle, roles.label].map(|column| Some(place(self.schema.field(&fields, column)?.text)))
    }

    /// The keys of the puzzle, and of the label if there is one.
    pub fn grid_names(&self) -> [Option<&str>; 2] {
        let roles = &self.schema.roles;
        [roles.puzzle, roles.label].map(|column| roles.columns[column?].name.as_deref())
    }

    pub fn of(head: &[u8], is_whole: bool, options: &ReadOptions) -> Result<JsonLines, ReadError> {
        let rows = || lines(head).filter(|line| is_row(line));
        let mut is_sampled = sampler(options.sample_rows());
        let sampled = rows().take_while(|line| is_sampled(line.len())).count();
        // A damaged line gets its message when it is read.
        let sound: Vec<_> = rows().take(sampled).filter_map(|line| parse(line).ok()).collect();
        let is_whole = is_whole && rows().nth(sampled).is_none();
        let schema = Schema::of(sound.iter().map(|row| fields(row, &[])), is_whole, options)?;
        Ok(JsonLines { schema })
    }

    pub fn open(self, input: Input, options: &ReadOptions) -> Opened {
        let rows = Arc::new(self);
        let source = Blocks::new(input, Extent { bytes: 0, lines: 1 }, rows.clone(), options);
        let opened = Opened::with_columns(InputFormat::JsonLines, &rows.schema.roles, source);
        Opened { rows: RowFormat::JsonLines(rows), ..opened }
    }
}

impl RowReader for JsonLines {
    fn roles(&self) -> &Roles {
        &self.schema.roles
    }

    fn may_span_lines(&self, _: &[u8]) -> bool {
        false
    }

    fn row_length(&self, text: &[u8], ends_input: bool) -> Option<usize> {
        line_length(text, ends_input)
    }

    fn read_row(
        &self,
        text: &[u8],
        ends_input: bool,
        line: u64,
        batch: &mut Batch,
    ) -> Result<Option<Extent>, ReadError> {
        let Some(length) = line_length(text, ends_input) else { return Ok(None) };
        let row = without_ending(&text[..length]);
        if is_row(row) {
            match parse(row) {
                Ok(row) => self.schema.push(batch, line, &fields(&row, &[]))?,
                Err(cause) => self.roles().push_row(batch, line, &|_| Value::damaged(&cause))?,
            }
        } else {
            batch.skipped.add_line(line, row, &self.roles().notation);
        }
        Ok(Some(Extent { bytes: length as u64, lines: 1 }))
    }
}
