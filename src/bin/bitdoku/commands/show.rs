use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use bitdoku::sized::{self, Board};
use bitdoku::unstable::Puzzle;
use bitdoku::{Engine, Grid, Solver, Status, sheet};
use clap::Args;

use super::{Finish, MOST_ON_A_SHEET};
use crate::args::{one_of, positive};
use crate::console::Console;
use crate::input::{self, Needs, ReadArgs};
use crate::output::{Destination, Output};
use crate::render::playback::Trace;
use crate::render::{board, page};
use crate::stream::Tally;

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
    /// Write all the puzzles as a sheet to print, with their ratings, and the solutions at the end
    #[arg(long, value_name = "FILE", conflicts_with_all = ["line", "replay", "html"])]
    sheet: Option<PathBuf>,
    #[command(flatten)]
    read: ReadArgs,
}

impl Show {
    pub fn run(self, console: &mut Console) -> Result<Finish> {
        let sources = self.read.sources(vec![&self.source]);
        let open = |path: &PathBuf| Output::open(Destination::Report(path), &sources);
        if let Some(path) = &self.sheet {
            return self.write_sheet(open(path)?, console);
        }
        let page = self.html.as_ref().map(open).transpose()?;
        let (name, puzzle) = self.find_puzzle(console)?;
        let puzzle = match puzzle {
            Ok(puzzle) => puzzle,
            Err(cause) => {
                console.note(format_args!("{name}: {cause}"));
                return Ok(Finish::Findings);
            }
        };
        let Some(grid) = puzzle.grid() else {
            let size = puzzle.size();
            ensure!(
                !self.replay && self.html.is_none(),
                "{name}: the puzzle is {size}, and --replay and --html take only 9x9"
            );
            let outcome = sized::solve_all(&Solver::new(), std::slice::from_ref(&puzzle)).remove(0);
            draw(&puzzle, outcome.solution.as_ref(), outcome.status)?;
            return Ok(Finish::with_findings(outcome.solution.is_none().into()));
        };
        if let Some(output) = page {
            let traces = [Engine::Slow, Engine::Fast].map(|engine| Trace::record(engine, &grid));
            output.finish_with(page::replay(&name, grid, &traces))?;
        }
        let outcome = Solver::new().engine(Engine::Fast).solve(&grid);
        if self.replay {
            console.watchdog.pause();
            board::replay(grid, &Trace::record(self.engine, &grid), self.speed)?;
        } else if self.html.as_ref().is_none_or(|path| path != "-") {
            draw(&puzzle, outcome.solution().copied().map(Board::from).as_ref(), outcome.status())?;
        }
        Ok(Finish::with_findings(outcome.solution().is_none().into()))
    }

    fn write_sheet(&self, output: Output, console: &mut Console) -> Result<Finish> {
        let reader = input::open(&self.source, &self.read.options(), console)?;
        Needs::Classic("show --sheet").check(&reader)?;
        let name = reader.name().to_owned();
        let mut batches = Vec::new();
        let mut puzzles = Vec::new();
        for batch in reader {
            let batch = batch?;
            puzzles.extend_from_slice(batch.puzzles());
            ensure!(puzzles.len() as u64 <= MOST_ON_A_SHEET, "{name}: a sheet holds {MOST_ON_A_SHEET} puzzles at most");
            batches.push(batch);
        }
        ensure!(!puzzles.is_empty(), "{name}: there is no puzzle");
        let sheet = sheet(&puzzles);
        let mut statuses = sheet.statuses.iter().copied();
        let mut total = Tally::default();
        for batch in &batches {
            let mut tally = Tally::default();
            for ((index, record), status) in batch.records().enumerate().zip(&mut statuses) {
                tally.add(status, batch, index);
                if matches!(status, Status::Multiple | Status::Unsolvable) {
                    console.complain(
                        batch.name(),
                        record.line,
                        format_args!("{} It is marked on the sheet.", status.sentence()),
                    );
                }
            }
            total.absorb(tally, batch.name(), console);
            console.advance(0, batch.puzzles().len());
        }
        output.finish_with(sheet.html)?;
        console.summarise(total.counts());
        Ok(Finish::with_findings(total.not_unique()))
    }

    /// What to call the puzzle, and the puzzle or what is wrong with it.
    fn find_puzzle(&self, console: &mut Console) -> Result<(String, Result<Board, String>)> {
        let text = self.source.to_string_lossy();
        let is_typed = input::is_typed(&self.source);
        let has_size = text.parse::<Board>().is_ok()
            || self.read.options().size.is_some()
            || self.read.options().symbols.is_some();
        if let Some(error) = text.parse::<Grid>().err().filter(|_| is_typed && !has_size) {
            return Ok(("the puzzle".to_owned(), Err(error.to_string())));
        }
        let reader = input::open(&self.source, &self.read.options(), console)?;
        let name = reader.name().to_owned();
        for batch in reader {
            let batch = batch?;
            if let Some(record) = batch.records().find(|record| is_typed || record.line >= self.line.unwrap_or(0)) {
                if self.line.is_none() && batch.puzzles().len() > 1 {
                    console.note(format_args!("{name}: showing the first puzzle; --line picks another"));
                }
                console.summarise_inputs();
                let puzzle = Board::of(record.puzzle).ok().filter(|_| record.flaw().is_none());
                let place = if is_typed { name } else { format!("{}:{}", batch.name(), record.line) };
                return Ok((place, puzzle.map(|puzzle| puzzle.into_owned()).ok_or(record.flaw().unwrap_or_default())));
            }
        }
        bail!("{name}: no puzzle at or after line {}", self.line.unwrap_or(1))
    }
}

fn draw(puzzle: &Board, solution: Option<&Board>, status: Status) -> std::io::Result<()> {
    let remark = match status {
        Status::Multiple => "This puzzle has multiple solutions.\n",
        Status::Unsolvable => "This puzzle has no solution.\n",
        _ => "",
    };
    write!(anstream::stdout(), "{}{remark}", board::draw_solved(puzzle, solution))
}
