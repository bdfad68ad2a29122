//! Reading the rows of a table.

use super::Delimited;
use crate::answer::lines::{lines, without_ending};
use crate::answer::{Content, Notation, Value, has_marks, strict};
use crate::dataset::columns::{Batch, ColumnProfile, Roles};
use crate::dataset::error::ReadError;
use crate::dataset::formats::blocks::{Extent, RowReader};

/// What the quick path does with one field.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum QuickStep {
    Puzzle,
    Label,
    Skip,
    /// Skip it only if it is empty.
    Vacant,
}

impl RowReader for Delimited {
    fn roles(&self) -> &Roles {
        &self.roles
    }

    fn may_span_lines(&self, text: &[u8]) -> bool {
        memchr::memchr(b'"', text).is_some()
    }

    fn row_length(&self, text: &[u8], ends_input: bool) -> Option<usize> {
        self.dialect.row_extent(text, ends_input).map(|row| row.bytes as usize)
    }

    #[inline(always)]
    fn read_row(
        &self,
        text: &[u8],
        ends_input: bool,
        line: u64,
        batch: &mut Batch,
    ) -> Result<Option<Extent>, ReadError> {
        if let Some(length) = self.read_plain_row(text, line, batch) {
            return Ok(Some(Extent { bytes: length as u64, lines: 1 }));
        }
        let Some(extent) = self.dialect.row_extent(text, ends_input) else { return Ok(None) };
        self.read_any_row(without_ending(&text[..extent.bytes as usize]), line, batch)?;
        Ok(Some(extent))
    }

    fn has_plain_lines(&self) -> bool {
        self.steps == [QuickStep::Puzzle] && self.roles.notation.is_classic()
    }
}

impl Delimited {
    /// What the quick path is to do with each field, or no steps if it cannot read this table.
    pub(super) fn quick_steps(&self) -> Vec<QuickStep> {
        let roles = &self.roles;
        let step = |index: usize| match Some(index) {
            column if column == roles.puzzle => QuickStep::Puzzle,
            column if column == roles.label => QuickStep::Label,
            _ if roles.vacant.contains(&index) => QuickStep::Vacant,
            _ => QuickStep::Skip,
        };
        let is_in_every_row = [roles.puzzle, roles.label].into_iter().flatten().all(|column| column < self.width);
        let is_plain = is_in_every_row && roles.reads_plainly() && self.spans.iter().all(|span| span.fields == 1);
        if is_plain { (0..self.width).map(step).collect() } else { Vec::new() }
    }

    /// The common case, in one pass: no quotes, and a character for each cell. Returns the row's length.
    ///
    /// At the first surprise it gives up, and leaves the row to [`read_any_row`](Delimited::read_any_row).
    #[inline(always)]
    fn read_plain_row(&self, text: &[u8], line: u64, batch: &mut Batch) -> Option<usize> {
        let delimiter = self.dialect.delimiter;
        let notation = &self.roles.notation;
        if *self.steps.first()? != QuickStep::Puzzle && !text.first()?.is_ascii_alphanumeric() {
            return None;
        }
        let mut puzzle: &[u8] = &[];
        let mut label: &[u8] = &[];
        let mut rest = text;
        for (field, step) in (1..).zip(&self.steps) {
            let length = match step {
                QuickStep::Puzzle | QuickStep::Label => notation.cells(),
                QuickStep::Skip if is_plain_grid(rest, delimiter) => 81,
                QuickStep::Skip => field_length(rest, delimiter)?,
                QuickStep::Vacant => 0,
            };
            let (value, after) = rest.split_at_checked(length)?;
            match step {
                QuickStep::Puzzle => puzzle = value,
                QuickStep::Label => label = value,
                QuickStep::Skip | QuickStep::Vacant => {}
            }
            rest = match after {
                [b'\n', after @ ..] | [b'\r', b'\n', after @ ..] if field == self.width => after,
                _ if field == self.width => return None,
                [b' ', ..] if delimiter == b' ' => &after[after.iter().position(|&byte| byte != b' ')?..],
                [next, after @ ..] if *next == delimiter => after,
                _ => return None,
            };
        }
        batch.push_words(line, puzzle, label, notation).then_some(text.len() - rest.len())
    }

    /// The slow path, which reads any row. The row becomes one record, or is skipped as a title, a rule or a header.
    #[inline(never)]
    fn read_any_row(&self, row: &[u8], line: u64, batch: &mut Batch) -> Result<(), ReadError> {
        let roles = &self.roles;
        let notation = &roles.notation;
        // A line from HoDoKu has colons and spaces, so it is read before the row is split into fields.
        if let Some(found) = strict::hodoku(row, notation) {
            return roles.push_row(batch, line, &|column| {
                if Some(column) == roles.puzzle { found.clone().into() } else { Value::Null }
            });
        }
        let is_header = self.header.as_ref().is_some_and(|(_, header)| row == without_ending(header));
        if is_decoration(row, notation) || is_header || (self.has_titles && is_title(row, notation)) {
            batch.skipped.add_line(line, row, notation);
            return Ok(());
        }
        if self.joins_records(row) {
            return Err(
                ReadError::new("a quote joins lines that each have a puzzle; double any quote that is text").at(line)
            );
        }
        let row = strict::without_fractions(row, notation);
        let fields: Vec<&[u8]> = self.dialect.fields(&row).collect();
        let value_of = |column: usize| match self.spans[column].value(&fields, self.width, self.dialect, notation) {
            Value::Text(text) if Some(column) == roles.group => {
                Value::Text(String::from_utf8_lossy(&text).replace("\"\"", "\"").into_bytes().into())
            }
            value => value,
        };
        if fields.len() == self.width && !self.dialect.is_loose() {
            return roles.push_row(batch, line, &value_of);
        }
        match self.judge_irregular_row(&row, fields.len(), &value_of) {
            Irregular::ByColumns => roles.push_row(batch, line, &value_of),
            Irregular::OneText => roles.push_row(batch, line, &|column| match column {
                _ if Some(column) == roles.label => {
                    Value::from(&row[..]).answer_after_puzzle(notation).map_or(Value::Null, Value::from)
                }
                _ => Value::from(&row[..]),
            }),
            Irregular::Damaged(cause) => roles.push_row(batch, line, &|_| Value::damaged(&cause)),
        }
    }

    /// Whether a row starts and ends with lines that would each be a record, were it not for their quotes. A model may
    /// write anything, so the quotes around its answers are always believed.
    fn joins_records(&self, row: &[u8]) -> bool {
        let (Some(puzzle), None) = (self.roles.puzzle, self.roles.prediction) else { return false };
        let is_record = |line: &[u8]| {
            let fields = || line.split(|&byte| byte == self.dialect.delimiter);
            let is_grid = |field: &[u8]| strict::word(field, &self.roles.notation).is_some();
            fields().nth(self.spans[puzzle].first).is_some_and(is_grid) && fields().count() == self.width
        };
        self.width > 1 && lines(row).skip(1).last().is_some_and(is_record) && lines(row).take(1).all(is_record)
    }

    /// Whether a row of so many `fields` has the fields and the grids of two.
    fn is_two_rows(&self, row: &[u8], fields: usize) -> bool {
        let notation = &self.roles.notation;
        let grids =
            || row.split(|&byte| !notation.is_cell(byte)).map(|run| run.len() / notation.cells()).sum::<usize>();
        let grid_columns = self.count_columns(ColumnProfile::has_grids).max(1);
        fields > self.field_count() && fields + 1 >= 2 * self.width && grids() >= 2 * grid_columns
    }

    fn count_columns(&self, test: fn(&ColumnProfile) -> bool) -> usize {
        self.roles.columns.iter().filter(|column| test(column)).count()
    }

    /// How to read a row of so many `fields`, which may have moved.
    fn judge_irregular_row<'a>(
        &self,
        row: &'a [u8],
        fields: usize,
        value_of: &dyn Fn(usize) -> Value<'a>,
    ) -> Irregular {
        if self.is_two_rows(row, fields) {
            let cause = "two rows on one line; a line break was lost, perhaps where files were joined";
            return Irregular::Damaged(cause.to_owned());
        }
        let roles = &self.roles;
        let notation = &roles.notation;
        let content_of = |column: Option<usize>| column.map(|column| value_of(column).content(notation));
        let has_several_grids = self.count_columns(ColumnProfile::has_grids) > 1;
        // In a list, the words beside a grid may be any number.
        let is_list = self.header.is_none()
            && self.count_columns(ColumnProfile::holds_puzzles) <= 1
            && (self.dialect.is_loose() || !has_several_grids);
        let is_scored = roles.prediction.is_some();
        if !is_scored && matches!(content_of(roles.puzzle), Some(Content::Puzzle | Content::Damaged)) {
            let has_label_moved = content_of(roles.label).is_some_and(|content| !content.is_grid());
            return if is_list && has_label_moved { Irregular::OneText } else { Irregular::ByColumns };
        }
        if !is_scored && is_list {
            let is_lone_label =
                fields < self.width && has_several_grids && Value::from(row).content(notation) == Content::Complete;
            return if is_lone_label {
                Irregular::Damaged(Value::only_label().to_string())
            } else {
                Irregular::OneText
            };
        }
        // Among answers, a sentence is one, whatever its punctuation.
        if is_list && (fields != self.width || has_marks(row) || Value::from(row).has_words(notation)) {
            return Irregular::OneText;
        }
        // A row that is cut short before any grid lacks its puzzle, which says more.
        if fields == self.width || (fields < self.width && !Value::from(row).has_sound_grid(notation)) {
            return Irregular::ByColumns;
        }
        Irregular::Damaged(format!(
            "the row has {fields} fields where the others have {}, so its columns cannot be told apart",
            self.width
        ))
    }
}

/// How a row is read if its fields may have moved.
enum Irregular {
    ByColumns,
    /// Its grids are found in the whole row.
    OneText,
    Damaged(String),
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
pub(super) fn is_decoration(row: &[u8], notation: &Notation) -> bool {
    let is_punctuation = |byte: &u8| byte.is_ascii_whitespace() || b"|:,;)]}`".contains(byte);
    let is_stroke = |byte: &u8| b"-=+*_~".contains(byte);
    // A lone dash is a missing value.
    let has_long_stroke = || row.windows(2).any(|pair| pair.iter().all(is_stroke));
    // At 9x9, 81 dashes are the empty grid. A board of another size has a clue.
    let is_grid = || notation.is_classic() && strict::whole(row, notation).is_some();
    let is_rule = row.iter().all(|byte| is_punctuation(byte) || is_stroke(byte)) && has_long_stroke() && !is_grid();
    row.iter().all(is_punctuation) || is_rule || strict::is_comment(row, notation)
}

pub(super) fn is_title(row: &[u8], notation: &Notation) -> bool {
    row.iter().any(u8::is_ascii_alphabetic) && Value::from(row).content(notation) == Content::Words
}
