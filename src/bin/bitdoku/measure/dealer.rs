//! Grids that no contender has seen, so that remembering answers gains nothing.

use std::collections::{HashMap, HashSet};

use bitdoku::Grid;
use xxhash_rust::xxh3::xxh3_64;

/// The ways to rename nine digits.
const RENAMINGS: u64 = 362_880;
/// Shares no factor with [`RENAMINGS`], so that steps of it visit every one before any comes again.
const STRIDE: u64 = 224_267;

/// Deals puzzles with their digits renamed. The clues stay in their cells, so a file keeps its character.
#[derive(Default)]
pub struct Dealer {
    /// The hashes of grids that contenders got from elsewhere.
    seen: HashSet<u64>,
    /// How many renamings of a puzzle have been dealt untimed and timed, by the hash of the form that they all share.
    dealt: HashMap<u64, [u64; 2]>,
}

impl Dealer {
    pub fn note_seen<'a>(&mut self, grids: impl IntoIterator<Item = &'a Grid>) {
        self.seen.extend(grids.into_iter().map(|grid| xxh3_64(grid.digits())));
    }

    /// Timed grids take the renamings from one end and the others from the other, so that a round's timed grids are the
    /// same in every run, whatever else is dealt.
    pub fn deal(&mut self, puzzles: &[Grid], are_timed: bool) -> Vec<Grid> {
        puzzles.iter().map(|puzzle| self.deal_one(puzzle, are_timed)).collect()
    }

    /// The next renaming of `puzzle` that has been neither dealt nor seen, as far as there is one.
    fn deal_one(&mut self, puzzle: &Grid, is_timed: bool) -> Grid {
        /// A grid with hardly any clues has few renamings, and all may have been seen.
        const TRIES: usize = 20;
        let form = renamed(puzzle, names_in_order(puzzle, 1..=9));
        let key = xxh3_64(form.digits());
        let dealt = &mut self.dealt.entry(key).or_default()[usize::from(is_timed)];
        let stride = if is_timed { STRIDE } else { RENAMINGS - STRIDE };
        let mut grid = form;
        for _ in 0..TRIES {
            *dealt += 1;
            grid = renamed(&form, renaming((key % RENAMINGS + *dealt * stride) % RENAMINGS));
            if !self.seen.contains(&xxh3_64(grid.digits())) {
                break;
            }
        }
        grid
    }
}

/// The new name of each digit. A blank, at index 0, stays 0.
pub type Names = [u8; 10];

pub fn renamed(grid: &Grid, names: Names) -> Grid {
    Grid::try_from(grid.digits().map(|digit| names[usize::from(digit)])).unwrap_or(*grid)
}

/// Names the digits of `grid` in the order in which they first appear, with the names taken from `order`.
pub fn names_in_order(grid: &Grid, mut order: impl Iterator<Item = u8>) -> Names {
    let mut names = [0; 10];
    for &digit in grid.digits() {
        let name = &mut names[usize::from(digit)];
        if digit != 0 && *name == 0 {
            *name = order.next().unwrap_or(0);
        }
    }
    names
}

/// The renaming with this `number`. Each number below [`RENAMINGS`] gives a different one.
fn renaming(mut number: u64) -> Names {
    let mut names = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9];
    for digit in 2..=9 {
        names.swap(digit, 1 + (number % digit as u64) as usize);
        number /= digit as u64;
    }
    names
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_grid_comes_twice_even_from_a_file_that_repeats_itself() {
        let puzzle: Grid = format!("{:.<81}", "1234.56789").parse().unwrap();
        let file = [puzzle, puzzle, renamed(&puzzle, renaming(77))].repeat(5000);
        let mut dealer = Dealer::default();
        dealer.note_seen(&file);
        let dealt = [dealer.deal(&file, true), dealer.deal(&file, false)].concat();
        assert_eq!(dealt.iter().chain(&file).collect::<HashSet<_>>().len(), 30_002);
        assert!(dealt.iter().all(|grid| renamed(grid, names_in_order(grid, 1..=9)) == puzzle));
    }
}
