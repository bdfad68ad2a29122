//! Cells, digits, units, and sets of digits.

use std::fmt;

/// One of the 81 positions. Rows and columns count from 0 in code, and from 1 when printed (`r1c1`).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell(u8);

impl Cell {
    /// The cell at `row` and `column`, or `None` unless both are below 9.
    pub const fn new(row: usize, column: usize) -> Option<Cell> {
        if row < 9 && column < 9 { Some(Cell::at(row * 9 + column)) } else { None }
    }

    pub(crate) const fn at(index: usize) -> Cell {
        Cell(index as u8)
    }

    /// Every cell, in row order.
    pub fn all() -> impl Iterator<Item = Cell> {
        (0..81).map(Cell)
    }

    /// The position in row order, 0 to 80.
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// The row, 0 to 8.
    pub const fn row(self) -> usize {
        self.index() / 9
    }

    /// The column, 0 to 8.
    pub const fn column(self) -> usize {
        self.index() % 9
    }

    /// The cell's row, column and box.
    pub(crate) const fn units(self) -> [Unit; 3] {
        let [row, column, block] = UNITS_OF[self.index()];
        [Unit(row), Unit(column), Unit(block)]
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "r{}c{}", self.row() + 1, self.column() + 1)
    }
}

/// A digit from 1 to 9.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Digit(u8);

impl Digit {
    /// The digit `value`, or `None` outside 1 to 9.
    pub const fn new(value: u8) -> Option<Digit> {
        if matches!(value, 1..=9) { Some(Digit(value)) } else { None }
    }

    /// The value, 1 to 9.
    pub const fn get(self) -> u8 {
        self.0
    }

    pub(crate) fn all() -> impl Iterator<Item = Digit> {
        (1..=9).map(Digit)
    }

    /// The set that holds this digit alone.
    pub(crate) const fn mask(self) -> Mask {
        1 << (self.0 - 1)
    }

    /// The smallest digit of a set that is not empty.
    pub(crate) const fn lowest(mask: Mask) -> Digit {
        Digit(mask.trailing_zeros() as u8 + 1)
    }

    /// The digits of a set, smallest first.
    pub(crate) fn each(mask: Mask) -> impl Iterator<Item = Digit> + Clone {
        ones(mask.into()).map(|bit| Digit(bit as u8 + 1))
    }
}

impl fmt::Display for Digit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A set of digits.
///
/// ```text
/// bit    15 .. 9   8 7 6 5 4 3 2 1 0
/// digit  unused    9 8 7 6 5 4 3 2 1
/// ```
pub(crate) type Mask = u16;
pub(crate) const ALL_DIGITS: Mask = 0x1ff;

/// The positions of the set bits of `word`, lowest first.
#[inline(always)]
pub(crate) fn ones(mut word: u64) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        let position = (word != 0).then_some(word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        position
    })
}

/// A row, a column or a box. It prints as `row 3`, `column 1` or `box 9`, with boxes numbered in row order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Unit(u8);

impl Unit {
    /// The nine cells of the unit, in row order.
    pub const fn cells(self) -> [Cell; 9] {
        CELLS_OF[self.index()]
    }

    /// Rows are 0 to 8, columns 9 to 17, and boxes 18 to 26.
    pub(crate) const fn index(self) -> usize {
        self.0 as usize
    }

    pub(crate) const fn at(index: usize) -> Unit {
        Unit(index as u8)
    }

    pub(crate) fn all() -> impl Iterator<Item = Unit> {
        (0..27).map(Unit)
    }
}

impl fmt::Display for Unit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", ["row", "column", "box"][self.index() / 9], self.0 % 9 + 1)
    }
}

const UNITS_OF: [[u8; 3]; 81] = {
    let mut units = [[0; 3]; 81];
    let mut cell = 0;
    while cell < 81 {
        units[cell as usize] = [cell / 9, 9 + cell % 9, 18 + cell / 27 * 3 + cell % 9 / 3];
        cell += 1;
    }
    units
};

const CELLS_OF: [[Cell; 9]; 27] = {
    let mut cells = [[Cell(0); 9]; 27];
    let mut index = 0;
    while index < 81 {
        let cell = Cell::at(index);
        let [row, column, block] = cell.units();
        cells[row.index()][cell.column()] = cell;
        cells[column.index()][cell.row()] = cell;
        cells[block.index()][cell.row() % 3 * 3 + cell.column() % 3] = cell;
        index += 1;
    }
    cells
};
