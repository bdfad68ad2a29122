//! Grids as the rows of an (N, 81) array of bytes, and as strings.

use std::ops::Range;

use bitdoku::Grid;
use bitdoku::unstable::Records;
use numpy::ndarray::Array2;
use numpy::{Element, PyArray1, PyArray2, PyArrayMethods, PyReadonlyArray2, PyReadwriteArray2, PyUntypedArrayMethods};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyFloat, PyInt, PyList, PyString};

pub type Row = [u8; 81];
pub type Input<'py> = PyReadonlyArray2<'py, u8>;
pub type Array<'py, T = u8> = Bound<'py, PyArray2<T>>;
pub type Vector<'py, T> = Bound<'py, PyArray1<T>>;

/// Fills the row of something that is no grid. It fits every integer type.
pub const INVALID: u8 = 127;

pub fn rows<'a>(array: &'a Input) -> PyResult<&'a [Row]> {
    if array.shape()[1] != 81 || !array.is_c_contiguous() {
        return Err(PyValueError::new_err("expected a C-contiguous array of shape (N, 81)"));
    }
    Ok(array.as_slice()?.as_chunks().0)
}

pub fn rows_mut<'a>(array: &'a mut PyReadwriteArray2<'_, u8>) -> PyResult<&'a mut [Row]> {
    Ok(array.as_slice_mut()?.as_chunks_mut().0)
}

/// An array that takes over `rows`, without a copy.
pub fn array_of<T: Element, const N: usize>(py: Python<'_>, rows: Vec<[T; N]>) -> PyResult<Array<'_, T>> {
    let array = Array2::from_shape_vec((rows.len(), N), rows.into_flattened()).map_err(crate::refusal)?;
    Ok(PyArray2::from_owned_array(py, array))
}

pub fn zeros(py: Python<'_>, count: usize) -> PyResult<Array<'_>> {
    if count <= crate::pool::BATCH {
        return Ok(PyArray2::zeros(py, (count, 81), false));
    }
    // Through Python, so that a lack of memory is a MemoryError.
    Ok(py.import("numpy")?.call_method1("zeros", ((count, 81), "uint8"))?.cast_into()?)
}

/// A new array of `count` rows of zeros, after `fill` has written to it.
pub fn filled<'py>(
    py: Python<'py>,
    count: usize,
    fill: impl FnOnce(&mut [Row]) -> PyResult<()>,
) -> PyResult<Array<'py>> {
    let array = zeros(py, count)?;
    fill(rows_mut(&mut array.readwrite())?)?;
    Ok(array)
}

/// The rows as grids. One that is out of range becomes a grid whose clues clash, which every engine calls invalid.
pub fn grids(rows: &[Row]) -> Vec<Grid> {
    let clashing = Grid::try_from([1; 81]).unwrap_or(Grid::EMPTY);
    let mut grids = Vec::with_capacity(rows.len());
    for row in rows {
        match Grid::try_from(*row) {
            Ok(grid) => grids.push(grid),
            Err(_) => grids.push(clashing),
        }
    }
    grids
}

/// Some rows of an array of labels, which may have none.
pub fn labels_in(labels: &[Row], range: &Range<usize>) -> Vec<Grid> {
    grids(labels.get(range.clone()).unwrap_or_default())
}

/// Some rows as records. `labels` may have no rows, and a row of zeros in it is no label.
pub fn records(puzzles: &[Row], labels: &[Row], range: Range<usize>) -> Records {
    let mut records = Records::default();
    for index in range {
        let label = labels.get(index).filter(|&&label| label != [0; 81]);
        records.push(puzzles[index].try_into().ok(), label.map(|&label| label.try_into().ok()));
    }
    records
}

pub fn row(grid: Option<&Grid>) -> Row {
    grid.map_or([INVALID; 81], |grid| *grid.digits())
}

/// An array with a row for each string. A damaged one gets an invalid row, and a null a row of `null`.
#[pyfunction]
pub fn parse<'py>(strings: &Bound<'py, PyList>, noun: &str, null: u8) -> PyResult<Array<'py>> {
    filled(strings.py(), strings.len(), |rows| {
        for (index, (item, cells)) in strings.iter().zip(rows).enumerate() {
            *cells = match string_or_null(&item, noun, index)? {
                Some(text) => row(text.to_str().ok().and_then(|text| text.parse().ok()).as_ref()),
                None => [null; 81],
            };
        }
        Ok(())
    })
}

pub fn string_or_null<'a, 'py>(
    item: &'a Bound<'py, PyAny>,
    noun: &str,
    index: usize,
) -> PyResult<Option<&'a Bound<'py, PyString>>> {
    match item.cast() {
        Ok(text) => Ok(Some(text)),
        Err(_) if is_null(item)? => Ok(None),
        Err(_) => {
            let advice = if item.is_instance_of::<PyInt>() { "; read the column as text, with dtype=str" } else { "" };
            Err(PyTypeError::new_err(format!("{noun} {index} has type {}, not str{advice}", item.get_type().name()?)))
        }
    }
}

/// `None`, or what pandas has in its place.
fn is_null(item: &Bound<'_, PyAny>) -> PyResult<bool> {
    Ok(item.is_none()
        || item.cast::<PyFloat>().is_ok_and(|number| number.value().is_nan())
        || item.get_type().name()? == "NAType")
}

/// A string for each row, or `None` for an invalid one and, without `keep_empty`, for an empty one.
#[pyfunction]
pub fn spell<'py>(array: Input<'py>, keep_empty: bool) -> PyResult<Bound<'py, PyList>> {
    let py = array.py();
    let string = |row: &Row| {
        let (mut text, mut largest) = ([0; 81], 0);
        for (character, &digit) in text.iter_mut().zip(row) {
            *character = if digit == 0 { b'.' } else { digit.wrapping_add(b'0') };
            largest = largest.max(digit);
        }
        (largest <= 9 && (keep_empty || largest > 0)).then(|| PyString::from_bytes(py, &text).ok())?
    };
    PyList::new(py, rows(&array)?.iter().map(string))
}
