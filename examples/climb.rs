//! Attacks the engines' cure for tails: changes a board a clue at a time, towards the longest search.
//!
//! Usage: `cargo run --release --example climb -- ENGINE MODE SECONDS [FILE]`. `ENGINE` may also be a size, such as
//! `16x16`. `MODE` is `unique`, `first`, `count`, `limited` or, at 9x9, `lanes`. `FILE` has boards to start from, one to a
//! line. Prints the worst board found, and its time.

use std::error::Error;
use std::hash::{BuildHasher, RandomState};
use std::time::{Duration, Instant};

use bitdoku::{Board, Engine, Generator, Puzzles, Size, Solver, Symbols};

/// Steps without a gain, after which a climb starts again elsewhere.
const STALE_STEPS: u32 = 1500;

fn search(solver: Solver, mode: &str, board: &Board) -> Duration {
    let puzzles = &Puzzles::from(board.view());
    let start = Instant::now();
    match mode {
        "first" => drop(solver.first(true).solve_column(puzzles)),
        "count" => drop(solver.count_column(puzzles, 100)),
        "limited" => drop(solver.max_guesses(1_000_000).solve_column(puzzles)),
        "lanes" => drop(solver.solve_all_with_effort(puzzles.grids())),
        _ => drop(solver.solve_column(puzzles)),
    }
    start.elapsed()
}

/// The board with up to three clues taken out or put in. No two of its clues clash.
fn neighbour(mut board: Board, below: &mut impl FnMut(usize) -> usize) -> Board {
    for _ in 0..=below(3) {
        let mut digits = board.view().digits().to_vec();
        let is_removal = below(2) == 0;
        let cells: Vec<usize> = (0..digits.len()).filter(|&cell| (digits[cell] != 0) == is_removal).collect();
        let Some(&cell) = cells.get(below(cells.len().max(1))) else { continue };
        digits[cell] = if is_removal { 0 } else { 1 + below(board.view().size().side()) as u8 };
        if let Ok(changed) = Board::from_digits(&digits, board.view().symbols())
            && changed.view().violations() == 0
        {
            board = changed;
        }
    }
    board
}

fn starts(size: Size, file: Option<&String>) -> Result<Vec<Board>, Box<dyn Error>> {
    if let Some(path) = file {
        let text = std::fs::read_to_string(path)?;
        return Ok(text.lines().filter_map(|line| line.get(..size.cells())?.parse().ok()).collect());
    }
    if size == Size::CLASSIC {
        return Ok(Generator::new(0).generate(0..100).into_iter().map(Board::from).collect());
    }
    Ok(vec![Board::from_digits(&vec![0; size.cells()], Symbols::usual(size))?])
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [engine, mode, seconds, file @ ..] = &arguments[..] else {
        return Err("usage: climb ENGINE MODE SECONDS [FILE]".into());
    };
    let (size, engine) = match engine.parse() {
        Ok(size) => (size, Engine::default()),
        Err(_) => (Size::CLASSIC, engine.parse()?),
    };
    let solver = Solver::new().engine(engine);
    let end = Instant::now() + Duration::from_secs(seconds.parse()?);
    let starts = starts(size, file.first())?;
    let random = RandomState::new();
    let mut draws = 0_u64;
    let mut below = |bound: usize| {
        draws += 1;
        random.hash_one(draws) as usize % bound
    };
    let mut worst = (Duration::ZERO, String::new());
    while Instant::now() < end && !starts.is_empty() {
        let mut here = starts[below(starts.len())].clone();
        let mut longest = Duration::ZERO;
        let mut idle = 0;
        while idle < STALE_STEPS && Instant::now() < end {
            let next = neighbour(here.clone(), &mut below);
            // A gain is timed again, so that a pause of the machine is not taken for one.
            let times: Vec<_> =
                (0..3).map(|_| search(solver, mode, &next)).take_while(|&time| time > longest).collect();
            idle += 1;
            if let [first, second, third] = times[..] {
                here = next;
                longest = first.min(second).min(third);
                idle = 0;
            }
        }
        worst = worst.max((longest, here.to_string()));
    }
    println!("{} {:.1} ms", worst.1, worst.0.as_secs_f64() * 1e3);
    Ok(())
}
