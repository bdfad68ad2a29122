use std::path::PathBuf;

use anyhow::Result;
use bitdoku::audit::{Audit, check};
use clap::Args;
use serde::Serialize;
use serde_json::json;

use super::Finish;
use crate::console::{Console, MOST_MESSAGES, grouped};
use crate::input::{self, Inputs};
use crate::keep::Keeper;
use crate::output::{Output, OutputArg, refuse_inputs_as_reports};
use crate::render::bar;
use crate::render::table::Table;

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

#[derive(Serialize)]
struct Offender {
    file: String,
    line: u64,
    cause: String,
}

impl Check {
    pub fn run(self, console: &mut Console) -> Result<Finish> {
        refuse_inputs_as_reports(&self.inputs.paths()?, &[Some(self.output.path())])?;
        let (mut output, [kept]) = Output::open_together(self.output.path(), [self.keep.as_deref()])?;
        let mut options = self.inputs.read.with_labels();
        let mut keeper = kept.map(|output| Keeper::new(output, &mut options));
        let (mut audit, mut offenders, mut found) = (Audit::default(), Vec::new(), 0);
        for path in self.inputs.paths()? {
            let reader = input::open(path, &options, console)?;
            let file = reader.name().to_owned();
            keeper.iter_mut().try_for_each(|keeper| keeper.begin(&reader, console))?;
            console.track(input::size(path), false);
            audit += &check(reader, self.minimal, |batch, findings| {
                console.advance(batch.progress(), batch.puzzles().len());
                found += findings.len() as u64;
                for (index, finding) in findings.iter().take(MOST_MESSAGES - offenders.len()) {
                    offenders.push(Offender {
                        file: file.clone(),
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
        output.write(if self.json {
            self.as_json(&audit, &offenders)
        } else {
            self.as_text(&audit, &offenders, found)
        })?;
        Output::finish_together([keeper.map(Keeper::into_output), Some(output)])?;
        console.summarise([]);
        Ok(Finish::with_findings(found))
    }

    fn counts(&self, audit: &Audit) -> Vec<(&'static str, u64)> {
        let Audit { puzzles, unique, multiple, unsolvable, invalid, labels, wrong_labels, not_minimal, .. } = *audit;
        let statuses = [("unique", unique), ("multiple", multiple), ("unsolvable", unsolvable), ("invalid", invalid)];
        let labels = [("labels", labels), ("wrong labels", wrong_labels)];
        [("puzzles", puzzles)]
            .into_iter()
            .chain(statuses)
            .chain(labels)
            .chain(self.minimal.then_some(("not minimal", not_minimal)))
            .collect()
    }

    fn as_json(&self, audit: &Audit, offenders: &[Offender]) -> String {
        let clues: serde_json::Map<_, _> =
            histogram(audit).map(|(clues, count)| (clues.to_string(), count.into())).collect();
        let mut report = json!({ "clues": clues, "offenders": offenders });
        self.counts(audit).into_iter().for_each(|(name, count)| report[name.replace(' ', "_")] = count.into());
        format!("{report:#}\n")
    }

    fn as_text(&self, audit: &Audit, offenders: &[Offender], found: u64) -> String {
        let mut text: String =
            self.counts(audit).iter().map(|(name, count)| format!("{name:<12} {:>13}\n", grouped(*count))).collect();
        let mut table = Table::new(2, ["clues", "puzzles"]);
        let tallest = histogram(audit).map(|(_, count)| count).max().unwrap_or(1);
        histogram(audit).for_each(|(clues, count)| table.push([format!("{clues:>5}"), bar(count, tallest)]));
        text += &format!("\n{}\n", table.text());
        text += &match offenders.len() as u64 {
            0 => "No findings.\n".to_owned(),
            shown if shown == found => "Findings:\n".to_owned(),
            shown => format!("The first {shown} of {} findings:\n", grouped(found)),
        };
        offenders.iter().fold(text, |text, Offender { file, line, cause }| format!("{text}{file}:{line}: {cause}\n"))
    }
}

fn histogram(audit: &Audit) -> impl Iterator<Item = (usize, u64)> {
    audit.clues.iter().copied().enumerate().filter(|&(_, count)| count > 0)
}
