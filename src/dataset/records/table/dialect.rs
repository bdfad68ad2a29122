//! Splitting text into rows and fields.
//!
//! A general CSV reader lets one stray quote swallow every row up to the next. Here a quote counts only if it closes
//! properly without joining two lines that are each a record, so damage stays on its own line.

use memchr::{memchr, memchr2, memchr3, memrchr2};

use crate::dataset::limits::MAX_LINE_BYTES;
use crate::dataset::records::blocks::Extent;
use crate::dataset::records::text::cells::whole_grid;
use crate::dataset::records::text::lines::{count_breaks, ending_length, lines, whole_lines_length};
use crate::dataset::records::text::row::is_comment;
use crate::grid::Grid;

#[derive(Clone, Copy, Debug)]
pub struct Dialect {
    /// A space stands for any run of white space. [`NO_DELIMITER`] makes each row one field.
    pub delimiter: u8,
    /// Whether a CR before a delimiter is what `paste` left of a line ending, and ends no row.
    pub is_pasted: bool,
}

pub const NO_DELIMITER: u8 = b'\n';

/// What an opening quote turns out to be: the start of a quoted field, or an ordinary character.
enum Quote {
    /// It starts a field of this length, quotes included.
    Field(usize),
    Stray,
    /// More text is needed to tell.
    Open,
}

/// How many fields a line has, and its first puzzle with the index of its field and its offset in the line.
#[derive(Clone, Copy)]
struct Shape {
    fields: usize,
    field: usize,
    offset: usize,
    puzzle: Grid,
}

impl Dialect {
    /// The dialect with `delimiter`. It is pasted if the first lines all have the same number of CRs before delimiters.
    pub fn new(delimiter: u8, head: &[u8]) -> Dialect {
        // How many CRs a line has inside it, if each is before a delimiter and none can be in a quoted field.
        let inner_crs = |line: &[u8]| {
            let parts: Vec<&[u8]> = line.trim_ascii_end().split(|&byte| byte == b'\r').skip(1).collect();
            let is_plain = line.ends_with(b"\n") && !line.contains(&b'"');
            (is_plain && parts.iter().all(|part| part.first() == Some(&delimiter))).then_some(parts.len())
        };
        let first_lines: Vec<_> = head.split_inclusive(|&byte| byte == b'\n').take(3).map(inner_crs).collect();
        let is_pasted =
            first_lines.first() > Some(&Some(0)) && first_lines.iter().all(|inner_crs| *inner_crs == first_lines[0]);
        Dialect { delimiter, is_pasted }
    }

    /// Whether the delimiter is also common in prose, where quotes do not hold line breaks.
    pub fn is_loose(self) -> bool {
        matches!(self.delimiter, b' ' | b':')
    }

    /// The size of the first row of `text` with its ending, if it is sure to be whole.
    pub fn row_extent(self, text: &[u8], ends_input: bool) -> Option<Extent> {
        let mut at = 0;
        let mut breaks = 0;
        let extent = |bytes: usize, breaks: usize| Extent { bytes: bytes as u64, lines: 1 + breaks as u64 };
        loop {
            let Some(next) = memchr3(b'\n', b'\r', b'"', &text[at..]) else {
                return (ends_input && !text.is_empty()).then(|| extent(text.len(), breaks));
            };
            at += next;
            match text[at..] {
                [b'"', ..] => {
                    let before = text[..at].iter().rfind(|&&byte| byte != b' ');
                    let opens_field = !self.is_loose() && before.is_none_or(|&byte| byte == self.delimiter);
                    match if opens_field { self.quote(text, at, ends_input) } else { Quote::Stray } {
                        Quote::Field(length) => {
                            breaks += count_breaks(&text[at..at + length]);
                            at += length;
                        }
                        Quote::Stray => at += 1,
                        Quote::Open => return None,
                    }
                }
                [b'\r', next, ..] if self.is_pasted && next == self.delimiter => at += 1,
                _ => return Some(extent(at + ending_length(&text[at..], ends_input)?, breaks)),
            }
        }
    }

    /// Decides whether the quote at offset `open` starts a quoted field. `text` starts with the quote's row.
    ///
    /// A quote is stray if it does not close at the end of a field. One that spans lines is also stray if it opens in a
    /// comment, or if the lines that it would take in look like rows of their own.
    fn quote(self, text: &[u8], open: usize, ends_input: bool) -> Quote {
        let rest = &text[open..];
        let close = closing_quote(rest);
        let next = close.and_then(|end| rest[end..].iter().find(|&&byte| byte != b' '));
        let is_proper = next.is_none_or(|&next| next == self.delimiter || b"\r\n\x1a".contains(&next));
        let Some(line_end) = memchr2(b'\n', b'\r', &rest[..close.unwrap_or(rest.len())]) else {
            return match close {
                Some(end) if is_proper => Quote::Field(end),
                None if !ends_input => Quote::Open,
                _ => Quote::Stray,
            };
        };
        let first_line = &text[..open + line_end];
        if !is_proper || is_comment(first_line) {
            return Quote::Stray;
        }
        let close = close.filter(|&end| end <= MAX_LINE_BYTES);
        let later = &rest[line_end..if ends_input { rest.len() } else { whole_lines_length(rest).max(line_end) }];
        let later = || lines(later).filter(|line| !line.is_empty());
        let own = self.shape(first_line);
        // A line is the next row if it has the same shape. But a model's answer may repeat its own row's puzzle, so a
        // puzzle that lay before the quote must differ.
        let is_next_row = |line: &[u8]| {
            own.zip(self.shape(line)).is_some_and(|(own, next)| {
                (own.fields, own.field) == (next.fields, next.field)
                    && (own.offset >= open || own.puzzle != next.puzzle)
            })
        };
        let starts_rows = later().take(3).filter(|line| is_next_row(line)).count() == 3;
        match close {
            _ if starts_rows => Quote::Stray,
            Some(end) if ends_input || rest[end..].iter().any(|byte| b"\r\n".contains(byte)) => {
                let last_start = memrchr2(b'\n', b'\r', &rest[..end]).map_or(0, |at| at + 1);
                let last_line = lines(&rest[last_start..]).next().unwrap_or_default();
                let holds_puzzle = || {
                    own.is_some_and(|own| own.offset >= open)
                        || lines(&rest[line_end..end - 1]).any(|line| self.shape(line).is_some())
                };
                let joins_rows = later().next().is_some_and(is_next_row) && is_next_row(last_line) && holds_puzzle();
                if joins_rows { Quote::Stray } else { Quote::Field(end) }
            }
            None if ends_input => Quote::Stray,
            None if text.len() > MAX_LINE_BYTES && later().take(3).any(|line| self.shape(line).is_some()) => {
                Quote::Stray
            }
            _ => Quote::Open,
        }
    }

    /// The shape of a line that has a puzzle in a field, if quotes mean nothing.
    fn shape(self, line: &[u8]) -> Option<Shape> {
        let fields = || line.split(|&byte| byte == self.delimiter);
        fields().enumerate().find_map(|(field, text)| {
            let puzzle = whole_grid(text).filter(|grid| grid.clue_count() < 81)?;
            Some(Shape { fields: fields().count(), field, offset: text.as_ptr().addr() - line.as_ptr().addr(), puzzle })
        })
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
