use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, bail};
use bitdoku::{Engine, Grid, Outcome, Solver};
use clap::Args;

use super::Finish;
use crate::args::{one_of, positive};
use crate::console::Console;
use crate::input::{self, ReadArgs};
use crate::output::{Output, refuse_inputs_as_reports};
use crate::render::playback::{Playback, Trace};
use crate::render::{board, page};

/// Draw a puzzle with its solution, or watch it being solved
#[derive(Args)]
#[command(after_help = "Example:\n  bitdoku show puzzles.txt --line 12 --replay --engine slow --speed 200")]
pub struct Show {
    /// A file, whose first puzzle is shown, or 81 cells; none, or -, is standard input
    #[arg(value_name = "FILE|PUZZLE", default_value = "-", hide_default_value = true)]
    source: PathBuf,
    /// Show the first puzzle at or after this line instead
    #[arg(short, long, value_name = "N")]
    line: Option<u64>,
    /// Animate the engine's steps; when piped, list them
    #[arg(short, long)]
    replay: bool,
    /// The engine to replay
    #[arg(short, long, default_value = "fast", value_parser = one_of(&[Engine::Slow, Engine::Fast], Engine::name))]
    engine: Engine,
    /// Steps per second of the replay
    #[arg(short, long, value_name = "N", default_value_t = 15.0, value_parser = positive)]
    speed: f64,
    /// Write a page that plays both engines side by side
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    #[command(flatten)]
    read: ReadArgs,
}

impl Show {
    pub fn run(self, console: &mut Console) -> Result<Finish> {
        refuse_inputs_as_reports(&[&self.source], &[self.html.as_deref()])?;
        let (name, puzzle) = self.find_puzzle(console)?;
        let puzzle =
            match puzzle.and_then(|puzzle| puzzle.first_clash().map_or(Ok(puzzle), |clash| Err(clash.to_string()))) {
                Ok(puzzle) => puzzle,
                Err(cause) => {
                    console.note(format_args!("{name}: {cause}"));
                    return Ok(Finish::Findings);
                }
            };
        if let Some(path) = &self.html {
            let traces = [Engine::Slow, Engine::Fast].map(|engine| Trace::record(engine, &puzzle));
            Output::open(path)?.finish_with(page::replay(&name, puzzle, &traces))?;
        }
        let outcome = Solver::new().engine(Engine::Fast).solve(&puzzle);
        if self.replay {
            board::replay(puzzle, &Trace::record(self.engine, &puzzle), self.speed)?;
        } else if self.html.as_ref().is_none_or(|path| path != "-") {
            let remark = match outcome {
                Outcome::Multiple(_) => "This puzzle has multiple solutions.\n",
                Outcome::Unsolvable => "This puzzle has no solution.\n",
                _ => "",
            };
            let board = Playback::solved(puzzle, outcome.solution().unwrap_or(&puzzle));
            write!(anstream::stdout(), "{}{remark}", board::draw(&board))?;
        }
        Ok(Finish::with_findings(outcome.solution().is_none().into()))
    }

    /// What to call the puzzle, and the puzzle or what is wrong with it.
    fn find_puzzle(&self, console: &mut Console) -> Result<(String, Result<Grid, String>)> {
        if input::is_typed(&self.source) {
            let typed = self.source.to_string_lossy().parse::<Grid>();
            return Ok(("the puzzle".to_owned(), typed.map_err(|error| error.to_string())));
        }
        let reader = input::open(&self.source, &self.read.options(), console)?;
        let name = reader.name().to_owned();
        for batch in reader {
            let batch = batch?;
            if let Some(record) = batch.records().find(|record| record.line >= self.line.unwrap_or(0)) {
                if self.line.is_none() && batch.puzzles().len() > 1 {
                    console.note(format_args!("{name}: showing the first puzzle; --line picks another"));
                }
                console.summarise_inputs();
                return Ok((
                    format!("{}:{}", batch.name(), record.line),
                    record.puzzle.copied().map_err(ToString::to_string),
                ));
            }
        }
        bail!("{name}: no puzzle at or after line {}", self.line.unwrap_or(1))
    }
}
