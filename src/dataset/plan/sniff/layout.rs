//! The layouts of text, and the order in which they are tried.

use std::sync::Arc;

use super::sniffed::{RowFormat, Sniffed};
use crate::answer::{has_marks, has_open_reasoning};
use crate::dataset::bytes::Input;
use crate::dataset::error::Refusal;
use crate::dataset::limits::{HEAD_BYTES, LONG_HEAD_BYTES, MAX_LINE_BYTES};
use crate::dataset::options::{Layout, ReadOptions};
use crate::dataset::plan::decision::{Decision, Format};
use crate::dataset::plan::foreign::{drawn_side, refuse_other_files};
use crate::dataset::records::batch::Batch;
use crate::dataset::records::blocks::{Blocks, Extent};
use crate::dataset::records::drawn::{Drawn, classroom};
use crate::dataset::records::json::{self, Document, JsonLines};
use crate::dataset::records::table::{Sample, Table};
use crate::dataset::records::text::cells::status;
use crate::dataset::records::text::lines::{lines, whole_lines_length, without_ending};
use crate::dataset::records::xml;

pub enum TextLayout {
    Empty,
    Classroom(Batch),
    Document,
    Xml,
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

/// Decides the layout of a text from its head. `ended` says that nothing follows `text`.
///
/// The first layout that fits is taken, in this order: empty, XML, JSON, drawn candidates, classroom, drawn grids,
/// groups of lines, and table. If `options` declares a layout, those that conflict with it are not tried.
pub fn text_layout(text: &[u8], ended: bool, options: &ReadOptions) -> Result<TextLayout, Refusal> {
    let is_whole = ended && text.len() <= head_length(text);
    let start = if is_whole { text } else { &text[..head_length(text).min(text.len())] };
    let head = if is_whole { text } else { &start[..whole_lines_length(start)] };
    refuse_other_files(start)?;
    let allows = |layout| options.layout.is_none_or(|declared| declared == layout);
    let is_declared = options.layout.is_some();
    if is_whole && without_ending(text).trim_ascii().is_empty() && options.layout != Some(Layout::Classroom) {
        return Ok(TextLayout::Empty);
    }
    if !is_declared && xml::detect(start, options.predictions) {
        return Ok(TextLayout::Xml);
    }
    if allows(Layout::Json) {
        match json::detect(if head.is_empty() { start } else { head }, is_whole, options) {
            Some(json::Kind::Lines) => return Ok(TextLayout::JsonLines(JsonLines::of(head, is_whole, options)?)),
            kind if kind.is_some() || is_declared => return Ok(TextLayout::Document),
            _ => {}
        }
    }
    let notation = options.notation();
    if notation.symbols.is_none() {
        if allows(Layout::Grids)
            && !options.predictions
            && let Some(drawn) = Drawn::of_candidates(head, is_whole, options)?
        {
            return Ok(TextLayout::Drawn(drawn));
        }
        if let Some(side) = drawn_side(head).filter(|_| !is_declared) {
            return Err(Refusal::OtherSize(side));
        }
        if allows(Layout::Classroom) && (is_declared || (is_whole && classroom::detect(head)?)) {
            return Ok(TextLayout::Classroom(classroom::parse(head, is_declared)?));
        }
    }
    if lines(start).next().is_some_and(|line| line.len() > MAX_LINE_BYTES) {
        return Err(Refusal::LongLine.at(1));
    }
    // Every line is a status: this is the output of a run in which no puzzle got a grid.
    if lines(head).filter(|line| !line.is_empty()).all(|line| status(line).is_some()) {
        return Ok(TextLayout::Table(Sample::of_whole_lines(head, is_whole, notation).into_table(options)?));
    }
    let sample = Sample::of(head, is_whole, notation);
    if options.predictions && !sample.is_surely_a_table() {
        if lines(head).any(has_open_reasoning) && !sample.spans_lines() {
            return Err(Refusal::AmbiguousLayout(
                "its reasoning takes several lines, so nothing shows where an answer ends; \
                 save each in JSON Lines or CSV",
            ));
        }
        // Each line is one model's answer, whatever punctuation it has.
        let is_one_answer =
            |line: &[u8]| has_marks(line) && line.len() > notation.symbols.unwrap_or_default().size().cells();
        if !sample.has_header() && options.column_flag().is_none() && lines(head).any(is_one_answer) {
            return Ok(TextLayout::Table(Sample::of_whole_lines(head, is_whole, notation).into_table(options)?));
        }
    }
    let mut drawn = None;
    if allows(Layout::Grids) && (is_declared || !sample.is_surely_a_table()) {
        drawn = Drawn::of_grids(head, is_whole, options)?;
    }
    if allows(Layout::Grids) && drawn.is_none() && sample.may_be_groups() {
        drawn = Drawn::of_groups(head, is_whole, options)?;
    }
    drawn.map_or_else(|| Ok(TextLayout::Table(sample.into_table(options)?)), |drawn| Ok(TextLayout::Drawn(drawn)))
}

impl TextLayout {
    pub fn open(self, input: Input, options: &ReadOptions) -> Result<Sniffed, Refusal> {
        Ok(match self {
            TextLayout::Empty => Sniffed::empty(),
            TextLayout::Classroom(batch) => Sniffed::new(Decision::of(Format::Classroom), Some(batch)),
            TextLayout::Drawn(drawn) => Sniffed::new(drawn.decision(), drawn.read(input, options)),
            TextLayout::Document => {
                let (document, skipped) = Document::new(input.into_document()?, &options.without_rows())?;
                let Some(document) = document else { return Ok(Sniffed::empty()) };
                let sniffed = Sniffed::with_columns(&document.schema.roles, Format::Json);
                Sniffed { source: Box::new(document), skipped, ..sniffed }
            }
            TextLayout::Xml => xml::open(input.into_document()?, options)?,
            TextLayout::JsonLines(rows) => {
                let sniffed = Sniffed::with_columns(&rows.schema.roles, Format::JsonLines);
                let row_format = RowFormat::JsonLines(Arc::new(rows.clone()));
                let source = Box::new(Blocks::new(input, Extent { bytes: 0, lines: 1 }, rows, options));
                Sniffed { source, row_format, header: Some(Vec::new()), ..sniffed }
            }
            TextLayout::Table(table) => Sniffed {
                decision: table.decision(),
                header: Some(table.header.clone().map_or(Vec::new(), |(_, row)| row)),
                row_format: RowFormat::Table(Arc::new(table.clone())),
                skipped: table.titles.clone(),
                is_empty: table.is_empty,
                puzzles_may_follow: table.roles.puzzles_may_follow(),
                start: Vec::new(),
                source: Box::new(Blocks::new(input, table.start, table, options)),
            },
        })
    }
}
