//! 9x9 puzzles that are given as candidates, or *pencil marks*.

use super::cells::{Found, whole_grid};
use crate::board::Board;
use crate::fault::{Damage, excerpt};
use crate::grid::ALL_DIGITS;

/// The puzzle that all of `text` is, if it says more than its clues.
pub fn find(text: &[u8]) -> Option<Found> {
    nine_marks_a_cell(text).or_else(|| hodoku(text))
}

/// 729 characters: for each cell and digit, that digit or a dot.
fn nine_marks_a_cell(text: &[u8]) -> Option<Found> {
    let text = <&[u8; 729]>::try_from(text).ok()?;
    let mut candidates = [0; 81];
    for (index, &mark) in text.iter().enumerate() {
        match mark {
            b'.' | b'0' => {}
            _ if usize::from(mark) == usize::from(b'1') + index % 9 => candidates[index / 9] |= 1 << (index % 9),
            _ => return None,
        }
    }
    // A rule of dots is no puzzle.
    candidates.iter().any(|&digits| digits != 0).then(|| Found::of_candidates(candidates))
}

/// HoDoKu's `:TECHNIQUE:DIGIT:CELLS:DELETED:…`, in which each deleted candidate is a digit, a row and a column.
pub fn hodoku(text: &[u8]) -> Option<Found> {
    let mut fields = text.trim_ascii().strip_prefix(b":")?.split(|&byte| byte == b':');
    fields.next().filter(|technique| technique.get(..4).is_some_and(|code| code.iter().all(u8::is_ascii_digit)))?;
    let grid = whole_grid(fields.nth(1)?)?;
    let deleted = fields.next()?;
    let marks: Vec<u8> = deleted.iter().copied().filter(|mark| !mark.is_ascii_whitespace()).collect();
    if marks.is_empty() || grid.first_clash().is_some() {
        return None;
    }
    let (triples, rest) = marks.as_chunks::<3>();
    if !rest.is_empty() || !marks.iter().all(|mark| matches!(mark, b'1'..=b'9')) {
        return Some(Found::new(Err(Damage::Deleted(excerpt(deleted)).into())));
    }
    let mut candidates = grid.digits().map(|digit| if digit == 0 { ALL_DIGITS } else { 1 << (digit - 1) });
    for triple in triples {
        let [digit, row, column] = triple.map(|mark| usize::from(mark - b'1'));
        candidates[9 * row + column] &= !(1 << digit);
    }
    Some(Found::of_candidates(candidates))
}

impl Found {
    fn of_candidates(candidates: [u16; 81]) -> Found {
        let board = Board::from_candidates(candidates);
        match board.grid().filter(|_| !board.has_blanks()) {
            Some(complete) => Found::new(Ok(complete)),
            None => Found::of_board(board),
        }
    }
}
