//! Taking spare clues from given puzzles.

use xxhash_rust::xxh3::xxh3_64;

use super::dig::{Draft, Invariant, dig, group_size};
use super::options::Symmetry;
use super::spare;
use crate::puzzle::{Board, Cell, Column, Grid, Job, Needs, Puzzles, Records, Size, Sizes, Status, Table, Tally};
use crate::solver::Solver;
use crate::util::{Random, parallel_for_each, parallel_map};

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
    let (minimal, statuses) = MinimizeJob { solver: Solver::new(), seed }.minimize(&puzzles.to_vec().into());
    minimal.rows().zip(statuses).map(|(row, status)| row.ok().and_then(|puzzle| puzzle.grid()).ok_or(status)).collect()
}

/// Gives the columns `minimal` and `status`, as [`minimize_all`] does, at any size.
pub struct MinimizeJob {
    /// Supplies the flag that stops a search.
    pub solver: Solver,
    /// A result depends only on this and its puzzle.
    pub seed: u64,
}

impl MinimizeJob {
    fn minimize(&self, puzzles: &Puzzles) -> (Puzzles, Vec<Status>) {
        let mut statuses = self.solver.solve_column(puzzles).statuses;
        let unique = puzzles.select((0..puzzles.len()).filter(|&row| statuses[row] == Status::Unique));
        let dug: Vec<Option<Board>> = if unique.size() == Size::CLASSIC {
            let draft = |puzzle: Grid| {
                Draft::shuffled(puzzle, Symmetry::None, &mut Random::new(self.seed, xxh3_64(puzzle.digits())))
            };
            dig_each(unique.grids(), &draft).into_iter().map(|grid| Some(grid.into())).collect()
        } else {
            parallel_map(unique.len(), 1, |row| spare::minimize(&self.solver, unique.row(row).ok()?, self.seed))
        };
        let mut dug = dug.into_iter();
        let mut minimal = Puzzles::new(puzzles.symbols());
        for status in &mut statuses {
            let board = if *status == Status::Unique { dug.next().flatten() } else { None };
            if *status == Status::Unique && board.is_none() {
                *status = Status::GaveUp;
            }
            minimal.push_board(board.as_ref());
        }
        (minimal, statuses)
    }
}

impl Job for MinimizeJob {
    fn needs(&self) -> Needs {
        Needs { batch_size: 4096, ..Needs::new("minimize", Sizes::Any) }
    }

    fn run(&self, records: &Records) -> Table {
        let puzzles = records.puzzles.without_candidates();
        let (minimal, statuses) = self.minimize(&puzzles);
        Table::new(puzzles.len(), Tally::of(&puzzles, &statuses, &[Status::Multiple, Status::Unsolvable]))
            .with("minimal", Column::Grids(minimal))
            .with("status", Column::of_statuses(&statuses))
    }
}

/// The index of the first spare clue of each of some puzzles that have one solution.
pub(crate) fn spare_clues(solver: &Solver, puzzles: &Puzzles) -> Vec<Option<usize>> {
    if puzzles.size() != Size::CLASSIC {
        return parallel_map(puzzles.len(), 1, |row| spare::spare_clue(solver, puzzles.row(row).ok()?));
    }
    let dug = dig_each(puzzles.grids(), &|puzzle| Draft::in_row_order(puzzle).down_to(puzzle.clue_count() - 1));
    let removed = |(before, after): (&Grid, Grid)| Cell::all().position(|cell| before.get(cell) != after.get(cell));
    puzzles.grids().iter().zip(dug).map(removed).collect()
}

fn dig_each(puzzles: &[Grid], draft: &(dyn Fn(Grid) -> Draft + Sync)) -> Vec<Grid> {
    let mut puzzles = puzzles.to_vec();
    let size = group_size(puzzles.len());
    parallel_for_each(puzzles.chunks_mut(size), |group| {
        let mut drafts: Vec<Draft> = group.iter().copied().map(draft).collect();
        dig(&mut drafts, Symmetry::None, Invariant::Unique);
        for (puzzle, draft) in group.iter_mut().zip(drafts) {
            *puzzle = draft.puzzle;
        }
    });
    puzzles
}
