use anyhow::Result;
use bitdoku::Status;
use clap::{Args, value_parser};

use super::Finish;
use crate::args::SolverArgs;
use crate::console::Console;
use crate::stream::{Frame, Piece, Stream, transform};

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
        let tally = transform(&self.stream, self.solver.batch_size(), Frame::default(), console, |batch| {
            let mut piece = Piece::default();
            for (record, count) in batch.records().zip(solver.count_all(batch.puzzles(), self.limit)) {
                match count {
                    bitdoku::Count::Invalid(_) => piece.reject(&record),
                    bitdoku::Count::GaveUp => piece.tally.add(Status::GaveUp),
                    bitdoku::Count::Exactly(0) => piece.tally.add(Status::Unsolvable),
                    bitdoku::Count::Exactly(1) => piece.tally.add(Status::Unique),
                    bitdoku::Count::AtLeast(1) => piece.tally.add(Status::Solved),
                    _ => piece.tally.add(Status::Multiple),
                }
                piece.push(format!("{count}\n"));
            }
            piece
        })?;
        Ok(Finish::with_findings(tally.of(Status::Invalid)))
    }
}
