//! Whatever an input has that is part of no record.

use std::fmt;

use serde::Serialize;

use crate::answer::{Notation, Value, excerpt};
use crate::util::sort_by;

/// This many skipped things are named, and as many again that hold a grid. The rest are only counted.
const MOST_NAMED: usize = 100;

/// Something in an input that is part of no record. It prints as `FILE:LINE: "text"`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Skipped {
    /// The file that it is in, or that it is.
    pub file: String,
    /// Its line, unless it is a whole file.
    pub line: Option<u64>,
    /// What it is.
    pub kind: SkippedKind,
    /// The start of a line, or the name of a value.
    pub text: String,
    /// Whether a grid lies in it.
    pub holds_grid: bool,
}

/// What a [`Skipped`] thing is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum SkippedKind {
    /// A title, a comment, a note, a rule or an empty row.
    Line,
    /// A value of a JSON or XML document.
    Value,
    /// A file of a folder or a zip archive that is no shard.
    File,
}

impl Skipped {
    pub(crate) fn line(line: u64, text: &[u8], notation: &Notation) -> Skipped {
        let holds_grid = text.len() >= notation.cells() && Value::from(text).has_sound_grid(notation);
        let text = excerpt(text.trim_ascii());
        Skipped { file: String::new(), line: Some(line), kind: SkippedKind::Line, text, holds_grid }
    }

    pub(crate) fn value(line: u64, name: &str, holds_grid: bool) -> Skipped {
        let text = excerpt(name.as_bytes());
        Skipped { file: String::new(), line: Some(line), kind: SkippedKind::Value, text, holds_grid }
    }

    pub(crate) fn file(file: String) -> Skipped {
        Skipped { file, line: None, kind: SkippedKind::File, text: String::new(), holds_grid: false }
    }
}

impl fmt::Display for Skipped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "{}:{line}: {:?}", self.file, self.text),
            None => f.write_str(&self.file),
        }
    }
}

/// The things that some part of an input skips: all are counted, and the first are named.
#[derive(Clone, Debug, Default)]
pub(crate) struct Skips {
    /// How many there are of each [`SkippedKind`].
    pub counts: [u64; 3],
    pub with_grids: u64,
    pub named: Vec<Skipped>,
}

impl Skips {
    pub fn add(&mut self, skipped: Skipped) {
        self.counts[skipped.kind as usize] += 1;
        self.with_grids += u64::from(skipped.holds_grid);
        if self.named.len() < MOST_NAMED || (skipped.holds_grid && self.with_grids <= MOST_NAMED as u64) {
            self.named.push(skipped);
        }
    }

    /// Counts a line, unless it is empty.
    pub fn add_line(&mut self, line: u64, text: &[u8], notation: &Notation) {
        if !text.trim_ascii().is_empty() {
            self.add(Skipped::line(line, text, notation));
        }
    }

    pub fn is_empty(&self) -> bool {
        self.named.is_empty()
    }

    /// Adds the skips of one part of `file`. The things that stay named are the first by file and line.
    pub fn absorb(&mut self, file: &str, mut part: Skips) {
        for skipped in part.named.iter_mut().filter(|skipped| skipped.file.is_empty()) {
            skipped.file = file.to_owned();
        }
        self.counts.iter_mut().zip(part.counts).for_each(|(total, more)| *total += more);
        self.with_grids += part.with_grids;
        // Batches end in any order, so the first things are picked afresh.
        self.named.append(&mut part.named);
        sort_by(&mut self.named, |left, right| (&left.file, left.line).cmp(&(&right.file, right.line)));
        let mut first = Skips::default();
        self.named.drain(..).for_each(|skipped| first.add(skipped));
        self.named = first.named;
    }

    /// Adds `lines` to line numbers that were counted from the start of a block.
    pub fn move_down(&mut self, lines: u64) {
        self.named.iter_mut().filter_map(|skipped| skipped.line.as_mut()).for_each(|line| *line += lines);
    }
}
