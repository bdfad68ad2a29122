//! The bivalue universal grave. If every blank cell had two candidates, and every digit two places in each unit that
//! lacks it, there could not be exactly one solution. So some *guard*, a cell with extra candidates, must take one of
//! those extras.

use super::board::LogicBoard;
use super::deduction::{Deduction, Escape, Justification};
use super::scale::Technique;
use super::sets::naked_with_guards;
use super::view::View;
use crate::puzzle::{Cell, CellSet, Digit, Mask, Unit};
use crate::util::sort_by_key;

/// The deductions, easiest first.
pub(super) fn find(view: &View) -> Vec<Deduction> {
    let board = view.board;
    let guards = view.places().blank - view.places().bivalue;
    let around = guards.common_peers() & view.places().blank;
    // Each type of deduction needs either a single guard, or a blank cell that sees all the guards.
    if guards.len() != 1 && around.is_empty() {
        return Vec::new();
    }
    let Some(grave) = grave(view, guards) else { return Vec::new() };
    let extra = guards.fold(0, |extra, cell| extra | (board.get(cell) & !grave.get(cell)));
    let mut found = Vec::new();
    let mut add = |escape: Escape, victims: Vec<(Cell, Digit)>| {
        let pattern = Justification::Deadly { pair: None, guards, extra, escape };
        let deduction = Deduction::removing(Technique::BivalueGrave, pattern, guards | escape.partners(), victims);
        let extra_tenths = usize::from(guards.len() > 1) + escape.surcharge();
        found.extend(deduction.map(|deduction| deduction.harder_by(extra_tenths)));
    };
    if guards.len() == 1 {
        add(Escape::OneCell, board.among(guards, !extra));
        return found;
    }
    if extra.is_power_of_two() {
        add(Escape::OneDigit, board.among(around, extra));
    }
    for unit in guards.common_units() {
        let shared: Mask = guards.fold(!extra, |shared, cell| shared & board.get(cell));
        if guards.len() == 2 && shared.is_power_of_two() {
            add(Escape::Confined { unit, digit: Digit::lowest(shared) }, grave.among(guards, !shared));
        }
        for (partners, digits) in naked_with_guards(view, unit, guards, extra) {
            add(Escape::NakedSet { unit, partners, digits }, board.among(unit.set() - guards - partners, digits));
        }
    }
    sort_by_key(&mut found, |deduction| deduction.rating);
    found
}

/// The board without the guards' extra candidates, if that is a grave.
fn grave(view: &View, guards: CellSet) -> Option<LogicBoard> {
    let mut grave = view.board.clone();
    for digit in Digit::all() {
        let mut places = view.places().of(digit);
        // If a digit does not have two places in a unit, and just one of its places is a guard, the digit is that
        // guard's extra. A unit with several such guards must wait until other units have settled them.
        let guard_with_extra = |places: CellSet| {
            Unit::all().map(|unit| places & unit.set()).find_map(|own| (own & guards).only().filter(|_| own.len() != 2))
        };
        while let Some(guard) = guard_with_extra(places) {
            grave.remove(guard, digit.mask());
            places = places - CellSet::of(guard);
        }
        if !Unit::all().all(|unit| matches!((places & unit.set()).len(), 0 | 2)) {
            return None;
        }
    }
    { guards }.all(|guard| grave.get(guard).count_ones() == 2).then_some(grave)
}
