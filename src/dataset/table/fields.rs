//! Splitting text into rows and fields.
//!
//! A general CSV reader lets one stray quote swallow every row up to the next. Here a quote counts only if it closes
//! properly without passing over a record, so damage stays on its own line and a block can start at any row.

use memchr::{memchr, memchr2};

use crate::dataset::cells::{is_cell, whole_grid};
use crate::dataset::text::MARGIN_BYTES;

#[derive(Clone, Copy, Debug)]
pub(in crate::dataset) struct Dialect {
    /// A space stands for any run of white space.
    pub delimiter: u8,
    pub newline: u8,
}

impl Dialect {
    /// The length of the first row of `text` with its ending, if it has one.
    pub fn row_length(self, text: &[u8]) -> Option<usize> {
        self.row_extent(text).map(|(length, _)| length)
    }

    /// The same, and how many lines the row takes.
    #[inline(always)]
    pub fn row_extent(self, text: &[u8]) -> Option<(usize, usize)> {
        let (mut at, mut lines) = (0, 1);
        loop {
            at += memchr2(self.newline, b'"', &text[at..])?;
            if text[at] == self.newline {
                return Some((at + 1, lines));
            }
            let opens_field = text[0] != b'#' && (at == 0 || text[at - 1] == self.delimiter);
            let length = opens_field.then(|| self.quoted_length(&text[at..])).flatten().unwrap_or(1);
            lines += memchr::memchr_iter(self.newline, &text[at..at + length]).count();
            at += length;
        }
    }

    /// The length of the quoted field that `text` starts with, quotes included.
    fn quoted_length(self, text: &[u8]) -> Option<usize> {
        let mut end = 1;
        loop {
            end += memchr(b'"', text.get(end..text.len().min(MARGIN_BYTES))?)? + 1;
            if text.get(end) != Some(&b'"') {
                break;
            }
            end += 1;
        }
        let closes_field = text.get(end).is_none_or(|&next| next == self.delimiter || next.is_ascii_whitespace());
        (closes_field && !self.spans_records(&text[1..end - 1])).then_some(end)
    }

    /// Whether quoted text is really several records: rows with a grid for a field, or a list with one on each line.
    fn spans_records(self, text: &[u8]) -> bool {
        let lines = || text.split(|&byte| byte == self.newline).filter(|line| !line.trim_ascii().is_empty());
        let has_grid = |line: &[u8]| line.split(|&byte| !is_cell(byte)).any(|run| run.len() >= 81);
        let is_grid = |field: &[u8]| whole_grid(field).is_some();
        let is_row =
            |line: &[u8]| line.contains(&self.delimiter) && line.split(|&byte| byte == self.delimiter).any(is_grid);
        memchr(self.newline, text).is_some() && (lines().any(is_row) || (lines().count() > 1 && lines().all(has_grid)))
    }

    /// The fields of a row without its ending, trimmed and unquoted.
    #[inline]
    pub fn fields(self, row: &[u8]) -> impl Iterator<Item = &[u8]> + Clone {
        let spaced = self.delimiter == b' ';
        let mut rest = Some(if spaced { row.trim_ascii() } else { row });
        std::iter::from_fn(move || {
            let mut text = rest?;
            while let [first @ (b' ' | b'\t'), after @ ..] = text
                && (spaced || *first != self.delimiter)
            {
                text = after;
            }
            let quoted = text.starts_with(b"\"").then(|| self.quoted_length(text)).flatten();
            let searched = quoted.unwrap_or(0);
            let delimiter = memchr2(self.delimiter, if spaced { b'\t' } else { self.delimiter }, &text[searched..]);
            let end = delimiter.map_or(text.len(), |found| searched + found);
            rest = text.get(end + 1..);
            let field = text[..end].trim_ascii_end();
            Some(if quoted == Some(field.len()) { field[1..field.len() - 1].trim_ascii() } else { field })
        })
    }

    /// Each row of `text` with its ending, and the number of the line that it starts on.
    pub fn rows(self, mut text: &[u8], mut line: u64) -> impl Iterator<Item = (u64, &[u8])> {
        std::iter::from_fn(move || {
            let (length, lines) = self.row_extent(text).unwrap_or((text.len(), 1));
            let (row, rest) = text.split_at(length);
            let start = line;
            line += lines as u64;
            text = rest;
            (!row.is_empty()).then_some((start, row))
        })
    }
}
