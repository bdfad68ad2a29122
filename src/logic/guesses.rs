//! How hard a puzzle is for a search.
//!
//! Published figures and seeded puzzles depend on these numbers, so nothing here may lean on an engine's heuristics.
//! It borrows only the propagation of singles, whose end result does not depend on the order of its steps.

use std::cmp::Reverse;

use crate::puzzle::{Cell, Digit, Grid};
use crate::solver::{FastBoard, Outcome, Reason, Solver};
use crate::symmetry::Transform;

const SYMMETRIES: u64 = 8;

/// The mean guesses that a search with singles takes to solve a puzzle and prove it unique, over eight fixed symmetries
/// of its canonical form. It is `None` unless the puzzle has exactly one solution.
///
/// It is the same for all equivalent puzzles, on every CPU, and in every later release.
pub fn mean_guesses(puzzle: &Grid) -> Option<f64> {
    let mut board = matches!(Solver::new().solve(puzzle), Outcome::Unique(_)).then(|| FastBoard::new(puzzle))?;
    if board.propagate(&mut |_| {}).is_ok() && board.is_full() {
        return Some(0.0);
    }
    let form = puzzle.canonical().ok()?;
    let guesses = |index| f64::from(tree_size(FastBoard::new(&Transform::random(0, index).apply(&form)), 1));
    Some((0..SYMMETRIES).map(guesses).sum::<f64>() / SYMMETRIES as f64)
}

/// How good a cell is to guess in. The least rank wins, and the fields are compared in order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    fewest_candidates: u32,
    most_blank_peers: Reverse<usize>,
    first_in_direction: i32,
}

/// The number of guesses in a search of the whole tree. Ties go to the first cell if `direction` is 1, and to the last
/// if it is -1.
pub(crate) fn tree_size(mut board: FastBoard, direction: i32) -> u32 {
    if board.propagate(&mut |_| {}).is_err() {
        return 0;
    }
    let pairs = board.pairs();
    let choices = if pairs.is_empty() { board.blank } else { pairs };
    let rank = |cell: &Cell| Rank {
        fewest_candidates: board.candidates[cell.index()].count_ones(),
        most_blank_peers: Reverse(board.blank_peers(*cell)),
        first_in_direction: direction * cell.index() as i32,
    };
    let Some(cell) = choices.min_by_key(rank) else { return 0 };
    let subtree = |digit| {
        let mut trial = board;
        trial.place(cell, digit, Reason::Guess, &mut |_| {});
        1 + tree_size(trial, direction)
    };
    Digit::each(board.candidates[cell.index()]).map(subtree).sum()
}
