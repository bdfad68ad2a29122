//! JSON documents and JSON Lines. Values that the same keys lead to form a column, so the rules of tables apply.

mod schema;
mod walk;

use std::collections::HashMap;

pub(super) use schema::Schema;
use schema::Survey;
use serde_json::Deserializer;
use serde_json::value::RawValue;
use walk::{Leaf, walk};

use super::ReadOptions;
use super::batch::{Batch, Reading};
use super::error::{Damage, Refusal, excerpt};
use super::text::{is_comment, lines, without_ending};

pub(super) const MAX_DOCUMENT_BYTES: usize = 256 << 20;
pub(super) const MAX_DEPTH: usize = 32;
const SAMPLE_LINES: usize = 32;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Document,
    Lines,
}

/// Which kind of JSON the head of an input is. An array literal of some other language is neither.
pub(super) fn detect(head: &[u8], newline: u8) -> Option<Kind> {
    let start: Vec<u8> = head.iter().copied().filter(|byte| !byte.is_ascii_whitespace()).take(3).collect();
    if !matches!(start.first(), Some(b'[' | b'{')) {
        return None;
    }
    let text = String::from_utf8_lossy(head);
    let mut values = Deserializer::from_str(&text).into_iter::<&RawValue>();
    let first = values.next()?;
    let is_alone = text[values.byte_offset()..].trim().is_empty();
    let holds_grid = |line: &[u8]| {
        let mut found = false;
        matches!(line.first(), Some(b'[' | b'{'))
            && walk_line(line, &mut |leaf| found |= leaf.reading.is_some()).is_ok()
            && found
    };
    let has_record_line = lines(head, newline, 1).take(SAMPLE_LINES).any(|(_, line)| holds_grid(line));
    match first {
        Ok(_) if is_alone => Some(Kind::Document),
        Ok(_) if has_record_line => Some(Kind::Lines),
        Err(error) if has_record_line && start[0] == b'{' && !error.is_eof() => Some(Kind::Lines),
        Err(error) if error.is_eof() => Some(Kind::Document),
        _ => (start.starts_with(b"{\"") || start == b"[{\"").then_some(Kind::Document),
    }
}

fn walk_line(line: &[u8], visit: &mut impl FnMut(Leaf)) -> Result<(), Refusal> {
    walk(serde_json::from_str(&String::from_utf8_lossy(line))?, true, visit)
}

impl Schema {
    /// Decides the columns from the head of JSON Lines.
    pub fn survey(head: &[u8], newline: u8, options: &ReadOptions) -> Result<Schema, Refusal> {
        let mut survey = Survey::default();
        for (_, line) in lines(head, newline, 1).take(SAMPLE_LINES) {
            survey.start_line();
            // A damaged line gets its message when it is read.
            walk_line(line, &mut |leaf| survey.add(&leaf)).ok();
        }
        survey.conclude(options)
    }

    /// The records of some lines, which are counted from 0, and how many lines there were.
    pub fn parse_lines(&self, text: &[u8], newline: u8, wants_labels: bool) -> (Batch, u64) {
        let mut batch = Batch::default();
        let mut end = 0;
        for (number, raw) in (0..).zip(text.split_inclusive(|&byte| byte == newline)) {
            end += raw.len();
            let line = without_ending(raw);
            if line.trim_ascii().is_empty() || is_comment(line) {
                continue;
            }
            let mut found = Found::default();
            let damage = match walk_line(line, &mut |leaf| found.add(self, leaf, number, wants_labels)) {
                Err(Refusal::Json(error)) => Some(Damage::Json(error.to_string().replace(" line 1 ", " "))),
                Err(refusal) => Some(Damage::Json(refusal.to_string())),
                Ok(()) => found.puzzles.is_empty().then_some(Damage::Missing),
            };
            if let Some(damage) = damage {
                found.puzzles = vec![(number, (0, 0), Err(damage.into()))];
            }
            found.append_to(&mut batch, wants_labels && !self.labels.is_empty());
            if wants_labels {
                batch.locate(end - raw.len()..end);
            }
        }
        (batch, memchr::memchr_iter(newline, text).count() as u64)
    }
}

/// Reads a whole document, or several in a row.
pub(super) fn parse_document(text: &[u8], options: &ReadOptions) -> Result<Batch, Refusal> {
    let text = String::from_utf8_lossy(text);
    let documents = || Deserializer::from_str(&text).into_iter::<&RawValue>();
    let mut survey = Survey::default();
    for document in documents() {
        walk(document?, false, &mut |leaf| survey.add(&leaf))?;
    }
    let schema = survey.conclude(options)?;

    let (mut line, mut counted, mut found) = (1, 0, Found::default());
    for (number, document) in (0..).zip(documents()) {
        walk(document?, false, &mut |mut leaf| {
            leaf.row ^= number;
            let offset = leaf.text.as_ptr().addr() - text.as_ptr().addr();
            line += memchr::memchr_iter(b'\n', &text.as_bytes()[counted..offset]).count() as u64;
            counted = offset;
            found.add(&schema, leaf, line, options.labels);
        })?;
    }
    let (mut batch, has_labels) =
        (Batch::default(), found.puzzles.iter().any(|(_, place, _)| found.labels.contains_key(place)));
    found.append_to(&mut batch, has_labels);
    Ok(batch)
}

/// A row, and the number of a puzzle column.
type Place = (u64, usize);

/// The puzzles of one JSON value, each with its line and place, and the labels by place.
#[derive(Default)]
struct Found {
    puzzles: Vec<(u64, Place, Reading)>,
    labels: HashMap<Place, Reading>,
    /// Whether the last of `puzzles` only holds the place of a row whose puzzle has not been seen.
    awaiting: bool,
}

impl Found {
    fn add(&mut self, schema: &Schema, leaf: Leaf, line: u64, wants_labels: bool) {
        let is_new_row = self.puzzles.last().is_none_or(|&(_, (row, _), _)| row != leaf.row);
        let damage = || match leaf.text {
            "null" | "\"\"" | "[]" | "{}" => Damage::Missing,
            text => Damage::Text(excerpt(text.trim_matches('"').as_bytes())),
        };
        if let Some(&column) = schema.puzzles.get(leaf.column) {
            if std::mem::take(&mut self.awaiting) && !is_new_row {
                self.puzzles.pop();
            }
            self.puzzles.push((line, (leaf.row, column), leaf.reading.unwrap_or_else(|| Err(damage().into()))));
            return;
        }
        if is_new_row && schema.lies_in_record(&leaf) {
            self.puzzles.push((line, (leaf.row, 0), Err(Damage::Missing.into())));
            self.awaiting = true;
        }
        if let Some(&column) = schema.labels.get(leaf.column).filter(|_| wants_labels) {
            self.labels.insert((leaf.row, column), leaf.reading.unwrap_or_else(|| Err(damage().into())));
        }
    }

    fn append_to(mut self, batch: &mut Batch, has_labels: bool) {
        for (line, place, puzzle) in self.puzzles {
            batch.push(line, puzzle);
            if has_labels {
                batch.labels.push(self.labels.remove(&place).unwrap_or_else(|| Err(Damage::Missing.into())));
            }
        }
    }
}
