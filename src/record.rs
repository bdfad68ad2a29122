//! One puzzle of a dataset, with its label.

use crate::fault::Fault;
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
