//! A grid of digits, and the rule that none repeats in a unit.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use super::geometry::{ALL_DIGITS, Cell, Digit, Mask, Unit};
use crate::util::vector::{COLUMNS, ROWS, along, clues, three};

/// A 9x9 grid in which each cell holds a digit or is blank. Its digits may clash.
///
/// ```
/// use bitdoku::{Cell, Digit, Grid};
///
/// let mut rows = [[0; 9]; 9];
/// rows[0][0] = 5;
/// let grid = Grid::try_from(rows)?;
/// assert_eq!(grid.to_string(), format!("5{}", ".".repeat(80)));
/// assert_eq!(<[[u8; 9]; 9]>::from(grid), rows);
///
/// let five = Digit::new(5).unwrap();
/// assert!(!grid.can_place(Cell::new(0, 8).unwrap(), five));
/// assert!(grid.can_place(Cell::new(1, 8).unwrap(), five));
/// # Ok::<(), bitdoku::GridError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Grid(pub(crate) [u8; 81]);

/// Why some text or numbers are not a grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum GridError {
    /// There were not 81 cells.
    #[error("{0} cells found, 81 expected")]
    Length(usize),
    /// A character was neither a digit, a blank nor white space.
    #[error("{0:?} is neither a digit nor a blank")]
    Character(char),
    /// A number was above 9.
    #[error("{0} is not a digit: a cell holds 1 to 9, or 0 when it is blank")]
    Value(u8),
}

/// One digit twice in one unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("digit {digit} appears twice in {unit}, at {} and {}", cells[0], cells[1])]
pub struct Clash {
    /// The repeated digit.
    pub digit: Digit,
    /// The row, column or box that holds it twice.
    pub unit: Unit,
    /// The two cells, in row order.
    pub cells: [Cell; 2],
}

impl Grid {
    /// The grid with every cell blank.
    pub const EMPTY: Grid = Grid([0; 81]);

    /// The digit in `cell`, or `None` if it is blank.
    pub const fn get(&self, cell: Cell) -> Option<Digit> {
        Digit::new(self.0[cell.index()])
    }

    /// Writes a digit in `cell`, or makes it blank.
    pub fn set(&mut self, cell: Cell, digit: Option<Digit>) {
        self.0[cell.index()] = digit.map_or(0, Digit::get);
    }

    /// This grid with `digit` in `cell`.
    pub(crate) fn with(mut self, cell: Cell, digit: Digit) -> Grid {
        self.set(cell, Some(digit));
        self
    }

    /// The cells in row order, with 0 for a blank one.
    pub const fn digits(&self) -> &[u8; 81] {
        &self.0
    }

    /// How many cells hold a digit.
    pub fn clue_count(&self) -> usize {
        self.0.iter().map(|&value| u8::from(value != 0)).sum::<u8>().into()
    }

    /// The cells that hold a digit, in row order.
    pub(crate) fn clues(&self) -> impl Iterator<Item = (Cell, Digit)> {
        Cell::all().filter_map(|cell| Some((cell, self.get(cell)?)))
    }

    /// Whether `digit` may go in `cell`: the cell is blank, and the digit is not in its row, column or box.
    pub fn can_place(&self, cell: Cell, digit: Digit) -> bool {
        self.get(cell).is_none() && self.candidates(cell) & digit.mask() != 0
    }

    /// For each cell, with bit 0 for the digit 1: its own digit, or else those that it [can take](Grid::can_place).
    ///
    /// # Errors
    /// If two digits clash.
    pub fn legal_digits(&self) -> Result<[u16; 81], Clash> {
        let seen = self.digits_by_unit()?;
        let unseen = |cell: Cell| cell.units().iter().fold(ALL_DIGITS, |digits, unit| digits & !seen[unit.index()]);
        Ok(std::array::from_fn(|index| self.get(Cell::at(index)).map_or_else(|| unseen(Cell::at(index)), Digit::mask)))
    }

    /// The digits that are not in the row, column or box of `cell`.
    pub(crate) fn candidates(&self, cell: Cell) -> Mask {
        let peers = cell.units().into_iter().flat_map(Unit::cells);
        // A blank cell sets bit 0, which the shift drops.
        ALL_DIGITS & !(peers.fold(0, |seen, peer| seen | 1 << self.0[peer.index()]) >> 1)
    }

    /// The first digit, in row order, that repeats an earlier one in its row, column or box.
    ///
    /// ```
    /// let grid: bitdoku::Grid = format!("11{}", ".".repeat(79)).parse()?;
    /// assert_eq!(grid.first_clash().unwrap().to_string(), "digit 1 appears twice in row 1, at r1c1 and r1c2");
    /// # Ok::<(), bitdoku::GridError>(())
    /// ```
    pub fn first_clash(&self) -> Option<Clash> {
        self.digits_by_unit().err()
    }

    fn digits_by_unit(&self) -> Result<[Mask; 27], Clash> {
        let mut seen = [0; 27];
        for (cell, digit) in self.clues() {
            for unit in cell.units() {
                if seen[unit.index()] & digit.mask() != 0 {
                    let earlier = unit.cells().into_iter().find(|&other| self.get(other) == Some(digit));
                    return Err(Clash { digit, unit, cells: [earlier.unwrap_or(cell), cell] });
                }
                seen[unit.index()] |= digit.mask();
            }
        }
        Ok(seen)
    }

    /// Whether this grid is complete, breaks no rule, and keeps every clue of `puzzle`.
    pub fn solves(&self, puzzle: &Grid) -> bool {
        let keeps = |(&digit, &clue): (&u8, &u8)| (digit != 0) & ((clue == 0) | (clue == digit));
        self.0.iter().zip(&puzzle.0).fold(true, |all, cell| all & keeps(cell)) && self.violations() == 0
    }

    /// How many digits repeat an earlier one, summed over the 27 units.
    pub(crate) fn violations(&self) -> u8 {
        3 * self.clue_count() as u8 - dispatch!(Level::new(), simd => distinct_digits(simd, self))
    }
}

/// How many different digits each unit has, in all.
#[inline(always)]
fn distinct_digits<S: Simd>(simd: S, grid: &Grid) -> u8 {
    let cells = three!(|row| three!(|column| clues(simd, &grid.0, row, column)));
    let rows = three!(|row| cells[row][0] | cells[row][1] | cells[row][2]);
    let columns = three!(|column| cells[0][column] | cells[1][column] | cells[2][column]);
    // Each box counts its lines whole, so each line is counted three times.
    let mut thrice = (rows[0] | rows[1] | rows[2]).count_ones() * 3;
    for (axis, triads) in [(ROWS, rows), (COLUMNS, columns)] {
        let [a, b, c] = three!(|line| triads[line] | along(triads[line], axis, 1) | along(triads[line], axis, 2));
        thrice = thrice + a.count_ones() + b.count_ones() + c.count_ones();
    }
    let in_band = thrice + along(thrice, ROWS, 1) + along(thrice, ROWS, 2);
    ((in_band[0] + in_band[4] + in_band[8]) / 3) as u8
}

impl TryFrom<[u8; 81]> for Grid {
    type Error = GridError;

    /// Takes the cells in row order, with 0 for a blank one.
    #[inline(always)]
    fn try_from(cells: [u8; 81]) -> Result<Grid, GridError> {
        match cells.iter().fold(0, |largest, &value| value.max(largest)) {
            0..=9 => Ok(Grid(cells)),
            value => Err(GridError::Value(value)),
        }
    }
}

impl TryFrom<[[u8; 9]; 9]> for Grid {
    type Error = GridError;

    /// Takes nine rows, with 0 for a blank cell.
    fn try_from(rows: [[u8; 9]; 9]) -> Result<Grid, GridError> {
        Grid::try_from(std::array::from_fn::<u8, 81, _>(|index| rows[index / 9][index % 9]))
    }
}

impl From<Grid> for [[u8; 9]; 9] {
    fn from(grid: Grid) -> [[u8; 9]; 9] {
        std::array::from_fn(|row| std::array::from_fn(|column| grid.0[row * 9 + column]))
    }
}
