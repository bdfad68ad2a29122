//! The sizes of boards, and the units that each cell lies in.

use std::fmt;
use std::str::FromStr;
use std::sync::OnceLock;

/// The digits that a cell may hold.
///
/// ```text
/// bit    24 .. 2  1  0
/// digit  25 .. 3  2  1
/// ```
pub(crate) type Digits = u32;

pub(crate) const MOST_DIGITS: usize = 25;
pub(crate) const MOST_CELLS: usize = MOST_DIGITS * MOST_DIGITS;
pub(crate) const MOST_UNITS: usize = 3 * MOST_DIGITS;

/// The rows and columns of a box, for each size. The usual ones are wide or square, and come before the tall ones.
const BOXES: [(usize, usize); 10] = [(2, 2), (2, 3), (2, 4), (3, 3), (3, 4), (4, 4), (5, 5), (3, 2), (4, 2), (4, 3)];

/// A cell's row, column and box. All units are numbered together: the rows, then the columns, then the boxes.
pub(crate) type Units = [u8; 3];

/// The side of a board, which is 4, 6, 8, 9, 12, 16 or 25, and the shape of its boxes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Size(
    /// An index of `BOXES`.
    u8,
);

/// A side that no board has.
#[derive(Clone, Debug, thiserror::Error)]
#[error("expected 4, 6, 8, 9, 12, 16 or 25, or the rows and columns of a tall box: 3x2, 4x2 or 4x3")]
#[non_exhaustive]
pub struct UnknownSize;

impl Size {
    /// 9x9.
    pub const CLASSIC: Size = Size(3);

    /// Every side with its usual boxes, smallest first.
    pub fn all() -> impl DoubleEndedIterator<Item = Size> {
        (0..BOXES.len() as u8).map(Size).filter(|size| !size.is_tall())
    }

    fn with_box(shape: (usize, usize)) -> Option<Size> {
        BOXES.iter().position(|&other| other == shape).map(|index| Size(index as u8))
    }

    /// Whether its boxes have more rows than columns.
    pub fn is_tall(self) -> bool {
        let (rows, columns) = self.box_shape();
        rows > columns
    }

    /// The size of a board whose rows and columns have changed places.
    pub fn transposed(self) -> Size {
        let (rows, columns) = self.box_shape();
        Size::with_box((columns, rows)).unwrap_or(self)
    }

    /// Whether its boards have a canonical form: those of 4x4, 6x6 and 9x9 do.
    pub fn has_canonical_form(self) -> bool {
        matches!(self.side(), 4 | 6 | 9)
    }

    /// The size whose rows have `side` cells, if there is one.
    pub fn with_side(side: usize) -> Option<Size> {
        Size::all().find(|size| size.side() == side)
    }

    /// The size that has so many cells in all, if there is one.
    pub fn with_cells(cells: usize) -> Option<Size> {
        Size::all().find(|size| size.cells() == cells)
    }

    /// The rows and the columns of a box.
    pub fn box_shape(self) -> (usize, usize) {
        BOXES[usize::from(self.0)]
    }

    /// The cells in a row, which is also the number of digits.
    pub fn side(self) -> usize {
        let (rows, columns) = self.box_shape();
        rows * columns
    }

    /// The cells in all.
    pub fn cells(self) -> usize {
        self.side() * self.side()
    }

    /// At a size so small that separate sets of puzzles cannot help overlapping, a sentence that says why.
    pub fn scarcity(self) -> Option<&'static str> {
        match self.side() {
            4 => Some("up to symmetry, 4x4 has only 2 solution grids and 36 minimal puzzles, so any two sets overlap"),
            6 => Some("up to symmetry, 6x6 has only 49 solution grids, so any two sets share solutions"),
            _ => None,
        }
    }

    pub(crate) fn all_digits(self) -> Digits {
        (1 << self.side()) - 1
    }

    pub(crate) fn units_of_cells(self) -> &'static [Units] {
        static TABLES: [OnceLock<Vec<Units>>; BOXES.len()] = [const { OnceLock::new() }; BOXES.len()];
        TABLES[usize::from(self.0)].get_or_init(|| (0..self.cells()).map(|cell| self.units_of(cell)).collect())
    }

    fn units_of(self, cell: usize) -> Units {
        let (box_rows, box_columns) = self.box_shape();
        let side = self.side();
        let (row, column) = (cell / side, cell % side);
        let in_box = row / box_rows * box_rows + column / box_columns;
        [row, side + column, 2 * side + in_box].map(|unit| unit as u8)
    }
}

impl Default for Size {
    fn default() -> Size {
        Size::CLASSIC
    }
}

impl FromStr for Size {
    type Err = UnknownSize;

    /// Takes a side, as `16` or `16x16`, or the rows and columns of an oblong box, as `3x2`.
    fn from_str(text: &str) -> Result<Size, UnknownSize> {
        let (rows, columns) = text.split_once('x').unwrap_or((text, text));
        let size = match (rows.parse(), columns.parse()) {
            (Ok(rows), Ok(columns)) if rows == columns => Size::with_side(rows),
            (Ok(rows), Ok(columns)) => Size::with_box((rows, columns)),
            _ => None,
        };
        size.ok_or(UnknownSize)
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{0}x{0}", self.side())
    }
}
