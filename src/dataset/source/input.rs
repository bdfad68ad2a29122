//! From stored bytes to text: decompressed, in UTF-8, and without waiting for ever on a pipe.

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::gzip::Gzip;
use super::pipe::{Deadline, Pipe};
use super::stored::Stored;
use crate::answer::lines::whole_lines_length;
use crate::dataset::error::ReadError;
use crate::dataset::limits::{LONG_HEAD_BYTES, MAX_DOCUMENT_BYTES, MAX_LINE_BYTES};
use crate::dataset::plan::Compression;
use crate::util::lock;

/// How long to wait for a pipe to fill a batch. After that, the rows that have come are handed on.
const BATCH_TIMEOUT: Duration = Duration::from_millis(40);

pub enum Bytes {
    Stored(Stored),
    Stream(Box<dyn Read + Send>),
    /// A stream that may stall.
    Pipe(File),
}

/// An input as decompressed UTF-8 text. It may still contain stray bytes that are not valid UTF-8.
pub struct Input {
    stream: Box<dyn Read + Send>,
    deadline: Deadline,
    pub compression: Option<Compression>,
    /// Read from the stream and not yet handed out. At first, the head of the input.
    pub buffer: Vec<u8>,
    pub ended: bool,
    /// Bytes taken from the stored input.
    consumed: Arc<AtomicU64>,
    /// The stored file, if its bytes are the text itself and need no unpacking or decoding.
    pub verbatim: Option<Stored>,
}

impl Bytes {
    pub fn of_file(file: File) -> Result<Bytes, ReadError> {
        let kind = file.metadata()?;
        match kind.len() {
            _ if kind.is_dir() => Err(io::Error::from(io::ErrorKind::IsADirectory).into()),
            // Files under /proc report a length of 0, so they are read like pipes.
            length if kind.is_file() && length > 0 => Ok(Bytes::Stored(Stored::new(file, length))),
            _ => Ok(Bytes::Pipe(file)),
        }
    }

    /// The same bytes, read without deadlines.
    pub fn without_deadlines(self) -> Bytes {
        if let Bytes::Pipe(file) = self { Bytes::Stream(Box::new(file)) } else { self }
    }

    pub fn into_stream(self) -> Box<dyn Read + Send> {
        match self {
            Bytes::Stored(stored) => Box::new(stored),
            Bytes::Stream(stream) => stream,
            Bytes::Pipe(file) => Box::new(file),
        }
    }
}

impl Input {
    /// Detects compression and encoding from the first bytes, and puts the decoders that they need around the stream.
    pub fn open(bytes: Bytes) -> Result<Input, ReadError> {
        let deadline = Deadline::default();
        let consumed = Arc::new(AtomicU64::new(0));
        let (stream, stored): (Box<dyn Read + Send>, _) = match bytes {
            Bytes::Stored(stored) => (Box::new(stored.clone()), Some(stored)),
            Bytes::Pipe(file) => (Box::new(Pipe { file, deadline: Arc::clone(&deadline) }), None),
            Bytes::Stream(stream) => (stream, None),
        };
        let mut stream = CountingReader { stream, consumed: Arc::clone(&consumed) };
        let mut magic = Vec::new();
        stream.by_ref().take(4).read_to_end(&mut magic)?;
        let stream = Cursor::new(magic.clone()).chain(stream);
        let (compression, unpacked): (_, Box<dyn Read + Send>) = match magic[..] {
            [0x1f, 0x8b, ..] => (Some(Compression::Gzip), Box::new(Gzip::new(stream))),
            [0x28, 0xb5, 0x2f, 0xfd] | [0x50..=0x5f, 0x2a, 0x4d, 0x18] => {
                let mut decoder = zstd::Decoder::new(stream)?;
                // The window of `zstd --long=31`, or the largest that a 32-bit machine has.
                decoder.window_log_max(usize::BITS.min(33) - 2)?;
                (Some(Compression::Zstd), Box::new(decoder))
            }
            _ => (None, Box::new(stream)),
        };
        let stream = Box::new(DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(unpacked));
        let mut input = Input { stream, deadline, compression, consumed, ended: false, ..Input::of_text(Vec::new()) };
        input.fill(magic.len().max(1))?;
        input.verbatim = stored.filter(|_| input.buffer.starts_with(&magic));
        Ok(input)
    }

    pub fn of_text(buffer: Vec<u8>) -> Input {
        let stream = Box::new(io::empty());
        let deadline = Deadline::default();
        let consumed = Arc::default();
        Input { stream, deadline, compression: None, buffer, ended: true, consumed, verbatim: None }
    }

    /// Reads until the buffer holds `length` bytes, or the input ends.
    pub fn fill(&mut self, length: usize) -> Result<(), ReadError> {
        self.fill_by(length, None)
    }

    /// Like [`fill`](Input::fill), but waits for a pipe only until `timeout` has passed.
    pub fn fill_within(&mut self, length: usize, timeout: Duration) -> Result<(), ReadError> {
        self.fill_by(length, Some(Instant::now() + timeout))
    }

    fn fill_by(&mut self, length: usize, deadline: Option<Instant>) -> Result<(), ReadError> {
        let wanted = length.saturating_sub(self.buffer.len());
        if self.ended || wanted == 0 {
            return Ok(());
        }
        *lock(&self.deadline) = deadline;
        self.buffer.reserve(wanted.min(LONG_HEAD_BYTES));
        match (self.stream.by_ref().take(wanted as u64).read_to_end(&mut self.buffer), self.compression) {
            (Ok(count), _) => self.ended = count < wanted,
            (Err(error), _) if error.kind() == io::ErrorKind::WouldBlock && deadline.is_some() => {}
            (Err(error), Some(format)) => {
                let state = if error.kind() == io::ErrorKind::UnexpectedEof {
                    "is cut off (truncated)"
                } else {
                    "cannot be unpacked"
                };
                return Err(ReadError::new(format_args!("the {format} stream {state}: {error}")));
            }
            (Err(error), None) => return Err(error.into()),
        }
        Ok(())
    }

    /// Hands out the first `length` bytes of the buffer.
    pub fn take(&mut self, length: usize) -> Vec<u8> {
        if 2 * length < self.buffer.len() {
            return self.buffer.drain(..length).collect();
        }
        let rest = self.buffer.split_off(length);
        std::mem::replace(&mut self.buffer, rest)
    }

    /// Hands out about `size` bytes of whole rows. The result is empty if a pipe has stalled, and `None` at the end.
    ///
    /// `cut` gives the length of the whole rows that a text starts with. Its second argument is true if no text
    /// follows.
    pub fn take_rows(&mut self, size: usize, cut: impl Fn(&[u8], bool) -> usize) -> Result<Option<Vec<u8>>, ReadError> {
        // The second, larger size is tried only if not even one row fits in the first.
        for size in [size, MAX_LINE_BYTES + 2] {
            self.fill_within(size, BATCH_TIMEOUT)?;
            let window = &self.buffer[..size.min(self.buffer.len())];
            match cut(window, self.ended && window.len() == self.buffer.len()) {
                0 if self.buffer.is_empty() && self.ended => return Ok(None),
                0 if window.len() == size => {}
                length => return Ok(Some(self.take(length))),
            }
        }
        Err(Input::long_line())
    }

    pub fn long_line() -> ReadError {
        ReadError::new(format_args!(
            "the line is longer than the limit of {} MiB, or opens a quote that it does not close",
            MAX_LINE_BYTES >> 20
        ))
    }

    /// [`take_rows`](Input::take_rows) where a row is a line.
    pub fn take_lines(&mut self, size: usize) -> Result<Option<Vec<u8>>, ReadError> {
        self.take_rows(size, |text, ends_input| if ends_input { text.len() } else { whole_lines_length(text) })
    }

    /// Forgets the buffer, and reads the file as a stream from `offset`.
    pub fn resume(&mut self, file: &Stored, offset: u64) {
        self.consumed.store(offset, Ordering::Relaxed);
        let stream =
            CountingReader { stream: Box::new(file.starting_at(offset)), consumed: Arc::clone(&self.consumed) };
        self.stream = Box::new(stream);
        self.buffer = Vec::new();
        self.ended = offset >= file.length;
    }

    /// The whole text, for a format that is held in memory.
    pub fn into_document(mut self) -> Result<Vec<u8>, ReadError> {
        self.fill(MAX_DOCUMENT_BYTES / 8)?;
        // Reserve all the room at once, since growing by doubling would take twice the limit.
        let room = if self.ended { 0 } else { MAX_DOCUMENT_BYTES + 1 + LONG_HEAD_BYTES - self.buffer.len() };
        self.buffer.reserve_exact(room);
        self.fill(MAX_DOCUMENT_BYTES + 1)?;
        let cause = format!(
            "the document is larger than the limit of {} MiB; JSON Lines has no limit",
            MAX_DOCUMENT_BYTES >> 20
        );
        if self.ended { Ok(self.buffer) } else { Err(ReadError::new(cause)) }
    }

    /// The input as a file that allows seeking. A stream is first copied to a temporary file.
    pub fn into_stored(mut self) -> Result<Stored, ReadError> {
        if let Some(stored) = self.verbatim.take() {
            return Ok(stored);
        }
        let mut file = tempfile::tempfile()?;
        let mut length = 0;
        while !self.buffer.is_empty() {
            length += io::copy(&mut std::mem::take(&mut self.buffer).as_slice(), &mut file)?;
            self.fill(MAX_LINE_BYTES)?;
        }
        Ok(Stored::new(file, length))
    }

    /// About how many stored bytes have been handed out.
    pub fn progress(&self) -> u64 {
        self.consumed.load(Ordering::Relaxed)
    }
}

/// A stream that counts the bytes read from it, for showing progress.
struct CountingReader {
    stream: Box<dyn Read + Send>,
    consumed: Arc<AtomicU64>,
}

impl Read for CountingReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.stream.read(buffer)?;
        self.consumed.fetch_add(count as u64, Ordering::Relaxed);
        Ok(count)
    }
}
