//! Records, a batch at a time.

use std::ops::Range;

use super::error::Fault;
use crate::grid::Grid;

/// A grid, or why there is none.
pub(super) type Reading = Result<Grid, Fault>;

/// Stands for a damaged record among the puzzles. Its clues clash, so every engine calls it invalid at once.
const DAMAGED: Grid = Grid([1; 81]);

/// The puzzles or the labels of a batch.
#[derive(Clone, Debug, Default)]
pub(super) struct Readings {
    grids: Vec<Grid>,
    /// Sorted by position.
    faults: Vec<(usize, Fault)>,
}

impl Readings {
    pub fn push(&mut self, reading: Reading) {
        self.grids.push(reading.unwrap_or_else(|fault| {
            self.faults.push((self.grids.len(), fault));
            DAMAGED
        }));
    }

    /// Reads digits and dots straight into place. Says whether the grid has a blank, or `None` if it is none.
    /// Either way something has been added, which [`Batch::retract`] takes back.
    #[inline(always)]
    pub fn push_plain(&mut self, text: &[u8; 81]) -> Option<bool> {
        self.grids.push(Grid::EMPTY);
        self.grids.last_mut()?.read_plain(text)
    }

    #[inline]
    fn get(&self, index: usize) -> Option<Result<&Grid, &Fault>> {
        match self.faults.binary_search_by_key(&index, |&(at, _)| at) {
            Ok(found) => Some(Err(&self.faults[found].1)),
            Err(_) => self.grids.get(index).map(Ok),
        }
    }
}

/// Consecutive records of one input.
#[derive(Clone, Debug, Default)]
pub struct Batch {
    pub(super) puzzles: Readings,
    /// One for each puzzle, or none at all.
    pub(super) labels: Readings,
    pub(super) lines: Vec<u64>,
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
    /// Its text with its line ending, if labels were asked for and the input [has a line for each record](super::Reader::header).
    pub text: Option<&'a [u8]>,
}

impl Batch {
    pub(super) fn with_capacity(records: usize, has_labels: bool) -> Batch {
        let mut batch = Batch { lines: Vec::with_capacity(records), ..Batch::default() };
        batch.puzzles.grids.reserve(records);
        batch.labels.grids.reserve(if has_labels { records } else { 0 });
        batch
    }

    pub(super) fn push(&mut self, line: u64, puzzle: Reading) {
        self.lines.push(line);
        self.puzzles.push(puzzle);
    }

    /// Drops the grids of a record that never got its line.
    pub(super) fn retract(&mut self) {
        self.puzzles.grids.truncate(self.lines.len());
        self.labels.grids.truncate(self.lines.len());
    }

    /// Says where the records that have no text yet lie in the batch's text.
    #[inline]
    pub(super) fn locate(&mut self, span: Range<usize>) {
        while self.spans.len() < self.lines.len() {
            self.spans.push(span.clone());
        }
    }

    /// A puzzle for each record, ready for a [`Solver`](crate::Solver). A damaged record has a grid whose clues clash.
    pub fn puzzles(&self) -> &[Grid] {
        &self.puzzles.grids
    }

    /// The record at `index`.
    ///
    /// # Panics
    /// If `index` is not an index of [`puzzles`](Batch::puzzles).
    #[inline]
    pub fn record(&self, index: usize) -> Record<'_> {
        Record {
            line: self.lines[index],
            puzzle: self.puzzles.get(index).unwrap_or(Ok(&DAMAGED)),
            label: self.labels.get(index),
            text: self.spans.get(index).map(|span| &self.text[span.clone()]),
        }
    }

    /// The records, in order.
    pub fn records(&self) -> impl ExactSizeIterator<Item = Record<'_>> {
        (0..self.lines.len()).map(|index| self.record(index))
    }

    /// About how many bytes of the stored input lie before the end of this batch, for showing progress.
    pub fn progress(&self) -> u64 {
        self.progress
    }
}
