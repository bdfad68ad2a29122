//! Opening an input, and streaming its records.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use super::batch::Batch;
use super::error::{ReadError, Refusal};
use super::input::Bytes;
use super::options::ReadOptions;
use super::plan::{Plan, Summary};
use super::sniff::{Keepable, Sniffed, sniff};
use super::source::{Job, Source, done};
use crate::bulk::pipeline;

/// An input that starts with this many damaged records is refused at once, rather than at its end.
const MOST_LEADING_FAULTS: usize = 20_000;
/// So few mistyped puzzles each get their message, even with no sound one among them. More are a fault of the file.
const FEW_FAULTS: usize = 64;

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
    pub(super) keepable: Keepable,
    is_line_buffered: bool,
    /// Batches that were read in search of the first puzzle.
    ahead: VecDeque<Batch>,
    /// Absent after the end or an error.
    source: Option<Box<dyn Source>>,
    /// What to say at the end, unless a puzzle turns up.
    lack: Option<Refusal>,
    has_puzzle: Arc<AtomicBool>,
}

impl Reader {
    /// Opens a file, a pipe or a device, and decides its layout.
    ///
    /// # Errors
    /// If it cannot be read, holds no puzzle although it is not empty, or has more than one reading.
    pub fn open(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Reader, ReadError> {
        let bytes = File::open(&path).map_err(Refusal::Io).and_then(Bytes::of_file);
        Reader::of(&path.as_ref().to_string_lossy(), bytes, options)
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
        let reader =
            bytes.and_then(|bytes| sniff(bytes, options)).and_then(|sniffed| Reader::start(&name, sniffed, options));
        reader.map_err(|cause| ReadError { name, cause })
    }

    fn start(name: &str, mut sniffed: Sniffed, options: &ReadOptions) -> Result<Reader, Refusal> {
        let (mut ahead, mut lack) = (VecDeque::new(), None);
        // Every prediction may be wrong, and a co-process must not be waited for.
        if !options.predictions && !options.line_buffered {
            lack = read_to_first_puzzle(&mut sniffed, &mut ahead)?;
        }
        let Sniffed { plan, source, header, keepable, skipped_lines, .. } = sniffed;
        let summary = Summary { plan: Arc::new(plan), skipped_lines: Arc::new(AtomicU64::new(skipped_lines)) };
        let (name, is_line_buffered) = (name.to_owned(), options.line_buffered);
        Ok(Reader {
            name,
            summary,
            header,
            keepable,
            is_line_buffered,
            ahead,
            source: Some(source),
            lack,
            has_puzzle: Arc::default(),
        })
    }

    /// The input's name in messages, with any control characters escaped.
    pub fn name(&self) -> &str {
        &self.name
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
        let error = |cause| ReadError { name: name.clone(), cause };
        pipeline(
            std::iter::from_fn(|| self.next_job()),
            |job| job().map(&work),
            |result| emit(result.map_err(error)?),
        )?;
        Ok(self.verdict().map_or(Ok(()), |cause| Err(error(cause)))?)
    }

    fn next_job(&mut self) -> Option<Job> {
        let next = match self.ahead.pop_front() {
            Some(batch) => Ok(Some(done(batch))),
            None => self.source.as_mut()?.next_job(),
        };
        if !matches!(next, Ok(Some(_))) {
            self.source = None;
        }
        let (job, skipped_lines, has_puzzle) =
            (next.transpose()?, Arc::clone(&self.summary.skipped_lines), Arc::clone(&self.has_puzzle));
        Some(Box::new(move || {
            let batch = job?()?;
            skipped_lines.fetch_add(batch.skipped_lines, Ordering::Relaxed);
            has_puzzle.fetch_or(batch.has_puzzle(), Ordering::Relaxed);
            Ok(batch)
        }))
    }

    fn verdict(&mut self) -> Option<Refusal> {
        self.lack.take().filter(|_| !self.has_puzzle.load(Ordering::Relaxed))
    }
}

/// Reads on the calling thread. A batch may be empty, and nothing follows an error.
impl Iterator for Reader {
    type Item = Result<Batch, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        let batch = self.next_job().map(|job| job()).or_else(|| self.verdict().map(Err))?;
        Some(batch.map_err(|cause| {
            (self.source, self.lack) = (None, None);
            ReadError { name: self.name.clone(), cause }
        }))
    }
}

/// Reads batches into `ahead` until one has a puzzle. If the search is given up, returns what to say should none follow.
fn read_to_first_puzzle(sniffed: &mut Sniffed, ahead: &mut VecDeque<Batch>) -> Result<Option<Refusal>, Refusal> {
    let (mut records, mut has_ended) = (0, false);
    while records < MOST_LEADING_FAULTS && !has_ended {
        let batch = sniffed.source.next_job()?.map(|job| job()).transpose()?;
        has_ended = batch.is_none();
        records += batch.as_ref().map_or(0, |batch| batch.lines.len());
        ahead.extend(batch);
        if ahead.back().is_some_and(Batch::has_puzzle) {
            return Ok(None);
        }
    }
    let place = if has_ended || sniffed.awaits_puzzles {
        "the whole input".to_owned()
    } else {
        format!("the first {records} records")
    };
    let refusal = match (ahead.iter().find_map(Batch::first_fault), sniffed.suspicion.take()) {
        (Some((line, fault)), _) if fault.is_other_size() => Refusal::AllDamaged { fault, place }.at(line),
        (_, Some(suspicion)) => suspicion,
        (Some((_, fault)), None) if records <= FEW_FAULTS && fault.is_near_miss() => return Ok(None),
        (Some((line, fault)), None) => Refusal::AllDamaged { fault, place }.at(line),
        (None, None) if ["empty", "npy"].contains(&sniffed.plan.format) => return Ok(None),
        (None, None) => Refusal::NoPuzzle,
    };
    if has_ended || !sniffed.awaits_puzzles { Err(refusal) } else { Ok(Some(refusal)) }
}

/// A name with its control characters escaped, as messages show it.
pub fn printable(name: &str) -> String {
    name.chars().flat_map(|mark| if mark.is_control() { mark.escape_default().collect() } else { vec![mark] }).collect()
}

#[cfg(unix)]
fn standard_input() -> Result<Bytes, Refusal> {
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
