//! What the vector code shares: macros that unroll and inline it, and a vector type with a lane for each box.

use fearless_simd::prelude::*;
use fearless_simd::{u8x16, u8x32, u16x16, u64x4};

/// Compiles `$body` as a function of its own, with the instruction set of `$simd` switched on.
///
/// Whatever the body calls must be `#[inline(always)]`, or it is compiled for the baseline CPU and runs far slower.
macro_rules! kernel {
    ($simd:expr, $body:expr) => {
        fearless_simd::Simd::vectorize(
            $simd,
            #[inline(always)]
            || $body,
        )
    };
}

/// `[body; 3]`, with `$i` running over 0, 1 and 2. Unlike `array::from_fn`, it leaves no closure to inline.
macro_rules! three {
    (|$i:ident| $body:expr) => {
        [
            {
                let $i: usize = 0;
                $body
            },
            {
                let $i: usize = 1;
                $body
            },
            {
                let $i: usize = 2;
                $body
            },
        ]
    };
}

/// `[body; 2]`, with `$i` running over 0 and 1.
macro_rules! both {
    (|$i:ident| $body:expr) => {
        [
            {
                let $i: usize = 0;
                $body
            },
            {
                let $i: usize = 1;
                $body
            },
        ]
    };
}

pub(crate) use {both, kernel, three};

/// A set of digits for each of the nine boxes. Lanes marked ' repeat a box, so no lane ever needs masking.
///
/// ```text
/// lane  0 1 2 3    4 5 6 7    8 9 10 11    12 13 14 15
/// box   0 1 2 0'   3 4 5 3'   6 7  8  6'    0' 1' 2' 0'
/// ```
pub(crate) type Boxes<S> = u16x16<S>;
pub(crate) const BOX_OF_LANE: [u16; 16] = [0, 1, 2, 0, 3, 4, 5, 3, 6, 7, 8, 6, 0, 1, 2, 0];

/// The two axes.
pub(crate) const ROWS: usize = 0;
pub(crate) const COLUMNS: usize = 1;

/// Gives each box the value of the box `by` steps further along its band, 1 or 2.
#[inline(always)]
pub(crate) fn along<S: Simd>(boxes: Boxes<S>, axis: usize, by: usize) -> Boxes<S> {
    if axis == ROWS {
        let order = if by == 1 { [2, 3, 4, 5, 0, 1, 2, 3] } else { [4, 5, 0, 1, 2, 3, 4, 5] };
        return shuffle_quarters(boxes, order);
    }
    let bands: u64x4<S> = boxes.bitcast();
    u64x4::simd_from(boxes.simd, [bands[by], bands[(by + 1) % 3], bands[(by + 2) % 3], bands[by]]).bitcast()
}

/// Rearranges the eight bytes of each quarter of a vector alike.
#[inline(always)]
pub(crate) fn shuffle_quarters<S: Simd>(boxes: Boxes<S>, order: [u8; 8]) -> Boxes<S> {
    let low = u64::from_le_bytes(order);
    let high = u64::from_le_bytes(order) + 0x0808_0808_0808_0808;
    let order: u8x32<S> = u64x4::simd_from(boxes.simd, [low, high, low, high]).bitcast();
    boxes.swizzle_dyn_within_blocks(order)
}

/// For each triad, the digits of the two beside it.
#[inline(always)]
pub(crate) fn others<S: Simd>([a, b, c]: [Boxes<S>; 3]) -> [Boxes<S>; 3] {
    [b | c, a | c, a | b]
}

/// The digits that are in at least two of the three sets.
#[inline(always)]
pub(crate) fn repeated<S: Simd>([a, b, c]: [Boxes<S>; 3]) -> Boxes<S> {
    (a & b) | (c & (a | b))
}

#[inline(always)]
pub(crate) fn without_lowest<S: Simd>(digits: Boxes<S>) -> Boxes<S> {
    digits & (digits - 1)
}

/// `digits` in the boxes where `test` is empty, and nothing in the rest.
#[inline(always)]
pub(crate) fn unless<S: Simd>(test: Boxes<S>, digits: Boxes<S>) -> Boxes<S> {
    test.simd_eq(0).select(digits, Boxes::splat(digits.simd, 0))
}

#[inline(always)]
pub(crate) fn is_empty<S: Simd>(digits: Boxes<S>) -> bool {
    digits.simd_eq(0).all_true()
}

/// Looks each byte up in a table.
#[inline(always)]
pub(crate) fn look_up<S: Simd>(table: [u8; 16], indexes: u8x32<S>) -> Boxes<S> {
    u8x32::block_splat(u8x16::simd_from(indexes.simd, table)).swizzle_dyn_within_blocks(indexes).bitcast()
}

/// The clue in one cell of every box, as a set.
///
/// Each quarter of a vector takes eight bytes of one row of one band, so the same shuffle serves all nine boxes.
#[inline(always)]
pub(crate) fn clues<S: Simd>(simd: S, cells: &[u8; 81], row: usize, column: usize) -> Boxes<S> {
    // Bytes 0 to 7 of a row hold the first two cells of each triad. The third cells need bytes 1 to 8.
    let skipped = column / 2;
    let [a, b, c] = three!(|band| u64::from_le_bytes(cells[27 * band + 9 * row + skipped..].as_chunks().0[0]));
    let [first, second, third] = three!(|stack| (3 * stack + column - skipped) as u8);
    let bytes = u64x4::simd_from(simd, [a, b, c, a]).bitcast();
    let doubled: u8x32<S> =
        shuffle_quarters(bytes, [first, first, second, second, third, third, first, first]).bitcast();
    // Each byte of a set comes from the table. The low byte's index is the clue. The high byte's index is 10, which
    // gives 0, or 11 if the clue is a nine, which gives 1.
    let [floor, offset] = [Boxes::splat(simd, 0x0800).bitcast(), Boxes::splat(simd, 0x0200).bitcast::<u8x32<S>>()];
    look_up([0, 1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 1, 0, 0, 0, 0], doubled.max(floor) + offset)
}
