use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use bitdoku::Status;
use bitdoku::dataset::{Batch, ReadOptions, Reader, Record};
use bitdoku::logic::{Ending, Explainer, Explanation};
use bitdoku::sized::Board;
use bitdoku::unstable::Puzzle;
use bitdoku::unstable::explain_puzzles;
use clap::{Args, ValueEnum, value_parser};
use serde::Serialize;

use super::Finish;
use crate::console::Console;
use crate::input::{self, Inputs, Needs};
use crate::output::{Destination, Output, OutputArg};
use crate::render::explanation;
use crate::stream::{Tally, with_puzzles};

/// A path takes a hundred times the room of its puzzle.
const BATCH_SIZE: usize = 64;
/// With nested chains it takes some megabytes.
const NESTED_BATCH_SIZE: usize = 4;

/// Solve each puzzle as a person would, easiest step first, and say why each step holds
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
    /// Write a page that shows the steps of the first puzzle on a board
    #[arg(long, value_name = "FILE", conflicts_with_all = ["format", "output"])]
    html: Option<PathBuf>,
    /// Numbered steps in words, or an object for each puzzle
    #[arg(short, long, value_enum, default_value_t = Style::Text)]
    format: Style,
    #[command(flatten)]
    output: OutputArg,
    #[command(flatten)]
    inputs: Inputs,
}

#[derive(Clone, Copy, ValueEnum)]
enum Style {
    Text,
    Jsonl,
}

#[derive(Serialize)]
struct Explained<'a> {
    line: u64,
    puzzle: Option<String>,
    #[serde(flatten)]
    explanation: &'a Explanation,
}

/// What the puzzles of a batch came to.
#[derive(Default)]
struct Written {
    text: String,
    tally: Tally,
    mistaken: u64,
    stopped_short: u64,
}

impl Explain {
    pub fn run(self, console: &mut Console) -> Result<Finish> {
        let sources = self.inputs.sources()?.and(self.from.as_deref());
        let output = Output::open(Destination::Report(self.html.as_deref().unwrap_or(self.output.path())), &sources)?;
        let explainer = self.explainer(console)?;
        if self.html.is_some() {
            self.write_page(&explainer, output, console)
        } else {
            self.write_all(&explainer, output, console)
        }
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

    fn open(&self, path: &Path, mut options: ReadOptions, console: &mut Console) -> Result<Reader> {
        options.candidates = true;
        let reader = input::open(path, &options, console)?;
        Needs::Classic("explain").check(&reader)?;
        Ok(reader)
    }

    fn write_all(&self, explainer: &Explainer, mut output: Output, console: &mut Console) -> Result<Finish> {
        let mut options = self.inputs.read.options();
        options.batch_size = Some(if self.nested { NESTED_BATCH_SIZE } else { BATCH_SIZE });
        options.waits = output.is_file;
        let mut total = Tally::default();
        let mut mistaken = 0;
        let mut stopped_short = 0;
        for path in self.inputs.paths()? {
            let reader = self.open(path, options.clone(), console)?;
            console.track(input::size(path), self.output.is_stdout());
            reader.process(
                |batch| (self.write_batch(explainer, &batch), batch),
                |(written, batch)| {
                    let written = written?;
                    total.absorb(written.tally, batch.name(), console);
                    mistaken += written.mistaken;
                    stopped_short += written.stopped_short;
                    console.advance(batch.progress(), batch.puzzles().len());
                    output.write(written.text)
                },
            )?;
        }
        output.finish()?;
        if self.hint && self.from.is_none() && total.not_unique() > 0 {
            console.remark("for a game in progress, add --from and the original puzzle, and a wrong entry is named");
        }
        console.summarise(
            total.counts().into_iter().chain([(mistaken, Ending::Mistaken.name()), (stopped_short, "stopped short")]),
        );
        Ok(Finish::with_findings(total.not_unique() + mistaken + stopped_short))
    }

    fn write_batch(&self, explainer: &Explainer, batch: &Batch) -> Result<Written> {
        let mut written = Written::default();
        let explanations = with_puzzles!(batch, |puzzles| explain_puzzles(explainer, puzzles));
        for (index, explanation) in explanations.iter().enumerate() {
            if let Some(cause) = why_short(explanation.ending) {
                written.stopped_short += 1;
                written.tally.report(batch, index, || cause.to_owned());
            }
            match explanation.ending {
                Ending::Stuck | Ending::Exhausted => {}
                Ending::Mistaken => written.mistaken += 1,
                Ending::Unrated(status) => written.tally.add(status, batch, index),
                _ => written.tally.add(Status::Unique, batch, index),
            }
            let Record { line, puzzle, .. } = batch.record(index);
            let puzzle = Board::of(puzzle).ok();
            written.text += &match self.format {
                Style::Text => self.in_words(&format!("{}:{line}", batch.name()), puzzle.as_deref(), explanation),
                Style::Jsonl => {
                    let puzzle = puzzle.map(|puzzle| puzzle.to_string());
                    serde_json::to_string(&Explained { line, puzzle, explanation })? + "\n"
                }
            };
        }
        Ok(written)
    }

    /// The puzzle and its steps, or else the mistakes that come before anything else.
    fn in_words(&self, place: &str, puzzle: Option<&Board>, explanation: &Explanation) -> String {
        let heading: String = if explanation.mistakes.is_empty() {
            // Of a puzzle of candidates only the clues are given, since all 729 would not fit a line.
            let spell = |&digit: &u8| if digit == 0 { '.' } else { char::from(b'0' + digit) };
            let cells: String = puzzle.map_or(&[][..], Board::digits).iter().map(spell).collect();
            format!("{place}: {cells}\n")
        } else {
            explanation.mistakes.iter().map(|mistake| format!("{place}: {mistake}\n")).collect()
        };
        format!("{heading}{}\n\n", explanation::text(explanation, self.hint))
    }

    fn write_page(&self, explainer: &Explainer, output: Output, console: &mut Console) -> Result<Finish> {
        let paths = self.inputs.paths()?;
        let reader = self.open(paths[0], self.inputs.read.options(), console)?;
        let name = reader.name().to_owned();
        let mut batches = reader.filter(|batch| !batch.as_ref().is_ok_and(|batch| batch.puzzles().is_empty()));
        let Some(batch) = batches.next().transpose()? else { bail!("{name}: there is no puzzle") };
        if batch.puzzles().len() > 1 || paths.len() > 1 || batches.next().is_some() {
            console.note(format_args!("{name}: the page has only the first puzzle"));
        }
        let explanation = with_puzzles!(batch, |puzzles| explain_puzzles(explainer, &puzzles[..1])).remove(0);
        let record = batch.record(0);
        let place = if input::is_typed(paths[0]) { name } else { format!("{}:{}", batch.name(), record.line) };
        let Some(start) = &explanation.start else {
            explanation.mistakes.iter().for_each(|mistake| console.note(format_args!("{place}: {mistake}")));
            let flaw = record.flaw().filter(|_| explanation.mistakes.is_empty());
            let cause = flaw.map_or(explanation.ending.to_string(), |flaw| format!("{flaw}."));
            console.note(format_args!("{place}: {cause} No page was written."));
            return Ok(Finish::Findings);
        };
        output.finish_with(explanation::page(&place, start, &explanation))?;
        console.summarise_inputs();
        let Some(cause) = why_short(explanation.ending) else { return Ok(Finish::Clean) };
        console.note(format_args!("{place}: {cause}"));
        Ok(Finish::Findings)
    }
}

/// What to say of an explanation that ends before it has done what was asked.
fn why_short(ending: Ending) -> Option<&'static str> {
    match ending {
        Ending::Stuck => Some("the explanation stops short, since it needs nested chains; add --nested"),
        Ending::Exhausted => Some("the explanation stops short, even with --nested"),
        _ => None,
    }
}
