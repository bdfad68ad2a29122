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

#[derive(Clone, Default)]
pub(super) struct LaneJob {
    /// The number that the queue knows the puzzle by.
    pub ticket: usize,
    /// How many lanes work on it.
    pub lanes: u32,
    /// Whether a budget or the guess limit has run out.
    is_cut_short: bool,
    /// Its guesses are those that its lanes have handed in.
    pub report: Report,
    /// The guesses that had been made when the latest solution was found.
    guesses_at_solution: u64,
    /// The start of the span in which `first` was found.
    first_at: u64,
    /// The earliest solution so far, in depth-first order.
    pub first: Node,
}

impl LaneJob {
    #[inline(always)]
    pub fn start(&mut self, ticket: usize) {
        self.ticket = ticket;
        self.lanes = 1;
        self.is_cut_short = false;
        self.report = Report::default();
        self.guesses_at_solution = 0;
        self.first_at = u64::MAX;
    }

    /// How many guesses a lane may now make without a solution.
    #[inline(always)]
    pub fn allowance(&self, goal: &Goal) -> u16 {
        (goal.max_guesses - self.report.guesses).min(goal.budgets.lane.into()) as u16
    }

    /// Takes the guesses that a lane has made since it last handed any in.
    #[inline(always)]
    pub fn add_guesses(&mut self, guesses: u16, goal: &Goal) {
        self.report.guesses += u64::from(guesses);
        self.is_cut_short |= self.report.guesses - self.guesses_at_solution > goal.budgets.shared;
    }

    /// Takes the guesses of a lane that needs another, but has used up its allowance. Returns whether it may go on,
    /// which it may in a count that has had solutions: one barren branch is no reason to throw away all the solutions
    /// of the others.
    pub fn renew(&mut self, guesses: u16, goal: &Goal) -> bool {
        self.add_guesses(guesses, goal);
        self.is_cut_short |= !goal.is_free_count() || self.report.solutions == 0;
        !self.is_cut_short
    }

    /// Counts a solution that was found in `span`. Returns whether it is wanted and the earliest so far, in which case
    /// the caller must store it as the `first`.
    #[inline(always)]
    pub fn found(&mut self, span: Span, goal: &Goal) -> bool {
        self.report.solutions += 1;
        self.guesses_at_solution = self.report.guesses;
        let is_first = goal.wants_solution && span.start < self.first_at;
        if is_first {
            self.first_at = span.start;
        }
        is_first
    }

    /// Whether a lane that searches `span` can still change the answer. For a count, the span makes no difference.
    #[inline(always)]
    pub fn needs(&self, span: Span, goal: &Goal) -> bool {
        let may_find_earlier = goal.wants_solution && span.start < self.first_at;
        !self.is_cut_short && (self.report.solutions < goal.limit || may_find_earlier)
    }

    /// Whether the search has ended with the answer that a lone lane would give.
    ///
    /// If a helper has found the first of several solutions, a lone lane might have used up its budget on the way
    /// there. It would not have if all the lanes together have stayed within that budget.
    #[inline(always)]
    pub fn is_answered(&self, goal: &Goal) -> bool {
        let is_one_of_several = goal.wants_solution && self.report.solutions >= goal.limit;
        let is_in_doubt = is_one_of_several && self.first_at > 0 && self.report.guesses > goal.budgets.lane.into();
        !self.is_cut_short && !is_in_doubt
    }

    /// Adds a helper lane: shrinks `span` to its earlier half, and returns the later half for the helper. Returns
    /// `None`, and changes nothing, if the job may not be shared.
    #[inline(always)]
    pub fn share(&mut self, span: &mut Span, goal: &Goal) -> Option<Span> {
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
