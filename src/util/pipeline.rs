//! The one ordered, bounded pipeline that every command streams through.
//!
//! A *slot* is permission to have one job in flight, so the number of slots bounds the memory in use.
//!
//! ```text
//! start a task for each of the first few slots; each task does this:
//!     draw the next job, and work on it
//!     open one more slot for each 20 ms of work done, up to about two slots for each thread
//!     store the result at the job's place in the queue
//!     unless another thread is emitting:
//!         while the next result in order is ready: emit it, and start a new task in its slot
//! ```

use std::collections::VecDeque;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use rayon::Scope;

/// How many slots are open at first. A short run would spend more on waking many threads than on its work.
const FIRST_SLOTS: usize = 7;
/// One more slot opens after this much work. A thread's first job costs some milliseconds in fresh memory.
const WORK_PER_SLOT: Duration = Duration::from_millis(20);
/// Bare WebAssembly has no clock, and asking it for the time would panic. It has no threads to bring in either.
const HAS_CLOCK: bool = !cfg!(all(target_family = "wasm", target_os = "unknown"));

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
    // Each thread has a slot, and all but one have a spare, so that none waits for a slower job to be emitted.
    let slots = 2 * rayon::current_num_threads() - 1;
    let unopened_slots = slots.saturating_sub(FIRST_SLOTS);
    let credit = Duration::ZERO;
    let queue =
        ResultQueue { emitted: 0, results: VecDeque::new(), emit: Some(emit), error: None, unopened_slots, credit };
    let pipeline = Pipeline { jobs: Mutex::new(jobs.fuse().enumerate()), work, queue: Mutex::new(queue) };
    let open_slots = slots - unopened_slots;
    rayon::scope(|scope| (0..open_slots).for_each(|_| scope.spawn(|scope| pipeline.run_job(scope))));
    lock(&pipeline.queue).error.take().map_or(Ok(()), Err)
}

struct Pipeline<I, W, R, F, E> {
    jobs: Mutex<I>,
    work: W,
    queue: Mutex<ResultQueue<R, F, E>>,
}

struct ResultQueue<R, F, E> {
    emitted: usize,
    /// The results from number `emitted` on, with gaps for unfinished jobs.
    results: VecDeque<Option<R>>,
    /// Absent while a thread is emitting.
    emit: Option<F>,
    error: Option<E>,
    /// How many more slots may still be opened.
    unopened_slots: usize,
    /// The work done towards opening the next slot.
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
    /// Does one job, and then emits the results that are ready, unless another thread is doing so.
    ///
    /// Each result that is emitted frees its slot for a new job. That bounds memory without ever parking a thread, so a
    /// thread that has no job is free to help inside another's.
    fn run_job<'s>(&'s self, scope: &Scope<'s>) {
        if lock(&self.queue).error.is_some() {
            return;
        }
        let Some((number, job)) = lock(&self.jobs).next() else { return };
        let started = HAS_CLOCK.then(Instant::now);
        let result = (self.work)(job);

        let mut queue = lock(&self.queue);
        queue.credit += started.map_or(Duration::ZERO, |started| started.elapsed());
        while queue.unopened_slots > 0 && queue.credit >= WORK_PER_SLOT {
            queue.unopened_slots -= 1;
            queue.credit -= WORK_PER_SLOT;
            scope.spawn(|scope| self.run_job(scope));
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
            scope.spawn(|scope| self.run_job(scope));
            queue = lock(&self.queue);
        }
        queue.emit = Some(emit);
    }
}

/// Locks `mutex`, even if it is poisoned. Rayon passes a worker's panic on to the caller, so it needs no second report.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
