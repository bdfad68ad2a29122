use anyhow::Result;
use bitdoku::dataset::Record;
use bitdoku::dataset::write::{Column, Format, Row, Value};
use bitdoku::{Grid, Status, minimize_all};
use clap::Args;

use super::Finish;
use crate::args::{SeedArg, one_of};
use crate::console::Console;
use crate::stream::Stream;

/// Enough to fill the lanes, and few enough to share a short file among the threads.
const BATCH_SIZE: usize = 4096;

/// Remove clues from each puzzle, in a random order, until none is spare
#[derive(Args)]
#[command(after_help = "Example:\n  bitdoku minimize grids.txt --seed 7 -o minimal.txt")]
pub struct Minimize {
    #[command(flatten)]
    seed: SeedArg,
    /// The minimal puzzle or the status; line,puzzle,minimal,status; the same as JSON Lines; or nine rows [default: line]
    #[arg(short, long, value_parser = one_of(Format::ALL, Format::name))]
    format: Option<Format>,
    #[command(flatten)]
    stream: Stream,
}

impl Minimize {
    pub fn run(self, console: &mut Console) -> Result<Finish> {
        let tally =
            self.stream.transform::<Minimized>(Some(BATCH_SIZE), self.format, console, |batch, encoder, tally| {
                let results = batch.records().zip(minimize_all(batch.puzzles(), self.seed.seed));
                let rows = results.map(|(record, minimal)| Minimized { record, minimal }).enumerate();
                encoder.encode_for(batch, rows.inspect(|(index, row)| tally.add(row.status(), batch, *index)))
            })?;
        Ok(Finish::with_findings(tally.not_unique()))
    }
}

struct Minimized<'a> {
    record: Record<'a>,
    minimal: Result<Grid, Status>,
}

impl Minimized<'_> {
    fn status(&self) -> Status {
        self.minimal.err().unwrap_or(Status::Unique)
    }
}

impl Row for Minimized<'_> {
    const COLUMNS: &'static [Column] = &[Column::LINE, Column::PUZZLE, Column::text("minimal"), Column::text("status")];

    fn value(&self, column: usize) -> Value<'_> {
        match column {
            0 => Value::Integer(self.record.line),
            1 => self.record.puzzle.ok().into(),
            2 => self.grid().into(),
            _ => self.status().name().into(),
        }
    }

    fn grid(&self) -> Option<&Grid> {
        self.minimal.as_ref().ok()
    }

    fn word(&self) -> Value<'_> {
        self.minimal.err().map_or(Value::Null, |status| status.name().into())
    }

    fn sentence(&self) -> &'static str {
        self.status().sentence()
    }
}
