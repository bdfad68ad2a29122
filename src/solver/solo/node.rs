//! A search node with the digits in the bits and the boxes in the lanes.

use fearless_simd::prelude::*;

use crate::grid::ALL_DIGITS;
use crate::vector::{Boxes, along, three};

/// The three parallel triads of every box.
pub(super) type Triads<S> = [Boxes<S>; 3];

/// The digits that may sit in each triad: `[ROWS][row]` and `[COLUMNS][column]`.
pub(super) type Node<S> = [Triads<S>; 2];

/// A digit keeps a triad only if the band's other two boxes can give it the other two lines.
#[inline(always)]
pub(super) fn keep_routes<S: Simd>(triads: Triads<S>, axis: usize) -> Triads<S> {
    let (next, last) = (three!(|line| along(triads[line], axis, 1)), three!(|line| along(triads[line], axis, 2)));
    three!(|line| {
        let (second, third) = ((line + 1) % 3, (line + 2) % 3);
        triads[line] & ((next[second] & last[third]) | (next[third] & last[second]))
    })
}

/// The digits that have no place left in their box.
#[inline(always)]
pub(super) fn homeless<S: Simd>([[a, b, c], [d, e, f]]: Node<S>) -> Boxes<S> {
    ((a | b | c) & (d | e | f)) ^ ALL_DIGITS
}
