//! The {-n+m} search: the puzzles that are reached by taking out n clues and putting in m.
//!
//! A clue that is put straight back cancels out, so {-2+2} is made of {-2+2} and {-1+1} in which none is. Each of those
//! parts changes a different number of clues, and so no puzzle is met twice.
//!
//! All the changes but the last addition are tried in turn, and give a *base*. `last_clue.rs` then finds every clue
//! that makes that base unique, with far fewer searches than there are clues to try.

mod bases;
mod job;
mod last_clue;

use std::convert::Infallible;
use std::sync::{Arc, OnceLock};

use bases::{Base, bases};
use last_clue::{Candidates, NO_CANDIDATES, Trial, try_last_clues};

use crate::puzzle::{Cell, Grid};
use crate::solver::are_unique;
use crate::util::pipeline;

/// The bases that one thread takes at a time, from several puzzles if need be. Their last searches share the lanes.
const BASES_PER_JOB: usize = 256;

/// How many clues to take out of a puzzle, and how many to put in.
///
/// ```
/// use bitdoku::{Grid, Neighborhood, Outcome, Solver};
///
/// let puzzle: Grid = ".....7..4.....6..386.2.....5.9.82...64.....8.......7.........42.1..3....7.3.....9".parse()?;
/// for neighbor in Neighborhood::new(1, 1).of(&puzzle) {
///     assert!(neighbor != puzzle && matches!(Solver::new().solve(&neighbor), Outcome::Unique(_)));
/// }
/// # Ok::<(), bitdoku::GridError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Neighborhood {
    remove: usize,
    add: usize,
}

/// A puzzle whose neighbours are being searched for.
struct Ancestor {
    index: usize,
    puzzle: Grid,
    /// For each clue, the candidates that leave several solutions once that clue alone is out. They still do when
    /// more are out. This is worked out on first use.
    ambiguous_without: OnceLock<Vec<(Cell, Candidates)>>,
}

/// One base of one puzzle.
struct Task {
    origin: Arc<Ancestor>,
    base: Base,
    /// Whether the base still gets a last clue. If not, it is a neighbour itself if it has one solution.
    adds: bool,
}

impl Neighborhood {
    /// The neighbourhood {-remove+add}.
    pub const fn new(remove: usize, add: usize) -> Neighborhood {
        Neighborhood { remove, add }
    }

    /// Every puzzle with one solution in this neighbourhood of `puzzle`, each once, and never `puzzle` itself.
    ///
    /// A puzzle whose clues clash, or that has too few to take out, has none.
    pub fn of(&self, puzzle: &Grid) -> Vec<Grid> {
        let mut all = Vec::new();
        let Ok(()) = self.stream::<Infallible>(&[*puzzle], |_, neighbors| {
            all.extend_from_slice(neighbors);
            Ok(())
        });
        all
    }

    /// Gives `visit` the neighbours of each puzzle as they come, perhaps none at a time, with that puzzle's index.
    ///
    /// It runs on the current rayon pool, in bounded memory. The order is the same for every thread count and CPU.
    ///
    /// # Errors
    /// The first error from `visit`.
    pub fn stream<E: Send>(
        &self,
        puzzles: &[Grid],
        mut visit: impl FnMut(usize, &[Grid]) -> Result<(), E> + Send,
    ) -> Result<(), E> {
        let mut tasks = puzzles.iter().enumerate().flat_map(|(index, &puzzle)| self.tasks(index, puzzle));
        let next_job = || Some(tasks.by_ref().take(BASES_PER_JOB).collect::<Vec<Task>>()).filter(|job| !job.is_empty());
        pipeline(
            std::iter::from_fn(next_job),
            |job| run(&job),
            |found| found.iter().try_for_each(|(index, neighbors)| visit(*index, neighbors)),
        )
    }

    /// Roughly how many seconds one thread takes for a puzzle. Each further clue multiplies that by ten or a hundred.
    fn rough_seconds(&self, puzzle: &Grid) -> f64 {
        let blanks = Cell::all().filter(|&cell| puzzle.get(cell).is_none());
        let candidates: usize = blanks.map(|cell| puzzle.candidates(cell).count_ones() as usize).sum();
        let seconds = |(remove, add): (usize, usize)| {
            // Each clue that goes frees some ten more candidates.
            let additions = choose(candidates + 10 * remove, add.saturating_sub(1));
            choose(puzzle.clue_count(), remove) * additions * if add == 0 { 1e-6 } else { 4e-5 }
        };
        self.parts(puzzle).map(seconds).sum()
    }

    /// The numbers of clues that go and come, for each number that are put straight back.
    fn parts(&self, puzzle: &Grid) -> impl Iterator<Item = (usize, usize)> + use<> {
        let Neighborhood { remove, add } = *self;
        let clues = puzzle.clue_count();
        let is_possible = puzzle.first_clash().is_none() && remove <= clues && add <= 81 - clues + remove;
        let put_back = 0..if is_possible { remove.min(add) + 1 } else { 0 };
        put_back.rev().map(move |count| (remove - count, add - count)).filter(|&part| part != (0, 0))
    }

    fn tasks(&self, index: usize, puzzle: Grid) -> impl Iterator<Item = Task> + Send + use<> {
        let origin = Arc::new(Ancestor { index, puzzle, ambiguous_without: OnceLock::new() });
        self.parts(&puzzle).flat_map(move |(remove, add)| {
            let origin = origin.clone();
            bases(puzzle, remove, add.saturating_sub(1)).map(move |base| Task {
                origin: origin.clone(),
                base,
                adds: add > 0,
            })
        })
    }
}

/// The number of ways to choose `count` of `total`.
fn choose(total: usize, count: usize) -> f64 {
    (0..count).map(|taken| total.saturating_sub(taken) as f64 / (taken + 1) as f64).product()
}

/// The neighbours that some tasks find, in their order, with the index of each puzzle that the tasks belong to.
fn run(tasks: &[Task]) -> Vec<(usize, Vec<Grid>)> {
    let mut trials: Vec<Trial> =
        tasks.iter().filter(|task| task.adds).map(|task| task.origin.trial(&task.base)).collect();
    try_last_clues(&mut trials);
    let finished: Vec<Grid> = tasks.iter().filter(|task| !task.adds).map(|task| task.base.grid).collect();
    let mut verdicts = are_unique(&finished).into_iter();
    let mut trials = trials.iter();
    let mut neighbors_of = |task: &Task| -> Vec<Grid> {
        if task.adds {
            trials.next().map_or(Vec::new(), Trial::unique_puzzles)
        } else {
            verdicts.next().filter(|&is_unique| is_unique).map(|_| task.base.grid).into_iter().collect()
        }
    };
    let by_puzzle = tasks.chunk_by(|one, next| one.origin.index == next.origin.index);
    by_puzzle.map(|own| (own[0].origin.index, own.iter().flat_map(&mut neighbors_of).collect())).collect()
}

impl Ancestor {
    /// The last clues that are worth trying on a base.
    fn trial(&self, base: &Base) -> Trial {
        let mut wanted = NO_CANDIDATES;
        for cell in base.open_cells() {
            wanted[cell.index()] = base.new_digits(cell, &self.puzzle);
        }
        if base.first_open == 0 && self.puzzle.clue_count() >= base.grid.clue_count() + 2 {
            let known = self.ambiguous_without.get_or_init(|| self.take_out_each_clue());
            for (_, ambiguous) in known.iter().filter(|(cell, _)| base.grid.get(*cell).is_none()) {
                wanted.iter_mut().zip(ambiguous).for_each(|(wanted, ambiguous)| *wanted &= !ambiguous);
            }
        }
        Trial::new(base.grid, wanted)
    }

    fn take_out_each_clue(&self) -> Vec<(Cell, Candidates)> {
        let mut trials: Vec<Trial> = bases(self.puzzle, 1, 0).map(|base| self.trial(&base)).collect();
        try_last_clues(&mut trials);
        self.puzzle.clues().zip(trials).map(|((cell, _), trial)| (cell, trial.ambiguous)).collect()
    }
}
