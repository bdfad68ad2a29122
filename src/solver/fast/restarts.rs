//! When a search switches to conflict-driven branching, and when it restarts.
//!
//! A sparse grid can hide a small contradiction, which a fixed rule rediscovers under millions of unrelated guesses. So
//! a search that finds nothing first switches to branching on the constraints that have ended the most branches. If
//! that is not enough, it undoes the early guesses, which were made without those counts: it starts again on the
//! largest part of its tree that has given no solution.

use crate::solver::report::Budgets;

pub(super) struct Restarts {
    /// The guess count at which branching becomes conflict-driven.
    conflict_driven_at: u64,
    /// The guess count at which the next restart is due.
    restart_at: u64,
    /// The guesses between restarts, which grow by half each time.
    interval: u64,
}

impl Restarts {
    /// The schedule of a search that has just begun or just found a solution, and has made `guesses` so far.
    #[inline(always)]
    pub fn new(guesses: u64, budgets: &Budgets) -> Restarts {
        Restarts::conflict_driven_from(guesses + budgets.before_conflict_driven, budgets)
    }

    /// The schedule of a search that becomes conflict-driven once it has made `guesses`. A search that is taken over
    /// from another engine passes its current count, and so switches at once.
    pub fn conflict_driven_from(guesses: u64, budgets: &Budgets) -> Restarts {
        Restarts {
            conflict_driven_at: guesses,
            restart_at: guesses + budgets.first_restart,
            interval: budgets.first_restart,
        }
    }

    #[inline(always)]
    pub fn is_conflict_driven(&self, guesses: u64) -> bool {
        guesses >= self.conflict_driven_at
    }

    /// Whether to restart now. If so, it also schedules the next restart.
    pub fn is_due(&mut self, guesses: u64) -> bool {
        let is_due = guesses >= self.restart_at;
        if is_due {
            self.interval += self.interval / 2;
            self.restart_at = guesses + self.interval;
        }
        is_due
    }
}
