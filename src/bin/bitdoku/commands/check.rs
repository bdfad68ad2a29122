use std::path::PathBuf;

use anyhow::{Result, bail};
use bitdoku::audit::{Audit, CheckJob};
use bitdoku::dataset::{Batch, ReportFormat};
use bitdoku::jobs::Job;
use clap::Args;

use super::Finish;
use crate::console::{Console, MOST_MESSAGES, watched_solver};
use crate::input::{self, Inputs};
use crate::keep;
use crate::output::{Destination, Output, OutputArg};
use crate::render::check::{CheckReport, Offender};
use crate::render::json;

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
        let format = self.output.report_format(self.json.then_some(ReportFormat::Json), &[ReportFormat::Json])?;
        let sources = self.inputs.sources()?;
        let kept = self.keep.as_deref().map(Destination::KeptRows);
        let (mut output, [mut kept]) =
            Output::open_together(Destination::Report(self.output.path(), format), [kept], &sources)?;
        let job = CheckJob { solver: watched_solver(), minimal: self.minimal };
        let mut options = self.inputs.read.options_for(&job.needs());
        if let Some(kept) = &kept {
            keep::prepare(kept, None, &mut options);
        }
        let mut audit = Audit::default();
        let mut offenders = Vec::new();
        for path in self.inputs.paths()? {
            let reader = input::open_for(&job.needs(), path, &options, false, console)?;
            // Such labels would go unchecked, and the check would pass.
            if let Some(message) = console.labels_among_inputs(&reader) {
                bail!("{message}; otherwise check each file alone");
            }
            let encoder = kept.as_mut().map(|kept| keep::begin(kept, None, &reader, &sources, console)).transpose()?;
            let work = |batch: Batch| {
                let (audit, findings) = job.audit(&batch.records);
                let is_sound = |&row: &u32| findings.binary_search_by_key(&(row as usize), |&(at, _)| at).is_err();
                let chunk = encoder
                    .as_ref()
                    .map(|encoder| encoder.encode_records(&batch, (0..batch.len() as u32).filter(is_sound).collect()));
                (batch, audit, findings, chunk)
            };
            reader.process(work, |(batch, more, findings, chunk)| {
                console.advance(batch.progress(), batch.len());
                console.total.failures += findings.len() as u64;
                audit += &more;
                for (row, finding) in findings.into_iter().take(MOST_MESSAGES - offenders.len()) {
                    offenders.push(Offender {
                        file: batch.name().to_owned(),
                        line: batch.lines()[row],
                        cause: finding.to_string(),
                    });
                }
                if let (Some(kept), Some(chunk)) = (&mut kept, chunk) {
                    kept.put(chunk?)?;
                }
                anyhow::Ok(())
            })?;
        }
        console.settle();
        let report = CheckReport::new(&audit, self.minimal, offenders);
        output.write(if format == ReportFormat::Json {
            json(&report)?
        } else {
            report.text(console.total.failures)
        })?;
        Output::finish_together([kept, Some(output)])?;
        Ok(console.conclude())
    }
}
