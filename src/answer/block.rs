//! Step 3: the blocks of lines that look like a grid, whether or not they turn out readable.

use memchr::memrchr2;

use super::row::{self, Cell, Part, Row};
use crate::fault::{Damage, Reading};
use crate::grid::Grid;
use crate::puzzle::Puzzle;
use crate::sized::{Board, Symbols};

/// A block of lines that looks like a grid, and the result of reading it.
pub struct Block {
    pub reading: Reading,
    pub cells: usize,
    pub has_blanks: bool,
    /// Whether it is written as a program would: in rows of one length, and with one kind of blank.
    pub is_regular: bool,
}

impl Block {
    /// Its grid or board, if it is sound.
    pub fn board(&self) -> Option<Board> {
        Board::of(self.reading.as_ref()).ok().map(|board| board.into_owned())
    }
}

/// Each block of `text`, last first. Only as much of the text is looked at as that takes.
pub fn blocks_from_the_end(text: &[u8], symbols: Symbols) -> impl Iterator<Item = Block> {
    let mut blocks = Blocks { text: Some(text), parts: Vec::new(), symbols };
    std::iter::from_fn(move || blocks.previous())
}

/// The cells of a line. A rule, such as `---+---`, has none. The result is `None` if the line has words.
pub fn cells_of_line(line: &[u8], symbols: Symbols) -> Option<Vec<Cell>> {
    let mut parts = Vec::new();
    row::split(line, &symbols, &mut parts);
    parts.retain(|part| !matches!(part, Part::Gap));
    match (parts.pop(), parts.is_empty()) {
        (None, _) => Some(Vec::new()),
        (Some(Part::Row(row)), true) if row.letters == 0 => Some(row.cells),
        _ => None,
    }
}

struct Blocks<'a> {
    /// The lines that have not been looked at.
    text: Option<&'a [u8]>,
    /// The parts of the current line that have not been taken yet. That line comes right after `text`.
    parts: Vec<Part>,
    symbols: Symbols,
}

impl Blocks<'_> {
    fn previous_part(&mut self) -> Option<Part> {
        while self.parts.is_empty() {
            let text = self.text?;
            let start = memrchr2(b'\n', b'\r', text).map_or(0, |end| end + 1);
            self.text = text[..start].strip_suffix(b"\r\n").or(text[..start].split_last().map(|(_, above)| above));
            row::split(&text[start..], &self.symbols, &mut self.parts);
        }
        self.parts.pop()
    }

    /// The next block towards the start of the text. Runs with too few cells to be meant as a grid are skipped.
    fn previous(&mut self) -> Option<Block> {
        let side = self.symbols.size().side();
        while self.text.is_some() || !self.parts.is_empty() {
            let rows = self.previous_run();
            let is_remark = |row: &Row| row.cells.len() < if row.letters == 0 { side } else { 2 * side };
            match &rows[..] {
                [] => {}
                [row] if is_remark(row) => {}
                _ if cell_count(&rows) < side => {}
                _ => return Some(read(rows, self.symbols)),
            }
        }
        None
    }

    /// Reads backwards, and returns the next run of rows, in the order of the text. The run ends at a line of words, or
    /// at a gap that has a whole grid below it. A row that is long enough to be a whole grid is a run by itself.
    fn previous_run(&mut self) -> Vec<Row> {
        let size = self.symbols.size();
        // Fewer cells between two gaps are a number, and no part of a grid.
        let fewest_cells = size.side() / 2 + 1;
        // A row with more cells than this is meant as a whole grid.
        let longest_part = size.cells() * 2 / 3;
        let mut rows: Vec<Row> = Vec::with_capacity(size.side() + 1);
        // How many of the rows lie below the highest gap so far.
        let mut below_gap = 0;
        // A short number at the bottom is set aside. Under one unbroken grid it is only a remark. Under rows that have
        // gaps between them, it counts as one more row.
        let mut number_below = Vec::new();
        while let Some(part) = self.previous_part() {
            match part {
                Part::Words => break,
                Part::Gap if below_gap == 0 && cell_count(&rows) >= size.cells() => break,
                Part::Gap if below_gap == 0 && cell_count(&rows) < fewest_cells => number_below.append(&mut rows),
                Part::Gap if cell_count(&rows[below_gap..]) < fewest_cells => rows.truncate(below_gap),
                Part::Gap => {
                    below_gap = rows.len();
                    rows[below_gap - 1].is_below_gap = true;
                }
                Part::Row(row) if row.cells.len() <= longest_part => rows.push(row),
                Part::Row(row) if rows.is_empty() => return vec![row],
                whole_grid => {
                    self.parts.push(whole_grid);
                    break;
                }
            }
        }
        if below_gap > 0 && cell_count(&rows[below_gap..]) < fewest_cells {
            rows.truncate(below_gap);
        }
        rows.reverse();
        if below_gap > 0 && below_gap < rows.len() {
            rows.append(&mut number_below);
        }
        rows
    }
}

fn cell_count(rows: &[Row]) -> usize {
    rows.iter().map(|row| row.cells.len()).sum()
}

/// Whether some cells are `1 2 3 ..` or `0 1 2 ..`, as the labels of rows or columns are.
fn counts_up(cells: impl Iterator<Item = Option<Cell>>, side: usize) -> bool {
    let values: Vec<Option<usize>> =
        cells.map(|cell| cell.filter(|&cell| cell != Cell::Blank)?.value().map(usize::from)).collect();
    [0, 1].iter().any(|&first| values.iter().copied().eq((first..first + side).map(Some)))
}

/// The grid of a block. It must have exactly as many cells as a grid has, once its labels are gone.
fn read(rows: Vec<Row>, symbols: Symbols) -> Block {
    let size = symbols.size();
    let side = size.side();
    let mut rows = last_grid(without_headings(rows, side), side);
    if rows.iter().all(|row| row.cells.len() == side + 1) {
        if counts_up(rows.iter().map(|row| row.cells.first().copied()), side) {
            rows.iter_mut().for_each(|row| _ = row.cells.remove(0));
        } else if counts_up(rows.iter().map(|row| row.cells.last().copied()), side) {
            rows.iter_mut().for_each(|row| _ = row.cells.pop());
        }
    }
    let cells: Vec<Cell> = rows.iter().flat_map(|row| &row.cells).copied().collect();
    let [has_zeros, has_other_blanks] = [Cell::Value(0), Cell::Blank].map(|blank| cells.contains(&blank));
    let is_even = [1, side, size.cells()].iter().any(|&length| rows.iter().all(|row| row.cells.len() == length));
    Block {
        reading: if side == 9 { grid_of(&cells) } else { board_of(&cells, symbols) },
        cells: cells.len(),
        has_blanks: has_zeros || has_other_blanks,
        is_regular: is_even && !(has_zeros && has_other_blanks),
    }
}

/// The position of the first bad cell, from 1.
fn first_bad(cells: &[Cell]) -> Option<usize> {
    cells.iter().position(|&cell| cell == Cell::Bad).map(|index| index + 1)
}

fn grid_of(cells: &[Cell]) -> Reading {
    let all = <[Cell; 81]>::try_from(cells).map_err(|_| Damage::Length(cells.len()))?;
    let grid = Grid(all.map(|cell| cell.value().unwrap_or(0)));
    first_bad(cells).map_or(Ok(grid), |position| Err(Damage::BadCell { position, rest: Box::new(grid) }.into()))
}

fn board_of(cells: &[Cell], symbols: Symbols) -> Reading {
    let size = symbols.size();
    let has_numbers = cells.iter().any(|cell| matches!(cell, Cell::Number(_)));
    let digits: Vec<u8> = cells.iter().map(|cell| cell.value().unwrap_or(0)).collect();
    let board = Board::from_digits(&digits, if has_numbers { Symbols::numbers(size) } else { symbols });
    let rest = board.map_err(|_| Damage::BoardLength { found: cells.len(), size })?;
    match first_bad(cells) {
        Some(position) => Err(Damage::BadBoardCell { position, rest, looks_shifted: false }.into()),
        None => rest.into_reading(),
    }
}

/// Drops the lines that touch a grid but are not its rows: the columns' numbers, or a sentence that quotes a row.
fn without_headings(mut rows: Vec<Row>, side: usize) -> Vec<Row> {
    let is_surplus =
        |rows: &[Row]| rows.len() > side && !rows.len().is_multiple_of(side) && cell_count(rows) > side * side;
    while is_surplus(&rows) {
        let [first, second, .., last_but_one, last] = &rows[..] else { break };
        let numbers_columns = |row: &Row| counts_up(row.cells.iter().copied().map(Some), side);
        let ends_in_sentence = last.letters > last_but_one.letters;
        let starts_with_sentence = first.letters > second.letters && !(ends_in_sentence && last.is_below_gap);
        // One grid in 24 of 4x4 starts with 1 2 3 4, so a sentence is the likelier surplus there.
        let starts_with_numbers = numbers_columns(first) && !(side < 9 && ends_in_sentence && rows.len() == side + 1);
        if starts_with_numbers || starts_with_sentence {
            rows.remove(0);
        } else if ends_in_sentence {
            rows.pop();
        } else if let Some(heading) = rows.iter().skip(side).step_by(side).position(numbers_columns) {
            rows.remove(side * (heading + 1));
        } else {
            break;
        }
    }
    rows
}

/// If `rows` are several whole grids with no words between them, returns the last grid. Otherwise returns all of them.
fn last_grid(mut rows: Vec<Row>, side: usize) -> Vec<Row> {
    let is_row = |row: &Row| row.cells.len() == side || row.cells.len() == side + 1;
    if rows.len().is_multiple_of(side) && rows.iter().all(is_row) {
        return rows.split_off(rows.len() - side);
    }
    let mut cells = 0;
    let start = rows.iter().rposition(|row| {
        cells += row.cells.len();
        cells == side * side
    });
    let is_after_grids = |&start: &usize| {
        let above = &rows[..start];
        cell_count(above).is_multiple_of(side * side) || (above.len().is_multiple_of(side) && above.iter().all(is_row))
    };
    rows.split_off(start.filter(is_after_grids).unwrap_or(0))
}
