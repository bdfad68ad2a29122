//! Taking spare clues from given puzzles.

use xxhash_rust::xxh3::xxh3_64;

use super::dig::{Draft, Keep, dig, group_size};
use super::options::Symmetry;
use crate::grid::{Cell, Grid};
use crate::parallel::parallel_for_each;
use crate::random::Random;
use crate::solver::{Outcome, Solver, Status};

/// Removes clues from each puzzle, in a random order, until none is spare. It runs on the current rayon pool.
///
/// A result depends on its puzzle and `seed` alone. A puzzle without exactly one solution gets its status.
///
/// ```
/// use bitdoku::{Grid, Solver, Status, minimize_all};
///
/// let full = *Solver::new().solve(&Grid::EMPTY).solution().unwrap();
/// let results = minimize_all(&[full, Grid::EMPTY], 7);
/// assert!(results[0].is_ok_and(|puzzle| puzzle.clue_count() < 32 && full.solves(&puzzle)));
/// assert_eq!(results[1], Err(Status::Multiple));
/// ```
pub fn minimize_all(puzzles: &[Grid], seed: u64) -> Vec<Result<Grid, Status>> {
    let mut results = Vec::with_capacity(puzzles.len());
    for (puzzle, outcome) in puzzles.iter().zip(Solver::new().solve_all(puzzles)) {
        results.push(if matches!(outcome, Outcome::Unique(_)) { Ok(*puzzle) } else { Err(outcome.status()) });
    }
    let mut unique: Vec<&mut Grid> = results.iter_mut().flatten().collect();
    dig_each(&mut unique, |puzzle| {
        Draft::shuffled(puzzle, Symmetry::None, &mut Random::new(seed, xxh3_64(puzzle.digits())))
    });
    results
}

/// The first spare clue, in row order, of each of some puzzles that have one solution.
pub(crate) fn spare_clues(puzzles: &[Grid]) -> Vec<Option<Cell>> {
    let mut dug = puzzles.to_vec();
    dig_each(&mut dug.iter_mut().collect::<Vec<_>>(), |puzzle| {
        Draft::in_row_order(puzzle).down_to(puzzle.clue_count() - 1)
    });
    let removed = |(before, after): (&Grid, Grid)| Cell::all().find(|&cell| before.get(cell) != after.get(cell));
    puzzles.iter().zip(dug).map(removed).collect()
}

fn dig_each(puzzles: &mut [&mut Grid], draft: impl Fn(Grid) -> Draft + Sync) {
    let size = group_size(puzzles.len());
    parallel_for_each(puzzles.chunks_mut(size), |group| {
        let mut drafts: Vec<Draft> = group.iter().map(|puzzle| draft(**puzzle)).collect();
        dig(&mut drafts, Symmetry::None, Keep::Unique);
        for (puzzle, draft) in group.iter_mut().zip(drafts) {
            **puzzle = draft.puzzle;
        }
    });
}
