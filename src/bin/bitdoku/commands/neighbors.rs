use anyhow::Result;
use bitdoku::Neighborhood;
use bitdoku::dataset::Batch;
use clap::{Args, value_parser};

use super::Finish;
use crate::args::FormatArg;
use crate::console::Console;
use crate::render::rough_time;
use crate::stream::Files;

/// List the unique puzzles that are N clues out and M clues in from each, as line,puzzle CSV
#[derive(Args)]
#[command(after_help = "Example:\n  bitdoku neighbors puzzles.txt --remove 2 --add 1 -o near.csv")]
pub struct Neighbors {
    /// The clues to take out
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u8).range(..=81))]
    remove: u8,
    /// The clues to put in
    #[arg(long, value_name = "M", default_value_t = 1, value_parser = value_parser!(u8).range(..=81))]
    add: u8,
    #[command(flatten)]
    format: FormatArg,
    #[command(flatten)]
    files: Files,
}

impl Neighbors {
    pub fn run(self, console: &mut Console) -> Result<Finish> {
        let neighborhood = Neighborhood::new(self.remove.into(), self.add.into());
        let mut announced = 0.0;
        let mut announce_cost = |batch: &Batch, console: &Console| {
            if let Some(seconds) =
                neighborhood.long_wait(&batch.records.puzzles).filter(|&seconds| seconds > 10.0 * announced)
            {
                announced = seconds;
                let time = rough_time(seconds / rayon::current_num_threads() as f64);
                console
                    .note(format_args!("{{-{}+{}}} will take roughly {time} for each puzzle", self.remove, self.add));
            }
        };
        self.files.list(&neighborhood, self.format.format, &mut announce_cost, console)
    }
}
