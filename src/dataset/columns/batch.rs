//! Records, a batch at a time.

use std::any::Any;
use std::ops::Range;
use std::sync::Arc;

use super::skipped::Skips;
use crate::answer::{Answer, Notation, Reading};
use crate::puzzle::{Board, Fault, Grid, MOST_CELLS, Puzzle, Puzzles, Records};

/// Consecutive records of one file.
#[derive(Clone, Debug, Default)]
pub struct Batch {
    /// The puzzles, with their labels and predictions if those were asked for.
    pub records: Records,
    /// Each record's value in the [`group_column`](crate::dataset::ReadOptions::group_column), if there is one. A null
    /// is empty.
    pub groups: Vec<String>,
    pub(crate) name: Arc<str>,
    pub(crate) lines: Vec<u64>,
    /// The predictions as they were found. Each is settled once its puzzle is known.
    pub(crate) answers: Vec<Answer>,
    /// The file and the line of each prediction, if those are not its record's.
    pub(crate) answer_places: Vec<(Arc<str>, u64)>,
    /// The rows whose prompt opens the model's reasoning.
    pub(crate) open_prompts: Vec<usize>,
    /// Whether some puzzle has digits that are written as numbers of two figures.
    pub(crate) has_numbers: bool,
    /// Where each record lies in `text`, if the rows of a text are kept.
    pub(crate) spans: Vec<Range<usize>>,
    /// Where the rows lie that are no record.
    pub(crate) skipped_spans: Vec<Range<usize>>,
    pub(crate) text: Vec<u8>,
    /// The kept rows of a binary format, as that format has them.
    #[cfg_attr(not(feature = "parquet"), expect(dead_code))]
    pub(crate) stored_rows: Option<Arc<dyn Any + Send + Sync>>,
    pub(crate) progress: u64,
    pub(crate) skipped: Skips,
}

/// One record of a [`Batch`], sound or damaged.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Record<'a> {
    /// The line that it starts on, from 1. In Parquet and NumPy, its row.
    pub line: u64,
    /// The puzzle, whose clues may still clash.
    pub puzzle: Result<Puzzle<'a>, &'a Fault>,
    /// The solution stored beside it, if the input has labels and they were asked for.
    pub label: Option<Result<Puzzle<'a>, &'a Fault>>,
}

impl Batch {
    /// An empty batch, with room for so many `records`.
    pub(crate) fn new(notation: &Notation, has_labels: bool, records: usize) -> Batch {
        let column = || Puzzles::with_capacity(notation.symbols, if notation.is_classic() { records } else { 0 });
        Batch {
            records: Records { puzzles: column(), labels: has_labels.then(column), predictions: None },
            lines: Vec::with_capacity(records),
            ..Batch::default()
        }
    }

    /// Adds a record. Its label is read only if the batch has labels.
    pub(crate) fn push(&mut self, line: u64, puzzle: Reading, label: impl FnOnce() -> Reading) {
        self.lines.push(line);
        self.has_numbers |= puzzle.as_ref().is_ok_and(|board| board.view().symbols().are_numbers());
        self.records.puzzles.push(puzzle.as_ref().map(Board::view));
        if let Some(labels) = &mut self.records.labels {
            labels.push(label().as_ref().map(Board::view));
        }
    }

    /// Adds a record whose grids are just a character for each cell. Otherwise it adds nothing, and is false.
    #[inline(always)]
    pub(crate) fn push_words(&mut self, line: u64, puzzle: &[u8], label: &[u8], notation: &Notation) -> bool {
        let Records { puzzles, labels, .. } = &mut self.records;
        if notation.is_classic() {
            if !push_plain(puzzles.grids_mut(), puzzle) {
                return false;
            }
            if labels.as_mut().is_some_and(|labels| !push_plain(labels.grids_mut(), label)) {
                puzzles.grids_mut().pop();
                return false;
            }
        } else if !push_boards(&mut self.records, [puzzle, label], notation) {
            return false;
        }
        self.lines.push(line);
        true
    }

    /// Makes the predictions of the answers that were found.
    pub(crate) fn settle_answers(&mut self) {
        let mut predictions = Puzzles::with_capacity(self.records.puzzles.symbols(), self.answers.len());
        for (row, answer) in std::mem::take(&mut self.answers).into_iter().enumerate() {
            let answer =
                if self.open_prompts.binary_search(&row).is_ok() { answer.after_open_prompt() } else { answer };
            predictions.push(answer.to(self.records.puzzles.row(row).ok()).as_ref().map(Board::view));
        }
        self.records.predictions = Some(predictions);
    }

    pub(crate) fn has_puzzle(&self) -> bool {
        self.records.puzzles.faults().len() < self.len()
    }

    /// How many records it has.
    pub fn len(&self) -> usize {
        self.lines.len()
    }

    /// Whether it has none.
    pub fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    /// The name of its file in messages. The files of a folder or a zip archive have their own names and lines.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The line of each record.
    pub fn lines(&self) -> &[u64] {
        &self.lines
    }

    /// The record in a row.
    ///
    /// # Panics
    /// If there is no such row.
    pub fn record(&self, row: usize) -> Record<'_> {
        Record { line: self.lines[row], puzzle: self.records.puzzles.row(row), label: self.records.label(row) }
    }

    /// The file and the line of a row's prediction.
    ///
    /// # Panics
    /// If there is no such row.
    pub fn place_of_prediction(&self, row: usize) -> (&str, u64) {
        self.answer_places.get(row).map_or((&self.name, self.lines[row]), |(name, line)| (name, *line))
    }

    /// About how many bytes of the stored input lie before the end of this batch, for showing progress.
    pub fn progress(&self) -> u64 {
        self.progress
    }
}

/// Reads 81 digits and dots straight into place, which spares a copy.
#[inline(always)]
fn push_plain(grids: &mut Vec<Grid>, word: &[u8]) -> bool {
    let Ok(word) = word.try_into() else { return false };
    grids.push(Grid::EMPTY);
    let is_plain = grids.last_mut().is_some_and(|grid| grid.read_plain(word));
    if !is_plain {
        grids.pop();
    }
    is_plain
}

#[inline(never)]
fn push_boards(records: &mut Records, words: [&[u8]; 2], notation: &Notation) -> bool {
    let [puzzle, label] = &mut [[0; MOST_CELLS]; 2];
    let puzzle = &mut puzzle[..notation.cells()];
    let label = &mut label[..notation.cells()];
    // A word without a clue may be a rule.
    let is_puzzle = notation.read_word(words[0], puzzle) && puzzle.iter().any(|&digit| digit != 0);
    if !is_puzzle || (records.labels.is_some() && !notation.read_word(words[1], label)) {
        return false;
    }
    records.puzzles.push_digits(puzzle);
    if let Some(labels) = &mut records.labels {
        labels.push_digits(label);
    }
    true
}
