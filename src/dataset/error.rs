//! What can be wrong with a whole input.

use std::io;

use super::limits::{MAX_DEPTH, MAX_DOCUMENT_BYTES, MAX_ITEMS, MAX_LINE_BYTES};
use crate::fault::{Fault, ONLY_CLASSIC};

/// Why an input cannot be read, or read any further. It prints as `NAME: cause` or `NAME:LINE: cause`.
#[derive(Debug, thiserror::Error)]
#[error("{name}{}: {cause}", cause.line().map(|line| format!(":{line}")).unwrap_or_default())]
pub struct ReadError {
    name: String,
    cause: Refusal,
}

impl ReadError {
    /// `name` is the name of the input. If `cause` names the file at fault, that name is used instead.
    pub(super) fn new(name: &str, cause: Refusal) -> ReadError {
        match cause {
            Refusal::In(file, cause) => ReadError::new(&file, *cause),
            cause => ReadError { name: name.to_owned(), cause },
        }
    }

    /// The kind of the I/O error behind this one, if there is any.
    pub fn io_kind(&self) -> Option<io::ErrorKind> {
        match &self.cause {
            Refusal::Io(error) => Some(error.kind()),
            Refusal::Folder | Refusal::NoShards => Some(io::ErrorKind::IsADirectory),
            _ => None,
        }
    }
}

#[derive(Debug, thiserror::Error)]
pub(super) enum Refusal {
    /// A cause, and the line at which it was found.
    #[error("{1}")]
    At(u64, Box<Refusal>),
    /// A cause, and the name of the file in which it was found.
    #[error("{1}")]
    In(String, Box<Refusal>),
    #[error("{0}")]
    Io(#[from] io::Error),
    #[error("this is a folder (a directory); name the puzzle files in it")]
    Folder,
    #[error("no shard found: the folder has only hidden files and documents, or nothing")]
    NoShards,
    #[error("its header or layout differs from that of {0}, so their records cannot share a file")]
    OtherShape(String),
    #[error("this or {0} holds puzzles, and the other only complete grids; name one, and give labels with --labels")]
    LabelsAsShard(String),
    #[error("unequal lengths: the puzzles number {puzzles}, but the labels in {name} number {labels}")]
    Lengths { puzzles: u64, labels: u64, name: String },
    #[error(
        "the values look shifted, as models store them; pass --offset {offset}, \
         which is subtracted from the numbers of arrays and lists"
    )]
    Shifted { offset: i64 },
    #[error("no column can be told to hold predictions; name it with --predictions-column, or give a second file")]
    NoPredictions,
    #[error("the zip archive cannot be read: {0}")]
    Zip(String),
    #[error("not valid XML: {0}")]
    Xml(String),
    #[error("the {format} stream is cut off (truncated) or damaged: {error}")]
    Compression { format: &'static str, error: io::Error },
    /// A kind of file that is known, but not read.
    #[error("{0}")]
    Foreign(&'static str),
    #[error("this looks like a {0}x{0} grid; {ONLY_CLASSIC}")]
    OtherSize(usize),
    #[error("the digits could be {0} or {1}; say which with --symbols")]
    AmbiguousSymbols(String, String),
    #[error("an array of shape (16, 16) may be one 16x16 puzzle or sixteen of 4x4; say which with --size")]
    AmbiguousShape,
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
    #[error(
        "a puzzle is followed by more grids of the same game{0}, so it is unclear which make a record; \
         delete those, or pass --layout {1} to make each grid a record"
    )]
    CrowdedGroup(String, &'static str),
    #[error(
        "the lists {0:?} and {1:?} hold grids and differ in length, so they are no columns; choose one with --column"
    )]
    UnevenLists(String, String),
    #[error("the input paused before its layout was clear, and what followed has another; save it to a file first")]
    LayoutChanged,
    #[error("not valid JSON: {0}")]
    Json(#[from] serde_json::Error),
    #[error("the JSON is nested deeper than the limit of {MAX_DEPTH} levels")]
    JsonDepth,
    #[error("the document is larger than the limit of {} MiB; JSON Lines has no limit", MAX_DOCUMENT_BYTES >> 20)]
    DocumentSize,
    #[error("the JSON has more values than the limit, which is {MAX_ITEMS} in one list; JSON Lines has no limit")]
    JsonValues,
    #[cfg(feature = "parquet")]
    #[error("the Parquet file is damaged or cannot be read: {0}")]
    Parquet(String),
    #[error("the NumPy file cannot be read: {0}")]
    Npy(String),
    #[error(
        "the NumPy file cannot be read: its shape is {0:?}, not (N, 81) or (N, 9, 9), nor the like for another size"
    )]
    NumberForEachRow(Vec<u64>),
    #[error("array {0:?}: {1}")]
    Array(String, Box<Refusal>),
    /// An earlier block panicked. The panic itself reaches the caller, so this message is never shown.
    #[error("an earlier part of the input could not be read")]
    Abandoned,
}

impl Refusal {
    pub fn at(self, line: u64) -> Refusal {
        Refusal::At(line, Box::new(self))
    }

    pub fn in_file(self, name: &str) -> Refusal {
        Refusal::In(name.to_owned(), Box::new(self))
    }

    /// Adds `first_line` to a line number that was counted from the start of a block.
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

/// A name with its control characters escaped, as messages show it.
pub fn printable(name: &str) -> String {
    name.chars().flat_map(|mark| if mark.is_control() { mark.escape_default().collect() } else { vec![mark] }).collect()
}
