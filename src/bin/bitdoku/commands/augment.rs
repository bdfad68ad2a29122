use anyhow::Result;
use bitdoku::jobs::AugmentJob;
use clap::{Args, value_parser};

use super::Finish;
use crate::args::{FormatArg, FreshSeedArg};
use crate::console::{Console, watched_solver};
use crate::stream::Files;

/// Write random symmetries of each puzzle and its solution, as puzzle,solution CSV
#[derive(Args)]
#[command(after_help = "Example:\n  bitdoku augment train.csv --copies 100 --seed 7 -o augmented.csv.zst")]
pub struct Augment {
    /// How many symmetries of each puzzle
    #[arg(short, long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u64).range(1..=1 << 32))]
    copies: u64,
    #[command(flatten)]
    seed: FreshSeedArg,
    #[command(flatten)]
    format: FormatArg,

    #[command(flatten)]
    files: Files,
}

impl Augment {
    pub fn run(self, console: &mut Console) -> Result<Finish> {
        let job = AugmentJob {
            solver: watched_solver(),
            seed: self.seed.draw(console),
            copies: self.copies,
            keeps_unsolved: false,
        };
        self.files.list(&job, self.format.format, &mut |_, _| {}, console)
    }
}
