//! A column of puzzles as an array of bytes, with a row for each puzzle and a column for each cell.

use std::ops::Range;

use bitdoku::jobs::Needs;
use bitdoku::{Board, FILLER, Fault, Puzzles, Records, Size, Symbols};
use numpy::ndarray::Array2;
use numpy::{Element, PyArray1, PyArray2, PyArrayMethods, PyReadonlyArray2};
use pyo3::prelude::*;

use crate::errors::{choice, refusal};

pub type Array<'py, T = u8> = Bound<'py, PyArray2<T>>;
pub type Vector<'py, T> = Bound<'py, PyArray1<T>>;

/// Fills the row of a label that is null.
pub const MISSING: u8 = 126;

/// The arrays of some records, which are C-contiguous. Any but the first may be absent.
#[derive(FromPyObject)]
pub struct Input<'py> {
    size: String,
    cells: PyReadonlyArray2<'py, u8>,
    /// If some puzzle is given as candidates, a bit for each digit of each cell. An invalid row has none.
    candidates: Option<PyReadonlyArray2<'py, u16>>,
    labels: Option<PyReadonlyArray2<'py, u8>>,
    /// The same number for each puzzle.
    predictions: Option<PyReadonlyArray2<'py, u8>>,
}

/// The rows of an [`Input`], which any thread may read.
#[derive(Clone, Copy)]
pub struct Rows<'a> {
    pub size: Size,
    cells: &'a [u8],
    candidates: Option<&'a [u16]>,
    labels: Option<&'a [u8]>,
    predictions: Option<&'a [u8]>,
}

impl<'py> Input<'py> {
    pub fn py(&self) -> Python<'py> {
        self.cells.py()
    }

    pub fn rows(&self) -> PyResult<Rows<'_>> {
        Ok(Rows {
            size: choice("size", &self.size)?,
            cells: self.cells.as_slice()?,
            candidates: self.candidates.as_ref().map(PyReadonlyArray2::as_slice).transpose()?,
            labels: self.labels.as_ref().map(PyReadonlyArray2::as_slice).transpose()?,
            predictions: self.predictions.as_ref().map(PyReadonlyArray2::as_slice).transpose()?,
        })
    }

    /// Its rows, for a job that takes their size.
    pub fn rows_for(&self, needs: Needs) -> PyResult<Rows<'_>> {
        let rows = self.rows()?;
        needs.check(rows.size).map_err(refusal)?;
        Ok(rows)
    }
}

impl Rows<'_> {
    pub fn len(&self) -> usize {
        self.cells.len() / self.size.cells()
    }

    fn column(&self, cells: &[u8], range: Range<usize>) -> Puzzles {
        let mut column = Puzzles::with_capacity(Symbols::usual(self.size), range.len());
        for row in cells.chunks_exact(self.size.cells()).skip(range.start).take(range.len()) {
            if row.first() == Some(&MISSING) && row.iter().all(|&digit| digit == MISSING) {
                column.push_fault(Fault::Missing);
            } else {
                column.push_digits(row);
            }
        }
        column
    }

    pub fn puzzles(&self, range: Range<usize>) -> Puzzles {
        let Some(candidates) = self.candidates else { return self.column(self.cells, range) };
        let mut column = Puzzles::default();
        for &row in &candidates.as_chunks().0[range] {
            let board = (row != [0; 81]).then(|| Board::from_candidates(row));
            column.push(board.as_ref().map(Board::view).ok_or(&Fault::Other("not a grid".to_owned())));
        }
        column
    }

    /// The predictions for some puzzles. A value that is no digit costs only its cell.
    fn predictions(&self, cells: &[u8], range: Range<usize>) -> Puzzles {
        let per_puzzle = cells.len() / self.len().max(1);
        let mut column = Puzzles::new(Symbols::usual(self.size));
        for row in cells[range.start * per_puzzle..range.end * per_puzzle].chunks_exact(self.size.cells()) {
            if row.iter().all(|&digit| digit == FILLER) {
                column.push_fault(Fault::Missing);
            } else if !column.try_push_digits(row) {
                column.push_digits(&Vec::from_iter(
                    row.iter().map(|&digit| if usize::from(digit) > self.size.side() { 0 } else { digit }),
                ));
            }
        }
        column
    }

    pub fn records(&self, range: Range<usize>) -> Records {
        Records {
            labels: self.labels.map(|labels| self.column(labels, range.clone())),
            predictions: self.predictions.map(|predictions| self.predictions(predictions, range.clone())),
            puzzles: self.puzzles(range),
        }
    }
}

/// Writes some grids at the start of `room`, and moves that on. A row without one gets `filler`.
pub fn write(room: &mut &mut [u8], grids: &Puzzles, filler: u8) {
    let cells = grids.size().cells();
    let rows = room.split_off_mut(..grids.len() * cells).unwrap_or_default();
    for (row, grid) in rows.chunks_exact_mut(cells).zip(grids.rows()) {
        match grid {
            Ok(grid) => row.copy_from_slice(grid.digits()),
            Err(_) => row.fill(filler),
        }
    }
}

/// Appends some grids.
pub fn append(cells: &mut Vec<u8>, grids: &Puzzles) {
    let start = cells.len();
    cells.resize(start + grids.len() * grids.size().cells(), 0);
    write(&mut &mut cells[start..], grids, FILLER);
}

/// An array with so many `columns` that takes over `values`, without a copy.
pub fn array_of<T: Element>(py: Python<'_>, values: Vec<T>, columns: usize) -> PyResult<Array<'_, T>> {
    let array = Array2::from_shape_vec((values.len() / columns, columns), values).map_err(refusal)?;
    Ok(PyArray2::from_owned_array(py, array))
}

/// A new array of `count` grids, and what `fill` returns once it has written them.
pub fn filled<'py, T>(
    py: Python<'py>,
    count: usize,
    size: Size,
    fill: impl FnOnce(&mut [u8]) -> PyResult<T>,
) -> PyResult<(Array<'py>, T)> {
    let array: Array = if count <= 8192 {
        PyArray2::zeros(py, (count, size.cells()), false)
    } else {
        // Through Python, so that a lack of memory is a MemoryError.
        py.import("numpy")?.call_method1("zeros", ((count, size.cells()), "uint8"))?.cast_into()?
    };
    let result = fill(array.readwrite().as_slice_mut()?)?;
    Ok((array, result))
}
