use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, ensure};
use bitdoku::Puzzle;
use bitdoku::dataset::{Batch, Format, ReportFormat};
use bitdoku::jobs::{ExplainJob, Job};
use bitdoku::logic::{Explainer, Explanation};
use clap::{Args, value_parser};

use super::Finish;
use crate::console::{Account, Console};
use crate::input;
use crate::output::{Destination, Output};
use crate::pick::Picked;
use crate::render::explanation;
use crate::stream::Files;

/// Solve each puzzle as a person would, easiest step first, and say why each step holds
///
/// As a table, the columns are line, puzzle, status and steps.
#[derive(Args)]
#[command(after_help = "Example:\n  bitdoku explain puzzles.txt --hint")]
pub struct Explain {
    /// Stop after this many steps
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    steps: Option<u32>,
    /// Stop after the next step that places a digit
    #[arg(long)]
    hint: bool,
    /// The input is a game in progress that began as this puzzle; name its wrong entries first
    #[arg(long, value_name = "FILE|PUZZLE")]
    from: Option<PathBuf>,
    /// Go on with nested chains where the other techniques run out
    #[arg(long)]
    nested: bool,
    /// Explain only the first puzzle at or after this line
    #[arg(short, long, value_name = "N", conflicts_with_all = ["format", "keep_columns", "brief"])]
    line: Option<u64>,
    /// Write a page that shows the steps of one puzzle on a board, as -o FILE.html does
    #[arg(long, value_name = "FILE", conflicts_with_all = ["format", "output", "keep_columns", "brief"])]
    html: Option<PathBuf>,
    /// Numbered steps in words, or every column [default: as the output is named]
    #[arg(short, long, value_parser = ["text", "jsonl", "csv", "tsv"])]
    format: Option<String>,
    /// In a table, give each step as [technique, placements, removals], without words or chains
    #[arg(long)]
    brief: bool,
    #[command(flatten)]
    files: Files,
}

impl Explain {
    pub fn run(self, console: &mut Console) -> Result<Finish> {
        let job = ExplainJob { explainer: self.explainer(console)?, is_brief: self.brief };
        let path = self.html.as_deref().unwrap_or(self.files.output.path());
        let sources = self.files.inputs.sources()?.and(self.from.as_deref());
        let finish = if self.wants_table() {
            ensure!(
                !self.wants_text() && self.line.is_none(),
                "--format text and --line give words, which are no table"
            );
            sources.refuse_loss(path, self.files.keep_columns)?;
            self.files.run(&job, self.table_format(), false, console)?
        } else {
            let format = self.report_format()?;
            let output = Output::open(Destination::Report(path, format), &sources)?;
            if format == ReportFormat::Html || self.line.is_some() {
                self.write_one(&job, format, output, console)?
            } else {
                self.write_all(&job, output, console)?
            }
        };
        self.advise(console);
        Ok(finish)
    }

    fn wants_text(&self) -> bool {
        self.format.as_deref() == Some("text")
    }

    fn table_format(&self) -> Option<Format> {
        self.format.as_deref()?.parse().ok()
    }

    fn wants_table(&self) -> bool {
        let is_named_table = matches!(self.files.output.table_format(None), Ok(Some(_)));
        self.files.keep_columns || self.table_format().is_some() || (is_named_table && !self.wants_text())
    }

    fn report_format(&self) -> Result<ReportFormat> {
        ensure!(!self.brief, "--brief shortens the steps of a table; add --format jsonl");
        if self.html.is_some() {
            return Ok(ReportFormat::Html);
        }
        self.files.output.report_format(self.wants_text().then_some(ReportFormat::Text), &[ReportFormat::Html])
    }

    fn explainer(&self, console: &mut Console) -> Result<Explainer> {
        let most_steps = self.steps.map_or(usize::MAX, |steps| steps as usize);
        let explainer = Explainer::new().most_steps(most_steps).hint(self.hint).nested(self.nested);
        let Some(source) = &self.from else { return Ok(explainer) };
        let original = input::only_grid(source, console).context("--from")?;
        explainer
            .original(&original)
            .map_err(|status| anyhow!("--from needs a puzzle with one solution, and this one is {status}"))
    }

    fn advise(&self, console: &Console) {
        let stopped_short = console.count_of(ExplainJob::STOPPED_SHORT);
        if stopped_short > 0 && !self.nested {
            console.note("where an explanation stops short, add --nested");
        }
        if self.hint && self.from.is_none() && console.total.failures > stopped_short {
            console.remark("for a game in progress, add --from and the original puzzle, and a wrong entry is named");
        }
    }

    fn write_all(&self, job: &ExplainJob, mut output: Output, console: &mut Console) -> Result<Finish> {
        let mut options = self.files.inputs.read.options_for(&job.needs());
        options.waits = output.is_file();
        let work = |batch: Batch| {
            let puzzles = &batch.records.puzzles;
            let explanations = job.explainer.explain_column(puzzles);
            let mut text = String::new();
            for ((line, puzzle), explanation) in batch.lines().iter().zip(puzzles.rows()).zip(&explanations) {
                text += &self.in_words(&format!("{}:{line}", batch.name()), puzzle.ok(), explanation);
            }
            (text, Account::new(&batch, ExplainJob::tally(puzzles, &explanations)))
        };
        for path in self.files.inputs.paths()? {
            let reader = input::open_for(&job.needs(), path, &options, self.files.output.is_stdout(), console)?;
            reader.process(work, |(text, account)| {
                console.absorb(account);
                output.write(text)
            })?;
        }
        output.finish()?;
        Ok(console.conclude())
    }

    /// The puzzle and its steps, or else the mistakes that come before anything else.
    fn in_words(&self, place: &str, puzzle: Option<Puzzle>, explanation: &Explanation) -> String {
        let heading: String = if explanation.mistakes.is_empty() {
            // Of a puzzle of candidates only the clues are given, since all 729 would not fit a line.
            let spell = |&digit: &u8| if digit == 0 { '.' } else { char::from(b'0' + digit) };
            let cells: String = puzzle.map_or(&[][..], Puzzle::digits).iter().map(spell).collect();
            format!("{place}: {cells}\n")
        } else {
            explanation.mistakes.iter().map(|mistake| format!("{place}: {mistake}\n")).collect()
        };
        format!("{heading}{}\n\n", explanation::text(explanation, self.hint))
    }

    fn write_one(
        &self,
        job: &ExplainJob,
        format: ReportFormat,
        output: Output,
        console: &mut Console,
    ) -> Result<Finish> {
        let paths = self.files.inputs.paths()?;
        let reader = input::open(paths[0], &self.files.inputs.read.options(), console)?;
        input::require(&job.needs(), &reader)?;
        let mut picked = Picked::from(reader, self.line, input::is_typed(paths[0]))?;
        picked.is_one_of_several |= paths.len() > 1;
        picked.announce(self.line, console);
        let explanations = job.explainer.explain_column(&picked.puzzles);
        console.total = ExplainJob::tally(&picked.puzzles, &explanations);
        for (_, message) in &console.total.messages {
            console.note(format_args!("{}: {message}", picked.place));
        }
        let explanation = &explanations[0];
        if format == ReportFormat::Html {
            for mistake in &explanation.mistakes {
                console.note(format_args!("{}: {mistake}", picked.place));
            }
            output.finish_with(explanation::page(&picked, job.explainer.original_puzzle(), explanation))?;
        } else {
            output.finish_with(self.in_words(&picked.place, picked.puzzles.row(0).ok(), explanation))?;
        }
        console.summarise_inputs();
        Ok(Finish::with_findings(console.total.failures))
    }
}
