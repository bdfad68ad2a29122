use anyhow::Result;
use bitdoku::jobs::MinimizeJob;
use clap::Args;

use super::Finish;
use crate::args::{FormatArg, SeedArg};
use crate::console::{Console, watched_solver};
use crate::stream::Stream;

/// Remove clues from each puzzle, in a random order, until none is spare
///
/// The columns are line, puzzle, minimal and status.
#[derive(Args)]
#[command(after_help = "Example:\n  bitdoku minimize grids.txt --seed 7 -o minimal.txt")]
pub struct Minimize {
    #[command(flatten)]
    seed: SeedArg,
    #[command(flatten)]
    format: FormatArg,
    #[command(flatten)]
    stream: Stream,
}

impl Minimize {
    pub fn run(self, console: &mut Console) -> Result<Finish> {
        self.stream.run(&MinimizeJob { solver: watched_solver(), seed: self.seed.seed }, self.format.format, console)
    }
}
