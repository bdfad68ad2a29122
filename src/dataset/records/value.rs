//! The one classifier: what a line, a field or a list is, whichever format it comes from.

use std::borrow::Cow;

use crate::answer::{Answer, Cell, cells_of_line, opens_reasoning};
use crate::dataset::records::text::cells::{self, Found, NEAR_MISS_CELLS, NEAR_MISS_ROW_CELLS, OTHER_SIDES};
use crate::dataset::records::text::row::is_spreadsheet_error;
use crate::dataset::records::text::{boards, find};
use crate::fault::{Damage, Reading, excerpt};
use crate::grid::Grid;
use crate::sized::Symbols;

/// How the cells of an input are written.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Notation {
    /// Subtracted from every number in a list.
    pub offset: i64,
    /// Present if the puzzles are not 9x9.
    pub symbols: Option<Symbols>,
}

/// What one column holds in one row.
#[derive(Clone, Debug, Default)]
pub(crate) enum Value<'a> {
    #[default]
    Null,
    Number(f64),
    Text(Cow<'a, [u8]>),
    /// Text in an input of another size than 9x9, which is long enough to hold a board.
    Sized(Cow<'a, [u8]>, Symbols),
    /// A grid whose cells were stored separately: as a list of numbers, or with a field for each.
    Cells(Found),
    List(Vec<Value<'a>>),
}

/// What a value is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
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

impl Kind {
    pub fn is_grid(self) -> bool {
        matches!(self, Kind::Puzzle | Kind::Complete | Kind::Damaged)
    }
}

impl<'a> From<&'a [u8]> for Value<'a> {
    fn from(text: &'a [u8]) -> Value<'a> {
        Value::Text(Cow::Borrowed(text))
    }
}

impl<'a> Value<'a> {
    /// The value as it is read in an input of some `notation`.
    #[inline]
    pub fn with_notation(self, notation: &Notation) -> Value<'a> {
        match (self, notation.symbols) {
            (Value::Text(text), Some(symbols)) if text.len() >= symbols.size().cells() => Value::Sized(text, symbols),
            (value, _) => value,
        }
    }

    /// A list, or the grid that it spells: all its cells, or its rows.
    pub fn list(mut items: Vec<Value<'a>>, notation: Notation) -> Value<'a> {
        for item in &mut items {
            if let Value::Number(number) = item {
                *number -= notation.offset as f64;
            }
        }
        let reading = notation.symbols.map_or_else(|| spelt_grid(&items), |symbols| spelt_board(&items, symbols));
        reading.map_or(Value::List(items), |reading| Value::Cells(Found::new(reading)))
    }

    pub fn text(&self) -> Option<&[u8]> {
        match self {
            Value::Text(text) | Value::Sized(text, _) => Some(text),
            _ => None,
        }
    }

    /// Whether it is a prompt that ends inside some reasoning.
    pub fn opens_reasoning(&self) -> bool {
        match self {
            Value::List(items) => items.last().is_some_and(Value::opens_reasoning),
            value => value.text().is_some_and(opens_reasoning),
        }
    }

    /// The grid of a value that is 81 digits and dots, as nearly all are.
    #[inline]
    fn plain_grid(&self) -> Option<Grid> {
        let Value::Text(text) = self else { return None };
        Grid::from_plain(text.as_ref().try_into().ok()?)
    }

    /// Every grid and near miss in the value, in order.
    pub fn grids(&self) -> Vec<Found> {
        match self {
            Value::Null | Value::Number(_) => Vec::new(),
            Value::Text(text) => find::grids(text.trim_ascii()),
            Value::Sized(text, symbols) => boards::in_text(text, *symbols),
            Value::Cells(found) => vec![found.clone()],
            Value::List(items) => items.iter().flat_map(Value::grids).collect(),
        }
    }

    pub fn has_sound_grid(&self) -> bool {
        self.grids().iter().any(Found::is_sound)
    }

    pub fn kind(&self) -> Kind {
        self.kind_given(&self.grids())
    }

    pub fn kind_given(&self, grids: &[Found]) -> Kind {
        match self {
            _ if grids.iter().any(Found::is_puzzle) => Kind::Puzzle,
            _ if grids.iter().any(Found::is_sound) => Kind::Complete,
            _ if !grids.is_empty() => Kind::Damaged,
            Value::Text(text) if is_placeholder(text) => Kind::Empty,
            Value::Text(text) if is_number(text) => Kind::Number,
            Value::Number(_) => Kind::Number,
            Value::List(items) if items.is_empty() => Kind::Empty,
            Value::Null => Kind::Empty,
            _ => Kind::Words,
        }
    }

    /// Whether the value has words, among which a grid may be only an example.
    pub fn has_words(&self) -> bool {
        match self {
            // Most values have no letter at all, which the largest byte shows quickly.
            Value::Text(text) if text.iter().copied().fold(0, u8::max) < b'A' => false,
            Value::Text(text) => text.iter().any(|&byte| byte.is_ascii_alphabetic() && !cells::is_cell(byte)),
            Value::Sized(text, symbols) => {
                text.iter().any(|&byte| byte.is_ascii_alphabetic() && symbols.digit(byte).is_none())
            }
            Value::List(items) => items.iter().any(Value::has_words),
            _ => false,
        }
    }

    /// Reads the value as a puzzle: its last grid with blanks, since examples come first.
    ///
    /// Several puzzles with no words between them are damage. Without any blanks, a damaged first grid is taken, or
    /// else the last grid. With `needs_blanks`, a complete grid among words is no puzzle.
    pub fn puzzle(&self, needs_blanks: bool) -> Reading {
        if let Some(grid) = self.plain_grid() {
            return Ok(grid);
        }
        if let Value::Cells(found) = self {
            return found.reading.clone();
        }
        let mut grids = self.grids();
        let puzzles = grids.iter().filter(|found| found.is_puzzle()).count();
        if puzzles > 1 && !self.has_words() {
            return Err(Damage::Several(puzzles).into());
        }
        match grids.iter().rposition(|found| found.has_blanks) {
            Some(last) => grids.swap_remove(last).reading,
            None if grids.len() > 1 && !grids[0].is_sound() => grids.swap_remove(0).reading,
            None => match grids.pop() {
                Some(last) if last.is_sound() && needs_blanks && self.has_words() => Err(Damage::OnlyLabel.into()),
                last => last.map_or_else(|| Err(self.damage().into()), |found| found.reading),
            },
        }
    }

    /// What a model answered. Of several turns or parts, only the last counts.
    pub fn prediction(&self, tag: Option<&str>) -> Answer {
        match self {
            Value::Text(text) if text.len() < NEAR_MISS_CELLS && tag.is_none() => Err(self.damage().into()).into(),
            Value::Text(text) => Answer::find(text, tag, Symbols::default()),
            Value::Sized(text, symbols) => Answer::find(text, tag, *symbols),
            Value::List(items) => items.last().unwrap_or(&Value::Null).prediction(tag),
            _ => self.label().into(),
        }
    }

    /// Reads the value as a label, which is its last grid.
    pub fn label(&self) -> Reading {
        if let Some(grid) = self.plain_grid() {
            return Ok(grid);
        }
        self.grids().pop().map_or_else(|| Err(self.damage().into()), |found| found.reading)
    }

    /// The label in a value that holds the puzzle too.
    pub fn answer_after_puzzle(&self) -> Option<Reading> {
        let mut grids = self.grids();
        grids
            .pop()
            .filter(|last| !last.has_blanks && grids.iter().any(|found| found.has_blanks))
            .map(|last| last.reading)
    }

    /// Why a value without a grid has none.
    fn damage(&self) -> Damage {
        match self {
            Value::Text(text) => cells::diagnose(text),
            Value::Sized(_, symbols) => boards::not_of_size(*symbols).into_damage(),
            Value::Number(number) => cells::diagnose(format!("{number:e}").replace("e0", "").as_bytes()),
            Value::List(items) => items.last().map_or(Damage::Missing, |last| match last {
                Value::Text(_) | Value::Sized(..) => last.damage(),
                _ => Damage::Length(items.len()),
            }),
            Value::Null | Value::Cells(_) => Damage::Missing,
        }
    }

    /// Reads an item of a list as a cell. If it is not one, the error has the text that the message shows.
    fn cell(&self) -> Result<u8, String> {
        match self {
            Value::Null => Ok(0),
            Value::Number(number) => cells::number_value(*number),
            Value::Text(text) => cells::item_value(text).ok_or_else(|| excerpt(text)),
            Value::Sized(..) | Value::Cells(_) | Value::List(_) => Err("a list".to_owned()),
        }
    }

    /// Whether an item is small enough to be meant as a cell.
    fn is_cell_sized(&self) -> bool {
        match self {
            Value::Null | Value::Number(_) => true,
            Value::Text(text) => text.len() <= "null".len(),
            Value::Sized(..) | Value::Cells(_) | Value::List(_) => false,
        }
    }

    /// The cells of an item that is a row: a list of cells, or a string of them.
    fn row(&self) -> Option<Vec<Result<u8, String>>> {
        match self {
            Value::List(items) => {
                items.iter().all(Value::is_cell_sized).then(|| items.iter().map(Value::cell).collect())
            }
            Value::Text(text) => {
                let marks = || cells::groups(text).flatten();
                let is_row =
                    marks().count() < NEAR_MISS_CELLS && marks().filter(|&&mark| !cells::is_cell(mark)).count() <= 1;
                is_row.then(|| marks().map(|mark| Value::from(std::slice::from_ref(mark)).cell()).collect())
            }
            _ => None,
        }
    }
}

/// The grid that a list of cells or of rows is, or comes close to.
fn spelt_grid(items: &[Value]) -> Option<Reading> {
    if items.len() >= NEAR_MISS_CELLS && items.iter().all(Value::is_cell_sized) {
        let side = items.len().isqrt();
        return Some(match items.len() {
            81 => cells::grid_of(items.iter().map(Value::cell)),
            count if count == side * side && OTHER_SIDES.contains(&side) => Err(Damage::OtherSize { side }.into()),
            count => Err(Damage::Length(count).into()),
        });
    }
    let rows: Vec<_> = items.iter().map(Value::row).collect::<Option<_>>()?;
    if OTHER_SIDES.contains(&rows.len()) && rows.iter().all(|row| row.len() == rows.len()) {
        return Some(Err(Damage::OtherSize { side: rows.len() }.into()));
    }
    let is_row = |row: &Vec<_>| (NEAR_MISS_ROW_CELLS..2 * 9).contains(&row.len());
    if rows.iter().map(Vec::len).sum::<usize>() < NEAR_MISS_CELLS || !rows.iter().all(is_row) {
        return None;
    }
    Some(match rows.iter().position(|row| row.len() != 9) {
        Some(row) => Err(Damage::ArrayRow { row: row + 1, cells: rows[row].len() }.into()),
        None if rows.len() != 9 => Err(Damage::ArrayRows(rows.len()).into()),
        None => cells::grid_of(rows.into_iter().flatten()),
    })
}

/// [`spelt_grid`] for another size than 9x9.
fn spelt_board(items: &[Value], symbols: Symbols) -> Option<Reading> {
    let size = symbols.size();
    let cell = |item: &Value| match item {
        Value::Null => Some(0),
        Value::Number(number) => boards::whole_value(*number),
        Value::Text(text) if text.trim_ascii().is_empty() => Some(0),
        Value::Text(text) => cells_of_line(text, symbols)
            .filter(|cells| cells.len() == 1)
            .map_or_else(|| cells::item_value(text).filter(|&value| value == 0), |cells| cells[0].value()),
        _ => None,
    };
    let row = |item: &Value| match item {
        Value::List(items) if items.iter().all(Value::is_cell_sized) => {
            Some(items.iter().map(cell).collect::<Vec<_>>())
        }
        Value::Text(text) => Some(cells_of_line(text, symbols)?.into_iter().map(Cell::value).collect()),
        _ => None,
    };
    if 2 * items.len() > size.cells() && items.iter().all(Value::is_cell_sized) {
        return Some(boards::of_values(items.iter().map(cell), symbols));
    }
    let rows: Vec<Vec<Option<u8>>> = items.iter().map(row).collect::<Option<_>>()?;
    let is_near_miss = 2 * rows.iter().map(Vec::len).sum::<usize>() > size.cells();
    is_near_miss.then(|| match rows.iter().all(|row| row.len() == size.side()) {
        true => boards::of_values(rows.into_iter().flatten(), symbols),
        false => Err(boards::not_of_size(symbols)),
    })
}

/// Whether `text` is nothing, or what programs write where a value is lacking.
pub(crate) fn is_placeholder(text: &[u8]) -> bool {
    const WORDS: [&str; 13] =
        ["", "-", "?", "\\N", "<NA>", "N/A", "NA", "NaN", "None", "null", "error", "failed", "timeout"];
    let text = text.trim_ascii();
    WORDS.iter().any(|word| text.eq_ignore_ascii_case(word.as_bytes()))
        || cells::status(text).is_some()
        || is_spreadsheet_error(text)
}

fn is_number(text: &[u8]) -> bool {
    let text = text.trim_ascii();
    let is_numeral = |byte: &u8| byte.is_ascii_digit() || b".,+-eE%".contains(byte);
    (text.len() < cells::STUB_CELLS && text.iter().all(is_numeral) && text.iter().any(u8::is_ascii_digit))
        || text.eq_ignore_ascii_case(b"true")
        || text.eq_ignore_ascii_case(b"false")
}
