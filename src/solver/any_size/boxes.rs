//! A node of up to 16x16 in vectors. The bits are the digits, the lanes are the boxes, and there is a vector for each
//! cell of a box.
//!
//! A *segment* is what a box shares with a row or a column. One pass does this for every box at once:
//!
//! ```text
//! a digit is locked in a segment if  a cell there has no other digit,
//!                                or  the rest of the box has no place for it,
//!                                or  the rest of the line has none
//! remove each locked digit from the rest of its box and the rest of its line
//! a digit that is locked in a row segment and a column segment takes the cell where they cross
//! ```
//!
//! That covers naked singles, hidden singles, pointing and claiming.

// The kernels index several small arrays by the same row, column or axis. Iterators would hide that.
#![allow(clippy::needless_range_loop)]

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u16x16, u64x4};

use super::node::{Blank, SizedNode, SizedVerdict};
use crate::puzzle::{Digits, Size};
use crate::util::vector::{COLUMNS, ROWS, both, is_empty, shuffle_quarters, unless, without_lowest};

/// The candidates of a board whose boxes are `HIGH` by `WIDE` cells. A filled cell has one.
///
/// ```text
/// cells[row in its box][column in its box][lane]      lane = 4 * band + stack;  lanes without a box stay empty
/// ```
#[derive(Clone, Copy)]
#[repr(align(32))]
pub struct BoxBoard<const HIGH: usize, const WIDE: usize> {
    cells: [[[u16; 16]; WIDE]; HIGH],
    level: Level,
    size: Size,
}

/// A vector for each cell of a box.
type BoxCells<S, const HIGH: usize, const WIDE: usize> = [[u16x16<S>; WIDE]; HIGH];

impl<const HIGH: usize, const WIDE: usize> BoxBoard<HIGH, WIDE> {
    const SIDE: usize = HIGH * WIDE;

    /// Every digit in the lanes that have a box.
    const FULL: [u16; 16] = {
        let mut lanes = [0; 16];
        let mut index = 0;
        while index < Self::SIDE {
            lanes[index / HIGH * 4 + index % HIGH] = u16::MAX >> (16 - Self::SIDE);
            index += 1;
        }
        lanes
    };

    pub fn new(level: Level, size: Size, allowed: impl Fn(usize) -> Digits) -> Self {
        let mut node = BoxBoard { cells: [[[0; 16]; WIDE]; HIGH], level, size };
        for row in 0..Self::SIDE {
            for column in 0..Self::SIDE {
                *node.at(row, column) = allowed(row * Self::SIDE + column) as u16;
            }
        }
        node
    }

    #[inline(always)]
    fn at(&mut self, row: usize, column: usize) -> &mut u16 {
        &mut self.cells[row % HIGH][column % WIDE][row / HIGH * 4 + column / WIDE]
    }

    #[inline(always)]
    fn get(&self, row: usize, column: usize) -> u16 {
        self.cells[row % HIGH][column % WIDE][row / HIGH * 4 + column / WIDE]
    }

    #[inline(always)]
    fn propagate_with<S: Simd>(&mut self, simd: S) -> SizedVerdict {
        let mut cells = [[u16x16::splat(simd, 0); WIDE]; HIGH];
        for row in 0..HIGH {
            for column in 0..WIDE {
                cells[row][column] = u16x16::simd_from(simd, self.cells[row][column]);
            }
        }
        loop {
            let (changes, faults) = pass(&mut cells, u16x16::simd_from(simd, Self::FULL));
            if !is_empty(faults) {
                return SizedVerdict::Dead;
            }
            if is_empty(changes) {
                break;
            }
        }
        for row in 0..HIGH {
            for column in 0..WIDE {
                self.cells[row][column] = cells[row][column].into();
            }
        }
        let Some((row, column)) = best_guess(&cells) else { return SizedVerdict::Solved };
        SizedVerdict::Stalled { cell: row * Self::SIDE + column, candidates: self.get(row, column).into() }
    }
}

/// Swaps the values of the four boxes of each band: 0 with 1 and 2 with 3, or if `is_far`, 0 with 2 and 1 with 3.
#[inline(always)]
fn swapped<S: Simd>(boxes: u16x16<S>, axis: usize, is_far: bool) -> u16x16<S> {
    if axis == ROWS {
        return shuffle_quarters(boxes, if is_far { [4, 5, 6, 7, 0, 1, 2, 3] } else { [2, 3, 0, 1, 6, 7, 4, 5] });
    }
    let bands: u64x4<S> = boxes.bitcast();
    let by = if is_far { 2 } else { 1 };
    u64x4::simd_from(boxes.simd, [bands[by], bands[1 ^ by], bands[2 ^ by], bands[3 ^ by]]).bitcast()
}

/// For each box, the union of `digits` over the other boxes of its band.
#[inline(always)]
fn elsewhere<S: Simd>(digits: u16x16<S>, axis: usize) -> u16x16<S> {
    let next = swapped(digits, axis, false);
    next | swapped(digits | next, axis, true)
}

/// What is known of one segment of every box.
#[derive(Clone, Copy)]
struct Segment<S: Simd> {
    possible: u16x16<S>,
    locked: u16x16<S>,
    /// Digits that are locked in another segment of its box or line.
    banned: u16x16<S>,
}

/// Finds the locked and the banned digits of the parallel segments of every box.
///
/// On entry, `possible` is complete and `locked` holds only the digits of filled cells. On return, `locked` and
/// `banned` are complete too. Returns the digits that still have a place in the box and in each of its lines.
#[inline(always)]
fn lock<S: Simd, const COUNT: usize>(segments: &mut [Segment<S>; COUNT], axis: usize) -> u16x16<S> {
    let none = u16x16::splat(segments[0].possible.simd, 0);
    let mut once = none;
    let mut twice = none;
    for segment in &*segments {
        twice |= once & segment.possible;
        once |= segment.possible;
    }
    let mut placeable = once;
    let mut locked_once = none;
    let mut locked_twice = none;
    for segment in &mut *segments {
        let rest_of_line = elsewhere(segment.possible, axis);
        placeable &= segment.possible | rest_of_line;
        segment.locked |= segment.possible & !(twice & rest_of_line);
        locked_twice |= locked_once & segment.locked;
        locked_once |= segment.locked;
    }
    for segment in segments {
        segment.banned = (locked_once ^ segment.locked) | locked_twice | elsewhere(segment.locked, axis);
    }
    placeable
}

/// Applies each rule once. Returns the digits that were removed, and a vector that is non-zero in each box that has a
/// contradiction.
#[inline(always)]
fn pass<S: Simd, const HIGH: usize, const WIDE: usize>(
    cells: &mut BoxCells<S, HIGH, WIDE>,
    full: u16x16<S>,
) -> (u16x16<S>, u16x16<S>) {
    let none = u16x16::splat(full.simd, 0);
    let mut rows = [Segment { possible: none, locked: none, banned: none }; HIGH];
    let mut columns = [rows[0]; WIDE];
    for row in 0..HIGH {
        for column in 0..WIDE {
            let cell = cells[row][column];
            let single = unless(without_lowest(cell), cell);
            for segment in [&mut rows[row], &mut columns[column]] {
                segment.possible |= cell;
                segment.locked |= single;
            }
        }
    }
    let placeable = lock(&mut rows, ROWS) & lock(&mut columns, COLUMNS);
    let mut changes = none;
    let mut smallest = full;
    for row in 0..HIGH {
        for column in 0..WIDE {
            let before = cells[row][column];
            let forced = rows[row].locked & columns[column].locked;
            // Of two forced digits only one is kept, so the next pass finds no place for the other.
            let kept = forced.simd_eq(0).select(before, before & forced & (none - forced));
            let after = kept & !(rows[row].banned | columns[column].banned);
            changes |= before ^ after;
            smallest = smallest.min(after);
            cells[row][column] = after;
        }
    }
    (changes, (full & !placeable) | unless(smallest, full))
}

/// The row and column of a blank with the fewest candidates, or `None` if no cell is blank.
///
/// Ties go to the highest score, since that guess will settle most. A blank scores five points for each cell with two
/// candidates in its units, and one point for each other blank in them.
#[inline(always)]
fn best_guess<S: Simd, const HIGH: usize, const WIDE: usize>(
    cells: &BoxCells<S, HIGH, WIDE>,
) -> Option<(usize, usize)> {
    let simd = cells[0][0].simd;
    let none = u16x16::splat(simd, 0);
    let mut counts = *cells;
    // The points of each segment.
    let mut points = [[none; 4]; 2];
    for row in 0..HIGH {
        for column in 0..WIDE {
            let count = cells[row][column].count_ones();
            counts[row][column] = count;
            let weight =
                count.simd_eq(2).select(u16x16::splat(simd, 5), count.simd_gt(2).select(u16x16::splat(simd, 1), none));
            points[ROWS][row] += weight;
            points[COLUMNS][column] += weight;
        }
    }
    let in_box = points[ROWS][0] + points[ROWS][1] + points[ROWS][2] + points[ROWS][3];
    let rest_of_line = both!(|axis| {
        let mut sums = points[axis];
        for line in 0..if axis == ROWS { HIGH } else { WIDE } {
            let next = swapped(sums[line], axis, false);
            sums[line] = next + swapped(sums[line] + next, axis, true);
        }
        sums
    });
    // Lower is better:  candidates less two 15 .. 12 | 255 less the score 11 .. 4 | cell in its box 3 .. 0
    let mut best = !none;
    for row in 0..HIGH {
        for column in 0..WIDE {
            let score = in_box + rest_of_line[ROWS][row] + rest_of_line[COLUMNS][column];
            let rank = (counts[row][column] - 2) << 12 | (score ^ 255) << 4 | (4 * row + column) as u16;
            best = best.min(rank);
        }
    }
    let rank = best.reduce_min();
    let lane = best.simd_eq(rank).to_bitmask().trailing_zeros() as usize;
    let position = usize::from(rank % 16);
    let cell = (lane / 4 * HIGH + position / 4, lane % 4 * WIDE + position % 4);
    (counts[position / 4][position % 4][lane] >= 2).then_some(cell)
}

impl<const HIGH: usize, const WIDE: usize> SizedNode for BoxBoard<HIGH, WIDE> {
    fn propagate(&mut self) -> SizedVerdict {
        dispatch!(self.level, simd => self.propagate_with(simd))
    }

    fn narrowed(&self, cell: usize, candidates: Digits) -> Self {
        let mut child = *self;
        *child.at(cell / Self::SIDE, cell % Self::SIDE) = candidates as u16;
        child
    }

    fn write_digits(&self, digits: &mut [u8]) {
        for (row, digits) in digits.chunks_exact_mut(Self::SIDE).take(Self::SIDE).enumerate() {
            for column in 0..Self::SIDE {
                digits[column] = self.get(row, column).trailing_zeros() as u8 + 1;
            }
        }
    }

    fn blanks(&self) -> Vec<Blank> {
        let candidates = |cell: usize| self.get(cell / Self::SIDE, cell % Self::SIDE).into();
        let cells = (0..).zip(self.size.units_of_cells());
        let all = cells.map(|(cell, &units)| Blank { candidates: candidates(cell.into()), cell, units });
        all.filter(|blank| !blank.candidates.is_power_of_two()).collect()
    }
}
