use std::ops::Range;

use anyhow::Result;
use bitdoku::dataset::write::{Format, Pair};
use bitdoku::{Difficulty, Generator, Solver, Symmetry, pipeline};
use clap::Args;

use super::Finish;
use crate::args::{SeedArg, one_of};
use crate::console::Console;
use crate::output::OutputArg;

/// Make puzzles that have exactly one solution
#[derive(Args)]
#[command(after_help = "Example:\n  bitdoku generate 1000 --seed 7 --difficulty hard --format csv -o hard.csv")]
pub struct Generate {
    /// How many puzzles
    #[arg(value_name = "N")]
    count: u64,
    #[command(flatten)]
    seed: SeedArg,
    /// easy: naked singles suffice; medium: needs hidden singles; hard: singles do not suffice; extreme: many guesses
    #[arg(short, long, default_value_t, value_parser = one_of(Difficulty::ALL, Difficulty::name))]
    difficulty: Difficulty,
    /// The pattern of the clues
    #[arg(long, default_value_t, value_parser = one_of(Symmetry::ALL, Symmetry::name))]
    symmetry: Symmetry,
    /// 81 cells with dots for blanks; puzzle,solution; the same as JSON Lines; or nine rows [default: line]
    #[arg(short, long, value_parser = one_of(Format::ALL, Format::name))]
    format: Option<Format>,
    #[command(flatten)]
    output: OutputArg,
}

impl Generate {
    pub fn run(self, console: &mut Console) -> Result<Finish> {
        let generator = Generator::new(self.seed.seed).difficulty(self.difficulty).symmetry(self.symmetry);
        let mut output = self.output.open()?;
        let encoder = output.begin::<Pair>(self.format, None)?;
        let has_solutions = matches!(self.format, Some(Format::Csv | Format::Jsonl)) || !output.is_text();
        console.track(Some(self.count), self.output.is_stdout());

        // The same for every thread count, so that a compressed file is too.
        let batch = if self.difficulty == Difficulty::Extreme { 1 } else { 2048 };
        let batches =
            (0..self.count).step_by(batch as usize).map(|start| start..start.saturating_add(batch).min(self.count));
        let work = |numbers: Range<u64>| {
            let puzzles = generator.generate(numbers.clone());
            let outcomes = Solver::new().solve_all(if has_solutions { &puzzles } else { &[] });
            let solution = |index: usize| outcomes.get(index)?.solution().copied();
            (
                numbers,
                encoder.encode(
                    puzzles.iter().enumerate().map(|(index, &puzzle)| Pair::new(Some(puzzle), solution(index))),
                ),
            )
        };
        pipeline(batches, work, |(done, chunk)| {
            console.advance(done.end, done.count());
            output.put(chunk?)
        })?;
        output.finish()?;
        console.summarise([]);
        Ok(Finish::Clean)
    }
}
