//! Inputs that come a little at a time.

use std::io::{BufRead, BufReader, Read};

use super::layout::{TextLayout, head_length, text_layout};
use super::sniffed::Sniffed;
use crate::bulk::lock;
use crate::dataset::bytes::{Bytes, Input, Recording};
use crate::dataset::error::Refusal;
use crate::dataset::limits::{LONG_HEAD_BYTES, MAX_LINE_BYTES};
use crate::dataset::options::ReadOptions;
use crate::dataset::plan::decision::{Decision, Format};
use crate::dataset::plan::roles::Roles;
use crate::dataset::records::batch::Batch;
use crate::dataset::records::source::{Job, Source, ready_job};
use crate::dataset::records::text::lines::{whole_lines_length, without_ending};
use crate::dataset::records::value::Value;
use crate::puzzle::Puzzle;
use crate::sized::Board;

pub fn line_by_line(bytes: Bytes, options: &ReadOptions) -> Sniffed {
    let options = &options.with_usual_symbols();
    let source =
        LineByLine { stream: BufReader::new(bytes.into_stream()), roles: Roles::of_one_column(options), line: 0 };
    Sniffed::new(Decision { symbols: options.symbols.unwrap_or_default(), ..Decision::of(Format::Lines) }, source)
}

/// Opens a stalled input by its [`provisional_layout`].
pub fn open_provisional(layout: TextLayout, mut input: Input, options: &ReadOptions) -> Result<Sniffed, Refusal> {
    let recording = Some(input.record());
    let sniffed_bytes = input.buffer.len();
    let mut sniffed = layout.open(input, options)?;
    sniffed.source =
        Box::new(Provisional { source: sniffed.source, recording, sniffed_bytes, options: options.clone() });
    Ok(sniffed)
}

/// The layout of a text whose head has only partly come. `None` unless that layout can be read as a stream, and the
/// text has a puzzle already and does not stop inside quotes.
pub fn provisional_layout(text: &[u8], options: &ReadOptions) -> Option<TextLayout> {
    let layout = || {
        text_layout(text, false, options)
            .ok()
            .filter(|layout| !matches!(layout, TextLayout::Document | TextLayout::Xml | TextLayout::Classroom(_)))
    };
    let whole = &text[..whole_lines_length(text)];
    let is_outside_quotes = memchr::memchr_iter(b'"', whole).count().is_multiple_of(2);
    let has_puzzle = records(layout()?, whole, options).ok()?.iter().any(|batch| batch.has_puzzle());
    (is_outside_quotes && has_puzzle).then(layout)?
}

/// The batches that a layout makes of a text.
fn records(layout: TextLayout, text: &[u8], options: &ReadOptions) -> Result<Vec<Batch>, Refusal> {
    let mut source = layout.open(Input::of_text(text.to_vec()), options)?.source;
    let mut batches = Vec::new();
    while let Some(job) = source.next_job()? {
        batches.push(job()?);
    }
    Ok(batches)
}

/// An input whose plan was made before all of its head had come. Once the head is complete, a proper plan is made. The
/// input is refused unless both plans give the same records.
struct Provisional {
    source: Box<dyn Source>,
    recording: Option<Recording>,
    sniffed_bytes: usize,
    options: ReadOptions,
}

impl Source for Provisional {
    fn next_job(&mut self) -> Result<Option<Job>, Refusal> {
        let job = self.source.next_job()?;
        let is_complete = |recording: &mut Recording| {
            let (text, ended) = &*lock(recording);
            *ended || text.len() >= LONG_HEAD_BYTES || text.len() > head_length(text)
        };
        if let Some(recording) = self.recording.take_if(is_complete) {
            let (text, ended) = &*lock(&recording);
            let head = if *ended { text } else { &text[..whole_lines_length(text)] };
            let read = |layout| {
                let batches = records(layout, head, &self.options)?;
                let records = batches.iter().flat_map(Batch::records);
                let contents = records.map(|record| {
                    let sound = |reading| Board::of(reading).ok().map(|board| board.into_owned());
                    (record.line, sound(record.puzzle), record.label.and_then(sound))
                });
                Ok::<Vec<_>, Refusal>(contents.collect())
            };
            let provisional = read(text_layout(&text[..self.sniffed_bytes], false, &self.options)?)?;
            if read(text_layout(text, *ended, &self.options)?)? != provisional {
                return Err(Refusal::LayoutChanged);
            }
        }
        Ok(job)
    }
}

/// A record for every line, as soon as it has come.
struct LineByLine {
    stream: BufReader<Box<dyn Read + Send>>,
    roles: Roles,
    line: u64,
}

impl Source for LineByLine {
    fn next_job(&mut self) -> Result<Option<Job>, Refusal> {
        let mut text = Vec::new();
        let mut batch = Batch::default();
        self.line += 1;
        match self.stream.by_ref().take(MAX_LINE_BYTES as u64 + 1).read_until(b'\n', &mut text)? {
            0 => return Ok(None),
            length if length > MAX_LINE_BYTES => return Err(Refusal::LongLine.at(self.line)),
            _ => self.roles.push_row(&mut batch, self.line, |_| {
                Value::from(without_ending(&text)).with_notation(&self.roles.notation)
            })?,
        }
        Ok(Some(ready_job(batch)))
    }
}
