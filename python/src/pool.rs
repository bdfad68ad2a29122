//! Running work on threads, with the GIL released, so that Ctrl-C and fork both keep working.

use std::cell::Cell;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use bitdoku::unstable::own_pool;
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use rayon::prelude::*;

/// Enough puzzles to keep the lanes full, and few enough to stay in the cache.
pub const BATCH: usize = 8192;

const SIGNAL_INTERVAL: Duration = Duration::from_millis(20);

thread_local! {
    /// A flag that no call is using. The solver wants one that lives for ever, so it is kept for the next call.
    static SPARE_FLAG: Cell<Option<&'static AtomicBool>> = const { Cell::new(None) };
}

/// Runs `work` on `threads` threads, or on all cores for 0. The flag that it gets is raised by Ctrl-C.
pub fn run<T: Send>(py: Python<'_>, threads: usize, work: impl FnOnce(&'static AtomicBool) -> T + Send) -> PyResult<T> {
    let pool = own_pool(threads).map_err(|error| PyRuntimeError::new_err(error.to_string()))?;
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
