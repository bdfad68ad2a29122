//! Running work on threads, with the GIL released, so that Ctrl-C and fork both keep working.

use std::cell::Cell;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use bitdoku::util::{own_pool, parallel_for_each};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

/// The flag of work that Ctrl-C cannot reach.
pub static NEVER_RAISED: AtomicBool = AtomicBool::new(false);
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

/// Like [`run`], but work that `is_quick`, and is one batch, stays on this thread.
pub fn run_unless_quick<T: Send>(
    py: Python<'_>,
    threads: usize,
    is_quick: bool,
    work: impl FnOnce(&'static AtomicBool) -> T + Send,
) -> PyResult<T> {
    if is_quick { Ok(work(&NEVER_RAISED)) } else { run(py, threads, work) }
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
    run(py, threads, |stop| each(ranges(count, size).collect(), stop, |range| work(range, stop)))
}

/// The results of `work` for each batch, on the current pool, until `stop` is raised.
pub fn each<B: Send, T: Send>(batches: Vec<B>, stop: &AtomicBool, work: impl Fn(B) -> T + Sync) -> Vec<T> {
    let mut results: Vec<Option<T>> = batches.iter().map(|_| None).collect();
    parallel_for_each(batches.into_iter().zip(&mut results), |(batch, result)| {
        *result = goes_on(stop).then(|| work(batch))
    });
    results.into_iter().flatten().collect()
}
