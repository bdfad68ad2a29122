//! What can be wrong with a whole input.

use std::{fmt, io};

/// Why an input cannot be read, or read any further. It prints as `NAME: cause` or `NAME:LINE: cause`.
#[derive(Debug)]
pub struct ReadError(Box<Refusal>);

#[derive(Debug, Default)]
struct Refusal {
    file: Option<String>,
    line: Option<u64>,
    cause: String,
    /// The setting that would settle it, and any value for that. The cause leads up to them.
    advice: Option<(Setting, String)>,
    io_kind: Option<io::ErrorKind>,
    /// Whether the input is sound, but nothing in it is a puzzle.
    lacks_puzzles: bool,
}

/// Something that a caller can set, which an error may advise. It prints as a field of
/// [`ReadOptions`](super::ReadOptions).
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "snake_case")]
#[allow(missing_docs)]
pub enum Setting {
    Column,
    LabelColumn,
    PredictionsColumn,
    GroupColumn,
    LabelFile,
    Layout,
    Offset,
    PredictionsOffset,
    AnswerTag,
    Size,
    Symbols,
}

impl ReadError {
    pub(super) fn new(cause: impl ToString) -> ReadError {
        ReadError(Box::new(Refusal { cause: cause.to_string(), ..Refusal::default() }))
    }

    /// An input in which nothing is a puzzle.
    pub(super) fn no_puzzle(cause: impl ToString) -> ReadError {
        ReadError(Box::new(Refusal { cause: cause.to_string(), lacks_puzzles: true, ..Refusal::default() }))
    }

    pub(crate) fn column_in_path(column: &str) -> ReadError {
        ReadError::new(format_args!(
            "its column {column:?} lies only in the name of its folder, and would be lost; save the table as one file"
        ))
    }

    pub(super) fn unreadable() -> ReadError {
        ReadError::no_puzzle(
            "no puzzle found: expected 81 cells on a line, nine rows of nine cells, JSON, Parquet or NumPy",
        )
    }

    /// Ends the message with a `setting`, and any `value` for it.
    pub(super) fn advising(mut self, setting: Setting, value: impl ToString) -> ReadError {
        self.0.advice = Some((setting, value.to_string()));
        self
    }

    pub(super) fn at(mut self, line: u64) -> ReadError {
        self.0.line = Some(line);
        self
    }

    /// Adds `first_line` to a line number that was counted from the start of a block.
    pub(super) fn after(mut self, first_line: u64) -> ReadError {
        self.0.line = self.0.line.map(|line| first_line + line);
        self
    }

    /// Names the file, unless one inside it has been named.
    pub(super) fn in_file(mut self, name: &str) -> ReadError {
        self.0.file.get_or_insert_with(|| name.to_owned());
        self
    }

    /// Puts the part of a file that is at fault before the cause.
    pub(super) fn in_part(mut self, part: impl fmt::Display) -> ReadError {
        self.0.cause = format!("{part}: {}", self.0.cause);
        self
    }

    pub(super) fn lacks_puzzles(&self) -> bool {
        self.0.lacks_puzzles
    }

    /// The setting that it advises.
    pub fn setting(&self) -> Option<Setting> {
        self.0.advice.as_ref().map(|&(setting, _)| setting)
    }

    /// The kind of the I/O error behind this one, if there is any.
    pub fn io_kind(&self) -> Option<io::ErrorKind> {
        self.0.io_kind
    }

    /// The message, in which `spell` words any advice as the caller's users would type it. It gets the setting and
    /// its value, which may be empty.
    pub fn worded(&self, spell: impl Fn(Setting, &str) -> String) -> String {
        let Refusal { file, line, cause, advice, .. } = &*self.0;
        let line = line.map(|line| format!(":{line}")).unwrap_or_default();
        let place = file.as_ref().map(|file| format!("{file}{line}: ")).unwrap_or_default();
        let advice = advice.as_ref().map(|(setting, value)| format!(" {}", spell(*setting, value))).unwrap_or_default();
        format!("{place}{cause}{}", advice.trim_end())
    }
}

impl From<io::Error> for ReadError {
    fn from(error: io::Error) -> ReadError {
        ReadError(Box::new(Refusal { cause: error.to_string(), io_kind: Some(error.kind()), ..Refusal::default() }))
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.worded(|setting, value| format!("`{setting}` {value}")))
    }
}

impl std::error::Error for ReadError {}
