use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use bitdoku::dataset::ReportFormat;
use bitdoku::jobs::{Needs, Sizes, Tally};
use bitdoku::{Engine, Puzzles, Solver, Status, sheet};
use clap::Args;

use super::{Finish, MOST_ON_A_SHEET};
use crate::args::{one_of, positive};
use crate::console::{Account, Console};
use crate::input::{self, ReadArgs};
use crate::output::{Destination, Output};
use crate::pick::Picked;
use crate::render::playback::Trace;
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
    #[arg(short, long, default_value = "fast", value_parser = one_of::<Engine>(&["slow", "fast"]))]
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
        let open = |path: &PathBuf| Output::open(Destination::Report(path, ReportFormat::Html), &sources);
        if let Some(path) = &self.sheet {
            return self.write_sheet(open(path)?, console);
        }
        let page = self.html.as_ref().map(open).transpose()?;
        let reader = input::open(&self.source, &self.read.options(), console)?;
        if self.replay || page.is_some() {
            input::require(&Needs::new("a replay", Sizes::Classic), &reader)?;
        }
        let picked = Picked::from(reader, self.line, input::is_typed(&self.source))?;
        picked.announce(self.line, console);
        console.summarise_inputs();
        let puzzles = picked.puzzles.without_candidates();
        let (Ok(puzzle), None) = (puzzles.row(0), puzzles.flaw(0)) else {
            let flaw = format!("{}: {}", picked.place, puzzles.flaw(0).unwrap_or_default());
            console.note(&flaw);
            // An old page must not pass for this puzzle's.
            if let Some(output) = page {
                output.finish_with(page::page("An invalid puzzle", &page::notice(&flaw)))?;
            }
            return Ok(Finish::Findings);
        };
        if let Some((output, grid)) = page.zip(puzzle.grid()) {
            let traces = [Engine::Slow, Engine::Fast].map(|engine| Trace::record(engine, &grid));
            output.finish_with(page::replay(&picked.place, grid, &traces))?;
        }
        let solved = Solver::new().engine(Engine::Fast).solve_column(&puzzles);
        let solution = solved.solutions.row(0).ok();
        if let Some(grid) = puzzle.grid()
            && self.replay
        {
            console.watchdog.pause();
            board::replay(grid, &Trace::record(self.engine, &grid), self.speed)?;
        } else if self.html.as_ref().is_none_or(|path| path != "-") {
            let drawing = board::draw_solved(puzzle, solution) + solved.statuses[0].sentence();
            writeln!(anstream::stdout(), "{}", drawing.trim_end())?;
        }
        Ok(Finish::with_findings(solution.is_none().into()))
    }

    fn write_sheet(&self, output: Output, console: &mut Console) -> Result<Finish> {
        let reader = input::open(&self.source, &self.read.options(), console)?;
        input::require(&Needs::new("a sheet", Sizes::Classic), &reader)?;
        let name = reader.name().to_owned();
        let mut batches = Vec::new();
        let mut puzzles = Puzzles::default();
        for batch in reader {
            let batch = batch?;
            batch.records.puzzles.rows().for_each(|row| puzzles.push(row));
            ensure!(puzzles.len() as u64 <= MOST_ON_A_SHEET, "{name}: a sheet holds {MOST_ON_A_SHEET} puzzles at most");
            batches.push(batch);
        }
        ensure!(!puzzles.is_empty(), "{name}: there is no puzzle");
        let sheet = sheet(&puzzles);
        let mut rest = &sheet.statuses[..];
        for batch in &batches {
            let statuses = rest.split_off(..batch.len()).unwrap_or_default();
            let mut tally = Tally::of(&batch.records.puzzles.without_candidates(), statuses, &[]);
            for (row, status) in statuses
                .iter()
                .enumerate()
                .filter(|(_, status)| [Status::Multiple, Status::Unsolvable].contains(status))
            {
                tally.fail(row, format_args!("{} It is marked on the sheet.", status.sentence()));
            }
            console.absorb(Account::new(batch, tally));
        }
        output.finish_with(sheet.html)?;
        Ok(console.conclude())
    }
}
