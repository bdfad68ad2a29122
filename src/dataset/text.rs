//! From stored bytes to blocks of whole lines.

use std::cell::Cell;
use std::fs::File;
use std::io::{self, Cursor, Read};
use std::iter::successors;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use encoding_rs_io::DecodeReaderBytesBuilder;
use niffler::send::compression::Format;

use super::batch::Batch;
use super::cells::{NEAR_MISS_CELLS, whole_grid};
use super::error::Refusal;

pub(super) const MAX_LINE_BYTES: usize = 1 << 20;
/// How much text the layout is decided from.
const HEAD_BYTES: usize = 256 << 10;
/// How far a block's end is searched for, on each side of where it is aimed. No quoted field may span more.
pub(super) const MARGIN_BYTES: usize = 16 << 10;

/// An input as decompressed UTF-8, give or take stray bytes.
pub(super) struct Text {
    stream: Box<dyn Read + Send>,
    compression: &'static str,
    /// Read from the stream and not yet handed out. At first, the head of the input.
    pub buffer: Vec<u8>,
    pub ended: bool,
    /// LF, or CR in a file that has no LF.
    pub newline: u8,
    /// Bytes taken from the stored input.
    consumed: Arc<AtomicU64>,
    /// The file, if its bytes are the text itself. Then each thread can read its own blocks.
    pub verbatim: Option<Arc<File>>,
    offset: u64,
    next_line: Arc<OnceLock<u64>>,
}

/// Whole records of a text, perhaps still to be read.
pub(super) struct Block {
    content: Content,
    newline: u8,
    /// Known once the block before has been parsed. Blocks must therefore be parsed in order, or concurrently.
    first_line: Arc<OnceLock<u64>>,
    next_line: Arc<OnceLock<u64>>,
}

enum Content {
    Bytes(Vec<u8>),
    Stored(Arc<File>, Range<u64>),
    Overlong,
}

impl Text {
    /// Reads the head of `stream`. `file` is the regular file that the stream reads from its start, if there is one.
    pub fn open(stream: Box<dyn Read + Send>, file: Option<File>) -> Result<Text, Refusal> {
        let consumed = Arc::new(AtomicU64::new(0));
        let mut stream = Metered { stream, consumed: Arc::clone(&consumed) };
        let mut start = Vec::new();
        stream.by_ref().take(8).read_to_end(&mut start)?;
        let stored = Box::new(Cursor::new(start.clone()).chain(stream));
        let (unpacked, format) = match niffler::send::get_reader(stored) {
            Err(niffler::Error::FileTooShort) => {
                (Box::new(Cursor::new(start.clone())) as Box<dyn Read + Send>, Format::No)
            }
            other => {
                other.map_err(|_| io::Error::other("compressed, but with neither gzip nor zstd; unpack it first"))?
            }
        };
        let mut text = Text {
            stream: Box::new(DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(unpacked)),
            compression: match format {
                Format::No => "",
                Format::Gzip => "gzip",
                _ => "zstd",
            },
            buffer: Vec::new(),
            ended: false,
            newline: b'\n',
            consumed,
            verbatim: None,
            offset: 0,
            next_line: Arc::new(OnceLock::from(1)),
        };
        text.fill(HEAD_BYTES)?;
        if !text.buffer.contains(&b'\n') && text.buffer.contains(&b'\r') {
            text.newline = b'\r';
        }
        text.verbatim = file.filter(|_| cfg!(unix) && text.buffer.starts_with(&start)).map(Arc::new);
        Ok(text)
    }

    /// Reads until the buffer holds `length` bytes, or the input ends.
    pub fn fill(&mut self, length: usize) -> Result<(), Refusal> {
        let wanted = length.saturating_sub(self.buffer.len());
        if !self.ended && wanted > 0 {
            self.buffer.reserve(wanted.min(MAX_LINE_BYTES * 2));
            let read = self.stream.by_ref().take(wanted as u64).read_to_end(&mut self.buffer);
            self.ended = read.map_err(|error| self.explain(error))? < wanted;
        }
        Ok(())
    }

    fn explain(&self, error: io::Error) -> Refusal {
        match self.compression {
            "" => Refusal::Io(error),
            format => Refusal::Compression { format, error },
        }
    }

    /// The whole lines of the head.
    pub fn head(&self) -> &[u8] {
        let whole = memchr::memrchr(self.newline, &self.buffer).filter(|_| !self.ended);
        &self.buffer[..whole.map_or(self.buffer.len(), |last| last + 1)]
    }

    /// Passes over the lines of the head before number `line`.
    pub fn skip_to(&mut self, line: u64) {
        let skipped = self.buffer.split_inclusive(|&byte| byte == self.newline).take(line as usize - 1);
        self.take(skipped.map(<[u8]>::len).sum());
        self.next_line = Arc::new(OnceLock::from(line));
    }

    /// The input as a file that allows seeking.
    pub fn into_file(mut self) -> Result<File, Refusal> {
        if let Some(file) = &self.verbatim {
            return Ok(file.try_clone()?);
        }
        let mut file = tempfile::tempfile()?;
        let copied = io::copy(&mut self.buffer.as_slice().chain(&mut self.stream), &mut file);
        copied.map_err(|error| self.explain(error))?;
        Ok(file)
    }

    /// About how many stored bytes have been handed out.
    pub fn progress(&self) -> u64 {
        if self.verbatim.is_some() && self.offset > 0 { self.offset } else { self.consumed.load(Ordering::Relaxed) }
    }

    /// The next block, of `size` bytes or a little more.
    ///
    /// `record_length` gives the length of the record that its argument starts with, or `None` if that does not end.
    pub fn next_block(
        &mut self,
        size: usize,
        record_length: impl Fn(&[u8]) -> Option<usize>,
    ) -> Result<Option<Block>, Refusal> {
        let mut content = Content::Overlong;
        // Look near the aim first. Only a long line calls for a look at the whole block.
        for range in [size.saturating_sub(MARGIN_BYTES)..size + 2 * MARGIN_BYTES, 0..MAX_LINE_BYTES + 1] {
            let (window, total) = self.window(range.clone())?;
            if total == 0 {
                return Ok(None);
            }
            // A window that starts inside a record falls into step at the next line that no quote spans.
            let ends = || successors(Some(0), |&end| Some(end + record_length(&window[end..])?)).skip(1);
            let end = (ends().map(|end| range.start + end).find(|&end| end >= size))
                .or((total < range.end).then_some(total))
                .or_else(|| ends().last().filter(|_| range.start == 0));
            if let Some(length) = end {
                content = self.take(length);
                break;
            }
        }
        let next_line = Arc::new(OnceLock::new());
        let first_line = std::mem::replace(&mut self.next_line, Arc::clone(&next_line));
        Ok(Some(Block { content, newline: self.newline, first_line, next_line }))
    }

    /// What exists of `range` of the text still to be handed out, and how much text there is up to its end.
    fn window(&mut self, range: Range<usize>) -> Result<(Vec<u8>, usize), Refusal> {
        let Some(file) = &self.verbatim else {
            self.fill(range.end)?;
            let total = self.buffer.len().min(range.end);
            return Ok((self.buffer[range.start.min(total)..total].to_vec(), total));
        };
        let total = file.metadata()?.len().saturating_sub(self.offset).min(range.end as u64);
        let window = read_range(file, self.offset + total.min(range.start as u64)..self.offset + total, Vec::new())?;
        Ok((window, total as usize))
    }

    fn take(&mut self, length: usize) -> Content {
        let start = self.offset;
        self.offset += length as u64;
        match &self.verbatim {
            Some(file) => Content::Stored(Arc::clone(file), start..self.offset),
            None => {
                let rest = self.buffer.split_off(length);
                Content::Bytes(std::mem::replace(&mut self.buffer, rest))
            }
        }
    }
}

impl Block {
    /// Whether no block can follow this one.
    pub fn is_overlong(&self) -> bool {
        matches!(self.content, Content::Overlong)
    }

    /// Runs `parse` on the text. That numbers the lines from 0, and also returns how many there were.
    ///
    /// The true numbers are added afterwards, so that no block has to wait for the one before until it is parsed.
    pub fn parse(self, keep_text: bool, parse: impl FnOnce(&[u8]) -> (Batch, u64)) -> Result<Batch, Refusal> {
        let text = self.content.read(&self.first_line);
        let (mut batch, lines) = text.as_deref().map(parse).unwrap_or_default();
        let first_line = *self.first_line.wait();
        self.next_line.get_or_init(|| first_line + lines);
        batch.lines.iter_mut().for_each(|line| *line += first_line);
        if keep_text {
            batch.text = text?
        } else {
            SPARE_BUFFER.set(text?)
        }
        Ok(batch)
    }

    /// The text and the number of its first line, once every block before has been loaded.
    pub fn load(self) -> Result<(Vec<u8>, u64), Refusal> {
        let (first_line, newline) = (*self.first_line.wait(), self.newline);
        let batch = self.parse(true, |text| (Batch::default(), memchr::memchr_iter(newline, text).count() as u64))?;
        Ok((batch.text, first_line))
    }
}

thread_local! {
    /// The thread's last block. Reading over it spares clearing a new one.
    static SPARE_BUFFER: Cell<Vec<u8>> = const { Cell::new(Vec::new()) };
}

impl Content {
    fn read(self, first_line: &OnceLock<u64>) -> Result<Vec<u8>, Refusal> {
        match self {
            Content::Bytes(text) => Ok(text),
            Content::Stored(file, range) => Ok(read_range(&file, range, SPARE_BUFFER.take())?),
            Content::Overlong => Err(Refusal::LongLine { line: *first_line.wait() }),
        }
    }
}

fn read_range(file: &File, range: Range<u64>, mut bytes: Vec<u8>) -> io::Result<Vec<u8>> {
    bytes.resize((range.end - range.start) as usize, 0);
    read_exact_at(file, &mut bytes, range.start).map(|()| bytes)
}

#[cfg(unix)]
fn read_exact_at(file: &File, bytes: &mut [u8], offset: u64) -> io::Result<()> {
    std::os::unix::fs::FileExt::read_exact_at(file, bytes, offset)
}

/// Never called: elsewhere, files are read as streams.
#[cfg(not(unix))]
fn read_exact_at(_: &File, _: &mut [u8], _: u64) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

/// The length of the first line of `text` with its ending, if it has one.
pub(super) fn line_length(text: &[u8], newline: u8) -> Option<usize> {
    memchr::memchr(newline, text).map(|end| end + 1)
}

/// Each line of `text` without its ending, numbered from `first_line`.
pub(super) fn lines(text: &[u8], newline: u8, first_line: u64) -> impl Iterator<Item = (u64, &[u8])> + Clone {
    (first_line..).zip(text.split_inclusive(move |&byte| byte == newline).map(without_ending))
}

/// A line without LF, CR, the end-of-file mark of DOS, or the byte order mark of a file that was appended.
#[inline]
pub(super) fn without_ending(mut line: &[u8]) -> &[u8] {
    while let [rest @ .., b'\n' | b'\r' | 0x1a] = line {
        line = rest;
    }
    line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line)
}

/// Whether a line is a comment. A spreadsheet's `#N/A` is a damaged value instead, and `#12` before a grid is an id.
pub(super) fn is_comment(line: &[u8]) -> bool {
    let line = line.trim_ascii_start();
    let line = line.strip_prefix(b"\"").unwrap_or(line);
    let is_error_value = ["#DIV/0!", "#N/A", "#NAME?", "#NUM!", "#REF!", "#VALUE!"]
        .iter()
        .any(|value| line.starts_with(value.as_bytes()));
    let is_row = || {
        let mut fields = line.split(|byte| b",;\t".contains(byte));
        let is_id = |first: &[u8]| first.len() < NEAR_MISS_CELLS && !first.starts_with(b"# ");
        fields.next().is_some_and(is_id) && fields.any(|field| whole_grid(field).is_some())
    };
    (line.starts_with(b"#") && !is_error_value && !is_row()) || line.starts_with(b"//")
}

struct Metered {
    stream: Box<dyn Read + Send>,
    consumed: Arc<AtomicU64>,
}

impl Read for Metered {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.stream.read(buffer)?;
        self.consumed.fetch_add(count as u64, Ordering::Relaxed);
        Ok(count)
    }
}
