//! Removing clues from a board of any size that has one solution. A clue is *spare* if the solution stays unique
//! without it.

use xxhash_rust::xxh3::xxh3_64;

use crate::puzzle::{Board, Puzzle, Size, allowed_by};
use crate::solver::Solver;
use crate::solver::any_size::search;
use crate::util::Random;

/// Removes clues in a random order, until none is spare. It is `None` if a search gives up.
pub(super) fn minimize(solver: &Solver, board: Puzzle, seed: u64) -> Option<Board> {
    let mut digits = board.digits().to_vec();
    let mut order: Vec<usize> = (0..digits.len()).filter(|&cell| digits[cell] != 0).collect();
    Random::new(seed, xxh3_64(&digits)).shuffle(&mut order);
    for cell in order {
        if are_spare(solver, board.size(), &digits, &[cell])? {
            digits[cell] = 0;
        }
    }
    Some(board.with_digits(digits))
}

/// The first spare clue, in row order, of a board that has one solution.
pub(super) fn spare_clue(solver: &Solver, board: Puzzle) -> Option<usize> {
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
        let report = search(solver.level(), size, &allowed, goal, &mut |_| true);
        if report.gave_up(goal) {
            return None;
        }
        if report.solutions > 0 {
            return Some(false);
        }
    }
    Some(true)
}
