//! Records, a batch at a time.

use std::ops::Range;

use super::error::Fault;
use crate::grid::Grid;

/// A grid, or why there is none.
pub(super) type Reading = Result<Grid, Fault>;

/// Stands for a damaged record among the puzzles. Its clues clash, so every engine calls it invalid at once.
const DAMAGED: Grid = Grid([1; 81]);

/// Consecutive records of one input.
#[derive(Clone, Debug, Default)]
pub struct Batch {
    puzzles: Vec<Grid>,
    lines: Vec<u64>,
    /// Sorted by position.
    faults: Vec<(usize, Fault)>,
    /// As long as `puzzles`, up to the last record that has a label.
    labels: Vec<Option<Reading>>,
    /// Where each record lies in `text`, for layouts that can be written back.
    spans: Vec<Range<usize>>,
    pub(super) text: Vec<u8>,
    pub(super) progress: u64,
}

/// One puzzle of an input, sound or damaged.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Record<'a> {
    /// The line it starts on, from 1. In Parquet, its row.
    pub line: u64,
    /// The puzzle, whose clues may still clash.
    pub puzzle: Result<&'a Grid, &'a Fault>,
    /// The solution stored beside it, if [labels were asked for](super::ReadOptions::labels).
    pub label: Option<Result<&'a Grid, &'a Fault>>,
    /// Its text with its line ending, if the input [has a line for each record](super::Reader::header).
    pub text: Option<&'a [u8]>,
}

impl Batch {
    pub(super) fn with_capacity(records: usize) -> Batch {
        Batch {
            puzzles: Vec::with_capacity(records),
            lines: Vec::with_capacity(records),
            spans: Vec::with_capacity(records),
            ..Batch::default()
        }
    }

    #[inline]
    pub(super) fn push(&mut self, line: u64, puzzle: Reading) {
        self.lines.push(line);
        match puzzle {
            Ok(grid) => self.puzzles.push(grid),
            Err(fault) => {
                self.faults.push((self.puzzles.len(), fault));
                self.puzzles.push(DAMAGED);
            }
        }
    }

    /// Adds a puzzle of digits and dots, unless `text` is not one, or is complete where it `must_be_open`.
    #[inline(always)]
    pub(super) fn push_plain(&mut self, line: u64, text: &[u8; 81], must_be_open: bool) -> bool {
        self.puzzles.push(Grid::EMPTY);
        let is_open = self.puzzles.last_mut().and_then(|grid| grid.read_plain(text));
        let fits = is_open.is_some_and(|is_open| is_open || !must_be_open);
        if fits {
            self.lines.push(line);
        } else {
            self.puzzles.pop();
        }
        fits
    }

    /// Gives the latest record a label.
    #[inline]
    pub(super) fn label(&mut self, label: Reading) {
        if self.labels.is_empty() {
            self.labels.reserve(self.puzzles.capacity());
        }
        self.labels.resize(self.puzzles.len() - 1, None);
        self.labels.push(Some(label));
    }

    /// Says where the records that have no text yet lie in the batch's text.
    #[inline]
    pub(super) fn locate(&mut self, span: Range<usize>) {
        while self.spans.len() < self.puzzles.len() {
            self.spans.push(span.clone());
        }
    }

    /// A puzzle for each record, ready for a [`Solver`](crate::Solver). A damaged record has a grid whose clues clash.
    pub fn puzzles(&self) -> &[Grid] {
        &self.puzzles
    }

    /// The record at `index`.
    ///
    /// # Panics
    /// If `index` is not an index of [`puzzles`](Batch::puzzles).
    #[inline]
    pub fn record(&self, index: usize) -> Record<'_> {
        let fault = self.faults.binary_search_by_key(&index, |&(at, _)| at).map(|found| &self.faults[found].1);
        Record {
            line: self.lines[index],
            puzzle: fault.map_or(Ok(&self.puzzles[index]), Err),
            label: self.labels.get(index).and_then(|label| label.as_ref().map(Result::as_ref)),
            text: self.spans.get(index).map(|span| &self.text[span.clone()]),
        }
    }

    /// The records, in order.
    pub fn records(&self) -> impl ExactSizeIterator<Item = Record<'_>> {
        (0..self.puzzles.len()).map(|index| self.record(index))
    }

    /// About how many bytes of the stored input lie before the end of this batch, for showing progress.
    pub fn progress(&self) -> u64 {
        self.progress
    }
}
