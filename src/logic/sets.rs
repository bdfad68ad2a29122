//! Naked sets, hidden sets and fish. One search finds all three, since each is a choice of K out of nine masks that
//! have only K bits between them.
//!
//! ```text
//!               a lane is            a mask is    a bit is
//! naked set     a unit               a cell       a digit
//! hidden set    a unit               a digit      a cell
//! fish          a digit and an axis  a line       a line across it
//! ```
//!
//! ```text
//! in every lane at once
//!     bar each mask that has fewer than two bits, and all masks of a lane that has too few bits in all
//!     for each choice of K of the nine masks
//!         bits = the union of the chosen masks
//!         if none of them is barred, bits has at most K bits, and a mask that is not chosen has one of those
//!             note the set
//! ```

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u16x32};

use super::board::LogicBoard;
use super::deduction::{Deduction, Justification};
use super::scale::Technique;
use super::tables::{Lookup, Set};
use super::view::View;
use crate::puzzle::{ALL_DIGITS, CellSet, Digit, Mask, Unit, ones};

/// The hidden sets of `K` digits. They are kept, since the direct techniques and the plain ones both ask for them.
fn hidden_sets<'a, const K: u32>(view: &'a View) -> &'a [Set] {
    // There is no direct quad, so quads are needed only in units with more than eight blanks.
    let least_blanks = if K < 4 { K + 1 } else { 2 * K + 1 };
    let tables = view.tables();
    tables.hidden_sets[K as usize - 2].get_or_init(|| sets::<K>(view.board, &tables.places, least_blanks))
}

pub(super) fn naked<const K: u32>(view: &View, technique: Technique) -> Vec<Deduction> {
    let deduce = |Set { lane, masks, bits: digits }| {
        let unit = Unit::at(lane);
        let cells = unit.select(masks);
        let victims = view.board.among(unit.set() - cells, digits);
        Deduction::removing(technique, Justification::NakedSet { unit, digits }, cells, victims)
    };
    sets::<K>(view.board, &view.tables().digits, 2 * K).into_iter().filter_map(deduce).collect()
}

pub(super) fn hidden<const K: u32>(view: &View, technique: Technique) -> Vec<Deduction> {
    let deduce = |Set { lane, masks: digits, bits }| {
        let unit = Unit::at(lane);
        let cells = unit.select(bits);
        Deduction::removing(
            technique,
            Justification::HiddenSet { unit, digits },
            cells,
            view.board.among(cells, !digits),
        )
    };
    // In a unit with at most 2K blanks, the other cells form a naked set that is no larger, and that is found instead.
    let is_roomy = |set: &Set| view.board.digits(Unit::at(set.lane).set()).count_ones() > 2 * K;
    hidden_sets::<K>(view).iter().copied().filter(is_roomy).filter_map(deduce).collect()
}

/// Hidden sets that leave another digit one place in their unit.
pub(super) fn direct_hidden<const K: u32>(view: &View, technique: Technique) -> Vec<Deduction> {
    let places = &view.tables().places;
    let deduce = |Set { lane, masks: digits, bits }| {
        let unit = Unit::at(lane);
        let left = |digit: Digit| places[usize::from(digit.get() - 1)][lane] & !bits;
        let digit = Digit::each(ALL_DIGITS & !digits).find(|&digit| left(digit).is_power_of_two())?;
        let single = (unit.select(left(digit)).only()?, digit);
        Some(Deduction::placing(technique, Justification::HiddenSet { unit, digits }, unit.select(bits), single))
    };
    hidden_sets::<K>(view).iter().copied().filter_map(deduce).collect()
}

/// The fish of `K` lines that remove a candidate. Lanes 0 to 8 take each digit with columns as the base lines, and
/// lanes 9 to 17 take it with rows.
pub(super) fn fish<const K: u32>(view: &View, technique: Technique) -> Vec<Deduction> {
    let places = &view.tables().places;
    let mut table: Lookup = [[0; 32]; 9];
    for line in 0..9 {
        for digit in 0..9 {
            table[line][digit] = places[digit][9 + line];
            table[line][9 + digit] = places[digit][line];
        }
    }
    let deduce = |Set { lane, masks, bits }| {
        let digit = Digit::lowest(1 << (lane % 9));
        let masks = u32::from(masks);
        let bits = u32::from(bits);
        let (bases, covers) = if lane < 9 { (masks << 9, bits) } else { (masks, bits << 9) };
        let [in_bases, in_covers] = [bases, covers].map(Unit::union);
        let cells = view.board.holding(in_bases, digit.mask());
        let victims = view.board.among(in_covers - in_bases, digit.mask());
        Deduction::removing(technique, Justification::Fish { digit, bases, covers }, cells, victims)
    };
    sets::<K>(view.board, &table, 2 * K).into_iter().filter_map(deduce).collect()
}

/// Each choice of `K` masks that have at most `K` bits between them, and that share one of those bits with another mask
/// of their lane. Lanes with fewer than `least_bits` bits in all are skipped.
fn sets<const K: u32>(board: &LogicBoard, table: &Lookup, least_bits: u32) -> Vec<Set> {
    dispatch!(board.level, simd => sets_with::<_, K>(simd, table, least_bits))
}

#[inline(always)]
fn sets_with<S: Simd, const K: u32>(simd: S, table: &Lookup, least_bits: u32) -> Vec<Set> {
    /// More bits than a set may have. Adding them to a mask keeps it out of every set.
    const BARRED: u16 = !ALL_DIGITS;
    let none = u16x32::splat(simd, 0);
    let barred = u16x32::splat(simd, BARRED);
    let mut all_bits = none;
    for &masks in table {
        all_bits |= u16x32::simd_from(simd, masks);
    }
    let is_too_full = all_bits.count_ones().simd_lt(least_bits as u16);
    if is_too_full.all_true() {
        return Vec::new();
    }
    let mut masks = [none; 9];
    let mut small_masks = none;
    for index in 0..9 {
        let mask = u16x32::simd_from(simd, table[index]);
        let is_barred = is_too_full | (mask & (mask - 1)).simd_eq(0);
        masks[index] = is_barred.select(mask | barred, mask);
        small_masks += excess::<S, K>(masks[index]).simd_eq(0).select(u16x32::splat(simd, 1), none);
    }
    let mut found = Vec::new();
    if small_masks.simd_lt(K as u16).all_true() {
        return found;
    }
    // The union of the masks from each index on.
    let mut later = [none; 10];
    for index in (0..9).rev() {
        later[index] = later[index + 1] | masks[index];
    }
    // Each loop chooses one member, in ascending order. `inside` is the union of the chosen masks, and each `outside`
    // is the union of those that were passed over. If `K` is below 4, the spare outer loops run once and choose
    // nothing.
    let choices = |depth: u32, from: usize| if K >= depth { from..10 - depth as usize } else { 0..1 };
    let mut outside = none;
    for first in choices(4, 0) {
        let (inside, chosen, next) = if K == 4 { (masks[first], 1 << first, first + 1) } else { (none, 0, 0) };
        let mut outside_second = outside;
        for second in choices(3, next) {
            let (inside, chosen, next) =
                if K >= 3 { (inside | masks[second], chosen | 1 << second, second + 1) } else { (none, 0, 0) };
            let mut outside_third = outside_second;
            for third in next..8 {
                let inside = inside | masks[third];
                let mut outside_last = outside_third;
                for last in third + 1..9 {
                    let bits = inside | masks[last];
                    let shared = excess::<S, K>(bits).simd_eq(0).select(bits & (outside_last | later[last + 1]), none);
                    if !shared.simd_eq(0).all_true() {
                        push_sets(
                            &mut found,
                            shared.simd_gt(0).to_bitmask(),
                            chosen | 1 << third | 1 << last,
                            bits.into(),
                        );
                    }
                    outside_last |= masks[last];
                }
                outside_third |= masks[third];
            }
            outside_second |= masks[second];
        }
        outside |= masks[first];
    }
    found
}

#[cold]
fn push_sets(found: &mut Vec<Set>, lanes: u64, masks: u16, bits: [u16; 32]) {
    found.extend(ones(lanes).map(|lane| Set { lane, masks, bits: bits[lane] }));
}

/// All but the lowest `K` bits.
#[inline(always)]
fn excess<S: Simd, const K: u32>(mut bits: u16x32<S>) -> u16x32<S> {
    for _ in 0..K {
        bits &= bits - 1;
    }
    bits
}

/// The naked sets of `unit` in which all the `guards` together count as one cell, whose candidates are the `extra`
/// digits. Returns the other cells and the digits of each set.
pub(super) fn naked_with_guards(view: &View, unit: Unit, guards: CellSet, extra: Mask) -> Vec<(CellSet, Mask)> {
    let mut sets = vec![(CellSet::EMPTY, extra)];
    for cell in (unit.set() & view.places().blank) - guards {
        for index in 0..sets.len() {
            sets.push((sets[index].0 | CellSet::of(cell), sets[index].1 | view.board.get(cell)));
        }
    }
    sets.retain(|&(cells, digits)| !cells.is_empty() && digits.count_ones() as usize == cells.len() + 1);
    sets
}
