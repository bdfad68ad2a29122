//! The account of an input: what is used, and all that is skipped.

use std::fmt;
use std::sync::{Arc, Mutex};

use serde::Serialize;

use crate::bulk::lock;
use crate::dataset::plan::decision::{Decision, Holds};
use crate::dataset::plan::words::Plan;
use crate::dataset::records::text::cells::NEAR_MISS_CELLS;
use crate::dataset::records::value::Value;
use crate::fault::excerpt;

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
    pub(crate) fn line(line: u64, text: &[u8]) -> Skipped {
        let holds_grid = text.len() >= NEAR_MISS_CELLS && Value::from(text).has_sound_grid();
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
    counts: [u64; 3],
    with_grids: u64,
    named: Vec<Skipped>,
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
    pub fn add_line(&mut self, line: u64, text: &[u8]) {
        if !text.trim_ascii().is_empty() {
            self.add(Skipped::line(line, text));
        }
    }

    pub fn is_empty(&self) -> bool {
        self.named.is_empty()
    }

    /// Adds `lines` to line numbers that were counted from the start of a block.
    pub fn move_down(&mut self, lines: u64) {
        self.named.iter_mut().filter_map(|skipped| skipped.line.as_mut()).for_each(|line| *line += lines);
    }
}

/// The skips of a whole input, which the threads that read it add to.
#[derive(Clone, Debug, Default)]
pub(crate) struct Ledger(Arc<Mutex<Skips>>);

impl Ledger {
    /// Adds the skips of one part of `file`. The things that stay named are the first by file and line.
    pub fn enter(&self, file: &str, mut skips: Skips) {
        if skips.is_empty() {
            return;
        }
        for skipped in skips.named.iter_mut().filter(|skipped| skipped.file.is_empty()) {
            skipped.file = file.to_owned();
        }
        let mut all = lock(&self.0);
        all.counts.iter_mut().zip(skips.counts).for_each(|(total, more)| *total += more);
        all.with_grids += skips.with_grids;
        // Batches end in any order, so the first things are picked afresh.
        all.named.append(&mut skips.named);
        all.named.sort_by(|left, right| (&left.file, left.line).cmp(&(&right.file, right.line)));
        let mut first = Skips::default();
        all.named.drain(..).for_each(|skipped| first.add(skipped));
        all.named = first.named;
    }
}

/// What a [`Reader`](crate::dataset::Reader) uses and skips. It outlives the reader, and keeps up with it.
///
/// It prints as `puzzle from "quiz" (column 2), 3 lines skipped`, or as nothing if there is nothing to say.
#[derive(Clone, Debug)]
pub struct Summary {
    pub(crate) decision: Arc<Decision>,
    pub(crate) plan: Arc<Plan>,
    pub(crate) ledger: Ledger,
}

impl Summary {
    /// The titles, comments, notes and empty rows passed over so far. Empty lines and the header are not counted.
    pub fn skipped_lines(&self) -> u64 {
        lock(&self.ledger.0).counts[SkippedKind::Line as usize]
    }

    /// How many lines, values and files have been passed over so far.
    pub fn skipped_count(&self) -> u64 {
        lock(&self.ledger.0).counts.iter().sum()
    }

    /// How many of those hold a grid.
    pub fn skipped_grids(&self) -> u64 {
        lock(&self.ledger.0).with_grids
    }

    /// The first hundred of them, and the first hundred that hold a grid.
    pub fn skipped(&self) -> Vec<Skipped> {
        lock(&self.ledger.0).named.clone()
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        /// Values and files are few, so the summary has room for some of their names.
        const MOST_LISTED: usize = 3;
        let mut parts = Vec::new();
        let columns = &self.decision.columns;
        for column in columns.iter().filter(|column| column.name.is_some() || columns.len() > 1) {
            parts.extend(column.roles.iter().map(|role| format!("{role} from {}", column.planned())));
        }
        let unused = columns.iter().filter(|column| column.roles.is_empty() && column.holds == Holds::Puzzles);
        parts.extend(unused.map(|column| format!("puzzles in {} not used", column.planned())));
        parts.extend(self.plan.label_position.map(|position| format!("solution {position}")));
        let skips = lock(&self.ledger.0);
        for (kind, noun) in [(SkippedKind::Line, "line"), (SkippedKind::Value, "value"), (SkippedKind::File, "file")] {
            let count = skips.counts[kind as usize];
            let named = skips.named.iter().filter(|skipped| skipped.kind == kind && kind != SkippedKind::Line);
            let name =
                |skipped: &Skipped| if kind == SkippedKind::File { &skipped.file } else { &skipped.text }.clone();
            let mut names: Vec<String> =
                named.take(MOST_LISTED).map(|skipped| format!("{:?}", name(skipped))).collect();
            names.extend((!names.is_empty() && count > MOST_LISTED as u64).then(|| "…".to_owned()));
            let names = if names.is_empty() { String::new() } else { format!(" ({})", names.join(", ")) };
            parts.extend(
                (count > 0).then(|| format!("{count} {noun}{} skipped{names}", if count == 1 { "" } else { "s" })),
            );
        }
        f.write_str(&parts.join(", "))
    }
}
