use std::io;

use anyhow::Result;
use bitdoku::dataset::Batch;
use bitdoku::dataset::write::{Chunk, Column, Encoder, Format, Row, Value};
use bitdoku::unstable::Puzzle;
use bitdoku::{Solver, Status};
use clap::Args;

use super::Finish;
use crate::args::{SolverArgs, one_of};
use crate::console::Console;
use crate::stream::{InputOptions, Stream, Tally, with_puzzles};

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
        let input = InputOptions { batch_size: self.solver.batch_size(), candidates: true, ..InputOptions::default() };
        let tally =
            self.stream.transform::<Solved<bitdoku::Grid>>(input, self.format, console, |batch, encoder, tally| {
                with_puzzles!(batch, |puzzles| solve(&solver, puzzles, batch, encoder, tally))
            })?;
        Ok(Finish::with_findings(tally.reported + tally.of(&[Status::Unsolvable, Status::GaveUp])))
    }
}

fn solve<P: Puzzle>(
    solver: &Solver,
    puzzles: &[P],
    batch: &Batch,
    encoder: &Encoder,
    tally: &mut Tally,
) -> io::Result<Chunk> {
    let outcomes = P::solve_all(solver, puzzles);
    let is_array = encoder.writes_array();
    let rows = outcomes.iter().enumerate().map(|(index, outcome)| {
        tally.add(P::status(outcome), batch, index);
        if is_array && P::status(outcome) == Status::Multiple {
            tally.report(batch, index, || "multiple solutions, and the array cannot say that it has only one".into());
        }
        (index, Solved::<P> { batch, index, outcome })
    });
    encoder.encode_for(batch, rows)
}

struct Solved<'a, P: Puzzle> {
    batch: &'a Batch,
    index: usize,
    outcome: &'a P::Outcome,
}

impl<P: Puzzle> Row for Solved<'_, P> {
    const COLUMNS: &'static [Column] =
        &[Column::LINE, Column::PUZZLE, Column::text("solution"), Column::text("status")];
    const FILLER: Option<u8> = Some(0);

    #[inline(always)]
    fn value(&self, column: usize) -> Value<'_> {
        match column {
            0 => Value::Integer(self.batch.record(self.index).line),
            1 => Value::of_reading(self.batch.record(self.index).puzzle),
            2 => self.result(),
            _ => P::status(self.outcome).name().into(),
        }
    }

    #[inline(always)]
    fn result(&self) -> Value<'_> {
        Value::of(P::solution(self.outcome))
    }

    #[inline(always)]
    fn word(&self) -> Value<'_> {
        if matches!(P::status(self.outcome), Status::Unique | Status::Solved) { Value::Null } else { self.value(3) }
    }

    fn sentence(&self) -> &'static str {
        P::status(self.outcome).sentence()
    }
}
