//! An estimate of a number of solutions that is too large to count, by *stochastic enumeration*.
//!
//! ```text
//! level = [the puzzle], weight = 1
//! until every board of the level is solved
//!     pick a cell with few candidates; each board has a child for each digit that it allows there
//!     keep WIDTH of the children at random, and multiply the weight by (children / kept)
//!     place the singles in each, and drop those that die; the rest are the next level
//! total = weight * boards
//! ```
//!
//! The weight makes up exactly for the chance of being left out, so the total is unbiased. With a width of 1 this is
//! Knuth's estimate of a tree's size. A wider level seldom dies out, so its totals spread far less.

use std::fmt;

use crate::puzzle::Status;
use crate::puzzle::{Cell, CellSet, Digit, Grid};
use crate::solver::{Count, FastBoard, Reason, Solver};
use crate::util::Random;
use crate::util::parallel_map;

/// The boards of a level.
const WIDTH: usize = 512;
/// The independent totals. Their mean is the estimate, and their spread gives its standard error.
const RUNS: usize = 64;

/// A number of solutions, from [`estimate_all`]. It prints as `6.67e21 3.1e19`, as `288 exact`, or like a [`Count`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Estimate {
    /// What counting gave: the exact number, or the reason why there is none.
    Counted(Count),
    /// There are too many to count.
    #[non_exhaustive]
    About {
        /// An unbiased estimate.
        solutions: f64,
        /// Its standard error.
        standard_error: f64,
    },
}

impl Estimate {
    /// The number of solutions and its standard error, which is 0 for an exact count.
    pub fn with_error(self) -> Option<(f64, f64)> {
        match self {
            Estimate::Counted(Count::Exactly(count)) => Some((count as f64, 0.0)),
            Estimate::Counted(_) => None,
            Estimate::About { solutions, standard_error } => Some((solutions, standard_error)),
        }
    }

    /// What it says of its puzzle.
    pub const fn status(self) -> Status {
        if let Estimate::Counted(count) = self { count.status() } else { Status::Multiple }
    }
}

/// Counts each puzzle's solutions if they are fewer than `limit`, and otherwise estimates them, on the current rayon
/// pool.
///
/// An estimate depends only on its puzzle and `seed`.
///
/// ```
/// use bitdoku::{Estimate, Grid, Solver, estimate_all};
///
/// let Estimate::About { solutions, .. } = estimate_all(&Solver::new(), &[Grid::EMPTY], 1000, 0)[0] else { panic!() };
/// assert!((solutions / 6.67e21 - 1.0).abs() < 0.03);
/// ```
pub fn estimate_all(solver: &Solver, puzzles: &[Grid], limit: u64, seed: u64) -> Vec<Estimate> {
    let finish = |puzzle: &Grid, count: Count| match count {
        Count::AtLeast(_) if solver.is_stopped() => Estimate::Counted(Count::GaveUp),
        Count::AtLeast(_) => sample(puzzle, seed).unwrap_or(Estimate::Counted(count)),
        _ => Estimate::Counted(count),
    };
    let counts = solver.count_all(puzzles, limit.max(2));
    parallel_map(puzzles.len(), 1, |index| finish(&puzzles[index], counts[index]))
}

/// The mean of all runs, unless every one of them died out.
fn sample(puzzle: &Grid, seed: u64) -> Option<Estimate> {
    // Each puzzle has streams of its own, so that the errors of similar puzzles are independent.
    let seed = xxhash_rust::xxh3::xxh3_64_with_seed(puzzle.digits(), seed);
    let totals = parallel_map(RUNS, 1, |run| descend(puzzle, &mut Random::new(seed, run as u64)));
    let runs = RUNS as f64;
    let mean = totals.iter().sum::<f64>() / runs;
    let variance = totals.iter().map(|total| (total - mean) * (total - mean)).sum::<f64>() / (runs - 1.0);
    (mean > 0.0).then(|| Estimate::About { solutions: mean, standard_error: (variance / runs).sqrt() })
}

/// The total of one run.
fn descend(puzzle: &Grid, random: &mut Random) -> f64 {
    let mut level = vec![FastBoard::new(puzzle)];
    let mut weight = 1.0;
    while let Some(cell) = tightest_cell(&level) {
        let mut children = Vec::new();
        for board in &level {
            let digits = Digit::each(board.candidates[cell.index()]).map(Some);
            children.extend(digits.chain((!board.blank.has(cell)).then_some(None)).map(|digit| (board, digit)));
        }
        let kept = children.len().min(WIDTH);
        weight *= children.len() as f64 / kept.max(1) as f64;
        // One pick from each stretch of the list gives every child the same chance, and keeps most families alive.
        let total = children.len();
        let picks = (0..kept).map(|stretch| children[(stretch * total + random.below(total)) / kept]);
        level = picks.filter_map(|(parent, digit)| child(*parent, cell, digit)).collect();
    }
    weight * level.len() as f64
}

/// The board with `digit` in `cell` and the singles that follow, unless it dies. Without a digit, it stays as it is.
fn child(mut board: FastBoard, cell: Cell, digit: Option<Digit>) -> Option<FastBoard> {
    if let Some(digit) = digit {
        board.place(cell, digit, Reason::Guess, &mut |_| {});
        board.propagate(&mut |_| {}).ok()?;
    }
    Some(board)
}

/// A cell that gives few children, judging by some of the boards. There is none once all boards are solved.
fn tightest_cell(level: &[FastBoard]) -> Option<Cell> {
    let mut children = [0; 81];
    let mut blank = CellSet::EMPTY;
    for board in level.iter().filter(|board| !board.is_full()).step_by(level.len() / 16 + 1) {
        blank |= board.blank;
        children.iter_mut().zip(&board.candidates).for_each(|(sum, digits)| *sum += digits.count_ones().max(1));
    }
    blank.min_by_key(|cell| children[cell.index()])
}

impl fmt::Display for Estimate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Estimate::Counted(Count::Exactly(count)) => write!(f, "{count} exact"),
            Estimate::Counted(count) => count.fmt(f),
            Estimate::About { solutions, standard_error } => {
                // So many decimals that rounding adds at most half of the standard error.
                let hides_error =
                    |decimals: &usize| solutions > standard_error * (10_u64.pow(*decimals as u32) * 5) as f64;
                let decimals = (2..8).find(|decimals| !hides_error(decimals)).unwrap_or(8);
                write!(f, "{solutions:.decimals$e} {standard_error:.1e}")
            }
        }
    }
}
