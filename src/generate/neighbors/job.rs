//! `neighbors`.

use super::Neighborhood;
use crate::puzzle::{Column, Echo, Grid, Halt, ListJob, Needs, Puzzles, Records, Sink, Sizes, Status, Table, Tally};
use crate::solver::{Count, Solver};

fn table(row: usize, neighbors: &[Grid]) -> Table {
    let table = Table { source_rows: vec![row as u32; neighbors.len()], echo: Echo::Line, ..Table::default() };
    table.with("puzzle", Column::Grids(neighbors.to_vec().into()))
}

impl Neighborhood {
    /// Roughly how many seconds one thread takes for the slowest of some puzzles, if that is worth a warning.
    pub fn long_wait(&self, puzzles: &Puzzles) -> Option<f64> {
        let seconds = puzzles.grids().iter().map(|puzzle| self.rough_seconds(puzzle)).fold(0.0, f64::max);
        (seconds > 2.0).then_some(seconds)
    }
}

/// Lists the neighbours as the column `puzzle`.
impl ListJob for Neighborhood {
    fn needs(&self) -> Needs {
        Needs { batch_size: 256, ..Needs::new("neighbors", Sizes::Classic) }
    }

    fn columns(&self) -> Table {
        table(0, &[])
    }

    fn list(&self, records: &Records, _: u64, sink: Sink) -> Result<Tally, Halt> {
        let puzzles = records.puzzles.without_candidates();
        let counts = Solver::new().count_column(&puzzles, 2);
        let statuses: Vec<Status> = counts.iter().map(|count| count.map_or(Status::Invalid, Count::status)).collect();
        let mut tally = Tally::of(&puzzles, &statuses, &[]);
        let rows: Vec<usize> = (0..puzzles.len()).filter(|&row| puzzles.row(row).is_ok()).collect();
        self.stream(puzzles.grids(), |index, neighbors| {
            tally.count("neighbours listed", neighbors.len() as u64);
            sink(vec![table(rows[index], neighbors)])
        })?;
        Ok(tally)
    }
}
