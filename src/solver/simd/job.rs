//! The progress of one puzzle, which may be spread over many lanes.
//!
//! Which lanes are free to help depends on a puzzle's neighbours, the thread count and the vector width. The answer
//! must not. So the solution reported is always the one that a single lane, searching depth first, would meet first.

use super::node::Node;
use crate::solver::report::{Goal, NO_GUESS_LIMIT, Report};

/// A stretch of a puzzle's depth-first order: the positions `start .. start + 2^level`.
#[derive(Clone, Copy)]
pub(super) struct Span {
    start: u64,
    level: u32,
}

impl Span {
    pub const WHOLE: Span = Span { start: 0, level: 63 };
}

pub(super) struct Job {
    /// The number that the queue knows the puzzle by.
    pub ticket: usize,
    /// How many lanes work on it.
    pub lanes: usize,
    pub report: Report,
    /// The earliest solution so far, in depth-first order.
    pub first: Node,
    /// The start of the span in which `first` was found.
    first_at: u64,
    /// The guess count at which the budget runs out.
    gives_up_at: u64,
    /// Whether the budget has run out, so that the puzzle must be handed back unfinished.
    pub is_abandoned: bool,
}

/// How many guesses a job may make without a solution.
#[inline(always)]
fn budget(goal: Goal) -> u64 {
    if goal.wants_solution || goal.max_guesses != NO_GUESS_LIMIT {
        goal.budgets.lane
    } else {
        goal.budgets.shared_count
    }
}

impl Job {
    #[inline(always)]
    pub fn new(goal: Goal) -> Job {
        Job {
            ticket: 0,
            lanes: 0,
            report: Report::default(),
            first: [0; 6],
            first_at: 0,
            gives_up_at: budget(goal),
            is_abandoned: false,
        }
    }

    #[inline(always)]
    pub fn start(&mut self, ticket: usize, goal: Goal) {
        *self = Job { ticket, lanes: 1, first: self.first, first_at: u64::MAX, ..Job::new(goal) };
    }

    /// Counts a guess, and says whether the budget and the limit allow it.
    #[inline(always)]
    pub fn may_guess(&mut self, goal: Goal) -> bool {
        if self.report.guesses >= self.gives_up_at {
            self.is_abandoned = true;
            return false;
        }
        self.report.may_guess(goal)
    }

    /// Counts a solution that was found in `span`, and keeps it if it is wanted and is the earliest so far.
    #[inline(always)]
    pub fn found(&mut self, solution: Node, span: Span, goal: Goal) {
        self.report.solutions += 1;
        // A solution renews the budget only in a count, or under a guess limit, where no lane has helpers. Otherwise a
        // lane with an earlier span may have no solution yet, and must run out of guesses when a lone lane would.
        if !self.is_abandoned && (!goal.wants_solution || goal.max_guesses != NO_GUESS_LIMIT) {
            self.gives_up_at = self.report.guesses + budget(goal);
        }
        if goal.wants_solution && span.start < self.first_at {
            self.first = solution;
            self.first_at = span.start;
        }
    }

    #[inline(always)]
    pub fn has_enough(&self, goal: Goal) -> bool {
        self.report.solutions >= goal.limit
    }

    /// Whether a lane that searches `span` can still change the answer. For a count, the span makes no difference.
    #[inline(always)]
    pub fn needs(&self, span: Span, goal: Goal) -> bool {
        !self.has_enough(goal) || (goal.wants_solution && span.start < self.first_at)
    }

    /// Adds a helper lane: shrinks `span` to its earlier half, and returns the later half for the helper. Returns
    /// `None`, and changes nothing, if the job may not be shared.
    #[inline(always)]
    pub fn share(&mut self, span: &mut Span, goal: Goal) -> Option<Span> {
        // Under a guess limit, helpers would make the guess count depend on which lanes happen to be idle. A span of
        // one position cannot be halved, which matters only if the order of solutions does.
        if goal.max_guesses != NO_GUESS_LIMIT || (goal.wants_solution && span.level == 0) {
            return None;
        }
        self.lanes += 1;
        span.level = span.level.saturating_sub(1);
        Some(Span { start: span.start.wrapping_add(1 << span.level), level: span.level })
    }
}
