//! The layouts of text, and the order in which they are tried.

use std::sync::Arc;

use crate::dataset::batch::Batch;
use crate::dataset::drawn::{Drawn, classroom};
use crate::dataset::error::Refusal;
use crate::dataset::foreign::{drawn_side, refuse_other_files};
use crate::dataset::input::Input;
use crate::dataset::input::blocks::{Blocks, Extent};
use crate::dataset::json::{self, Document, JsonLines};
use crate::dataset::limits::{HEAD_BYTES, LONG_HEAD_BYTES, MAX_DOCUMENT_BYTES, MAX_LINE_BYTES};
use crate::dataset::options::{Layout, ReadOptions};
use crate::dataset::parquet::Whole;
use crate::dataset::plan::Plan;
use crate::dataset::roles::Roles;
use crate::dataset::source::Source;
use crate::dataset::table::{Sample, Table};
use crate::dataset::text::lines::{lines, whole_lines_length, without_ending};

/// An input whose layout has been decided.
pub struct Sniffed {
    pub plan: Plan,
    pub source: Box<dyn Source>,
    /// The header row with its ending, if records can be written back row by row.
    pub header: Option<Vec<u8>>,
    pub keepable: Keepable,
    pub skipped_lines: u64,
    /// Whether puzzles may come although the first records have none.
    pub awaits_puzzles: bool,
    /// What the input seems to be, should nothing in it be a puzzle.
    pub suspicion: Option<Refusal>,
}

/// What it takes to write an input's rows back with more columns.
pub enum Keepable {
    Table(Arc<Table>),
    JsonLines(Arc<JsonLines>),
    Parquet(Whole),
    Empty,
    Nothing,
}

impl Sniffed {
    pub fn new(plan: Plan, source: impl Source + 'static) -> Sniffed {
        Sniffed {
            plan,
            source: Box::new(source),
            header: None,
            keepable: Keepable::Nothing,
            skipped_lines: 0,
            awaits_puzzles: false,
            suspicion: None,
        }
    }

    pub fn with_columns(roles: &Roles, format: &'static str) -> Sniffed {
        Sniffed { awaits_puzzles: roles.awaits_puzzles(), ..Sniffed::new(roles.plan(format), None) }
    }

    pub fn empty() -> Sniffed {
        Sniffed { header: Some(Vec::new()), keepable: Keepable::Empty, ..Sniffed::new(Plan::of("empty"), None) }
    }
}

pub enum TextLayout {
    Empty,
    Classroom(Batch),
    Document,
    JsonLines(JsonLines),
    Drawn(Drawn),
    Table(Table),
}

/// How much of a text its plan is made from: more if it has few lines, or quotes that may join many.
pub fn head_length(text: &[u8]) -> usize {
    /// Fewer rows are a poor sample.
    const FEWEST_LINES: usize = 64;
    let start = &text[..text.len().min(HEAD_BYTES)];
    let has_open_quote = |line: &[u8]| memchr::memchr_iter(b'"', line).count() % 2 == 1;
    let is_long = start.len() == HEAD_BYTES
        && (lines(start).nth(FEWEST_LINES).is_none() || lines(&start[..whole_lines_length(start)]).any(has_open_quote));
    if is_long { LONG_HEAD_BYTES } else { HEAD_BYTES }
}

/// The layout of a text, from its head. `ended` says that nothing follows `text`.
pub fn text_layout(text: &[u8], ended: bool, options: &ReadOptions) -> Result<TextLayout, Refusal> {
    let is_whole = ended && text.len() <= head_length(text);
    let start = if is_whole { text } else { &text[..head_length(text).min(text.len())] };
    let head = if is_whole { text } else { &start[..whole_lines_length(start)] };
    refuse_other_files(start, options.predictions)?;
    let (allows, is_declared) =
        (|layout| options.layout.is_none_or(|declared| declared == layout), options.layout.is_some());
    if is_whole && without_ending(text).trim_ascii().is_empty() && options.layout != Some(Layout::Classroom) {
        return Ok(TextLayout::Empty);
    }
    if allows(Layout::Json) {
        match json::detect(if head.is_empty() { start } else { head }, is_whole) {
            Some(json::Kind::Lines) => return Ok(TextLayout::JsonLines(JsonLines::of(head, is_whole, options)?)),
            kind if kind.is_some() || is_declared => return Ok(TextLayout::Document),
            _ => {}
        }
    }
    if let Some(side) = drawn_side(head).filter(|_| !is_declared) {
        return Err(Refusal::OtherSize(side));
    }
    if allows(Layout::Classroom) && (is_declared || (is_whole && classroom::detect(head)?)) {
        return Ok(TextLayout::Classroom(classroom::parse(head, is_declared)?));
    }
    if lines(start).next().is_some_and(|line| line.len() > MAX_LINE_BYTES) {
        return Err(Refusal::LongLine.at(1));
    }
    let sample = Sample::of(head, is_whole);
    let grids = || {
        (is_declared || !sample.is_surely_a_table()).then(|| Drawn::of_grids(head, is_whole, is_declared, options))?
    };
    let groups = || sample.may_be_groups().then(|| Drawn::of_groups(head, is_whole, options))?;
    match allows(Layout::Grids).then(|| grids().or_else(groups)).flatten() {
        Some(drawn) => Ok(TextLayout::Drawn(drawn)),
        None => Ok(TextLayout::Table(sample.into_table(options)?)),
    }
}

impl TextLayout {
    pub fn open(self, mut input: Input, options: &ReadOptions) -> Result<Sniffed, Refusal> {
        Ok(match self {
            TextLayout::Empty => Sniffed::empty(),
            TextLayout::Classroom(batch) => Sniffed::new(Plan::of("classroom"), Some(batch)),
            TextLayout::Drawn(drawn) => Sniffed::new(drawn.plan(), drawn.read(input, options)),
            TextLayout::Document => {
                input.fill(MAX_DOCUMENT_BYTES + 1)?;
                let text = input.ended.then_some(input.buffer).ok_or(Refusal::JsonSize)?;
                let document = Document::new(text, &options.without_rows())?;
                let sniffed = Sniffed::with_columns(&document.schema.roles, "json");
                Sniffed { source: Box::new(document), ..sniffed }
            }
            TextLayout::JsonLines(rows) => {
                let sniffed = Sniffed::with_columns(&rows.schema.roles, "json lines");
                let keepable = Keepable::JsonLines(Arc::new(rows.clone()));
                let source = Box::new(Blocks::new(input, Extent { bytes: 0, lines: 1 }, rows, options));
                Sniffed { source, keepable, header: Some(Vec::new()), ..sniffed }
            }
            TextLayout::Table(table) => Sniffed {
                plan: table.plan(),
                header: Some(table.header.clone().map_or(Vec::new(), |(_, row)| row)),
                keepable: Keepable::Table(Arc::new(table.clone())),
                skipped_lines: table.titles,
                awaits_puzzles: table.roles.awaits_puzzles(),
                suspicion: None,
                source: Box::new(Blocks::new(input, table.start, table, options)),
            },
        })
    }
}
