//! The public interface of the engines: a [`Solver`] holds the options, and passes each call to `handover.rs`.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use fearless_simd::Level;

use super::engine::{Effort, Engine, Ideas};
use super::handover::{BUDGETS, Setup};
use super::outcome::{Count, Outcome, Search};
use super::report::{Goal, NO_GUESS_LIMIT, Progress};
use super::simd::{Isa, UnsupportedIsa};
use super::step::Step;
use super::{fast, solo};
use crate::puzzle::Grid;

/// The stop flag of a search that no one will stop.
pub(crate) static NEVER_STOP: AtomicBool = AtomicBool::new(false);

/// An engine and its options. It is cheap to make and to copy.
///
/// A puzzle's result depends on the puzzle and the options alone: not on its neighbours, the thread count or the CPU.
/// Which of several solutions is reported may differ between [`solve`](Solver::solve) and
/// [`solve_all`](Solver::solve_all), and between releases.
///
/// ```
/// use bitdoku::{Count, Engine, Grid, Outcome, Solver};
///
/// let puzzle: Grid = ".....7..4.....6..386.2.....5.9.82...64.....8.......7.........42.1..3....7.3.....9".parse()?;
/// let Outcome::Unique(solution) = Solver::new().solve(&puzzle) else { panic!() };
/// assert!(solution.solves(&puzzle));
///
/// assert_eq!(Solver::new().engine(Engine::Slow).max_guesses(10).solve(&puzzle), Outcome::GaveUp);
/// assert_eq!(Solver::new().count_all(&[puzzle, Grid::EMPTY], 50), [Count::Exactly(1), Count::AtLeast(50)]);
/// # Ok::<(), bitdoku::GridError>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Solver {
    pub(super) setup: Setup,
    first: bool,
    max_guesses: u64,
    stop: &'static AtomicBool,
    meter: Option<&'static AtomicU64>,
}

impl Default for Solver {
    fn default() -> Solver {
        Solver::new()
    }
}

impl Solver {
    /// The `simd` engine on the best instruction set, proving uniqueness, with no guess limit.
    #[inline]
    pub fn new() -> Solver {
        Solver {
            setup: Setup { engine: Engine::default(), level: Level::new(), is_confined: false },
            first: false,
            max_guesses: NO_GUESS_LIMIT,
            stop: &NEVER_STOP,
            meter: None,
        }
    }

    /// Uses another engine.
    #[must_use]
    pub const fn engine(self, engine: Engine) -> Solver {
        Solver { setup: Setup { engine, ..self.setup }, ..self }
    }

    /// Whether to stop at the first solution, rather than prove that it is the only one.
    #[must_use]
    pub const fn first(self, first: bool) -> Solver {
        Solver { first, ..self }
    }

    /// Gives up on a puzzle that needs more than `limit` [guesses](Effort::guesses).
    #[must_use]
    pub fn max_guesses(self, limit: u64) -> Solver {
        Solver { max_guesses: limit.min(NO_GUESS_LIMIT), ..self }
    }

    /// Once `flag` is set, gives up on each puzzle within a few hundred guesses. A Ctrl-C handler can set it.
    #[must_use]
    pub const fn stop_when(self, flag: &'static AtomicBool) -> Solver {
        Solver { stop: flag, ..self }
    }

    /// Adds guesses to `meter` as a long search goes on, so that another thread can show its progress. Each search adds
    /// its guesses many at a time.
    #[must_use]
    pub const fn count_guesses_in(self, meter: &'static AtomicU64) -> Solver {
        Solver { meter: Some(meter), ..self }
    }

    /// Runs `simd` and `solo` on a chosen instruction set.
    ///
    /// # Errors
    /// If this CPU lacks it.
    pub fn isa(self, isa: Isa) -> Result<Solver, UnsupportedIsa> {
        let level = isa.level().ok_or(UnsupportedIsa(isa))?;
        Ok(Solver { setup: Setup { level, ..self.setup }, ..self })
    }

    /// Keeps to the calling thread, for a caller that has given every thread its own work.
    pub(crate) const fn confined(self) -> Solver {
        Solver { setup: Setup { is_confined: true, ..self.setup }, ..self }
    }

    /// Solves one puzzle, on the calling thread. If the engine is `simd`, `solo` runs in its place.
    pub fn solve(&self, puzzle: &Grid) -> Outcome {
        self.setup.answer_one(puzzle, self.solving(), &mut Progress::default())
    }

    /// Solves a slice of puzzles on the current rayon pool. The outcomes are in the same order.
    pub fn solve_all(&self, puzzles: &[Grid]) -> Vec<Outcome> {
        self.setup.answer_all(puzzles, self.solving())
    }

    /// Like [`solve_all`](Solver::solve_all), and also says what it took. It uses the chosen engine even for a few
    /// puzzles.
    pub fn solve_all_with_effort(&self, puzzles: &[Grid]) -> (Vec<Outcome>, Effort) {
        self.setup.search_all(puzzles, self.solving())
    }

    /// Counts one puzzle's solutions, up to `limit`. A limit of 0 is taken as 1.
    pub fn count(&self, puzzle: &Grid, limit: u64) -> Count {
        self.setup.count_one(puzzle, self.counting(limit))
    }

    /// Counts the solutions of each puzzle, up to `limit`, on the current rayon pool.
    pub fn count_all(&self, puzzles: &[Grid], limit: u64) -> Vec<Count> {
        self.setup.count_all(puzzles, self.counting(limit))
    }

    /// Solves one puzzle and shows each step to `observe`. `simd` and `solo` place many digits at once, so `fast` runs
    /// in their place.
    ///
    /// ```
    /// use bitdoku::{Grid, Solver, Step};
    ///
    /// let grid: Grid = ".....7..4.....6..386.2.....5.9.82...64.....8.......7.........42.1..3....7.3.....9".parse()?;
    /// let mut placements = 0;
    /// Solver::new().trace(&grid, |step| placements += u32::from(matches!(step, Step::Place(..))));
    /// assert!(placements >= 59);
    /// # Ok::<(), bitdoku::GridError>(())
    /// ```
    pub fn trace(&self, puzzle: &Grid, observe: impl FnMut(Step)) -> Outcome {
        let goal = self.solving();
        self.setup.trace(puzzle, goal, observe).map_or_else(Outcome::Invalid, |progress| progress.answer(goal))
    }

    /// Like [`trace`](Solver::trace) for `fast`, with only some of its ideas. The others are compiled away.
    pub fn trace_with(&self, ideas: Ideas, puzzle: &Grid, observe: impl FnMut(Step)) -> Outcome {
        let goal = self.solving();
        puzzle
            .first_clash()
            .map_or_else(|| fast::search_with(ideas, puzzle, goal, observe).answer(goal), Outcome::Invalid)
    }

    /// Counts one puzzle's solutions up to `limit` on the calling thread, and keeps the first. If the engine is `simd`,
    /// `solo` runs in its place.
    #[inline]
    pub fn search(&self, puzzle: &Grid, limit: u64) -> Search {
        let goal = Goal { limit: limit.max(1), ..self.solving() };
        let mut progress = Progress::default();
        let count = self.setup.answer_one(puzzle, goal, &mut progress);
        Search { count, solution: progress.first, guesses: progress.report.guesses.min(goal.max_guesses) }
    }

    /// The first solutions of a puzzle, up to `most`, on the calling thread.
    pub(crate) fn list(&self, puzzle: &Grid, most: usize) -> Vec<Grid> {
        self.setup.list(&mut solo::Walk::new(self.setup.level, puzzle), most, self.solving())
    }

    pub(crate) fn level(&self) -> Level {
        self.setup.level
    }

    pub(crate) fn is_stopped(&self) -> bool {
        self.stop.load(Ordering::Relaxed)
    }

    pub(crate) fn counting(&self, limit: u64) -> Goal {
        Goal { limit: limit.max(1), wants_solution: false, ..self.solving() }
    }

    pub(crate) fn solving(&self) -> Goal {
        Goal {
            limit: if self.first { 1 } else { 2 },
            max_guesses: self.max_guesses,
            stop: self.stop,
            meter: self.meter,
            wants_solution: true,
            budgets: &BUDGETS,
        }
    }
}

/// Which of `puzzles` have exactly one solution. It keeps to the calling thread.
pub(crate) fn are_unique(puzzles: &[Grid]) -> Vec<bool> {
    let counts = Solver::new().confined().count_all(puzzles, 2);
    counts.into_iter().map(|count| count == Count::Exactly(1)).collect()
}
