//! A puzzle or a solution of any size, and its rules.

use std::fmt;

use super::shape::{Digits, MOST_UNITS, Size};
use super::symbols::Symbols;
use crate::grid::{ALL_DIGITS, Grid, Mask};

/// A puzzle or a solution of any size, with the symbols that it is written in. Its digits may clash.
///
/// It prints as a character for each cell, with dots for blanks, and `{:#}` draws its rows. A board that is given as
/// candidates prints nine characters for each cell.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Board {
    symbols: Symbols,
    /// Row by row, with 0 for a blank.
    digits: Box<[u8]>,
    /// Present if some blank of a 9x9 puzzle may not hold every digit.
    candidates: Option<Box<[Mask; 81]>>,
}

/// Text or numbers that are no board.
#[derive(Clone, Debug, thiserror::Error)]
#[error("not a board: expected a symbol or a blank for each cell, or the candidates of a 9x9 puzzle")]
#[non_exhaustive]
pub struct BadBoard;

impl Board {
    /// Takes the cells in row order, with 0 for a blank.
    ///
    /// # Errors
    /// If they are too few or too many for the size of `symbols`, or one is too large.
    pub fn from_digits(digits: &[u8], symbols: Symbols) -> Result<Board, BadBoard> {
        let size = symbols.size();
        let largest = digits.iter().fold(0, |largest, &digit| digit.max(largest));
        let fits = digits.len() == size.cells() && usize::from(largest) <= size.side();
        if fits { Ok(Board { symbols, digits: digits.into(), candidates: None }) } else { Err(BadBoard) }
    }

    /// A 9x9 puzzle in which each cell may hold only its `candidates`, with bit 0 for the digit 1.
    /// A cell with one candidate is a clue.
    pub fn from_candidates(candidates: [u16; 81]) -> Board {
        let candidates = candidates.map(|digits| digits & ALL_DIGITS);
        let clue = |digits: Mask| if digits.is_power_of_two() { digits.trailing_zeros() as u8 + 1 } else { 0 };
        let is_plain = candidates.iter().all(|&digits| digits.is_power_of_two() || digits == ALL_DIGITS);
        Board {
            symbols: Symbols::default(),
            digits: candidates.map(clue).into(),
            candidates: (!is_plain).then(|| Box::new(candidates)),
        }
    }

    /// The board with every cell blank.
    pub fn empty(symbols: Symbols) -> Board {
        Board { symbols, digits: vec![0; symbols.size().cells()].into(), candidates: None }
    }

    /// A board in the same symbols with other `digits`, which must fit it.
    pub(crate) fn with_digits(&self, digits: impl Into<Box<[u8]>>) -> Board {
        Board { symbols: self.symbols, digits: digits.into(), candidates: None }
    }

    /// The same board, written in other `symbols` of its size.
    #[cfg(feature = "files")]
    pub(crate) fn in_symbols(&self, symbols: Symbols) -> Board {
        Board { symbols, ..self.clone() }
    }

    /// Its size.
    pub fn size(&self) -> Size {
        self.symbols.size()
    }

    /// How it is written.
    pub fn symbols(&self) -> Symbols {
        self.symbols
    }

    /// The cells in row order, with 0 for a blank.
    pub fn digits(&self) -> &[u8] {
        &self.digits
    }

    /// The digits that each cell may hold, if it is given as candidates.
    pub fn candidates(&self) -> Option<&[u16; 81]> {
        self.candidates.as_deref()
    }

    /// The same puzzle as a grid, if it is 9x9 and says no more than its clues.
    pub fn grid(&self) -> Option<Grid> {
        self.clues_as_grid().filter(|_| self.candidates.is_none())
    }

    pub(crate) fn clues_as_grid(&self) -> Option<Grid> {
        Some(Grid((*self.digits).try_into().ok()?))
    }

    /// Whether this board is complete, breaks no rule, and keeps to the clues and candidates of `puzzle`.
    pub fn solves(&self, puzzle: &Board) -> bool {
        let fits = |(cell, &digit): (usize, &u8)| digit != 0 && puzzle.allowed(cell) >> (digit - 1) & 1 == 1;
        self.size() == puzzle.size() && self.digits.iter().enumerate().all(fits) && !self.has_clash()
    }

    /// Whether some digit is twice in a row, column or box.
    pub fn has_clash(&self) -> bool {
        self.repeats().next().is_some()
    }

    /// Whether any cell is still to be filled.
    pub fn has_blanks(&self) -> bool {
        self.digits.contains(&0)
    }

    /// The digits that the puzzle allows in a cell: its clue, its given candidates, or else every digit.
    #[inline]
    pub(super) fn allowed(&self, cell: usize) -> Digits {
        match &self.candidates {
            Some(candidates) => candidates[cell].into(),
            None => allowed_by(self.digits[cell], self.size()),
        }
    }

    /// Describes the first digit that repeats an earlier one in its row, column or box.
    pub(crate) fn first_clash(&self) -> Option<String> {
        let (cell, unit) = self.repeats().next()?;
        let symbol = self.symbols.spell(self.digits[cell]);
        let side = self.size().side();
        Some(format!("the {symbol} in r{}c{} is the second in its {unit}", cell / side + 1, cell % side + 1))
    }

    /// Each cell whose digit repeats an earlier one, once for each kind of unit in which it does.
    pub(crate) fn repeats(&self) -> impl Iterator<Item = (usize, &'static str)> {
        let mut used: [Digits; MOST_UNITS] = [0; MOST_UNITS];
        let units_of_cells = self.size().units_of_cells();
        let clues = self.digits.iter().enumerate().filter(|&(_, &digit)| digit != 0);
        let in_units = clues.flat_map(|(cell, &digit)| (0..3).map(move |kind| (cell, digit, kind)));
        in_units.filter_map(move |(cell, digit, kind)| {
            let seen = &mut used[usize::from(units_of_cells[cell][kind])];
            let is_repeat = *seen >> digit & 1 == 1;
            *seen |= 1 << digit;
            is_repeat.then_some((cell, ["row", "column", "box"][kind]))
        })
    }

    /// Appends what [`Display`](fmt::Display) prints on one line.
    pub(crate) fn write_line(&self, text: &mut Vec<u8>) {
        if let Some(candidates) = &self.candidates {
            for digits in **candidates {
                text.extend((0..9).map(|bit| if digits >> bit & 1 == 1 { b'1' + bit } else { b'.' }));
            }
        } else if self.symbols.are_numbers() {
            text.extend(self.digits.iter().map(u8::to_string).collect::<Vec<_>>().join(" ").bytes());
        } else {
            text.extend(self.digits.iter().map(|&digit| self.symbols.mark(digit)));
        }
    }
}

/// The set of digits allowed in a cell whose clue is `digit`. A `digit` of 0 is a blank, which allows them all.
#[inline]
pub(super) fn allowed_by(digit: u8, size: Size) -> Digits {
    if digit == 0 { size.all_digits() } else { 1 << (digit - 1) }
}

impl From<Grid> for Board {
    fn from(grid: Grid) -> Board {
        Board { symbols: Symbols::default(), digits: grid.0.into(), candidates: None }
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !f.alternate() {
            let mut line = Vec::new();
            self.write_line(&mut line);
            return f.write_str(&String::from_utf8_lossy(&line));
        }
        let spell = |cell: usize| match &self.candidates {
            Some(candidates) => (1..=9)
                .filter(|digit| candidates[cell] >> (digit - 1) & 1 == 1)
                .map(|digit| digit.to_string())
                .collect(),
            None => self.symbols.spell(self.digits[cell]),
        };
        let cells: Vec<String> = (0..self.digits.len()).map(spell).collect();
        let width = cells.iter().map(String::len).max().unwrap_or(0);
        for (index, cell) in cells.iter().enumerate() {
            if index > 0 {
                f.write_str(if index % self.size().side() == 0 { "\n" } else { " " })?;
            }
            write!(f, "{cell:>width$}")?;
        }
        Ok(())
    }
}
