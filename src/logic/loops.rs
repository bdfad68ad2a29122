//! Unique loops. If some cells, two to each of their units, held only two digits, those could swap and give a second
//! solution. So one of the *guards*, the cells that have extra digits, must take an extra one.

use super::deduction::{Deduction, Escape, Justification};
use super::scale::Technique;
use super::sets::naked_with_guards;
use super::view::View;
use crate::puzzle::{Cell, CellSet, Digit, Mask, Unit};
use crate::util::sort_by_key;

/// The deductions, easiest first.
pub(super) fn find(view: &View) -> Vec<Deduction> {
    let places = view.places();
    let mut found = Vec::new();
    let mut starts = places.bivalue;
    while let Some(start) = starts.next() {
        let pair = view.board.get(start);
        // A loop through an earlier start has been found from there.
        let eligible = places.of_all(pair) - (places.bivalue - starts);
        if eligible.len() >= 3 {
            LoopSearch { view, pair, eligible, found: &mut found }.grow(Loop::default(), start, 0);
        }
    }
    sort_by_key(&mut found, |deduction| (deduction.rating, deduction.pattern.escape().map(Escape::type_number)));
    found
}

/// Cells of two colours, such that no unit has a colour twice.
#[derive(Clone, Copy, Default)]
struct Loop {
    cells: CellSet,
    /// For each colour, the units that have a cell of it, as bits.
    units: [u32; 2],
    guards: CellSet,
    extra: Mask,
}

struct LoopSearch<'a> {
    view: &'a View<'a>,
    pair: Mask,
    /// The cells that may join the loop. Each has both digits of the pair.
    eligible: CellSet,
    found: &'a mut Vec<Deduction>,
}

impl LoopSearch<'_> {
    /// Adds `cell` to the loop in `colour`, unless one of its units has that colour already. If every unit that the
    /// loop touches then has both colours, the loop is closed, and its deductions are noted. Otherwise it tries each
    /// cell that could give the first unpaired unit its other colour.
    fn grow(&mut self, mut so_far: Loop, cell: Cell, colour: usize) {
        let units = cell.units().iter().fold(0, |set, unit| set | 1 << unit.index());
        let extra = self.view.board.get(cell) & !self.pair;
        if so_far.units[colour] & units != 0 {
            return;
        }
        so_far.units[colour] |= units;
        so_far.cells |= CellSet::of(cell);
        if extra != 0 {
            so_far.guards |= CellSet::of(cell);
            so_far.extra |= extra;
            // No type of deduction has both several extra digits and more than two guards.
            if !so_far.extra.is_power_of_two() && so_far.guards.len() > 2 {
                return;
            }
        }
        let unpaired = so_far.units[0] ^ so_far.units[1];
        if unpaired == 0 {
            return self.deduce(so_far);
        }
        let unit = Unit::at(unpaired.trailing_zeros() as usize);
        for partner in (self.eligible & unit.set()) - so_far.cells {
            self.grow(so_far, partner, (so_far.units[0] >> unit.index() & 1) as usize);
        }
    }

    /// Notes each deduction that a closed loop allows.
    fn deduce(&mut self, whole: Loop) {
        let Loop { guards, extra, .. } = whole;
        let board = self.view.board;
        if guards.len() == 1 {
            return self.add(whole, Escape::OneCell, board.among(guards, self.pair));
        }
        if extra.is_power_of_two() {
            let digit = Digit::lowest(extra);
            self.add(whole, Escape::OneDigit, board.among(guards.common_peers() & self.view.places().of(digit), extra));
        }
        if guards.len() == 2 {
            for unit in guards.common_units() {
                if !extra.is_power_of_two() {
                    self.add_sets(whole, unit);
                }
                for digit in Digit::each(self.pair).filter(|&digit| self.view.places().of(digit) & unit.set() == guards)
                {
                    self.add(whole, Escape::Confined { unit, digit }, board.among(guards, self.pair & !digit.mask()));
                }
            }
        }
    }

    /// Notes the deductions in which the two guards in `unit` act as one cell: of a naked set, or of a hidden set that
    /// has the loop's digits.
    fn add_sets(&mut self, whole: Loop, unit: Unit) {
        let Loop { guards, extra, .. } = whole;
        let board = self.view.board;
        let places = self.view.places();
        let rest = (unit.set() & places.blank) - guards;
        let blanks = rest.len() + 2;
        for (partners, digits) in naked_with_guards(self.view, unit, guards, extra) {
            if 2 * digits.count_ones() as usize <= blanks {
                self.add(whole, Escape::NakedSet { unit, partners, digits }, board.among(rest - partners, digits));
            }
        }
        let mut sets = vec![(board.holding(rest, self.pair), self.pair)];
        for digit in Digit::each(board.digits(rest) & !self.pair & !extra) {
            for index in 0..sets.len() {
                sets.push((sets[index].0 | (places.of(digit) & rest), sets[index].1 | digit.mask()));
            }
        }
        for (partners, digits) in sets {
            let size = digits.count_ones() as usize;
            if size == partners.len() + 1 && 2 * size < blanks {
                self.add(whole, Escape::HiddenSet { unit, partners, digits }, board.among(partners, !digits));
            }
        }
    }

    /// Notes one deduction, unless it has no victims. Longer loops and larger sets rate higher.
    fn add(&mut self, Loop { cells, guards, extra, .. }: Loop, escape: Escape, victims: Vec<(Cell, Digit)>) {
        let for_length = [0, 1, 2, 5][(cells.len() / 2 - 2).min(3)];
        let pattern = Justification::Deadly { pair: Some(self.pair), guards, extra, escape };
        let deduction = Deduction::removing(Technique::UniqueLoop, pattern, cells | escape.partners(), victims);
        self.found.extend(deduction.map(|deduction| deduction.harder_by(for_length + escape.surcharge())));
    }
}
