//! Reading the rows of a table.

use super::Delimited;
use crate::answer::lines::without_ending;
use crate::answer::{Content, Notation, Value, has_marks, strict};
use crate::dataset::columns::{Batch, Roles};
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
        let is_in_every_row = roles.puzzle.max(roles.label) < Some(self.width);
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

    /// How to read a row of so many `fields`, which may have moved.
    fn judge_irregular_row<'a>(
        &self,
        row: &'a [u8],
        fields: usize,
        value_of: &dyn Fn(usize) -> Value<'a>,
    ) -> Irregular {
        let roles = &self.roles;
        let notation = &roles.notation;
        let holds_puzzle = |column| matches!(value_of(column).content(notation), Content::Puzzle | Content::Damaged);
        let puzzle_columns = roles.columns.iter().filter(|column| column.holds_puzzles()).count();
        let puzzles =
            || row.split(|&byte| !notation.is_cell(byte)).map(|run| run.len() / notation.cells()).sum::<usize>();
        let grid_columns = roles.columns.iter().filter(|column| column.has_grids()).count();
        if fields > self.width && fields + 1 >= 2 * self.width && puzzles() >= 2 * grid_columns.max(1) {
            return Irregular::Damaged(
                "two rows on one line; a line break was lost, perhaps where files were joined".to_owned(),
            );
        }
        // In a list, the words beside a grid may be any number. Among answers, a sentence is one, whatever its punctuation.
        let is_list = self.header.is_none() && puzzle_columns <= 1 && (self.dialect.is_loose() || grid_columns <= 1);
        if roles.prediction.is_some() {
            let is_sentence = has_marks(row) || Value::from(row).has_words(notation);
            if is_list && (is_sentence || fields != self.width) {
                return Irregular::OneText;
            }
        } else if roles.puzzle.is_some_and(holds_puzzle) {
            let has_label_moved = roles.label.is_some_and(|label| !value_of(label).content(notation).is_grid());
            return if is_list && has_label_moved { Irregular::OneText } else { Irregular::ByColumns };
        } else if is_list {
            let is_lone_label =
                fields < self.width && grid_columns > 1 && Value::from(row).content(notation) == Content::Complete;
            return if is_lone_label {
                Irregular::Damaged(Value::only_label().to_string())
            } else {
                Irregular::OneText
            };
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
    let has_rule = || {
        row.windows(2).any(|pair| pair.iter().all(is_stroke))
            && strict::whole(row, notation).filter(|_| notation.is_classic()).is_none()
    };
    // A rule has only strokes and punctuation. A board of another size has a clue, so it is never taken for one.
    let is_rule = row.iter().all(|byte| is_punctuation(byte) || is_stroke(byte)) && has_rule();
    row.iter().all(is_punctuation) || is_rule || strict::is_comment(row, notation)
}

pub(super) fn is_title(row: &[u8], notation: &Notation) -> bool {
    row.iter().any(u8::is_ascii_alphabetic) && Value::from(row).content(notation) == Content::Words
}
