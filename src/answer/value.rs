//! The one classifier: what a line, a field or a list is, whichever format it comes from.

use std::borrow::Cow;

use super::block::grids_in;
use super::found::{Cells, Found, Reading};
use super::notation::{Notation, Token};
use super::prediction::Answer;
use super::reasoning::opens_reasoning;
use super::strict::{self, STUB_CELLS};
use crate::puzzle::Fault;

/// What one column holds in one row.
#[derive(Clone, Debug, Default)]
pub(crate) enum Value<'a> {
    #[default]
    Null,
    Number(f64),
    Text(Cow<'a, [u8]>),
    /// A grid whose cells were stored separately: as a list of numbers, or with a field for each.
    Cells(Box<Found>),
    List(Vec<Value<'a>>),
}

/// What a value is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Content {
    /// Nothing, or a word that stands for nothing, such as `N/A` or `unsolvable`.
    Empty,
    Number,
    /// Text or a list with no grid in it.
    Words,
    /// A grid with blanks, perhaps among others.
    Puzzle,
    Complete,
    /// Only the remains of a grid.
    Damaged,
}

impl Content {
    pub fn is_grid(self) -> bool {
        matches!(self, Content::Puzzle | Content::Complete | Content::Damaged)
    }
}

impl<'a> From<&'a [u8]> for Value<'a> {
    fn from(text: &'a [u8]) -> Value<'a> {
        Value::Text(Cow::Borrowed(text))
    }
}

impl From<Found> for Value<'_> {
    fn from(found: Found) -> Self {
        Value::Cells(Box::new(found))
    }
}

impl<'a> Value<'a> {
    /// A list, or the grid that it spells: all its cells, or its rows.
    pub fn list(items: Vec<Value<'a>>, notation: &Notation) -> Value<'a> {
        spelt_grid(&items, notation).map_or(Value::List(items), Value::from)
    }

    /// A value that stands for a damaged row.
    pub fn damaged(cause: impl ToString) -> Value<'a> {
        Found::from(Err(Fault::Other(cause.to_string()))).into()
    }

    pub fn text(&self) -> Option<&[u8]> {
        if let Value::Text(text) = self { Some(text) } else { None }
    }

    /// Whether it is a prompt that ends inside some reasoning.
    pub fn opens_reasoning(&self) -> bool {
        match self {
            Value::List(items) => items.last().is_some_and(Value::opens_reasoning),
            value => value.text().is_some_and(opens_reasoning),
        }
    }

    /// Every grid and near miss in the value, in order.
    pub fn grids(&self, notation: &Notation) -> Vec<Found> {
        match self {
            Value::Null | Value::Number(_) => Vec::new(),
            Value::Text(text) => grids_of_text(text.trim_ascii(), notation),
            Value::Cells(found) => vec![(**found).clone()],
            Value::List(items) => items.iter().flat_map(|item| item.grids(notation)).collect(),
        }
    }

    pub fn has_sound_grid(&self, notation: &Notation) -> bool {
        self.grids(notation).iter().any(|found| found.reading.is_ok())
    }

    pub fn content(&self, notation: &Notation) -> Content {
        self.content_given(&self.grids(notation))
    }

    pub fn content_given(&self, grids: &[Found]) -> Content {
        if grids.iter().any(Found::is_puzzle) {
            return Content::Puzzle;
        }
        if !grids.is_empty() {
            return if grids.iter().any(|found| found.reading.is_ok()) { Content::Complete } else { Content::Damaged };
        }
        match self {
            Value::Text(text) if is_placeholder(text) => Content::Empty,
            Value::Text(text) if is_number(text) => Content::Number,
            Value::Number(_) => Content::Number,
            Value::List(items) if items.is_empty() => Content::Empty,
            Value::Null => Content::Empty,
            _ => Content::Words,
        }
    }

    /// Whether the value has words, among which a grid may be only an example.
    pub fn has_words(&self, notation: &Notation) -> bool {
        match self {
            Value::Text(text) => text.iter().any(|&byte| notation.is_letter(byte)),
            Value::List(items) => items.iter().any(|item| item.has_words(notation)),
            _ => false,
        }
    }

    /// Reads the value as a puzzle: its last grid with blanks, since examples come first. An empty one is only a
    /// template for the answer, unless there is no other.
    ///
    /// Several puzzles with no words between them are damage. Without any blanks, a damaged first grid is taken, or
    /// else the last grid. With `needs_blanks`, a complete grid among words is no puzzle.
    ///
    /// A text that `is_prompt` cannot hold its own answer, so a puzzle that it solves is an example wherever it lies.
    pub fn puzzle(self, needs_blanks: bool, is_prompt: bool, notation: &Notation) -> Reading {
        if let Value::Cells(found) = self {
            return found.reading;
        }
        if let Some(board) = self.text().and_then(|text| strict::word(text, notation)) {
            return Ok(board);
        }
        let mut grids = self.grids(notation);
        let puzzles = grids.iter().filter(|found| found.is_puzzle()).count();
        if puzzles > 1 && !self.has_words(notation) {
            return Err(Fault::Other(format!("{puzzles} puzzles in one record; give each a row of its own")));
        }
        let is_template = |found: &Found| found.board().is_some_and(|board| board.clue_count() == 0);
        let has_clues = |found: &Found| found.has_blanks && !is_template(found);
        let asked = if is_prompt { last_unsolved(&grids, has_clues) } else { None };
        let last_with_clues = asked.or_else(|| grids.iter().rposition(has_clues));
        if let Some(last) = last_with_clues.or_else(|| grids.iter().rposition(is_template)) {
            return grids.swap_remove(last).reading;
        }
        if grids.len() > 1 && grids[0].reading.is_err() {
            return grids.swap_remove(0).reading;
        }
        match grids.pop() {
            Some(last) if last.reading.is_ok() && needs_blanks && self.has_words(notation) => Err(Value::only_label()),
            last => last.unwrap_or_else(|| self.damage(notation)).reading,
        }
    }

    /// The fault of a record that has a solution, and no puzzle.
    pub fn only_label() -> Fault {
        Fault::Other(
            "the puzzle is missing: the only grid here is complete, so it is taken for the solution".to_owned(),
        )
    }

    /// What a model answered. Of several turns or parts, only the last counts.
    pub fn prediction(&self, tag: Option<&str>, notation: &Notation) -> Answer {
        match self {
            Value::Text(text) if is_placeholder(text) => self.damage(notation).into(),
            Value::Text(text) => Answer::find(text, tag, notation),
            Value::List(items) => items.last().unwrap_or(&Value::Null).prediction(tag, notation),
            _ => self.last_grid(notation).into(),
        }
    }

    /// Reads the value as a label, which is its last grid.
    pub fn last_grid(&self, notation: &Notation) -> Found {
        self.grids(notation).pop().unwrap_or_else(|| self.damage(notation))
    }

    /// The label in a value that holds the puzzle too.
    pub fn answer_after_puzzle(&self, notation: &Notation) -> Option<Found> {
        let mut grids = self.grids(notation);
        grids.pop().filter(|last| !last.has_blanks && grids.iter().any(|found| found.has_blanks))
    }

    /// Why a value without a grid has none.
    fn damage(&self, notation: &Notation) -> Found {
        match self {
            Value::Text(text) => strict::diagnose(text, notation),
            Value::Number(number) => strict::diagnose(format!("{number:e}").replace("e0", "").as_bytes(), notation),
            Value::List(items) => match items.last() {
                Some(last @ Value::Text(_)) => last.damage(notation),
                Some(_) => Found::of_cells(&Cells { tokens: vec![Token::Blank; items.len()], stray: None }, notation),
                None => Err(Fault::Missing).into(),
            },
            Value::Null | Value::Cells(_) => Err(Fault::Missing).into(),
        }
    }

    /// Whether an item is small enough to be meant as a cell.
    fn is_cell_sized(&self) -> bool {
        matches!(self, Value::Null | Value::Number(_)) || self.text().is_some_and(|text| text.len() <= "null".len())
    }
}

/// The index of the last grid that `is_puzzle`, and that the next complete grid does not solve.
fn last_unsolved(grids: &[Found], is_puzzle: impl Fn(&Found) -> bool) -> Option<usize> {
    let mut solution = None;
    for (index, found) in grids.iter().enumerate().rev() {
        if !found.has_blanks {
            solution = found.board();
        }
        let is_solved = solution.zip(found.board()).is_some_and(|(solution, puzzle)| solution.solves(puzzle));
        if is_puzzle(found) && !is_solved {
            return Some(index);
        }
    }
    None
}

fn grids_of_text(text: &[u8], notation: &Notation) -> Vec<Found> {
    if let Some(board) = strict::whole(text, notation) {
        return vec![Ok(board).into()];
    }
    if text.len() > notation.cells()
        && let Some(found) = strict::candidates(text, notation)
    {
        return vec![found];
    }
    let found = if text.len() >= notation.half_grid() { grids_in(text, notation) } else { Vec::new() };
    let is_readable = found.iter().any(|found| found.reading.is_ok());
    // A word in bold type, or before a full stop, may be a grid. A bare word with one cell too many is not.
    let is_bare = !text.starts_with(b"*") && !text.starts_with(b"_");
    if (is_bare || !is_readable) && strict::is_near_miss(text, notation) {
        // A note may follow a grid without a space.
        let before_note = text.split(|&byte| byte == b'#').next().unwrap_or(text);
        return match strict::whole(before_note, notation) {
            Some(board) => vec![Ok(board).into()],
            None => vec![strict::diagnose(text, notation)],
        };
    }
    found
}

/// The grid that a list of cells or of rows is, or comes close to.
fn spelt_grid(items: &[Value], notation: &Notation) -> Option<Found> {
    if items.len() >= notation.half_grid() && items.iter().all(Value::is_cell_sized) {
        return Some(grid_of_items(items.iter(), notation));
    }
    let row_length = |item: &Value| match item {
        Value::List(cells) => cells.iter().all(Value::is_cell_sized).then_some(cells.len()),
        Value::Text(text) if text.len() < 8 * notation.side => {
            (text.iter().filter(|&&byte| notation.is_letter(byte)).count() <= 1).then(|| notation.tokens(text).count())
        }
        _ => None,
    };
    let lengths: Vec<usize> = items.iter().map(row_length).collect::<Option<_>>()?;
    let cells: usize = lengths.iter().sum();
    let side = notation.side;
    if cells < notation.half_grid() || !lengths.iter().all(|length| (notation.half_row()..2 * side).contains(length)) {
        return None;
    }
    let cause = match lengths.iter().position(|&length| length != side) {
        Some(row) => format!("row {} has {} cells, {side} expected", row + 1, lengths[row]),
        None if items.len() != side => format!("{} rows found, {side} expected", items.len()),
        None if items.iter().all(|item| item.text().is_some()) => {
            let tokens = items.iter().filter_map(Value::text).flat_map(|row| notation.tokens(row));
            return Some(Found::of_cells(&tokens.collect(), notation));
        }
        None => {
            let rows = items.iter().map(|row| if let Value::List(cells) = row { &cells[..] } else { &[] });
            return Some(grid_of_items(rows.flatten(), notation));
        }
    };
    Some(Err(Fault::Mistyped { cause, cells }).into())
}

/// The grid of some items that are a cell each.
fn grid_of_items<'v, 'a: 'v>(items: impl Iterator<Item = &'v Value<'a>> + Clone, notation: &Notation) -> Found {
    let offset = notation.offset as f64;
    let mut numbers = Vec::with_capacity(notation.cells());
    for item in items.clone() {
        match item {
            Value::Number(number) => numbers.push(*number),
            Value::Null => numbers.push(offset),
            _ => {
                let token = |item: &'v Value<'a>| match item {
                    Value::Number(number) => (notation.number(number - offset), &b"a number"[..]),
                    item => (notation.item(item.text().unwrap_or_default()), item.text().unwrap_or_default()),
                };
                return Found::of_cells(&items.map(token).collect(), notation);
            }
        }
    }
    Found::of_numbers(&numbers, notation)
}

/// Whether `text` is nothing, or what programs write where a value is lacking.
pub(crate) fn is_placeholder(text: &[u8]) -> bool {
    const WORDS: [&str; 13] =
        ["", "-", "?", "\\N", "<NA>", "N/A", "NA", "NaN", "None", "null", "error", "failed", "timeout"];
    let text = text.trim_ascii();
    WORDS.iter().any(|word| text.eq_ignore_ascii_case(word.as_bytes()))
        || strict::status(text).is_some()
        || strict::is_spreadsheet_error(text)
}

fn is_number(text: &[u8]) -> bool {
    let text = text.trim_ascii();
    let is_numeral = |byte: &u8| byte.is_ascii_digit() || b".,+-eE%".contains(byte);
    (text.len() < STUB_CELLS && text.iter().all(is_numeral) && text.iter().any(u8::is_ascii_digit))
        || text.eq_ignore_ascii_case(b"true")
        || text.eq_ignore_ascii_case(b"false")
}
