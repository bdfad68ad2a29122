//! The branching rule: guess where either outcome settles most. `docs/design.md` explains it.
//!
//! ```text
//! for each axis, box, and digit that has several triads there, count a point:
//!     for each of its triads with a gap (a cell that its triads allow, but that it cannot take), up to two
//!     if two of its triads have gaps, and it still has all three crossing triads
//!     if two other digits are confined to one of its triads
//! add up each digit's points over the three boxes of each band
//! among the digits with two routes through a band, choose one with the highest score
//! ```
//!
//! A score has four bits, and each is a vector of its own, so that all nine digits are added up at once.

use fearless_simd::prelude::*;

use super::allowed::BoxLimits;
use super::branch::Choice;
use super::node::SoloNode;
use crate::util::vector::{BOX_OF_LANE, Boxes, COLUMNS, ROWS, along, both, repeated, three, unless, without_lowest};

/// The rank of a box in which no digit has a two-way choice.
const NO_CHOICE: u16 = u16::MAX;

/// For each axis and lane, the numbers of the band and the box, shifted to their bits of a rank.
const PLACES: [[u16; 16]; 2] = {
    let mut places = [BOX_OF_LANE; 2];
    let mut lane = 0;
    while lane < 16 {
        places[ROWS][lane] |= (BOX_OF_LANE[lane] / 3) << 4;
        places[COLUMNS][lane] |= (3 + BOX_OF_LANE[lane] % 3) << 4;
        lane += 1;
    }
    places
};

/// For each axis and box, the rank of its best digits, and the set of those digits.
///
/// ```text
/// rank   bit  10 .. 7           6 .. 4   3 .. 0
///             15 minus score    band     box        lower is better
/// ```
#[inline(always)]
fn options<S: Simd>(node: &SoloNode<S>, allowed: &impl BoxLimits<S>) -> [(Boxes<S>, Boxes<S>); 2] {
    let simd = node[ROWS][0].simd;
    let loose = both!(|axis| repeated(node[axis]));
    let wide = both!(|axis| node[axis][0] & node[axis][1] & node[axis][2]);
    let placed = !(loose[ROWS] | loose[COLUMNS]);
    // The gaps of each cell: the digits that both its triads allow, but that cannot go there because the cell is taken
    // or its given candidates exclude them.
    let gaps = three!(|row| three!(|column| {
        let crossing = node[ROWS][row] & node[COLUMNS][column];
        crossing ^ unless(crossing & placed, allowed.cell(node, row, column))
    }));
    both!(|axis| {
        let [a, b, c] = three!(|line| {
            let [a, b, c] = three!(|across| if axis == ROWS { gaps[line][across] } else { gaps[across][line] });
            a | b | c
        });
        let two_gaps = repeated([a, b, c]);
        // One gap scores 1, two gaps score 2, and two on a diagonal score 3. This is the low bit of that score.
        let odd_point = ((a | b | c) & loose[axis]) ^ (two_gaps & wide[1 - axis]);
        let [a, b, c] = three!(|line| {
            let triad = node[axis][line];
            triad ^ unless(without_lowest(triad & !loose[axis]), triad)
        });
        let crowded = (a | b | c) & loose[axis];

        let (odd_ones, odd_twos) = band_sum(odd_point, axis);
        let (crowded_ones, crowded_twos) = band_sum(crowded, axis);
        let (gap_twos, gap_fours) = band_sum(two_gaps, axis);
        let (twos, fours) = add([odd_twos, crowded_twos, gap_twos]);
        let carry = odd_ones & crowded_ones;
        let (fours, eights) = add([fours, gap_fours, twos & carry]);

        // A digit has two routes if it has a choice in this box, and three triads in no box of the band.
        let mut digits = loose[axis] & !(wide[axis] | along(wide[axis], axis, 1) | along(wide[axis], axis, 2));
        let mut rank = Boxes::simd_from(simd, PLACES[axis]) | unless(digits, Boxes::splat(simd, NO_CHOICE));
        for (bit, weight) in [(eights, 8), (fours, 4), (twos ^ carry, 2), (odd_ones ^ crowded_ones, 1)] {
            let none_has_bit = (digits & bit).simd_eq(0);
            rank |= none_has_bit.select(Boxes::splat(simd, weight << 7), Boxes::splat(simd, 0));
            digits &= bit | none_has_bit.select(Boxes::splat(simd, !0), Boxes::splat(simd, 0));
        }
        (rank, digits)
    })
}

/// A full adder for each digit: the sum and the carry.
#[inline(always)]
fn add<S: Simd>([a, b, c]: [Boxes<S>; 3]) -> (Boxes<S>, Boxes<S>) {
    (a ^ b ^ c, (a & b) | (c & (a ^ b)))
}

/// In how many boxes of its band each digit is, as two bits.
#[inline(always)]
fn band_sum<S: Simd>(digits: Boxes<S>, axis: usize) -> (Boxes<S>, Boxes<S>) {
    add([digits, along(digits, axis, 1), along(digits, axis, 2)])
}

/// The digit with the highest score, if any has just two routes through a band.
#[inline(always)]
pub(super) fn best<S: Simd>(node: &SoloNode<S>, allowed: &impl BoxLimits<S>) -> Option<Choice<S>> {
    let options = options(node, allowed);
    let best = options[ROWS].0.min(options[COLUMNS].0).reduce_min();
    let choice = both!(|axis| {
        let (rank, digits) = options[axis];
        unless(rank ^ best, digits & !(digits - 1))
    });
    (best != NO_CHOICE).then_some(choice)
}
