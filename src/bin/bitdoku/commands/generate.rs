use anyhow::Result;
use bitdoku::{Difficulty, Generator, Solver, Symmetry, pipeline};
use clap::{Args, ValueEnum};

use super::Finish;
use crate::args::{SeedArg, one_of};
use crate::console::Console;
use crate::output::OutputArg;
use crate::stream::{PAIR_HEADER, write_pair};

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
    /// How to write each puzzle
    #[arg(short, long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    output: OutputArg,
}

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
enum Format {
    /// 81 cells, with dots for blanks
    #[default]
    Line,
    /// puzzle,solution
    Csv,
}

impl Generate {
    pub fn run(self, console: &mut Console) -> Result<Finish> {
        let generator = Generator::new(self.seed.seed).difficulty(self.difficulty).symmetry(self.symmetry);
        let mut output = self.output.open()?;
        output.write(if self.format == Format::Csv { PAIR_HEADER } else { "" })?;
        console.track(Some(self.count), self.output.is_stdout());

        let share = self.count.div_ceil(rayon::current_num_threads() as u64);
        let batch = if self.difficulty == Difficulty::Extreme { 1 } else { share.clamp(1024, 4096) };
        let batches =
            (0..self.count).step_by(batch as usize).map(|start| start..start.saturating_add(batch).min(self.count));
        pipeline(
            batches,
            |numbers| (numbers.clone(), self.format.write(&generator.generate(numbers))),
            |(done, text)| {
                console.advance(done.end, done.count());
                output.write(text)
            },
        )?;
        output.finish()?;
        console.summarise([]);
        Ok(Finish::Clean)
    }
}

impl Format {
    fn write(self, puzzles: &[bitdoku::Grid]) -> Vec<u8> {
        let mut text = Vec::new();
        match self {
            Format::Line => puzzles.iter().for_each(|puzzle| text.extend(puzzle.to_ascii().iter().chain(b"\n"))),
            Format::Csv => {
                for (puzzle, outcome) in puzzles.iter().zip(Solver::new().solve_all(puzzles)) {
                    write_pair(&mut text, puzzle, outcome.solution());
                }
            }
        }
        text
    }
}
