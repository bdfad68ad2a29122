//! An input whose layout has been decided, and which is ready to be read.

use std::sync::Arc;

use crate::dataset::error::Refusal;
use crate::dataset::plan::decision::{Decision, Format};
use crate::dataset::plan::roles::Roles;
use crate::dataset::records::json::JsonLines;
use crate::dataset::records::parquet::Whole;
use crate::dataset::records::source::Source;
use crate::dataset::records::summary::Skips;
use crate::dataset::records::table::Table;

/// An input whose layout has been decided.
pub struct Sniffed {
    pub decision: Decision,
    pub source: Box<dyn Source>,
    /// The header row with its ending, if records can be written back row by row.
    pub header: Option<Vec<u8>>,
    pub keepable: Keepable,
    /// What lies above the first record.
    pub skipped: Skips,
    /// Whether it is known to have no records.
    pub is_empty: bool,
    /// Whether puzzles may come although the first records have none.
    pub awaits_puzzles: bool,
    /// What the input seems to be, should nothing in it be a puzzle.
    pub suspicion: Option<Refusal>,
}

/// What it takes to write an input's rows back with more columns.
#[derive(Clone)]
pub enum Keepable {
    Table(Arc<Table>),
    JsonLines(Arc<JsonLines>),
    #[cfg_attr(not(feature = "parquet"), expect(dead_code))]
    Parquet(Whole),
    Nothing,
}

impl Keepable {
    /// Whether the rows of `other` can be written back as those of this input are.
    pub fn is_like(&self, other: &Keepable) -> bool {
        match (self, other) {
            (Keepable::Table(ours), Keepable::Table(theirs)) => ours.shape() == theirs.shape(),
            (Keepable::JsonLines(ours), Keepable::JsonLines(theirs)) => ours.grid_names() == theirs.grid_names(),
            (Keepable::Parquet(ours), Keepable::Parquet(theirs)) => ours.has_roles_like(theirs),
            (Keepable::Nothing, Keepable::Nothing) => true,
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
            keepable: Keepable::Nothing,
            skipped: Skips::default(),
            is_empty: false,
            awaits_puzzles: false,
            suspicion: None,
        }
    }

    pub fn with_columns(roles: &Roles, format: Format) -> Sniffed {
        Sniffed { awaits_puzzles: roles.awaits_puzzles(), ..Sniffed::new(roles.decision(format), None) }
    }

    pub fn empty() -> Sniffed {
        Sniffed { header: Some(Vec::new()), is_empty: true, ..Sniffed::new(Decision::of(Format::Empty), None) }
    }
}
