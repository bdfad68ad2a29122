//! What the reader decided, in words.

use std::fmt;

use serde::Serialize;

/// How an input is read. It is decided once, from the head of the input.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Plan {
    /// `lines`, `table`, `grids`, `groups of lines`, `classroom`, `json`, `json lines`, `xml`, `parquet`, `npy`, `npz`
    /// or `empty`.
    pub format: &'static str,
    /// `gzip`, `zstd` or `zip`.
    pub compression: Option<&'static str>,
    /// What separates the fields of a table. A space stands for any run of white space.
    pub delimiter: Option<char>,
    /// The line that names the columns of a table.
    pub header_line: Option<u64>,
    /// In a repeating group of lines, where the label is: `before the puzzle` or `after the puzzle`.
    pub label_position: Option<&'static str>,
    /// In a repeating group of lines, how many lines are notes.
    pub note_lines: usize,
    /// The columns, if the format has any.
    pub columns: Vec<PlannedColumn>,
    /// How many cells a row of a grid has.
    pub side: usize,
    /// The files that are read, in order. The other fields describe the first that has records.
    pub files: Vec<String>,
    /// The digits in order, as `--symbols` takes them.
    pub symbols: String,
}

/// One column of a [`Plan`]. It prints as messages name it: `"quiz" (column 2)`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct PlannedColumn {
    /// Its number from 1, as `--column` takes it.
    pub number: usize,
    /// Its name, if it has one.
    pub name: Option<String>,
    /// What it is read as. A text can hold both the puzzle and its label.
    pub roles: Vec<Role>,
    /// What its first values are, such as `grids with blanks` or `numbers`.
    pub holds: &'static str,
}

/// What a column is read as.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Role {
    /// The grid to solve.
    Puzzle,
    /// The solution stored beside it.
    Label,
    /// A solution that is to be scored.
    Prediction,
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["puzzle", "label", "prediction"][*self as usize])
    }
}

impl fmt::Display for PlannedColumn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.name {
            Some(name) => write!(f, "{name:?} (column {})", self.number),
            None => write!(f, "column {}", self.number),
        }
    }
}
