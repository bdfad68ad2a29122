//! Attacks the engines' cure for tails: changes a grid a clue at a time, towards the longest search.
//!
//! Usage: `cargo run --release --example climb -- ENGINE MODE SECONDS [FILE]`. `MODE` is `unique`, `first`, `count`,
//! `limited` or `lanes`. `FILE` has grids to start from, one to a line. Prints the worst grid found, and its time.

use std::error::Error;
use std::hash::{BuildHasher, RandomState};
use std::time::{Duration, Instant};

use bitdoku::{Cell, Digit, Generator, Grid, Solver};

/// Steps without a gain, after which a climb starts again elsewhere.
const STALE_STEPS: u32 = 1500;

fn search(solver: Solver, mode: &str, grid: &Grid) -> Duration {
    let start = Instant::now();
    match mode {
        "first" => drop(solver.first(true).solve(grid)),
        "count" => drop(solver.count(grid, 100)),
        "limited" => drop(solver.max_guesses(1_000_000).solve_all_with_effort(&[*grid])),
        "lanes" => drop(solver.solve_all_with_effort(&[*grid])),
        _ => drop(solver.solve(grid)),
    }
    start.elapsed()
}

fn neighbour(mut grid: Grid, below: &mut impl FnMut(usize) -> usize) -> Grid {
    for _ in 0..=below(3) {
        let is_removal = below(2) == 0 && grid.clue_count() > 0;
        let cells: Vec<Cell> = Cell::all().filter(|&cell| grid.get(cell).is_some() == is_removal).collect();
        let Some(&cell) = cells.get(below(cells.len().max(1))) else { continue };
        let digit = Digit::new(1 + below(9) as u8).filter(|&digit| grid.can_place(cell, digit));
        grid.set(cell, digit);
    }
    grid
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [engine, mode, seconds, file @ ..] = &arguments[..] else {
        return Err("usage: climb ENGINE MODE SECONDS [FILE]".into());
    };
    let solver = Solver::new().engine(engine.parse()?);
    let end = Instant::now() + Duration::from_secs(seconds.parse()?);
    let starts: Vec<Grid> = match file.first() {
        Some(path) => std::fs::read_to_string(path)?.lines().filter_map(|line| line.get(..81)?.parse().ok()).collect(),
        None => Generator::new(0).generate(0..100),
    };
    let random = RandomState::new();
    let mut draws = 0_u64;
    let mut below = |bound: usize| {
        draws += 1;
        random.hash_one(draws) as usize % bound
    };
    let mut worst = (Duration::ZERO, Grid::EMPTY);
    while Instant::now() < end && !starts.is_empty() {
        let mut here = (Duration::ZERO, starts[below(starts.len())]);
        let mut idle = 0;
        while idle < STALE_STEPS && Instant::now() < end {
            let next = neighbour(here.1, &mut below);
            // A gain is timed again, so that a pause of the machine is not taken for one.
            let time =
                (0..3).map(|_| search(solver, mode, &next)).take_while(|&time| time > here.0).collect::<Vec<_>>();
            match time.iter().min().filter(|_| time.len() == 3) {
                Some(&time) => (here, idle) = ((time, next), 0),
                None => idle += 1,
            }
        }
        worst = worst.max(here);
    }
    println!("{} {:.1} ms", worst.1, worst.0.as_secs_f64() * 1e3);
    Ok(())
}
