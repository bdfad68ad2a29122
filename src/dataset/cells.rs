//! Finding 81 cells in one piece of text, or saying why they are not there.

use std::borrow::Cow;

use super::batch::Reading;
use super::error::{Damage, excerpt};
use crate::grid::{Grid, cell_value};

/// Text with at least this many cells is meant as a puzzle, however damaged.
pub(super) const NEAR_MISS_CELLS: usize = 40;

pub(super) fn is_cell(byte: u8) -> bool {
    cell_value(byte).is_some()
}

/// Punctuation that people put between and around cells.
pub(super) fn is_separator(byte: u8) -> bool {
    byte.is_ascii_whitespace() || b",;|[]{}()'\"=+/".contains(&byte)
}

/// The grid of exactly 81 cell characters.
pub(super) fn grid_of(cells: impl IntoIterator<Item = u8>) -> Option<Grid> {
    let mut cells = cells.into_iter();
    let mut grid = Grid::EMPTY;
    for cell in &mut grid.0 {
        *cell = cell_value(cells.next()?)?;
    }
    cells.next().is_none().then_some(grid)
}

fn groups(text: &[u8]) -> impl Iterator<Item = &[u8]> + Clone {
    text.split(|&byte| is_separator(byte)).filter(|group| !group.is_empty())
}

/// A grid that is all of `text`: 81 cells together, or in groups of one size.
///
/// Groups must be even, or a puzzle that lacks a cell could borrow one from a rating beside it.
pub(super) fn whole_grid(text: &[u8]) -> Option<Grid> {
    if let Some(grid) = text.try_into().ok().and_then(Grid::from_plain) {
        return Some(grid);
    }
    let width = groups(text).next()?.len();
    groups(text).all(|group| group.len() == width).then(|| grid_of(groups(text).flatten().copied()))?
}

/// A grid with a name before it or a note after it.
pub(super) fn annotated_grid(text: &[u8]) -> Option<Grid> {
    let words = text.split(|&byte| !is_cell(byte) && !byte.is_ascii_alphabetic());
    let mut long_words = words.filter(|word| word.len() >= NEAR_MISS_CELLS);
    match (long_words.next(), long_words.next()) {
        (Some(word), None) => grid_of(word.iter().copied()),
        (None, _) => whole_grid(without_name_or_note(text)),
        _ => None,
    }
}

/// The bracketed part of `board = [..]`, or what precedes a `#` or `//` note.
pub(super) fn without_name_or_note(text: &[u8]) -> &[u8] {
    let note = (0..text.len()).find(|&at| text[at] == b'#' || text[at..].starts_with(b"//"));
    let text = &text[..note.unwrap_or(text.len())];
    let Some(close) = text.iter().rposition(|byte| b"]}".contains(byte)) else { return text };
    let literal = &text[..=close];
    let assigned = literal.iter().position(|&byte| byte == b'=').map_or(literal, |equals| &literal[equals..]);
    assigned.iter().position(|byte| b"[{".contains(byte)).map_or(text, |open| &assigned[open..])
}

/// A line whose cells a program wrote as `4.`, `4.0` or `4.000e+00`, with plain digits in their place.
pub(super) fn without_fractions(line: &[u8]) -> Cow<'_, [u8]> {
    /// Fewer may be ratings.
    const FEWEST: usize = 5;
    let ends_word = |&byte: &u8| byte != b'+' && is_separator(byte);
    let is_whole = |word: &[u8]| match word.strip_suffix(b"e+00").unwrap_or(word) {
        [b'0'..=b'9', b'.', fraction @ ..] => fraction.iter().all(|&digit| digit == b'0'),
        _ => false,
    };
    if line.split(ends_word).filter(|word| is_whole(word)).count() < FEWEST {
        return Cow::Borrowed(line);
    }
    let runs = line.chunk_by(|left, right| ends_word(left) == ends_word(right));
    runs.flat_map(|run| if is_whole(run) { &run[..1] } else { run }).copied().collect()
}

/// The grid in `text`, or the best account of what is wrong with it.
pub(super) fn read(text: &[u8]) -> Reading {
    whole_grid(text).or_else(|| annotated_grid(text)).ok_or_else(|| diagnose(text).into())
}

/// Whether `text`, which holds no grid, was meant to.
pub(super) fn is_near_miss(text: &[u8]) -> bool {
    let cells = text.iter().filter(|&&byte| is_cell(byte)).count();
    let digits = text.iter().filter(|byte| byte.is_ascii_digit()).count();
    let mostly_cells = cells >= NEAR_MISS_CELLS && 2 * cells > groups(text).flatten().count();
    // Longer than any 64-bit number.
    let is_stub = cells == text.len() && cells >= 24 && digits >= 5;
    let is_misspelt = text.len() == 81 && digits >= 17 && text.iter().all(u8::is_ascii_alphanumeric);
    (digits > 0 && mostly_cells) || is_stub || is_misspelt || is_scientific(text)
}

/// Whether `text` is a number as large as a grid, as a spreadsheet shows it: `4.3E+78`.
fn is_scientific(text: &[u8]) -> bool {
    let number = str::from_utf8(text).ok().filter(|text| text.len() < 32 && text.contains(['e', 'E']));
    number
        .and_then(|text| text.replace(',', ".").parse::<f64>().ok())
        .is_some_and(|value| (1e40..1e82).contains(&value))
}

pub(super) fn diagnose(text: &[u8]) -> Damage {
    let text = text.trim_ascii();
    if is_scientific(text) {
        return Damage::Scientific(excerpt(text));
    }
    // Blame the long word, if there is one, rather than the notes beside it.
    let words = text.split(|&byte| is_separator(byte) || byte == b'#');
    let subject = words.into_iter().find(|word| word.len() >= NEAR_MISS_CELLS).unwrap_or(text);
    let characters: Vec<u8> = groups(subject).flatten().copied().collect();
    let cells = characters.iter().filter(|&&byte| is_cell(byte)).count();
    let stray = characters.iter().position(|&byte| !is_cell(byte));
    match (characters.len(), stray) {
        (0, _) => Damage::Missing,
        (729, None) => Damage::PencilMarks,
        (size @ (16 | 36), None) | (size @ (144 | 256 | 625), _) => Damage::OtherSize { side: size.isqrt() },
        (length, Some(_)) if (2 * cells <= length && length != 81) || cells < 9 => Damage::Text(excerpt(text)),
        (_, Some(at)) => {
            let value = String::from_utf8_lossy(&characters[at..]).chars().take(1).collect();
            Damage::Cell { position: at + 1, value }
        }
        (81, None) => Damage::Uneven,
        (length @ 60..81, None) if subject[0] != b'0' && subject.iter().all(u8::is_ascii_digit) => {
            Damage::LeadingZeros(length)
        }
        (length, None) => Damage::Length(length),
    }
}
