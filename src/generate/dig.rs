//! Removing clues. Many puzzles are dug in step, so that their uniqueness checks fill the lanes.
//!
//! An *orbit* is a set of cells that the symmetry maps to each other, so its clues stay or go together.
//!
//! ```text
//! repeat, until no draft has an orbit left to try
//!     for each draft
//!         take its next orbit that would not bring it below its target number of clues
//!         without symmetry: while that clue would come straight back as a single, remove it and take the next
//!         trial = the draft without that orbit
//!     judge all the trials in one batch: is each still unique, or still solved by naked singles?
//!     remove the orbit from each draft whose trial passed
//! ```

use super::grade::is_solved_by_naked_singles;
use super::options::Symmetry;
use crate::puzzle::{ALL_DIGITS, Cell, Digit, Grid, Mask, Unit};
use crate::solver::are_unique;
use crate::util::Random;

/// How many of `puzzles` one thread should dig in step. Fewer would leave the lanes half empty, and cost more than
/// another thread gains.
pub(super) fn group_size(puzzles: usize) -> usize {
    puzzles.div_ceil(rayon::current_num_threads()).clamp(1024, 4096)
}

/// What must stay true of a puzzle as it loses clues.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Invariant {
    Unique,
    SolvableByNakedSingles,
}

/// A puzzle with one solution, on its way to having fewer clues.
pub(super) struct Draft {
    pub puzzle: Grid,
    /// One cell of each orbit that is still to be tried. They are taken from the end.
    order: Vec<Cell>,
    /// The digits given in each unit.
    given: [Mask; 27],
    /// How many more clues it may lose.
    allowance: usize,
}

impl Draft {
    pub fn shuffled(puzzle: Grid, symmetry: Symmetry, random: &mut Random) -> Draft {
        let mut draft = Draft::new(puzzle, symmetry);
        random.shuffle(&mut draft.order);
        draft
    }

    pub fn in_row_order(puzzle: Grid) -> Draft {
        let mut draft = Draft::new(puzzle, Symmetry::None);
        draft.order.reverse();
        draft
    }

    /// Keeps at least so many clues.
    pub fn down_to(self, clues: usize) -> Draft {
        Draft { allowance: self.puzzle.clue_count() - clues, ..self }
    }

    fn new(puzzle: Grid, symmetry: Symmetry) -> Draft {
        let mut draft = Draft { puzzle, order: symmetry.leaders(), given: [0; 27], allowance: 81 };
        draft.order.retain(|&cell| puzzle.get(cell).is_some());
        puzzle.clues().for_each(|(cell, digit)| draft.toggle(cell, digit));
        draft
    }

    /// Returns a cell of the next orbit that needs a search to tell whether it is spare. Orbits larger than the
    /// allowance are skipped. Without symmetry, clues that would come straight back as singles are removed on the way.
    fn next_in_doubt(&mut self, symmetry: Symmetry, keep: Invariant) -> Option<Cell> {
        while let Some(leader) = self.order.pop()
            && self.allowance > 0
        {
            if symmetry != Symmetry::None {
                if symmetry.orbit(leader).count() <= self.allowance {
                    return Some(leader);
                }
            } else if self.is_naked_single(leader) || (keep == Invariant::Unique && self.is_hidden_single(leader)) {
                self.remove(leader);
            } else {
                return Some(leader);
            }
        }
        None
    }

    /// Adds `digit` to the digits given in the cell's units, or takes it out if it is there.
    fn toggle(&mut self, cell: Cell, digit: Digit) {
        for unit in cell.units() {
            self.given[unit.index()] ^= digit.mask();
        }
    }

    fn remove(&mut self, cell: Cell) {
        if let Some(digit) = self.puzzle.get(cell) {
            self.toggle(cell, digit);
            self.puzzle.set(cell, None);
            self.allowance -= 1;
        }
    }

    /// Whether the clue in `cell` would come straight back as a naked single.
    fn is_naked_single(&self, cell: Cell) -> bool {
        cell.units().iter().fold(0, |seen, unit| seen | self.given[unit.index()]) == ALL_DIGITS
    }

    /// Whether the clue in `cell` would come straight back as a hidden single in its box.
    fn is_hidden_single(&self, cell: Cell) -> bool {
        let Some(digit) = self.puzzle.get(cell) else { return false };
        let [row, column, block] = cell.units();
        let bars = |unit: Unit, own: Unit| (unit != own) & (self.given[unit.index()] & digit.mask() != 0);
        block.cells().iter().fold(true, |all, &other| {
            let [other_row, other_column, _] = other.units();
            all & (self.puzzle.get(other).is_some() | bars(other_row, row) | bars(other_column, column))
        })
    }
}

/// Tries each draft's orbits in turn, and removes those that it can do without. What `keep` names must hold of each
/// draft before, and still holds after.
pub(super) fn dig(drafts: &mut [Draft], symmetry: Symmetry, keep: Invariant) {
    let mut trials = Vec::new();
    let mut owners = Vec::new();
    loop {
        for (owner, draft) in drafts.iter_mut().enumerate() {
            let Some(leader) = draft.next_in_doubt(symmetry, keep) else { continue };
            let mut trial = draft.puzzle;
            symmetry.orbit(leader).for_each(|cell| trial.set(cell, None));
            trials.push(trial);
            owners.push((owner, leader));
        }
        if trials.is_empty() {
            return;
        }
        let verdicts = match keep {
            Invariant::Unique => are_unique(&trials),
            Invariant::SolvableByNakedSingles => trials.iter().map(is_solved_by_naked_singles).collect(),
        };
        for ((owner, leader), is_spare) in owners.drain(..).zip(verdicts) {
            if is_spare {
                symmetry.orbit(leader).for_each(|cell| drafts[owner].remove(cell));
            }
        }
        trials.clear();
    }
}
