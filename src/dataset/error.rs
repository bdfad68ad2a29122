//! What can be wrong with one record, and with a whole input.

use std::io;

use super::json::{MAX_DEPTH, MAX_DOCUMENT_BYTES};
use super::text::MAX_LINE_BYTES;

/// Why one record is not a grid. The records around it are unharmed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(transparent)]
pub struct Fault(Box<Damage>);

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum Damage {
    #[error("the grid is missing")]
    Missing,
    #[error("the puzzle is missing: the only grid here is complete, so it is taken for the solution")]
    OnlyLabel,
    #[error("{0:?} is not a grid")]
    Text(String),
    #[error("two rows on one line; a line break was lost, perhaps where files were joined")]
    Joined,
    #[error("{0} cells found, 81 expected")]
    Length(usize),
    #[error("81 cells found, but in groups of uneven size")]
    Uneven,
    #[error("{0} digits found, 81 expected; leading zeros were probably dropped, so import the column as text")]
    LeadingZeros(usize),
    #[error(
        "{0} is not a puzzle: a spreadsheet turned the puzzle into a number and the digits are lost; \
         import the original column as text"
    )]
    Scientific(String),
    #[error("{} cells, which looks like {side}x{side}; only 9x9 is supported", side * side)]
    OtherSize { side: usize },
    #[error("729 characters, which looks like pencil marks; only puzzles of 81 cells are supported")]
    PencilMarks,
    #[error("cell {position} is {value:?}, which is neither a digit from 1 to 9 nor a blank")]
    Cell { position: usize, value: String },
    #[error("the grid that starts at line {start} ends at line {end}: {rows} rows found, 9 expected")]
    Rows { start: u64, end: u64, rows: usize },
    #[error("rows are missing or extra in lines {start} to {end}, where nothing shows which grid they belong to")]
    Run { start: u64, end: u64 },
    #[error("in the grid that starts at line {start}, line {line} has {cells} cells, 9 expected")]
    RowLength { start: u64, line: u64, cells: usize },
    #[error("in the grid that starts at line {start}, line {line} has {value:?}, which is neither a digit nor a blank")]
    RowCharacter { start: u64, line: u64, value: String },
    #[error("{0} rows found, 9 expected")]
    ArrayRows(usize),
    #[error("row {row} has {cells} cells, 9 expected")]
    ArrayRow { row: usize, cells: usize },
    #[error("not valid JSON: {0}")]
    Json(String),
}

impl Fault {
    pub(crate) fn is_missing(&self) -> bool {
        *self.0 == Damage::Missing
    }
}

impl From<Damage> for Fault {
    fn from(damage: Damage) -> Fault {
        Fault(Box::new(damage))
    }
}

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
    #[error("{0}")]
    Io(#[from] io::Error),
    #[error("this is a folder (a directory); name the puzzle files in it")]
    Folder,
    #[error("the {format} stream is cut off (truncated) or damaged: {error}")]
    Compression { format: &'static str, error: io::Error },
    #[error("this is a zip archive (spreadsheet workbooks are too); unpack it, or save the sheet as CSV")]
    Zip,
    #[error("this is a Git LFS pointer, not the data; fetch the file with `git lfs pull`")]
    LfsPointer,
    #[error("binary data, not puzzle text (if it is UTF-16 text, it needs a byte order mark)")]
    Binary,
    #[error("no puzzle found: expected 81 cells on a line, nine rows of nine cells without labels, JSON or Parquet")]
    NoPuzzle,
    #[error("the line is longer than the limit of {} MiB", MAX_LINE_BYTES >> 20)]
    LongLine { line: u64 },
    #[error("more than one column could be the puzzle: {0}; choose one with --column")]
    AmbiguousColumn(String),
    #[error("more than one column could be the prediction: {0}; choose one with --predictions-column")]
    AmbiguousPrediction(String),
    #[error("the column {0:?} does not hold strings, and Parquet puzzles must be strings of 81 cells")]
    ColumnType(String),
    #[error("there is no column {wanted:?}; the columns are {columns}")]
    UnknownColumn { wanted: String, columns: String },
    #[error("the file can be read in two ways: {0}")]
    AmbiguousLayout(&'static str),
    #[error("not valid JSON: {0}")]
    Json(#[from] serde_json::Error),
    #[error("the JSON is nested deeper than the limit of {MAX_DEPTH} levels")]
    JsonDepth,
    #[error("the JSON document is larger than the limit of {} MiB; JSON Lines has no limit", MAX_DOCUMENT_BYTES >> 20)]
    JsonSize,
    #[error("the Parquet file is damaged or cannot be read: {0}")]
    Parquet(String),
}

impl Refusal {
    fn line(&self) -> Option<u64> {
        match self {
            Refusal::LongLine { line } => Some(*line),
            Refusal::Json(error) => Some(error.line() as u64),
            Refusal::Binary => Some(1),
            _ => None,
        }
    }
}

/// The start of some input, for a message.
pub(super) fn excerpt(text: &[u8]) -> String {
    let start: String = String::from_utf8_lossy(&text[..text.len().min(160)]).chars().take(40).collect();
    if start.len() < text.len() { start + "…" } else { start }
}
