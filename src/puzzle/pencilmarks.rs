//! The three ways in which 9x9 puzzles are written as candidates, or *pencil marks*.

use super::board::Board;
use super::geometry::{ALL_DIGITS, Mask};
use super::grid::Grid;

/// Reads the whole of `text` as one puzzle, in any of the three notations.
pub fn read(text: &[u8]) -> Option<Board> {
    let text = text.trim_ascii();
    nine_marks_a_cell(text).or_else(|| hodoku(text)?.ok()).or_else(|| drawn(text))
}

/// 729 characters: for each cell and digit, that digit or a dot.
fn nine_marks_a_cell(text: &[u8]) -> Option<Board> {
    let text = <&[u8; 729]>::try_from(text).ok()?;
    let mut candidates = [0; 81];
    for (index, &mark) in text.iter().enumerate() {
        match mark {
            b'.' | b'0' => {}
            _ if usize::from(mark) == usize::from(b'1') + index % 9 => candidates[index / 9] |= 1 << (index % 9),
            _ => return None,
        }
    }
    // A line of nothing but dots is a separator, not a puzzle.
    candidates.iter().any(|&digits| digits != 0).then(|| Board::from_candidates(candidates))
}

/// HoDoKu's `:TECHNIQUE:DIGIT:CELLS:DELETED:…`, in which each deleted candidate is a digit, a row and a column.
///
/// It is `None` if the line is not in this notation. If the list of deletions is malformed, the error holds that list.
pub fn hodoku(text: &[u8]) -> Option<Result<Board, &[u8]>> {
    let mut fields = text.trim_ascii().strip_prefix(b":")?.split(|&byte| byte == b':');
    fields.next().filter(|technique| technique.get(..4).is_some_and(|code| code.iter().all(u8::is_ascii_digit)))?;
    // A `+` goes before each digit that the player has placed.
    let grid: Grid = str::from_utf8(fields.nth(1)?).ok()?.replace('+', "").parse().ok()?;
    let deleted = fields.next()?;
    let marks: Vec<u8> = deleted.iter().copied().filter(|mark| !mark.is_ascii_whitespace()).collect();
    if marks.is_empty() || grid.first_clash().is_some() {
        return Some(Ok(grid.into()));
    }
    let (triples, rest) = marks.as_chunks::<3>();
    if !rest.is_empty() || !marks.iter().all(|mark| matches!(mark, b'1'..=b'9')) {
        return Some(Err(deleted));
    }
    let mut candidates = grid.digits().map(|digit| if digit == 0 { ALL_DIGITS } else { 1 << (digit - 1) });
    for triple in triples {
        let [digit, row, column] = triple.map(|mark| usize::from(mark - b'1'));
        candidates[9 * row + column] &= !(1 << digit);
    }
    Some(Ok(Board::from_candidates(candidates)))
}

/// Reads nine rows of candidates as forums post them. Lines without a digit, such as separators, are skipped.
fn drawn(text: &[u8]) -> Option<Board> {
    let lines = text.split(|&byte| byte == b'\n').filter(|line| line.iter().any(u8::is_ascii_digit));
    let rows: Vec<[Mask; 9]> = lines.map(drawn_row).collect::<Option<_>>()?;
    show_candidates(&rows).then(|| rows.as_flattened().try_into().ok().map(Board::from_candidates))?
}

/// The cells of a row such as `| 4 *27 a127 | …`. Marks and letters that only highlight a cell are ignored.
pub fn drawn_row(line: &[u8]) -> Option<[Mask; 9]> {
    let words = line.split(|&byte| byte.is_ascii_whitespace() || !byte.is_ascii() || b"|!:".contains(&byte));
    let candidates = |word: &[u8]| {
        word.iter().try_fold(0, |digits: Mask, &mark| match mark {
            b'1'..=b'9' => Some(digits | 1 << (mark - b'1')).filter(|&more| more != digits),
            b'0' | b'.' | b',' => None,
            _ => Some(digits),
        })
    };
    let cells: Vec<Mask> = words.map(candidates).filter(|&digits| digits != Some(0)).collect::<Option<_>>()?;
    cells.try_into().ok()
}

/// Whether `rows` list candidates. A complete grid with a few typing errors has too few cells with several digits.
pub fn show_candidates(rows: &[[Mask; 9]]) -> bool {
    let cells = rows.as_flattened();
    let several = cells.iter().filter(|digits| !digits.is_power_of_two()).count();
    // The nine rows of a solution, side by side, would have every digit in every cell.
    several >= 4 && cells.iter().any(|&digits| digits != ALL_DIGITS)
}
