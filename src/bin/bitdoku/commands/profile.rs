use std::path::PathBuf;

use anyhow::Result;
use bitdoku::Engine;
use clap::Args;
use clap::builder::RangedU64ValueParser;

use super::Finish;
use crate::args::{IsaArg, one_of};
use crate::console::{Console, counted, grouped};
use crate::input::Input;
use crate::measure::profile;
use crate::measure::sample::Sample;
use crate::output::{Output, OutputArg, refuse_inputs_as_reports};
use crate::render;

/// What slow may guess over all the puzzles, which bounds a run without making its counts depend on a clock.
const GUESS_BUDGET: u64 = 100_000_000;

/// Compare slow and fast puzzle by puzzle
#[derive(Args)]
#[command(after_help = "Example:\n  bitdoku profile puzzles.txt --html report.html --csv costs.csv")]
pub struct Profile {
    /// Engines to profile
    #[arg(short, long, value_delimiter = ',', default_value = "slow,fast,simd", value_parser = one_of(Engine::ALL, Engine::name))]
    engine: Vec<Engine>,
    /// Stop at the first solution
    #[arg(long)]
    first: bool,
    /// Profile a seeded sample of at most this many puzzles
    #[arg(long, value_name = "N", default_value_t = 2000, value_parser = RangedU64ValueParser::<usize>::new().range(1..))]
    sample: usize,
    /// The guess limit for slow [default: 100 million shared among the puzzles, and at least 50,000 each]
    #[arg(long, value_name = "N")]
    max_guesses: Option<u64>,
    /// Write a row for each puzzle and engine
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Write a report with charts
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    #[command(flatten)]
    isa: IsaArg,
    #[command(flatten)]
    output: OutputArg,
    #[command(flatten)]
    input: Input,
}

impl Profile {
    pub fn run(self, console: &mut Console) -> Result<Finish> {
        let reports = [self.csv.as_deref(), self.html.as_deref()];
        refuse_inputs_as_reports(&[&self.input.file], &[reports[0], reports[1], Some(self.output.path())])?;
        let (mut output, [mut csv, mut html]) = Output::open_together(self.output.path(), reports)?;
        let sample = Sample::read(self.input.open(&self.input.read.options(), console)?, self.sample, console)?;
        let count = sample.puzzles.len() as u64;
        let max_guesses = self.max_guesses.unwrap_or((GUESS_BUDGET / count).max(50_000));

        console.track(None, false);
        let profile =
            profile::Profile::measure(&sample, &self.engine, self.isa.solver()?.first(self.first), max_guesses)?;
        console.summarise_inputs();

        let mut heading = format!("{}: ", sample.name);
        if sample.puzzles.len() < sample.total {
            heading += &format!("a seeded sample of {} of ", grouped(count));
        }
        heading += &format!("{}, {}.", counted(sample.total as u64, "puzzle"), render::goal(self.first));
        if self.engine.contains(&Engine::Slow) {
            heading += &format!(" The limit for slow is {} guesses a puzzle.", grouped(max_guesses));
        }
        csv.as_mut().map(|file| file.write(render::profile::csv(&profile))).transpose()?;
        html.as_mut().map(|file| file.write(render::profile::html(&profile, &sample.name, &heading))).transpose()?;
        output.write(render::profile::text(&profile, &heading))?;
        Output::finish_together([csv, html, Some(output)])?;
        Ok(Finish::with_findings(sample.invalid))
    }
}
