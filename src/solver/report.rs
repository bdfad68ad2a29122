//! What an engine is asked for, what it reports, and how that becomes an answer.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use super::outcome::{Count, Outcome};
use crate::puzzle::{Clash, Grid};

/// More guesses than any search can make, yet small enough that adding to it does not overflow.
pub(crate) const NO_GUESS_LIMIT: u64 = u64::MAX / 2;

/// A search reports its progress, and checks the stop flag, once in this many guesses.
const CHECK_INTERVAL: u64 = 256;

/// When a search may stop.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Goal {
    /// Stop at this many solutions, at least 1.
    pub limit: u64,
    /// Give up after this many guesses. It is at most [`NO_GUESS_LIMIT`].
    pub max_guesses: u64,
    pub stop: &'static AtomicBool,
    /// Where guesses are added up for a display of progress.
    pub meter: Option<&'static AtomicU64>,
    /// Whether the first solution is wanted. A count needs none, so it may also search in any order.
    pub wants_solution: bool,
    pub budgets: &'static Budgets,
}

impl Goal {
    /// Whether it is a count without a guess limit, whose answer does not depend on the shape of the search tree.
    #[inline(always)]
    pub fn is_free_count(&self) -> bool {
        !self.wants_solution && self.max_guesses == NO_GUESS_LIMIT
    }
}

/// Guess budgets: how many guesses a search makes without a solution before it hands the puzzle to another engine,
/// switches to conflict-driven branching, or restarts. `handover.rs` has the values.
#[derive(Debug)]
pub(crate) struct Budgets {
    /// After this many, a lane leaves its puzzle unfinished.
    pub lane: u16,
    /// After this many in total, the lanes that share a puzzle leave it unfinished.
    pub shared: u64,
    /// After this many, `solo` leaves a part of its tree unfinished.
    pub solo: u64,
    /// After this many, `fast` starts to branch on the constraints that have ended the most branches.
    pub before_conflict_driven: u64,
    /// After this many conflict-driven guesses, `fast` restarts for the first time.
    pub first_restart: u64,
    /// After this many on a puzzle of candidates, the lanes leave it to clause learning.
    pub candidates: u64,
    /// After this many, the search of a board up to 16x16 leaves a part of its tree to clause learning.
    pub boxes: u64,
    /// After this many, the search of a 25x25 board leaves a part of its tree to clause learning.
    pub blanks: u64,
}

/// How the search below a node ended.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Flow {
    /// The whole subtree has been searched.
    Exhausted,
    /// The goal is met, or given up.
    Stop,
    /// The budget has run out.
    Restart,
}

/// What every engine says about a puzzle whose clues do not clash, apart from its first solution.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Report {
    pub solutions: u64,
    /// The guesses made. A number above the goal's `max_guesses` means that the search gave up.
    pub guesses: u64,
}

impl Report {
    /// Counts a guess, and says whether the limit allows it.
    #[inline(always)]
    pub fn may_guess(&mut self, goal: Goal) -> bool {
        self.guesses += 1;
        if self.guesses.is_multiple_of(CHECK_INTERVAL) {
            if let Some(meter) = goal.meter {
                meter.fetch_add(CHECK_INTERVAL, Ordering::Relaxed);
            }
            if goal.stop.load(Ordering::Relaxed) {
                self.give_up(goal);
            }
        }
        !self.gave_up(goal)
    }

    #[inline(always)]
    pub fn give_up(&mut self, goal: Goal) {
        self.guesses = goal.max_guesses + 1;
    }

    #[inline(always)]
    pub fn gave_up(&self, goal: Goal) -> bool {
        self.guesses > goal.max_guesses
    }
}

/// The progress of a one-puzzle search.
#[derive(Default)]
pub(crate) struct Progress {
    pub report: Report,
    pub first: Option<Grid>,
}

impl Progress {
    #[inline(always)]
    pub fn answer<T: Answered>(&self, goal: Goal) -> T {
        if self.report.gave_up(goal) {
            T::GAVE_UP
        } else {
            T::of_search(self.report.solutions, self.first.as_ref(), goal)
        }
    }

    /// The answer, unless the search has failed on a clash.
    #[inline(always)]
    pub fn answer_unless<T: Answered>(&self, searched: Result<(), Clash>, goal: Goal) -> T {
        searched.map_or_else(T::invalid, |()| self.answer(goal))
    }

    /// Notes a solution, and says whether the search is over.
    pub fn found(&mut self, solution: Grid, goal: Goal) -> bool {
        self.first.get_or_insert(solution);
        self.report.solutions += 1;
        self.report.solutions >= goal.limit
    }
}

/// The slots for the answers to some puzzles. Each starts as one that was given up.
pub(crate) enum Slots<'a> {
    Outcomes(&'a mut [Outcome]),
    Counts(&'a mut [Count]),
}

/// What a caller gets for a puzzle.
pub(crate) trait Answered: Copy + Send {
    const GAVE_UP: Self;
    fn invalid(clash: Clash) -> Self;
    /// The result of a search that finished.
    fn of_search(solutions: u64, first: Option<&Grid>, goal: Goal) -> Self;
    fn slots(answers: &mut [Self]) -> Slots<'_>;
}

impl Answered for Outcome {
    const GAVE_UP: Outcome = Outcome::GaveUp;

    fn invalid(clash: Clash) -> Outcome {
        Outcome::Invalid(clash)
    }

    #[inline(always)]
    fn of_search(solutions: u64, first: Option<&Grid>, goal: Goal) -> Outcome {
        match first {
            None => Outcome::Unsolvable,
            Some(grid) if goal.limit == 1 => Outcome::Solved(*grid),
            Some(grid) if solutions == 1 => Outcome::Unique(*grid),
            Some(grid) => Outcome::Multiple(*grid),
        }
    }

    fn slots(outcomes: &mut [Outcome]) -> Slots<'_> {
        Slots::Outcomes(outcomes)
    }
}

impl Answered for Count {
    const GAVE_UP: Count = Count::GaveUp;

    fn invalid(clash: Clash) -> Count {
        Count::Invalid(clash)
    }

    #[inline(always)]
    fn of_search(solutions: u64, _: Option<&Grid>, goal: Goal) -> Count {
        if solutions >= goal.limit { Count::AtLeast(goal.limit) } else { Count::Exactly(solutions) }
    }

    fn slots(counts: &mut [Count]) -> Slots<'_> {
        Slots::Counts(counts)
    }
}
