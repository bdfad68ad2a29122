use std::path::PathBuf;

use anyhow::Result;
use bitdoku::dataset::{Batch, Plan, Predictions, ReportFormat, Skipped};
use bitdoku::{Fault, Puzzle};
use clap::Args;
use serde::Serialize;

use super::Finish;
use crate::console::{Console, grouped};
use crate::input::{self, ReadArgs};
use crate::output::{Destination, Output, OutputArg};
use crate::render::json;

/// A pipe may never end.
const MOST_RECORDS_OF_A_PIPE: u64 = 100_000;

/// Show how a file is read: its plan, its first record, and what is skipped
#[derive(Args)]
#[command(after_help = "Example:\n  bitdoku inspect train.parquet --json")]
pub struct Inspect {
    /// A puzzle file; none, or -, is standard input
    #[arg(default_value = "-", hide_default_value = true)]
    file: PathBuf,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
    /// Read the file as score reads its predictions
    #[arg(long)]
    predictions: bool,
    #[command(flatten)]
    output: OutputArg,
    #[command(flatten)]
    read: ReadArgs,
}

#[derive(Serialize)]
struct Inspection {
    file: String,
    #[serde(flatten)]
    plan: Plan,
    first_record: Option<FirstRecord>,
    /// How many records were read, and why the rest were not, if there are more.
    records: u64,
    stopped: Option<String>,
    skipped_count: u64,
    skipped: Vec<Skipped>,
}

#[derive(Serialize)]
struct FirstRecord {
    line: u64,
    puzzle: Option<String>,
    puzzle_fault: Option<String>,
    label: Option<String>,
    label_fault: Option<String>,
}

impl Inspect {
    pub fn run(self, console: &mut Console) -> Result<Finish> {
        let format = self.output.report_format(self.json.then_some(ReportFormat::Json), &[ReportFormat::Json])?;
        let output =
            Output::open(Destination::Report(self.output.path(), format), &self.read.sources(vec![&self.file]))?;
        let mut options = self.read.options();
        options.labels = !self.predictions;
        if self.predictions {
            options.predictions = Predictions::Alone;
        }
        let reader = input::open(&self.file, &options, console)?;
        let summary = reader.summary();
        let mut report = Inspection {
            file: reader.name().to_owned(),
            plan: reader.plan().clone(),
            first_record: None,
            records: 0,
            stopped: None,
            skipped_count: 0,
            skipped: Vec::new(),
        };
        let is_stored = input::size(&self.file).is_some() || report.plan.files.len() > 1;
        for batch in reader {
            let batch = match batch {
                Err(error) if report.first_record.is_some() => {
                    report.stopped = Some(input::with_flags(&error.into(), &[]));
                    break;
                }
                batch => batch?,
            };
            if report.first_record.is_none() && !batch.is_empty() {
                report.first_record = Some(FirstRecord::of(&batch));
            }
            report.records += batch.len() as u64;
            if !is_stored && report.records >= MOST_RECORDS_OF_A_PIPE {
                report.stopped = Some("the rest of the pipe was not read".to_owned());
                break;
            }
        }
        report.skipped_count = summary.skipped_count();
        report.skipped = summary.skipped();
        output.finish_with(if format == ReportFormat::Json { json(&report)? } else { report.text() })?;
        Ok(Finish::Clean)
    }
}

impl FirstRecord {
    /// In a file of predictions, the prediction is given as the label, or as the puzzle if the file has none.
    fn of(batch: &Batch) -> FirstRecord {
        let spell =
            |grid: Result<Puzzle, &Fault>| (grid.ok().map(|grid| grid.to_string()), grid.err().map(Fault::to_string));
        let mut record = batch.record(0);
        match batch.records.predictions.as_ref().map(|predictions| predictions.row(0)) {
            Some(prediction) if record.puzzle == Err(&Fault::Missing) => record.puzzle = prediction,
            Some(prediction) => record.label = Some(prediction),
            None => {}
        }
        let (puzzle, puzzle_fault) = spell(record.puzzle);
        let (label, label_fault) = record.label.map(spell).unwrap_or_default();
        FirstRecord { line: record.line, puzzle, puzzle_fault, label, label_fault }
    }
}

impl Inspection {
    fn text(self) -> String {
        let Inspection { file, plan, first_record, records, stopped, skipped_count, skipped } = self;
        let mut facts = vec![
            ("file", Some(file)),
            ("format", Some(plan.format.to_string())),
            ("size", (plan.side != 9).then(|| format!("{0}x{0}, with the symbols {1}", plan.side, plan.symbols))),
            ("compression", plan.compression.map(|compression| compression.to_string())),
            ("delimiter", plan.delimiter.map(|delimiter| format!("{delimiter:?}"))),
            ("header", plan.header_line.map(|line| format!("line {line}"))),
            ("solution", plan.label_position.map(|place| place.to_string())),
            ("notes", (plan.note_lines > 0).then(|| format!("{} lines for each puzzle", plan.note_lines))),
        ];
        for column in &plan.columns {
            let roles: Vec<String> = column.roles.iter().map(|role| format!("the {role}")).collect();
            let read_as =
                if roles.is_empty() { "not used".to_owned() } else { format!("read as {}", roles.join(" and ")) };
            facts.push(("column", Some(format!("{column} holds {}: {read_as}", column.holds))));
        }
        if let Some(first) = first_record {
            facts.push(("first record", Some(format!("line {}", first.line))));
            facts.push(("  puzzle", first.puzzle.or(first.puzzle_fault)));
            facts.push(("  label", first.label.or(first.label_fault)));
        }
        if plan.files.len() > 1 {
            facts.extend(plan.files.iter().map(|shard| ("shard", Some(shard.clone()))));
        }
        facts.push(("records", Some(grouped(records))));
        facts.push(("stopped", stopped));
        for skipped in &skipped {
            facts.push((
                "skipped",
                Some(format!("{skipped}{}", if skipped.holds_grid { ", which holds a grid" } else { "" })),
            ));
        }
        let unnamed = skipped_count - skipped.len() as u64;
        facts.push(("skipped", (unnamed > 0).then(|| format!("{} more", grouped(unnamed)))));
        facts.into_iter().filter_map(|(name, fact)| Some(format!("{name:<13} {}\n", fact?))).collect()
    }
}
