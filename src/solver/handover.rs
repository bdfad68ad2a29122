//! Which engine gets a puzzle first, and which takes over if it runs out of guesses. Every budget is here, with its
//! reason.
//!
//! ```text
//! one puzzle ─────> solo ──(a count passes 1,000)──> lanes
//! a few puzzles ──> solo ──(the rest prove hard; one has several solutions)──> lanes
//! a large count ──> lanes ──(it passes 50,000)──> all threads
//! many puzzles ───> lanes ──(1,000 guesses without a solution)──> solo ──(4,000 more)──> fast
//! candidates ─────> solo ──(4,000 guesses without a solution)──> lanes ──(five million more)──> clause learning
//! other sizes ────> `any_size` ──(5,000 guesses, or 50 at 25x25, without a solution)──> clause learning
//! ```
//!
//! A 9x9 engine never calls another. It returns what it could not finish, and this file passes that on.

use std::sync::Mutex;
use std::sync::atomic::Ordering;

use fearless_simd::Level;

use super::queue::{self, Queue, SharedSlice};
use super::report::{Answered, Budgets, Flow, Goal, NO_GUESS_LIMIT, Progress};
use super::solo::{self, Unfinished, Walk};
use super::{Count, Effort, Engine, Outcome, Step, fast, simd, slow, split};
use crate::puzzle::{Clash, Grid, Mask};
use crate::util::lock;
use crate::util::pool;

/// A sparse grid can hide a small contradiction, which a fixed rule rediscovers under millions of unrelated guesses.
/// So each engine has a budget of guesses without a solution. The hardest known puzzles take a few hundred.
pub(crate) static BUDGETS: Budgets = Budgets {
    // A lane takes a whole round for each guess, so it is the first to give up.
    lane: 1000,
    // Each lane that shares a puzzle makes its own descent before any of them meets a solution.
    shared: 64_000,
    // `fast` is ten times slower for each guess, but learns where branches die.
    solo: 4000,
    // In a shorter search, weighing conflicts costs more than it saves.
    before_conflict_driven: 1000,
    // Each later restart allows half as many guesses again, so the search finishes in the end.
    first_restart: 1000,
    // The hardest puzzles of candidates take a few million, and clause learning is slower on them.
    candidates: 5_000_000,
    // These values are the quickest on minimal 16x16 puzzles, and on 25x25 with a third of the cells given.
    boxes: 5000,
    blanks: 50,
};

/// A count beyond this is quicker in the lanes than on `solo`.
const SMALL_COUNT: u64 = 1000;
/// A count beyond this takes long enough to be worth splitting among the threads.
const LARGE_COUNT: u64 = 50_000;
/// A large count is split into this many parts for each thread, so that parts of uneven size balance out.
const PARTS_PER_THREAD: usize = 64;
/// With this many puzzles for each thread, one large count leaves no thread idle, so counts are not split.
const COUNTS_PER_THREAD: usize = 16;

// The unit of work is the time that `solo` takes for a guess, which is also about what it takes for an easy puzzle.

/// A round takes as long for one puzzle as for hundreds. With at least this many puzzles for each lane, the lanes are
/// quicker than `solo`, however easy the puzzles are.
const PUZZLES_PER_LANE: f64 = 0.65;
/// With fewer puzzles, the lanes are quicker if there is at least this much work for each lane.
const WORK_PER_LANE: f64 = 1.5;
/// A thread is added for each this much work, which keeps its lanes full for most of the time.
const WORK_PER_THREAD: f64 = 4000.0;
/// The work in a slice is estimated from `PROBES` of its puzzles, each searched for up to `PROBE_GUESSES` guesses.
const PROBES: usize = 4;
const PROBE_GUESSES: u64 = 64;

/// Each way in which a search moves to another engine or to more threads. A test checks that every one is reached.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum HandOver {
    FewToLanes,
    CountToLanes,
    CountToThreads,
    SeveralToLanes,
    LanesToSolo,
    SoloToLoneLane,
    SoloToFast,
    WalkToFast,
}

#[cfg(test)]
thread_local!(pub(super) static REACHED: std::cell::RefCell<Vec<HandOver>> = Default::default());

/// Records a hand-over for the tests. In other builds it does nothing.
#[inline(always)]
fn note(_hand_over: HandOver) {
    #[cfg(test)]
    REACHED.with_borrow_mut(|reached| reached.push(_hand_over));
}

/// Where a search runs.
#[derive(Clone, Copy, Debug)]
pub(super) struct Setup {
    pub engine: Engine,
    pub level: Level,
    /// Whether to keep to the calling thread.
    pub is_confined: bool,
}

/// One puzzle.
impl Setup {
    #[inline]
    pub fn answer_one<T: Answered>(self, puzzle: &Grid, goal: Goal, progress: &mut Progress) -> T {
        let searched = self.search_one(puzzle, goal, progress);
        progress.answer_unless(searched, goal)
    }

    #[inline]
    fn search_one(self, puzzle: &Grid, goal: Goal, progress: &mut Progress) -> Result<(), Clash> {
        match self.engine {
            Engine::Simd | Engine::Solo => self.search_solo(puzzle, goal, progress),
            Engine::Slow | Engine::Fast => self.trace(puzzle, goal, |_| {}).map(|traced| *progress = traced),
        }
    }

    /// Runs an engine that has steps to show. With an observer that does nothing, they compile away.
    pub fn trace(self, puzzle: &Grid, goal: Goal, observe: impl FnMut(Step)) -> Result<Progress, Clash> {
        match (puzzle.first_clash(), self.engine) {
            (Some(clash), _) => Err(clash),
            (None, Engine::Slow) => Ok(slow::search(puzzle, goal, observe)),
            (None, _) => Ok(fast::search(puzzle, goal, observe)),
        }
    }

    #[inline]
    fn search_solo(self, puzzle: &Grid, goal: Goal, progress: &mut Progress) -> Result<(), Clash> {
        let unfinished = solo::search(self.level, puzzle, goal, progress)?;
        if !unfinished.is_empty() {
            self.finish_solo(unfinished, goal, progress);
        }
        Ok(())
    }

    /// Gives `fast` each part of the tree on which `solo` ran out of guesses, and `solo` the parts after it.
    #[cold]
    fn finish_solo(self, mut unfinished: Unfinished, goal: Goal, progress: &mut Progress) {
        while let Some(subtree) = unfinished.pop() {
            note(HandOver::SoloToFast);
            if fast::search_among(&subtree.candidates(), goal, progress) == Flow::Stop {
                return;
            }
            solo::resume(self.level, &mut unfinished, goal, progress);
        }
    }

    /// Searches a puzzle of `candidates` with `solo`. Each subtree on which that runs out of guesses goes to the lanes,
    /// and if they run out too, to `finish`.
    pub fn search_among(
        self,
        candidates: &[Mask; 81],
        goal: Goal,
        finish: impl Fn(&[Mask; 81], &mut Progress),
    ) -> Progress {
        let mut progress = Progress::default();
        let mut unfinished = vec![solo::root_among(self.level, candidates)];
        loop {
            solo::resume_among(self.level, candidates, &mut unfinished, goal, &mut progress);
            let Some(subtree) = unfinished.pop() else { return progress };
            let of_triads = subtree.candidates();
            let part = std::array::from_fn(|cell| of_triads[cell] & candidates[cell]);
            if simd::search_among(self.level, &part, goal, &mut progress) == Flow::Restart {
                finish(&part, &mut progress);
            }
            if progress.report.solutions >= goal.limit || progress.report.gave_up(goal) {
                return progress;
            }
        }
    }

    /// Searches a puzzle that the lanes have handed back, after the guesses in `progress`.
    ///
    /// Whether they hand it back may depend on its helpers, and so on its neighbours, but the answer must not. Of
    /// several solutions it is therefore the first that a lane without helpers finds within its budget, if there is
    /// any.
    pub fn search_unfinished(self, puzzle: &Grid, goal: Goal, progress: &mut Progress) -> Result<(), Clash> {
        note(HandOver::LanesToSolo);
        if !goal.wants_solution || goal.max_guesses != NO_GUESS_LIMIT {
            return self.search_solo(puzzle, goal, progress);
        }
        self.search_solo(puzzle, Goal { limit: 2, ..goal }, progress)?;
        if progress.report.solutions > 1 {
            note(HandOver::SoloToLoneLane);
            let alone = Goal { limit: 1, max_guesses: goal.budgets.lane.into(), ..goal };
            let outcomes: Vec<Outcome> = self.search_all(std::slice::from_ref(puzzle), alone).0;
            progress.first = outcomes[0].solution().copied().or(progress.first);
            if goal.stop.load(Ordering::Relaxed) {
                progress.report.give_up(goal);
            }
        }
        Ok(())
    }

    /// The next solutions of a walk, up to `most`. Whenever the walk runs out of guesses, `fast` checks its next nodes,
    /// and those without a solution are dropped.
    pub fn list(self, walk: &mut Walk, most: usize, goal: Goal) -> Vec<Grid> {
        let mut solutions = Vec::new();
        while walk.advance(self.level, most, goal.budgets.solo, &mut solutions) == Flow::Restart {
            note(HandOver::WalkToFast);
            walk.skip_while(|part| {
                let mut progress = Progress::default();
                fast::search_among(&part.candidates(), Goal { limit: 1, ..goal }, &mut progress);
                progress.first.is_none()
            });
        }
        solutions
    }
}

/// Counts.
impl Setup {
    pub fn count_one(self, puzzle: &Grid, goal: Goal) -> Count {
        match self.answer_one(puzzle, self.first_stage(goal), &mut Progress::default()) {
            Count::AtLeast(reached) if reached < goal.limit => self.count_large(std::slice::from_ref(puzzle), goal)[0],
            count => count,
        }
    }

    /// The goal for the first stage of a count, which may run without the lanes. A count that reaches this stage's
    /// limit is large enough to fill the lanes by itself, and is made again there.
    fn first_stage(self, goal: Goal) -> Goal {
        let may_grow = self.engine == Engine::Simd && goal.max_guesses == NO_GUESS_LIMIT;
        Goal { limit: if may_grow { goal.limit.min(SMALL_COUNT) } else { goal.limit }, ..goal }
    }

    pub fn count_all(self, puzzles: &[Grid], goal: Goal) -> Vec<Count> {
        if self.first_stage(goal).limit == goal.limit {
            return self.answer_all(puzzles, goal);
        }
        if puzzles.len() >= (COUNTS_PER_THREAD * pool::thread_count()).max(simd::lane_count(self.level)) {
            return self.search_all(puzzles, goal).0;
        }
        let mut counts = self.answer_all(puzzles, self.first_stage(goal));
        let larger: Vec<usize> =
            (0..counts.len()).filter(|&index| matches!(counts[index], Count::AtLeast(_))).collect();
        let grids: Vec<Grid> = larger.iter().map(|&index| puzzles[index]).collect();
        larger.into_iter().zip(self.count_large(&grids, goal)).for_each(|(index, count)| counts[index] = count);
        counts
    }

    /// Counts in the lanes. If the puzzles are few, each count that reaches `LARGE_COUNT` is then split among the
    /// threads.
    fn count_large(self, puzzles: &[Grid], goal: Goal) -> Vec<Count> {
        puzzles.iter().for_each(|_| note(HandOver::CountToLanes));
        let threads = pool::thread_count();
        let may_split = threads > 1 && puzzles.len() < COUNTS_PER_THREAD * threads && goal.limit > LARGE_COUNT;
        let limit = if may_split { LARGE_COUNT } else { goal.limit };
        let mut counts = self.search_all(puzzles, Goal { limit, ..goal }).0;
        for (puzzle, count) in puzzles.iter().zip(&mut counts) {
            if may_split && matches!(count, Count::AtLeast(_)) {
                *count = self.count_in_parts(puzzle, goal, threads);
            }
        }
        counts
    }

    fn count_in_parts(self, puzzle: &Grid, goal: Goal, threads: usize) -> Count {
        note(HandOver::CountToThreads);
        let threads = threads.min((goal.limit / LARGE_COUNT).try_into().unwrap_or(usize::MAX));
        let parts = split::parts(puzzle, threads * PARTS_PER_THREAD);
        let mut counts = vec![Count::GaveUp; parts.len()];
        let shared = SharedSlice::new(&parts, Count::slots(&mut counts), 2).with_running_total();
        self.search_shared(&shared, goal, threads);
        let running_total = shared.running_total();
        split::sum(&counts, running_total, goal.limit)
    }
}

/// Slices of puzzles.
impl Setup {
    /// Answers by whichever path is quicker for these puzzles.
    pub fn answer_all<T: Answered>(self, puzzles: &[Grid], goal: Goal) -> Vec<T> {
        let lanes = simd::lane_count(self.level) as f64;
        // Where a guess limit is reached depends on the engine, and must not depend on the size of the batch.
        let is_limited = goal.max_guesses != NO_GUESS_LIMIT;
        if self.engine != Engine::Simd || is_limited || puzzles.len() as f64 >= PUZZLES_PER_LANE * lanes {
            return self.search_all(puzzles, goal).0;
        }
        let mut answers = Vec::with_capacity(puzzles.len());
        let mut work = 0;
        for (done, puzzle) in puzzles.iter().enumerate() {
            let left = puzzles.len() - done;
            // Dividing by one more than the puzzles done keeps an early hard puzzle from inflating the estimate.
            if left > 2 && work as f64 / (done + 1) as f64 * left as f64 >= WORK_PER_LANE * lanes {
                note(HandOver::FewToLanes);
                break;
            }
            let mut progress = Progress::default();
            let limit = if goal.wants_solution { 2 } else { goal.limit };
            let searched = self.search_solo(puzzle, Goal { limit, ..goal }, &mut progress);
            // Which of several solutions is reported depends on the engine too.
            if goal.wants_solution && progress.report.solutions > 1 {
                note(HandOver::SeveralToLanes);
                break;
            }
            answers.push(progress.answer_unless(searched, goal));
            work += 1 + progress.report.guesses.min(1 << 20);
        }
        if answers.len() < puzzles.len() {
            answers.extend(self.search_all::<T>(&puzzles[answers.len()..], goal).0);
        }
        answers
    }

    /// Answers with the chosen engine, however few the puzzles are.
    pub fn search_all<T: Answered>(self, puzzles: &[Grid], goal: Goal) -> (Vec<T>, Effort) {
        let threads = self.useful_threads(puzzles, goal);
        let fair_share = self.fair_share(puzzles.len(), threads);
        let mut answers = vec![T::GAVE_UP; puzzles.len()];
        let shared = SharedSlice::new(puzzles, T::slots(&mut answers), fair_share);
        let effort = self.search_shared(&shared, goal, threads.min(puzzles.len().div_ceil(fair_share)));
        (answers, effort)
    }

    /// How many threads can be kept busy, judging by a few of the puzzles. More would only sweep half-empty lanes.
    pub fn useful_threads(self, puzzles: &[Grid], goal: Goal) -> usize {
        let threads = if puzzles.len() > 1 && !self.is_confined { pool::thread_count() } else { 1 };
        if threads == 1 || matches!(self.engine, Engine::Slow | Engine::Fast) {
            return threads;
        }
        let probe = Setup { engine: Engine::Solo, ..self };
        let probes = puzzles.iter().step_by(puzzles.len().div_ceil(PROBES));
        let mut work = 0;
        for puzzle in probes.clone() {
            let mut progress = Progress::default();
            probe.answer_one::<Count>(puzzle, Goal { max_guesses: PROBE_GUESSES, ..goal }, &mut progress);
            let is_large_count = progress.report.solutions > 2;
            work += if is_large_count { goal.limit.min(LARGE_COUNT) } else { 1 + progress.report.guesses };
        }
        let total = work as f64 / probes.len() as f64 * puzzles.len() as f64;
        threads.min((total / WORK_PER_THREAD).ceil() as usize)
    }

    /// How many of `puzzles` one thread should hold at a time.
    fn fair_share(self, puzzles: usize, threads: usize) -> usize {
        match self.engine {
            Engine::Slow => 1,
            Engine::Fast | Engine::Solo => (puzzles / (threads * 16)).clamp(1, 32),
            // Half of a short slice is left in the queue, for the threads that finish first.
            Engine::Simd if threads > 1 => puzzles.div_ceil(2 * threads).clamp(1, queue::GROUP),
            Engine::Simd => queue::GROUP,
        }
    }

    /// Searches on this thread, joined by whichever of the other `threads` are idle before the puzzles run out.
    fn search_shared(self, shared: &SharedSlice, goal: Goal, threads: usize) -> Effort {
        let total = Mutex::new(Effort::default());
        pool::share(threads, || {
            if shared.is_empty() {
                return;
            }
            let mut queue = Queue::new(shared, goal);
            if self.engine == Engine::Simd {
                simd::search(self.level, goal, &mut queue);
                queue.answer_unfinished(&|puzzle, progress| self.search_unfinished(puzzle, goal, progress));
            } else {
                queue.answer_each(&|puzzle, progress| self.search_one(puzzle, goal, progress));
            }
            *lock(&total) += queue.effort;
        });
        *lock(&total)
    }
}
