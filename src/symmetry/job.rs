//! `canon`.

use crate::puzzle::{Column, Job, Needs, Puzzles, Records, Sizes, Status, Table, Tally};
use crate::util::parallel_map;

/// Gives each grid's strict minlex form, as the columns `canonical` and `status`.
pub struct CanonJob;

impl Job for CanonJob {
    fn needs(&self) -> Needs {
        Needs::new("canon", Sizes::Canonical)
    }

    fn run(&self, records: &Records) -> Table {
        let puzzles = records.puzzles.without_candidates();
        let mut forms = Puzzles::new(puzzles.symbols());
        let mut statuses = vec![None; puzzles.len()];
        let mut tally = Tally::default();
        let found = parallel_map(puzzles.len(), 256, |row| puzzles.row(row).ok()?.canonical());
        for (row, form) in found.iter().enumerate() {
            forms.push_board(form.as_ref());
            if form.is_none() {
                statuses[row] = Some(Status::Invalid);
                tally.fail(row, puzzles.flaw(row).unwrap_or_default());
            }
        }
        tally.count(Status::Invalid.name(), tally.failures);
        Table::new(puzzles.len(), tally)
            .with("canonical", Column::Grids(forms))
            .with("status", Column::Statuses(statuses))
    }
}
