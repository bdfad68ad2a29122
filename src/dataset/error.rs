//! What can be wrong with a whole input.

use std::io;

use super::limits::{MAX_DEPTH, MAX_DOCUMENT_BYTES, MAX_LINE_BYTES};
use crate::fault::Fault;

/// Why an input cannot be read, or read any further. It prints as `NAME: cause` or `NAME:LINE: cause`.
#[derive(Debug, thiserror::Error)]
#[error("{name}{}: {cause}", cause.line().map(|line| format!(":{line}")).unwrap_or_default())]
pub struct ReadError {
    pub(super) name: String,
    pub(super) cause: Refusal,
}

impl ReadError {
    /// The kind of the I/O error behind this one, if there is any.
    pub fn io_kind(&self) -> Option<io::ErrorKind> {
        match &self.cause {
            Refusal::Io(error) => Some(error.kind()),
            Refusal::Folder => Some(io::ErrorKind::IsADirectory),
            _ => None,
        }
    }
}

#[derive(Debug, thiserror::Error)]
pub(super) enum Refusal {
    #[error("{1}")]
    At(u64, Box<Refusal>),
    #[error("{0}")]
    Io(#[from] io::Error),
    #[error("this is a folder (a directory); name the puzzle files in it")]
    Folder,
    #[error("the {format} stream is cut off (truncated) or damaged: {error}")]
    Compression { format: &'static str, error: io::Error },
    /// A kind of file that is known, but not read.
    #[error("{0}")]
    Foreign(&'static str),
    #[error("this looks like a {0}x{0} grid; only 9x9 is supported")]
    OtherSize(usize),
    #[error("no puzzle found: expected 81 cells on a line, nine rows of nine cells, JSON, Parquet or NumPy")]
    NoPuzzle,
    #[error("{fault}; no puzzle found in {place}")]
    AllDamaged { fault: Fault, place: String },
    #[error("the line is longer than the limit of {} MiB", MAX_LINE_BYTES >> 20)]
    LongLine,
    #[error("more than one column could be the {role}: {columns}; choose one with {flag}")]
    AmbiguousColumn { role: &'static str, columns: String, flag: &'static str },
    #[error("there is no column {wanted:?} for {flag}; the columns are {columns}")]
    UnknownColumn { wanted: String, columns: String, flag: &'static str },
    #[error("{flag} cannot apply, since this input has no columns: it is read as {format}")]
    NoColumns { flag: &'static str, format: &'static str },
    #[error("{flag} needs a table, JSON Lines or Parquet, but this input is read as {format}")]
    NoFields { flag: &'static str, format: &'static str },
    #[error("{flag} takes strings, numbers or Booleans, which {column} does not hold; convert it to strings")]
    FieldType { flag: &'static str, column: String },
    #[error("the file can be read in two ways: {0}")]
    AmbiguousLayout(&'static str),
    #[error("the input paused before its layout was clear, and what followed has another; save it to a file first")]
    LayoutChanged,
    #[error("not valid JSON: {0}")]
    Json(#[from] serde_json::Error),
    #[error("the JSON is nested deeper than the limit of {MAX_DEPTH} levels")]
    JsonDepth,
    #[error("the JSON document is larger than the limit of {} MiB; JSON Lines has no limit", MAX_DOCUMENT_BYTES >> 20)]
    JsonSize,
    #[error("the Parquet file is damaged or cannot be read: {0}")]
    Parquet(String),
    #[error("the NumPy file cannot be read: {0}")]
    Npy(String),
    /// The panic itself reaches the caller, so this is never shown.
    #[error("an earlier part of the input could not be read")]
    Abandoned,
}

impl Refusal {
    pub fn at(self, line: u64) -> Refusal {
        Refusal::At(line, Box::new(self))
    }

    /// For a refusal whose line was counted from the start of a block.
    pub fn after(self, first_line: u64) -> Refusal {
        match self {
            Refusal::At(line, cause) => Refusal::At(first_line + line, cause),
            other => other,
        }
    }

    fn line(&self) -> Option<u64> {
        match self {
            Refusal::At(line, _) => Some(*line),
            Refusal::Json(error) => Some(error.line() as u64),
            _ => None,
        }
    }
}
