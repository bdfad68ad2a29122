//! A board in a terminal, still or animated.

use std::io::{self, IsTerminal, Write};
use std::time::{Duration, Instant};

use bitdoku::{Cell, Grid, Puzzle, Symbols};
use clap::builder::styling::{AnsiColor, Style};

use super::playback::{Origin, Playback, Trace};
use crate::measure::cost::Work;

const FRAME_TIME: Duration = Duration::from_millis(16);

/// A puzzle with its solution, if it has one, filled in.
pub fn draw_solved(puzzle: Puzzle, solution: Option<Puzzle>) -> String {
    let cell = |(&clue, &digit): (&u8, &u8)| (digit, if clue == 0 { Origin::Deduced } else { Origin::Given });
    draw_cells(puzzle.symbols(), puzzle.digits().iter().zip(solution.unwrap_or(puzzle).digits()).map(cell))
}

fn draw(board: &Playback) -> String {
    let cell = |cell: Cell| board.cell(cell).map_or((0, Origin::Given), |(digit, origin)| (digit.get(), origin));
    draw_cells(Symbols::default(), Cell::all().map(cell))
}

/// Digits in colour, with 0 for a blank. `anstream` strips the colour where it is not wanted.
fn draw_cells(symbols: Symbols, cells: impl Iterator<Item = (u8, Origin)>) -> String {
    let side = symbols.size().side();
    let (box_rows, box_columns) = symbols.size().box_shape();
    let width = symbols.spell(side as u8).len();
    let rule = format!("+{}", "-".repeat(1 + box_columns * (width + 1))).repeat(box_rows) + "+\n";
    let mut text = String::new();
    for (index, (digit, origin)) in cells.enumerate() {
        if index % (side * box_rows) == 0 {
            text += &rule;
        }
        if index % box_columns == 0 {
            text += "| ";
        }
        let (style, mark) = if digit == 0 { (Style::new(), "") } else { look(origin) };
        text += &format!(
            "{style}{:>width$}{mark}{style:#}{}",
            symbols.spell(digit),
            if mark.is_empty() { " " } else { "" }
        );
        if index % side == side - 1 {
            text += "|\n";
        }
    }
    text + &rule
}

/// Guesses and backtracks have a mark as well as a colour.
fn look(origin: Origin) -> (Style, &'static str) {
    match origin {
        Origin::Given => (AnsiColor::Green.on_default(), ""),
        Origin::Deduced => (AnsiColor::Blue.on_default(), ""),
        Origin::Guessed => (AnsiColor::Yellow.on_default(), "?"),
        Origin::Retracted => (AnsiColor::Red.on_default(), "!"),
    }
}

/// Animates a trace on a terminal, or else lists its steps.
///
/// It changes no terminal mode and writes each frame whole, so Ctrl-C has nothing to restore.
pub fn replay(puzzle: Grid, trace: &Trace, steps_per_second: f64) -> io::Result<()> {
    let mut board = Playback::new(puzzle);
    let mut work = Work::default();
    let out = io::stdout().lock();
    let is_terminal = out.is_terminal();
    let has_colours = anstream::AutoStream::choice(&out) != anstream::ColorChoice::Never;
    // The cursor must move even without colours. This also turns on a Windows console's escape sequences.
    let mut out = anstream::AutoStream::always(out);
    let paint = |board: &Playback| {
        if has_colours { draw(board) } else { anstream::adapter::strip_str(&draw(board)).to_string() }
    };
    let start = Instant::now();
    let mut last_frame = None::<Instant>;
    let mut height = 0;
    for (number, &step) in (1..).zip(&trace.steps) {
        let words = board.apply(step);
        work.count(step);
        if !is_terminal {
            writeln!(out, "{number}. {words}")?;
            continue;
        }
        std::thread::sleep(
            Duration::from_secs_f64((number - 1) as f64 / steps_per_second).saturating_sub(start.elapsed()),
        );
        if number == trace.steps.len() || last_frame.is_none_or(|last| last.elapsed() >= FRAME_TIME) {
            let engine = trace.engine;
            let total = trace.steps.len();
            let guesses = work.guesses;
            let backtracks = work.backtracks;
            let frame = format!(
                "{}{engine}, step {number} of {total}\nguesses (?) {guesses}, backtracks (!) {backtracks}\n{words}\n",
                paint(&board)
            );
            let rewind = if height == 0 { String::new() } else { format!("\x1b[{height}F") };
            out.write_all(format!("{rewind}{}", frame.replace('\n', "\x1b[K\n")).as_bytes())?;
            last_frame = Some(Instant::now());
            height = frame.lines().count();
        }
    }
    writeln!(out, "{}{}", if height == 0 { paint(&board) } else { String::new() }, trace.ending())
}
