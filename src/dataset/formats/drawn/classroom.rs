//! The classroom file: nine lines, a space for a blank, and a line cut short when the rest is blank.

use std::collections::VecDeque;

use super::run::{DrawnRow, assemble};
use crate::answer::lines::lines;
use crate::answer::strict::is_comment;
use crate::answer::{Cells, Found, Notation, Token};
use crate::dataset::columns::Roles;
use crate::dataset::error::{ReadError, Setting};
use crate::dataset::formats::Opened;
use crate::dataset::options::{Layout, ReadOptions};
use crate::dataset::plan::{InputFormat, Plan};

/// The longest classroom file, in bytes. It has room for nine rows and some paragraphs of instructions.
const LONGEST_FILE: usize = 4096;

/// A line and its number.
type NumberedLine<'a> = (u64, &'a [u8]);

/// The lines of a whole input that may be rows: no comments, and no title at the top.
fn rows(text: &[u8]) -> Vec<NumberedLine<'_>> {
    let is_title = |line: &[u8]| line.iter().filter(|byte| byte.is_ascii_alphabetic() && **byte != b'x').count() > 1;
    let lines = (1..).zip(lines(text)).filter(|(_, line)| !is_comment(line, &Notation::default()));
    lines.skip_while(|(_, line)| is_title(line)).map(|(number, line)| (number, line.trim_ascii_end())).collect()
}

/// Whether a whole input is a classroom file.
///
/// # Errors
/// If it could as well be a packed grid that has lost some cells.
pub fn probe(text: &[u8]) -> Result<bool, ReadError> {
    if text.len() > LONGEST_FILE {
        return Ok(false);
    }
    let rows = rows(text);
    let filled: Vec<&[u8]> = rows.iter().map(|&(_, row)| row).filter(|row| !row.is_empty()).collect();
    let count = |test: fn(&[u8]) -> bool| filled.iter().filter(|row| test(row)).count();
    let fitting = count(|row| row.len() <= 9 && row.iter().all(|byte| matches!(byte, b' ' | b'1'..=b'9')));
    let with_blanks =
        count(|row| row.iter().any(|&byte| crate::puzzle::BLANKS.contains(&byte) || b",;".contains(&byte)));
    // One odd line is a typing error, which reading will name.
    if 2 * rows.len() < 9 || filled.is_empty() || fitting + 1 < filled.len() || fitting <= with_blanks {
        return Ok(false);
    }
    if count(|row| row.len() == 9 && !row.contains(&b' ')) == filled.len() && filled.len().is_multiple_of(9) {
        return Ok(false);
    }
    if count(|row| row.contains(&b' ')) == 0 && filled.len() >= 9 && count(|row| row.len() == 9) > 0 {
        let cause = "the file can be read in two ways: its short lines may end in blanks, or may have lost cells; say which with";
        return Err(ReadError::new(cause).advising(Setting::Layout, "classroom or grids"));
    }
    Ok(with_blanks == 0 || count(|row| row.contains(&b' ')) > 1)
}

/// Reads the one puzzle of a whole input.
///
/// Empty lines may allow several choices of nine lines. If the layout was declared, the first choice is taken.
/// Otherwise it is the one whose clues do not clash, and the input is refused if there are several.
pub fn open(text: &[u8], options: &ReadOptions) -> Result<Opened, ReadError> {
    let is_declared = options.layout.is_some();
    let rows = rows(text);
    let first_clue = rows.iter().position(|(_, row)| !row.is_empty()).unwrap_or(0);
    let end = rows.iter().rposition(|(_, row)| !row.is_empty()).map_or(0, |last| last + 1);
    // Empty lines around the clues are rows or padding, so there may be several places to start.
    let starts = (end.saturating_sub(9)..=first_clue).filter(|start| start + 9 <= rows.len());
    let readings: Vec<(u64, Found)> = starts.map(|start| grid_of(&rows[start..start + 9])).collect();
    let mut plausible = readings.iter().filter(|(_, found)| found.board().is_some_and(|board| board.violations() == 0));
    let chosen = if is_declared { readings.first() } else { plausible.next().or(readings.first()) };
    if !is_declared && plausible.next().is_some() {
        let cause = "the file can be read in two ways: the empty lines at its start and at its end cannot all be rows; \
                     delete those that are not, or take the first nine lines with";
        return Err(ReadError::new(cause).advising(Setting::Layout, Layout::Classroom));
    }
    let (line, found) = match chosen {
        Some(chosen) => chosen.clone(),
        None if rows.is_empty() => return Err(ReadError::unreadable()),
        None => grid_of(&rows[..end.max(rows.len().min(9))]),
    };
    let roles = Roles::of_one_column(options);
    let mut batch = roles.new_batch(1);
    roles.push_row(&mut batch, line, &|_| found.clone().into())?;
    for (number, line) in (1..).zip(lines(text)).filter(|(number, _)| !rows.iter().any(|(row, _)| row == number)) {
        batch.skipped.add_line(number, line, &roles.notation);
    }
    Ok(Opened::new(Plan::new(InputFormat::Classroom, roles.notation.symbols), VecDeque::from([batch])))
}

/// The grid of some lines, and the first of them.
fn grid_of(rows: &[NumberedLine]) -> (u64, Found) {
    let notation = &Notation::default();
    let row = |&(line, text): &NumberedLine| {
        let text = String::from_utf8_lossy(text).replace('\u{a0}', " ");
        let marks = text.split_inclusive(|_| true).map(str::as_bytes);
        let mut cells: Cells =
            marks.map(|mark| (if mark == b"\t" { Token::Bad } else { notation.item(mark) }, mark)).collect();
        cells.tokens.resize(cells.tokens.len().max(9), Token::Blank);
        DrawnRow { line, cells, is_spacer: false }
    };
    (rows[0].0, assemble(&Vec::from_iter(rows.iter().map(row)), notation))
}
