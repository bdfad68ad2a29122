//! Strings to rows, and back.

use bitdoku::dataset::{Message, board_of, symbols_of};
use bitdoku::{Board, FILLER, Grid, Size, Symbols};
use numpy::PyReadonlyArray2;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyFloat, PyInt, PyList, PyString};

use crate::errors::{Notation, choice, options_of, unreadable};
use crate::rows::{Array, array_of, filled};

/// So many strings show their size and symbols.
const SAMPLE: usize = 64;

/// The symbols of some strings, and the side of their grids. What the caller has left open is detected.
#[pyfunction]
pub fn notation(strings: &Bound<'_, PyList>, given: Notation) -> PyResult<(String, usize)> {
    let sample: Vec<Message> =
        strings.iter().filter_map(|item| item.extract().ok()).take(SAMPLE).map(Message::Text).collect();
    let symbols = symbols_of(&Vec::from_iter(&sample), &options_of(given)?).map_err(unreadable)?;
    Ok((symbols.to_string(), symbols.size().side()))
}

/// An array with a row for each string. A damaged one gets an invalid row, and a null a row of `null`.
///
/// So does a puzzle of candidates. If there is any, a second array has the candidates of every string.
#[pyfunction]
pub fn parse<'py>(
    strings: &Bound<'py, PyList>,
    symbols: &str,
    noun: &str,
    null: u8,
) -> PyResult<(Array<'py>, Option<Array<'py, u16>>)> {
    let symbols: Symbols = choice("symbols", symbols)?;
    let size = symbols.size();
    let (digits, candidates) = filled(strings.py(), strings.len(), size, |rows| {
        let mut candidates = Vec::new();
        for (index, (item, row)) in strings.iter().zip(rows.chunks_exact_mut(size.cells())).enumerate() {
            let Some(text) = string_or_null(&item, noun, index)?.map(|text| text.to_str().unwrap_or_default()) else {
                row.fill(null);
                continue;
            };
            if size == Size::CLASSIC
                && let Ok(grid) = text.parse::<Grid>()
            {
                row.copy_from_slice(grid.digits());
                continue;
            }
            match board_of(text, symbols).as_ref().map(Board::view) {
                Some(board) if board.candidates().is_none() => row.copy_from_slice(board.digits()),
                board => {
                    row.fill(FILLER);
                    candidates.extend(board.and_then(|board| Some((index, *board.candidates()?))));
                }
            }
        }
        if candidates.is_empty() {
            return Ok(None);
        }
        let of_digit = |&digit: &u8| if digit == 0 { 0x1ff } else { 1_u16.unbounded_shl(u32::from(digit) - 1) };
        let mut all: Vec<u16> = rows.iter().map(of_digit).collect();
        candidates.into_iter().for_each(|(index, own)| all[81 * index..][..81].copy_from_slice(&own));
        Ok(Some(all))
    })?;
    Ok((digits, candidates.map(|all| array_of(strings.py(), all, 81)).transpose()?))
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
pub fn spell<'py>(array: PyReadonlyArray2<'py, u8>, symbols: &str, keep_empty: bool) -> PyResult<Bound<'py, PyList>> {
    let py = array.py();
    let symbols: Symbols = choice("symbols", symbols)?;
    let string = |digits: &[u8]| match <[u8; 81]>::try_from(digits) {
        _ if !keep_empty && digits.iter().all(|&digit| digit == 0) => None,
        Ok(cells) => PyString::from_bytes(py, &Grid::try_from(cells).ok()?.to_ascii()).ok(),
        Err(_) => Some(PyString::new(py, &Board::from_digits(digits, symbols).ok()?.to_string())),
    };
    PyList::new(py, array.as_slice()?.chunks_exact(symbols.size().cells()).map(string))
}
