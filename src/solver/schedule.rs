//! Which engine, and which threads, get the puzzles of a call.

use std::sync::Mutex;
use std::sync::atomic::AtomicU64;

use super::one::Setup;
use super::queue::{self, Queue, SharedSlice, Worker};
use super::report::{Answer, Goal, NO_GUESS_LIMIT, Progress};
use super::{Count, Effort, Engine, simd, split};
use crate::bulk::lock;
use crate::grid::Grid;
use crate::pool;

// Work is counted in the time that `solo` takes for a guess, which is also about what it takes for an easy puzzle.

/// The lanes take as long for one puzzle as for hundreds. They win from this many puzzles for each lane, however easy.
const PUZZLES_PER_LANE: f64 = 0.65;
/// With fewer, they win from this much work for each lane.
const WORK_PER_LANE: f64 = 1.5;
/// Enough work that another thread's lanes are full for most of it.
const WORK_PER_THREAD: f64 = 4000.0;
/// How much more a guess costs when a lone lane is followed too.
const LONE_LANE_WORK: u64 = 3;

impl Setup {
    /// Answers by whichever path is quicker for these puzzles.
    pub fn answer_all<T: Answer>(self, puzzles: &[Grid], goal: Goal) -> Vec<T> {
        let lanes = simd::lane_count(self.level) as f64;
        if self.engine != Engine::Simd || puzzles.len() as f64 >= PUZZLES_PER_LANE * lanes {
            return self.search_all(puzzles, goal).0;
        }
        let (mut answers, mut work) = (Vec::with_capacity(puzzles.len()), 0);
        for (done, puzzle) in puzzles.iter().enumerate() {
            let (rest, mut progress) = (&puzzles[done..], Progress::default());
            // One more puzzle than has been done keeps an early hard one from misleading.
            let work_left = work as f64 / (done + 1) as f64 * rest.len() as f64;
            if rest.len() > 2 && work_left >= WORK_PER_LANE * lanes {
                answers.extend(self.search_all::<T>(rest, goal).0);
                break;
            }
            answers.push(self.answer_one(puzzle, goal, &mut progress));
            let is_followed =
                (goal.wants_solution && progress.report.solutions > 1) || goal.max_guesses != NO_GUESS_LIMIT;
            work += (1 + progress.report.guesses.min(1 << 20)) * if is_followed { LONE_LANE_WORK } else { 1 };
        }
        answers
    }

    /// The goal for a count that may be finished without the lanes. Beyond it, one puzzle can fill them.
    pub fn first_stage(self, goal: Goal) -> Goal {
        let may_grow = self.engine == Engine::Simd && goal.max_guesses == NO_GUESS_LIMIT;
        Goal { limit: if may_grow { goal.limit.min(split::SMALL_COUNT) } else { goal.limit }, ..goal }
    }

    /// Counts, and brings every thread to bear on a large count.
    pub fn count_all(self, puzzles: &[Grid], goal: Goal) -> Vec<Count> {
        if self.first_stage(goal).limit == goal.limit {
            return self.answer_all(puzzles, goal);
        }
        // With many puzzles for each thread, none is left waiting for one large count.
        let threads = pool::thread_count();
        if puzzles.len() >= 16 * threads.max(simd::lane_count(self.level) / 16) {
            return self.search_all(puzzles, goal).0;
        }
        let mut counts = self.answer_all(puzzles, self.first_stage(goal));
        let larger: Vec<usize> =
            (0..counts.len()).filter(|&index| matches!(counts[index], Count::AtLeast(_))).collect();
        let limit =
            if threads == 1 || larger.len() >= 16 * threads { goal.limit } else { goal.limit.min(split::LARGE_COUNT) };
        let grids: Vec<Grid> = larger.iter().map(|&index| puzzles[index]).collect();
        for (index, count) in larger.into_iter().zip(self.search_all(&grids, Goal { limit, ..goal }).0) {
            let is_cut_short = limit < goal.limit && matches!(count, Count::AtLeast(_));
            counts[index] = if is_cut_short { self.count_in_parts(&puzzles[index], goal, threads) } else { count };
        }
        counts
    }

    fn count_in_parts(self, puzzle: &Grid, goal: Goal, threads: usize) -> Count {
        let threads = threads.min((goal.limit / split::LARGE_COUNT).try_into().unwrap_or(usize::MAX));
        let parts = split::parts(puzzle, threads * split::PARTS_PER_THREAD);
        let mut counts = vec![Count::GaveUp; parts.len()];
        let mut shared = SharedSlice::new(&parts, &mut counts, 2);
        shared.total = Some(AtomicU64::new(0));
        self.search_shared(&shared, goal, threads);
        let running_total = shared.total.map_or(0, AtomicU64::into_inner);
        let found =
            |count: &Count| if let Count::Exactly(found) | Count::AtLeast(found) = count { Some(*found) } else { None };
        match counts.iter().map(found).sum::<Option<u64>>() {
            Some(total) if total < goal.limit => Count::Exactly(total),
            None if running_total < goal.limit => Count::GaveUp,
            _ => Count::AtLeast(goal.limit),
        }
    }

    pub fn search_all<T: Answer>(self, puzzles: &[Grid], goal: Goal) -> (Vec<T>, Effort) {
        let threads = self.useful_threads(puzzles, goal);
        let fair_share = self.fair_share(puzzles.len(), threads);
        let mut answers = vec![T::GAVE_UP; puzzles.len()];
        let shared = SharedSlice::new(puzzles, &mut answers, fair_share);
        let effort = self.search_shared(&shared, goal, threads.min(puzzles.len().div_ceil(fair_share)));
        (answers, effort)
    }

    /// As many threads as can be kept busy, judging by a few of the puzzles. More would only sweep half-empty lanes.
    fn useful_threads(self, puzzles: &[Grid], goal: Goal) -> usize {
        const PROBES: usize = 4;
        const PROBE_GUESSES: u64 = 64;
        let threads = if puzzles.len() > 1 && !self.is_confined { pool::thread_count() } else { 1 };
        if threads == 1 || matches!(self.engine, Engine::Slow | Engine::Fast) {
            return threads;
        }
        let (probe, mut work) = (Setup { engine: Engine::Solo, ..self }, 0);
        let probes = puzzles.iter().step_by(puzzles.len().div_ceil(PROBES));
        for puzzle in probes.clone() {
            let mut progress = Progress::default();
            probe.answer_one::<Count>(puzzle, Goal { max_guesses: PROBE_GUESSES, ..goal }, &mut progress);
            let is_large_count = progress.report.solutions > 2;
            work += if is_large_count { goal.limit.min(split::LARGE_COUNT) } else { 1 + progress.report.guesses };
        }
        let total = work as f64 / probes.len() as f64 * puzzles.len() as f64;
        threads.min((total / WORK_PER_THREAD).ceil() as usize)
    }

    /// Searches on this thread, joined by whichever of the other `threads` are idle before the puzzles run out.
    fn search_shared<T: Answer>(self, shared: &SharedSlice<T>, goal: Goal, threads: usize) -> Effort {
        let total = Mutex::new(Effort::default());
        let work = || {
            if !shared.is_empty() {
                let mut worker = Worker::new(shared, goal, self);
                let lanes = self.search_queue(&mut worker, goal);
                worker.effort += lanes;
                *lock(&total) += worker.effort;
            }
        };
        pool::share(threads, work);
        *lock(&total)
    }

    /// How many of `puzzles` one thread should hold at a time.
    fn fair_share(self, puzzles: usize, threads: usize) -> usize {
        match self.engine {
            Engine::Slow => 1,
            Engine::Fast | Engine::Solo => (puzzles / (threads * 16)).clamp(1, 32),
            // Half of a short slice waits for the quicker threads.
            Engine::Simd if threads > 1 => puzzles.div_ceil(2 * threads).clamp(1, queue::GROUP),
            Engine::Simd => queue::GROUP,
        }
    }

    /// Searches until the queue is empty.
    fn search_queue(self, queue: &mut dyn Queue, goal: Goal) -> Effort {
        if self.engine == Engine::Simd {
            return simd::search(self.level, goal, queue);
        }
        while let (first_ticket, puzzles @ [_, ..]) = queue.take(usize::MAX) {
            (first_ticket..first_ticket + puzzles.len()).for_each(|ticket| queue.hand_back(ticket));
        }
        Effort::default()
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::{Clash, Solver};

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
            pool.install(|| Solver::new().setup.answer_all::<Meeting>(&[Grid::EMPTY; 3000], Solver::new().solving()));
        assert!(answers.iter().all(|answer| answer.0));
    }
}
