//! Opening an input, and streaming its records.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use super::batch::Batch;
use super::error::{ReadError, Refusal};
use super::json::Schema;
use super::layout::{self, Layout, Source};
use super::parquet::Rows;
use super::table::Table;
use super::text::{Block, Text, line_length};
use crate::bulk::pipeline;

/// How to read an input. The defaults suit any file that has one reading.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ReadOptions {
    /// The name of the puzzle column, or its number from 1.
    pub column: Option<String>,
    /// The layout, if it is not to be detected.
    pub layout: Option<Layout>,
    /// Whether to read all of each record: the solution stored beside the puzzle, and its text.
    pub labels: bool,
    /// Whether a column named `prediction` is the label, ahead of any solution.
    pub predictions: bool,
    /// About how many records a batch should hold. The default suits the `simd` engine.
    pub batch_size: Option<usize>,
}

/// The records of one input, in any of the layouts of `docs/formats.md`.
///
/// ```
/// use bitdoku::dataset::{ReadOptions, Reader};
///
/// let text = format!("id;puzzle\n7;{}\n8;53..7\n", "0".repeat(81));
/// let mut reader = Reader::new("example", std::io::Cursor::new(text), &ReadOptions::default())?;
/// let batch = reader.next().unwrap()?;
/// assert_eq!(batch.record(0).puzzle, Ok(&bitdoku::Grid::EMPTY));
/// assert_eq!(batch.record(1).puzzle.unwrap_err().to_string(), "5 cells found, 81 expected");
/// # Ok::<(), bitdoku::dataset::ReadError>(())
/// ```
pub struct Reader {
    name: String,
    source: Source,
    wants_labels: bool,
    batch_size: usize,
    header: Option<Vec<u8>>,
}

/// The part of reading a batch that any thread can do.
enum Chunk {
    Table(Block, Arc<Table>),
    JsonLines(Block, Arc<Schema>, u8),
    Parquet(Rows),
    Parsed(Batch),
}

impl Reader {
    /// Opens a file, a pipe or a device, and decides its layout.
    ///
    /// # Errors
    /// If it cannot be read, holds no puzzle although it is not empty, or has more than one reading.
    pub fn open(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Reader, ReadError> {
        let open = || {
            let file = File::open(&path)?;
            let kind = file.metadata()?;
            if kind.is_dir() {
                return Err(Refusal::Folder);
            }
            let regular = (kind.is_file() && kind.len() > 0).then(|| file.try_clone()).transpose()?;
            Text::open(Box::new(file), regular)
        };
        Reader::from_text(path.as_ref().display().to_string(), open(), options)
    }

    /// Like [`open`](Reader::open), for any stream. `name` appears in errors.
    ///
    /// # Errors
    /// As for [`open`](Reader::open).
    pub fn new(name: &str, stream: impl Read + Send + 'static, options: &ReadOptions) -> Result<Reader, ReadError> {
        Reader::from_text(name.to_owned(), Text::open(Box::new(stream), None), options)
    }

    fn from_text(name: String, text: Result<Text, Refusal>, options: &ReadOptions) -> Result<Reader, ReadError> {
        let source = match text.and_then(|text| layout::decide(text, options)) {
            Ok(source) => source,
            Err(cause) => return Err(ReadError { name, cause }),
        };
        let header = match &source {
            Source::Table(_, table) => Some(table.header.clone()),
            Source::JsonLines(..) | Source::Ended => Some(Vec::new()),
            Source::Grids(..) | Source::Parquet(_) | Source::Whole(_) => None,
        };
        let batch_size = options.batch_size.unwrap_or(8192).clamp(1, 1 << 20);
        Ok(Reader { name, source, wants_labels: options.labels, batch_size, header })
    }

    /// The input's name in messages.
    pub fn name(&self) -> &str {
        &self.name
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
        let (name, wants_labels) = (self.name.clone(), self.wants_labels);
        pipeline(
            std::iter::from_fn(|| self.next_chunk()),
            |chunk| parse(chunk, wants_labels).map(&work),
            |result| emit(result.map_err(|cause| ReadError { name: name.clone(), cause })?),
        )
    }

    fn next_chunk(&mut self) -> Option<Result<(Chunk, u64), Refusal>> {
        let chunk = self.read_chunk().transpose();
        let is_last = match &chunk {
            Some(Ok((Chunk::Table(block, _) | Chunk::JsonLines(block, ..), _))) => block.is_overlong(),
            other => !matches!(other, Some(Ok(_))),
        };
        if is_last {
            self.source = Source::Ended;
        }
        chunk
    }

    /// The serial part of reading a batch. Also says how far into the stored input the batch reaches.
    fn read_chunk(&mut self) -> Result<Option<(Chunk, u64)>, Refusal> {
        // Between the 82 bytes of a plain line and the 164 of a labelled one.
        let size = self.batch_size * 128;
        Ok(match &mut self.source {
            Source::Table(text, table) => text
                .next_block(size, |rest| table.dialect.row_length(rest))?
                .map(|block| (Chunk::Table(block, Arc::clone(table)), text.progress())),
            Source::JsonLines(text, schema) => {
                let newline = text.newline;
                let block = text.next_block(size, |rest| line_length(rest, newline))?;
                block.map(|block| (Chunk::JsonLines(block, Arc::clone(schema), newline), text.progress()))
            }
            Source::Grids(text, grids) => {
                let (newline, mut batch) = (text.newline, Batch::default());
                let block = text.next_block(size, |rest| line_length(rest, newline))?;
                let progress = text.progress();
                if let Some((lines, first_line)) = block.map(Block::load).transpose()? {
                    grids.parse(&lines, newline, first_line, &mut batch);
                } else {
                    grids.finish(&mut batch);
                    self.source = Source::Ended;
                }
                Some((Chunk::Parsed(batch), progress))
            }
            Source::Parquet(file) => {
                file.next_rows(self.batch_size)?.map(|rows| (Chunk::Parquet(rows), file.progress()))
            }
            Source::Whole(batch) => {
                let chunk = Chunk::Parsed(std::mem::take(batch));
                self.source = Source::Ended;
                Some((chunk, u64::MAX))
            }
            Source::Ended => None,
        })
    }
}

fn parse(chunk: Result<(Chunk, u64), Refusal>, wants_labels: bool) -> Result<Batch, Refusal> {
    let (chunk, progress) = chunk?;
    let mut batch = match chunk {
        Chunk::Table(block, table) => block.parse(wants_labels, |text| table.parse(text, wants_labels))?,
        Chunk::JsonLines(block, schema, newline) => {
            block.parse(wants_labels, |text| schema.parse_lines(text, newline, wants_labels))?
        }
        Chunk::Parquet(rows) => rows.parse(),
        Chunk::Parsed(batch) => batch,
    };
    batch.progress = progress;
    Ok(batch)
}

/// Reads on the calling thread. A batch may be empty, and nothing follows an error.
impl Iterator for Reader {
    type Item = Result<Batch, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        Some(parse(self.next_chunk()?, self.wants_labels).map_err(|cause| {
            self.source = Source::Ended;
            ReadError { name: self.name.clone(), cause }
        }))
    }
}
