//! What the reader decided about an input.

use std::fmt;

use serde::{Serialize, Serializer};
use strum::Display;

use crate::puzzle::Symbols;

/// How an input is read. It is decided once, from the head of the input.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Plan {
    /// Its format.
    #[serde(serialize_with = "in_words")]
    pub format: InputFormat,
    /// How it is packed.
    pub compression: Option<Compression>,
    /// What separates the fields of a table. A space stands for any run of white space.
    pub delimiter: Option<char>,
    /// The line that names the columns of a table.
    pub header_line: Option<u64>,
    /// In a repeating group of lines, where the label is.
    pub label_position: Option<LabelPlace>,
    /// In a repeating group of lines, how many lines are notes.
    pub note_lines: usize,
    /// The columns, if the format has any.
    pub columns: Vec<PlannedColumn>,
    /// How many cells a row of a grid has.
    pub side: usize,
    /// The files that are read, in order. The other fields describe the first that has records.
    pub files: Vec<String>,
    /// The size of the grids, and how their digits are written.
    #[serde(serialize_with = "in_words")]
    pub symbols: Symbols,
}

fn in_words<S: Serializer>(value: &impl fmt::Display, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(value)
}

impl Plan {
    pub(super) fn new(format: InputFormat, symbols: Symbols) -> Plan {
        Plan { format, symbols, side: symbols.size().side(), ..Plan::default() }
    }

    /// The column that has a role.
    pub fn column_of(&self, role: Role) -> Option<&PlannedColumn> {
        self.columns.iter().find(|column| column.roles.contains(&role))
    }

    /// Whether the records have labels.
    pub fn has_labels(&self) -> bool {
        self.column_of(Role::Label).is_some() || self.label_position.is_some()
    }
}

/// The format of an input. `docs/formats.md` describes each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Display)]
#[strum(serialize_all = "lowercase")]
#[allow(missing_docs)]
pub enum InputFormat {
    #[default]
    Empty,
    Lines,
    Table,
    Grids,
    #[strum(serialize = "groups of lines")]
    Groups,
    Classroom,
    Json,
    #[strum(serialize = "json lines")]
    JsonLines,
    Xml,
    Parquet,
    Npy,
    Npz,
}

/// How an input is packed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, Serialize)]
#[strum(serialize_all = "lowercase")]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs)]
pub enum Compression {
    Gzip,
    Zstd,
    Zip,
}

/// Where the label lies in a repeating group of lines.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display)]
#[allow(missing_docs)]
pub enum LabelPlace {
    #[strum(serialize = "before the puzzle")]
    Before,
    #[strum(serialize = "after the puzzle")]
    After,
}

impl Serialize for LabelPlace {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        in_words(self, serializer)
    }
}

/// One column of a [`Plan`]. It prints as messages name it: `"quiz" (column 2)`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct PlannedColumn {
    /// Its number from 1.
    pub number: usize,
    /// Its name, if it has one.
    pub name: Option<String>,
    /// What it is read as. A text can hold both the puzzle and its label.
    pub roles: Vec<Role>,
    /// What its first values are.
    #[serde(serialize_with = "in_words")]
    pub holds: Holds,
}

/// What the first values of a column are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display)]
#[strum(serialize_all = "lowercase")]
#[allow(missing_docs)]
pub enum Holds {
    #[strum(serialize = "grids with blanks")]
    Puzzles,
    #[strum(serialize = "puzzles inside text")]
    PuzzlesInText,
    #[strum(serialize = "complete grids")]
    Solutions,
    #[strum(serialize = "complete grids inside text")]
    SolutionsInText,
    #[strum(serialize = "damaged grids")]
    DamagedGrids,
    Nothing,
    Numbers,
    Text,
}

/// What a column is read as.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, Serialize)]
#[strum(serialize_all = "lowercase")]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Role {
    /// The grid to solve.
    Puzzle,
    /// The solution stored beside it.
    Label,
    /// A solution that is to be scored.
    Prediction,
    /// A value by which records are grouped.
    Group,
}

impl fmt::Display for PlannedColumn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.name {
            Some(name) => write!(f, "{name:?} (column {})", self.number),
            None => write!(f, "column {}", self.number),
        }
    }
}
