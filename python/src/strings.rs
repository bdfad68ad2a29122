//! Strings to rows, and back.

use bitdoku::Grid;
use bitdoku::sized::{Board, Size, Symbols};
use bitdoku::unstable::notation_of_words;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyFloat, PyInt, PyList, PyString};

use crate::errors::{choice, refusal};
use crate::rows::{Array, FromRow, INVALID, Input, array_of, filled, write};

/// So many strings show their size and symbols.
const SAMPLE: usize = 64;

/// The symbols of some strings, and the side of their grids. What `size` and `symbols` leave open is detected.
#[pyfunction]
pub fn notation(strings: &Bound<'_, PyList>, size: Option<usize>, symbols: Option<&str>) -> PyResult<(String, usize)> {
    let size: Option<Size> = size.map(|side| choice("size", &side.to_string())).transpose()?;
    let symbols: Symbols = match symbols {
        Some(symbols) => choice("symbols", symbols)?,
        None => {
            let sample: Vec<String> = strings.iter().filter_map(|item| item.extract().ok()).take(SAMPLE).collect();
            let doubt = |[one, other]: [Symbols; 2]| {
                refusal(format_args!("the digits could be {one} or {other}; say which with symbols="))
            };
            notation_of_words(&sample.iter().map(String::as_str).collect::<Vec<_>>(), size)
                .map_err(doubt)?
                .unwrap_or_default()
        }
    };
    match size.filter(|&size| size != symbols.size()) {
        Some(size) => Err(refusal(format_args!("symbols has the digits of {}, but size is {size}", symbols.size()))),
        None => Ok((symbols.to_string(), symbols.size().side())),
    }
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
    let mut has_candidates = false;
    let digits = filled(strings.py(), strings.len(), size, |rows| {
        for (index, (item, row)) in strings.iter().zip(rows.chunks_exact_mut(size.cells())).enumerate() {
            match string_or_null(&item, noun, index)?.map(|text| text.to_str().unwrap_or_default()) {
                None => row.fill(null),
                Some(text) if size != Size::CLASSIC => {
                    write(row, Board::from_text(text, symbols).ok().as_ref(), INVALID)
                }
                Some(text) => {
                    let grid = text.parse::<Grid>().ok();
                    write(row, grid.as_ref(), INVALID);
                    has_candidates |= grid.is_none() && candidates_in(text).is_some();
                }
            }
        }
        Ok(())
    })?;
    let of_item =
        |item: Bound<PyAny>| item.extract::<String>().ok().and_then(|text| candidates_in(&text)).unwrap_or([0; 81]);
    let candidates = has_candidates.then(|| array_of(strings.py(), strings.iter().flat_map(of_item).collect(), 81));
    Ok((digits, candidates.transpose()?))
}

/// The digits that each cell of a 9x9 puzzle is given as.
fn candidates_in(text: &str) -> Option<[u16; 81]> {
    let board = text.parse::<Board>().ok()?;
    let of_clues = || Some(board.grid()?.digits().map(|digit| if digit == 0 { 0x1ff } else { 1 << (digit - 1) }));
    board.candidates().copied().or_else(of_clues)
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
pub fn spell<'py>(array: Input<'py>, symbols: &str, keep_empty: bool) -> PyResult<Bound<'py, PyList>> {
    let py = array.py();
    let rows = array.rows()?;
    let symbols: Symbols = choice("symbols", symbols)?;
    let string = |index: usize| {
        if rows.are_grids() {
            let grid = Grid::from_row(&rows, index).filter(|grid| keep_empty || *grid != Grid::EMPTY)?;
            return PyString::from_bytes(py, &grid.to_ascii()).ok();
        }
        let board = Board::from_digits(rows.digits(index), symbols).ok();
        board
            .filter(|board| keep_empty || *board != Board::empty(symbols))
            .map(|board| PyString::new(py, &board.to_string()))
    };
    PyList::new(py, (0..rows.len()).map(string))
}
