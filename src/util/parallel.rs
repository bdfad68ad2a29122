//! Parallel loops on the current rayon pool.
//!
//! Rayon's iterators are compiled anew for each closure, which takes long. These loops all share one of them.

use std::sync::Mutex;

use rayon::prelude::*;

use crate::util::lock;

/// The results of `work` for each index below `count`, in order. A thread takes up to `most_per_task` at a time.
pub fn parallel_map<T: Send>(count: usize, most_per_task: usize, work: impl Fn(usize) -> T + Sync) -> Vec<T> {
    let per_task = count.div_ceil(rayon::current_num_threads()).clamp(1, most_per_task);
    let mut parts: Vec<Vec<T>> = (0..count.div_ceil(per_task)).map(|_| Vec::new()).collect();
    parallel_for_each(parts.iter_mut().enumerate(), |(task, part)| {
        let start = task * per_task;
        let end = count.min(start + per_task);
        *part = (start..end).map(&work).collect();
    });
    let mut results = Vec::with_capacity(count);
    for mut part in parts {
        results.append(&mut part);
    }
    results
}

/// Calls `work` with each item, as a task of its own.
pub fn parallel_for_each<T: Send>(items: impl IntoIterator<Item = T>, work: impl Fn(T) + Sync) {
    let items: Vec<Mutex<Option<T>>> = items.into_iter().map(Some).map(Mutex::new).collect();
    run_tasks(items.len(), &|index| {
        if let Some(item) = lock(&items[index]).take() {
            work(item);
        }
    });
}

fn run_tasks(count: usize, task: &(dyn Fn(usize) + Sync)) {
    // A lone task needs no pool, which a forked child may lack.
    if count == 1 { task(0) } else { (0..count).into_par_iter().with_max_len(1).for_each(task) }
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_index_is_mapped_once_and_in_order() {
        for count in [0, 1, 2, 63, 64, 65, 1000] {
            for most_per_task in [1, 64] {
                assert_eq!(super::parallel_map(count, most_per_task, |index| index), Vec::from_iter(0..count));
            }
        }
    }
}
