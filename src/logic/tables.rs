//! The board laid out by units, for the search for sets and fish.

use std::cell::OnceCell;

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u16x32};

use super::board::{LogicBoard, SLOTS};
use crate::puzzle::{Mask, Unit};

/// Nine masks in each of up to 32 lanes.
pub(super) type Lookup = [[Mask; 32]; 9];

/// Some masks of a lane, and the bits that they have between them.
#[derive(Clone, Copy)]
pub(super) struct Set {
    pub lane: usize,
    /// The chosen masks, as a bit for each index.
    pub masks: u16,
    pub bits: u16,
}

/// The board as two tables, each with a lane for each unit.
pub(super) struct Tables {
    /// The digits of each cell of each unit.
    pub digits: Lookup,
    /// The places of each digit in each unit.
    pub places: Lookup,
    /// The hidden pairs, triplets and quads, once they have been looked for.
    pub hidden_sets: [OnceCell<Vec<Set>>; 3],
}

impl Tables {
    pub fn new(board: &LogicBoard) -> Tables {
        let mut digits = [[0; 32]; 9];
        for (masks, slots) in digits.iter_mut().zip(&UNIT_SLOTS) {
            masks.iter_mut().zip(slots).for_each(|(mask, &slot)| *mask = board.at(slot));
        }
        let places = dispatch!(board.level, simd => transposed(simd, &digits));
        Tables { digits, places, hidden_sets: Default::default() }
    }
}

/// Where each cell of each unit is on a board.
static UNIT_SLOTS: [[u8; 27]; 9] = {
    let mut slots = [[0; 27]; 9];
    let mut entry = 0;
    while entry < 27 * 9 {
        slots[entry % 9][entry / 9] = SLOTS[Unit::at(entry / 9).cells()[entry % 9].index()];
        entry += 1;
    }
    slots
};

/// Transposes the 9x9 bits of each lane: bit `b` of mask `m` becomes bit `m` of mask `b`.
#[inline(always)]
fn transposed<S: Simd>(simd: S, table: &Lookup) -> Lookup {
    let mut result = [[0; 32]; 9];
    for bit in 0..9 {
        let mut gathered = u16x32::splat(simd, 0);
        for mask in (0..9).rev() {
            gathered = (gathered + gathered) | (u16x32::simd_from(simd, table[mask]) >> bit as u32 & 1);
        }
        result[bit] = gathered.into();
    }
    result
}
