//! Inputs with a record on each line: plain lists, and tables of any delimiter.

mod fields;
mod survey;

pub(super) use fields::Dialect;
use memchr::{memchr2, memchr3};
pub(super) use survey::{has_quoted_grids, is_record};

use super::batch::{Batch, Reading};
use super::cells::{self, is_near_miss, without_fractions};
use super::error::Damage;
use super::text::{is_comment, without_ending};
use crate::grid::Grid;
use crate::solver::Status;

/// The fields of a row that together hold one grid: one field, or 9, 27 or 81.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Span {
    first: usize,
    fields: usize,
}

/// How the rows of one input are laid out.
#[derive(Debug)]
pub(super) struct Table {
    pub dialect: Dialect,
    puzzle: Span,
    label: Option<Span>,
    /// The usual number of fields in a row.
    width: usize,
    /// The length of the shortest row that has the usual fields.
    shortest: usize,
    /// Whether a puzzle in another field is the row's puzzle. Not if rows hold several.
    may_wander: bool,
    /// The header row with its ending.
    pub header: Vec<u8>,
    /// Lines before this one are titles, counts or the header.
    pub first_line: u64,
    /// A list that opens with a title may have more of them between its puzzles.
    has_titles: bool,
}

impl Table {
    /// The records of some rows, with lines counted from 0, and how many lines they took.
    pub fn parse(&self, text: &[u8], wants_labels: bool) -> (Batch, u64) {
        let label = self.label.filter(|_| wants_labels);
        let mut batch = Batch::with_capacity(text.len() / self.shortest.max(82) + 16, label.is_some());
        let (mut start, mut line) = (0, 0);
        while start < text.len() {
            let rest = &text[start..];
            let (length, lines) = if let Some(length) = self.read_plain_row(rest, line, label, &mut batch) {
                (length, 1)
            } else {
                batch.retract();
                let (length, lines) = self.dialect.row_extent(rest).unwrap_or((rest.len(), 1));
                self.read_row(&without_fractions(without_ending(&rest[..length])), line, label, &mut batch);
                (length, lines)
            };
            if wants_labels {
                batch.locate(start..start + length);
            }
            (start, line) = (start + length, line + lines as u64);
        }
        (batch, line)
    }

    /// The common case, in one pass: no quotes, and grids of digits and dots. Returns the row's length.
    ///
    /// At the first surprise it gives up, and leaves the row to [`read_row`](Table::read_row).
    #[inline(always)]
    fn read_plain_row(&self, text: &[u8], line: u64, label: Option<Span>, batch: &mut Batch) -> Option<usize> {
        let Dialect { delimiter, newline } = self.dialect;
        let label_field = label.map(|label| label.first);
        if self.puzzle.first > 0 && !text[0].is_ascii_alphanumeric() {
            return None;
        }
        let mut end = 0;
        for field in 0..=self.puzzle.first.max(label_field.unwrap_or(0)) {
            if field > 0 {
                end += (text[end] == delimiter).then_some(1)?;
            }
            let rest = &text[end..];
            if field == self.puzzle.first {
                // A complete grid might be a misplaced label.
                batch.puzzles.push_plain(rest.first_chunk()?).filter(|&is_open| is_open || self.label.is_none())?;
                end += 81;
            } else if Some(field) == label_field {
                batch.labels.push_plain(rest.first_chunk()?)?;
                end += 81;
            } else {
                end += memchr3(delimiter, newline, b'"', rest).filter(|&length| length > 0 || delimiter != b' ')?;
            }
            text.get(end)?;
        }
        end += match text[end..] {
            [next, ..] if next == newline => 0,
            [b'\r', b'\n', ..] => 1,
            [next, ..] if next == delimiter && is_last_grid(&text[end + 1..], newline) => 82,
            [next, ..] if next == delimiter => memchr2(newline, b'"', &text[end..])?,
            _ => return None,
        };
        (text[end] == newline && !self.may_be_two_rows(end)).then(|| {
            batch.lines.push(line);
            end + 1
        })
    }

    fn read_row(&self, row: &[u8], line: u64, label: Option<Span>, batch: &mut Batch) {
        if self.is_filler(row) {
            return;
        }
        let fields: Vec<&[u8]> = self.dialect.fields(row).collect();
        batch.push(
            line,
            if self.is_two_rows(row, &fields) { Err(Damage::Joined.into()) } else { self.read_puzzle(&fields) },
        );
        if let Some(label) = label {
            batch.labels.push(self.read_label(&fields, label));
        }
    }

    /// A row with more or fewer fields than usual has moved its label along with its puzzle.
    fn read_label(&self, fields: &[&[u8]], label: Span) -> Reading {
        let mut grids = fields.iter().filter_map(|field| cells::whole_grid(field));
        let has_moved = self.may_wander && label.fields == 1 && fields.len() != self.width;
        let moved = has_moved.then(|| grids.find(|grid| grid.clue_count() == 81)).flatten();
        moved.map_or_else(|| self.read_span(fields, label), Ok)
    }

    /// Whether a row is no record at all: empty, a comment, a rule, the header again, or a title where titles are.
    fn is_filler(&self, row: &[u8]) -> bool {
        let is_title = || row.iter().any(u8::is_ascii_alphabetic) && !is_record(row);
        // This is how CSV tells a missing value in its only column from an empty line.
        let is_missing = self.width == 1 && row == b"\"\"";
        (is_decoration(row) && !is_missing) || row == without_ending(&self.header) || (self.has_titles && is_title())
    }

    fn may_be_two_rows(&self, length: usize) -> bool {
        self.width > 1 && length > self.shortest + 80
    }

    /// Whether a long row is two, as when a file without a final line break had another appended.
    fn is_two_rows(&self, row: &[u8], fields: &[&[u8]]) -> bool {
        let grids = || row.split(|&byte| !cells::is_cell(byte)).map(|run| run.len() / 81).sum::<usize>();
        self.may_be_two_rows(row.len())
            && fields.len() + 1 >= 2 * self.width
            && grids() > 1 + usize::from(self.label.is_some())
    }

    fn read_puzzle(&self, fields: &[&[u8]]) -> Reading {
        match self.read_span(fields, self.puzzle) {
            Ok(grid) if grid.clue_count() == 81 && self.lacks_label(fields) => Err(Damage::OnlyLabel.into()),
            Err(fault) if self.may_wander => self.read_elsewhere(fields).unwrap_or(Err(fault)),
            reading => reading,
        }
    }

    /// A row that has lost its puzzle field has its label in the puzzle's place, and nothing in the label's.
    fn lacks_label(&self, fields: &[&[u8]]) -> bool {
        self.label.is_some_and(|label| fields.len() < self.width && self.read_span(fields, label).is_err())
    }

    /// The one grid with blanks in a row whose puzzle field is not even a near miss, or else the near miss.
    fn read_elsewhere(&self, fields: &[&[u8]]) -> Option<Reading> {
        if self.puzzle.fields > 1 {
            return fields.iter().find_map(|field| cells::whole_grid(field)).map(Ok);
        }
        if fields.get(self.puzzle.first).is_some_and(|field| is_near_miss(field)) {
            return None;
        }
        let is_label =
            |index: usize| fields.len() == self.width && self.label.is_some_and(|label| label.first == index);
        let others = fields.iter().enumerate().filter(|&(index, field)| !is_label(index) && is_near_miss(field));
        let mut readings = others.map(|(_, field)| cells::read(field));
        readings.find(|reading| {
            reading.as_ref().is_ok_and(|grid| grid.clue_count() < 81) || self.label.is_none() && reading.is_err()
        })
    }

    fn read_span(&self, fields: &[&[u8]], span: Span) -> Reading {
        let rest = fields.get(span.first..).unwrap_or_default();
        if span.fields == 1 {
            return cells::read(rest.first().copied().unwrap_or_default());
        }
        // With one cell to a field, a lost or extra field would move every cell after it.
        if span.fields == 81 && self.dialect.delimiter != b' ' && fields.len() != self.width {
            return Err(Damage::Length((81 + fields.len()).saturating_sub(self.width)).into());
        }
        let width = 81 / span.fields;
        let groups = &rest[..span.fields.min(rest.len())];
        let overflows = fields.len() > self.width && rest.get(span.fields).is_some_and(|next| is_group(next, width));
        match join_groups(groups, width) {
            Some(_) if overflows => Err(Damage::Length(81 + width).into()),
            Some(grid) => Ok(grid),
            None => Err(match groups.iter().position(|group| !is_group(group, width)).filter(|_| width == 1) {
                Some(at) => Damage::Cell { position: at + 1, value: super::error::excerpt(groups[at]) },
                None => cells::diagnose(&groups.join(&b' ')),
            }
            .into()),
        }
    }
}

/// Whether the rest of a row is 81 bytes with no quote, as an unread label is. This is quicker than a search.
#[inline(always)]
fn is_last_grid(rest: &[u8], newline: u8) -> bool {
    rest.first_chunk::<82>().is_some_and(|[cells @ .., last, end]| {
        *end == newline && cells.iter().fold(*last, |least, &byte| least.min(byte)) > b'"'
    })
}

/// Whether a field is `width` cells. An empty field is one blank.
fn is_group(field: &[u8], width: usize) -> bool {
    field.len().max(1) == width && field.iter().all(|&byte| cells::is_cell(byte))
}

fn join_groups(groups: &[&[u8]], width: usize) -> Option<Grid> {
    let cells = groups.iter().flat_map(|&group| if group.is_empty() { b"." } else { group }).copied();
    groups.iter().all(|group| is_group(group, width)).then(|| cells::grid_of(cells))?
}

/// Whether a line is empty, a comment, a rule, a table's empty row, or the end of a list literal.
fn is_decoration(row: &[u8]) -> bool {
    let is_rule = row.iter().all(|byte| byte.is_ascii_whitespace() || b"-=+*_~`|:,;\")]}".contains(byte));
    (is_rule && cells::whole_grid(row).is_none()) || is_comment(row)
}

/// Whether a line is what `solve` writes in place of a solution.
pub(super) fn is_status(row: &[u8]) -> bool {
    let words = [Status::Unsolvable, Status::Invalid, Status::GaveUp].map(Status::name);
    let sentences = ["No solution exists.", "This puzzle is invalid.", "Gave up at the guess limit."];
    words.iter().chain(&sentences).any(|status| row.trim_ascii() == status.as_bytes())
}
