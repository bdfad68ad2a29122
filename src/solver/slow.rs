//! The textbook backtracker. It shares no logic with the other engines, so tests can use it as their oracle.
//!
//! ```text
//! fill():
//!     find the first blank cell; if there is none, record a solution and return
//!     for each digit that is not yet in the cell's row, column or box:
//!         write it, fill(), and erase it
//! ```

use super::report::{Goal, Progress};
use super::step::{Reason, Step};
use crate::puzzle::{Cell, Digit, Grid};

/// Searches a puzzle whose clues do not clash.
pub(super) fn search(puzzle: &Grid, goal: Goal, observe: impl FnMut(Step)) -> Progress {
    let mut search = SlowSearch { rows: (*puzzle).into(), goal, progress: Progress::default(), observe };
    search.fill();
    search.progress
}

struct SlowSearch<O> {
    /// 0 is a blank cell.
    rows: [[u8; 9]; 9],
    goal: Goal,
    progress: Progress,
    observe: O,
}

impl<O: FnMut(Step)> SlowSearch<O> {
    /// Tries each digit in the first blank cell. Returns whether the search is over.
    fn fill(&mut self) -> bool {
        let Some(cell) = Cell::all().find(|cell| self.rows[cell.row()][cell.column()] == 0) else {
            (self.observe)(Step::Solution);
            return self.progress.found(Grid(std::array::from_fn(|index| self.rows[index / 9][index % 9])), self.goal);
        };
        let (row, column) = (cell.row(), cell.column());
        for digit in Digit::all() {
            if !self.fits(row, column, digit.get()) {
                continue;
            }
            if !self.progress.report.may_guess(self.goal) {
                return true;
            }
            self.rows[row][column] = digit.get();
            (self.observe)(Step::Place(cell, digit, Reason::Guess));
            if self.fill() {
                return true;
            }
            self.rows[row][column] = 0;
            (self.observe)(Step::Backtrack);
        }
        false
    }

    fn fits(&self, row: usize, column: usize, digit: u8) -> bool {
        let top = row / 3 * 3;
        let left = column / 3 * 3;
        (0..9).all(|i| {
            self.rows[row][i] != digit && self.rows[i][column] != digit && self.rows[top + i / 3][left + i % 3] != digit
        })
    }
}
