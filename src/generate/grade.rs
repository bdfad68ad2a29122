//! How hard a puzzle is.
//!
//! A seed must give the same puzzles in every release, so nothing here may lean on an engine's heuristics. It borrows
//! only the propagation of singles, whose end result does not depend on the order of its steps.

use super::options::Difficulty;
use crate::logic::tree_size;
use crate::puzzle::Grid;
use crate::solver::FastBoard;

/// `Easy`, `Medium` or `Hard`, for a puzzle with one solution.
pub(super) fn grade(puzzle: &Grid) -> Difficulty {
    let mut board = FastBoard::new(puzzle);
    if fill_naked_singles(&mut board) {
        Difficulty::Easy
    } else if board.propagate(&mut |_| {}).is_ok() && board.is_full() {
        Difficulty::Medium
    } else {
        Difficulty::Hard
    }
}

pub(super) fn is_solved_by_naked_singles(puzzle: &Grid) -> bool {
    fill_naked_singles(&mut FastBoard::new(puzzle))
}

fn fill_naked_singles(board: &mut FastBoard) -> bool {
    while matches!(board.place_naked_singles(&mut |_| {}), Ok(true)) {}
    board.is_full()
}

/// The guesses that a full search with singles takes.
///
/// It is the smaller of two searches that break ties in opposite ways, so that a climb cannot profit from the order
/// of the cells. The second is skipped if the first is below `floor`.
pub(super) fn guesses(puzzle: &Grid, floor: u32) -> u32 {
    let forwards = tree_size(FastBoard::new(puzzle), 1);
    if forwards < floor { forwards } else { forwards.min(tree_size(FastBoard::new(puzzle), -1)) }
}
