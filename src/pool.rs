//! Thread pools that still work after a fork. A forked child inherits rayon's global pool, but none of its threads.

use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Mutex};

use rayon::{ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder};

/// The process that first used the global pool, or 0.
static OWNER_OF_GLOBAL_POOL: AtomicU32 = AtomicU32::new(0);

/// The latest pool, with the process and the thread count that it was made for. It is only ever locked with `try_lock`,
/// since a forked child may inherit the lock while it is held.
static LATEST: Mutex<Option<(u32, usize, Arc<ThreadPool>)>> = Mutex::new(None);

/// A pool of this process with so many `threads`, or with one for each core if that is 0.
pub fn own_pool(threads: usize) -> Result<Arc<ThreadPool>, ThreadPoolBuildError> {
    let process = std::process::id();
    if let Ok(mut latest) = LATEST.try_lock() {
        // Dropping the parent's pool would signal threads that do not exist here.
        std::mem::forget(latest.take_if(|(owner, ..)| *owner != process));
        if let Some((_, _, pool)) = latest.as_ref().filter(|(_, count, _)| *count == threads) {
            return Ok(Arc::clone(pool));
        }
    }
    let pool = Arc::new(ThreadPoolBuilder::new().num_threads(threads).build()?);
    if let Ok(mut latest) = LATEST.try_lock() {
        std::mem::forget(latest.take_if(|(owner, ..)| *owner != process));
        *latest = Some((process, threads, Arc::clone(&pool)));
    }
    Ok(pool)
}

/// Whether the current pool is the global one, and belongs to a process that this one was forked from.
fn is_inherited() -> bool {
    if cfg!(not(unix)) || rayon::current_thread_index().is_some() {
        return false;
    }
    let process = std::process::id();
    let claimed = OWNER_OF_GLOBAL_POOL.compare_exchange(0, process, Ordering::Relaxed, Ordering::Relaxed);
    claimed.is_err_and(|owner| owner != process)
}

/// How many threads [`share`] can use.
pub(crate) fn thread_count() -> usize {
    match is_inherited() {
        true => own_pool(0).map_or(1, |pool| pool.current_num_threads()),
        false => rayon::current_num_threads(),
    }
}

/// Runs `work` on this thread, and on up to `threads - 1` others.
pub(crate) fn share(threads: usize, work: impl Fn() + Sync) {
    match threads {
        0 | 1 => work(),
        _ if is_inherited() => own_pool(0).map_or_else(|_| work(), |pool| pool.install(|| share_here(threads, &work))),
        _ => share_here(threads, &work),
    }
}

fn share_here(threads: usize, work: &(impl Fn() + Sync)) {
    rayon::in_place_scope(|scope| {
        (1..threads).for_each(|_| scope.spawn(|_| work()));
        work();
    });
}
