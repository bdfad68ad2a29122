//! What is wrong with an argument.

use std::fmt::Display;
use std::str::FromStr;

use bitdoku::dataset::{ReadError, ReadOptions};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use strum::VariantNames;

pub fn refusal(error: impl Display) -> PyErr {
    PyValueError::new_err(error.to_string())
}

pub fn choice<T: FromStr<Err: Display>>(option: &str, word: &str) -> PyResult<T> {
    word.parse().map_err(|error| refusal(format_args!("{option} cannot be {word:?}: {error}")))
}

/// The same for one of a few names, which the message lists.
pub fn named<T: FromStr + VariantNames>(option: &str, word: &str) -> PyResult<T> {
    word.parse().map_err(|_| refusal(format_args!("{option} {word:?} is not one of {}", T::VARIANTS.join(", "))))
}

pub fn optional<T: FromStr<Err: Display>>(option: &str, word: Option<String>) -> PyResult<Option<T>> {
    word.map(|word| choice(option, &word)).transpose()
}

/// An error of the reader, with its advice as the argument to pass.
pub fn unreadable(error: ReadError) -> PyErr {
    let message = error.worded(|setting, value| match value.parse::<i64>() {
        Err(_) if !value.is_empty() => format!("{setting}={value:?}"),
        _ => format!("{setting}={value}"),
    });
    match error.io_kind() {
        Some(kind) => std::io::Error::new(kind, message).into(),
        None => refusal(message),
    }
}

/// What a caller has said of the size and the symbols.
pub type Notation = (Option<String>, Option<String>);

pub fn options_of((size, symbols): Notation) -> PyResult<ReadOptions> {
    let mut options = ReadOptions::default();
    options.size = optional("size", size)?;
    options.symbols = optional("symbols", symbols)?;
    Ok(options)
}
