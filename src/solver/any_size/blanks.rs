//! A node of any size, as a list of its blanks. It fills naked and hidden singles.

use super::node::{Blank, SizedNode, SizedVerdict};
use crate::puzzle::{Digits, MOST_UNITS, Size, Units};

/// A set of digits for each row, column and box.
type ByUnit = [Digits; MOST_UNITS];

#[derive(Clone)]
pub struct Blanks {
    size: Size,
    /// The digits that are already placed in each unit.
    used: Box<ByUnit>,
    blanks: Vec<Blank>,
    /// Row by row, with 0 for a blank.
    digits: Vec<u8>,
}

/// The digits that any of a cell's units has in `table`.
#[inline(always)]
fn around(table: &ByUnit, units: Units) -> Digits {
    units.iter().fold(0, |digits, &unit| digits | table[usize::from(unit)])
}

impl Blanks {
    /// Every cell starts as a blank with its `allowed` digits. Clues come first, so that one pass fills them.
    pub fn new(size: Size, allowed: impl Fn(usize) -> Digits) -> Blanks {
        let cells = (0..).zip(size.units_of_cells());
        let all = cells.map(|(cell, &units)| Blank { candidates: allowed(cell.into()), cell, units });
        let mut blanks = Vec::with_capacity(size.cells());
        blanks.extend(all.clone().filter(|blank| blank.candidates.is_power_of_two()));
        blanks.extend(all.filter(|blank| !blank.candidates.is_power_of_two()));
        Blanks { size, used: Box::new([0; MOST_UNITS]), blanks, digits: vec![0; size.cells()] }
    }

    /// Fills naked singles until none is left, and says whether that has filled every cell.
    pub fn solve_by_naked_singles(&mut self) -> bool {
        loop {
            let before = self.blanks.len();
            if !self.place_naked_singles() || self.blanks.len() == before {
                return before == 0;
            }
        }
    }

    /// Makes one pass over the blanks: removes the candidates that their units have used, and fills each blank that has
    /// one left. Returns false, leaving the node unusable, if some blank has none.
    fn place_naked_singles(&mut self) -> bool {
        let mut kept = 0;
        for index in 0..self.blanks.len() {
            let blank = self.blanks[index];
            let candidates = blank.candidates & !around(&self.used, blank.units);
            if candidates & candidates.wrapping_sub(1) != 0 {
                self.blanks[kept] = Blank { candidates, ..blank };
                kept += 1;
            } else if candidates == 0 {
                return false;
            } else {
                blank.units.iter().for_each(|&unit| self.used[usize::from(unit)] |= candidates);
                self.digits[usize::from(blank.cell)] = candidates.trailing_zeros() as u8 + 1;
            }
        }
        self.blanks.truncate(kept);
        true
    }

    /// Turns each hidden single into a naked one, and says whether there was any. Returns `None` at a dead end: a digit
    /// has no place in some unit, or two digits need the same cell.
    fn mark_hidden_singles(&mut self) -> Option<bool> {
        let mut once = *self.used;
        let mut twice = *self.used;
        for blank in &self.blanks {
            for unit in blank.units.map(usize::from) {
                twice[unit] |= once[unit] & blank.candidates;
                once[unit] |= blank.candidates;
            }
        }
        let units = 3 * self.size.side();
        if once[..units].iter().fold(!0, |common, digits| common & digits) != self.size.all_digits() {
            return None;
        }
        let mut lone = once;
        lone[..units].iter_mut().zip(&twice).for_each(|(digits, twice)| *digits &= !twice);
        let has_singles = lone[..units].iter().fold(0, |any, digits| any | digits) != 0;
        let mut has_two_in_a_cell = false;
        for blank in self.blanks.iter_mut().take_while(|_| has_singles) {
            let single = blank.candidates & around(&lone, blank.units);
            has_two_in_a_cell |= single & single.wrapping_sub(1) != 0;
            blank.candidates = if single == 0 { blank.candidates } else { single };
        }
        (!has_two_in_a_cell).then_some(has_singles)
    }
}

impl SizedNode for Blanks {
    /// When the node stalls, this names the first cell with the fewest candidates. Seeded puzzles depend on that.
    fn propagate(&mut self) -> SizedVerdict {
        loop {
            let before = self.blanks.len();
            if !self.place_naked_singles() {
                return SizedVerdict::Dead;
            }
            // Naked singles are cheaper to find, so skip hidden ones while a pass fills over an eighth of the blanks.
            if 8 * (before - self.blanks.len()) > before {
                continue;
            }
            let Some(has_singles) = self.mark_hidden_singles() else { return SizedVerdict::Dead };
            if !has_singles && self.blanks.len() == before {
                let tightest = self.blanks.iter().min_by_key(|blank| (blank.candidates.count_ones(), blank.cell));
                let stalled =
                    |blank: &Blank| SizedVerdict::Stalled { cell: blank.cell.into(), candidates: blank.candidates };
                return tightest.map_or(SizedVerdict::Solved, stalled);
            }
        }
    }

    fn narrowed(&self, cell: usize, candidates: Digits) -> Blanks {
        let mut child = self.clone();
        if let Some(position) = self.blanks.iter().position(|blank| usize::from(blank.cell) == cell) {
            child.blanks[position].candidates = candidates;
            // With this blank first, the next pass fills it before it looks at any of the others.
            child.blanks.swap(0, position);
        }
        child
    }

    fn write_digits(&self, digits: &mut [u8]) {
        digits.copy_from_slice(&self.digits);
    }

    fn blanks(&self) -> Vec<Blank> {
        self.blanks.clone()
    }
}
