//! Step 3: the blocks of lines that look like a grid, whether or not they turn out readable.

use memchr::memrchr2;

use super::row::{self, Cell, Part, Row};
use crate::fault::{Damage, Reading};
use crate::grid::Grid;

/// A row with more cells than this is meant as a whole grid.
const LONGEST_PART: usize = 54;
/// Fewer cells between two gaps are a number, and no part of a grid.
const FEWEST_CELLS: usize = 5;

/// What each block of `text` comes to, last block first. Only as much of the text is looked at as that takes.
pub fn from_the_end(text: &[u8]) -> impl Iterator<Item = Reading> {
    let mut blocks = Blocks { text: Some(text), parts: Vec::new() };
    std::iter::from_fn(move || blocks.previous())
}

struct Blocks<'a> {
    /// The lines that have not been looked at.
    text: Option<&'a [u8]>,
    /// What is left of the line after those.
    parts: Vec<Part>,
}

impl Blocks<'_> {
    fn previous_part(&mut self) -> Option<Part> {
        while self.parts.is_empty() {
            let text = self.text?;
            let start = memrchr2(b'\n', b'\r', text).map_or(0, |end| end + 1);
            self.text = text[..start].strip_suffix(b"\r\n").or(text[..start].split_last().map(|(_, above)| above));
            row::split(&text[start..], &mut self.parts);
        }
        self.parts.pop()
    }

    fn previous(&mut self) -> Option<Reading> {
        while self.text.is_some() || !self.parts.is_empty() {
            let rows = self.previous_run();
            let is_remark = |row: &Row| row.cells.len() < if row.letters == 0 { 9 } else { 2 * 9 };
            match &rows[..] {
                [] => {}
                [row] if is_remark(row) => {}
                _ if count(&rows) < 9 => {}
                _ => return Some(read(rows)),
            }
        }
        None
    }

    /// The rows up to the words above them, in order. A gap ends the run too, if a whole grid lies below it.
    fn previous_run(&mut self) -> Vec<Row> {
        let mut rows: Vec<Row> = Vec::with_capacity(10);
        // How many of the rows lie below the highest gap so far.
        let mut below_gap = 0;
        // A number under a whole grid is a remark. Under rows with gaps between them, it is one more of those.
        let mut number_below = Vec::new();
        while let Some(part) = self.previous_part() {
            match part {
                Part::Words => break,
                Part::Gap if below_gap == 0 && count(&rows) >= 81 => break,
                Part::Gap if below_gap == 0 && count(&rows) < FEWEST_CELLS => number_below.append(&mut rows),
                Part::Gap if count(&rows[below_gap..]) < FEWEST_CELLS => rows.truncate(below_gap),
                Part::Gap => {
                    below_gap = rows.len();
                    rows[below_gap - 1].is_below_gap = true;
                }
                Part::Row(row) if row.cells.len() <= LONGEST_PART => rows.push(row),
                Part::Row(row) if rows.is_empty() => return vec![row],
                whole_grid => {
                    self.parts.push(whole_grid);
                    break;
                }
            }
        }
        if below_gap > 0 && count(&rows[below_gap..]) < FEWEST_CELLS {
            rows.truncate(below_gap);
        }
        rows.reverse();
        if below_gap > 0 && below_gap < rows.len() {
            rows.append(&mut number_below);
        }
        rows
    }
}

fn count(rows: &[Row]) -> usize {
    rows.iter().map(|row| row.cells.len()).sum()
}

/// Whether some cells are `1 2 3 ..` or `0 1 2 ..`, as labels are.
fn count_up(cells: impl Iterator<Item = Option<Cell>>) -> bool {
    let cells: Vec<Option<Cell>> = cells.collect();
    [0, 1].iter().any(|&first| cells.iter().copied().eq((first..first + 9).map(|label| Some(Cell::Value(label)))))
}

/// The grid of a block. It must have exactly 81 cells, once its labels are gone.
fn read(rows: Vec<Row>) -> Reading {
    let mut rows = last_grid(without_headings(rows));
    if rows.iter().all(|row| row.cells.len() == 10) {
        if count_up(rows.iter().map(|row| row.cells.first().copied())) {
            rows.iter_mut().for_each(|row| _ = row.cells.remove(0));
        } else if count_up(rows.iter().map(|row| row.cells.last().copied())) {
            rows.iter_mut().for_each(|row| _ = row.cells.pop());
        }
    }
    if count(&rows) != 81 {
        return Err(Damage::Length(count(&rows)).into());
    }
    let mut grid = Grid::EMPTY;
    let mut first_bad = None;
    for (index, cell) in rows.iter().flat_map(|row| &row.cells).enumerate() {
        match *cell {
            Cell::Value(value) => grid.0[index] = value,
            Cell::Bad => first_bad = first_bad.or(Some(index + 1)),
        }
    }
    first_bad.map_or(Ok(grid), |position| Err(Damage::BadCell { position, rest: Box::new(grid) }.into()))
}

/// Drops what lies against nine rows and is none of them: the columns' numbers, or a sentence that quotes a row.
fn without_headings(mut rows: Vec<Row>) -> Vec<Row> {
    let is_surplus = |rows: &[Row]| rows.len() > 9 && !rows.len().is_multiple_of(9) && count(rows) > 81;
    while is_surplus(&rows) {
        let [first, second, .., last_but_one, last] = &rows[..] else { break };
        let numbers_columns = |row: &Row| count_up(row.cells.iter().copied().map(Some));
        let ends_in_sentence = last.letters > last_but_one.letters;
        let starts_with_sentence = first.letters > second.letters && !(ends_in_sentence && last.is_below_gap);
        if numbers_columns(first) || starts_with_sentence {
            rows.remove(0);
        } else if ends_in_sentence {
            rows.pop();
        } else if let Some(heading) = rows.iter().skip(9).step_by(9).position(numbers_columns) {
            rows.remove(9 * (heading + 1));
        } else {
            break;
        }
    }
    rows
}

/// The last of several whole grids that have no words between them.
fn last_grid(mut rows: Vec<Row>) -> Vec<Row> {
    let is_row = |row: &Row| matches!(row.cells.len(), 9 | 10);
    if rows.len().is_multiple_of(9) && rows.iter().all(is_row) {
        return rows.split_off(rows.len() - 9);
    }
    let mut cells = 0;
    let start = rows.iter().rposition(|row| {
        cells += row.cells.len();
        cells == 81
    });
    let is_after_grids = |&start: &usize| {
        let above = &rows[..start];
        count(above).is_multiple_of(81) || (above.len().is_multiple_of(9) && above.iter().all(is_row))
    };
    rows.split_off(start.filter(is_after_grids).unwrap_or(0))
}
