//! Limits on the digits of each cell, for a puzzle that is given as candidates. An ordinary puzzle has no such limits,
//! and its sweeps are compiled without the checks.

use super::plane::{Plane, three};
use crate::puzzle::Mask;
use crate::util::vector::ROWS;

/// The cells of one box that each digit may take.
pub(super) trait Allowed {
    /// Takes a plane for each cell of the triad on `line` of `axis`, and clears those that `digit` may not take.
    fn keep<V: Plane>(&self, digit: usize, axis: usize, line: usize, cells: [V; 3]) -> [V; 3];

    /// Takes a plane for each cell of a `row`, and sets those that `digit` may not take.
    #[inline(always)]
    fn or_barred<V: Plane>(&self, digit: usize, row: usize, cells: [V; 3]) -> [V; 3] {
        let kept = self.keep(digit, ROWS, row, three!(|column| !cells[column]));
        three!(|column| !kept[column])
    }
}

/// A digit may sit wherever two of its triads cross.
#[derive(Clone, Copy)]
pub(super) struct Anywhere;

/// The nine boxes of an ordinary puzzle.
pub(super) const ANYWHERE: &[Anywhere; 9] = &[Anywhere; 9];

impl Allowed for Anywhere {
    #[inline(always)]
    fn keep<V: Plane>(&self, _digit: usize, _axis: usize, _line: usize, cells: [V; 3]) -> [V; 3] {
        cells
    }
}

/// The given candidates of a box, which are the same in every lane.
///
/// ```text
/// given[digit][row][column]      all ones if the digit may take the cell, and otherwise zero
/// ```
#[derive(Clone, Copy, Default)]
pub(super) struct Given([[[u64; 3]; 3]; 9]);

impl Given {
    /// The nine boxes of a puzzle, in row order.
    pub fn boxes(candidates: &[Mask; 81]) -> [Given; 9] {
        let mut boxes = [Given::default(); 9];
        for (cell, &digits) in candidates.iter().enumerate() {
            let (row, column) = (cell / 9, cell % 9);
            for (digit, cells) in boxes[row / 3 * 3 + column / 3].0.iter_mut().enumerate() {
                cells[row % 3][column % 3] = if digits >> digit & 1 == 1 { u64::MAX } else { 0 };
            }
        }
        boxes
    }
}

impl Allowed for Given {
    #[inline(always)]
    fn keep<V: Plane>(&self, digit: usize, axis: usize, line: usize, cells: [V; 3]) -> [V; 3] {
        three!(|across| {
            let word = if axis == ROWS { self.0[digit][line][across] } else { self.0[digit][across][line] };
            cells[across] & V::repeat(cells[across].simd(), word)
        })
    }
}
