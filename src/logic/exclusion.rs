//! Aligned exclusion. Two or three cells cannot take digits that would leave nothing for an *excluder*, a cell that
//! sees them all. A candidate that is in no other combination goes.

use super::deduction::{Deduction, Pattern};
use super::scale::Technique;
use super::view::View;
use crate::grid::{Cell, CellSet, Digit, Mask};

/// The first aligned pair exclusion.
pub(super) fn pair(view: &View) -> Option<Deduction> {
    let board = view.board;
    let places = view.places();
    let mut pairs: Vec<[Cell; 2]> = Vec::new();
    for digit in Digit::all() {
        let wings = places.bivalue & places.of(digit);
        for cell in (wings.seeing_two() & places.of(digit)).filter(|&cell| board.solution.get(cell) != Some(digit)) {
            // The digit there would fill the wings around it. Look for a cell that this leaves without a candidate.
            let mut taken = [CellSet::EMPTY; 9];
            taken[usize::from(digit.get() - 1)] = cell.peers();
            for wing in wings & cell.peers() {
                taken[(board.get(wing) & !digit.mask()).trailing_zeros() as usize % 9] |= wing.peers();
            }
            let alive = Digit::all()
                .zip(taken)
                .fold(CellSet::EMPTY, |alive, (digit, taken)| alive | (places.of(digit) - taken));
            pairs.extend((places.blank - alive).map(|other| [cell.min(other), cell.max(other)]));
        }
    }
    pairs.sort_unstable_by_key(|&[first, second]| (second, first));
    pairs.into_iter().find_map(|[first, second]| {
        let excluders = first.peers() & second.peers() & places.bivalue;
        deduce(view, Technique::AlignedPair, &[first, second], excluders)
    })
}

/// The first aligned triplet exclusion.
pub(super) fn triplet(view: &View) -> Option<Deduction> {
    let places = view.places();
    let small = places.bivalue | places.trivalue;
    let mut firsts = places.blank;
    while let Some(first) = firsts.next() {
        let mut seconds = firsts & (first.peers() & small).seeing_two();
        while let Some(second) = seconds.next() {
            let common = first.peers() & second.peers() & small;
            for third in seconds & common.seeing_two() {
                let cells = [first, second, third];
                let excluders = common & third.peers();
                let set = CellSet::from_iter(cells);
                // The scale counts only triplets of which one cell could be an excluder for another.
                if { set & small }.any(|cell| !(cell.peers() & set).is_empty())
                    && let Some(deduction) = deduce(view, Technique::AlignedTriplet, &cells, excluders)
                {
                    return Some(deduction);
                }
            }
        }
    }
    None
}

fn deduce(view: &View, technique: Technique, cells: &[Cell], excluders: CellSet) -> Option<Deduction> {
    // A pair gets a third cell that holds a tenth digit.
    let mut candidates = [1 << 9; 3];
    cells.iter().zip(&mut candidates).for_each(|(&cell, digits)| *digits = view.board.get(cell));
    let all = candidates[0] | candidates[1] | candidates[2];
    let mut needs = [0; 20];
    let mut count = 0;
    for excluder in excluders {
        needs[count] = view.board.get(excluder);
        count += usize::from(needs[count] & !all == 0);
    }
    if count == 0 {
        return None;
    }
    let sees = |first: usize, second: usize| cells.get(second).is_some_and(|&cell| cell.peers().has(cells[first]));
    let unused = unused(candidates, [sees(0, 1), sees(0, 2), sees(1, 2)], &needs[..count])?;
    let victims = cells.iter().zip(unused).flat_map(|(&cell, digits)| view.board.among(CellSet::of(cell), digits));
    let aligned: CellSet = cells.iter().copied().collect();
    let excluders: CellSet = excluders.filter(|&cell| view.board.get(cell) & !all == 0).collect();
    Deduction::removing(technique, Pattern::Exclusion { aligned }, aligned | excluders, victims.collect())
}

/// The candidates of three cells that are in no combination which leaves each of `excluders` a digit, if any are.
fn unused(candidates: [Mask; 3], must_differ: [bool; 3], excluders: &[Mask]) -> Option<[Mask; 3]> {
    let [first_second, first_third, second_third] = must_differ.map(|differ| if differ { !0 } else { 0 });
    let mut unused = candidates;
    for first in Digit::each(candidates[0]).map(Digit::mask) {
        for second in Digit::each(candidates[1] & !(first & first_second)).map(Digit::mask) {
            let mut thirds = candidates[2] & !(first & first_third) & !(second & second_third);
            for excluder in excluders {
                thirds &= SPARING[usize::from(excluder & !(first | second)) % 512];
            }
            let is_allowed = if thirds == 0 { 0 } else { !0 };
            unused = [unused[0] & !(first & is_allowed), unused[1] & !(second & is_allowed), unused[2] & !thirds];
        }
        if unused == [0; 3] {
            return None;
        }
    }
    Some(unused)
}

/// For each set of candidates, the digits that a peer can take and still leave one.
static SPARING: [Mask; 512] = {
    let mut table = [!0; 512];
    let mut bit = 0;
    table[0] = 0;
    while bit < 9 {
        table[1 << bit] = !(1 << bit);
        bit += 1;
    }
    table
};
