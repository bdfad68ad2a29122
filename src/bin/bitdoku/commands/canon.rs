use anyhow::Result;
use bitdoku::jobs::CanonJob;
use clap::Args;

use super::Finish;
use crate::args::FormatArg;
use crate::console::Console;
use crate::stream::Stream;

/// Print each grid's strict minlex form, which equivalent grids share
///
/// The columns are line, puzzle, canonical and status.
#[derive(Args)]
#[command(after_help = "Example:\n  bitdoku canon puzzles.txt | sort | uniq -c")]
pub struct Canon {
    #[command(flatten)]
    format: FormatArg,
    #[command(flatten)]
    stream: Stream,
}

impl Canon {
    pub fn run(self, console: &mut Console) -> Result<Finish> {
        self.stream.run(&CanonJob, self.format.format, console)
    }
}
