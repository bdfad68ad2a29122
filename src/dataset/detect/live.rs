//! Inputs that come a little at a time.

use std::io::{BufRead, BufReader, Read};

use super::size;
use super::text::{self, Head};
use crate::answer::lines::{lines, without_ending};
use crate::answer::strict;
use crate::dataset::columns::Roles;
use crate::dataset::error::ReadError;
use crate::dataset::formats::{BatchJob, Opened, Source, ready_job};
use crate::dataset::limits::{MAX_LINE_BYTES, SAMPLE_ROWS};
use crate::dataset::options::ReadOptions;
use crate::dataset::plan::{InputFormat, Plan};
use crate::dataset::source::{Bytes, Input};

/// If each line that a stalled pipe has sent is just a puzzle, the options with which to read them at once.
pub fn probe_plain_list(text: &[u8], options: &ReadOptions) -> Option<ReadOptions> {
    let head = Head::of(text, false);
    let open =
        |options: &ReadOptions| text::probe(head, false, options)?.open(Input::of_text(head.text.to_vec()), options);
    let options = options.with_symbols(size::settle(options, &[&open]).ok()?);
    let notation = &options.notation();
    let is_puzzle = |line| strict::word(line, notation).is_some_and(|board| board.view().has_blanks());
    (!head.text.is_empty() && lines(head.text).all(is_puzzle)).then_some(options)
}

pub fn open_plain_list(input: Input, options: &ReadOptions) -> Result<Opened, ReadError> {
    let opened = text::probe(Head::of(&input.buffer, false), false, options)?.open(input, options)?;
    Ok(Opened { source: Box::new(HastyList(opened.source)), ..opened })
}

/// A list whose plan was made from its first few lines. A complete grid soon after those might have been a label.
struct HastyList(Box<dyn Source>);

impl Source for HastyList {
    fn next_job(&mut self) -> Result<Option<BatchJob>, ReadError> {
        let Some(job) = self.0.next_job()? else { return Ok(None) };
        Ok(Some(Box::new(|| {
            let batch = job()?;
            let mut early = batch
                .lines
                .iter()
                .zip(batch.records.puzzles.rows())
                .take_while(|&(&line, _)| line <= SAMPLE_ROWS as u64);
            if let Some((&line, _)) = early.find(|(_, grid)| grid.is_ok_and(|grid| !grid.has_blanks())) {
                let cause =
                    "the input paused before it was clear whether this grid is a label; save it to a file first";
                return Err(ReadError::new(cause).at(line));
            }
            drop(early);
            Ok(batch)
        })))
    }
}

/// Opens an input in which every line is a record, as soon as it has come.
pub fn line_by_line(bytes: Bytes, options: &ReadOptions) -> Opened {
    let roles = Roles::of_one_column(options);
    let plan = Plan::new(InputFormat::Lines, roles.notation.symbols);
    Opened::new(plan, LineByLine { stream: BufReader::new(bytes.into_stream()), roles, line: 0 })
}

struct LineByLine {
    stream: BufReader<Box<dyn Read + Send>>,
    roles: Roles,
    line: u64,
}

impl Source for LineByLine {
    fn next_job(&mut self) -> Result<Option<BatchJob>, ReadError> {
        let mut text = Vec::new();
        let mut batch = self.roles.new_batch(1);
        self.line += 1;
        match self.stream.by_ref().take(MAX_LINE_BYTES as u64 + 1).read_until(b'\n', &mut text)? {
            0 => return Ok(None),
            length if length > MAX_LINE_BYTES => return Err(Input::long_line().at(self.line)),
            _ => self.roles.push_row(&mut batch, self.line, &|_| without_ending(&text).into())?,
        }
        Ok(Some(ready_job(batch)))
    }
}
