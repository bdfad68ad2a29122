use anyhow::Result;
use bitdoku::Count::{GaveUp, Invalid};
use bitdoku::Status;
use bitdoku::dataset::Record;
use bitdoku::dataset::write::{Column, Row, Value};
use clap::{Args, value_parser};

use super::Finish;
use crate::args::SolverArgs;
use crate::console::Console;
use crate::stream::Stream;

/// Count each puzzle's solutions: a number, N+, invalid or gave-up
#[derive(Args)]
#[command(after_help = "Example:\n  bitdoku count puzzles.txt --limit 1000")]
pub struct Count {
    /// Stop at this many solutions, and print N+
    #[arg(short, long, value_name = "N", default_value_t = 1_000_000, value_parser = value_parser!(u64).range(1..))]
    limit: u64,
    #[command(flatten)]
    solver: SolverArgs,
    #[command(flatten)]
    stream: Stream,
}

impl Count {
    pub fn run(self, console: &mut Console) -> Result<Finish> {
        let solver = self.solver.solver()?;
        let tally =
            self.stream.transform::<Counted>(self.solver.batch_size(), None, console, |batch, encoder, tally| {
                let counts = batch.records().zip(solver.count_all(batch.puzzles(), self.limit));
                let rows = counts.map(|(record, count)| Counted { record, count }).enumerate();
                encoder.encode_for(batch, rows.inspect(|(index, row)| tally.add(row.count.status(), batch, *index)))
            })?;
        Ok(Finish::with_findings(tally.of(&[Status::Invalid])))
    }
}

struct Counted<'a> {
    record: Record<'a>,
    count: bitdoku::Count,
}

impl Row for Counted<'_> {
    const COLUMNS: &'static [Column] = &[Column::LINE, Column::PUZZLE, Column::text("count"), Column::text("status")];
    const FILLER: Option<u8> = None;

    fn value(&self, column: usize) -> Value<'_> {
        match (column, self.count) {
            (0, _) => Value::Integer(self.record.line),
            (1, _) => self.record.puzzle.ok().into(),
            (2, Invalid(_) | GaveUp) => Value::Null,
            // As text, since `1000+` is no number.
            (2, _) => self.word(),
            _ => self.count.status().name().into(),
        }
    }

    fn word(&self) -> Value<'_> {
        Value::Text(self.count.to_string().into())
    }
}
