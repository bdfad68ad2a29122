//! A board as a player has it on paper.

use std::fmt;

use super::board::LogicBoard;
use super::deduction::Deduction;
use crate::puzzle::{Cell, Digit, Grid, Mask};

/// The digits and the candidates at some point of an explanation. It prints as a drawn grid of candidates.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Position {
    grid: Grid,
    candidates: [Mask; 81],
}

impl Position {
    pub(super) fn of(board: &LogicBoard) -> Position {
        let mut position = Position { grid: board.solution, candidates: [0; 81] };
        for cell in Cell::all().filter(|&cell| board.get(cell) != 0) {
            position.grid.set(cell, None);
            position.candidates[cell.index()] = board.get(cell);
        }
        position
    }

    /// The cells that are filled.
    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    /// The digits that a cell may still take. A filled cell has none.
    pub fn candidates(&self, cell: Cell) -> impl Iterator<Item = Digit> + use<> {
        Digit::each(self.candidates[cell.index()])
    }

    /// Takes a step.
    pub fn apply(&mut self, step: &Deduction) {
        for &(cell, digit) in &step.remove {
            self.candidates[cell.index()] &= !digit.mask();
        }
        if let Some((cell, digit)) = step.place {
            self.grid.set(cell, Some(digit));
            self.candidates[cell.index()] = 0;
            cell.peers().for_each(|peer| self.candidates[peer.index()] &= !digit.mask());
        }
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let spell =
            |cell: Cell| self.grid.get(cell).into_iter().chain(self.candidates(cell)).map(|digit| digit.to_string());
        let cells: Vec<String> = Cell::all().map(|cell| spell(cell).collect()).collect();
        let width = |column: usize| cells.iter().skip(column).step_by(9).map(String::len).max().unwrap_or(1);
        let stack_width = |stack: usize| (0..3).map(|column| width(3 * stack + column) + 2).sum();
        let rule: String = (0..3).map(|stack| format!("+{}", "-".repeat(stack_width(stack)))).collect();
        for (row, cells) in cells.chunks(9).enumerate() {
            if row % 3 == 0 {
                writeln!(f, "{rule}+")?;
            }
            for (column, digits) in cells.iter().enumerate() {
                let wall = if column % 3 == 0 { "|" } else { "" };
                write!(f, "{wall} {digits:<0$} ", width(column))?;
            }
            writeln!(f, "|")?;
        }
        write!(f, "{rule}+")
    }
}
