//! The strict policy: a text that should be only cells is read as a grid, or gets the likeliest reason why it is none.

use std::borrow::Cow;

use super::found::{Cells, Found, excerpt};
use super::notation::{Notation, Token, groups, is_separator};
use crate::puzzle::{Board, Fault, Grid, MOST_CELLS, Size, Status, pencilmarks};

/// A value of nothing but cells is meant as a grid if it is at least this long. No 64-bit number has so many digits.
pub const STUB_CELLS: usize = 24;

/// A grid that is just a character for each cell, as nearly all are.
#[inline]
pub fn word(text: &[u8], notation: &Notation) -> Option<Board> {
    if text.len() != notation.cells() {
        return None;
    }
    if let Some(grid) = text.try_into().ok().and_then(Grid::from_plain) {
        return Some(grid.into());
    }
    let digits = &mut [0; MOST_CELLS][..text.len()];
    if notation.read_word(text, digits) { Board::from_digits(digits, notation.symbols).ok() } else { None }
}

/// A grid that is all of `text`: its cells together, or in groups of one size.
///
/// Groups must be even, or a puzzle that lacks a cell could borrow one from a rating beside it.
pub fn whole(text: &[u8], notation: &Notation) -> Option<Board> {
    if text.len() <= notation.cells() {
        return word(text, notation);
    }
    if text.iter().any(|&byte| notation.is_letter(byte)) || !is_even(text, notation) {
        return None;
    }
    Found::of_cells(&notation.tokens(text).take(notation.cells() + 1).collect(), notation).reading.ok()
}

fn is_even(text: &[u8], notation: &Notation) -> bool {
    // HoDoKu writes `+` before each digit that the player has placed.
    let is_packed = text.iter().all(|&byte| byte == b'+' || notation.is_cell(byte));
    let are_apart = || text.windows(2).all(|pair| is_separator(pair[0]) | is_separator(pair[1]));
    let are_numbers = || notation.has_numbers && groups(text).all(|group| group.len() <= 2);
    let width = groups(text).next().map_or(0, <[u8]>::len);
    is_packed || are_apart() || are_numbers() || groups(text).all(|group| group.len() == width)
}

/// Reads all of `text` as a 9x9 puzzle with candidates, if it is one.
pub fn candidates(text: &[u8], notation: &Notation) -> Option<Found> {
    hodoku(text, notation)
        .or_else(|| pencilmarks::read(text).filter(|_| notation.is_classic()).map(|board| Ok(board).into()))
}

/// Like [`candidates`], but only for a line in HoDoKu's format.
pub fn hodoku(text: &[u8], notation: &Notation) -> Option<Found> {
    let malformed = |deleted| {
        let cause =
            format!("{:?} is no list of deleted candidates, each a digit, a row and a column", excerpt(deleted));
        Fault::Mistyped { cause, cells: 81 }
    };
    Some(pencilmarks::hodoku(text).filter(|_| notation.is_classic())?.map_err(malformed).into())
}

/// Whether a text that is no grid is one word, which was meant to be one.
pub fn is_near_miss(text: &[u8], notation: &Notation) -> bool {
    if groups(text).nth(1).is_some() {
        return is_scientific(text);
    }
    let cells = text.iter().filter(|&&byte| notation.is_cell(byte)).count();
    let clues = text.iter().filter(|&&byte| notation.is_cell(byte) && notation.token(byte) != Token::Blank).count();
    let letters = text.iter().filter(|&&byte| notation.is_letter(byte)).count();
    let is_stub = cells == text.len() && cells >= STUB_CELLS && clues >= notation.half_row();
    // Another letter may stand for the blanks. Otherwise many letters make a hash or an id.
    let has_other_blanks = text.len() >= 81 && Size::with_cells(text.len()).is_some() && clues >= 17;
    is_stub
        || has_other_blanks
        || (clues > 0 && cells >= notation.half_grid() && cells > 8 * letters)
        || is_scientific(text)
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

/// Whether a line is a comment. A spreadsheet's `#N/A` is a damaged value instead, and `#12` before a grid is an id.
pub fn is_comment(line: &[u8], notation: &Notation) -> bool {
    let is_row = || {
        let mut fields = line.split(|byte| b",;\t".contains(byte)).map(<[u8]>::trim_ascii);
        let is_id =
            |first: &[u8]| first.len() < notation.half_grid() && !first.starts_with(b"# ") && !first.starts_with(b"//");
        fields.next().is_some_and(is_id) && fields.any(|field| whole(field, notation).is_some())
    };
    let text = line.trim_ascii_start();
    ((text.starts_with(b"#") && !is_spreadsheet_error(text)) || text.starts_with(b"//")) && !is_row()
}

pub fn is_spreadsheet_error(text: &[u8]) -> bool {
    ["#DIV/0!", "#N/A", "#NAME?", "#NUM!", "#REF!", "#VALUE!"].iter().any(|error| text.starts_with(error.as_bytes()))
}

/// Replaces cells that a program wrote as `4.`, `4.0` or `4.000e+00` with whole numbers. Other lines are unchanged.
pub fn without_fractions<'a>(line: &'a [u8], notation: &Notation) -> Cow<'a, [u8]> {
    let ends_word = |&byte: &u8| byte != b'+' && is_separator(byte);
    let whole_number = |word: &[u8]| {
        let figures = word.iter().take(3).position(|&byte| byte == b'.')?;
        let fraction = word[figures + 1..].split(|&byte| byte == b'e').next()?;
        let is_float =
            (figures == 1 || figures == 2 && notation.has_numbers) && fraction.iter().all(u8::is_ascii_digit);
        let number: f64 = str::from_utf8(word).ok().filter(|_| is_float)?.parse().ok()?;
        (number.fract() == 0.0 && (0.0..100.0).contains(&number)).then_some(number as u8)
    };
    // In a grid of triples such as `4.. .5. 1.0`, few groups look like floats. In a row of floats, all digits do.
    let words = || line.split(ends_word).filter(|word| (2..32).contains(&word.len()));
    let has_point = memchr::memchr_iter(b'.', line).any(|at| at > 0 && line[at - 1].is_ascii_digit());
    let has_floats = has_point && line.iter().take(32).any(ends_word);
    let floats = if has_floats { words().filter(|word| whole_number(word).is_some()).count() } else { 0 };
    if floats < notation.half_row() || 2 * floats < words().count() {
        return Cow::Borrowed(line);
    }
    let runs = line.chunk_by(|left, right| ends_word(left) == ends_word(right));
    runs.flat_map(|run| whole_number(run).map_or(run.to_vec(), |number| number.to_string().into_bytes())).collect()
}

/// Reads a text that is no grid, and gives the likeliest reason.
pub fn diagnose(text: &[u8], notation: &Notation) -> Found {
    let text = text.trim_ascii();
    let wanted = notation.cells();
    let is_spaced = groups(text).count() == wanted;
    let cells: Cells = if is_spaced {
        groups(text).map(|item| (notation.item(item), item)).collect()
    } else {
        notation.tokens(text).collect()
    };
    let count = cells.tokens.len();
    let sound = cells.tokens.iter().filter(|&&token| token != Token::Bad).count();
    let is_one_word = groups(text).nth(1).is_none();
    let other_size =
        [groups(text).count(), count].into_iter().find_map(Size::with_cells).filter(|_| count != wanted && !is_spaced);
    // A puzzle may start with two empty rows and more, but not with three.
    let lacks_zeros = count < wanted && count + 2 * notation.side + 3 >= wanted && text.first() != Some(&b'0');

    let fault = if count == 0 {
        Fault::Missing
    } else if status(text).is_some() {
        Fault::NoResult(format!("{:?} is not a grid", excerpt(text)))
    } else if is_scientific(text) {
        Fault::Other(format!(
            "{} is not a puzzle: a spreadsheet turned the puzzle into a number and the digits are lost; \
             import the original column as text",
            excerpt(text)
        ))
    } else if count == 729 && sound == count {
        Fault::Other(
            "729 characters, which looks like pencil marks, but some are not the digit of their place or a dot".into(),
        )
    } else if let Some(size) = other_size.filter(|_| 2 * sound > count || is_one_word && count > 64) {
        let own = notation.symbols.size();
        Fault::Other(format!(
            "{} cells, which looks like {size}, but one input has one size, and this is read as {own}",
            size.cells()
        ))
    } else if sound < count && (sound < notation.side || (2 * sound <= count && count != wanted)) {
        Fault::Other(format!("{:?} is not a grid", excerpt(text)))
    } else if lacks_zeros && text.iter().all(u8::is_ascii_digit) {
        let cause = format!(
            "{count} digits found, {wanted} expected; leading zeros were probably dropped, so import the column as text"
        );
        Fault::Mistyped { cause, cells: count }
    } else {
        match Found::of_cells(&cells, notation) {
            Found { reading: Ok(_), .. } => {
                Fault::Mistyped { cause: format!("{wanted} cells found, but in groups of uneven size"), cells: count }
            }
            found => return found,
        }
    };
    Found { reading: Err(fault), has_blanks: cells.has_blanks() || is_scientific(text), salvage: None }
}
