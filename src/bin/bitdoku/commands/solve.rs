use anyhow::Result;
use bitdoku::dataset::Batch;
use bitdoku::dataset::write::{Column, Format, Row, Value};
use bitdoku::{Grid, Outcome, Status};
use clap::Args;

use super::Finish;
use crate::args::{SolverArgs, one_of};
use crate::console::Console;
use crate::stream::Stream;

/// Solve every puzzle, and prove each solution unique
#[derive(Args)]
#[command(after_help = "Example:\n  bitdoku solve puzzles.csv --format csv -o solved.csv.gz")]
pub struct Solve {
    #[command(flatten)]
    solver: SolverArgs,
    /// Stop at the first solution
    #[arg(long)]
    first: bool,
    /// 81 digits or the status; line,puzzle,solution,status; the same as JSON Lines; or nine rows [default: line]
    #[arg(short, long, value_parser = one_of(Format::ALL, Format::name))]
    format: Option<Format>,
    #[command(flatten)]
    stream: Stream,
}

impl Solve {
    pub fn run(self, console: &mut Console) -> Result<Finish> {
        let solver = self.solver.solver()?.first(self.first);
        let tally = self.stream.transform::<Solved>(
            self.solver.batch_size(),
            self.format,
            console,
            |batch, encoder, tally| {
                let outcomes = solver.solve_all(batch.puzzles());
                let rows = outcomes.iter().enumerate().map(|(index, outcome)| {
                    tally.add(outcome.status(), batch, index);
                    (index, Solved { batch, index, outcome })
                });
                encoder.encode_for(batch, rows)
            },
        )?;
        Ok(Finish::with_findings(tally.of(&[Status::Unsolvable, Status::Invalid, Status::GaveUp])))
    }
}

struct Solved<'a> {
    batch: &'a Batch,
    index: usize,
    outcome: &'a Outcome,
}

impl Row for Solved<'_> {
    const COLUMNS: &'static [Column] =
        &[Column::LINE, Column::PUZZLE, Column::text("solution"), Column::text("status")];
    const FILLER: Option<u8> = Some(0);

    #[inline(always)]
    fn value(&self, column: usize) -> Value<'_> {
        match column {
            0 => Value::Integer(self.batch.record(self.index).line),
            1 => self.batch.record(self.index).puzzle.ok().into(),
            2 => self.grid().into(),
            _ => self.outcome.status().name().into(),
        }
    }

    #[inline(always)]
    fn grid(&self) -> Option<&Grid> {
        self.outcome.solution()
    }

    #[inline(always)]
    fn word(&self) -> Value<'_> {
        if matches!(self.outcome, Outcome::Unique(_) | Outcome::Solved(_)) { Value::Null } else { self.value(3) }
    }

    fn sentence(&self) -> &'static str {
        self.outcome.status().sentence()
    }
}
