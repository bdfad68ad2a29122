//! Propagation: straight-line logic that narrows all nine boxes at once.
//!
//! ```text
//! repeat:
//!     apply the four rules below to every box
//!     dead     if a cell has no candidate, or a digit has no place in a box
//!     solved   if every digit is confined to one cell of each box
//!     stalled  if the pass confined no further digit to a triad
//! ```
//!
//! 1. A digit *confined* to one row triad and one column triad takes the cell where they cross.
//! 2. A digit loses a triad in which it has no free cell, or to which three others are confined.
//! 3. A cell with one candidate pins that digit to both its triads.
//! 4. A digit loses a triad that lies on none of its routes through the band.

use std::hint::black_box;

use fearless_simd::prelude::*;

use super::allowed::BoxLimits;
use super::node::{SoloNode, keep_routes, missing_digits};
use crate::util::vector::{Boxes, COLUMNS, ROWS, both, is_empty, others, repeated, three, unless};

pub(super) enum PassVerdict {
    Dead,
    Solved,
    Stalled,
}

/// Narrows a node until it is dead or solved, or a pass confines no further digit to a triad. A stalled node may not be
/// at a fixed point, but another pass would gain less than a guess.
#[inline(always)]
pub(super) fn propagate<S: Simd>(node: &mut SoloNode<S>, allowed: &impl BoxLimits<S>) -> PassVerdict {
    let mut unsettled = both!(|axis| repeated(node[axis]));
    // The constant is hidden from the optimiser, which under AVX-512 would otherwise turn the tests that use it into
    // slower instructions.
    let ones = Boxes::splat(node[ROWS][0].simd, *black_box(&u16::MAX));
    loop {
        let (before, has_dead_cell);
        (*node, has_dead_cell) = pass(*node, allowed, unsettled, ones);
        before = unsettled;
        unsettled = both!(|axis| repeated(node[axis]));
        if !is_empty(missing_digits(*node) | has_dead_cell) {
            return PassVerdict::Dead;
        }
        if is_empty(unsettled[ROWS] | unsettled[COLUMNS]) {
            // Each of the nine digits has one cell in its box. If no cell is left empty, no two share a cell.
            return if is_empty(dead_cells(*node, allowed)) { PassVerdict::Solved } else { PassVerdict::Dead };
        }
        if is_empty((before[ROWS] ^ unsettled[ROWS]) | (before[COLUMNS] ^ unsettled[COLUMNS])) {
            return PassVerdict::Stalled;
        }
    }
}

/// Applies each rule once, and returns the narrowed node and the [`dead_cells`] of the old one. `loose` must hold, for
/// each axis, the digits that have several triads in their box. `ones` must have every bit set.
#[inline(always)]
fn pass<S: Simd, A: BoxLimits<S>>(
    node: SoloNode<S>,
    allowed: &A,
    loose: [Boxes<S>; 2],
    ones: Boxes<S>,
) -> (SoloNode<S>, Boxes<S>) {
    let placed = (loose[ROWS] | loose[COLUMNS]) ^ ones;
    let available = three!(|row| three!(|column| {
        let cell = allowed.cell(&node, row, column);
        unless(cell & placed, cell)
    }));
    let single = three!(|row| three!(|column| {
        let cell = allowed.cell(&node, row, column);
        unless(drop_lowest(cell, ones), available[row][column])
    }));
    let cells = three!(|row| three!(|column| allowed.cell(&node, row, column)));
    let narrowed = both!(|axis| {
        let pinned_elsewhere = others(three!(|line| in_triad(&single, axis, line)));
        let triads = three!(|line| {
            let confined = node[axis][line] & !loose[axis];
            let free = unless(drop_lowest(drop_lowest(confined, ones), ones), in_triad(&available, axis, line));
            // Unless the cells have given candidates, a digit has a cell wherever its triads cross.
            let has_cell = if A::IS_LIMITED { in_triad(&cells, axis, line) } else { ones };
            (if A::IS_LIMITED { confined & has_cell } else { confined } | free) & !pinned_elsewhere[line]
        });
        keep_routes(triads, axis)
    });
    (narrowed, dead_cells(node, allowed))
}

/// Each set without its lowest digit. Adding `ones` subtracts one.
#[inline(always)]
fn drop_lowest<S: Simd>(digits: Boxes<S>, ones: Boxes<S>) -> Boxes<S> {
    digits & (digits + ones)
}

/// The digits of the three cells of a triad.
#[inline(always)]
fn in_triad<S: Simd>(cells: &[[Boxes<S>; 3]; 3], axis: usize, line: usize) -> Boxes<S> {
    let [a, b, c] = three!(|across| if axis == ROWS { cells[line][across] } else { cells[across][line] });
    a | b | c
}

/// A vector that is non-zero in each box that has a cell without a candidate.
#[inline(always)]
fn dead_cells<S: Simd>(node: SoloNode<S>, allowed: &impl BoxLimits<S>) -> Boxes<S> {
    let [a, b, c] = three!(|row| {
        let [a, b, c] = three!(|column| allowed.cell(&node, row, column));
        a.min(b).min(c)
    });
    unless(a.min(b).min(c), Boxes::splat(a.simd, !0))
}
