//! Writing a new grid in just the way that an old one was written.

use std::io;

use super::refuse;
use crate::answer::{Notation, Token};
use crate::puzzle::Puzzle;

pub const NOT_BARE: &str = "its grids lie inside text or other values, where they cannot be replaced";

fn is_in_cell(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"._-*?".contains(&byte)
}

/// `text` with the cells of `grid` in place of its own. Its punctuation and its blank are kept. If it is a list of
/// numbers, `offset` is added to each.
pub fn respell(text: &[u8], grid: Puzzle, notation: &Notation, offset: i64) -> io::Result<Vec<u8>> {
    let cell_count = grid.digits().len();
    let are_words = text.split(|&byte| !is_in_cell(byte)).filter(|word| !word.is_empty()).count() == cell_count;
    let pieces = || text.chunk_by(|&left, &right| are_words && is_in_cell(left) && is_in_cell(right));
    let cells = || pieces().filter(|piece| is_in_cell(piece[0]));
    let mixes_types = text.contains(&b'"') && cells().any(|cell| cell == b"null");
    if cells().count() != cell_count || mixes_types {
        return refuse("a grid cannot be replaced inside its row, since it is not just its cells");
    }
    let offset = if text.starts_with(b"[") && !text.contains(&b'"') { offset } else { 0 };
    let is_blank = |cell: &&[u8]| {
        matches!(notation.item(cell), Token::Blank) || (offset == 0 && notation.item(cell) == Token::Digit(0))
    };
    let blank = cells().find(is_blank);
    let mut digits = grid.digits().iter();
    let mut respelt = Vec::with_capacity(text.len());
    for piece in pieces() {
        let digit = if is_in_cell(piece[0]) { digits.next() } else { None };
        match (digit, blank) {
            (None, _) => respelt.extend_from_slice(piece),
            (Some(0), Some(blank)) => respelt.extend_from_slice(blank),
            (Some(&digit @ 1..), _) if offset == 0 && !grid.symbols().are_numbers() => {
                respelt.push(grid.symbols().mark(digit))
            }
            (Some(&digit), _) => {
                respelt.extend(itoa::Buffer::new().format(offset.saturating_add(digit.into())).bytes())
            }
        }
    }
    Ok(respelt)
}
