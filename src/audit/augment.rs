//! Random symmetries of a dataset's puzzles and solutions.

use std::ops::Range;

use super::finding::{Finding, Intended};
use crate::puzzle::{Fault, Halt, ListJob, Needs, Puzzles, Records, Sink, Sizes, Table, Tally};
use crate::solver::Solver;
use crate::symmetry::Transform;
use crate::util::parallel_map;

/// The rows of one table, however many copies each puzzle gets.
const TABLE_ROWS: u64 = 2048;
/// How many tables are made in parallel.
const TABLES_PER_WAVE: u64 = 16;

/// Lists random symmetries of each record, as the columns `puzzle` and `solution`.
///
/// A row depends only on the seed, the number of its record, and which copy of that it is.
#[derive(Clone, Copy, Debug)]
pub struct AugmentJob {
    /// Solves the puzzles that have no label.
    pub solver: Solver,
    /// Chooses the symmetries.
    pub seed: u64,
    /// How many each record gets.
    pub copies: u64,
    /// Whether a record without a solution keeps its rows, rather than being left out. They then have no solution, and
    /// have a puzzle only if no label claims to solve it.
    pub keeps_unsolved: bool,
}

/// A batch of records that is being augmented.
struct Originals<'a> {
    records: &'a Records,
    puzzles: &'a Puzzles,
    solutions: &'a Puzzles,
    first: u64,
}

impl AugmentJob {
    /// Makes some of the rows of a batch, which are numbered from 0 as if no record were left out.
    fn table(&self, batch: &Originals, rows: Range<u64>) -> Table {
        let size = batch.puzzles.size();
        let mut source_rows = Vec::new();
        let mut images = [(); 2].map(|()| Puzzles::new(batch.puzzles.symbols()));
        let mut image = vec![0; size.cells()];
        for number in rows {
            let row = (number / self.copies) as usize;
            let mut grids = [batch.puzzles.row(row), batch.solutions.row(row)];
            if grids[1].is_err() {
                if !self.keeps_unsolved {
                    continue;
                }
                if batch.records.label(row).is_some_and(|label| label != Err(&Fault::Missing)) {
                    grids[0] = Err(&Fault::Missing);
                }
            }
            source_rows.push(row as u32);
            let transform = Transform::of_copy(size, self.seed, batch.first + row as u64, number % self.copies);
            for (grid, images) in grids.into_iter().zip(&mut images) {
                if let Ok(grid) = grid {
                    transform.apply_to_cells(grid.digits(), &mut image);
                    images.push_digits(&image);
                } else {
                    images.push_fault(Fault::Missing);
                }
            }
        }
        let [puzzles, solutions] = images;
        Table { source_rows, ..Table::of_pairs(puzzles, solutions) }
    }
}

impl ListJob for AugmentJob {
    fn needs(&self) -> Needs {
        Needs { labels: true, batch_size: 16_384, ..Needs::new("augment", Sizes::Any) }
    }

    fn columns(&self) -> Table {
        let none = Records::default();
        self.table(&Originals { records: &none, puzzles: &none.puzzles, solutions: &none.puzzles, first: 0 }, 0..0)
    }

    fn list(&self, records: &Records, first: u64, sink: Sink) -> Result<Tally, Halt> {
        let puzzles = records.puzzles.without_candidates();
        let Intended { solutions, findings } = Intended::of(&self.solver, &puzzles, records);
        let mut tally = Tally::default();
        tally.count("rows written", ((puzzles.len() - solutions.faults().len()) as u64).saturating_mul(self.copies));
        for (row, finding) in findings.into_iter().enumerate() {
            match finding {
                Some(Finding::Multiple) => {
                    tally.count("with an arbitrary label", 1);
                    tally.fail(row, "multiple solutions and no label, so its label is only one of them");
                }
                Some(finding) => {
                    tally.count("left out", 1);
                    tally.fail(row, finding);
                }
                None => {}
            }
        }

        let batch = Originals { records, puzzles: &puzzles, solutions: &solutions, first };
        let rows = (puzzles.len() as u64).saturating_mul(self.copies);
        for wave in (0..rows).step_by((TABLE_ROWS * TABLES_PER_WAVE) as usize) {
            let tables = (rows - wave).div_ceil(TABLE_ROWS).min(TABLES_PER_WAVE);
            let start = |index: usize| rows.min(wave + index as u64 * TABLE_ROWS);
            sink(parallel_map(tables as usize, 1, |index| self.table(&batch, start(index)..start(index + 1))))?;
        }
        Ok(tally)
    }
}
