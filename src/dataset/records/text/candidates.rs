//! 9x9 puzzles that are given as candidates, or *pencil marks*.

use super::cells::Found;
use crate::fault::{Damage, excerpt};
use crate::sized::pencilmarks;

/// The puzzle that all of `text` is, if it says more than its clues.
pub fn find(text: &[u8]) -> Option<Found> {
    hodoku(text).or_else(|| pencilmarks::read(text).map(Found::of_board))
}

/// The same, for a line of HoDoKu's alone.
pub fn hodoku(text: &[u8]) -> Option<Found> {
    let damaged = |deleted| Found::new(Err(Damage::Deleted(excerpt(deleted)).into()));
    Some(pencilmarks::hodoku(text)?.map_or_else(damaged, Found::of_board))
}
