//! Cutting one large count into parts for the threads.

use std::collections::VecDeque;

use super::fast::FastBoard;
use super::outcome::Count;
use super::step::Reason;
use crate::puzzle::{Digit, Grid};

/// About `wanted` puzzles whose solutions together are those of `puzzle`, each once.
pub(super) fn parts(puzzle: &Grid, wanted: usize) -> Vec<Grid> {
    let mut pending = VecDeque::from([FastBoard::new(puzzle)]);
    let mut parts = Vec::new();
    while pending.len() + parts.len() < wanted
        && let Some(board) = pending.pop_front()
    {
        let Some(cell) = board.tightest_cell() else {
            parts.push(board.grid);
            continue;
        };
        for digit in Digit::each(board.candidates[cell.index()]) {
            let mut part = board;
            part.place(cell, digit, Reason::Guess, &mut |_| {});
            pending.extend(part.propagate(&mut |_| {}).ok().map(|()| part));
        }
    }
    parts.extend(pending.iter().map(|board| board.grid));
    parts
}

/// The count of a puzzle, from the counts of its parts. Parts are abandoned once the `running_total` reaches the limit,
/// so a part that gave up makes the whole count give up only if that total is below the limit.
pub(super) fn sum(counts: &[Count], running_total: u64, limit: u64) -> Count {
    let found =
        |count: &Count| if let Count::Exactly(found) | Count::AtLeast(found) = count { Some(*found) } else { None };
    match counts.iter().map(found).sum::<Option<u64>>() {
        Some(total) if total < limit => Count::Exactly(total),
        None if running_total < limit => Count::GaveUp,
        _ => Count::AtLeast(limit),
    }
}
