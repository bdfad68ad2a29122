//! Thread pools that still work after a fork. A forked child inherits rayon's global pool, but none of its threads.

use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Mutex};

use rayon::{ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder};

/// The process that first used the global pool, or 0.
static OWNER_OF_GLOBAL_POOL: AtomicU32 = AtomicU32::new(0);

/// The pools that may be used again. It is only ever locked with `try_lock`, since a forked child may
/// inherit the lock while it is held.
static POOLS: Mutex<Vec<Kept>> = Mutex::new(Vec::new());

/// A pool, with the process and the thread count that it was made for.
struct Kept {
    process: u32,
    threads: usize,
    pool: Arc<ThreadPool>,
}

impl Kept {
    fn is_idle(&self) -> bool {
        Arc::strong_count(&self.pool) == 1
    }
}

/// A pool of this process with so many `threads`, which no other caller has, so that neither waits for the other.
///
/// For 0 it has a thread for each core, and all callers share it.
pub fn own_pool(threads: usize) -> Result<Arc<ThreadPool>, ThreadPoolBuildError> {
    let process = std::process::id();
    let build = || ThreadPoolBuilder::new().num_threads(threads).build().map(Arc::new);
    let Ok(mut pools) = POOLS.try_lock() else { return build() };
    // Dropping a parent's pool would signal threads that do not exist here.
    pools.extract_if(.., |kept| kept.process != process).for_each(std::mem::forget);
    if let Some(kept) = pools.iter().find(|kept| kept.threads == threads && (threads == 0 || kept.is_idle())) {
        return Ok(Arc::clone(&kept.pool));
    }
    pools.retain(|kept| !kept.is_idle());
    let pool = build()?;
    pools.push(Kept { process, threads, pool: Arc::clone(&pool) });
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
