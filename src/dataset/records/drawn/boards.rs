//! Turning lines into boards and notes: drawn grids of another size than 9x9, and drawn grids of candidates.
//!
//! Gaps cut the rows into *parts*: whole grids, bands or single rows, as the input has it. A grid is as many parts as
//! the first ones were, so a lost row cannot shift the next grid.

use super::scan::{Item, Note, Scan};
use crate::answer::{Cell, cells_of_line};
use crate::dataset::records::summary::Skipped;
use crate::dataset::records::text::boards;
use crate::dataset::records::text::cells::{Found, NEAR_MISS_ROW_CELLS, diagnose, status};
use crate::dataset::records::text::row::is_comment;
use crate::dataset::records::value::{Notation, Value};
use crate::fault::Damage;
use crate::grid::Mask;
use crate::sized::{Board, Symbols, pencilmarks};
use crate::solver::Status;

/// Grids with nothing between them are handed on once they have this many rows. It is a multiple of every side.
const LONGEST_PART: usize = 36_000;

enum Line {
    Gap,
    Words,
    /// The digit or the candidates of each cell, unless the row is damaged.
    Row(Option<Vec<Mask>>),
}

/// How the boards of one input are drawn.
#[derive(Clone, Copy, Debug)]
pub struct BoardDrawing {
    /// Absent for grids of candidates.
    symbols: Option<Symbols>,
    parts_per_grid: usize,
    /// Whether any is drawn as rows, rather than on one line.
    pub has_rows: bool,
}

impl BoardDrawing {
    /// Learns from the first `lines` whether boards are drawn as rows, and how many parts make one grid.
    pub fn of(lines: &[&[u8]], symbols: Option<Symbols>) -> BoardDrawing {
        let mut drawing = BoardDrawing { symbols, parts_per_grid: 1, has_rows: false };
        let side = drawing.side();
        let kinds: Vec<Line> = lines.iter().map(|line| drawing.classify(line)).collect();
        let heights: Vec<usize> = kinds.split(|kind| !matches!(kind, Line::Row(_))).map(<[Line]>::len).collect();
        let rows_in_parts_of = |height: &usize| height * heights.iter().filter(|other| *other == height).count();
        let usual = heights.iter().copied().max_by_key(rows_in_parts_of).unwrap_or(0);
        if usual > 0 && side.is_multiple_of(usual) {
            drawing.parts_per_grid = side / usual;
        }
        drawing.has_rows = match symbols {
            Some(_) => 2 * kinds.iter().filter(|kind| matches!(kind, Line::Row(Some(_)))).count() > side,
            None => {
                let rows: Vec<_> = lines.iter().filter_map(|line| pencilmarks::drawn_row(line)).collect();
                rows.len() > 4 && rows.chunks(9).any(pencilmarks::show_candidates)
            }
        };
        drawing
    }

    fn side(&self) -> usize {
        self.symbols.unwrap_or_default().size().side()
    }

    fn classify(&self, line: &[u8]) -> Line {
        let Some(symbols) = self.symbols else { return classify_candidates(line) };
        let side = self.side();
        // A spreadsheet's empty fields at the ends of a row are blanks too.
        let delimiter =
            b",\t".iter().find(|&delimiter| line.iter().filter(|&byte| byte == delimiter).count() == side - 1);
        let framed = delimiter.map(|&delimiter| [&[delimiter], line, &[delimiter]].concat());
        let value = |cell: &Cell| cell.value().map(Mask::from);
        match cells_of_line(framed.as_deref().unwrap_or(line), symbols) {
            None => Line::Words,
            Some(cells) if cells.is_empty() => Line::Gap,
            Some(cells) if 2 * cells.len() <= side || cells.len() >= 2 * side => Line::Words,
            Some(cells) => {
                Line::Row(cells.iter().map(value).collect::<Option<Vec<_>>>().filter(|row| row.len() == side))
            }
        }
    }
}

fn classify_candidates(line: &[u8]) -> Line {
    let words = line.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
    let cells =
        words.filter(|word| word.len() <= 9 && word.iter().all(|byte| matches!(byte, b'.' | b'0'..=b'9'))).count();
    match pencilmarks::drawn_row(line) {
        Some(row) => Line::Row(Some(row.into())),
        None if !line.iter().any(u8::is_ascii_alphanumeric) => Line::Gap,
        None if cells >= NEAR_MISS_ROW_CELLS => Line::Row(None),
        None => Line::Words,
    }
}

pub struct BoardScanner {
    drawing: BoardDrawing,
    items: Vec<(u64, Item)>,
    /// The rows of the grids in progress, each with its line.
    rows: Vec<(u64, Option<Vec<Mask>>)>,
    /// How many parts of those grids have ended.
    parts: usize,
    /// Whether another part has begun.
    is_in_part: bool,
}

impl BoardScanner {
    pub fn new(drawing: BoardDrawing) -> BoardScanner {
        BoardScanner { drawing, items: Vec::new(), rows: Vec::new(), parts: 0, is_in_part: false }
    }

    fn end_part(&mut self) {
        self.parts += usize::from(std::mem::take(&mut self.is_in_part));
        if self.parts >= self.drawing.parts_per_grid {
            self.finish();
        }
    }

    /// A line that is no row: a board on one line, a word in the place of one, or a note.
    fn other_item(&self, number: u64, line: &[u8]) -> Item {
        let value = Value::from(line).with_notation(&Notation { offset: 0, symbols: self.drawing.symbols });
        let mut grids = value.grids();
        match (grids.pop(), status(line)) {
            (_, Some(Status::Multiple)) => Item::Comment(Skipped::line(number, line)),
            (_, Some(_)) => Item::Absent(diagnose(line).into()),
            (None, _) => Item::Note(Note::of(number, line)),
            (Some(found), _) if grids.is_empty() => Item::Grid { found, is_drawn: false },
            (Some(last), _) if value.answer_after_puzzle().is_some() => {
                Item::Pair([Found::new(value.puzzle(true)), last])
            }
            (Some(_), _) => Item::Grid { found: Found::new(value.puzzle(false)), is_drawn: false },
        }
    }

    fn assemble(&self, rows: &[(u64, Option<Vec<Mask>>)]) -> Found {
        let cells: Vec<Mask> = rows.iter().flat_map(|(_, row)| row).flatten().copied().collect();
        if let Some(&(line, _)) = rows.iter().find(|(_, row)| row.is_none()) {
            let damage = Damage::BoardRow { start: rows[0].0, line, side: self.drawing.side() };
            return Found {
                reading: Err(damage.into()),
                has_blanks: self.drawing.symbols.is_none() || cells.contains(&0),
            };
        }
        match self.drawing.symbols {
            Some(symbols) => Found::new(boards::of_values(cells.iter().map(|&digit| Some(digit as u8)), symbols)),
            None => Found::of_board(Board::from_candidates(std::array::from_fn(|cell| cells[cell]))),
        }
    }
}

impl Scan for BoardScanner {
    fn scan(&mut self, number: u64, line: &[u8]) {
        if is_comment(line) {
            self.end_part();
            return self.items.push((number, Item::Comment(Skipped::line(number, line))));
        }
        match self.drawing.classify(line) {
            Line::Gap => self.end_part(),
            Line::Row(row) if self.drawing.has_rows => {
                self.rows.push((number, row));
                self.is_in_part = true;
                if self.rows.len() == LONGEST_PART {
                    self.finish();
                }
            }
            _ => {
                self.finish();
                self.items.push((number, self.other_item(number, line)));
            }
        }
    }

    fn finish(&mut self) {
        let side = self.drawing.side();
        let rows = std::mem::take(&mut self.rows);
        self.parts = 0;
        self.is_in_part = false;
        let Some((&(start, _), &(end, _))) = rows.first().zip(rows.last()) else { return };
        // There is no telling where a row was lost, so every grid of the run is in doubt.
        let damage =
            (!rows.len().is_multiple_of(side)).then_some(Damage::BoardRows { start, end, rows: rows.len(), side });
        let nearest_count = ((rows.len() + side / 2) / side).max(1);
        for grid in rows.chunks(side).take(nearest_count) {
            let found = damage.clone().map_or_else(|| self.assemble(grid), |damage| Found::new(Err(damage.into())));
            self.items.push((grid[0].0, Item::Grid { found, is_drawn: true }));
        }
    }

    fn items(&mut self) -> &mut Vec<(u64, Item)> {
        &mut self.items
    }
}
