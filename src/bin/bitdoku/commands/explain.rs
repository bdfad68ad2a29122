use anyhow::Result;
use bitdoku::Status;
use bitdoku::dataset::{Batch, Record};
use bitdoku::logic::{Ending, Explanation};
use bitdoku::sized::Board;
use bitdoku::unstable::{Puzzle, explain_puzzles};
use clap::{Args, ValueEnum, value_parser};
use serde::Serialize;

use super::Finish;
use crate::console::Console;
use crate::input::{self, Inputs, Needs};
use crate::output::{OutputArg, refuse_inputs_as_reports};
use crate::stream::{Tally, with_puzzles};

/// A path takes a hundred times the room of its puzzle.
const BATCH_SIZE: usize = 64;

/// Solve each puzzle as a person would, easiest step first, and say why each step holds
#[derive(Args)]
#[command(after_help = "Example:\n  bitdoku explain puzzles.txt --steps 1")]
pub struct Explain {
    /// Stop after this many steps; 1 is a hint
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    steps: Option<u32>,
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

impl Explain {
    pub fn run(self, console: &mut Console) -> Result<Finish> {
        refuse_inputs_as_reports(&self.inputs.paths()?, &[Some(self.output.path())])?;
        let (mut output, mut options, mut total) = (self.output.open()?, self.inputs.read.options(), Tally::default());
        (options.batch_size, options.waits) = (Some(BATCH_SIZE), output.is_file);
        options.candidates = true;
        for path in self.inputs.paths()? {
            let reader = input::open(path, &options, console)?;
            Needs::Classic("explain").check(&reader)?;
            console.track(input::size(path), self.output.is_stdout());
            reader.process(
                |batch| (self.explain(&batch), batch),
                |(explained, batch)| {
                    let (text, tally) = explained?;
                    total.absorb(tally, batch.name(), console);
                    console.advance(batch.progress(), batch.puzzles().len());
                    output.write(text)
                },
            )?;
        }
        output.finish()?;
        console.summarise(total.counts());
        Ok(Finish::with_findings(total.not_unique()))
    }

    fn explain(&self, batch: &Batch) -> Result<(String, Tally)> {
        let name = batch.name();
        let (mut text, mut tally) = (String::new(), Tally::default());
        let most_steps = self.steps.map_or(usize::MAX, |steps| steps as usize);
        let explanations = with_puzzles!(batch, |puzzles| explain_puzzles(puzzles, most_steps));
        for (index, explanation) in explanations.iter().enumerate() {
            let Record { line, puzzle, .. } = batch.record(index);
            let puzzle = Board::of(puzzle).ok().map(|puzzle| puzzle.to_string());
            tally.add(
                if let Ending::Unrated(status) = explanation.ending { status } else { Status::Unique },
                batch,
                index,
            );
            text += &match self.format {
                Style::Text => format!("{name}:{line}: {}\n{explanation}\n\n", puzzle.unwrap_or_default()),
                Style::Jsonl => serde_json::to_string(&Explained { line, puzzle, explanation })? + "\n",
            };
        }
        Ok((text, tally))
    }
}
