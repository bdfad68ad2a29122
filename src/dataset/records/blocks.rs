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

use crate::dataset::bytes::Input;
use crate::dataset::bytes::stored::Stored;
use crate::dataset::error::Refusal;
use crate::dataset::options::ReadOptions;
use crate::dataset::records::batch::Batch;
use crate::dataset::records::source::{Job, Source};
use crate::dataset::records::text::lines::{line_length, whole_lines_length};
use crate::dataset::records::text::plain;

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
pub trait Rows: Send + Sync + 'static {
    /// Whether a row of `text` might take more than one line.
    fn may_span_lines(&self, text: &[u8]) -> bool;

    /// The length of the first row of `text`, if it is sure to be whole.
    fn row_length(&self, text: &[u8], ends_input: bool) -> Option<usize>;

    /// Adds the record of the first row of `text`, if that is whole and is a record. Returns the row's size.
    fn read_row(&self, text: &[u8], ends_input: bool, line: u64, batch: &mut Batch) -> Result<Option<Extent>, Refusal>;

    fn has_labels(&self) -> bool;

    /// Whether a line of 81 digits and dots is just a puzzle.
    fn has_plain_lines(&self) -> bool {
        false
    }
}

/// Where a block ended, once that is known. `None` if it never will be.
type End = Arc<OnceLock<Option<Extent>>>;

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
    rows: R,
    /// Bounds the memory of a block of very short rows.
    most_records: usize,
    keeps_text: bool,
    has_guessed_wrongly: AtomicBool,
}

impl<R: Rows> Blocks<R> {
    /// The rows of `input` from `start`, which lies in its buffer.
    pub fn new(mut input: Input, start: Extent, rows: R, options: &ReadOptions) -> Blocks<R> {
        input.take(start.bytes as usize);
        let shares = input.verbatim.clone().filter(|_| !input.ended).map(|file| (file, start.bytes));
        let records = options.records_per_batch();
        let keeps_text = options.keeps_text();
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

impl<R: Rows> Source for Blocks<R> {
    fn next_job(&mut self) -> Result<Option<Job>, Refusal> {
        let parser = Arc::clone(&self.parser);
        if let Some((file, start)) = self.shares.take() {
            if start < file.length && !parser.has_guessed_wrongly.load(Ordering::Relaxed) {
                let share = start..file.length.min(start + self.size as u64);
                self.shares = Some((file.clone(), share.end));
                let (before, end_sender) = self.next_ends();
                return Ok(Some(Box::new(move || parser.parse_share(&file, share, &before, end_sender))));
            }
            self.input.resume(&file, self.end.wait().ok_or(Refusal::Abandoned)?.bytes);
        }
        let text = match self.input.take_rows(self.size, |text, ends_input| parser.cut(text, ends_input)) {
            Err(Refusal::LongLine) => {
                return Err(Refusal::LongLine.at(self.end.wait().ok_or(Refusal::Abandoned)?.lines));
            }
            text => text?,
        };
        let Some(text) = text else { return Ok(None) };
        let (before, end_sender) = self.next_ends();
        let progress = self.input.progress();
        Ok(Some(Box::new(move || {
            let parsed = parser.parse(&text, 0..text.len(), true, usize::MAX);
            parser.finish(parsed, text, before.wait().ok_or(Refusal::Abandoned)?, end_sender, progress)
        })))
    }
}

thread_local! {
    /// The buffer of the thread's last block. Reusing it saves zeroing a new one.
    static SPARE_BUFFER: Cell<Vec<u8>> = const { Cell::new(Vec::new()) };
}

impl<R: Rows> Parser<R> {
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
    ) -> Result<Batch, Refusal> {
        // Reading starts one byte before the share, since that byte may be the line break before its first row.
        let window = share.start.saturating_sub(1)..file.length.min(share.end + MARGIN_BYTES);
        let mut text = SPARE_BUFFER.take();
        text.resize((window.end - window.start) as usize, 0);
        file.starting_at(window.start).read_exact(&mut text)?;
        let ends_input = window.end == file.length;
        let guess = if share.start == 0 { 0 } else { line_length(&text, ends_input).unwrap_or(text.len()) };
        let parsed = self.parse(&text, guess..(share.end - window.start) as usize, ends_input, self.most_records);

        let start = before.wait().ok_or(Refusal::Abandoned)?;
        if start.bytes == window.start + guess as u64 && !self.has_guessed_wrongly.load(Ordering::Relaxed) {
            return self.finish(parsed, text, start, end_sender, share.end);
        }
        self.has_guessed_wrongly.store(true, Ordering::Relaxed);
        self.finish(Ok(Default::default()), Vec::new(), start, end_sender, start.bytes)
    }

    /// The records of the rows that start in `starts`, with their lines counted from 0, and the size of those rows.
    fn parse(
        &self,
        text: &[u8],
        starts: Range<usize>,
        ends_input: bool,
        most: usize,
    ) -> Result<(Batch, Extent), Refusal> {
        let mut batch = Batch::with_capacity(starts.len() / 82 + 1, self.rows.has_labels());
        let mut at = starts.start;
        let mut lines = 0;
        if self.rows.has_plain_lines() {
            let wanted = most.min(starts.len().div_ceil(plain::LINE_BYTES));
            lines = plain::read_lines(&text[at..], wanted, &mut batch.puzzles.grids) as u64;
            batch.lines.extend(0..lines);
            at += lines as usize * plain::LINE_BYTES;
            if self.keeps_text {
                batch.spans.extend(
                    (starts.start..at).step_by(plain::LINE_BYTES).map(|start| start..start + plain::LINE_BYTES),
                );
            }
        }
        while at < starts.end
            && batch.lines.len() < most
            && let Some(row) = self.rows.read_row(&text[at..], ends_input, lines, &mut batch)?
        {
            if self.keeps_text && batch.spans.len() < batch.lines.len() {
                batch.spans.push(at..at + row.bytes as usize);
            }
            at += row.bytes as usize;
            lines += row.lines;
        }
        Ok((batch, Extent { bytes: (at - starts.start) as u64, lines }))
    }

    /// Numbers the lines of a block, now that its `start` is known, and says where it ends.
    fn finish(
        &self,
        parsed: Result<(Batch, Extent), Refusal>,
        text: Vec<u8>,
        start: Extent,
        end_sender: BlockEndSender,
        progress: u64,
    ) -> Result<Batch, Refusal> {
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
    struct PanickingRows;

    impl Rows for PanickingRows {
        fn may_span_lines(&self, _: &[u8]) -> bool {
            false
        }

        fn row_length(&self, text: &[u8], ends_input: bool) -> Option<usize> {
            line_length(text, ends_input)
        }

        fn read_row(&self, text: &[u8], ends_input: bool, _: u64, _: &mut Batch) -> Result<Option<Extent>, Refusal> {
            assert_ne!(text[0], b'!');
            Ok(line_length(text, ends_input).map(|length| Extent { bytes: length as u64, lines: 1 }))
        }

        fn has_labels(&self) -> bool {
            false
        }
    }

    #[test]
    fn a_panic_in_one_block_frees_the_next() {
        let options = ReadOptions { batch_size: Some(1), ..ReadOptions::default() };
        let mut blocks =
            Blocks::new(Input::of_text(b"!\na\nb\nc\n".to_vec()), Extent::default(), PanickingRows, &options);
        let [first, second] = [(); 2].map(|()| blocks.next_job().unwrap().unwrap());
        let waiter = std::thread::spawn(second);
        assert!(catch_unwind(AssertUnwindSafe(first)).is_err());
        assert!(matches!(waiter.join().unwrap(), Err(Refusal::Abandoned)));
    }
}
