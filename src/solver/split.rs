//! Cutting one large count into parts for the threads.

use std::collections::VecDeque;

use super::fast::Board;
use super::step::Reason;
use crate::grid::{Digit, Grid};

/// A count beyond this is quicker in the lanes than on `solo`.
pub(super) const SMALL_COUNT: u64 = 1000;
/// A count beyond this takes long enough to be worth splitting.
pub(super) const LARGE_COUNT: u64 = 50_000;
/// Enough that uneven parts even out.
pub(super) const PARTS_PER_THREAD: usize = 64;

/// About `wanted` puzzles whose solutions together are those of `puzzle`, each once.
pub(super) fn parts(puzzle: &Grid, wanted: usize) -> Vec<Grid> {
    let (mut pending, mut parts) = (VecDeque::from([Board::new(puzzle)]), Vec::new());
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
