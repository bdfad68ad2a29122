//! Random symmetries of a dataset's puzzles and solutions.

use std::ops::Range;

use super::finding::{Finding, solutions};
use crate::grid::Grid;
use crate::record::Record;
use crate::symmetry::Transform;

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
pub struct Augmented {
    /// Its record, as an index of the slice.
    pub index: usize,
    /// Which of that record's copies it is, from 0.
    pub copy: u64,
    /// The image of the puzzle, unless the record is damaged.
    pub puzzle: Option<Grid>,
    /// The image of its [solution](solutions), or why it has none.
    pub solution: Result<Grid, Finding>,
}

impl Augmenter {
    /// One that makes `copies` rows of each record, and at least one.
    pub fn new(seed: u64, copies: u64) -> Augmenter {
        Augmenter { seed, copies: copies.max(1) }
    }

    /// The numbers of the records that some rows come from.
    pub fn records_of(&self, rows: &Range<u64>) -> Range<u64> {
        rows.start / self.copies..rows.end.div_ceil(self.copies)
    }

    /// Those of `rows` that come from `records`, the first of which has the number `first` in its dataset.
    pub fn augment(&self, records: &[Record], first: u64, rows: Range<u64>) -> Vec<Augmented> {
        let mut made = Vec::new();
        for (index, (record, solution)) in records.iter().zip(solutions(records)).enumerate() {
            let number = first + index as u64;
            let first_row = number.saturating_mul(self.copies);
            let copies = rows.start.saturating_sub(first_row)..self.copies.min(rows.end.saturating_sub(first_row));
            made.extend(copies.map(|copy| {
                let transform = Transform::of_copy(self.seed, number, copy);
                let puzzle = record.puzzle.ok().map(|puzzle| transform.apply(puzzle));
                let solution = solution.as_ref().map(|solution| transform.apply(solution)).map_err(Finding::clone);
                Augmented { index, copy, puzzle, solution }
            }));
        }
        made
    }
}
