//! An input whose layout has been decided, and which is ready to be read.

use std::sync::Arc;

use crate::dataset::plan::decision::{Decision, Format};
use crate::dataset::plan::roles::Roles;
use crate::dataset::records::json::JsonLines;
use crate::dataset::records::parquet::KeptMetadata;
use crate::dataset::records::source::Source;
use crate::dataset::records::summary::Skips;
use crate::dataset::records::table::Table;

/// An input whose layout has been decided.
pub struct Sniffed {
    pub decision: Decision,
    pub source: Box<dyn Source>,
    /// The header row with its ending, if records can be written back row by row.
    pub header: Option<Vec<u8>>,
    pub row_format: RowFormat,
    /// The titles, comments and values that were skipped while the layout was decided.
    pub skipped: Skips,
    /// Whether it is known to have no records.
    pub is_empty: bool,
    /// Whether puzzles may come although the first records have none.
    pub puzzles_may_follow: bool,
    /// The start of a 9x9 text, which may show what it is if it proves to have no puzzle.
    pub start: Vec<u8>,
}

/// The format of an input's rows, with all that is needed to write them back with more columns.
#[derive(Clone)]
pub enum RowFormat {
    Table(Arc<Table>),
    JsonLines(Arc<JsonLines>),
    #[cfg_attr(not(feature = "parquet"), expect(dead_code))]
    Parquet(KeptMetadata),
    /// The rows cannot be written back.
    NotKept,
}

impl RowFormat {
    /// Whether the rows of `other` can be written back as those of this input are.
    pub fn is_like(&self, other: &RowFormat) -> bool {
        match (self, other) {
            (RowFormat::Table(ours), RowFormat::Table(theirs)) => ours.shape() == theirs.shape(),
            (RowFormat::JsonLines(ours), RowFormat::JsonLines(theirs)) => ours.grid_names() == theirs.grid_names(),
            (RowFormat::Parquet(ours), RowFormat::Parquet(theirs)) => ours.has_roles_like(theirs),
            (RowFormat::NotKept, RowFormat::NotKept) => true,
            _ => false,
        }
    }
}

impl Sniffed {
    pub fn new(decision: Decision, source: impl Source + 'static) -> Sniffed {
        Sniffed {
            decision,
            source: Box::new(source),
            header: None,
            row_format: RowFormat::NotKept,
            skipped: Skips::default(),
            is_empty: false,
            puzzles_may_follow: false,
            start: Vec::new(),
        }
    }

    pub fn with_columns(roles: &Roles, format: Format) -> Sniffed {
        Sniffed { puzzles_may_follow: roles.puzzles_may_follow(), ..Sniffed::new(roles.decision(format), None) }
    }

    pub fn empty() -> Sniffed {
        Sniffed { header: Some(Vec::new()), is_empty: true, ..Sniffed::new(Decision::of(Format::Empty), None) }
    }
}
