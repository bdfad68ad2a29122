//! Options with which a caller overrides what the reader would detect.

use std::path::PathBuf;

use super::records::value::Notation;
use crate::names::named;
use crate::sized::{Size, Symbols};

/// How to read an input. The defaults suit any file that has one reading.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ReadOptions {
    /// The name of the puzzle column, or its number from 1.
    pub column: Option<String>,
    /// The name or number of the label column; with `predictions`, of the prediction column.
    pub label_column: Option<String>,
    /// The layout, if it is not to be detected.
    pub layout: Option<Layout>,
    /// Whether to read all of each record: the solution stored beside the puzzle, and its text.
    pub labels: bool,
    /// Whether to keep what it takes to write each record back: its text, or its label if it has no row of its own.
    pub rows: bool,
    /// Whether to keep every column of each row, for a [`Writer`](super::write::Writer) that keeps the input.
    pub columns: bool,
    /// Whether to wait for a pipe that stalls, so that neither the plan nor the batches depend on timing.
    pub waits: bool,
    /// Whether the input holds predictions. A record's prediction is its label, or its puzzle if it has no label.
    pub predictions: bool,
    /// Whether every line is one record, to be handed on as soon as it ends. Nothing is detected or skipped.
    pub line_buffered: bool,
    /// About how many records a batch should hold. The default suits the `simd` engine.
    pub batch_size: Option<usize>,
    /// A file that has the labels, in the same order. `label_column` is then a column of that file.
    pub label_file: Option<PathBuf>,
    /// Subtracted from every number of an array or a list of cells.
    pub offset: i64,
    /// With `predictions`: the name of the tag that an answer must lie inside.
    pub answer_tag: Option<String>,
    /// Whether other sizes than 9x9 are detected. Their records are [boards](super::Batch::boards).
    pub other_sizes: bool,
    /// With `other_sizes`: the size, if it is not to be detected.
    pub size: Option<Size>,
    /// The size and the symbols, if neither is to be detected.
    pub symbols: Option<Symbols>,
    /// Whether a puzzle that is given as candidates is a [board](super::Batch::boards), rather than damaged.
    pub candidates: bool,
    /// Where the predictions are, if these puzzles are to be scored.
    pub(super) scoring: Option<Scoring>,
}

/// Returns a copy of `options` for reading puzzles whose predictions are in another input.
pub fn scored_apart(options: &ReadOptions) -> ReadOptions {
    ReadOptions { scoring: Some(Scoring::Apart), ..options.clone() }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Scoring {
    /// The predictions are in another input.
    Apart,
    /// The predictions are in this input. If it has columns, this is the number of their column.
    Beside(Option<usize>),
}

/// A way to read text, for an input that fits more than one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Layout {
    /// `records`: a puzzle on each line or table row.
    Records,
    /// `grids`: nine rows of nine cells.
    Grids,
    /// `classroom`: nine lines, in which a space is a blank.
    Classroom,
    /// `json`: JSON or JSON Lines.
    Json,
}

named!(Layout, "--layout", [Records => "records", Grids => "grids", Classroom => "classroom", Json => "json"]);

impl ReadOptions {
    pub(super) fn label_flag(&self) -> &'static str {
        if self.predictions { "--predictions-column" } else { "--label-column" }
    }

    /// The flag that names a column, if any does.
    pub(super) fn column_flag(&self) -> Option<&'static str> {
        self.label_column.as_ref().map(|_| self.label_flag()).or(self.column.as_ref().map(|_| "--column"))
    }

    /// Adapts these options to a layout whose records have no text to keep. Labels are read instead of rows.
    pub(super) fn without_rows(&self) -> ReadOptions {
        ReadOptions { labels: self.labels || self.rows, rows: false, ..self.clone() }
    }

    /// Whether the size or the symbols are still to be found out.
    pub(super) fn detects_size(&self) -> bool {
        self.other_sizes && self.symbols.is_none() && self.size != Some(Size::CLASSIC)
    }

    /// Adapts these options to an input whose symbols cannot be detected. A given size gets its usual symbols.
    pub(super) fn with_usual_symbols(&self) -> ReadOptions {
        let usual = self.size.filter(|_| self.other_sizes).map(Symbols::usual);
        ReadOptions { symbols: self.symbols.or(usual), ..self.clone() }
    }

    pub(super) fn notation(&self) -> Notation {
        Notation { offset: self.offset, symbols: self.symbols.filter(|symbols| symbols.size() != Size::CLASSIC) }
    }

    pub(super) fn keeps_text(&self) -> bool {
        self.labels || self.rows || self.columns
    }

    pub(super) fn records_per_batch(&self) -> usize {
        // Large boards take long, and results and progress should keep coming.
        let is_large = self.symbols.is_some_and(|symbols| symbols.size() > Size::CLASSIC);
        let usual = self.batch_size.unwrap_or(8192);
        if is_large { usual.min(512) } else { usual }.clamp(1, 1 << 20)
    }
}
