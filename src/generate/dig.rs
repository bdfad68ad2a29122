//! Removing clues. Many puzzles are dug in step, so that their uniqueness checks fill the lanes.

use super::options::Symmetry;
use crate::grid::{ALL_DIGITS, Cell, Digit, Grid, Mask, Unit};
use crate::random::Random;
use crate::solver::{Count, Solver};

/// A puzzle with one solution, on its way to having fewer clues.
pub(super) struct Pit {
    pub puzzle: Grid,
    /// One cell of each orbit, in the order in which they are tried.
    order: Vec<Cell>,
    /// The digits given in each unit.
    given: [Mask; 27],
}

impl Pit {
    pub fn new(puzzle: Grid, symmetry: Symmetry, random: &mut Random) -> Pit {
        let mut pit = Pit { puzzle, order: symmetry.leaders(), given: [0; 27] };
        pit.order.retain(|&cell| puzzle.get(cell).is_some());
        random.shuffle(&mut pit.order);
        puzzle.clues().for_each(|(cell, digit)| pit.toggle(cell, digit));
        pit
    }

    fn toggle(&mut self, cell: Cell, digit: Digit) {
        for unit in cell.units() {
            self.given[unit.index()] ^= digit.mask();
        }
    }

    fn remove(&mut self, cell: Cell) {
        if let Some(digit) = self.puzzle.get(cell) {
            self.toggle(cell, digit);
            self.puzzle.set(cell, None);
        }
    }

    /// Whether the clue in `cell` would come straight back as a naked single.
    fn is_naked(&self, cell: Cell) -> bool {
        cell.units().iter().fold(0, |seen, unit| seen | self.given[unit.index()]) == ALL_DIGITS
    }

    /// Whether it would come straight back as a hidden single in its box.
    fn is_hidden(&self, cell: Cell) -> bool {
        let Some(digit) = self.puzzle.get(cell) else { return false };
        let [row, column, block] = cell.units();
        let bars = |unit: Unit, own: Unit| (unit != own) & (self.given[unit.index()] & digit.mask() != 0);
        block.cells().iter().fold(true, |all, &other| {
            let [other_row, other_column, _] = other.units();
            all & (self.puzzle.get(other).is_some() | bars(other_row, row) | bars(other_column, column))
        })
    }
}

/// Tries each pit's orbits in turn, and removes those without which `accept` still accepts the puzzle.
///
/// A clue that comes straight back as a naked single, or with `hidden` as a hidden one, goes without asking.
pub(super) fn dig(pits: &mut [Pit], symmetry: Symmetry, hidden: bool, accept: impl Fn(&[Grid]) -> Vec<bool>) {
    let (mut trials, mut owners) = (Vec::new(), Vec::new());
    loop {
        for (owner, pit) in pits.iter_mut().enumerate() {
            while let Some(leader) = pit.order.pop() {
                if symmetry == Symmetry::None && (pit.is_naked(leader) || (hidden && pit.is_hidden(leader))) {
                    pit.remove(leader);
                    continue;
                }
                let mut trial = pit.puzzle;
                symmetry.orbit(leader).for_each(|cell| trial.set(cell, None));
                trials.push(trial);
                owners.push((owner, leader));
                break;
            }
        }
        if trials.is_empty() {
            return;
        }
        for ((owner, leader), accepted) in owners.drain(..).zip(accept(&trials)) {
            if accepted {
                symmetry.orbit(leader).for_each(|cell| pits[owner].remove(cell));
            }
        }
        trials.clear();
    }
}

/// Which of `puzzles` have exactly one solution.
pub(super) fn are_unique(puzzles: &[Grid]) -> Vec<bool> {
    Solver::new().confined().count_all(puzzles, 2).into_iter().map(|count| count == Count::Exactly(1)).collect()
}
