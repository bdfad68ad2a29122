//! Inputs with a record on each line: plain lists, and tables of any delimiter.

mod fields;
mod survey;

pub(super) use fields::Dialect;
pub(super) use survey::is_record;

use super::batch::{Batch, Reading};
use super::cells::{self, is_near_miss};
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
    first_line: u64,
    /// A list that opens with a title may have more of them between its puzzles.
    has_titles: bool,
}

impl Table {
    pub fn parse(&self, text: Vec<u8>, first_line: u64, wants_labels: bool) -> Batch {
        let mut batch = Batch::with_capacity(text.len() / if self.label.is_some() { 164 } else { 82 } + 1);
        let mut end = 0;
        for (line, raw) in self.dialect.rows(&text, first_line) {
            end += raw.len();
            let row = without_ending(raw);
            if line < self.first_line {
                continue;
            } else if row.len() > self.shortest + 80 && self.is_two_rows(row) {
                batch.push(line, Err(Damage::Joined.into()));
            } else if self
                .plain_field(row, self.puzzle)
                .is_some_and(|cells| batch.push_plain(line, cells, self.label.is_some()))
            {
                // The common case. A complete grid might be a misplaced label, so it takes the long way.
            } else if self.is_filler(row) {
                continue;
            } else {
                batch.push(line, self.read_puzzle(row));
            }
            batch.locate(end - raw.len()..end);
            if let Some(label) = self.label.filter(|_| wants_labels) {
                batch.label(self.read_label(row, label));
            }
        }
        batch.text = text;
        batch
    }

    /// The field of `span`, if it is 81 characters long and the row is no comment.
    #[inline(always)]
    fn plain_field<'a>(&self, row: &'a [u8], span: Span) -> Option<&'a [u8; 81]> {
        if span.first > 0 {
            return self.dialect.fields(row).nth(span.first).filter(|_| !is_comment(row))?.try_into().ok();
        }
        let (cells, after) = row.split_first_chunk()?;
        after.first().is_none_or(|&next| next == self.dialect.delimiter).then_some(cells)
    }

    /// Whether a row is no record at all: empty, a comment, a rule, the header again, or a title where titles are.
    fn is_filler(&self, row: &[u8]) -> bool {
        let is_title = || row.iter().any(u8::is_ascii_alphabetic) && !is_record(row);
        is_decoration(row) || row == without_ending(&self.header) || (self.has_titles && is_title())
    }

    /// Whether a long row is two, as when a file without a final line break had another appended.
    fn is_two_rows(&self, row: &[u8]) -> bool {
        self.width > 1 && self.dialect.fields(row).count() + 1 >= 2 * self.width && !is_comment(row) && {
            let runs = row.split(|&byte| !cells::is_cell(byte));
            runs.map(|run| run.len() / 81).sum::<usize>() > 1 + usize::from(self.label.is_some())
        }
    }

    fn read_puzzle(&self, row: &[u8]) -> Reading {
        let fields: Vec<&[u8]> = self.dialect.fields(row).collect();
        match self.read_span(&fields, self.puzzle) {
            Ok(grid) if grid.clue_count() == 81 && self.lacks_label(&fields) => Err(Damage::OnlyLabel.into()),
            Err(fault) if self.may_wander => self.read_elsewhere(&fields).unwrap_or(Err(fault)),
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

    fn read_label(&self, row: &[u8], span: Span) -> Reading {
        let plain = self.plain_field(row, span).and_then(Grid::from_plain);
        plain.map_or_else(|| self.read_span(&self.dialect.fields(row).collect::<Vec<_>>(), span), Ok)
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

/// Whether a field is `width` cells. An empty field is one blank.
fn is_group(field: &[u8], width: usize) -> bool {
    field.len().max(1) == width && field.iter().all(|&byte| cells::is_cell(byte))
}

fn join_groups(groups: &[&[u8]], width: usize) -> Option<Grid> {
    let cells = groups.iter().flat_map(|&group| if group.is_empty() { b"." } else { group }).copied();
    groups.iter().all(|group| is_group(group, width)).then(|| cells::grid_of(cells))?
}

/// Whether a line is empty, a comment, a rule, or a table's empty row.
fn is_decoration(row: &[u8]) -> bool {
    let is_rule = row.iter().all(|byte| byte.is_ascii_whitespace() || b"-=+*_~`|:,;\"".contains(byte));
    (is_rule && cells::whole_grid(row).is_none()) || is_comment(row)
}

/// Whether a line is what `solve` writes in place of a solution.
fn is_status_word(row: &[u8]) -> bool {
    [Status::Unsolvable, Status::Invalid, Status::GaveUp]
        .iter()
        .any(|status| row.trim_ascii() == status.name().as_bytes())
}
