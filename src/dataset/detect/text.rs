//! The formats that are read line by line, and the order in which they are tried.

use crate::answer::lines::{line_length, lines, whole_lines_length, without_ending};
use crate::answer::{has_marks, has_open_reasoning, strict};
use crate::dataset::error::ReadError;
use crate::dataset::formats::Opened;
use crate::dataset::formats::drawn::{Drawn, classroom};
use crate::dataset::formats::json::JsonLines;
use crate::dataset::formats::table::{Delimited, TableSample};
use crate::dataset::limits::{HEAD_BYTES, LONG_HEAD_BYTES, MAX_LINE_BYTES};
use crate::dataset::options::{Layout, ReadOptions};
use crate::dataset::source::Input;

/// The part of a text that its plan is made from.
#[derive(Clone, Copy)]
pub struct Head<'a> {
    /// Its whole lines.
    pub text: &'a [u8],
    /// The same with the start of the next line.
    pub start: &'a [u8],
    /// Whether nothing follows.
    pub is_whole: bool,
}

/// How long the head of a text is: longer if it has few lines, or quotes that may join many.
pub fn head_length(text: &[u8]) -> usize {
    /// Fewer rows are a poor sample.
    const FEWEST_LINES: usize = 64;
    let Some(start) = text.get(..HEAD_BYTES) else { return HEAD_BYTES };
    let has_open_quote = |line: &[u8]| memchr::memchr_iter(b'"', line).count() % 2 == 1;
    let has_quotes = memchr::memchr(b'"', start).is_some();
    let joins_lines = has_quotes && lines(&start[..whole_lines_length(start)]).any(has_open_quote);
    if joins_lines || lines(start).nth(FEWEST_LINES).is_none() { LONG_HEAD_BYTES } else { HEAD_BYTES }
}

impl<'a> Head<'a> {
    /// `ended` says that nothing follows `text`.
    pub fn of(text: &'a [u8], ended: bool) -> Head<'a> {
        let start = &text[..head_length(text).min(text.len())];
        let is_whole = ended && start.len() == text.len();
        Head { text: if is_whole { start } else { &start[..whole_lines_length(start)] }, start, is_whole }
    }

    /// Just enough of it for a few of the largest grids, however they are written.
    pub fn shortened(self) -> Head<'a> {
        const SHORT_BYTES: usize = 8 << 10;
        let rest = self.text.get(SHORT_BYTES..).unwrap_or_default();
        let Some(length) = line_length(rest, false) else { return self };
        Head::of(&self.text[..SHORT_BYTES + length], false)
    }

    pub fn is_blank(self) -> bool {
        self.is_whole && without_ending(self.text).trim_ascii().is_empty()
    }
}

/// A format whose probe has claimed a head.
pub enum TextFormat {
    JsonLines(JsonLines),
    Classroom,
    Drawn(Drawn),
    Table(Delimited),
}

impl TextFormat {
    pub fn open(self, input: Input, options: &ReadOptions) -> Result<Opened, ReadError> {
        match self {
            TextFormat::JsonLines(lines) => Ok(lines.open(input, options)),
            TextFormat::Classroom => classroom::open(&input.buffer, options),
            TextFormat::Drawn(drawn) => Ok(drawn.open(input, &options.for_grids_alone())),
            TextFormat::Table(table) => Ok(table.open(input, options)),
        }
    }
}

/// The first format that fits, of JSON Lines, drawn candidates, the classroom file, drawn grids, groups of lines, and a
/// table. If `options` declares a layout, those that conflict with it are not tried.
pub fn probe(head: Head, is_json: bool, options: &ReadOptions) -> Result<TextFormat, ReadError> {
    let Head { text, is_whole, .. } = head;
    if is_json {
        return JsonLines::of(text, is_whole, options).map(TextFormat::JsonLines);
    }
    let notation = &options.notation();
    let may_be_drawn = matches!(options.layout, None | Some(Layout::Grids));
    if notation.is_classic() {
        if may_be_drawn
            && !options.has_predictions()
            && let Some(drawn) = Drawn::probe_grids(text, is_whole, true, options)?
        {
            return Ok(TextFormat::Drawn(drawn));
        }
        if options.layout == Some(Layout::Classroom)
            || (options.layout.is_none() && is_whole && classroom::probe(text)?)
        {
            return Ok(TextFormat::Classroom);
        }
    }
    if lines(head.start).next().is_some_and(|line| line.len() > MAX_LINE_BYTES) {
        return Err(Input::long_line().at(1));
    }
    let whole_lines =
        || Delimited::of(&TableSample::of_whole_lines(text, is_whole, notation), options).map(TextFormat::Table);
    // In the output of a run in which no puzzle got a grid, every line is a status.
    let are_statuses = lines(text).all(|line| line.is_empty() || strict::status(line).is_some());
    if are_statuses || lines(text).take(8).any(|line| strict::hodoku(line, notation).is_some()) {
        return whole_lines();
    }
    let sample = TableSample::of(text, is_whole, notation);
    if options.has_predictions() && !sample.is_surely_a_table() && are_answers(text, &sample, options)? {
        return whole_lines();
    }
    let mut drawn = None;
    if may_be_drawn && (options.layout.is_some() || !sample.is_surely_a_table()) {
        drawn = Drawn::probe_grids(text, is_whole, false, options)?;
    }
    if may_be_drawn && drawn.is_none() && sample.may_be_groups() {
        drawn = Drawn::probe_groups(text, is_whole, options)?;
    }
    match drawn {
        Some(drawn) => Ok(TextFormat::Drawn(drawn)),
        None => Delimited::of(&sample, options).map(TextFormat::Table),
    }
}

/// Whether each line is one answer of a model, whatever punctuation it has.
fn are_answers(text: &[u8], sample: &TableSample, options: &ReadOptions) -> Result<bool, ReadError> {
    if lines(text).any(has_open_reasoning) && !sample.spans_lines {
        let cause = "its reasoning takes several lines, so nothing shows where an answer ends";
        return Err(ReadError::new(format_args!("{cause}; save each in JSON Lines or CSV")));
    }
    let cells = options.notation().cells();
    let is_answer = |line: &[u8]| has_marks(line) && line.len() > cells;
    Ok(sample.header().is_none() && options.column_setting().is_none() && lines(text).any(is_answer))
}
