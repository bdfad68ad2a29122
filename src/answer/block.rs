//! The blocks of lines in prose that look like a grid, whether or not they turn out readable.

use memchr::memrchr2;

use super::found::{Cells, Found};
use super::lenient::{self, Piece, Purpose, Stretch};
use super::notation::{Notation, Token};
use crate::puzzle::Fault;

/// A block of lines that looks like a grid, and the result of reading it.
pub struct Block {
    pub found: Found,
    cells: usize,
    /// The parts that it is written in, which are its rows or else the words of its one line, and how many of those are
    /// not as long as they should be.
    parts: usize,
    odd_parts: usize,
}

/// Each block of `text`, last first. Only as much of the text is looked at as that takes.
pub fn blocks_from_the_end<'a>(
    text: &'a [u8],
    notation: &'a Notation,
    purpose: Purpose,
) -> impl Iterator<Item = Block> {
    let mut blocks = BlockFinder { text: Some(text), parts: Vec::new(), notation, purpose };
    std::iter::from_fn(move || blocks.previous()).flatten()
}

/// Every grid and near miss in a text, in order. They are found as a model's answer is, but must be written evenly.
pub fn grids_in(text: &[u8], notation: &Notation) -> Vec<Found> {
    let mut grids = Vec::new();
    for Block { mut found, cells, parts, odd_parts } in blocks_from_the_end(text, notation, Purpose::Grids) {
        // A list of ratings or of moves has many digits too, but no even parts.
        if cells < notation.half_grid() || 4 * odd_parts > parts {
            continue;
        }
        if odd_parts > 0 && found.reading.is_ok() {
            found.reading =
                Err(Fault::Mistyped { cause: format!("{cells} cells found, but in groups of uneven size"), cells });
        }
        grids.push(found);
    }
    grids.reverse();
    // An empty grid beside a real one only shows the format.
    if grids.len() > 1 {
        grids.retain(|found| found.board().is_none_or(|board| board.clue_count() > 0));
    }
    grids
}

struct BlockFinder<'a> {
    /// The lines that have not been looked at.
    text: Option<&'a [u8]>,
    /// The parts of the current line that have not been taken yet. That line comes right after `text`.
    parts: Vec<Piece>,
    notation: &'a Notation,
    purpose: Purpose,
}

impl BlockFinder<'_> {
    fn previous_part(&mut self) -> Option<Piece> {
        while self.parts.is_empty() {
            let text = self.text?;
            let start = memrchr2(b'\n', b'\r', text).map_or(0, |end| end + 1);
            self.text = text[..start].strip_suffix(b"\r\n").or(text[..start].split_last().map(|(_, above)| above));
            lenient::split(&text[start..], self.notation, self.purpose, &mut self.parts);
        }
        self.parts.pop()
    }

    /// The next blocks towards the start of the text. Runs with too few cells to be meant as a grid are skipped.
    fn previous(&mut self) -> Option<Vec<Block>> {
        let side = self.notation.symbols.size().side();
        while self.text.is_some() || !self.parts.is_empty() {
            let rows = self.previous_run();
            let is_remark = |row: &Stretch| row.cells.len() < if row.letters == 0 { side } else { 2 * side };
            match &rows[..] {
                [] => {}
                [row] if is_remark(row) => {}
                _ if cell_count(&rows) < side => {}
                _ => return Some(self.blocks_of(rows)),
            }
        }
        None
    }

    /// The blocks of a run, last first. Of several grids with no words between them, only the last can be an answer.
    fn blocks_of(&self, rows: Vec<Stretch>) -> Vec<Block> {
        let side = self.notation.side;
        let mut rows = without_headings(rows, side);
        let mut blocks = vec![read(last_grid(&mut rows, side), self.notation)];
        while self.purpose == Purpose::Grids && !rows.is_empty() {
            blocks.push(read(rows.split_off(rows.len().saturating_sub(side)), self.notation));
        }
        blocks
    }

    /// Reads backwards, and returns the next run of rows, in the order of the text. The run ends at a line of words, or
    /// at a gap that has a whole grid below it. A row that is long enough to be a whole grid is a run by itself.
    fn previous_run(&mut self) -> Vec<Stretch> {
        let size = self.notation.symbols.size();
        // Fewer cells between two gaps are a number, and no part of a grid.
        let fewest_cells = size.side() / 2 + 1;
        // A row with more cells than this is meant as a whole grid.
        let longest_part = size.cells() * 2 / 3;
        let mut rows: Vec<Stretch> = Vec::with_capacity(size.side() + 1);
        // How many of the rows lie below the highest gap so far.
        let mut below_gap = 0;
        // A short number at the bottom is set aside. Under one unbroken grid it is only a remark. Under rows that have
        // gaps between them, it counts as one more row.
        let mut number_below = Vec::new();
        while let Some(part) = self.previous_part() {
            match part {
                Piece::Words => break,
                Piece::Gap if below_gap == 0 && cell_count(&rows) >= size.cells() => break,
                Piece::Gap if below_gap == 0 && cell_count(&rows) < fewest_cells => number_below.append(&mut rows),
                Piece::Gap if cell_count(&rows[below_gap..]) < fewest_cells => rows.truncate(below_gap),
                Piece::Gap => {
                    below_gap = rows.len();
                    rows[below_gap - 1].is_below_gap = true;
                }
                Piece::Row(row) if row.cells.len() <= longest_part => rows.push(row),
                Piece::Row(row) if rows.is_empty() => return vec![row],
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

fn cell_count(rows: &[Stretch]) -> usize {
    rows.iter().map(|row| row.cells.len()).sum()
}

/// Whether some cells are `1 2 3 ..` or `0 1 2 ..`, as the labels of rows or columns are.
fn counts_up(cells: impl Iterator<Item = Option<Token>>, side: usize) -> bool {
    let values: Vec<Option<usize>> =
        cells.map(|cell| cell.filter(|&cell| cell != Token::Blank)?.value().map(usize::from)).collect();
    [0, 1].iter().any(|&first| values.iter().copied().eq((first..first + side).map(Some)))
}

/// The grid of a block. It must have exactly as many cells as a grid has, once its labels are gone.
fn read(mut rows: Vec<Stretch>, notation: &Notation) -> Block {
    let side = notation.side;
    if rows.iter().all(|row| row.cells.len() == side + 1) {
        if counts_up(rows.iter().map(|row| row.cells.first().copied()), side) {
            rows.iter_mut().for_each(|row| _ = row.cells.remove(0));
        } else if counts_up(rows.iter().map(|row| row.cells.last().copied()), side) {
            rows.iter_mut().for_each(|row| _ = row.cells.pop());
        }
    }
    let cells = Cells { tokens: rows.iter().flat_map(|row| &row.cells).copied().collect(), stray: None };
    let rows_of = |length: usize| rows.iter().filter(|row| row.cells.len() == length).count();
    let (parts, odd_parts) = match &rows[..] {
        [line] => (line.words, line.odd_words),
        _ => (
            rows.len(),
            rows.len()
                - [1, side, side * notation.symbols.size().box_shape().0].map(rows_of).into_iter().fold(0, usize::max),
        ),
    };
    Block { found: Found::of_cells(&cells, notation), cells: cells.tokens.len(), parts, odd_parts }
}

/// Drops the lines that touch a grid but are not its rows: the columns' numbers, or a sentence that quotes a row.
fn without_headings(mut rows: Vec<Stretch>, side: usize) -> Vec<Stretch> {
    let is_surplus =
        |rows: &[Stretch]| rows.len() > side && !rows.len().is_multiple_of(side) && cell_count(rows) > side * side;
    while is_surplus(&rows) {
        let [first, second, .., last_but_one, last] = &rows[..] else { break };
        let numbers_columns = |row: &Stretch| counts_up(row.cells.iter().copied().map(Some), side);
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

/// If `rows` are several whole grids with no words between them, takes out the last grid. Otherwise takes all of them.
fn last_grid(rows: &mut Vec<Stretch>, side: usize) -> Vec<Stretch> {
    let is_row = |row: &Stretch| row.cells.len() == side || row.cells.len() == side + 1;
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
