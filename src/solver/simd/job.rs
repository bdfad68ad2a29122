//! The progress of one puzzle, which may be spread over many lanes.
//!
//! Which lanes are free to help depends on a puzzle's neighbours, the thread count and the vector width. The answer
//! must not. So the solution reported is always the one that a single lane, searching depth first, would meet first.

use super::branch::Conflicts;
use super::node::Node;
use crate::solver::report::{Goal, NO_GUESS_LIMIT, Report};

/// Guesses after which conflicts steer a search. Weighing them costs more than it saves before then.
const PATIENCE: u64 = 512;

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
    /// The number that the feed knows the puzzle by.
    pub ticket: usize,
    pub root: Node,
    /// How many lanes work on it.
    pub lanes: usize,
    pub report: Report,
    pub conflicts: Option<Box<Conflicts>>,
    /// The earliest solution so far, and where its lane's span starts.
    pub first: Node,
    first_at: u64,
    patience: u64,
    limit: u64,
    shared: bool,
    /// Helpers would make the guess count, or the order of a weighted search, depend on luck.
    alone: bool,
}

impl Job {
    #[inline(always)]
    pub fn new(ticket: usize, root: Node, goal: Goal) -> Job {
        Job {
            ticket,
            root,
            lanes: 1,
            report: Report::default(),
            conflicts: None,
            first: root,
            first_at: u64::MAX,
            patience: PATIENCE,
            limit: goal.limit,
            shared: false,
            alone: goal.max_guesses != NO_GUESS_LIMIT,
        }
    }

    /// Counts a guess, and says whether the limit allows it.
    #[inline(always)]
    pub fn may_guess(&mut self, goal: Goal) -> bool {
        if self.report.guesses >= self.patience && self.conflicts.is_none() {
            self.conflicts = Some(Box::new(Conflicts::new()));
        }
        self.report.may_guess(goal)
    }

    #[inline(always)]
    pub fn found(&mut self, solution: Node, span: Span, goal: Goal) {
        self.report.solutions += 1;
        if !goal.wants_solution {
            // Many guesses are no sign of trouble in a count that keeps finding solutions.
            (self.patience, self.conflicts) = (self.report.guesses + PATIENCE, None);
        } else if span.start < self.first_at {
            (self.first, self.first_at) = (solution, span.start);
        }
    }

    #[inline(always)]
    pub fn has_enough(&self) -> bool {
        self.report.solutions >= self.limit
    }

    /// Whether a lane that searches `span` can still change the answer.
    #[inline(always)]
    pub fn needs(&self, span: Span, goal: Goal) -> bool {
        !self.has_enough() || (self.keeps_order(goal) && span.start < self.first_at)
    }

    /// Spans mean nothing to a count, or once lanes steer each other through the conflicts.
    #[inline(always)]
    fn keeps_order(&self, goal: Goal) -> bool {
        goal.wants_solution && self.conflicts.is_none()
    }

    /// Takes on a helper for the later half of `span`, and returns that half.
    #[inline(always)]
    pub fn share(&mut self, span: &mut Span, goal: Goal) -> Option<Span> {
        if self.alone || (span.level == 0 && self.keeps_order(goal)) {
            return None;
        }
        (self.shared, self.lanes) = (true, self.lanes + 1);
        span.level = span.level.saturating_sub(1);
        Some(Span { start: span.start.wrapping_add(1 << span.level), level: span.level })
    }

    /// If luck may have picked the solution of this finished job, sets it up to be searched again.
    ///
    /// A job that stopped at one solution first tries to prove that there was no choice, which helpers can speed up.
    /// A job that has several solutions looks for the first one again, in one lane.
    #[inline(always)]
    pub fn must_repeat(&mut self, goal: Goal) -> bool {
        let lucky = goal.wants_solution && self.shared && self.conflicts.is_some() && self.has_enough();
        if lucky {
            let several = self.limit > 1;
            *self = Job {
                limit: 2,
                report: Report { solutions: several.into(), guesses: 0 },
                alone: several,
                ..Job::new(self.ticket, self.root, goal)
            };
        }
        lucky
    }
}
