use std::path::PathBuf;

use anyhow::Result;
use bitdoku::Engine;
use clap::Args;

use super::Finish;
use crate::args::{IsaArg, LibraryArgs, one_of, sample_size};
use crate::console::Console;
use crate::input::{self, Inputs, Needs};
use crate::measure::profile;
use crate::measure::sample::Sample;
use crate::output::{Destination, Output, OutputArg};
use crate::render;

/// Show how much faster fast is than slow, and why
#[derive(Args)]
#[command(after_help = "Example:\n  bitdoku profile puzzles.txt --html report.html --csv costs.csv")]
pub struct Profile {
    /// Engines to profile [default: slow,fast,simd, or solo with --library]
    #[arg(short, long, value_delimiter = ',', value_parser = one_of(Engine::ALL, Engine::name))]
    engine: Vec<Engine>,
    #[command(flatten)]
    libraries: LibraryArgs,
    /// Stop at the first solution
    #[arg(long)]
    first: bool,
    /// Profile a seeded sample of at most this many puzzles
    #[arg(long, value_name = "N|all", default_value = "2000", value_parser = sample_size)]
    sample: usize,
    /// The guess limit for slow [default: 100 million shared among the puzzles, and at least 50,000 each]
    #[arg(long, value_name = "N")]
    max_guesses: Option<u64>,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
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
    inputs: Inputs,
}

impl Profile {
    pub fn run(self, console: &mut Console) -> Result<Finish> {
        let paths = self.inputs.paths()?;
        let reports = [&self.csv, &self.html].map(|path| path.as_deref().map(Destination::Report));
        let sources = self.inputs.sources()?.and(self.libraries.paths());
        let (mut output, [mut csv, mut html]) =
            Output::open_together(Destination::Report(self.output.path()), reports, &sources)?;
        let libraries = self.libraries.load()?;
        let readers = paths.iter().map(|path| input::open(path, &self.inputs.read.options(), console));
        let readers: Vec<_> = readers.collect::<Result<_>>()?;
        readers.iter().try_for_each(|reader| Needs::Classic("profile").check(reader))?;
        let mut profile = profile::Profile::new(Sample::read(readers, self.sample, console)?, self.first);

        console.track(None, false);
        let usual: &[Engine] =
            if libraries.is_empty() { &[Engine::Slow, Engine::Fast, Engine::Simd] } else { &[Engine::Solo] };
        for (name, mut library) in libraries {
            profile.add_library(name, &mut library)?;
        }
        profile.climb(
            if self.engine.is_empty() { usual } else { &self.engine },
            self.isa.solver()?,
            self.max_guesses,
        )?;
        console.summarise_inputs();

        csv.as_mut().map(|file| file.write(render::profile::csv(&profile))).transpose()?;
        html.as_mut().map(|file| file.write(render::profile::html(&profile))).transpose()?;
        output.write(if self.json { render::profile::json(&profile)? } else { render::profile::text(&profile) })?;
        Output::finish_together([csv, html, Some(output)])?;
        Ok(Finish::with_findings(profile.sample.invalid + profile.wrong.len() as u64))
    }
}
