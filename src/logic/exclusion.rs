//! Aligned exclusion. Two or three cells cannot take digits that would leave nothing for an *excluder*, a cell that
//! sees them all. A candidate is removed if every combination of digits that uses it is ruled out.

use super::deduction::{Deduction, Justification};
use super::scale::Technique;
use super::view::View;
use crate::puzzle::{Cell, CellSet, Digit, Mask};
use crate::util::sort_by_key;

/// The first aligned pair exclusion.
pub(super) fn pair(view: &View) -> Option<Deduction> {
    let board = view.board;
    let places = view.places();
    let mut pairs: Vec<[Cell; 2]> = Vec::new();
    for digit in Digit::all() {
        let wings = places.bivalue & places.of(digit);
        for cell in (wings.seeing_two() & places.of(digit)).filter(|&cell| board.solution.get(cell) != Some(digit)) {
            // Placing the digit here would force each bivalue peer that has it to its other digit. Any cell that is
            // then left without a candidate may form a pair with this one.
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
    sort_by_key(&mut pairs, |&[first, second]| (second, first));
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

/// The step that removes each candidate of the two or three aligned `cells` that is in no allowed combination, if there
/// is such a candidate. Each of the `excluders` must see all the `cells`.
fn deduce(view: &View, technique: Technique, cells: &[Cell], excluders: CellSet) -> Option<Deduction> {
    // So that one routine serves both sizes, a pair is padded with a third cell, which holds an imaginary tenth digit.
    let mut candidates = [1 << 9; 3];
    cells.iter().zip(&mut candidates).for_each(|(&cell, digits)| *digits = view.board.get(cell));
    let all = candidates[0] | candidates[1] | candidates[2];
    // Keep only the excluders whose candidates could all be taken by the aligned cells.
    let mut excluder_digits = [0; 20];
    let mut count = 0;
    for excluder in excluders {
        excluder_digits[count] = view.board.get(excluder);
        count += usize::from(excluder_digits[count] & !all == 0);
    }
    if count == 0 {
        return None;
    }
    let sees = |first: usize, second: usize| cells.get(second).is_some_and(|&cell| cell.peers().has(cells[first]));
    let unused = unused(candidates, [sees(0, 1), sees(0, 2), sees(1, 2)], &excluder_digits[..count])?;
    let victims = cells.iter().zip(unused).flat_map(|(&cell, digits)| view.board.among(CellSet::of(cell), digits));
    let aligned: CellSet = cells.iter().copied().collect();
    let excluders: CellSet = excluders.filter(|&cell| view.board.get(cell) & !all == 0).collect();
    Deduction::removing(technique, Justification::Exclusion { aligned }, aligned | excluders, victims.collect())
}

/// For each of three cells, the candidates that are in no allowed combination, or `None` if there is no such candidate.
///
/// A combination is allowed if it leaves a digit for each of `excluders`, and obeys `must_differ`. That says whether
/// the first and second, the first and third, and the second and third cells see each other.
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

/// For each set of a cell's candidates, the digits that a peer can take without leaving the cell empty.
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
