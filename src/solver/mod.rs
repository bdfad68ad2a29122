//! Three engines behind one [`Solver`].

mod engine;
mod fast;
mod feed;
mod outcome;
mod report;
mod simd;
mod slow;
mod split;
mod step;

use std::sync::Mutex;
use std::sync::atomic::AtomicBool;

pub use engine::{Effort, Engine};
pub(crate) use fast::Board;
use fearless_simd::Level;
use feed::{Feed, Pool, Tap};
pub use outcome::{Count, Outcome, Status};
use report::{Answer, Goal, NO_GUESS_LIMIT, Progress};
pub use simd::{Isa, UnsupportedIsa, unstable};
pub use step::{Reason, Step};

use crate::bulk::lock;
use crate::grid::{Clash, Grid};

/// The lanes take as long for one puzzle as for hundreds, so up to this many are first given to `fast`.
const FEW_PUZZLES: usize = 12;
/// The guesses that `fast` may spend on those, in all, before the lanes are the quicker way.
const FEW_GUESSES: u64 = 144;

/// An engine and its options. It is cheap to make and to copy.
///
/// A puzzle's result depends on the puzzle and the options alone: not on its neighbours, the thread count or the CPU.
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
    engine: Engine,
    level: Level,
    first: bool,
    max_guesses: u64,
    stop: &'static AtomicBool,
}

impl Default for Solver {
    fn default() -> Solver {
        Solver::new()
    }
}

impl Solver {
    /// The `simd` engine on the best instruction set, proving uniqueness, with no guess limit.
    pub fn new() -> Solver {
        static NEVER: AtomicBool = AtomicBool::new(false);
        Solver {
            engine: Engine::default(),
            level: Level::new(),
            first: false,
            max_guesses: NO_GUESS_LIMIT,
            stop: &NEVER,
        }
    }

    /// Uses another engine.
    #[must_use]
    pub const fn engine(self, engine: Engine) -> Solver {
        Solver { engine, ..self }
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

    /// Runs `simd` on a chosen instruction set.
    ///
    /// # Errors
    /// If this CPU lacks it.
    pub fn isa(self, isa: Isa) -> Result<Solver, UnsupportedIsa> {
        Ok(Solver { level: isa.level().ok_or(UnsupportedIsa(isa))?, ..self })
    }

    /// Solves one puzzle, on the calling thread.
    pub fn solve(&self, puzzle: &Grid) -> Outcome {
        self.solve_all(std::slice::from_ref(puzzle))[0]
    }

    /// Solves a slice of puzzles on the current rayon pool. The outcomes are in the same order.
    pub fn solve_all(&self, puzzles: &[Grid]) -> Vec<Outcome> {
        self.answer_all(puzzles, self.solving())
    }

    /// Like [`solve_all`](Solver::solve_all), and also says what it took. It uses the chosen engine even for a few
    /// puzzles.
    pub fn solve_all_with_effort(&self, puzzles: &[Grid]) -> (Vec<Outcome>, Effort) {
        self.search_all(puzzles, self.solving())
    }

    /// Counts one puzzle's solutions, up to `limit`. A limit of 0 is taken as 1.
    pub fn count(&self, puzzle: &Grid, limit: u64) -> Count {
        self.count_all(std::slice::from_ref(puzzle), limit)[0]
    }

    /// Counts the solutions of each puzzle, up to `limit`, on the current rayon pool.
    pub fn count_all(&self, puzzles: &[Grid], limit: u64) -> Vec<Count> {
        let goal = Goal { limit: limit.max(1), wants_solution: false, ..self.solving() };
        // With many puzzles for each thread, none is left waiting for one large count.
        let threads = if goal.limit > split::LARGE_COUNT { rayon::current_num_threads() } else { 1 };
        if threads == 1
            || puzzles.len() >= 16 * threads
            || self.max_guesses != NO_GUESS_LIMIT
            || self.engine == Engine::Slow
        {
            return self.answer_all(puzzles, goal);
        }
        let mut counts = self.answer_all(puzzles, Goal { limit: split::LARGE_COUNT, ..goal });
        for (puzzle, count) in puzzles.iter().zip(&mut counts).filter(|(_, count)| matches!(count, Count::AtLeast(_))) {
            *count =
                split::count(puzzle, goal.limit, |part, limit| self.answer_all(&[*part], Goal { limit, ..goal })[0]);
        }
        counts
    }

    /// Solves one puzzle and shows each step to `observe`. `simd` has no single path to show, so `fast` stands in.
    ///
    /// ```
    /// use bitdoku::{Grid, Solver, Step};
    ///
    /// let mut grid: Grid = ".....7..4.....6..386.2.....5.9.82...64.....8.......7.........42.1..3....7.3.....9".parse()?;
    /// let mut placements = 0;
    /// Solver::new().trace(&grid, |step| placements += u32::from(matches!(step, Step::Place(..))));
    /// assert!(placements >= 59);
    /// # Ok::<(), bitdoku::GridError>(())
    /// ```
    pub fn trace(&self, puzzle: &Grid, observe: impl FnMut(Step)) -> Outcome {
        let (goal, mut outcome) = (self.solving(), Outcome::GaveUp);
        match self.search_one(puzzle, goal, observe) {
            Err(clash) => outcome = Outcome::Invalid(clash),
            Ok(Progress { report, .. }) if report.gave_up(goal) => {}
            Ok(Progress { report, first }) => outcome.settle(report.solutions, first.as_ref(), goal),
        }
        outcome
    }

    fn solving(&self) -> Goal {
        Goal {
            limit: if self.first { 1 } else { 2 },
            max_guesses: self.max_guesses,
            stop: self.stop,
            wants_solution: true,
        }
    }

    /// Runs a one-puzzle engine. With an observer that does nothing, the steps compile away.
    fn search_one(&self, puzzle: &Grid, goal: Goal, observe: impl FnMut(Step)) -> Result<Progress, Clash> {
        match (puzzle.first_clash(), self.engine) {
            (Some(clash), _) => Err(clash),
            (None, Engine::Slow) => Ok(slow::search(puzzle, goal, observe)),
            (None, Engine::Fast | Engine::Simd) => Ok(fast::search(puzzle, goal, observe)),
        }
    }

    fn answer_all<T: Answer>(&self, puzzles: &[Grid], goal: Goal) -> Vec<T> {
        let is_few = self.engine == Engine::Simd && puzzles.len() <= FEW_PUZZLES && goal.max_guesses == NO_GUESS_LIMIT;
        let mut answers =
            if is_few { self.answer_easy(puzzles, goal) } else { return self.search_all(puzzles, goal).0 };
        if answers.len() < puzzles.len() {
            answers.extend(self.search_all::<T>(&puzzles[answers.len()..], goal).0);
        }
        answers
    }

    /// Answers leading puzzles with `fast`, while it needs few guesses and is sure to agree with the lanes.
    fn answer_easy<T: Answer>(&self, puzzles: &[Grid], goal: Goal) -> Vec<T> {
        // Only a proof of uniqueness shows that the lanes would have found the same solution.
        let mut trial =
            Goal { limit: goal.limit.max(2), max_guesses: FEW_GUESSES / puzzles.len().max(1) as u64, ..goal };
        let answer = |puzzle| {
            let Progress { report, first } = self.search_one(puzzle, trial, |_| {}).ok()?;
            let is_sure = !report.gave_up(trial) && (report.solutions < 2 || !goal.wants_solution);
            trial.max_guesses = (trial.max_guesses + FEW_GUESSES / puzzles.len() as u64).saturating_sub(report.guesses);
            let mut answer = T::GAVE_UP;
            answer.settle(report.solutions, first.as_ref(), goal);
            is_sure.then_some(answer)
        };
        puzzles.iter().map_while(answer).collect()
    }

    /// Searches on this thread, joined by whichever threads of the pool are idle before the puzzles run out.
    fn search_all<T: Answer>(&self, puzzles: &[Grid], goal: Goal) -> (Vec<T>, Effort) {
        let threads = if puzzles.len() > 1 { rayon::current_num_threads() } else { 1 };
        let fair_share = self.fair_share(puzzles.len(), threads);
        let mut answers = vec![T::GAVE_UP; puzzles.len()];
        let pool = Pool::new(puzzles, &mut answers, fair_share);
        let total = Mutex::new(Effort::default());
        let work = || {
            if !pool.is_empty() {
                let mut tap = Tap::new(&pool, goal);
                let lanes = self.drain(&mut tap, goal);
                tap.effort += lanes;
                *lock(&total) += tap.effort;
            }
        };
        match threads.min(puzzles.len().div_ceil(fair_share)) {
            0 | 1 => work(),
            threads => rayon::in_place_scope(|scope| {
                (1..threads).for_each(|_| scope.spawn(|_| work()));
                work();
            }),
        }
        (answers, *lock(&total))
    }

    /// How many of `puzzles` one thread should hold at a time.
    fn fair_share(&self, puzzles: usize, threads: usize) -> usize {
        match self.engine {
            Engine::Slow => 1,
            Engine::Fast => (puzzles / (threads * 16)).clamp(1, 32),
            // Half-empty lanes are worth it only to spread a short slice.
            Engine::Simd if puzzles < 2048 => puzzles.div_ceil(threads).max(16),
            Engine::Simd => usize::MAX,
        }
    }

    /// Searches until the feed runs dry.
    fn drain(&self, feed: &mut dyn Feed, goal: Goal) -> Effort {
        if self.engine == Engine::Simd {
            return simd::search(self.level, goal, feed);
        }
        let mut reports = Vec::new();
        loop {
            let (first_ticket, puzzles) = feed.take(usize::MAX);
            if puzzles.is_empty() {
                return Effort::default();
            }
            reports.extend(puzzles.iter().map(|puzzle| self.search_one(puzzle, goal, |_| {})));
            for (ticket, searched) in (first_ticket..).zip(reports.drain(..)) {
                match searched {
                    Ok(Progress { report, first }) => feed.deliver(ticket, report, first.as_ref()),
                    Err(_) => feed.reject(ticket),
                }
            }
        }
    }
}
