//! Spreading one large count over the threads.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicU64, Ordering};

use rayon::prelude::*;

use super::fast::Board;
use super::outcome::Count;
use super::step::Reason;
use crate::grid::{Digit, Grid};

/// A count beyond this takes long enough to be worth splitting.
pub(super) const LARGE_COUNT: u64 = 10_000;
/// Enough that uneven parts even out.
const PARTS_PER_THREAD: usize = 24;

/// Counts the solutions of `puzzle` by counting those of its parts, each up to a limit, with `count_part`.
pub(super) fn count(puzzle: &Grid, limit: u64, count_part: impl Fn(&Grid, u64) -> Count + Sync) -> Count {
    let threads = rayon::current_num_threads();
    let parts = parts(puzzle, threads * PARTS_PER_THREAD);
    // A part that would reach the limit alone must not make every thread count all the way there.
    let share = limit.div_ceil(threads as u64);
    let total = sum(&parts, limit, share, &count_part).and_then(|(total, capped)| {
        if total >= limit {
            return Some(total);
        }
        let settled = total - capped.len() as u64 * share;
        Some(settled + sum(&capped, limit - settled, limit, &count_part)?.0)
    });
    total.map_or(Count::GaveUp, |total| if total >= limit { Count::AtLeast(limit) } else { Count::Exactly(total) })
}

/// Adds up the solutions of `parts`, at most `cap` of each, until they reach `limit`. Also lists those that were capped.
/// `None` if a count gave up.
fn sum(
    parts: &[Grid],
    limit: u64,
    cap: u64,
    count_part: &(impl Fn(&Grid, u64) -> Count + Sync),
) -> Option<(u64, Vec<Grid>)> {
    let total = AtomicU64::new(0);
    let if_capped = |part: &Grid| {
        let found = match limit.saturating_sub(total.load(Ordering::Relaxed)).min(cap) {
            0 => 0,
            wanted => match count_part(part, wanted) {
                Count::Exactly(found) | Count::AtLeast(found) => found,
                Count::Invalid(_) | Count::GaveUp => return None,
            },
        };
        total.fetch_add(found, Ordering::Relaxed);
        Some((found == cap).then_some(*part))
    };
    let capped: Vec<Option<Grid>> = parts.par_iter().with_max_len(1).map(if_capped).collect::<Option<_>>()?;
    Some((total.into_inner(), capped.into_iter().flatten().collect()))
}

/// About `wanted` puzzles whose solutions together are those of `puzzle`, each once.
fn parts(puzzle: &Grid, wanted: usize) -> Vec<Grid> {
    let (mut open, mut parts) = (VecDeque::from([Board::new(puzzle)]), Vec::new());
    while open.len() + parts.len() < wanted
        && let Some(board) = open.pop_front()
    {
        let Some(cell) = board.open.min_by_key(|cell| board.candidates[cell.index()].count_ones()) else {
            parts.push(board.grid);
            continue;
        };
        for digit in Digit::each(board.candidates[cell.index()]) {
            let mut part = board;
            part.place(cell, digit, Reason::Guess, &mut |_| {});
            open.extend(part.propagate(&mut |_| {}).ok().map(|()| part));
        }
    }
    parts.extend(open.iter().map(|board| board.grid));
    parts
}
