//! The classroom file: nine lines, a space for a blank, and a line cut short when the rest is blank.

use crate::dataset::error::Refusal;
use crate::dataset::records::batch::Batch;
use crate::dataset::records::text::lines::lines;
use crate::dataset::records::text::row::is_comment;
use crate::fault::{Damage, Reading};
use crate::grid::{Grid, cell_value};

/// The longest classroom file, in bytes. It has room for nine rows and some paragraphs of instructions.
const LONGEST_FILE: usize = 4096;

/// A line and its number.
type Line<'a> = (u64, &'a [u8]);

/// The lines of a whole input that may be rows: no comments, and no title at the top.
fn rows(text: &[u8]) -> Vec<Line<'_>> {
    let is_title = |line: &[u8]| line.iter().filter(|byte| byte.is_ascii_alphabetic() && **byte != b'x').count() > 1;
    let lines = (1..).zip(lines(text)).filter(|(_, line)| !is_comment(line));
    lines.skip_while(|(_, line)| is_title(line)).map(|(number, line)| (number, line.trim_ascii_end())).collect()
}

/// Whether a whole input is a classroom file.
///
/// # Errors
/// If it could as well be a packed grid that has lost some cells.
pub fn detect(text: &[u8]) -> Result<bool, Refusal> {
    if text.len() > LONGEST_FILE {
        return Ok(false);
    }
    let rows = rows(text);
    let filled: Vec<&[u8]> = rows.iter().map(|&(_, row)| row).filter(|row| !row.is_empty()).collect();
    let count = |test: fn(&[u8]) -> bool| filled.iter().filter(|row| test(row)).count();
    let fitting = count(|row| row.len() <= 9 && row.iter().all(|byte| matches!(byte, b' ' | b'1'..=b'9')));
    let with_blanks = count(|row| row.iter().any(|&byte| cell_value(byte) == Some(0) || b",;".contains(&byte)));
    // One odd line is a typing error, which reading will name.
    if 2 * rows.len() < 9 || filled.is_empty() || fitting + 1 < filled.len() || fitting <= with_blanks {
        return Ok(false);
    }
    if count(|row| row.len() == 9 && !row.contains(&b' ')) == filled.len() && filled.len().is_multiple_of(9) {
        return Ok(false);
    }
    if count(|row| row.contains(&b' ')) == 0 && filled.len() >= 9 && count(|row| row.len() == 9) > 0 {
        return Err(Refusal::AmbiguousLayout(
            "its short lines may end in blanks (--layout classroom), or may have lost cells (--layout grids)",
        ));
    }
    Ok(with_blanks == 0 || count(|row| row.contains(&b' ')) > 1)
}

/// Reads the one puzzle of a whole input.
///
/// Empty lines may allow several choices of nine lines. If the layout was `declared`, the first choice is taken.
/// Otherwise it is the one whose clues do not clash, and the input is refused if there are several.
pub fn parse(text: &[u8], declared: bool) -> Result<Batch, Refusal> {
    let rows = rows(text);
    let first_clue = rows.iter().position(|(_, row)| !row.is_empty()).unwrap_or(0);
    let end = rows.iter().rposition(|(_, row)| !row.is_empty()).map_or(0, |last| last + 1);
    // Empty lines around the clues are rows or padding, so there may be several places to start.
    let starts = (end.saturating_sub(9)..=first_clue).filter(|start| start + 9 <= rows.len());
    let readings: Vec<(u64, Reading)> =
        starts.map(|start| (rows[start].0, assemble(&rows[start..start + 9]))).collect();
    let mut plausible =
        readings.iter().filter(|(_, reading)| reading.as_ref().is_ok_and(|grid| grid.first_clash().is_none()));
    let chosen = if declared { readings.first() } else { plausible.next().or(readings.first()) };
    if !declared && plausible.next().is_some() {
        return Err(Refusal::AmbiguousLayout(
            "the empty lines at its start and at its end cannot all be rows; \
             delete those that are not, or pass --layout classroom to take the first nine lines",
        ));
    }
    let mut batch = Batch::reaching(text.len() as u64);
    for (number, line) in (1..).zip(lines(text)).filter(|(number, _)| !rows.iter().any(|(row, _)| row == number)) {
        batch.skipped.add_line(number, line);
    }
    let row_count = end.max(rows.len().min(9));
    match (chosen, rows.first(), rows.get(row_count.saturating_sub(1))) {
        (Some((line, reading)), ..) => batch.push(*line, reading.clone(), None),
        (None, Some(&(start, _)), Some(&(last, _))) => {
            batch.push(start, Err(Damage::Rows { start, end: last, rows: row_count }.into()), None);
        }
        _ => return Err(Refusal::NoPuzzle),
    }
    Ok(batch)
}

fn assemble(rows: &[Line]) -> Reading {
    let start = rows[0].0;
    let mut grid = Grid::EMPTY;
    for (cells, &(line, row)) in grid.0.as_chunks_mut::<9>().0.iter_mut().zip(rows) {
        let row = String::from_utf8_lossy(row);
        for (column, value) in row.chars().enumerate() {
            let digit =
                if matches!(value, ' ' | '\u{a0}') { Some(0) } else { u8::try_from(value).ok().and_then(cell_value) };
            let cell = cells.get_mut(column).ok_or(Damage::RowLength { start, line, cells: row.chars().count() })?;
            *cell = digit.ok_or_else(|| Damage::RowCharacter { start, line, value: value.into(), rest: None })?;
        }
    }
    Ok(grid)
}
