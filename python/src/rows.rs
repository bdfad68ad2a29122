//! Grids as the rows of an (N, 81) array of bytes, and as strings.

use bitdoku::Grid;
use numpy::{PyArray2, PyArrayMethods, PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyFloat, PyList, PyString};

pub type Row = [u8; 81];
pub type Array<'py> = Bound<'py, PyArray2<u8>>;

/// Fills the row of something that is no grid. It fits every integer type.
pub const INVALID: u8 = 127;

pub fn rows<'a>(array: &'a PyReadonlyArray2<'_, u8>) -> PyResult<&'a [Row]> {
    if array.shape()[1] != 81 || !array.is_c_contiguous() {
        return Err(PyValueError::new_err("expected a C-contiguous array of shape (N, 81)"));
    }
    Ok(array.as_slice()?.as_chunks().0)
}

/// A new array of `count` rows of zeros, after `fill` has written to it.
pub fn filled<'py>(
    py: Python<'py>,
    count: usize,
    fill: impl FnOnce(&mut [Row]) -> PyResult<()>,
) -> PyResult<Array<'py>> {
    // Through Python, so that a lack of memory is a MemoryError.
    let array: Array = py.import("numpy")?.call_method1("zeros", ((count, 81), "uint8"))?.cast_into()?;
    fill(array.readwrite().as_slice_mut()?.as_chunks_mut().0)?;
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

pub fn row(grid: Option<&Grid>) -> Row {
    grid.map_or([INVALID; 81], |grid| *grid.digits())
}

/// An array with a row for each string. Damaged strings and nulls get invalid rows.
#[pyfunction]
pub fn parse<'py>(strings: &Bound<'py, PyList>) -> PyResult<Array<'py>> {
    filled(strings.py(), strings.len(), |rows| {
        for (index, (item, cells)) in strings.iter().zip(rows).enumerate() {
            *cells = match item.cast::<PyString>() {
                Ok(text) => row(text.to_str().ok().and_then(|text| text.parse().ok()).as_ref()),
                Err(_) if is_null(&item)? => row(None),
                Err(_) => {
                    return Err(PyTypeError::new_err(format!(
                        "puzzle {index} has type {}, not str",
                        item.get_type().name()?
                    )));
                }
            };
        }
        Ok(())
    })
}

/// `None`, or what pandas has in its place.
fn is_null(item: &Bound<'_, PyAny>) -> PyResult<bool> {
    Ok(item.is_none()
        || item.cast::<PyFloat>().is_ok_and(|number| number.value().is_nan())
        || item.get_type().name()? == "NAType")
}

/// A string for each row, or `None` for an invalid one and, without `keep_empty`, for an empty one.
#[pyfunction]
pub fn spell<'py>(array: PyReadonlyArray2<'py, u8>, keep_empty: bool) -> PyResult<Bound<'py, PyList>> {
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
