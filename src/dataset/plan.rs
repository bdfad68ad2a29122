//! What the reader decided, in a form that can be printed.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use serde::Serialize;

/// How an input is read. It is decided once, from the head of the input.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Plan {
    /// `lines`, `table`, `grids`, `groups of lines`, `classroom`, `json`, `json lines`, `parquet`, `npy` or `empty`.
    pub format: &'static str,
    /// `gzip` or `zstd`.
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

impl Plan {
    pub(super) fn of(format: &'static str) -> Plan {
        Plan { format, ..Plan::default() }
    }
}

/// What a [`Reader`](super::Reader) uses and skips. It outlives the reader, and keeps up with it.
///
/// It prints as `puzzle from "quiz" (column 2), 3 lines skipped`, or as nothing if there is nothing to say.
#[derive(Clone, Debug)]
pub struct Summary {
    pub(super) plan: Arc<Plan>,
    pub(super) skipped_lines: Arc<AtomicU64>,
}

impl Summary {
    /// The titles, comments, notes and empty rows passed over so far. Empty lines and the header are not counted.
    pub fn skipped_lines(&self) -> u64 {
        self.skipped_lines.load(Ordering::Relaxed)
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut parts = Vec::new();
        for column in self.plan.columns.iter().filter(|column| column.name.is_some() || self.plan.columns.len() > 1) {
            parts.extend(column.roles.iter().map(|role| format!("{role} from {column}")));
        }
        parts.extend(self.plan.label_position.map(|position| format!("solution {position}")));
        match self.skipped_lines() {
            0 => {}
            1 => parts.push("1 line skipped".to_owned()),
            lines => parts.push(format!("{lines} lines skipped")),
        }
        f.write_str(&parts.join(", "))
    }
}
