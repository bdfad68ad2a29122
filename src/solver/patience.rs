//! When a search that finds nothing changes its ways.
//!
//! A sparse grid can hide a small contradiction, which a fixed rule rediscovers under millions of unrelated guesses.
//! So a search first starts to branch where branches die. If that is not enough, it takes back the guesses that it made
//! before it knew better: it starts again on the largest part of its tree that has given no solution.

/// Guesses without a solution, after which conflicts steer a search. Weighing them costs more than it saves before then.
const STEER_AFTER: u64 = unless_testing(1000);
/// Steered guesses before the first restart. Each later try gets half as many again, so that one of them finishes.
const FIRST_TRY: u64 = unless_testing(1000);

/// Unit tests have almost no patience, so that ordinary puzzles take the rare paths.
pub(super) const fn unless_testing(guesses: u64) -> u64 {
    if cfg!(test) { 2 } else { guesses }
}

/// How the search below a node ended.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Flow {
    Exhausted,
    /// The goal is met, or given up.
    Stop,
    Restart,
}

pub(super) struct Patience {
    steer_at: u64,
    restart_at: u64,
    next_try: u64,
}

impl Patience {
    /// For a search that has just begun or found a solution, after `guesses`.
    #[inline(always)]
    pub fn new(guesses: u64) -> Patience {
        Patience { steer_at: guesses + STEER_AFTER, restart_at: guesses + STEER_AFTER + FIRST_TRY, next_try: FIRST_TRY }
    }

    /// For a search that another has given up after `guesses`.
    pub fn lost(guesses: u64) -> Patience {
        Patience { steer_at: guesses, restart_at: guesses + FIRST_TRY, next_try: FIRST_TRY }
    }

    #[inline(always)]
    pub fn steers(&self, guesses: u64) -> bool {
        guesses >= self.steer_at
    }

    pub fn restarts(&mut self, guesses: u64) -> bool {
        let is_due = guesses >= self.restart_at;
        if is_due {
            self.next_try += self.next_try / 2;
            self.restart_at = guesses + self.next_try;
        }
        is_due
    }
}

#[cfg(test)]
mod tests {
    use crate::{Count, Engine, Generator, Solver, enumerate};

    #[test]
    fn no_restart_loses_or_repeats_a_solution() {
        let mut puzzles = Generator::new(5).select(Some(30..=30), None).unwrap().generate(48).unwrap();
        for (index, puzzle) in puzzles.iter_mut().enumerate() {
            puzzle.0[..index % 12].fill(0);
        }
        let expected = Solver::new().engine(Engine::Slow).count_all(&puzzles, u64::MAX);
        assert!(expected.iter().filter(|&&count| count != Count::Exactly(1)).count() > 10);
        for engine in [Engine::Fast, Engine::Solo] {
            assert_eq!(Solver::new().engine(engine).count_all(&puzzles, 100_000), expected, "{engine}");
        }
        let totals = enumerate(&puzzles, u64::MAX).flatten().filter_map(|listing| listing.total);
        assert_eq!(totals.collect::<Vec<_>>(), expected);
    }
}
