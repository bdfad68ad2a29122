//! Reading the rows of a table.

use super::dialect::{Dialect, NO_DELIMITER};
use super::span::Span;
use crate::answer::has_marks;
use crate::dataset::error::Refusal;
use crate::dataset::plan::decision::{Decision, Format};
use crate::dataset::plan::roles::Roles;
use crate::dataset::records::batch::Batch;
use crate::dataset::records::blocks::{Extent, Rows};
use crate::dataset::records::summary::Skips;
use crate::dataset::records::text::candidates;
use crate::dataset::records::text::cells::{self, without_fractions};
use crate::dataset::records::text::lines::without_ending;
use crate::dataset::records::text::row::is_comment;
use crate::dataset::records::value::{Kind, Notation, Value};
use crate::fault::Damage;
use crate::puzzle::Puzzle;
use crate::sized::{Board, Symbols};

/// How the rows of one input are laid out.
#[derive(Clone, Debug)]
pub struct Table {
    pub(super) dialect: Dialect,
    /// One for each column of `roles`.
    pub(super) spans: Vec<Span>,
    pub roles: Roles,
    /// The usual number of fields in a row.
    pub(super) width: usize,
    /// The header row with its ending, and its line.
    pub header: Option<(u64, Vec<u8>)>,
    /// Where the first record starts.
    pub start: Extent,
    /// The titles and comments before the first record.
    pub titles: Skips,
    /// Whether it has only a header.
    pub is_empty: bool,
    /// A list that opens with a title may have more of them between its puzzles.
    pub(super) has_titles: bool,
    /// Whether a row with more or fewer fields than usual is read as one text. It is not if a grid from another column
    /// could then be taken for the wanted one.
    pub(super) falls_back_to_text: bool,
    pub(super) predictions: bool,
    /// What the quick path does with each field. Empty if it cannot read this table.
    pub(super) steps: Vec<Step>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Step {
    Puzzle,
    Label,
    Skip,
    /// Skip it only if it is too short to hold a grid.
    Watch,
}

impl Rows for Table {
    fn may_span_lines(&self, text: &[u8]) -> bool {
        self.dialect.is_pasted || memchr::memchr(b'"', text).is_some()
    }

    fn row_length(&self, text: &[u8], ends_input: bool) -> Option<usize> {
        self.dialect.row_extent(text, ends_input).map(|row| row.bytes as usize)
    }

    #[inline(always)]
    fn read_row(&self, text: &[u8], ends_input: bool, line: u64, batch: &mut Batch) -> Result<Option<Extent>, Refusal> {
        let plain = match &self.roles.notation.symbols {
            None => self.read_plain_row(text, batch).inspect(|_| batch.lines.push(line)),
            Some(symbols) => self.read_plain_boards(text, *symbols, line, batch),
        };
        if let Some(length) = plain {
            return Ok(Some(Extent { bytes: length as u64, lines: 1 }));
        }
        batch.retract();
        let Some(extent) = self.dialect.row_extent(text, ends_input) else { return Ok(None) };
        self.read_any_row(without_ending(&text[..extent.bytes as usize]), line, batch)?;
        Ok(Some(extent))
    }

    fn has_labels(&self) -> bool {
        self.roles.label.is_some()
    }

    fn has_plain_lines(&self) -> bool {
        self.width == 1 && self.steps.first() == Some(&Step::Puzzle) && self.roles.notation.symbols.is_none()
    }
}

impl Table {
    pub fn decision(&self) -> Decision {
        let delimiter = Some(self.dialect.delimiter).filter(|&delimiter| delimiter != NO_DELIMITER);
        let header_line = self.header.as_ref().map(|&(line, _)| line);
        let format = if delimiter.is_some() || header_line.is_some() { Format::Table } else { Format::Lines };
        Decision { delimiter, header_line, ..self.roles.decision(format) }
    }

    /// What the quick path is to do with each field, or no steps if it cannot read this table.
    pub(super) fn plain_steps(&self) -> Vec<Step> {
        let step = |index: usize| match index {
            _ if index == self.roles.puzzle => Step::Puzzle,
            _ if Some(index) == self.roles.label => Step::Label,
            _ if self.roles.watches(index) => Step::Watch,
            _ => Step::Skip,
        };
        let is_in_every_row = self.roles.puzzle.max(self.roles.label.unwrap_or(0)) < self.width;
        let is_plain = is_in_every_row && self.roles.reads_plainly() && self.spans.iter().all(|span| span.fields == 1);
        (0..self.spans.len()).filter(|_| is_plain).map(step).collect()
    }

    /// The common case, in one pass: no quotes, and grids of digits and dots. Returns the row's length.
    ///
    /// At the first surprise it gives up, and leaves the row to [`read_any_row`](Table::read_any_row).
    #[inline(always)]
    fn read_plain_row(&self, text: &[u8], batch: &mut Batch) -> Option<usize> {
        let delimiter = self.dialect.delimiter;
        if *self.steps.first()? != Step::Puzzle && !text.first()?.is_ascii_alphanumeric() {
            return None;
        }
        let mut rest = text;
        for (field, step) in (1..).zip(&self.steps) {
            let length = match step {
                Step::Puzzle => batch.puzzles.push_plain(rest.first_chunk()?).map(|_| 81)?,
                Step::Label => batch.labels.push_plain(rest.first_chunk()?).map(|_| 81)?,
                Step::Skip if is_plain_grid(rest, delimiter) => 81,
                Step::Skip => field_length(rest, delimiter)?,
                Step::Watch => field_length(rest, delimiter).filter(|&length| length < 81)?,
            };
            rest = match rest[length..] {
                [b'\n', ..] if field == self.width => return Some(text.len() - rest.len() + length + 1),
                [b'\r', b'\n', ..] if field == self.width => return Some(text.len() - rest.len() + length + 2),
                [b' ', ..] if delimiter == b' ' => {
                    &rest[length + rest[length..].iter().position(|&byte| byte != b' ')?..]
                }
                [next, ..] if next == delimiter && next != b'\n' => &rest[length + 1..],
                _ => return None,
            };
        }
        None
    }

    /// [`read_plain_row`](Table::read_plain_row) for another size than 9x9, whose boards are each one word.
    #[inline(never)]
    fn read_plain_boards(&self, text: &[u8], symbols: Symbols, line: u64, batch: &mut Batch) -> Option<usize> {
        let length = memchr::memchr2(b'\n', b'"', text).filter(|&end| text[end] == b'\n')? + 1;
        let row = without_ending(&text[..length]);
        if self.steps.is_empty()
            || memchr::memchr2(b'\r', b'#', row).is_some()
            || row.starts_with(b"//")
            || is_decoration(row)
        {
            return None;
        }
        let mut ends = memchr::memchr_iter(self.dialect.delimiter, row).chain([row.len()]);
        let mut start = 0;
        let mut puzzle = None;
        let mut label = None;
        for step in &self.steps {
            let end = ends.next()?;
            let field = &row[start..end];
            match step {
                Step::Puzzle => puzzle = Some(Board::from_word(field, symbols)?),
                Step::Label => label = Some(Board::from_word(field, symbols)?),
                Step::Watch if field.len() >= symbols.size().cells() => return None,
                Step::Watch | Step::Skip => {}
            }
            start = end + 1;
        }
        let puzzle = puzzle.filter(|_| ends.next().is_none())?;
        batch.push(line, puzzle.into_reading(), label.map(Board::into_reading));
        Some(length)
    }

    /// The slow path, which reads any row. The row becomes one record, or is skipped as a title, a rule or a header.
    #[inline(never)]
    fn read_any_row(&self, row: &[u8], line: u64, batch: &mut Batch) -> Result<(), Refusal> {
        let nothing_watched = std::iter::empty::<(_, fn() -> String)>();
        let is_header = self.header.as_ref().is_some_and(|(_, header)| row == without_ending(header));
        // A line from HoDoKu has colons and spaces, so it is read before the row is split into fields.
        if let Some(whole) = candidates::hodoku(row).filter(|_| !self.predictions).map(Value::Cells) {
            return self.roles.push(batch, line, [&whole, &Value::Null], nothing_watched);
        }
        if is_decoration(row) || is_header || (self.has_titles && is_title(row, &self.roles.notation)) {
            batch.skipped.add_line(line, row);
            return Ok(());
        }
        // A model's answer is long, and is read with its own rule for fractions.
        let row = if self.predictions && row.contains(&b'\n') { row.into() } else { without_fractions(row) };
        let fields: Vec<&[u8]> = self.dialect.fields(&row).collect();
        let value_of = |column: usize| {
            self.spans[column]
                .value(&fields, self.width, self.dialect.delimiter == b' ')
                .with_notation(&self.roles.notation)
        };
        let is_irregular = fields.len() != self.width || self.dialect.is_loose();
        // In a list of answers, a sentence is one answer, whatever its punctuation.
        if self.predictions
            && self.falls_back_to_text
            && is_irregular
            && (has_marks(&row) || self.whole(&row).has_words())
        {
            let puzzle = if self.roles.label.is_some() { value_of(self.roles.puzzle) } else { self.whole(&row) };
            return self.roles.push(batch, line, [&puzzle, &self.whole(&row)], nothing_watched);
        }
        match is_irregular.then(|| self.read_irregular_row(&row, &fields, &value_of(self.roles.puzzle))).flatten() {
            Some([puzzle, label]) => self.roles.push(batch, line, [&puzzle, &label], nothing_watched),
            None => self.roles.push_row(batch, line, value_of),
        }
    }

    /// A whole row as one value.
    fn whole<'a>(&self, row: &'a [u8]) -> Value<'a> {
        Value::from(row).with_notation(&self.roles.notation)
    }

    /// The puzzle and the label of a row whose fields may have moved. `in_place` is the value in the puzzle's usual
    /// field.
    ///
    /// Returns `None` if the row is to be read by its columns after all. Otherwise the grids are found in the row as
    /// one text, or both values are damaged if that could take the wrong grid.
    fn read_irregular_row<'a>(&self, row: &'a [u8], fields: &[&[u8]], in_place: &Value) -> Option<[Value<'a>; 2]> {
        let damaged = |damage: Damage| {
            Some([damage.clone(), damage].map(|damage| Value::Cells(cells::Found::new(Err(damage.into())))))
        };
        let grid_columns = self.roles.columns.iter().filter(|column| column.has_grids()).count();
        let runs = row.split(|&byte| !cells::is_cell(byte)).map(|run| run.len() / 81).sum::<usize>();
        if fields.len() + 1 >= 2 * self.width && fields.len() > self.width && runs >= 2 * grid_columns.max(1) {
            let whole = self.whole(row);
            if whole.grids().iter().filter(|found| found.has_blanks).count() > 1 {
                return damaged(Damage::Joined);
            }
        }
        let misfit = Damage::Fields { found: fields.len(), usual: self.width };
        let is_misfit = fields.len() != self.width;
        let is_in_place = match in_place.kind() {
            _ if self.predictions => !is_misfit && in_place.kind().is_grid(),
            Kind::Puzzle | Kind::Damaged => true,
            kind => !is_misfit && kind == Kind::Complete,
        };
        if is_in_place {
            // Only the label may have moved.
            let label = self
                .roles
                .label
                .map(|label| self.spans[label].value(fields, self.width, true).with_notation(&self.roles.notation));
            let has_moved = label.is_some_and(|label| !label.kind().is_grid()) && in_place.kind() == Kind::Puzzle;
            if !(has_moved && self.falls_back_to_text && is_misfit) {
                return None;
            }
        } else if !self.falls_back_to_text {
            return if is_misfit && (self.predictions || in_place.kind() == Kind::Complete) {
                damaged(misfit)
            } else {
                None
            };
        }
        let (puzzles, answers): (Vec<_>, Vec<_>) =
            self.whole(row).grids().into_iter().partition(|found| found.has_blanks);
        let puzzles: Vec<_> = puzzles.into_iter().map(Value::Cells).collect();
        let answers: Vec<_> = answers.into_iter().map(Value::Cells).collect();
        match (puzzles.is_empty(), answers.is_empty()) {
            (true, false) if grid_columns > 1 && self.predictions => Some([Value::Null, Value::List(answers)]),
            (true, false) if grid_columns > 1 => damaged(Damage::OnlyLabel),
            (true, true) if fields.len() > self.width => Some([self.whole(row), Value::Null]),
            (true, true) => None,
            _ if grid_columns <= 1 => Some([self.whole(row), Value::Null]),
            _ => Some([Value::List(puzzles), Value::List(answers)]),
        }
    }
}

/// Whether `rest` starts with 81 bytes that end no field, as an unread label does. This is quicker than a search.
#[inline(always)]
fn is_plain_grid(rest: &[u8], delimiter: u8) -> bool {
    rest.first_chunk::<82>().is_some_and(|[cells @ .., last, end]| {
        let is_odd = |byte: u8| u8::from(byte.wrapping_sub(b'.') > b'9' - b'.');
        (*end == delimiter || *end < b' ') && cells.iter().fold(is_odd(*last), |odd, &byte| odd | is_odd(byte)) == 0
    })
}

/// Where the first field of `rest` ends, or has a quote or a tab that the quick path cannot read.
#[inline(always)]
fn field_length(rest: &[u8], delimiter: u8) -> Option<usize> {
    rest.iter().position(|&byte| (byte == delimiter) | (byte == b'"') | (byte < b' '))
}

/// Whether a line is empty, a comment, a rule, a table's empty row, or the end of a list literal.
pub(super) fn is_decoration(row: &[u8]) -> bool {
    let is_punctuation = |byte: &u8| byte.is_ascii_whitespace() || b"|:,;)]}`".contains(byte);
    let is_stroke = |byte: &u8| b"-=+*_~".contains(byte);
    // A lone dash is a missing value.
    let has_rule = || row.windows(2).any(|pair| pair.iter().all(is_stroke)) && cells::whole_grid(row).is_none();
    // A rule has only strokes and punctuation. A board of another size has a clue, so it is never taken for one.
    let is_rule = row.iter().all(|byte| is_punctuation(byte) || is_stroke(byte)) && has_rule();
    row.iter().all(is_punctuation) || is_rule || is_comment(row)
}

pub(super) fn is_title(row: &[u8], notation: &Notation) -> bool {
    row.iter().any(u8::is_ascii_alphabetic) && Value::from(row).with_notation(notation).kind() == Kind::Words
}
