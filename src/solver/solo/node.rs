//! A search node with the digits in the bits and the boxes in the lanes.

use fearless_simd::prelude::*;
use fearless_simd::{u8x32, u16x16, u64x4};

use crate::grid::ALL_DIGITS;
use crate::solver::vector::three;

/// A set of digits for each of the nine boxes. Lanes marked ' repeat a box, so no lane ever needs masking.
///
/// ```text
/// lane  0 1 2 3    4 5 6 7    8 9 10 11    12 13 14 15
/// box   0 1 2 0'   3 4 5 3'   6 7  8  6'    0' 1' 2' 0'
/// ```
pub(super) type Boxes<S> = u16x16<S>;
pub(super) const BOX_OF_LANE: [u16; 16] = [0, 1, 2, 0, 3, 4, 5, 3, 6, 7, 8, 6, 0, 1, 2, 0];

/// The three parallel triads of every box.
pub(super) type Triads<S> = [Boxes<S>; 3];

/// The digits that may sit in each triad: `[ROWS][row]` and `[COLUMNS][column]`.
pub(super) type Node<S> = [Triads<S>; 2];
pub(super) const ROWS: usize = 0;
pub(super) const COLUMNS: usize = 1;

/// Gives each box the value of the box `by` steps further along its band, 1 or 2.
#[inline(always)]
pub(super) fn along<S: Simd>(boxes: Boxes<S>, axis: usize, by: usize) -> Boxes<S> {
    if axis == ROWS {
        let order = if by == 1 { [2, 3, 4, 5, 0, 1, 2, 3] } else { [4, 5, 0, 1, 2, 3, 4, 5] };
        return shuffle_quarters(boxes, order);
    }
    let bands: u64x4<S> = boxes.bitcast();
    u64x4::simd_from(boxes.simd, [bands[by], bands[(by + 1) % 3], bands[(by + 2) % 3], bands[by]]).bitcast()
}

/// Rearranges the eight bytes of each quarter of a vector alike.
#[inline(always)]
pub(super) fn shuffle_quarters<S: Simd>(boxes: Boxes<S>, order: [u8; 8]) -> Boxes<S> {
    let (low, high) = (u64::from_le_bytes(order), u64::from_le_bytes(order) + 0x0808_0808_0808_0808);
    let order: u8x32<S> = u64x4::simd_from(boxes.simd, [low, high, low, high]).bitcast();
    boxes.swizzle_dyn_within_blocks(order)
}

/// For each triad, the digits of the two beside it.
#[inline(always)]
pub(super) fn others<S: Simd>([a, b, c]: Triads<S>) -> Triads<S> {
    [b | c, a | c, a | b]
}

/// The digits that have a choice of triads.
#[inline(always)]
pub(super) fn loose<S: Simd>([a, b, c]: Triads<S>) -> Boxes<S> {
    (a & b) | (c & (a | b))
}

#[inline(always)]
pub(super) fn without_lowest<S: Simd>(digits: Boxes<S>) -> Boxes<S> {
    digits & (digits - 1)
}

/// `digits` in the boxes where `test` is empty, and nothing in the rest.
#[inline(always)]
pub(super) fn unless<S: Simd>(test: Boxes<S>, digits: Boxes<S>) -> Boxes<S> {
    test.simd_eq(0).select(digits, Boxes::splat(digits.simd, 0))
}

#[inline(always)]
pub(super) fn is_empty<S: Simd>(digits: Boxes<S>) -> bool {
    digits.simd_eq(0).all_true()
}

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
