//! Removing clues from a board that has one solution. A clue is *spare* if the solution stays unique without it.

use xxhash_rust::xxh3::xxh3_64;

use super::board::{Board, allowed_by};
use super::search::search;
use super::shape::Size;
use super::solve::solve;
use crate::parallel::parallel_map;
use crate::random::Random;
use crate::solver::{Solver, Status};

/// Removes clues from each board, in a random order, until none is spare. It runs on the current rayon pool.
///
/// A result depends on its board and `seed` alone. For a board without exactly one solution, the error is its status,
/// and a board that is given as candidates is invalid. `solver` may limit the guesses for each clue.
pub fn minimize_all(solver: &Solver, boards: &[Board], seed: u64) -> Vec<Result<Board, Status>> {
    parallel_map(boards.len(), 1, |index| minimize(&solver.first(false), &boards[index], seed))
}

fn minimize(solver: &Solver, board: &Board, seed: u64) -> Result<Board, Status> {
    if let Some(grid) = board.grid() {
        return crate::minimize_all(&[grid], seed).remove(0).map(Board::from);
    }
    match solve(solver, board).status {
        _ if board.candidates().is_some() => return Err(Status::Invalid),
        Status::Unique => {}
        status => return Err(status),
    }
    let mut digits = board.digits().to_vec();
    let mut order: Vec<usize> = (0..digits.len()).filter(|&cell| digits[cell] != 0).collect();
    Random::new(seed, xxh3_64(&digits)).shuffle(&mut order);
    for cell in order {
        if are_spare(solver, board.size(), &digits, &[cell]).ok_or(Status::GaveUp)? {
            digits[cell] = 0;
        }
    }
    Ok(board.with_digits(digits))
}

/// The first spare clue, in row order, of a board that has one solution.
pub(crate) fn spare_clue(solver: &Solver, board: &Board) -> Option<usize> {
    let digits = board.digits();
    (0..digits.len()).find(|&cell| digits[cell] != 0 && are_spare(solver, board.size(), digits, &[cell]) == Some(true))
}

/// Whether a puzzle with one solution stays unique without the clues in `cells`. It is `None` if a search gives up.
///
/// Any new solution differs from the old in one of those cells, so only such solutions are looked for.
pub(super) fn are_spare(solver: &Solver, size: Size, digits: &[u8], cells: &[usize]) -> Option<bool> {
    let goal = solver.counting(1);
    for (tried, &differing) in cells.iter().enumerate() {
        let allowed = |cell: usize| match allowed_by(digits[cell], size) {
            clue if cell == differing => size.all_digits() & !clue,
            _ if cells[..tried].contains(&cell) => size.all_digits(),
            allowed => allowed,
        };
        let report = search(solver.level(), size, allowed, goal, &mut |_| true);
        if report.gave_up(goal) {
            return None;
        }
        if report.solutions > 0 {
            return Some(false);
        }
    }
    Some(true)
}
