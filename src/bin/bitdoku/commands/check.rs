use std::path::PathBuf;

use anyhow::{Result, bail};
use bitdoku::audit::Audit;
use bitdoku::unstable::check_stream;
use clap::Args;

use super::Finish;
use crate::console::{Console, MOST_MESSAGES, watched_solver};
use crate::input::{self, Inputs};
use crate::keep::Keeper;
use crate::output::{Destination, Output, OutputArg};
use crate::render::check::{Offender, Report};

/// Check that every puzzle is unique and every label right
#[derive(Args)]
#[command(after_help = "Example:\n  bitdoku check train.csv --minimal --keep sound.csv")]
pub struct Check {
    /// Also find puzzles with a spare clue
    #[arg(long)]
    minimal: bool,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
    /// Write the records with no finding, unchanged, to this file
    #[arg(long, value_name = "FILE")]
    keep: Option<PathBuf>,
    #[command(flatten)]
    output: OutputArg,
    #[command(flatten)]
    inputs: Inputs,
}

impl Check {
    pub fn run(self, console: &mut Console) -> Result<Finish> {
        let sources = self.inputs.sources()?;
        let kept = self.keep.as_deref().map(Destination::KeptRows);
        let (mut output, [kept]) = Output::open_together(Destination::Report(self.output.path()), [kept], &sources)?;
        let mut options = self.inputs.read.with_labels();
        options.candidates = !self.minimal;
        let mut keeper = kept.map(|output| Keeper::new(output, &mut options));
        let mut audit = Audit::default();
        let mut offenders = Vec::new();
        let mut found = 0;
        for path in self.inputs.paths()? {
            let reader = input::open(path, &options, console)?;
            // Such labels would go unchecked, and the check would pass.
            if let Some(message) = console.labels_among_inputs(&reader) {
                bail!("{message}; otherwise check each file alone");
            }
            if let Some(keeper) = &mut keeper {
                keeper.begin(&reader, &sources, console)?;
            }
            console.track(input::size(path), false);
            audit += &check_stream(&watched_solver(), reader, self.minimal, |batch, findings| {
                console.advance(batch.progress(), batch.puzzles().len());
                found += findings.len() as u64;
                for (index, finding) in findings.iter().take(MOST_MESSAGES - offenders.len()) {
                    offenders.push(Offender {
                        file: batch.name().to_owned(),
                        line: batch.record(*index).line,
                        cause: finding.to_string(),
                    });
                }
                let is_sound = |index: &usize| findings.binary_search_by_key(index, |&(at, _)| at).is_err();
                let sound = (0..batch.puzzles().len()).filter(is_sound);
                keeper.as_mut().map_or(Ok(()), |keeper| keeper.keep(batch, sound))
            })?;
        }
        console.settle();
        let report = Report::new(&audit, self.minimal, offenders);
        output.write(if self.json { serde_json::to_string_pretty(&report)? + "\n" } else { report.text(found) })?;
        Output::finish_together([keeper.map(Keeper::into_output), Some(output)])?;
        console.summarise([]);
        Ok(Finish::with_findings(found))
    }
}
