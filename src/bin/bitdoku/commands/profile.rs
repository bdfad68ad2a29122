use std::path::PathBuf;

use anyhow::Result;
use bitdoku::Engine;
use bitdoku::dataset::ReportFormat;
use bitdoku::jobs::{Needs, Sizes};
use clap::{Args, value_parser};

use super::Finish;
use crate::args::{IsaArg, LibraryArgs, choice, sample_size};
use crate::console::Console;
use crate::input::{self, Inputs};
use crate::measure::profile;
use crate::measure::sample::Sample;
use crate::output::{Destination, Output, OutputArg};
use crate::render;

/// Show how much faster fast is than slow, and why
///
/// The name of the output may ask for .md, .svg (the ladder), .html, .json or .csv.
#[derive(Args)]
#[command(after_help = "Example:\n  bitdoku profile puzzles.txt -o report.md --csv costs.csv")]
pub struct ProfileCommand {
    /// Engines to profile [default: slow,fast,simd, or solo with --library]
    #[arg(short, long, value_delimiter = ',', value_parser = choice::<Engine>())]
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
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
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

impl ProfileCommand {
    pub fn run(self, console: &mut Console) -> Result<Finish> {
        let paths = self.inputs.paths()?;
        let offered =
            [ReportFormat::Markdown, ReportFormat::Svg, ReportFormat::Html, ReportFormat::Json, ReportFormat::Csv];
        let format = self.output.report_format(self.json.then_some(ReportFormat::Json), &offered)?;
        let formats = [ReportFormat::Csv, ReportFormat::Html, format];
        let others = [(&self.csv, formats[0]), (&self.html, formats[1])]
            .map(|(path, format)| Some(Destination::Report(path.as_deref()?, format)));
        let sources = self.inputs.sources()?.and(self.libraries.paths());
        let (output, [csv, html]) =
            Output::open_together(Destination::Report(self.output.path(), format), others, &sources)?;
        let libraries = self.libraries.load()?;
        let readers = paths.iter().map(|path| input::open(path, &self.inputs.read.options(), console));
        let readers: Vec<_> = readers.collect::<Result<_>>()?;
        readers.iter().try_for_each(|reader| input::require(&Needs::new("profile", Sizes::Classic), reader))?;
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

        let mut outputs = [csv, html, Some(output)];
        for (output, format) in outputs.iter_mut().zip(formats) {
            if let Some(output) = output {
                output.write(render::profile::in_format(&profile, format)?)?;
            }
        }
        Output::finish_together(outputs)?;
        Ok(Finish::with_findings(profile.sample.invalid + profile.wrong.len() as u64))
    }
}
