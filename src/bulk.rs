//! The one ordered, bounded pipeline that every command streams through.

use std::collections::VecDeque;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use rayon::Scope;

/// The jobs that may be under way at first. A short run would spend more on waking many threads than on its work.
const FIRST_TURNS: usize = 7;
/// The work that earns one more. A thread's first job costs some milliseconds in fresh memory.
const WORK_PER_TURN: Duration = Duration::from_millis(20);

/// Runs `work` on each of `jobs` on the current rayon pool, and hands the results to `emit` in the order of the jobs.
///
/// Drawing a job, working and emitting overlap, and only a few jobs for each thread exist at a time.
///
/// # Errors
/// The first error from `emit`, which ends the run.
///
/// ```
/// let mut squares = Vec::new();
/// bitdoku::pipeline(1..=4, |n| n * n, |square| Ok::<(), ()>(squares.push(square))).unwrap();
/// assert_eq!(squares, [1, 4, 9, 16]);
/// ```
pub fn pipeline<J, R: Send, E: Send>(
    jobs: impl Iterator<Item = J> + Send,
    work: impl Fn(J) -> R + Sync,
    emit: impl FnMut(R) -> Result<(), E> + Send,
) -> Result<(), E> {
    // One turn to spare for each other thread, so that none waits for a slower job to be emitted.
    let turns = 2 * rayon::current_num_threads() - 1;
    let spare_turns = turns.saturating_sub(FIRST_TURNS);
    let credit = Duration::ZERO;
    let queue = Queue { emitted: 0, results: VecDeque::new(), emit: Some(emit), error: None, spare_turns, credit };
    let pipeline = Pipeline { jobs: Mutex::new(jobs.fuse().enumerate()), work, queue: Mutex::new(queue) };
    rayon::scope(|scope| (0..turns - spare_turns).for_each(|_| scope.spawn(|scope| pipeline.take_turn(scope))));
    lock(&pipeline.queue).error.take().map_or(Ok(()), Err)
}

struct Pipeline<I, W, R, F, E> {
    jobs: Mutex<I>,
    work: W,
    queue: Mutex<Queue<R, F, E>>,
}

struct Queue<R, F, E> {
    emitted: usize,
    /// The results from number `emitted` on, with gaps for unfinished jobs.
    results: VecDeque<Option<R>>,
    /// Absent while a thread is emitting.
    emit: Option<F>,
    error: Option<E>,
    /// The turns that are still to be earned, and the work done towards the next.
    spare_turns: usize,
    credit: Duration,
}

impl<J, I, W, R, F, E> Pipeline<I, W, R, F, E>
where
    I: Iterator<Item = (usize, J)> + Send,
    W: Fn(J) -> R + Sync,
    R: Send,
    F: FnMut(R) -> Result<(), E> + Send,
    E: Send,
{
    /// Does one job. Each result emitted grants a new turn, which bounds memory without ever parking a thread: one
    /// that has no turn is free to help inside another's job.
    fn take_turn<'s>(&'s self, scope: &Scope<'s>) {
        if lock(&self.queue).error.is_some() {
            return;
        }
        let Some((number, job)) = lock(&self.jobs).next() else { return };
        let started = Instant::now();
        let result = (self.work)(job);

        let mut queue = lock(&self.queue);
        queue.credit += started.elapsed();
        while queue.spare_turns > 0 && queue.credit >= WORK_PER_TURN {
            queue.spare_turns -= 1;
            queue.credit -= WORK_PER_TURN;
            scope.spawn(|scope| self.take_turn(scope));
        }
        let position = number - queue.emitted;
        if queue.results.len() <= position {
            queue.results.resize_with(position + 1, || None);
        }
        queue.results[position] = Some(result);
        let Some(mut emit) = queue.emit.take() else { return };
        while let Some(result) = queue.results.pop_front_if(|result| result.is_some()).flatten() {
            queue.emitted += 1;
            drop(queue);
            if let Err(error) = emit(result) {
                lock(&self.queue).error = Some(error);
                return;
            }
            scope.spawn(|scope| self.take_turn(scope));
            queue = lock(&self.queue);
        }
        queue.emit = Some(emit);
    }
}

/// Rayon passes a worker's panic on to the caller, so a poisoned lock needs no report of its own.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
