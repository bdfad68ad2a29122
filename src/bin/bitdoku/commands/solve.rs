use anyhow::Result;
use bitdoku::dataset::Format;
use bitdoku::jobs::SolveJob;
use clap::Args;

use super::Finish;
use crate::args::{FormatArg, SolverArgs};
use crate::console::Console;
use crate::stream::Stream;

/// Solve every puzzle, and prove each solution unique
///
/// The columns are line, puzzle, solution and status.
#[derive(Args)]
#[command(after_help = "Example:\n  bitdoku solve puzzles.csv -o solved.csv.gz")]
pub struct Solve {
    #[command(flatten)]
    solver: SolverArgs,
    /// Stop at the first solution
    #[arg(long)]
    first: bool,
    #[command(flatten)]
    format: FormatArg,
    #[command(flatten)]
    stream: Stream,
}

impl Solve {
    pub fn run(self, console: &mut Console) -> Result<Finish> {
        let solver = self.solver.solver()?.first(self.first);
        let format = self.format.format;
        let is_bare = matches!(self.stream.files.format(format)?, Some(Format::Npy | Format::Npz));
        self.stream.run(&SolveJob { solver, is_bare }, format, console)
    }
}
