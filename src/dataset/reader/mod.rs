//! Opening an input, and streaming its records.

mod message;
mod shards;
mod summary;

use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

pub use message::{Message, board_of, symbols_of};
use shards::{Shards, Waiting};
use summary::Ledger;
pub use summary::Summary;

use super::columns::Batch;
use super::detect::FirstRecords;
use super::error::ReadError;
use super::formats::joined::Joined;
use super::formats::{BatchJob, Opened, RowFormat, Source};
use super::options::{Keep, ReadOptions};
use super::plan::{Plan, Role};
use super::source::{Bytes, StoredFile};
use crate::puzzle::Size;
use crate::util::{pipeline, printable};

/// The records of one input, in any of the formats of `docs/formats.md`.
///
/// ```
/// use bitdoku::dataset::{ReadOptions, Reader};
///
/// let text = format!("id;puzzle\n7;{}\n8;53..7\n", "0".repeat(81));
/// let mut reader = Reader::new("example", std::io::Cursor::new(text), &ReadOptions::default())?;
/// assert_eq!(reader.plan().delimiter, Some(';'));
/// let batch = reader.next().unwrap()?;
/// assert_eq!(batch.record(0).puzzle.unwrap().grid(), Some(bitdoku::Grid::EMPTY));
/// assert_eq!(batch.record(1).puzzle.unwrap_err().to_string(), "5 cells found, 81 expected");
/// # Ok::<(), bitdoku::dataset::ReadError>(())
/// ```
pub struct Reader {
    name: String,
    summary: Summary,
    pub(super) options: ReadOptions,
    pub(super) rows: RowFormat,
    pub(super) arrays: Vec<StoredFile>,
    /// Whether it is known to have no records.
    pub(super) is_empty: bool,
    opening: FirstRecords,
    /// Absent after the end or an error.
    source: Option<Box<dyn Source>>,
    has_puzzle: Arc<AtomicBool>,
}

impl Reader {
    /// Opens a file, a pipe, a folder of shards or a pattern such as `train-*.csv`, and decides its layout.
    ///
    /// # Errors
    /// If it cannot be read, holds no puzzle although it is not empty, or has more than one reading.
    pub fn open(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Reader, ReadError> {
        Reader::start(&path.as_ref().to_string_lossy(), Waiting::Path(path.as_ref().to_owned()), options)
    }

    /// Like [`open`](Reader::open), for any stream. `name` appears in errors.
    ///
    /// # Errors
    /// As for [`open`](Reader::open).
    pub fn new(name: &str, stream: impl Read + Send + 'static, options: &ReadOptions) -> Result<Reader, ReadError> {
        Reader::start(name, Waiting::Bytes(Bytes::Stream(Box::new(stream))), options)
    }

    /// Like [`open`](Reader::open), for standard input. On Unix, while a pipe stalls, what has come is handed on.
    ///
    /// # Errors
    /// As for [`open`](Reader::open).
    pub fn stdin(options: &ReadOptions) -> Result<Reader, ReadError> {
        Reader::start("stdin", Waiting::Bytes(standard_input().map_err(|error| error.in_file("stdin"))?), options)
    }

    /// A reader of one puzzle that a person has typed. However damaged, it is one record.
    ///
    /// # Errors
    /// If its symbols are in doubt.
    pub fn of_text(name: &str, text: &str, options: &ReadOptions) -> Result<Reader, ReadError> {
        Reader::start(name, Waiting::Typed(text.to_owned()), options)
    }

    fn start(name: &str, input: Waiting, options: &ReadOptions) -> Result<Reader, ReadError> {
        let name = printable(name);
        let ledger = Ledger::default();
        let mut own_options = options.clone();
        if options.label_file.is_some() {
            // The input's own labels matter only if they are written back.
            own_options.labels &= options.keep == Keep::Chosen;
            own_options.label_column = None;
        }
        let (mut opened, opening) = Shards::open(&name, input, &own_options, &ledger)?;
        if let Some(path) = &options.label_file {
            let name = printable(&path.to_string_lossy());
            let label_options = options.for_label_file(opened.plan.symbols);
            let (labels, _) = Shards::open(&name, Waiting::Path(path.clone()), &label_options, &ledger)?;
            opened.source = Box::new(Joined::new(opened.source, labels.source, Role::Label, name));
        }
        let Opened { plan, source, rows, arrays, is_empty, .. } = opened;
        Ok(Reader {
            name,
            summary: Summary { plan: Arc::new(plan), ledger },
            options: options.clone(),
            rows,
            arrays,
            is_empty,
            opening,
            source: Some(source),
            has_puzzle: Arc::default(),
        })
    }

    /// The options for another input that has the predictions for this one's puzzles, in the same order.
    pub fn options_for_predictions(&self) -> ReadOptions {
        self.options.for_predictions(self.plan().symbols)
    }

    /// Gives each record the prediction in its place in such an input. If they differ in length or in their puzzles,
    /// reading ends with an error.
    pub fn join_predictions(&mut self, predictions: Reader) {
        if let (Some(puzzles), Some(others)) = (self.source.take(), predictions.source) {
            self.source = Some(Box::new(Joined::new(puzzles, others, Role::Prediction, predictions.name)));
        }
    }

    /// The input's name in messages, with any control characters escaped.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The size of its puzzles.
    pub fn size(&self) -> Size {
        self.plan().symbols.size()
    }

    /// How the input is read.
    pub fn plan(&self) -> &Plan {
        &self.summary.plan
    }

    /// Whether its records have labels, of their own or from a file.
    pub fn has_labels(&self) -> bool {
        self.plan().has_labels() || self.has_label_file()
    }

    /// Whether its labels come from a file of their own.
    pub fn has_label_file(&self) -> bool {
        self.options.label_file.is_some()
    }

    /// Whether its first puzzles are all complete, as in a file of labels.
    pub fn is_solved(&self) -> bool {
        self.opening.is_solved
    }

    /// The columns that are used and the lines that are skipped, for printing once the reader is done.
    pub fn summary(&self) -> Summary {
        self.summary.clone()
    }

    /// Reads and parses batches, and runs `work` on them, on the current rayon pool. `emit` gets the results in order.
    ///
    /// # Errors
    /// The first error from reading or from `emit`. Everything before it has been emitted.
    pub fn process<R: Send, E: From<ReadError> + Send>(
        mut self,
        work: impl Fn(Batch) -> R + Sync,
        mut emit: impl FnMut(R) -> Result<(), E> + Send,
    ) -> Result<(), E> {
        if self.options.line_buffered {
            return self.try_for_each(|batch| emit(work(batch?)));
        }
        pipeline(std::iter::from_fn(|| self.next_job()), |job| job().map(&work), |result| emit(result?))?;
        Ok(self.final_refusal().map_or(Ok(()), Err)?)
    }

    fn next_job(&mut self) -> Option<BatchJob> {
        let next = self.source.as_mut()?.next_job();
        if !matches!(next, Ok(Some(_))) {
            self.source = None;
        }
        let job = next.map_err(|error| error.in_file(&self.name)).transpose()?;
        let has_puzzle = Arc::clone(&self.has_puzzle);
        Some(Box::new(move || {
            let mut batch = job?()?;
            has_puzzle.fetch_or(batch.has_puzzle(), Ordering::Relaxed);
            if !batch.answers.is_empty() {
                batch.settle_answers();
            }
            Ok(batch)
        }))
    }

    /// The refusal to give now that the input has ended, if one was pending and no puzzle turned up.
    fn final_refusal(&mut self) -> Option<ReadError> {
        let refusal = self.opening.pending_refusal.take().filter(|_| !self.has_puzzle.load(Ordering::Relaxed));
        refusal.map(|refusal| refusal.in_file(&self.name))
    }
}

/// Reads on the calling thread. A batch may be empty, and nothing follows an error.
impl Iterator for Reader {
    type Item = Result<Batch, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        let batch = self.next_job().map(|job| job()).or_else(|| self.final_refusal().map(Err))?;
        if batch.is_err() {
            self.source = None;
            self.opening.pending_refusal = None;
        }
        Some(batch)
    }
}

#[cfg(unix)]
fn standard_input() -> Result<Bytes, ReadError> {
    use std::fs::File;
    use std::io::Seek;
    use std::os::fd::AsFd;

    let mut file = File::from(io::stdin().as_fd().try_clone_to_owned()?);
    let kind = file.metadata()?;
    match file.stream_position() {
        // Another program has read the start of a redirected file.
        Ok(start @ 1..) if kind.is_file() => Ok(Bytes::Stream(Box::new(file.take(kind.len().saturating_sub(start))))),
        _ => Bytes::of_file(file),
    }
}

#[cfg(not(unix))]
fn standard_input() -> Result<Bytes, ReadError> {
    Ok(Bytes::Stream(Box::new(io::stdin())))
}
