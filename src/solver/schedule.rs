//! Which engine, and which threads, get the puzzles of a call.

use std::sync::Mutex;
use std::sync::atomic::AtomicU64;

use super::feed::{self, Feed, Pool, Tap};
use super::report::{Answer, Goal, NO_GUESS_LIMIT, Progress};
use super::{Count, Effort, Engine, Solver, Step, fast, simd, slow, split};
use crate::bulk::lock;
use crate::grid::{Clash, Grid};

/// The lanes take as long for one puzzle as for hundreds, so up to this many are first given to `fast`.
const FEW_PUZZLES: usize = 12;
/// The guesses that `fast` may spend on those, in all, before the lanes are the quicker way.
const FEW_GUESSES: u64 = 144;

impl Solver {
    /// Runs a one-puzzle engine. With an observer that does nothing, the steps compile away.
    pub(super) fn search_one(&self, puzzle: &Grid, goal: Goal, observe: impl FnMut(Step)) -> Result<Progress, Clash> {
        match (puzzle.first_clash(), self.engine) {
            (Some(clash), _) => Err(clash),
            (None, Engine::Slow) => Ok(slow::search(puzzle, goal, observe)),
            (None, Engine::Fast | Engine::Simd) => Ok(fast::search(puzzle, goal, observe)),
        }
    }

    /// Answers by whichever path is quicker for so many puzzles.
    pub(super) fn answer_all<T: Answer>(&self, puzzles: &[Grid], goal: Goal) -> Vec<T> {
        let is_few = self.engine == Engine::Simd && puzzles.len() <= FEW_PUZZLES && goal.max_guesses == NO_GUESS_LIMIT;
        if !is_few {
            return self.search_all(puzzles, goal).0;
        }
        let mut answers = self.answer_easy(puzzles, goal);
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

    /// Counts, and brings every thread to bear on a large count.
    pub(super) fn count_spread(&self, puzzles: &[Grid], goal: Goal) -> Vec<Count> {
        // With many puzzles for each thread, none is left waiting for one large count.
        let threads = if goal.limit > split::LARGE_COUNT { rayon::current_num_threads() } else { 1 };
        if threads == 1
            || puzzles.len() >= 16 * threads
            || self.max_guesses != NO_GUESS_LIMIT
            || self.engine != Engine::Simd
        {
            return self.answer_all(puzzles, goal);
        }
        let mut counts = self.answer_all(puzzles, Goal { limit: split::LARGE_COUNT, ..goal });
        for (puzzle, count) in puzzles.iter().zip(&mut counts).filter(|(_, count)| matches!(count, Count::AtLeast(_))) {
            *count = self.count_in_parts(puzzle, goal, threads);
        }
        counts
    }

    fn count_in_parts(&self, puzzle: &Grid, goal: Goal, threads: usize) -> Count {
        let parts = split::parts(puzzle, threads * split::PARTS_PER_THREAD);
        let mut counts = vec![Count::GaveUp; parts.len()];
        let mut pool = Pool::new(&parts, &mut counts, 2);
        pool.total = Some(AtomicU64::new(0));
        self.search_pool(&pool, goal, threads);
        let running_total = pool.total.map_or(0, AtomicU64::into_inner);
        let found =
            |count: &Count| if let Count::Exactly(found) | Count::AtLeast(found) = count { Some(*found) } else { None };
        match counts.iter().map(found).sum::<Option<u64>>() {
            Some(total) if total < goal.limit => Count::Exactly(total),
            None if running_total < goal.limit => Count::GaveUp,
            _ => Count::AtLeast(goal.limit),
        }
    }

    pub(super) fn search_all<T: Answer>(&self, puzzles: &[Grid], goal: Goal) -> (Vec<T>, Effort) {
        let threads = if puzzles.len() > 1 { rayon::current_num_threads() } else { 1 };
        let fair_share = self.fair_share(puzzles.len(), threads);
        let mut answers = vec![T::GAVE_UP; puzzles.len()];
        let effort = self.search_pool(
            &Pool::new(puzzles, &mut answers, fair_share),
            goal,
            threads.min(puzzles.len().div_ceil(fair_share)),
        );
        (answers, effort)
    }

    /// Searches on this thread, joined by whichever of the other `threads` are idle before the puzzles run out.
    fn search_pool<T: Answer>(&self, pool: &Pool<T>, goal: Goal, threads: usize) -> Effort {
        let total = Mutex::new(Effort::default());
        let work = || {
            if !pool.is_empty() {
                let mut tap = Tap::new(pool, goal);
                let lanes = self.drain(&mut tap, goal);
                tap.effort += lanes;
                *lock(&total) += tap.effort;
            }
        };
        match threads {
            0 | 1 => work(),
            threads => rayon::in_place_scope(|scope| {
                (1..threads).for_each(|_| scope.spawn(|_| work()));
                work();
            }),
        }
        *lock(&total)
    }

    /// How many of `puzzles` one thread should hold at a time.
    fn fair_share(&self, puzzles: usize, threads: usize) -> usize {
        match self.engine {
            Engine::Slow => 1,
            Engine::Fast => (puzzles / (threads * 16)).clamp(1, 32),
            // Half-empty lanes are worth it only to spread a short slice. Half of it waits for the quicker threads.
            Engine::Simd if puzzles < 2048 && threads > 1 => puzzles.div_ceil(2 * threads).max(16),
            Engine::Simd => feed::GROUP,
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

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    /// Waits for a second thread to give an answer too, and says whether one did.
    #[derive(Clone, Copy)]
    struct Meeting(bool);

    impl Answer for Meeting {
        const GAVE_UP: Meeting = Meeting(false);

        fn invalid(_: Clash) -> Meeting {
            Meeting(false)
        }

        fn settle(&mut self, _: u64, _: Option<&Grid>, _: Goal) {
            static THREADS: Mutex<Vec<std::thread::ThreadId>> = Mutex::new(Vec::new());
            static SECOND_THREAD: std::sync::Condvar = std::sync::Condvar::new();
            let (mut threads, this) = (lock(&THREADS), std::thread::current().id());
            if !threads.contains(&this) {
                threads.push(this);
                SECOND_THREAD.notify_all();
                threads = SECOND_THREAD
                    .wait_timeout_while(threads, Duration::from_secs(20), |threads| threads.len() < 2)
                    .unwrap()
                    .0;
            }
            self.0 = threads.len() == 2;
        }
    }

    #[test]
    fn a_long_slice_is_shared_among_the_threads() {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap();
        let answers =
            pool.install(|| Solver::new().answer_all::<Meeting>(&[Grid::EMPTY; 3000], Solver::new().solving()));
        assert!(answers.iter().all(|answer| answer.0));
    }
}
