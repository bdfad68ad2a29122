//! Running work on threads, with the GIL released, so that Ctrl-C and fork both keep working.

use std::cell::Cell;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

/// Enough puzzles to keep the lanes full, and few enough to stay in the cache.
pub const BATCH: usize = 8192;

const SIGNAL_INTERVAL: Duration = Duration::from_millis(20);

/// The latest pool, with the process and the thread count that it was made for.
/// It is locked only under the GIL, which a forking thread holds, so a child never inherits it locked.
static LATEST: Mutex<Option<(u32, usize, Arc<ThreadPool>)>> = Mutex::new(None);

thread_local! {
    /// A flag that no call is using. The solver wants one that lives for ever, so it is kept for the next call.
    static SPARE_FLAG: Cell<Option<&'static AtomicBool>> = const { Cell::new(None) };
}

/// Runs `work` on `threads` threads, or on all cores for 0. The flag that it gets is raised by Ctrl-C.
pub fn run<T: Send>(py: Python<'_>, threads: usize, work: impl FnOnce(&'static AtomicBool) -> T + Send) -> PyResult<T> {
    let pool = pool(threads)?;
    let stop = SPARE_FLAG.take().unwrap_or_else(|| Box::leak(Box::default()));
    stop.store(false, Ordering::Relaxed);
    let result = py.detach(|| {
        let (sender, receiver) = channel();
        pool.in_place_scope(|scope| {
            scope.spawn(move |_| drop(sender.send(work(stop))));
            loop {
                match receiver.recv_timeout(SIGNAL_INTERVAL) {
                    Ok(result) => return Ok(result),
                    Err(RecvTimeoutError::Disconnected) => return Err(PyRuntimeError::new_err("a worker failed")),
                    Err(RecvTimeoutError::Timeout) => {
                        Python::attach(|py| py.check_signals()).inspect_err(|_| stop.store(true, Ordering::Relaxed))?;
                    }
                }
            }
        })
    });
    SPARE_FLAG.set(Some(stop));
    result
}

pub fn goes_on(stop: &AtomicBool) -> bool {
    !stop.load(Ordering::Relaxed)
}

/// `0..count`, in steps of `size`.
pub fn ranges(count: usize, size: usize) -> impl Iterator<Item = Range<usize>> {
    (0..count).step_by(size).map(move |start| start..count.min(start + size))
}

/// [`run`]s `work` on each of those [`ranges`].
pub fn in_batches<T: Send>(
    py: Python<'_>,
    threads: usize,
    count: usize,
    size: usize,
    work: impl Fn(Range<usize>, &'static AtomicBool) -> T + Sync,
) -> PyResult<Vec<T>> {
    let batches = ranges(count, size).collect::<Vec<_>>().into_par_iter().with_max_len(1);
    run(py, threads, |stop| batches.filter(|_| goes_on(stop)).map(|range| work(range, stop)).collect())
}

/// Rayon's global pool has no threads in a forked child, so it is never used.
fn pool(threads: usize) -> PyResult<Arc<ThreadPool>> {
    let mut latest = LATEST.lock().unwrap_or_else(PoisonError::into_inner);
    // Dropping the parent's pool would signal threads that do not exist here.
    std::mem::forget(latest.take_if(|(process, ..)| *process != std::process::id()));
    if let Some((_, _, pool)) = latest.as_ref().filter(|(_, count, _)| *count == threads) {
        return Ok(Arc::clone(pool));
    }
    let pool = ThreadPoolBuilder::new().num_threads(threads).build();
    let pool = Arc::new(pool.map_err(|error| PyRuntimeError::new_err(error.to_string()))?);
    *latest = Some((std::process::id(), threads, Arc::clone(&pool)));
    Ok(pool)
}
