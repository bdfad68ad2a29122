//! What every format gives the reader.

use std::collections::VecDeque;
use std::sync::Arc;

use super::json::JsonLines;
use super::table::Delimited;
use crate::dataset::columns::{Batch, Roles, Skips};
use crate::dataset::error::ReadError;
use crate::dataset::plan::{InputFormat, Plan, Role};
use crate::dataset::source::StoredFile;
use crate::puzzle::Symbols;

/// The part of reading a batch that any thread can do. Jobs must be run in order, or at the same time.
pub type BatchJob = Box<dyn FnOnce() -> Result<Batch, ReadError> + Send>;

/// An input whose layout is known, and which hands out a job for each batch.
pub trait Source: Send {
    /// Does the serial part of reading the next batch.
    fn next_job(&mut self) -> Result<Option<BatchJob>, ReadError>;

    /// Reads the next batch on the calling thread.
    fn next_batch(&mut self) -> Result<Option<Batch>, ReadError> {
        self.next_job()?.map(|job| job()).transpose()
    }
}

/// A job with nothing left to do, for a batch that has been read already.
pub fn ready_job(batch: Batch) -> BatchJob {
    Box::new(|| Ok(batch))
}

/// Batches that have been read already.
impl Source for VecDeque<Batch> {
    fn next_job(&mut self) -> Result<Option<BatchJob>, ReadError> {
        Ok(self.pop_front().map(ready_job))
    }
}

/// The format of an input's rows, with all that is needed to write them back.
#[derive(Clone, Default)]
pub enum RowFormat {
    /// They cannot be written back.
    #[default]
    NotKept,
    Table(Arc<Delimited>),
    JsonLines(Arc<JsonLines>),
    #[cfg(feature = "parquet")]
    Parquet(Arc<super::parquet::ParquetInput>),
}

impl RowFormat {
    /// Whether the rows of `other` can be written back as those of this input are.
    pub fn is_like(&self, other: &RowFormat) -> bool {
        match (self, other) {
            (RowFormat::Table(ours), RowFormat::Table(theirs)) => ours.signature() == theirs.signature(),
            (RowFormat::JsonLines(ours), RowFormat::JsonLines(theirs)) => ours.grid_names() == theirs.grid_names(),
            #[cfg(feature = "parquet")]
            (RowFormat::Parquet(ours), RowFormat::Parquet(theirs)) => {
                ours.unlike_column(theirs).is_none() && ours.grid_leaves == theirs.grid_leaves
            }
            (RowFormat::NotKept, RowFormat::NotKept) => true,
            _ => false,
        }
    }

    /// Words that name the first column in which they differ, if that is known.
    pub fn difference(&self, other: &RowFormat) -> String {
        match (self, other) {
            #[cfg(feature = "parquet")]
            (RowFormat::Parquet(ours), RowFormat::Parquet(theirs)) => {
                let words = |column| format!(" in the type or the meaning of the column {column:?}");
                ours.unlike_column(theirs).map(words).unwrap_or_default()
            }
            _ => String::new(),
        }
    }
}

/// An input whose layout has been decided, and which is ready to be read.
pub struct Opened {
    pub plan: Plan,
    pub source: Box<dyn Source>,
    pub rows: RowFormat,
    /// If it is one NumPy file that can be read again, its arrays.
    pub arrays: Vec<StoredFile>,
    /// The titles, comments and values that were skipped while the layout was decided.
    pub skipped: Skips,
    /// Whether it is known to have no records.
    pub is_empty: bool,
    /// Whether puzzles may come although the first records have none.
    pub puzzles_may_follow: bool,
    /// Whether its predictions come as numbers, which may be shifted.
    pub predicts_numbers: bool,
}

impl Opened {
    pub fn new(plan: Plan, source: impl Source + 'static) -> Opened {
        Opened {
            predicts_numbers: matches!(plan.format, InputFormat::Npy | InputFormat::Npz),
            plan,
            source: Box::new(source),
            rows: RowFormat::NotKept,
            arrays: Vec::new(),
            skipped: Skips::default(),
            is_empty: false,
            puzzles_may_follow: false,
        }
    }

    pub fn with_columns(format: InputFormat, roles: &Roles, source: impl Source + 'static) -> Opened {
        Opened {
            puzzles_may_follow: roles.puzzles_may_follow(),
            predicts_numbers: roles.prediction.is_some_and(|column| roles.columns[column].has_arrays),
            ..Opened::new(roles.plan(format), source)
        }
    }

    pub fn empty() -> Opened {
        Opened { is_empty: true, ..Opened::new(Plan::new(InputFormat::Empty, Symbols::default()), VecDeque::new()) }
    }

    /// Whether it has predictions beside its puzzles.
    pub fn has_predictions(&self) -> bool {
        self.plan.column_of(Role::Prediction).is_some() || self.plan.label_position.is_some()
    }

    /// Puts back some batches that were read ahead.
    pub fn unread(self, ahead: VecDeque<Batch>) -> Opened {
        Opened { source: Box::new(Resumed { ahead, rest: self.source }), ..self }
    }
}

struct Resumed {
    ahead: VecDeque<Batch>,
    rest: Box<dyn Source>,
}

impl Source for Resumed {
    fn next_job(&mut self) -> Result<Option<BatchJob>, ReadError> {
        if self.ahead.is_empty() { self.rest.next_job() } else { self.ahead.next_job() }
    }
}
