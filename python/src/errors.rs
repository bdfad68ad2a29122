//! What is wrong with an argument or a row.

use std::fmt::Display;
use std::str::FromStr;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

/// The index of a row, and what is wrong with it.
pub type Complaint = (usize, String);

pub fn refusal(error: impl Display) -> PyErr {
    PyValueError::new_err(error.to_string())
}

pub fn choice<T: FromStr<Err: Display>>(option: &str, word: &str) -> PyResult<T> {
    word.parse().map_err(|error| refusal(format_args!("{option}: {error}")))
}
