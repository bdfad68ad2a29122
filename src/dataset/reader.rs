//! Opening an input, and streaming its records.

use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::bytes::Bytes;
use super::error::{ReadError, Refusal, printable};
use super::options::{ReadOptions, Scoring};
use super::plan::decision::Decision;
use super::plan::sniff::{RowFormat, Sniffed};
use super::plan::words::{Plan, Role};
use super::records::batch::Batch;
use super::records::follow::Labelled;
use super::records::source::{Job, Source};
use super::records::summary::{Ledger, Summary};
use super::shards::{Opened, Shards};
use crate::bulk::pipeline;
use crate::role_names::{Named, meaning};
use crate::sized::{Size, Symbols};

/// The records of one input, in any of the layouts of `docs/formats.md`.
///
/// ```
/// use bitdoku::dataset::{ReadOptions, Reader};
///
/// let text = format!("id;puzzle\n7;{}\n8;53..7\n", "0".repeat(81));
/// let mut reader = Reader::new("example", std::io::Cursor::new(text), &ReadOptions::default())?;
/// assert_eq!(reader.plan().delimiter, Some(';'));
/// let batch = reader.next().unwrap()?;
/// assert_eq!(batch.record(0).puzzle, Ok(&bitdoku::Grid::EMPTY));
/// assert_eq!(batch.record(1).puzzle.unwrap_err().to_string(), "5 cells found, 81 expected");
/// # Ok::<(), bitdoku::dataset::ReadError>(())
/// ```
pub struct Reader {
    name: String,
    summary: Summary,
    header: Option<Vec<u8>>,
    pub(super) row_format: RowFormat,
    /// Whether it is known to have no records.
    pub(super) is_empty: bool,
    pub(super) offset: i64,
    is_solved: bool,
    is_line_buffered: bool,
    /// Absent after the end or an error.
    source: Option<Box<dyn Source>>,
    /// The refusal to give at the end of the input, unless a puzzle turns up before then.
    pending_refusal: Option<Refusal>,
    has_puzzle: Arc<AtomicBool>,
}

impl Reader {
    /// Opens a file, a pipe, a folder of shards or a pattern such as `train-*.csv`, and decides its layout.
    ///
    /// # Errors
    /// If it cannot be read, holds no puzzle although it is not empty, or has more than one reading.
    pub fn open(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Reader, ReadError> {
        let name = printable(&path.as_ref().to_string_lossy());
        Reader::start(&name, options, |options, ledger| Shards::of_path(path.as_ref(), options, ledger))
    }

    /// Like [`open`](Reader::open), for any stream. `name` appears in errors.
    ///
    /// # Errors
    /// As for [`open`](Reader::open).
    pub fn new(name: &str, stream: impl Read + Send + 'static, options: &ReadOptions) -> Result<Reader, ReadError> {
        Reader::of(name, Ok(Bytes::Stream(Box::new(stream))), options)
    }

    /// Like [`open`](Reader::open), for standard input. On Unix, while a pipe stalls, what has come is handed on.
    ///
    /// # Errors
    /// As for [`open`](Reader::open).
    pub fn stdin(options: &ReadOptions) -> Result<Reader, ReadError> {
        Reader::of("stdin", standard_input(), options)
    }

    fn of(name: &str, bytes: Result<Bytes, Refusal>, options: &ReadOptions) -> Result<Reader, ReadError> {
        let name = printable(name);
        Reader::start(&name, options, |options, ledger| Shards::of_bytes(&name, bytes?, options, ledger))
    }

    fn start(
        name: &str,
        options: &ReadOptions,
        open: impl FnOnce(&ReadOptions, &Ledger) -> Result<Opened, Refusal>,
    ) -> Result<Reader, ReadError> {
        let ledger = Ledger::default();
        let opened = match &options.label_file {
            Some(path) => open_with_labels(open, path, options, &ledger),
            None => open(options, &ledger),
        };
        let Opened { sniffed, opening, files } = opened.map_err(|cause| ReadError::new(name, cause))?;
        let Sniffed { decision, source, header, row_format, is_empty, .. } = sniffed;
        Ok(Reader {
            name: name.to_owned(),
            summary: Summary { plan: Arc::new(decision.plan(files)), decision: Arc::new(decision), ledger },
            header,
            row_format,
            is_empty,
            offset: options.offset,
            is_solved: opening.is_solved,
            is_line_buffered: options.line_buffered,
            source: Some(source),
            pending_refusal: opening.pending_refusal,
            has_puzzle: Arc::default(),
        })
    }

    pub(super) fn decision(&self) -> &Decision {
        &self.summary.decision
    }

    /// Adapts `options` to the puzzles that this reader's predictions are to be scored against, so that a column of
    /// predictions is never taken for the labels. `is_same_input` says that both are read from one file.
    pub fn options_for_puzzles(&self, options: &ReadOptions, is_same_input: bool) -> ReadOptions {
        let column = self.decision().column_of(Role::Prediction).map(|column| column.number);
        let scoring = if is_same_input { Scoring::Beside(column) } else { Scoring::Apart };
        ReadOptions { scoring: Some(scoring), ..options.clone() }
    }

    /// Makes sure that this reader of predictions has found real predictions beside the puzzles, and has not fallen
    /// back on the puzzles or the labels.
    ///
    /// # Errors
    /// If it has not.
    pub fn require_both(&self) -> Result<(), ReadError> {
        let decision = self.decision();
        let is_prediction = |name: Option<&str>| match name.and_then(meaning) {
            Some((Named::Label, _)) => name.is_some_and(|name| name.starts_with("bitdoku_")),
            named => named.is_none_or(|(named, _)| named != Named::Puzzle),
        };
        let column = decision.column_of(Role::Prediction).filter(|_| decision.columns.len() > 1);
        let has_both =
            column.is_some_and(|column| is_prediction(column.name.as_deref())) || decision.label_place.is_some();
        if has_both || self.is_empty { Ok(()) } else { Err(ReadError::new(&self.name, Refusal::NoPredictions)) }
    }

    /// The input's name in messages, with any control characters escaped.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The size of its puzzles.
    pub fn size(&self) -> Size {
        self.symbols().size()
    }

    /// How the digits of its puzzles are written.
    pub fn symbols(&self) -> Symbols {
        self.decision().symbols
    }

    /// How the input is read.
    pub fn plan(&self) -> &Plan {
        &self.summary.plan
    }

    /// The columns that are used and the lines that are skipped, for printing once the reader is done.
    pub fn summary(&self) -> Summary {
        self.summary.clone()
    }

    /// The header row with its line ending, which is empty if there is none.
    ///
    /// `None` if the input has no line for each record, so that it cannot be written back record by record.
    pub fn header(&self) -> Option<&[u8]> {
        self.header.as_deref()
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
        if self.is_line_buffered {
            return self.try_for_each(|batch| emit(work(batch?)));
        }
        let name = self.name.clone();
        let error = |cause| ReadError::new(&name, cause);
        pipeline(
            std::iter::from_fn(|| self.next_job()),
            |job| job().map(&work),
            |result| emit(result.map_err(error)?),
        )?;
        Ok(self.final_refusal().map_or(Ok(()), |cause| Err(error(cause)))?)
    }

    fn next_job(&mut self) -> Option<Job> {
        let next = self.source.as_mut()?.next_job();
        if !matches!(next, Ok(Some(_))) {
            self.source = None;
        }
        let job = next.transpose()?;
        let has_puzzle = Arc::clone(&self.has_puzzle);
        Some(Box::new(move || {
            let batch = job?()?;
            has_puzzle.fetch_or(batch.has_puzzle(), Ordering::Relaxed);
            Ok(batch)
        }))
    }

    /// The refusal to give now that the input has ended, if one was pending and no puzzle turned up.
    fn final_refusal(&mut self) -> Option<Refusal> {
        self.pending_refusal.take().filter(|_| !self.has_puzzle.load(Ordering::Relaxed))
    }
}

/// Reads on the calling thread. A batch may be empty, and nothing follows an error.
impl Iterator for Reader {
    type Item = Result<Batch, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        let batch = self.next_job().map(|job| job()).or_else(|| self.final_refusal().map(Err))?;
        Some(batch.map_err(|cause| {
            self.source = None;
            self.pending_refusal = None;
            ReadError::new(&self.name, cause)
        }))
    }
}

/// Opens the puzzles with `open`, and pairs them in order with the labels in the file at `path`.
fn open_with_labels(
    open: impl FnOnce(&ReadOptions, &Ledger) -> Result<Opened, Refusal>,
    path: &Path,
    options: &ReadOptions,
    ledger: &Ledger,
) -> Result<Opened, Refusal> {
    // The input's own labels matter only if they are written back.
    let mut opened = open(&ReadOptions { labels: options.columns, label_column: None, ..options.clone() }, ledger)?;
    let column = options.label_column.clone();
    let label_options = ReadOptions {
        labels: column.is_none(),
        column,
        offset: options.offset,
        symbols: Some(opened.sniffed.decision.symbols),
        waits: true,
        ..Default::default()
    };
    let name = printable(&path.to_string_lossy());
    let labels = Shards::of_path(path, &label_options, ledger).map_err(|refusal| refusal.in_file(&name))?;
    opened.sniffed.source = Box::new(Labelled::new(opened.sniffed.source, labels.sniffed.source, name));
    Ok(opened)
}

/// Whether the first puzzles of an input are all complete, as in a file of labels.
pub fn holds_only_solutions(reader: &Reader) -> bool {
    reader.is_solved
}

#[cfg(unix)]
fn standard_input() -> Result<Bytes, Refusal> {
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
fn standard_input() -> Result<Bytes, Refusal> {
    Ok(Bytes::Stream(Box::new(io::stdin())))
}
