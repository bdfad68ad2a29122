use std::io;

use anyhow::Result;
use bitdoku::dataset::write::{Chunk, Column, Encoder, Row, Value};
use bitdoku::dataset::{Batch, Record};
use bitdoku::unstable::Puzzle;
use bitdoku::{Estimate, Solver, Status, estimate_all};
use clap::{Args, value_parser};

use super::Finish;
use crate::args::{SeedArg, SolverArgs};
use crate::console::Console;
use crate::input::Needs;
use crate::stream::{InputOptions, Stream, Tally, with_puzzles};

/// Few enough to show progress where each takes a third of a second.
const ESTIMATES_PER_BATCH: usize = 64;

/// Count each puzzle's solutions: a number, N+, invalid or gave-up
#[derive(Args)]
#[command(after_help = "Example:\n  bitdoku count puzzles.txt --limit 1000")]
pub struct Count {
    /// Stop at this many solutions, and print N+
    #[arg(short, long, value_name = "N", default_value_t = 1_000_000, value_parser = value_parser!(u64).range(1..))]
    limit: u64,
    /// At the limit, print an unbiased estimate and its standard error; below it, the count and the word exact
    #[arg(long)]
    estimate: bool,
    #[command(flatten)]
    seed: SeedArg,
    #[command(flatten)]
    solver: SolverArgs,
    #[command(flatten)]
    stream: Stream,
}

impl Count {
    pub fn run(self, console: &mut Console) -> Result<Finish> {
        let solver = self.solver.solver()?;
        if self.estimate {
            return self.run_estimates(&solver, console);
        }
        let input = InputOptions { batch_size: self.solver.batch_size(), candidates: true, ..InputOptions::default() };
        let tally = self.stream.transform::<Counted>(input, None, console, |batch, encoder, tally| {
            with_puzzles!(batch, |puzzles| self.count(&solver, puzzles, batch, encoder, tally))
        })?;
        Ok(Finish::with_findings(tally.of(&[Status::Invalid])))
    }

    fn run_estimates(&self, solver: &Solver, console: &mut Console) -> Result<Finish> {
        let needs = Needs::Classic("count --estimate");
        let input = InputOptions { batch_size: Some(ESTIMATES_PER_BATCH), candidates: false, needs };
        let tally = self.stream.transform::<Estimated>(input, None, console, |batch, encoder, tally| {
            let estimates = estimate_all(solver, batch.puzzles(), self.limit, self.seed.seed);
            let rows = estimates.into_iter().enumerate().map(|(index, estimate)| {
                tally.add(estimate.status(), batch, index);
                (index, Estimated { record: batch.record(index), estimate })
            });
            encoder.encode_for(batch, rows)
        })?;
        Ok(Finish::with_findings(tally.of(&[Status::Invalid])))
    }

    fn count<P: Puzzle>(
        &self,
        solver: &Solver,
        puzzles: &[P],
        batch: &Batch,
        encoder: &Encoder,
        tally: &mut Tally,
    ) -> io::Result<Chunk> {
        let rows = P::count_all(solver, puzzles, self.limit).into_iter().enumerate().map(|(index, count)| {
            let status = puzzles[index].status_of_count(count);
            tally.add(status, batch, index);
            (index, Counted { record: batch.record(index), count, status })
        });
        encoder.encode_for(batch, rows)
    }
}

struct Counted<'a> {
    record: Record<'a>,
    count: bitdoku::Count,
    status: Status,
}

impl Row for Counted<'_> {
    const COLUMNS: &'static [Column] = &[Column::LINE, Column::PUZZLE, Column::text("count"), Column::text("status")];
    const FILLER: Option<u8> = None;

    fn value(&self, column: usize) -> Value<'_> {
        match (column, self.status) {
            (0, _) => Value::Integer(self.record.line),
            (1, _) => Value::of_reading(self.record.puzzle),
            (2, Status::Invalid | Status::GaveUp) => Value::Null,
            // As text, since `1000+` is no number.
            (2, _) => self.word(),
            _ => self.status.name().into(),
        }
    }

    fn word(&self) -> Value<'_> {
        if self.status == Status::Invalid {
            self.status.name().into()
        } else {
            Value::Text(self.count.to_string().into())
        }
    }
}

struct Estimated<'a> {
    record: Record<'a>,
    estimate: Estimate,
}

impl Row for Estimated<'_> {
    const COLUMNS: &'static [Column] = &[
        Column::LINE,
        Column::PUZZLE,
        Column::real("count"),
        Column::real("standard_error"),
        Column::boolean("exact"),
        Column::text("status"),
    ];
    const FILLER: Option<u8> = None;

    fn value(&self, column: usize) -> Value<'_> {
        match (column, self.estimate.with_error()) {
            (0, _) => Value::Integer(self.record.line),
            (1, _) => Value::of_reading(self.record.puzzle),
            (2, Some((solutions, _))) => Value::Real(solutions),
            (3, Some((_, error))) => Value::Real(error),
            (4, Some(_)) => Value::Boolean(matches!(self.estimate, Estimate::Counted(_))),
            (5, _) => self.estimate.status().name().into(),
            _ => Value::Null,
        }
    }

    fn word(&self) -> Value<'_> {
        Value::Text(self.estimate.to_string().into())
    }
}
