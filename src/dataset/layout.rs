//! Deciding how an input is laid out, once, from its head.

use std::borrow::Cow;
use std::sync::Arc;

use super::batch::Batch;
use super::cells::without_fractions;
use super::classroom;
use super::error::Refusal;
use super::grids::Grids;
use super::json::{self, Kind, MAX_DOCUMENT_BYTES, Schema};
use super::parquet::Parquet;
use super::reader::ReadOptions;
use super::table::{Table, has_quoted_grids};
use super::text::{MAX_LINE_BYTES, Text};
use crate::names::named;

/// A way to read text, for an input that fits more than one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Layout {
    /// `records`: a puzzle on each line or table row.
    Records,
    /// `grids`: nine rows of nine cells.
    Grids,
    /// `classroom`: nine lines, in which a space is a hidden cell.
    Classroom,
    /// `json`: JSON or JSON Lines.
    Json,
}

named!(Layout, "--layout", [Records => "records", Grids => "grids", Classroom => "classroom", Json => "json"]);

/// An input, and the means to read the rest of it.
pub(super) enum Source {
    Table(Text, Arc<Table>),
    JsonLines(Text, Arc<Schema>),
    Grids(Text, Grids),
    Parquet(Parquet),
    /// An input that had to be read whole.
    Whole(Batch),
    Ended,
}

pub(super) fn decide(mut text: Text, options: &ReadOptions) -> Result<Source, Refusal> {
    if text.buffer.starts_with(b"PAR1") {
        return Ok(Source::Parquet(Parquet::open(text.into_file()?, options)?));
    }
    refuse_other_files(&text.buffer)?;
    if text.ended && text.buffer.trim_ascii().is_empty() && options.layout != Some(Layout::Classroom) {
        return Ok(Source::Ended);
    }
    let newline = text.newline;
    let allows = |layout: Layout| options.layout.is_none_or(|declared| declared == layout);

    let json = json::detect(text.head(), newline).or(options.layout.map(|_| Kind::Document));
    match json.filter(|_| allows(Layout::Json)) {
        Some(Kind::Lines) => {
            let schema = Schema::survey(text.head(), newline, options)?;
            return Ok(Source::JsonLines(text, Arc::new(schema)));
        }
        Some(Kind::Document) => {
            text.fill(MAX_DOCUMENT_BYTES + 1)?;
            let document = text.ended.then_some(&text.buffer).ok_or(Refusal::JsonSize)?;
            return Ok(Source::Whole(json::parse_document(document, options)?));
        }
        None => {}
    }

    let declared = options.layout.is_some();
    if allows(Layout::Classroom) && (declared || (text.buffer.len() < 4096 && classroom::detect(text.head(), newline)?))
    {
        return Ok(Source::Whole(classroom::parse(text.head(), newline, declared)?));
    }

    if !text.ended && !text.buffer.contains(&newline) {
        text.fill(MAX_LINE_BYTES + 1)?;
        if !text.ended && !text.buffer.contains(&newline) {
            return Err(Refusal::LongLine { line: 1 });
        }
    }
    let head = with_plain_digits(text.head(), newline);
    let (grids, rows, records) = Grids::survey(&head, newline);
    let draws_grids = (rows >= 9 || (rows > 0 && records == 0)) && !has_quoted_grids(&head, newline);
    if allows(Layout::Grids) && (draws_grids || (declared && rows + records > 0)) {
        return Ok(Source::Grids(text, grids));
    }
    let table = Table::survey(&head, newline, options)?;
    text.skip_to(table.first_line);
    Ok(Source::Table(text, Arc::new(table)))
}

/// The head as the parsers will see it, line by line.
fn with_plain_digits(head: &[u8], newline: u8) -> Cow<'_, [u8]> {
    let lines = || head.split_inclusive(|&byte| byte == newline).map(without_fractions);
    let has_fractions = lines().take(32).any(|line| matches!(line, Cow::Owned(_)));
    if has_fractions { lines().flat_map(Cow::into_owned).collect() } else { Cow::Borrowed(head) }
}

/// Names the files that people often have in place of their puzzles.
fn refuse_other_files(head: &[u8]) -> Result<(), Refusal> {
    let start = &head[..head.len().min(1024)];
    let controls = start.iter().filter(|byte| byte.is_ascii_control() && !byte.is_ascii_whitespace()).count();
    if start.starts_with(b"PK\x03\x04") || start.starts_with(b"PK\x05\x06") {
        Err(Refusal::Zip)
    } else if start.starts_with(b"version https://git-lfs") {
        Err(Refusal::LfsPointer)
    } else if controls > 1 && controls * 20 > start.len() {
        Err(Refusal::Binary)
    } else {
        Ok(())
    }
}
