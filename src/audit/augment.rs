//! Random symmetries of a dataset's puzzles and solutions.

use std::ops::Range;

use super::finding::{Finding, find_solutions};
use crate::grid::Grid;
use crate::puzzle::Puzzle;
use crate::record::Record;
use crate::solver::Solver;

/// Makes the same number of symmetries of each record. Those are its *rows*, and all rows are numbered from 0.
///
/// A row depends only on the seed and its number, so any thread can make any range of them.
#[derive(Clone, Copy, Debug)]
pub struct Augmenter {
    seed: u64,
    copies: u64,
}

/// One row of an [`Augmenter`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Augmented<P = Grid> {
    /// Its record, as an index of the slice.
    pub index: usize,
    /// Which of that record's copies it is, from 0.
    pub copy: u64,
    /// The image of the puzzle, unless the record is damaged.
    pub puzzle: Option<P>,
    /// The image of its [solution](super::solutions), or why it has none.
    pub solution: Result<P, Finding>,
    /// Whether that is only one of several solutions, and no label says which is meant.
    pub is_arbitrary: bool,
}

impl Augmenter {
    /// An augmenter that makes `copies` rows of each record, and at least one.
    pub fn new(seed: u64, copies: u64) -> Augmenter {
        Augmenter { seed, copies: copies.max(1) }
    }

    /// The numbers of the records that some rows come from.
    pub fn records_of(&self, rows: &Range<u64>) -> Range<u64> {
        rows.start / self.copies..rows.end.div_ceil(self.copies)
    }

    /// Makes those of `rows` that come from `records`. The first of the records has the number `first` in its dataset.
    pub fn augment(&self, records: &[Record], first: u64, rows: Range<u64>) -> Vec<Augmented> {
        augment_records(self, &Solver::new(), records, first, rows)
    }
}

/// [`Augmenter::augment`] for any size.
pub fn augment_records<P: Puzzle>(
    augmenter: &Augmenter,
    solver: &Solver,
    records: &[Record],
    first: u64,
    rows: Range<u64>,
) -> Vec<Augmented<P>> {
    let Augmenter { seed, copies } = *augmenter;
    let mut made = Vec::new();
    let solutions = find_solutions::<P>(solver, records);
    for (index, (record, solution)) in records.iter().zip(solutions).enumerate() {
        let number = first + index as u64;
        let first_row = number.saturating_mul(copies);
        let wanted = rows.start.saturating_sub(first_row)..copies.min(rows.end.saturating_sub(first_row));
        let is_arbitrary = solution.as_ref().is_ok_and(|solution| solution.is_arbitrary);
        let solution = solution.map(|solution| solution.grid);
        let original = P::of(record.puzzle).ok();
        made.extend(wanted.map(|copy| {
            let [puzzle, image] = P::augmented([original.as_deref(), solution.as_ref().ok()], seed, number, copy);
            let finding = || solution.as_ref().err().cloned().unwrap_or(Finding::Unsolvable);
            Augmented { index, copy, puzzle, solution: image.ok_or_else(finding), is_arbitrary }
        }));
    }
    made
}
