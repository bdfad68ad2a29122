//! One puzzle of a dataset, with its label.

use crate::fault::{Damage, Fault, Reading};
use crate::grid::Grid;

/// One puzzle of an input, sound or damaged.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Record<'a> {
    /// The line it starts on, from 1. In Parquet and NumPy, its row.
    pub line: u64,
    /// The puzzle, whose clues may still clash.
    pub puzzle: Result<&'a Grid, &'a Fault>,
    /// The solution stored beside it, if labels were asked for.
    pub label: Option<Result<&'a Grid, &'a Fault>>,
    /// Its text with its line ending, if that was asked for and the input has a row for each record.
    pub text: Option<&'a [u8]>,
}

impl<'a> Record<'a> {
    /// A record for each of `puzzles`, with the label at its index. Past the end of `labels`, or where a label is the
    /// empty grid, there is none.
    pub(crate) fn all(puzzles: &'a [Grid], labels: &'a [Grid]) -> Vec<Record<'a>> {
        let label = |index: usize| labels.get(index).filter(|&label| *label != Grid::EMPTY).map(Ok);
        let record =
            |(index, puzzle)| Record { line: index as u64 + 1, puzzle: Ok(puzzle), label: label(index), text: None };
        puzzles.iter().enumerate().map(record).collect()
    }
}

/// Records that lie in memory rather than in a file.
#[derive(Default)]
pub struct Records(Vec<(Reading, Option<Reading>)>);

impl Records {
    /// Adds a record. A puzzle of `None` is no grid. A label of `None` is absent, and of `Some(None)` no grid.
    pub fn push(&mut self, puzzle: Option<Grid>, label: Option<Option<Grid>>) {
        let label = label.map(|label| label.ok_or_else(|| Damage::NoLabel.into()));
        self.0.push((puzzle.ok_or_else(|| Damage::NoGrid.into()), label));
    }

    /// The records, numbered from 1.
    pub fn all(&self) -> Vec<Record<'_>> {
        let mut records = Vec::with_capacity(self.0.len());
        for (line, (puzzle, label)) in (1..).zip(&self.0) {
            records.push(Record {
                line,
                puzzle: puzzle.as_ref(),
                label: label.as_ref().map(Result::as_ref),
                text: None,
            });
        }
        records
    }
}
