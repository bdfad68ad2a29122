//! One puzzle of a dataset, with its label.

use crate::fault::{Damage, Fault, Reading};
use crate::grid::Grid;
use crate::puzzle::{Puzzle, damaged_board};
use crate::sized::Board;

/// One puzzle of an input, sound or damaged.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Record<'a> {
    /// The line it starts on, from 1. In Parquet and NumPy, its row.
    pub line: u64,
    /// The puzzle, whose clues may still clash. A sound puzzle of another size, or one given as candidates, comes as a
    /// fault whose [`board`](Fault::board) holds it.
    pub puzzle: Result<&'a Grid, &'a Fault>,
    /// The solution stored beside it, if labels were asked for.
    pub label: Option<Result<&'a Grid, &'a Fault>>,
    /// Its text with its line ending, if that was asked for and the input has a row for each record.
    pub text: Option<&'a [u8]>,
}

impl<'a> Record<'a> {
    /// Why it is invalid, if it is: it is damaged, or its clues clash.
    pub fn flaw(&self) -> Option<String> {
        match self.puzzle {
            Ok(grid) => Puzzle::first_clash(grid),
            Err(fault) => fault.board().map_or_else(|| Some(fault.to_string()), Puzzle::first_clash),
        }
    }

    /// Whether its puzzle is sound but no `Grid`: it has another size, or is given as candidates.
    #[inline]
    pub(crate) fn has_board(&self) -> bool {
        self.puzzle.is_err_and(|fault| fault.board().is_some())
    }

    /// Its puzzle as a board or, if it is damaged, a board whose clues clash.
    pub(crate) fn board_to_solve(&self) -> Board {
        Board::of(self.puzzle).map_or_else(|_| damaged_board(), |board| board.into_owned())
    }

    /// A record for each of `puzzles`, with the label at its index. Past the end of `labels` there is none.
    pub(crate) fn all(puzzles: &'a [Grid], labels: &'a [Grid]) -> Vec<Record<'a>> {
        let label = |index: usize| labels.get(index).map(Ok);
        let record =
            |(index, puzzle)| Record { line: index as u64 + 1, puzzle: Ok(puzzle), label: label(index), text: None };
        puzzles.iter().enumerate().map(record).collect()
    }
}

/// What a column of labels has for one record.
#[allow(missing_docs)]
pub enum Label<P> {
    Grid(P),
    Missing,
    Damaged,
}

/// Records that lie in memory rather than in a file.
#[derive(Default)]
pub struct Records(Vec<(Reading, Option<Reading>)>);

impl Records {
    /// Adds a record. A `puzzle` of `None` stands for a value that is not a grid.
    pub fn push<P: Puzzle>(&mut self, puzzle: Option<P>, label: Option<Label<P>>) {
        let label = label.map(|label| match label {
            Label::Grid(grid) => grid.into_reading(),
            Label::Missing => Err(Damage::Missing.into()),
            Label::Damaged => Err(Damage::NoLabel.into()),
        });
        self.0.push((puzzle.map_or_else(|| Err(Damage::NoGrid.into()), P::into_reading), label));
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
