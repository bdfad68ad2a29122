//! Splitting text into rows and fields.
//!
//! Quotes are those of RFC 4180. One that does not close at the end of a field is an ordinary character, so that it
//! cannot swallow the rows up to the next.

use memchr::{memchr, memchr2, memchr3};

use crate::answer::lines::{count_breaks, ending_length};
use crate::dataset::formats::blocks::Extent;

#[derive(Clone, Copy, Debug)]
pub struct Dialect {
    /// A space stands for any run of white space. [`NO_DELIMITER`] makes each row one field.
    pub delimiter: u8,
}

pub const NO_DELIMITER: u8 = b'\n';

impl Dialect {
    /// Whether the delimiter is also common in prose, where quotes do not hold line breaks.
    pub fn is_loose(self) -> bool {
        matches!(self.delimiter, b' ' | b':')
    }

    /// The size of the first row of `text` with its ending, if it is sure to be whole.
    pub fn row_extent(self, text: &[u8], ends_input: bool) -> Option<Extent> {
        let is_comment = text.starts_with(b"# ") || text.starts_with(b"//");
        let mut at = 0;
        let mut breaks = 0;
        let extent = |bytes: usize, breaks: usize| Extent { bytes: bytes as u64, lines: 1 + breaks as u64 };
        loop {
            let Some(next) = memchr3(b'\n', b'\r', b'"', &text[at..]) else {
                return (ends_input && !text.is_empty()).then(|| extent(text.len(), breaks));
            };
            at += next;
            if text[at] != b'"' {
                return Some(extent(at + ending_length(&text[at..], ends_input)?, breaks));
            }
            let before = text[..at].iter().rfind(|&&byte| byte != b' ');
            let opens_field = !self.is_loose() && !is_comment && before.is_none_or(|&byte| byte == self.delimiter);
            let length = if opens_field { self.quoted_length(&text[at..], ends_input)? } else { 1 };
            breaks += count_breaks(&text[at..at + length]);
            at += length;
        }
    }

    /// The length of the quoted field that `text` starts with, or 1 if its quote is an ordinary character. It is `None`
    /// if more text is needed to tell.
    fn quoted_length(self, text: &[u8], ends_input: bool) -> Option<usize> {
        let Some(end) = closing_quote(text) else { return ends_input.then_some(1) };
        match text[end..].iter().find(|&&byte| byte != b' ') {
            None => ends_input.then_some(end),
            Some(&next) if next == self.delimiter || b"\r\n\x1a".contains(&next) => Some(end),
            Some(_) => Some(1),
        }
    }

    /// The fields of a row without its ending, trimmed and unquoted. Doubled quotes stay doubled.
    pub fn fields(self, row: &[u8]) -> impl Iterator<Item = &[u8]> + Clone {
        self.raw_fields(row).map(|field| match closing_quote(field) {
            Some(end) if end == field.len() => field[1..end - 1].trim_ascii(),
            _ => field,
        })
    }

    /// The fields of a row without its ending, trimmed but still in their quotes.
    pub fn raw_fields(self, row: &[u8]) -> impl Iterator<Item = &[u8]> + Clone {
        let spaced = self.delimiter == b' ';
        let mut rest = Some(if spaced { row.trim_ascii() } else { row });
        std::iter::from_fn(move || {
            let mut text = rest?;
            while let [first @ (b' ' | b'\t'), after @ ..] = text
                && (spaced || *first != self.delimiter)
            {
                text = after;
            }
            let closes_field =
                |&end: &usize| text.get(end).is_none_or(|&next| next == self.delimiter || next.is_ascii_whitespace());
            let quoted = closing_quote(text).filter(closes_field).unwrap_or(0);
            let delimiter = memchr2(self.delimiter, if spaced { b'\t' } else { self.delimiter }, &text[quoted..]);
            let end = delimiter.map_or(text.len(), |found| quoted + found);
            rest = text.get(end + 1..);
            Some(text[..end].trim_ascii_end())
        })
    }

    /// Each whole row of `text` with its ending, and where it starts.
    pub fn rows(self, text: &[u8], ends_input: bool) -> impl Iterator<Item = (Extent, &[u8])> + Clone {
        let mut next = Extent { bytes: 0, lines: 1 };
        std::iter::from_fn(move || {
            let start = next;
            let rest = &text[next.bytes as usize..];
            let row = self.row_extent(rest, ends_input)?;
            next = Extent { bytes: start.bytes + row.bytes, lines: start.lines + row.lines };
            Some((start, &rest[..row.bytes as usize]))
        })
    }
}

/// The length of the quoted text that `text` starts with, quotes included.
fn closing_quote(text: &[u8]) -> Option<usize> {
    let mut end = text.starts_with(b"\"").then_some(1)?;
    loop {
        end += memchr(b'"', &text[end..])? + 1;
        if text.get(end) != Some(&b'"') {
            return Some(end);
        }
        end += 1;
    }
}
