//! Cutting a text of rows into blocks that threads parse at the same time.
//!
//! A stream is cut by the thread that reads it. A plain file is not even read in order: each block takes the rows that
//! start in its share of the bytes, and guesses that the first starts after a line break. The block before it, once
//! parsed, says where it really ended. If the guess was wrong, as inside a quoted field, the block is dropped and the
//! rest of the file is read as a stream.

use std::cell::Cell;
use std::io::Read;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use super::opened::{BatchJob, Source};
use super::plain;
use crate::answer::lines::{line_length, whole_lines_length};
use crate::dataset::columns::{Batch, Roles};
use crate::dataset::error::ReadError;
use crate::dataset::options::{Keep, ReadOptions};
use crate::dataset::source::{Input, Stored};

/// An estimate for sizing blocks. It lies between the 82 bytes of a plain line and the 164 of a labelled one.
const BYTES_PER_RECORD: usize = 128;
/// How far a block of a file reads past its share, to finish its last row.
const MARGIN_BYTES: u64 = 16 << 10;

/// The size of a row, or a position in a text. As a position, `lines` is the number of the next line.
#[derive(Clone, Copy, Debug, Default)]
pub struct Extent {
    pub bytes: u64,
    pub lines: u64,
}

/// A layout in which each row can be read without those before it. `ends_input` says that no text follows `text`.
pub trait RowReader: Send + Sync + 'static {
    /// Whether a row of `text` might take more than one line.
    fn may_span_lines(&self, text: &[u8]) -> bool;

    /// The length of the first row of `text`, if it is sure to be whole.
    fn row_length(&self, text: &[u8], ends_input: bool) -> Option<usize>;

    /// Adds the record of the first row of `text`, if that is whole and is a record. Returns the row's size.
    fn read_row(
        &self,
        text: &[u8],
        ends_input: bool,
        line: u64,
        batch: &mut Batch,
    ) -> Result<Option<Extent>, ReadError>;

    fn roles(&self) -> &Roles;

    /// Whether a line of 81 digits and dots is just a puzzle.
    fn has_plain_lines(&self) -> bool {
        false
    }
}

/// Where a block ended, once that is known. `None` if it never will be.
type End = Arc<OnceLock<Option<Extent>>>;

/// An earlier block has failed. Its own error or panic reaches the caller, so this message is never shown.
fn abandoned() -> ReadError {
    ReadError::new("an earlier part of the input could not be read")
}

/// Tells the next block where this one ended. If dropped first, as by a panic, it sends `None`, so that no thread waits
/// for ever.
struct BlockEndSender(End);

impl Drop for BlockEndSender {
    fn drop(&mut self) {
        self.0.get_or_init(|| None);
    }
}

pub struct Blocks<R> {
    input: Input,
    parser: Arc<Parser<R>>,
    size: usize,
    /// The end of the latest block.
    end: End,
    /// While a file is read in shares: the file, and the start of the next share.
    shares: Option<(Stored, u64)>,
}

struct Parser<R> {
    rows: Arc<R>,
    /// Bounds the memory of a block of very short rows.
    most_records: usize,
    keeps_text: bool,
    has_guessed_wrongly: AtomicBool,
}

impl<R: RowReader> Blocks<R> {
    /// The rows of `input` from `start`, which lies in its buffer.
    pub fn new(mut input: Input, start: Extent, rows: Arc<R>, options: &ReadOptions) -> Blocks<R> {
        input.take(start.bytes as usize);
        let shares = if input.ended { None } else { input.verbatim.clone().map(|file| (file, start.bytes)) };
        let records = options.records_per_batch();
        let keeps_text = options.keep != Keep::Nothing;
        let parser =
            Parser { rows, most_records: 2 * records, keeps_text, has_guessed_wrongly: AtomicBool::new(false) };
        let end = Arc::new(OnceLock::from(Some(start)));
        Blocks { input, parser: Arc::new(parser), size: records * BYTES_PER_RECORD, end, shares }
    }

    /// Links a new block to the one before it. Returns where that one will end, and the sender for the new one's end.
    fn next_ends(&mut self) -> (End, BlockEndSender) {
        (std::mem::take(&mut self.end), BlockEndSender(Arc::clone(&self.end)))
    }
}

impl<R: RowReader> Source for Blocks<R> {
    fn next_job(&mut self) -> Result<Option<BatchJob>, ReadError> {
        let parser = Arc::clone(&self.parser);
        if let Some((file, start)) = self.shares.take() {
            if start < file.length && !parser.has_guessed_wrongly.load(Ordering::Relaxed) {
                let share = start..file.length.min(start + self.size as u64);
                self.shares = Some((file.clone(), share.end));
                let (before, end_sender) = self.next_ends();
                return Ok(Some(Box::new(move || parser.parse_share(&file, share, &before, end_sender))));
            }
            self.input.resume(&file, self.end.wait().ok_or_else(abandoned)?.bytes);
        }
        let text = match self.input.take_rows(self.size, |text, ends_input| parser.cut(text, ends_input)) {
            Err(error) if error.to_string() == Input::long_line().to_string() => {
                return Err(error.at(self.end.wait().ok_or_else(abandoned)?.lines));
            }
            text => text?,
        };
        let Some(text) = text else { return Ok(None) };
        let (before, end_sender) = self.next_ends();
        let progress = self.input.progress();
        Ok(Some(Box::new(move || {
            let parsed = parser.parse(&text, 0..text.len(), true, usize::MAX);
            parser.finish(parsed, text, before.wait().ok_or_else(abandoned)?, end_sender, progress)
        })))
    }
}

thread_local! {
    /// The buffer of the thread's last block. Reusing it saves zeroing a new one.
    static SPARE_BUFFER: Cell<Vec<u8>> = const { Cell::new(Vec::new()) };
}

impl<R: RowReader> Parser<R> {
    /// The length of the whole rows that `text` starts with, up to the most that a batch may have.
    fn cut(&self, text: &[u8], ends_input: bool) -> usize {
        let endings = memchr::memchr_iter(b'\n', text).count().max(memchr::memchr_iter(b'\r', text).count());
        if endings <= self.most_records && !self.rows.may_span_lines(text) {
            return if ends_input { text.len() } else { whole_lines_length(text) };
        }
        let ends = std::iter::successors(Some(0), |&end| Some(end + self.rows.row_length(&text[end..], ends_input)?));
        ends.take(self.most_records + 1).last().unwrap_or(0)
    }

    /// Parses the rows that start in one share of a file, on the guess that the first follows a line break.
    ///
    /// It then waits for the block `before` to end. If that shows the guess to be wrong, or an earlier guess was, the
    /// batch is empty and this block ends where it starts, so that its rows are read again as a stream.
    fn parse_share(
        &self,
        file: &Stored,
        share: Range<u64>,
        before: &End,
        end_sender: BlockEndSender,
    ) -> Result<Batch, ReadError> {
        // Reading starts one byte before the share, since that byte may be the line break before its first row.
        let window = share.start.saturating_sub(1)..file.length.min(share.end + MARGIN_BYTES);
        let mut text = SPARE_BUFFER.take();
        text.resize((window.end - window.start) as usize, 0);
        file.starting_at(window.start).read_exact(&mut text)?;
        let ends_input = window.end == file.length;
        let guess = if share.start == 0 { 0 } else { line_length(&text, ends_input).unwrap_or(text.len()) };
        let parsed = self.parse(&text, guess..(share.end - window.start) as usize, ends_input, self.most_records);

        let start = before.wait().ok_or_else(abandoned)?;
        if start.bytes == window.start + guess as u64 && !self.has_guessed_wrongly.load(Ordering::Relaxed) {
            return self.finish(parsed, text, start, end_sender, share.end);
        }
        self.has_guessed_wrongly.store(true, Ordering::Relaxed);
        self.finish(Ok((self.rows.roles().new_batch(0), Extent::default())), Vec::new(), start, end_sender, start.bytes)
    }

    /// The records of the rows that start in `starts`, with their lines counted from 0, and the size of those rows.
    fn parse(
        &self,
        text: &[u8],
        starts: Range<usize>,
        ends_input: bool,
        most: usize,
    ) -> Result<(Batch, Extent), ReadError> {
        let mut batch = self.rows.roles().new_batch(starts.len() / 82 + 1);
        let mut at = starts.start;
        let mut lines = 0;
        let has_plain_lines = self.rows.has_plain_lines();
        while at < starts.end && batch.len() < most {
            if has_plain_lines && text.get(at + plain::LINE_BYTES - 1) == Some(&b'\n') {
                let wanted = (most - batch.len()).min((starts.end - at).div_ceil(plain::LINE_BYTES));
                let count = plain::read_lines(&text[at..], wanted, batch.records.puzzles.grids_mut());
                batch.lines.extend(lines..lines + count as u64);
                if self.keeps_text {
                    let start_of = |index: usize| at + index * plain::LINE_BYTES;
                    batch.spans.extend((0..count).map(|index| start_of(index)..start_of(index + 1)));
                }
                at += count * plain::LINE_BYTES;
                lines += count as u64;
                if count > 0 {
                    continue;
                }
            }
            let Some(row) = self.rows.read_row(&text[at..], ends_input, lines, &mut batch)? else { break };
            if self.keeps_text {
                let is_record = batch.spans.len() < batch.len();
                let spans = if is_record { &mut batch.spans } else { &mut batch.skipped_spans };
                spans.push(at..at + row.bytes as usize);
            }
            at += row.bytes as usize;
            lines += row.lines;
        }
        Ok((batch, Extent { bytes: (at - starts.start) as u64, lines }))
    }

    /// Numbers the lines of a block, now that its `start` is known, and says where it ends.
    fn finish(
        &self,
        parsed: Result<(Batch, Extent), ReadError>,
        text: Vec<u8>,
        start: Extent,
        end_sender: BlockEndSender,
        progress: u64,
    ) -> Result<Batch, ReadError> {
        let (mut batch, size) = parsed.map_err(|refusal| refusal.after(start.lines))?;
        end_sender.0.get_or_init(|| Some(Extent { bytes: start.bytes + size.bytes, lines: start.lines + size.lines }));
        batch.lines.iter_mut().for_each(|line| *line += start.lines);
        batch.skipped.move_down(start.lines);
        batch.progress = progress;
        if self.keeps_text {
            batch.text = text;
        } else {
            SPARE_BUFFER.set(text);
        }
        Ok(batch)
    }
}

#[cfg(test)]
mod tests {
    use std::panic::{AssertUnwindSafe, catch_unwind};

    use super::*;

    /// A layout with a row on each line, which panics on a row that starts with `!`.
    struct PanickingRows(Roles);

    impl RowReader for PanickingRows {
        fn may_span_lines(&self, _: &[u8]) -> bool {
            false
        }

        fn row_length(&self, text: &[u8], ends_input: bool) -> Option<usize> {
            line_length(text, ends_input)
        }

        fn read_row(&self, text: &[u8], ends_input: bool, _: u64, _: &mut Batch) -> Result<Option<Extent>, ReadError> {
            assert_ne!(text[0], b'!');
            Ok(line_length(text, ends_input).map(|length| Extent { bytes: length as u64, lines: 1 }))
        }

        fn roles(&self) -> &Roles {
            &self.0
        }
    }

    #[test]
    fn a_panic_in_one_block_frees_the_next() {
        let options = ReadOptions { batch_size: Some(1), ..ReadOptions::default() };
        let mut blocks = Blocks::new(
            Input::of_text(b"!\na\nb\nc\n".to_vec()),
            Extent::default(),
            Arc::new(PanickingRows(Roles::default())),
            &options,
        );
        let [first, second] = [(); 2].map(|()| blocks.next_job().unwrap().unwrap());
        let waiter = std::thread::spawn(second);
        assert!(catch_unwind(AssertUnwindSafe(first)).is_err());
        assert!(waiter.join().unwrap().is_err());
    }
}
