use anyhow::Result;
use bitdoku::jobs::EnumerateJob;
use clap::{Args, value_parser};

use super::Finish;
use crate::args::FormatArg;
use crate::console::{Console, watched_solver};
use crate::stream::Files;

/// List every solution of each puzzle, as line,solution CSV
#[derive(Args)]
#[command(after_help = "Example:\n  bitdoku enumerate puzzles.txt --limit 1000 -o solutions.csv")]
pub struct Enumerate {
    /// List at most this many solutions of each puzzle [default: a million, and a list that is cut makes the status 1]
    #[arg(short, long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    limit: Option<u64>,
    #[command(flatten)]
    format: FormatArg,
    #[command(flatten)]
    files: Files,
}

impl Enumerate {
    pub fn run(self, console: &mut Console) -> Result<Finish> {
        let job = EnumerateJob { solver: watched_solver(), limit: self.limit };
        let finish = self.files.list(&job, self.format.format, &mut |_, _| {}, console)?;
        if console.count_of(EnumerateJob::CUT) > 0 {
            console.note("--limit raises the limit at which a list is cut");
        }
        Ok(finish)
    }
}
