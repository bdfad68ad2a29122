//! Puzzles that a [`Grid`] cannot hold: those of other sizes, and those given as candidates.
//!
//! `masks` searches with singles. What outlasts its budget goes to `learning`, which learns a clause from each dead end.

mod activity;
mod clauses;
mod learning;
mod masks;
mod shape;
mod symbols;
#[cfg(test)]
mod tests;

use std::fmt;

pub(crate) use masks::search;
pub use shape::{Size, UnknownSize};
pub use symbols::{BadSymbols, Symbols};

use crate::grid::Grid;

/// The digits that a cell may hold.
///
/// ```text
/// bit    24 .. 2  1  0
/// digit  25 .. 3  2  1
/// ```
pub(crate) type Digits = u32;

/// A puzzle or a solution of any size, with the symbols that it is written in.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Board {
    symbols: Symbols,
    /// Row by row. A clue has one candidate, and a blank has all.
    candidates: Box<[Digits]>,
}

impl Board {
    /// Reads a character for each cell. All its blanks must be written alike, so that `0` is never both.
    pub fn from_text(text: &[u8], symbols: &Symbols) -> Option<Board> {
        let size = symbols.size();
        if text.len() != size.cells() {
            return None;
        }
        let mut blank = None;
        let mut candidates = Vec::with_capacity(text.len());
        for &mark in text {
            candidates.push(match symbols.digit(mark) {
                Some(digit) => 1 << digit,
                None if b".0_-*".contains(&mark) && *blank.get_or_insert(mark) == mark => size.all_digits(),
                None => return None,
            });
        }
        Some(Board { symbols: *symbols, candidates: candidates.into() })
    }

    /// A 9x9 puzzle in which each cell may hold only its `candidates`, with bit 0 for the digit 1.
    pub fn from_candidates(candidates: [u16; 81]) -> Board {
        let candidates = candidates.map(|digits| Digits::from(digits) & Size::CLASSIC.all_digits());
        Board { symbols: Symbols::usual(Size::CLASSIC), candidates: candidates.into() }
    }

    /// Its size.
    pub fn size(&self) -> Size {
        self.symbols.size()
    }

    /// Whether any cell is still to be filled.
    pub fn has_blanks(&self) -> bool {
        self.candidates.iter().any(|digits| !digits.is_power_of_two())
    }

    /// The filled cells as a grid, if it is 9x9.
    pub fn grid(&self) -> Option<Grid> {
        let candidates = <&[Digits; 81]>::try_from(&*self.candidates).ok()?;
        let digit = |digits: Digits| if digits.is_power_of_two() { digits.trailing_zeros() as u8 + 1 } else { 0 };
        Some(Grid::from_lossy(candidates.map(digit)))
    }

    /// The first clue that repeats an earlier one of its row, column or box, in words.
    pub fn first_clash(&self) -> Option<String> {
        let size = self.size();
        let mut used = [0; shape::MOST_UNITS];
        for (cell, (&digit, units)) in self.candidates.iter().zip(size.units_of_cells()).enumerate() {
            let clue = if digit.is_power_of_two() { digit } else { 0 };
            for (&unit, name) in units.iter().zip(["row", "column", "box"]) {
                if used[usize::from(unit)] & clue != 0 {
                    let symbol = self.symbols.symbol(clue.trailing_zeros());
                    let (row, column) = (cell / size.side() + 1, cell % size.side() + 1);
                    return Some(format!("the {symbol} in r{row}c{column} is the second in its {name}"));
                }
                used[usize::from(unit)] |= clue;
            }
        }
        None
    }
}

/// A character for each cell, with dots for blanks; `{:#}` draws rows. A puzzle of candidates has nine for each cell.
impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let size = self.size();
        let mut text = String::with_capacity(self.candidates.len());
        if size == Size::CLASSIC && self.has_blanks() {
            for digits in &self.candidates {
                text.extend(
                    (0..9).map(|digit| if digits >> digit & 1 == 1 { self.symbols.symbol(digit) } else { '.' }),
                );
            }
            return f.write_str(&text);
        }
        for (cell, digits) in self.candidates.iter().enumerate() {
            if f.alternate() && cell > 0 {
                text.push(if cell % size.side() == 0 { '\n' } else { ' ' });
            }
            text.push(if digits.is_power_of_two() { self.symbols.symbol(digits.trailing_zeros()) } else { '.' });
        }
        f.write_str(&text)
    }
}
