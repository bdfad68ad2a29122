//! When a search switches to conflict-driven branching, and when it restarts.
//!
//! A sparse grid can hide a small contradiction, which a fixed rule rediscovers under millions of unrelated guesses.
//! So a search first starts to branch where branches die. If that is not enough, it takes back the guesses that it made
//! before it knew better: it starts again on the largest part of its tree that has given no solution.

use crate::solver::report::Budgets;

pub(super) struct Restarts {
    steer_at: u64,
    restart_at: u64,
    next_try: u64,
}

impl Restarts {
    /// For a search that has just begun or found a solution, after `guesses`.
    #[inline(always)]
    pub fn new(guesses: u64, budgets: &Budgets) -> Restarts {
        Restarts::steering_from(guesses + budgets.before_steering, budgets)
    }

    /// For a search that steers once it has made `guesses`, as one that another engine has given up does at once.
    pub fn steering_from(guesses: u64, budgets: &Budgets) -> Restarts {
        Restarts { steer_at: guesses, restart_at: guesses + budgets.first_try, next_try: budgets.first_try }
    }

    #[inline(always)]
    pub fn steers(&self, guesses: u64) -> bool {
        guesses >= self.steer_at
    }

    pub fn is_due(&mut self, guesses: u64) -> bool {
        let is_due = guesses >= self.restart_at;
        if is_due {
            self.next_try += self.next_try / 2;
            self.restart_at = guesses + self.next_try;
        }
        is_due
    }
}
