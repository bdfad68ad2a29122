use anyhow::Result;
use bitdoku::dataset::Format;
use bitdoku::jobs::{CountJob, EstimateJob};
use clap::{Args, value_parser};

use super::Finish;
use crate::args::{FormatArg, SeedArg, SolverArgs};
use crate::console::Console;
use crate::stream::Stream;

/// Count each puzzle's solutions: a number, N+, invalid or gave-up
///
/// The columns are line, puzzle, count and status. An estimate adds standard_error and exact.
#[derive(Args)]
#[command(after_help = "Example:\n  bitdoku count puzzles.txt --limit 1000")]
pub struct CountCommand {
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
    format: FormatArg,
    #[command(flatten)]
    stream: Stream,
}

impl CountCommand {
    pub fn run(self, console: &mut Console) -> Result<Finish> {
        let solver = self.solver.solver()?;
        let format = self.format.format;
        if self.estimate {
            return self.stream.run(&EstimateJob { solver, limit: self.limit, seed: self.seed.seed }, format, console);
        }
        let is_numeric = self.stream.files.format(format)? == Some(Format::Npz);
        self.stream.run(&CountJob { solver, limit: self.limit, is_numeric }, format, console)
    }
}
