//! The candidates of a puzzle that has exactly one solution.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use super::deduction::Deduction;
use crate::puzzle::Status;
use crate::puzzle::{ALL_DIGITS, Cell, CellSet, Digit, Grid, Mask};
use crate::puzzle::{Puzzle, Puzzles};
use crate::solver::Solved;
use crate::util::vector::{BOX_OF_LANE, Boxes, COLUMNS, ROWS, along, three, unless};

/// A set of digits for every cell: `[row in its box][column in its box]`, with the boxes in the lanes.
pub(super) type CellMasks<S> = [[Boxes<S>; 3]; 3];

/// [`CellMasks`] as plain arrays, for storage. Only the nine lanes in [`LANES`] are used, and the others stay empty.
pub(super) type Masks = [[[Mask; 16]; 3]; 3];

#[derive(Clone)]
pub(super) struct LogicBoard {
    pub level: Level,
    /// The candidates of each cell. A filled cell has none.
    pub candidates: Masks,
    /// The one solution. Only a false assumption can lead to a contradiction, so knowing it saves the search for chains
    /// half of its starts.
    pub solution: Grid,
}

/// Where each cell is in [`Masks`], once that is flattened.
pub(super) const SLOTS: [u8; 81] = {
    let mut slots = [0; 81];
    let mut cell = 0;
    while cell < 81 {
        let row = cell / 9;
        let column = cell % 9;
        slots[cell as usize] = (row % 3 * 3 + column % 3) * 16 + row / 3 * 4 + column / 3;
        cell += 1;
    }
    slots
};

/// The lane of each box.
pub(super) const LANES: [usize; 9] = [0, 1, 2, 4, 5, 6, 8, 9, 10];

/// The cell at a `row` and `column`, each from 0 to 2, of the box in `lane`.
pub(super) fn cell_at(row: usize, column: usize, lane: usize) -> Cell {
    let block = usize::from(BOX_OF_LANE[lane]);
    Cell::at((block / 3 * 3 + row) * 9 + block % 3 * 3 + column)
}

impl LogicBoard {
    pub fn new(puzzle: &Grid, solution: Grid) -> LogicBoard {
        const EMPTY: [Mask; 16] = {
            let all = ALL_DIGITS;
            [all, all, all, 0, all, all, all, 0, all, all, all, 0, 0, 0, 0, 0]
        };
        let mut board = LogicBoard { level: Level::new(), candidates: [[EMPTY; 3]; 3], solution };
        let mut clues: Masks = [[[0; 16]; 3]; 3];
        for (slot, value) in SLOTS.into_iter().zip(puzzle.0) {
            clues.as_flattened_mut().as_flattened_mut()[usize::from(slot)] = 1 << (value % 16) >> 1;
        }
        board.candidates = dispatch!(board.level, simd => filled(simd, &board.candidates, &clues));
        board
    }

    /// The starting board of a grid, or of a 9x9 puzzle that is given as candidates. If the puzzle does not have
    /// exactly one solution, its status is the error. A puzzle of another size is invalid.
    pub fn of_row(puzzles: &Puzzles, solved: &Solved, row: usize) -> Result<LogicBoard, Status> {
        let puzzle = puzzles.row(row).or(Err(Status::Invalid))?;
        let clues = puzzle.clues_as_grid().ok_or(Status::Invalid)?;
        let status = solved.statuses[row];
        let solution = solved.solutions.row(row).ok().and_then(Puzzle::grid);
        let mut board = LogicBoard::new(&clues, solution.filter(|_| status == Status::Unique).ok_or(status)?);
        for (cell, allowed) in Cell::all().zip(puzzle.candidates().into_iter().flatten()) {
            board.remove(cell, !allowed);
        }
        Ok(board)
    }

    #[inline(always)]
    pub fn get(&self, cell: Cell) -> Mask {
        self.at(SLOTS[cell.index()])
    }

    #[inline(always)]
    pub fn at(&self, slot: u8) -> Mask {
        self.candidates.as_flattened().as_flattened()[usize::from(slot)]
    }

    pub fn remove(&mut self, cell: Cell, digits: Mask) {
        self.candidates.as_flattened_mut().as_flattened_mut()[usize::from(SLOTS[cell.index()])] &= !digits;
    }

    pub fn apply(&mut self, deduction: &Deduction) {
        for &(cell, digit) in &deduction.remove {
            self.remove(cell, digit.mask());
        }
        if let Some((cell, digit)) = deduction.place {
            self.remove(cell, ALL_DIGITS);
            cell.peers().for_each(|peer| self.remove(peer, digit.mask()));
        }
    }

    pub fn is_solved(&self) -> bool {
        self.candidates.as_flattened().as_flattened().iter().fold(0, |any, mask| any | mask) == 0
    }

    /// Those of `cells` that have any of `digits`.
    pub fn holding(&self, cells: CellSet, digits: Mask) -> CellSet {
        cells.filter(|&cell| self.get(cell) & digits != 0).collect()
    }

    /// The digits that any of `cells` has.
    pub fn digits(&self, cells: CellSet) -> Mask {
        cells.fold(0, |digits, cell| digits | self.get(cell))
    }

    /// The candidates that lie in `cells` and among `digits`.
    pub fn among(&self, cells: CellSet, digits: Mask) -> Vec<(Cell, Digit)> {
        let mut found = Vec::new();
        for cell in cells {
            found.extend(Digit::each(self.get(cell) & digits).map(|digit| (cell, digit)));
        }
        found
    }
}

#[inline(always)]
pub(super) fn load<S: Simd>(simd: S, masks: &Masks) -> CellMasks<S> {
    three!(|row| three!(|column| Boxes::simd_from(simd, masks[row][column])))
}

#[inline(always)]
pub(super) fn store<S: Simd>(cells: CellMasks<S>) -> Masks {
    three!(|row| three!(|column| cells[row][column].into()))
}

/// The three cells of a row or a column of every box.
#[inline(always)]
pub(super) fn triad<S: Simd>(cells: &CellMasks<S>, axis: usize, line: usize) -> [Boxes<S>; 3] {
    three!(|across| if axis == ROWS { cells[line][across] } else { cells[across][line] })
}

#[inline(always)]
pub(super) fn union<S: Simd>([a, b, c]: [Boxes<S>; 3]) -> Boxes<S> {
    a | b | c
}

/// For each box, the union of `digits` over the other two boxes of its band along `axis`.
#[inline(always)]
pub(super) fn elsewhere<S: Simd>(digits: Boxes<S>, axis: usize) -> Boxes<S> {
    along(digits, axis, 1) | along(digits, axis, 2)
}

/// The candidates that are left once the digits of `placed` are in their cells.
#[inline(always)]
pub(super) fn place<S: Simd>(candidates: &CellMasks<S>, placed: &CellMasks<S>) -> CellMasks<S> {
    let in_triad = three!(|row| union(placed[row]));
    let in_box = union(in_triad);
    let in_row = three!(|row| in_box | elsewhere(in_triad[row], ROWS));
    let in_column = three!(|column| elsewhere(union(triad(placed, COLUMNS, column)), COLUMNS));
    three!(|row| three!(|column| {
        unless(placed[row][column], candidates[row][column] & !(in_row[row] | in_column[column]))
    }))
}

#[inline(always)]
fn filled<S: Simd>(simd: S, candidates: &Masks, placed: &Masks) -> Masks {
    store(place(&load(simd, candidates), &load(simd, placed)))
}
