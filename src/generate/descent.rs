//! Finding a puzzle on a pattern: change one clue at a time, towards fewer solutions.
//!
//! ```text
//! queue = [a random solution, cut down to the pattern]
//! repeat, up to a budget
//!     take the grid with the fewest solutions from the queue
//!     count the solutions of each new grid that differs from it in one digit, and queue those that have any
//! ```
//!
//! No grid is taken twice, so a local minimum cannot trap the search. Counts do not depend on the engine or the CPU,
//! and so neither does the result.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};

use super::fill::random_solution;
use super::pattern::Pattern;
use crate::puzzle::{CellSet, Digit, Grid};
use crate::solver::{Count, Solver};
use crate::util::Random;

/// How many random grids a search starts from.
const STARTS: usize = 8;
/// The steps after which a search is given up. By then it is likely to be stuck among grids with a few solutions.
const MOST_STEPS: u64 = 1000;
/// Each step is a *try*, and so is counting this many solutions, which takes about as long.
const SOLUTIONS_PER_TRY: u64 = 1000;
/// The tries after which a search is given up. They take about a second.
const MOST_TRIES: u64 = 10_000;
/// Solutions are counted up to this. It takes too long to tell larger numbers apart.
const MOST_SOLUTIONS: u64 = 5000;
/// A grid's solutions are counted only up to this many more than its parent has. One with so many is unpromising,
/// whatever its exact number.
const MOST_WORSENING: u64 = 4;
/// While there are more solutions than this, many changes help, and a step tries only `FEW_CHANGES` of them.
const FAR_FROM_UNIQUE: u64 = 20;
const FEW_CHANGES: usize = 8;

/// Searches from a random start for a puzzle with one solution that `fits`. Also returns the tries that it took.
pub(super) fn descend(pattern: Pattern, random: &mut Random, fits: impl Fn(&Grid) -> bool) -> (Option<Grid>, u64) {
    let solver = Solver::new().confined();
    let mut seen = HashSet::new();
    let mut queue = BinaryHeap::new();
    let mut grids: Vec<Grid> = (0..STARTS).map(|_| cut_down(random_solution(random), pattern)).collect();
    let mut limit = MOST_SOLUTIONS;
    let mut solutions_counted = 0;
    let mut tries = 0;
    for step in 1..=MOST_STEPS {
        tries = step + solutions_counted / SOLUTIONS_PER_TRY;
        grids.retain(|&grid| seen.insert(grid));
        for (&grid, count) in grids.iter().zip(solver.count_all(&grids, limit)) {
            match count {
                Count::Exactly(1) if fits(&grid) => return (Some(grid), tries),
                Count::Exactly(count @ 1..) | Count::AtLeast(count) => {
                    solutions_counted += count;
                    // A random number breaks ties. Without it, the order of the cells would.
                    queue.push(Reverse((count, random.next(), grid)));
                }
                _ => {}
            }
        }
        let Some(Reverse((count, _, best))) = queue.pop().filter(|_| tries < MOST_TRIES) else { break };
        limit = (count + MOST_WORSENING).min(MOST_SOLUTIONS);
        grids = changes(&best, pattern);
        if count > FAR_FROM_UNIQUE {
            random.shuffle(&mut grids);
            grids.truncate(FEW_CHANGES);
        }
    }
    (None, tries)
}

fn cut_down(mut solution: Grid, pattern: Pattern) -> Grid {
    (CellSet::ALL - pattern.0).for_each(|cell| solution.set(cell, None));
    solution
}

/// The grids in which one clue has another digit that does not clash.
fn changes(grid: &Grid, pattern: Pattern) -> Vec<Grid> {
    let mut grids = Vec::new();
    for cell in pattern.0 {
        let mut without = *grid;
        without.set(cell, None);
        let other_digits = without.candidates(cell) & !grid.get(cell).map_or(0, Digit::mask);
        grids.extend(Digit::each(other_digits).map(|digit| without.with(cell, digit)));
    }
    grids
}
