use std::path::PathBuf;

use anyhow::{Context, Result};
use bitdoku::Records;
use bitdoku::audit::{self, GroupScores, ScoreJob};
use bitdoku::dataset::{Batch, Format, Predictions, Reader, ReportFormat};
use bitdoku::jobs::Job;
use bitdoku::logic::Rater;
use clap::Args;

use super::Finish;
use crate::console::{Account, Console, watched_solver};
use crate::input::{self, ReadArgs};
use crate::output::{Destination, Output, OutputArg};
use crate::render::json;
use crate::render::score::{GroupReport, ScoreReport};

/// Score predicted solutions against a dataset
#[derive(Args)]
#[command(
    after_help = "Example:\n  bitdoku score test.csv predictions.txt --json\n  bitdoku score run.jsonl --answer-tag answer"
)]
pub struct ScoreCommand {
    /// The puzzles, with or without labels
    file: PathBuf,
    /// A grid or a model's answer for each puzzle, in the same order [default: a column of FILE]
    predictions: Option<PathBuf>,
    /// Count only what lies inside <NAME>; an answer without that tag is none
    #[arg(long, value_name = "NAME")]
    answer_tag: Option<String>,
    /// Subtract this from the numbers of PREDICTIONS [default: as --offset]
    #[arg(long, value_name = "N", allow_negative_numbers = true, help_heading = "Input")]
    predictions_offset: Option<i64>,
    /// The column of PREDICTIONS [default: one named prediction, or else the complete grids]
    #[arg(long, value_name = "NAME|NUMBER", help_heading = "Input")]
    predictions_column: Option<String>,
    /// Also report the accuracy for each value of this column of FILE; rating and clues are measured if there is no such column
    #[arg(long, value_name = "rating|clues|COLUMN")]
    by: Option<String>,
    /// Also write each puzzle's marks, as CSV unless the name picks another format
    #[arg(long, value_name = "FILE")]
    per_puzzle: Option<PathBuf>,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    output: OutputArg,
    #[command(flatten)]
    read: ReadArgs,
}

impl ScoreCommand {
    pub fn run(self, console: &mut Console) -> Result<Finish> {
        let format = self.output.report_format(self.json.then_some(ReportFormat::Json), &[ReportFormat::Json])?;
        let sources = self.read.sources(vec![&self.file]).and(self.predictions.as_deref());
        let rows = self.per_puzzle.as_deref().map(Destination::Results);
        let (mut output, [mut rows]) =
            Output::open_together(Destination::Report(self.output.path(), format), [rows], &sources)?;
        let job = ScoreJob { solver: watched_solver() };
        let reader = self.open(&job, console)?;
        let measure = input::measure_for(self.by.as_deref(), &reader)?;
        let encoder = rows
            .as_mut()
            .map(|rows| rows.begin(None, Format::Csv, &job.run(&Records::default()), Some(&reader)))
            .transpose()?;
        let work = |mut batch: Batch| {
            if let Some(measure) = measure {
                batch.groups = measure.of(&batch.records.puzzles, Rater::new());
            }
            let marks = job.mark(&batch.records);
            let table = ScoreJob::table(&batch.records, &marks);
            let chunk = encoder.as_ref().map(|encoder| encoder.encode(&table, &batch));
            (Account::new(&batch, table.tally), batch, marks, chunk)
        };
        let mut total = audit::Score::default();
        let mut groups = GroupScores::default();
        reader.process(work, |(account, mut batch, marks, chunk)| {
            console.absorb(account);
            for (row, fault) in batch.records.predictions.iter().flat_map(|predictions| predictions.faults()) {
                if marks[*row].is_ok() {
                    let (file, line) = batch.place_of_prediction(*row);
                    console.complain(file, line, fault);
                    console.total.failures += u64::from(fault.is_absence());
                }
            }
            marks.iter().for_each(|mark| total.add(mark.as_ref().ok()));
            for (value, mark) in batch.groups.drain(..).zip(&marks) {
                groups.add(value, mark.as_ref().ok()).context("the column of --by")?;
            }
            if let (Some(rows), Some(chunk)) = (&mut rows, chunk) {
                rows.put(chunk?)?;
            }
            anyhow::Ok(())
        })?;
        console.settle();
        let mut report = ScoreReport::from(total);
        if self.by.is_some() {
            report.groups = Some(
                groups
                    .into_sorted()
                    .into_iter()
                    .map(|(value, score)| GroupReport { value, report: score.into() })
                    .collect(),
            );
        }
        output.write(if format == ReportFormat::Json {
            json(&report)?
        } else {
            report.text(self.by.as_deref().unwrap_or_default())
        })?;
        Output::finish_together([rows, Some(output)])?;
        Ok(console.conclude())
    }

    /// A reader of the puzzles, each with its prediction.
    fn open(&self, job: &ScoreJob, console: &mut Console) -> Result<Reader> {
        let mut options = self.read.options_for(&job.needs());
        options.answer_tag = self.answer_tag.as_deref().map(|tag| tag.trim_matches(['<', '>']).to_owned());
        options.predictions_offset = self.predictions_offset;
        input::ask_for_groups(self.by.as_deref(), &mut options);
        // A file that is named twice is still read once, if a flag says which of its columns has the predictions.
        let is_beside = |path: &&PathBuf| {
            self.predictions_column.is_some() && input::includes(&self.file, path) && self.file.is_file()
        };
        let Some(path) = self.predictions.as_ref().filter(|path| !is_beside(path)) else {
            options.predictions = Predictions::Beside;
            options.predictions_column.clone_from(&self.predictions_column);
            return input::open_for(&job.needs(), &self.file, &options, false, console);
        };
        options.predictions = Predictions::Elsewhere;
        let mut reader = input::open_for(&job.needs(), &self.file, &options, false, console)?;
        let mut options = reader.options_for_predictions();
        options.predictions_column.clone_from(&self.predictions_column);
        reader.join_predictions(input::open(path, &options, console)?);
        Ok(reader)
    }
}
