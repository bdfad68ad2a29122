//! Records, a batch at a time.

use std::ops::Range;
use std::sync::Arc;

use crate::dataset::records::parquet::Decoded;
use crate::dataset::records::summary::Skips;
use crate::fault::{Damage, Fault, Reading};
use crate::grid::Grid;
use crate::puzzle::DAMAGED;
use crate::record::Record;
use crate::sized::{Board, Size};

/// The puzzles or the labels of a batch.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Readings {
    pub grids: Vec<Grid>,
    /// The positions that hold no sound grid, in order, each with its fault. `None` is a record without a label, among
    /// others that have one.
    gaps: Vec<(usize, Option<Fault>)>,
}

impl Readings {
    fn push(&mut self, reading: Option<Reading>) {
        match reading {
            Some(Ok(grid)) => self.grids.push(grid),
            other => {
                self.gaps.push((self.grids.len(), other.and_then(Result::err)));
                self.grids.push(DAMAGED);
            }
        }
    }

    /// Reads digits and dots straight into place. Says whether the grid has a blank, or `None` if `text` is not a grid.
    /// Either way something has been added, which [`Batch::retract`] takes back.
    #[inline(always)]
    pub fn push_plain(&mut self, text: &[u8; 81]) -> Option<bool> {
        self.grids.push(Grid::EMPTY);
        self.grids.last_mut()?.read_plain(text)
    }

    #[inline]
    pub fn get(&self, index: usize) -> Option<Result<&Grid, &Fault>> {
        let is_all_gaps = self.gaps.len() == self.grids.len() && index < self.gaps.len();
        match if is_all_gaps { Ok(index) } else { self.gaps.binary_search_by_key(&index, |&(at, _)| at) } {
            Ok(found) => self.gaps[found].1.as_ref().map(Err),
            Err(_) => self.grids.get(index).map(Ok),
        }
    }
}

impl FromIterator<Option<Reading>> for Readings {
    fn from_iter<I: IntoIterator<Item = Option<Reading>>>(readings: I) -> Readings {
        let mut all = Readings::default();
        readings.into_iter().for_each(|reading| all.push(reading));
        all
    }
}

/// Consecutive records of one file.
#[derive(Clone, Debug, Default)]
pub struct Batch {
    pub(crate) name: Arc<str>,
    pub(crate) puzzles: Readings,
    pub(crate) labels: Readings,
    /// For predictions that may be only a copy of the puzzle: each one's index, and the grid before it.
    pub(crate) before_copies: Vec<(usize, Reading)>,
    /// The indexes of the records whose prompt opens the model's reasoning, and of the predictions that close some.
    pub(crate) open_prompts: Vec<usize>,
    pub(crate) after_reasoning: Vec<usize>,
    pub(crate) lines: Vec<u64>,
    /// Where each record lies in `text`, for layouts that can be written back.
    pub(crate) spans: Vec<Range<usize>>,
    pub(crate) text: Vec<u8>,
    /// Every column of the records, if they were kept from Parquet.
    pub(crate) leaves: Vec<Arc<Decoded>>,
    pub(crate) size: Size,
    pub(crate) progress: u64,
    pub(crate) skipped: Skips,
}

impl Batch {
    /// An empty batch that reaches `progress` bytes into its input.
    pub(crate) fn reaching(progress: u64) -> Batch {
        Batch { progress, ..Batch::default() }
    }

    pub(crate) fn with_capacity(records: usize, has_labels: bool) -> Batch {
        let mut batch = Batch { lines: Vec::with_capacity(records), ..Batch::default() };
        batch.puzzles.grids.reserve(records);
        batch.labels.grids.reserve(if has_labels { records } else { 0 });
        batch
    }

    pub(crate) fn push(&mut self, line: u64, puzzle: Reading, label: Option<Reading>) {
        if label.is_some() {
            while self.labels.grids.len() < self.lines.len() {
                self.labels.push(None);
            }
            self.labels.push(label);
        }
        self.lines.push(line);
        self.puzzles.push(Some(puzzle));
    }

    /// Drops the grids that a fast path added for records that it then gave up on. Those records have no line.
    pub(crate) fn retract(&mut self) {
        self.puzzles.grids.truncate(self.lines.len());
        self.labels.grids.truncate(self.lines.len());
    }

    /// The sound puzzles that a [`Grid`] cannot hold: boards of other sizes, and candidates. They are kept as faults.
    pub(crate) fn sound_boards(&self) -> impl Iterator<Item = &Board> {
        self.puzzles.gaps.iter().filter_map(|(_, fault)| fault.as_ref()?.board())
    }

    pub(crate) fn has_open_prompt(&self, index: usize) -> bool {
        self.open_prompts.binary_search(&index).is_ok()
    }

    pub(crate) fn has_puzzle(&self) -> bool {
        self.puzzles.gaps.len() < self.lines.len() || self.sound_boards().next().is_some()
    }

    /// Makes each puzzle that is given as candidates a damaged record, for a caller that would not honour them.
    pub(crate) fn refuse_candidates(&mut self) {
        let faults = self.puzzles.gaps.iter_mut().filter_map(|(_, fault)| fault.as_mut());
        for fault in faults.filter(|fault| fault.board().and_then(Board::candidates).is_some()) {
            *fault = Damage::Candidates.into();
        }
    }

    /// The line and fault of the first damaged record. A missing puzzle is chosen only if there is no other fault.
    pub(crate) fn first_fault(&self) -> Option<(u64, Fault)> {
        let faults = || self.puzzles.gaps.iter().filter_map(|(at, fault)| Some((self.lines[*at], fault.as_ref()?)));
        let (line, fault) = faults().find(|(_, fault)| !fault.is_missing()).or_else(|| faults().next())?;
        Some((line, fault.clone()))
    }

    /// The name of its file in messages. The files of a folder or a zip archive have their own names and lines.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// A puzzle for each record, ready for a [`Solver`](crate::Solver). A damaged record has a grid whose clues clash.
    pub fn puzzles(&self) -> &[Grid] {
        &self.puzzles.grids
    }

    /// A board for each record, to use in place of the [`puzzles`](Batch::puzzles), or `None` if those are enough.
    /// Boards come only with the option [`other_sizes`](crate::dataset::ReadOptions::other_sizes) or
    /// [`candidates`](crate::dataset::ReadOptions::candidates).
    pub fn boards(&self) -> Option<Vec<Board>> {
        self.sound_boards().next().map(|_| self.records().map(|record| record.board_to_solve()).collect())
    }

    /// The record at `index`.
    ///
    /// # Panics
    /// If `index` is not an index of [`puzzles`](Batch::puzzles).
    #[inline]
    pub fn record(&self, index: usize) -> Record<'_> {
        Record {
            line: self.lines[index],
            puzzle: self.puzzles.get(index).unwrap_or(Ok(&self.puzzles.grids[index])),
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
