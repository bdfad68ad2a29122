//! One puzzle at a time: `u16` candidate masks, naked and hidden singles, minimum-remaining-values backtracking.

mod board;

pub(crate) use board::Board;
use board::Constraint;

use super::report::{Goal, Progress};
use super::step::{Reason, Step};
use crate::grid::{Cell, Digit, Grid, Unit};

/// Guesses without a solution, after which conflicts steer the search. Weighing costs more than it saves before then.
const PATIENCE: u64 = 1000;

/// Searches a puzzle whose clues do not clash.
pub(super) fn search(puzzle: &Grid, goal: Goal, observe: impl FnMut(Step)) -> Progress {
    let mut search =
        Search { goal, progress: Progress::default(), observe, conflicts: [0; 324], patient_until: PATIENCE };
    search.explore(&mut Board::new(puzzle));
    search.progress
}

struct Search<O> {
    goal: Goal,
    progress: Progress,
    observe: O,
    /// How often each constraint has ended a branch.
    conflicts: [u32; 324],
    patient_until: u64,
}

impl<O: FnMut(Step)> Search<O> {
    /// Searches below `board`. Returns whether the search is over.
    fn explore(&mut self, board: &mut Board) -> bool {
        if let Err(broken) = board.propagate(&mut self.observe) {
            self.conflicts[slot(broken)] = self.conflicts[slot(broken)].saturating_add(1);
            return false;
        }
        let patient = self.progress.report.guesses < self.patient_until;
        match if patient { fewest_candidates(board) } else { self.most_troubled(board) } {
            Some(Constraint::Cell(cell)) => {
                Digit::each(board.candidates[cell.index()]).any(|digit| self.guess(board, cell, digit))
            }
            Some(Constraint::Unit(unit, digit)) => board.places(unit, digit).any(|cell| self.guess(board, cell, digit)),
            None => {
                (self.observe)(Step::Solution);
                self.patient_until = self.progress.report.guesses + PATIENCE;
                self.progress.found(board.grid, self.goal)
            }
        }
    }

    fn guess(&mut self, board: &Board, cell: Cell, digit: Digit) -> bool {
        if !self.progress.report.may_guess(self.goal) {
            return true;
        }
        let mut trial = *board;
        trial.place(cell, digit, Reason::Guess, &mut self.observe);
        let over = self.explore(&mut trial);
        if !over {
            (self.observe)(Step::Backtrack);
        }
        over
    }

    /// The open constraint with the most conflicts for each way to meet it.
    ///
    /// A sparse grid can hide a small contradiction that plain MRV rediscovers under millions of unrelated guesses.
    /// Branching where branches die finds it at once.
    fn most_troubled(&self, board: &Board) -> Option<Constraint> {
        let cells = board.open.map(|cell| (Constraint::Cell(cell), board.candidates[cell.index()].count_ones()));
        let digits = Unit::all()
            .flat_map(|unit| Digit::each(board.missing[unit.index()]).map(move |digit| (unit, digit)))
            .filter(|&(unit, digit)| self.conflicts[slot(Constraint::Unit(unit, digit))] > 0)
            .map(|(unit, digit)| (Constraint::Unit(unit, digit), board.places(unit, digit).0.count_ones()));
        let trouble = |&(constraint, ways): &(Constraint, u32)| {
            ((u64::from(self.conflicts[slot(constraint)]) + 1) << 16) / u64::from(ways)
        };
        cells.chain(digits).max_by_key(trouble).map(|(constraint, _)| constraint)
    }
}

/// The open cell with the fewest candidates. Among pairs, the one with the most open peers settles the most.
fn fewest_candidates(board: &Board) -> Option<Constraint> {
    let best_pair = board.pairs().max_by_key(|&cell| board.open_peers(cell));
    best_pair.or_else(|| board.tightest_cell()).map(Constraint::Cell)
}

fn slot(constraint: Constraint) -> usize {
    match constraint {
        Constraint::Cell(cell) => cell.index(),
        Constraint::Unit(unit, digit) => 81 + unit.index() * 9 + usize::from(digit.get() - 1),
    }
}
