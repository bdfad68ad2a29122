//! Puzzles as the rows of an array of bytes, with a column for each cell.

use std::ops::Range;

use bitdoku::Grid;
use bitdoku::sized::{Board, Size, Symbols};
use bitdoku::unstable::{Label, Puzzle, Records, damaged_board};
use numpy::ndarray::Array2;
use numpy::{Element, PyArray1, PyArray2, PyArrayMethods, PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

pub type Array<'py, T = u8> = Bound<'py, PyArray2<T>>;
pub type Vector<'py, T> = Bound<'py, PyArray1<T>>;

/// Fills the row of something that is no grid. It fits every integer type.
pub const INVALID: u8 = 127;
/// Fills the row of a label that is null.
pub const MISSING: u8 = 126;

/// An array of digits, or of the candidates of 9x9 puzzles with a bit for each digit.
#[derive(FromPyObject)]
pub enum Input<'py> {
    Digits(PyReadonlyArray2<'py, u8>),
    Candidates(PyReadonlyArray2<'py, u16>),
}

impl<'py> Input<'py> {
    pub fn py(&self) -> Python<'py> {
        match self {
            Input::Digits(array) => array.py(),
            Input::Candidates(array) => array.py(),
        }
    }

    pub fn rows(&self) -> PyResult<Rows<'_>> {
        let rows = match self {
            Input::Digits(array) if array.is_c_contiguous() => {
                let digits = array.as_slice()?;
                Size::with_cells(array.shape()[1]).map(|size| Rows { digits, candidates: &[], size })
            }
            Input::Candidates(array) if array.is_c_contiguous() && array.shape()[1] == 81 => {
                Some(Rows { digits: &[], candidates: array.as_slice()?.as_chunks().0, size: Size::CLASSIC })
            }
            _ => None,
        };
        rows.ok_or_else(|| PyValueError::new_err("expected a C-contiguous array with a column for each cell"))
    }
}

/// The rows of an [`Input`], which any thread may read. It has digits or candidates, not both.
#[derive(Clone, Copy)]
pub struct Rows<'a> {
    digits: &'a [u8],
    /// A row without any is invalid.
    candidates: &'a [[u16; 81]],
    pub size: Size,
}

/// Calls a generic function for the kind of puzzle that some [`Rows`] hold.
macro_rules! by_kind {
    ($rows:expr, $function:ident($($argument:expr),* $(,)?)) => {
        if $rows.are_grids() {
            $function::<bitdoku::Grid>($($argument),*)
        } else {
            $function::<bitdoku::sized::Board>($($argument),*)
        }
    };
}

pub(crate) use by_kind;

pub trait FromRow: Puzzle {
    /// It is `None` if a value is out of range.
    fn from_row(rows: &Rows, index: usize) -> Option<Self>;
    /// A prediction, in which such a value is a blank.
    fn from_lossy(digits: &[u8], size: Size) -> Option<Self>;
    /// One whose clues clash, which every command calls invalid.
    fn damaged() -> Self;
}

impl FromRow for Grid {
    #[inline]
    fn from_row(rows: &Rows, index: usize) -> Option<Grid> {
        Grid::try_from(rows.digits.as_chunks::<81>().0[index]).ok()
    }

    #[inline]
    fn from_lossy(digits: &[u8], _: Size) -> Option<Grid> {
        digits.try_into().ok().map(Grid::from_lossy)
    }

    fn damaged() -> Grid {
        Grid::from_lossy([1; 81])
    }
}

impl FromRow for Board {
    fn from_row(rows: &Rows, index: usize) -> Option<Board> {
        match rows.candidates.get(index) {
            Some(&candidates) => (candidates != [0; 81]).then(|| Board::from_candidates(candidates)),
            None => Board::from_digits(rows.digits(index), Symbols::usual(rows.size)).ok(),
        }
    }

    fn from_lossy(digits: &[u8], size: Size) -> Option<Board> {
        let sound = |&digit: &u8| if usize::from(digit) > size.side() { 0 } else { digit };
        Board::from_digits(&digits.iter().map(sound).collect::<Vec<u8>>(), Symbols::usual(size)).ok()
    }

    fn damaged() -> Board {
        damaged_board()
    }
}

impl Rows<'_> {
    pub fn are_grids(&self) -> bool {
        self.size == Size::CLASSIC && self.candidates.is_empty()
    }

    pub fn len(&self) -> usize {
        self.candidates.len() + self.digits.len() / self.size.cells()
    }

    #[inline]
    pub fn digits(&self, index: usize) -> &[u8] {
        &self.digits[index * self.size.cells()..][..self.size.cells()]
    }

    pub fn puzzles<P: FromRow>(&self, range: Range<usize>) -> Vec<P> {
        let mut puzzles = Vec::with_capacity(range.len());
        for index in range {
            match P::from_row(self, index) {
                Some(puzzle) => puzzles.push(puzzle),
                None => puzzles.push(P::damaged()),
            }
        }
        puzzles
    }

    /// Some rows as records. `labels` may have no rows.
    pub fn records<P: FromRow>(&self, labels: Rows, range: Range<usize>) -> Records {
        let mut records = Records::default();
        for index in range {
            let label = (index < labels.len()).then(|| match P::from_row(&labels, index) {
                Some(label) => Label::Grid(label),
                None if labels.digits(index).iter().all(|&digit| digit == MISSING) => Label::Missing,
                None => Label::Damaged,
            });
            records.push(P::from_row(self, index), label);
        }
        records
    }
}

/// Writes a puzzle in its row, or else fills that with `filler`.
#[inline]
pub fn write(row: &mut [u8], puzzle: Option<&impl Puzzle>, filler: u8) {
    match puzzle.map(Puzzle::digits) {
        Some(digits) if digits.len() == row.len() => row.copy_from_slice(digits),
        _ => row.fill(filler),
    }
}

/// Appends the row of a puzzle, or else a row of `filler`.
#[inline]
pub fn push(rows: &mut Vec<u8>, size: Size, puzzle: Option<&impl Puzzle>, filler: u8) {
    let start = rows.len();
    rows.resize(start + size.cells(), 0);
    write(&mut rows[start..], puzzle, filler);
}

/// An array with so many `columns` that takes over `values`, without a copy.
pub fn array_of<T: Element>(py: Python<'_>, values: Vec<T>, columns: usize) -> PyResult<Array<'_, T>> {
    let array = Array2::from_shape_vec((values.len() / columns, columns), values).map_err(crate::errors::refusal)?;
    Ok(PyArray2::from_owned_array(py, array))
}

pub fn zeros(py: Python<'_>, count: usize, size: Size) -> PyResult<Array<'_>> {
    if count <= crate::pool::BATCH {
        return Ok(PyArray2::zeros(py, (count, size.cells()), false));
    }
    // Through Python, so that a lack of memory is a MemoryError.
    Ok(py.import("numpy")?.call_method1("zeros", ((count, size.cells()), "uint8"))?.cast_into()?)
}

/// A new array of `count` rows of zeros, after `fill` has written to it.
pub fn filled<'py>(
    py: Python<'py>,
    count: usize,
    size: Size,
    fill: impl FnOnce(&mut [u8]) -> PyResult<()>,
) -> PyResult<Array<'py>> {
    let array = zeros(py, count, size)?;
    fill(array.readwrite().as_slice_mut()?)?;
    Ok(array)
}
