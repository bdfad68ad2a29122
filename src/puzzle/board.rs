//! A puzzle or a solution of any size, and its rules.

use std::fmt;
use std::str::FromStr;

use super::geometry::{ALL_DIGITS, Mask};
use super::grid::Grid;
use super::size::{Digits, MOST_UNITS, Size};
use super::symbols::Symbols;
use super::{grid_text, pencilmarks};

/// A puzzle or a solution of any size, with the symbols that it is written in. Its digits may clash.
///
/// Its rules are those of its [`view`](Board::view).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Board {
    symbols: Symbols,
    digits: Box<[u8]>,
    candidates: Option<Box<[Mask; 81]>>,
}

/// A borrowed [`Board`], or a row of [`Puzzles`](super::Puzzles).
///
/// It prints as a character for each cell, with dots for blanks, and `{:#}` draws its rows. One that is given as
/// candidates prints nine characters for each cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Puzzle<'a> {
    pub(super) symbols: &'a Symbols,
    /// Row by row, with 0 for a blank.
    pub(super) digits: &'a [u8],
    /// Present if some blank of a 9x9 puzzle may not hold every digit.
    pub(super) candidates: Option<&'a [Mask; 81]>,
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
        if !are_cells(digits, symbols.size()) {
            return Err(BadBoard);
        }
        Ok(Board { symbols, digits: digits.into(), candidates: None })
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
            candidates: if is_plain { None } else { Some(Box::new(candidates)) },
        }
    }

    /// The board, borrowed.
    #[inline]
    pub fn view(&self) -> Puzzle<'_> {
        Puzzle { symbols: &self.symbols, digits: &self.digits, candidates: self.candidates.as_deref() }
    }
}

/// Whether there is a value for each cell of `size`, and each is a digit or 0.
#[inline]
pub(super) fn are_cells(values: &[u8], size: Size) -> bool {
    let largest = values.iter().fold(0, |largest, &value| value.max(largest));
    values.len() == size.cells() && usize::from(largest) <= size.side()
}

impl<'a> Puzzle<'a> {
    /// Its size.
    pub fn size(self) -> Size {
        self.symbols.size()
    }

    /// How it is written.
    pub fn symbols(self) -> Symbols {
        *self.symbols
    }

    /// The cells in row order, with 0 for a blank.
    #[inline]
    pub fn digits(self) -> &'a [u8] {
        self.digits
    }

    /// The digits that each cell may hold, if it is given as candidates.
    #[inline]
    pub fn candidates(self) -> Option<&'a [u16; 81]> {
        self.candidates
    }

    /// The same puzzle as a grid, if it is 9x9 and says no more than its clues.
    #[inline]
    pub fn grid(self) -> Option<Grid> {
        if self.candidates.is_none() { self.clues_as_grid() } else { None }
    }

    #[inline]
    pub(crate) fn clues_as_grid(self) -> Option<Grid> {
        self.digits.try_into().ok().map(Grid)
    }

    /// A copy that owns its cells.
    pub fn to_board(self) -> Board {
        Board { candidates: self.candidates.copied().map(Box::new), ..self.with_digits(self.digits) }
    }

    /// A board in the same symbols with other `digits`, which must fit it.
    pub(crate) fn with_digits(self, digits: impl Into<Box<[u8]>>) -> Board {
        Board { symbols: *self.symbols, digits: digits.into(), candidates: None }
    }

    /// How many cells hold a digit.
    #[inline]
    pub fn clue_count(self) -> usize {
        self.digits.iter().map(|&digit| u16::from(digit != 0)).sum::<u16>().into()
    }

    /// Whether any cell is still to be filled.
    pub fn has_blanks(self) -> bool {
        self.digits.iter().fold(false, |found, &digit| found | (digit == 0))
    }

    /// Whether this board is complete, breaks no rule, and keeps to the clues and candidates of `puzzle`.
    pub fn solves(self, puzzle: Puzzle) -> bool {
        if let Some((solution, puzzle)) = self.grid().zip(puzzle.grid()) {
            return solution.solves(&puzzle);
        }
        let fits = |(cell, &digit): (usize, &u8)| digit != 0 && puzzle.allowed(cell) >> (digit - 1) & 1 == 1;
        self.size() == puzzle.size() && self.digits.iter().enumerate().all(fits) && self.violations() == 0
    }

    /// How many digits repeat an earlier one, summed over the rows, columns and boxes.
    pub fn violations(self) -> u16 {
        match self.clues_as_grid() {
            Some(grid) => grid.violations().into(),
            None => self.repeats().count() as u16,
        }
    }

    /// The first such digit, in words.
    pub fn first_clash(self) -> Option<String> {
        if let Some(grid) = self.clues_as_grid() {
            return Some(grid.first_clash()?.to_string());
        }
        let (cell, unit) = self.repeats().next()?;
        let symbol = self.symbols.spell(self.digits[cell]);
        Some(format!("the {symbol} in {} is the second in its {unit}", self.name_of(cell)))
    }

    /// What the cell with this index is called, such as `r1c3`.
    pub(crate) fn name_of(self, cell: usize) -> String {
        let side = self.size().side();
        format!("r{}c{}", cell / side + 1, cell % side + 1)
    }

    /// The digits that the puzzle allows in a cell: its clue, its given candidates, or else every digit.
    #[inline]
    pub(crate) fn allowed(self, cell: usize) -> Digits {
        match self.candidates {
            Some(candidates) => candidates[cell].into(),
            None => allowed_by(self.digits[cell], self.size()),
        }
    }

    /// Each cell whose digit repeats an earlier one, once for each kind of unit in which it does.
    fn repeats(self) -> impl Iterator<Item = (usize, &'static str)> {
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
    #[inline(always)]
    pub fn push_line(self, text: &mut Vec<u8>) {
        match self.grid() {
            Some(grid) => text.extend_from_slice(&grid.to_ascii()),
            None => self.push_other_line(text),
        }
    }

    fn push_other_line(self, text: &mut Vec<u8>) {
        if let Some(candidates) = self.candidates {
            for digits in candidates {
                text.extend((0..9).map(|bit| if digits >> bit & 1 == 1 { b'1' + bit } else { b'.' }));
            }
        } else if self.symbols.are_numbers() {
            text.extend(self.digits.iter().map(u8::to_string).collect::<Vec<_>>().join(" ").bytes());
        } else {
            text.extend(self.digits.iter().map(|&digit| self.symbols.mark(digit)));
        }
    }

    /// A cell's symbol, or its candidates.
    fn spell_cell(self, cell: usize) -> String {
        if self.candidates.is_none() {
            return self.symbols.spell(self.digits[cell]);
        }
        (0..9).filter(|bit| self.allowed(cell) >> bit & 1 == 1).map(|bit| char::from(b'1' + bit)).collect()
    }
}

/// The set of digits allowed in a cell whose clue is `digit`. A `digit` of 0 is a blank, which allows them all.
#[inline]
pub(crate) fn allowed_by(digit: u8, size: Size) -> Digits {
    std::hint::select_unpredictable(digit == 0, size.all_digits(), (1 << digit) >> 1)
}

impl From<Grid> for Board {
    fn from(grid: Grid) -> Board {
        Board { symbols: Symbols::default(), digits: grid.0.into(), candidates: None }
    }
}

impl FromStr for Board {
    type Err = BadBoard;

    /// Reads a 9x9 puzzle with or without candidates, or one of another size in its [usual](Symbols::usual) symbols.
    fn from_str(text: &str) -> Result<Board, BadBoard> {
        if let Some(board) = text.parse::<Grid>().ok().map(Board::from).or_else(|| pencilmarks::read(text.as_bytes())) {
            return Ok(board);
        }
        let marks = text.split_whitespace().collect::<String>().into_bytes();
        let symbols = Symbols::usual(Size::with_cells(marks.len()).ok_or(BadBoard)?);
        let blank = marks.iter().copied().find(|mark| grid_text::BLANKS.contains(mark));
        let digit = |&mark: &u8| (1..).zip(symbols.list()).find(|&(_, &symbol)| symbol == mark).map(|(digit, _)| digit);
        let digits = marks.iter().map(|mark| if Some(*mark) == blank { Some(0) } else { digit(mark) });
        Board::from_digits(&digits.collect::<Option<Vec<u8>>>().ok_or(BadBoard)?, symbols)
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.view().fmt(f)
    }
}

impl fmt::Display for Puzzle<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !f.alternate() {
            let mut line = Vec::new();
            self.push_line(&mut line);
            return f.write_str(&String::from_utf8_lossy(&line));
        }
        let cells: Vec<String> = (0..self.digits.len()).map(|cell| self.spell_cell(cell)).collect();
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
