//! Reading 81 cells, or saying why they are not there.

use std::borrow::Cow;

use crate::fault::{Damage, Reading, excerpt};
use crate::grid::{Grid, cell_value};
use crate::puzzle::Puzzle;
use crate::shift::offset_of;
use crate::sized::Board;
use crate::solver::Status;

/// Text with half a grid's cells is meant as a grid, however damaged.
pub const NEAR_MISS_CELLS: usize = 40;
/// A value of nothing but cells is meant as a grid if it is at least this long. No 64-bit number has so many digits.
pub const STUB_CELLS: usize = 24;
/// More than half the cells of a row. Fewer are a count, a date or a few ratings.
pub const NEAR_MISS_ROW_CELLS: usize = 5;
/// The sides of the other grids that people make.
pub const OTHER_SIDES: [usize; 5] = [4, 6, 12, 16, 25];

/// A grid, or something that was meant to be one.
#[derive(Clone, Debug)]
pub struct Found {
    pub reading: Reading,
    /// Tells a puzzle from a solution, even if it is damaged.
    pub has_blanks: bool,
}

impl Found {
    pub fn new(reading: Reading) -> Found {
        if let Some(board) = reading.as_ref().err().and_then(|fault| fault.board()) {
            return Found { has_blanks: board.has_blanks(), reading };
        }
        let grid = reading.as_ref().map_or_else(|fault| fault.salvage(), Some);
        // A salvaged grid has a blank for its bad cell.
        let blanks = grid.map(|grid| 81 - grid.clue_count() - usize::from(reading.is_err() && grid.clue_count() < 81));
        Found { has_blanks: blanks != Some(0), reading }
    }

    /// Reads all of `text` as one grid, sound or damaged.
    pub fn of(text: &[u8]) -> Found {
        let reading: Reading = whole_grid(text).ok_or_else(|| diagnose(text).into());
        let has_blanks = is_scientific(text) || text.iter().any(|&byte| cell_value(byte) == Some(0));
        if reading.as_ref().is_err_and(|fault| fault.salvage().is_none()) {
            Found { reading, has_blanks }
        } else {
            Found::new(reading)
        }
    }

    pub fn is_puzzle(&self) -> bool {
        self.has_blanks && self.is_sound()
    }

    pub fn is_sound(&self) -> bool {
        self.reading.is_ok() || self.board().is_some()
    }

    pub fn of_board(board: Board) -> Found {
        Found::new(board.into_reading())
    }

    pub fn board(&self) -> Option<&Board> {
        self.reading.as_ref().err()?.board()
    }
}

pub fn is_cell(byte: u8) -> bool {
    cell_value(byte).is_some()
}

/// Punctuation that people put between and around cells.
pub fn is_separator(byte: u8) -> bool {
    byte.is_ascii_whitespace()
        || matches!(
            byte,
            b',' | b';' | b'|' | b'[' | b']' | b'{' | b'}' | b'(' | b')' | b'\'' | b'"' | b'=' | b'+' | b'/'
        )
}

/// The runs of characters between separators.
pub fn groups(text: &[u8]) -> impl Iterator<Item = &[u8]> + Clone {
    text.split(|&byte| is_separator(byte)).filter(|group| !group.is_empty())
}

/// The value of a cell that has a field, or an item of a list, to itself.
pub fn item_value(item: &[u8]) -> Option<u8> {
    match item.trim_ascii() {
        [] | b"None" | b"null" => Some(0),
        // A data frame with empty cells holds floats.
        &[mark] | &[mark @ b'0'..=b'9', b'.', b'0'] => cell_value(mark),
        _ => None,
    }
}

/// The grid of 81 values. A value that is not a cell comes as `Err`, with the text that the message shows.
pub fn grid_of(values: impl IntoIterator<Item = Result<u8, String>>) -> Reading {
    // A bad cell is stored as 10 if it is 10, and as `u8::MAX` otherwise, so that shifted values can be recognised.
    let mut cells = [0; 81];
    let mut count = 0;
    let mut first_bad = None;
    for value in values {
        if let Some(cell) = cells.get_mut(count) {
            *cell = value.as_ref().map_or_else(|text| if text == "10" { 10 } else { u8::MAX }, |&digit| digit);
        }
        count += 1;
        first_bad = first_bad.or(value.err().map(|text| (count, text)));
    }
    match first_bad {
        None if count == 81 => Ok(Grid(cells)),
        None => Err(Damage::Length(count).into()),
        Some((position, value)) => {
            let rest = (count == 81).then(|| Box::new(Grid::from_lossy(cells)));
            let looks_shifted = count == 81 && offset_of(&cells) == Some(1);
            Err(Damage::Cell { position, value, rest, looks_shifted }.into())
        }
    }
}

/// The value of a cell that is a number. If it is not a digit, the error has the text that the message shows.
pub fn number_value(number: f64) -> Result<u8, String> {
    let digit = (number as u8).min(9);
    if f64::from(digit) == number { Ok(digit) } else { Err(number.to_string()) }
}

/// A grid that is all of `text`: 81 cells together, or in groups of one size.
///
/// Groups must be even, or a puzzle that lacks a cell could borrow one from a rating beside it.
pub fn whole_grid(text: &[u8]) -> Option<Grid> {
    if text.len() < 81 {
        return None;
    }
    if let Some(grid) = text.try_into().ok().and_then(Grid::from_plain) {
        return Some(grid);
    }
    let width = groups(text).next()?.len();
    // HoDoKu writes `+` before each digit that the player has placed.
    let is_packed = text.iter().all(|&byte| byte == b'+' || is_cell(byte));
    if !is_packed && groups(text).any(|group| group.len() != width) {
        return None;
    }
    let mut grid = Grid::EMPTY;
    let mut marks = groups(text).flatten();
    for cell in &mut grid.0 {
        *cell = cell_value(*marks.next()?)?;
    }
    marks.next().is_none().then_some(grid)
}

/// The bracketed part of `board = [..]`, or what precedes a `#` or `//` note.
pub fn without_name_or_note(text: &[u8]) -> &[u8] {
    let note = (0..text.len()).find(|&at| text[at] == b'#' || text[at..].starts_with(b"//"));
    let text = &text[..note.unwrap_or(text.len())];
    let Some(close) = text.iter().rposition(|byte| b"]}".contains(byte)) else { return text };
    let literal = &text[..=close];
    let assigned = literal.iter().position(|&byte| byte == b'=').map_or(literal, |equals| &literal[equals..]);
    assigned.iter().position(|byte| b"[{".contains(byte)).map_or(text, |open| &assigned[open..])
}

/// Replaces cells that a program wrote as `4.`, `4.0` or `4.000e+00` with plain digits. Other lines are unchanged.
pub fn without_fractions(line: &[u8]) -> Cow<'_, [u8]> {
    let ends_word = |&byte: &u8| byte != b'+' && is_separator(byte);
    let is_whole = |word: &[u8]| match word.strip_suffix(b"e+00").unwrap_or(word) {
        [b'0'..=b'9', b'.', fraction @ ..] => fraction.iter().all(|&digit| digit == b'0'),
        _ => false,
    };
    // In a grid of triples such as `4.. .5. 1.0`, few groups look like floats. In a row of floats, all digits do.
    let words = || line.split(ends_word).filter(|word| (2..32).contains(&word.len()));
    let is_plain = line.first_chunk().and_then(Grid::from_plain).is_some() || memchr::memchr(b'.', line).is_none();
    let whole = if is_plain { 0 } else { words().filter(|word| is_whole(word)).count() };
    if whole < NEAR_MISS_ROW_CELLS || 2 * whole < words().count() {
        return Cow::Borrowed(line);
    }
    let runs = line.chunk_by(|left, right| ends_word(left) == ends_word(right));
    runs.flat_map(|run| if is_whole(run) { &run[..1] } else { run }).copied().collect()
}

/// Whether `text`, which is no grid, is mostly the cells of one.
pub fn is_near_miss(text: &[u8]) -> bool {
    /// No puzzle with one solution has fewer clues.
    const FEWEST_CLUES: usize = 17;
    let cells = text.iter().filter(|&&byte| is_cell(byte)).count();
    let digits = text.iter().filter(|byte| byte.is_ascii_digit()).count();
    let letters = text.iter().filter(|byte| byte.is_ascii_alphabetic() && !is_cell(**byte)).count();
    match text.len() {
        // Another letter for blanks, or the digits of a larger grid.
        81 | 144 | 256 | 625 if groups(text).count() == 1 && digits >= FEWEST_CLUES => true,
        // More letters than that make a hash or an id.
        _ => digits > 0 && cells >= NEAR_MISS_CELLS && cells > 8 * letters,
    }
}

/// Whether a whole value, too short for a near miss, is still the remains of a grid.
pub fn is_stub(text: &[u8]) -> bool {
    let digits = text.iter().filter(|byte| byte.is_ascii_digit()).count();
    let is_cells = text.len() >= STUB_CELLS && text.iter().all(|&byte| is_cell(byte));
    (is_cells && digits >= NEAR_MISS_ROW_CELLS) || is_scientific(text)
}

/// Whether `text` is a number as large as a grid, as a spreadsheet shows it: `4.3E+78`.
fn is_scientific(text: &[u8]) -> bool {
    let number = str::from_utf8(text).ok().filter(|text| text.len() < 32 && text.contains(['e', 'E']));
    number
        .and_then(|text| text.replace(',', ".").parse::<f64>().ok())
        .is_some_and(|value| (1e40..1e82).contains(&value))
}

/// Reads `text` as a status that a command writes in place of a grid.
pub fn status(text: &[u8]) -> Option<Status> {
    let is_spelt = |status: &Status| [status.name(), status.sentence()].map(str::as_bytes).contains(&text.trim_ascii());
    [Status::Multiple, Status::Unsolvable, Status::Invalid, Status::GaveUp].into_iter().find(is_spelt)
}

/// The likeliest reason why `text` is not a grid.
pub fn diagnose(text: &[u8]) -> Damage {
    /// A puzzle may start with two empty rows and more, but not with three.
    const MOST_LEADING_BLANKS: usize = 21;
    let text = text.trim_ascii();
    if status(text).is_some() {
        return Damage::Status(excerpt(text));
    }
    if is_scientific(text) {
        return Damage::Scientific(excerpt(text));
    }
    let marks: Vec<u8> = groups(text).flatten().copied().collect();
    let marks = String::from_utf8_lossy(&marks);
    let value = |mark: char| u8::try_from(mark).ok().and_then(cell_value).ok_or_else(|| mark.to_string());
    let length = marks.chars().count();
    let items = groups(text).count();
    let cells = marks.bytes().filter(|&mark| is_cell(mark)).count();
    let is_square = |count: usize| OTHER_SIDES.contains(&count.isqrt()) && count.isqrt().pow(2) == count;
    let reading = match length {
        0 => return Damage::Missing,
        _ if items == 81 => grid_of(groups(text).map(|item| item_value(item).ok_or_else(|| excerpt(item)))),
        729 if cells == length => return Damage::PencilMarks,
        _ if is_square(length) && (cells == length || length > 81 && items == 1) => {
            return Damage::OtherSize { side: length.isqrt() };
        }
        _ if is_square(items) && 2 * cells > length => return Damage::OtherSize { side: items.isqrt() },
        _ if cells < length && (cells < 9 || (2 * cells <= length && length != 81)) => {
            return Damage::Text(excerpt(text));
        }
        ..81 if length + MOST_LEADING_BLANKS >= 81 && text[0] != b'0' && text.iter().all(u8::is_ascii_digit) => {
            return Damage::LeadingZeros(length);
        }
        _ => grid_of(marks.chars().map(value)),
    };
    reading.err().map_or(Damage::Uneven, |fault| fault.into_damage())
}
