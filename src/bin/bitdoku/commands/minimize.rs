use std::io;

use anyhow::Result;
use bitdoku::dataset::write::{Chunk, Column, Encoder, Format, Row, Value};
use bitdoku::dataset::{Batch, Record};
use bitdoku::unstable::Puzzle;
use bitdoku::{Grid, Status};
use clap::Args;

use super::Finish;
use crate::args::{SeedArg, one_of};
use crate::console::{Console, watched_solver};
use crate::stream::{InputOptions, Stream, Tally, with_puzzles};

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
        let input = InputOptions { batch_size: Some(BATCH_SIZE), ..InputOptions::default() };
        let tally =
            self.stream.transform::<Minimized<Grid>>(input, self.format, console, |batch, encoder, tally| {
                with_puzzles!(batch, |puzzles| self.minimize(puzzles, batch, encoder, tally))
            })?;
        Ok(Finish::with_findings(tally.not_unique()))
    }

    fn minimize<P: Puzzle>(
        &self,
        puzzles: &[P],
        batch: &Batch,
        encoder: &Encoder,
        tally: &mut Tally,
    ) -> io::Result<Chunk> {
        let results = batch.records().zip(P::minimize_all(&watched_solver(), puzzles, self.seed.seed));
        let rows = results.map(|(record, minimal)| Minimized { record, minimal }).enumerate();
        encoder.encode_for(batch, rows.inspect(|(index, row)| tally.add(row.status(), batch, *index)))
    }
}

struct Minimized<'a, P> {
    record: Record<'a>,
    minimal: Result<P, Status>,
}

impl<P> Minimized<'_, P> {
    fn status(&self) -> Status {
        self.minimal.as_ref().err().copied().unwrap_or(Status::Unique)
    }
}

impl<P: Puzzle> Row for Minimized<'_, P> {
    const COLUMNS: &'static [Column] = &[Column::LINE, Column::PUZZLE, Column::text("minimal"), Column::text("status")];

    fn value(&self, column: usize) -> Value<'_> {
        match column {
            0 => Value::Integer(self.record.line),
            1 => Value::of_reading(self.record.puzzle),
            2 => self.result(),
            _ => self.status().name().into(),
        }
    }

    fn result(&self) -> Value<'_> {
        Value::of(self.minimal.as_ref().ok())
    }

    fn word(&self) -> Value<'_> {
        self.minimal.as_ref().err().map_or(Value::Null, |status| status.name().into())
    }

    fn sentence(&self) -> &'static str {
        self.status().sentence()
    }
}
