//! 9x9 puzzles that are given as candidates, or *pencil marks*.

use super::cells::Found;
use crate::fault::{Damage, excerpt};
use crate::sized::pencilmarks;

/// Reads all of `text` as a puzzle with candidates. `None` if it is no such puzzle, or says no more than its clues do.
pub fn find(text: &[u8]) -> Option<Found> {
    hodoku(text).or_else(|| pencilmarks::read(text).map(Found::of_board))
}

/// Like [`find`], but only for a line in HoDoKu's format.
pub fn hodoku(text: &[u8]) -> Option<Found> {
    let damaged = |deleted| Found::new(Err(Damage::Deleted(excerpt(deleted)).into()));
    Some(pencilmarks::hodoku(text)?.map_or_else(damaged, Found::of_board))
}
