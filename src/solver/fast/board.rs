//! One search node of the `fast` engine, and the two kinds of single that fill it.

use crate::puzzle::{ALL_DIGITS, Cell, CellSet, Digit, Grid, Mask, Unit};
use crate::solver::step::{Reason, Step};

/// 81 cells, rounded up so that the compiler can treat eight masks at a time.
const PADDED: usize = 88;

/// One of the 324 things that a solution must do exactly once.
#[derive(Clone, Copy)]
pub(crate) enum Constraint {
    /// Give this cell a digit.
    Cell(Cell),
    /// Give this digit a cell of this unit.
    Unit(Unit, Digit),
}

#[derive(Clone, Copy)]
pub(crate) struct FastBoard {
    /// The digits that each row, column and box still lacks.
    pub missing: [Mask; 27],
    /// The digits that each blank cell may take, or 0 for a filled cell. Every scan reads them, so each placement
    /// updates them.
    pub candidates: [Mask; PADDED],
    pub blank: CellSet,
    pub grid: Grid,
}

impl FastBoard {
    /// The board of a puzzle whose clues do not clash.
    pub fn new(puzzle: &Grid) -> FastBoard {
        let mut board =
            FastBoard { missing: [ALL_DIGITS; 27], candidates: [0; PADDED], blank: CellSet::EMPTY, grid: *puzzle };
        board.blank = CellSet::matching(&puzzle.0, |value| value == 0);
        for cell in CellSet::ALL - board.blank {
            for unit in cell.units() {
                board.missing[unit.index()] &= !(1 << (puzzle.0[cell.index()] - 1));
            }
        }
        for cell in board.blank {
            let [row, column, block] = cell.units().map(|unit| board.missing[unit.index()]);
            board.candidates[cell.index()] = row & column & block;
        }
        board
    }

    #[inline]
    pub fn place(&mut self, cell: Cell, digit: Digit, reason: Reason, observe: &mut impl FnMut(Step)) {
        observe(Step::Place(cell, digit, reason));
        for unit in cell.units() {
            self.missing[unit.index()] &= !digit.mask();
        }
        for (candidates, &is_peer) in self.candidates.iter_mut().zip(&PEER_MASKS[cell.index()]) {
            *candidates &= !(digit.mask() & is_peer);
        }
        self.candidates[cell.index()] = 0;
        self.blank = self.blank - CellSet::of(cell);
        self.grid.set(cell, Some(digit));
    }

    /// The first blank cell with the fewest candidates.
    #[inline]
    pub fn tightest_cell(&self) -> Option<Cell> {
        self.blank.min_by_key(|cell| self.candidates[cell.index()].count_ones())
    }

    /// Places singles until none is left, or names a constraint that can no longer be met.
    pub fn propagate(&mut self, observe: &mut impl FnMut(Step)) -> Result<(), Constraint> {
        while !self.is_full() && (self.place_naked_singles(observe)? || self.place_hidden_singles(observe)?) {}
        Ok(())
    }

    pub fn place_naked_singles(&mut self, observe: &mut impl FnMut(Step)) -> Result<bool, Constraint> {
        let singles = self.forced_cells();
        for cell in singles {
            match self.candidates[cell.index()] {
                0 => return Err(Constraint::Cell(cell)),
                single => self.place(cell, Digit::lowest(single), Reason::NakedSingle, observe),
            }
        }
        Ok(!singles.is_empty())
    }

    fn place_hidden_singles(&mut self, observe: &mut impl FnMut(Step)) -> Result<bool, Constraint> {
        let repeated = self.digits_with_several_places();
        let mut placed = false;
        for unit in Unit::all() {
            for digit in Digit::each(self.missing[unit.index()] & !repeated[unit.index()]) {
                let cell = self.places(unit, digit).next().ok_or(Constraint::Unit(unit, digit))?;
                self.place(cell, digit, Reason::HiddenSingle(unit), observe);
                placed = true;
            }
        }
        Ok(placed)
    }

    /// For each unit, the digits that fit two or more of its cells. Each run of three cells is tallied once, and used
    /// for both its row and its box.
    fn digits_with_several_places(&self) -> [Mask; 27] {
        let seen = |cell: usize| Seen { once: self.candidates[cell], twice: 0 };
        let mut repeated = [0; 27];
        for band in 0..3 {
            let mut boxes = [Seen::default(); 3];
            for (row, in_row) in (band * 3..).zip(&mut repeated[band * 3..][..3]) {
                let mut whole_row = Seen::default();
                for (stack, whole_box) in boxes.iter_mut().enumerate() {
                    let first = row * 9 + stack * 3;
                    let run = seen(first).and(seen(first + 1)).and(seen(first + 2));
                    whole_row = whole_row.and(run);
                    *whole_box = whole_box.and(run);
                }
                *in_row = whole_row.twice;
            }
            repeated[18 + band * 3..][..3].copy_from_slice(&boxes.map(|seen| seen.twice));
        }
        for column in 0..9 {
            repeated[9 + column] = (0..9).fold(Seen::default(), |all, row| all.and(seen(row * 9 + column))).twice;
        }
        repeated
    }

    /// The cells of `unit` that `digit` fits.
    pub fn places(&self, unit: Unit, digit: Digit) -> CellSet {
        unit.cells().into_iter().filter(|cell| self.candidates[cell.index()] & digit.mask() != 0).collect()
    }

    pub fn is_full(&self) -> bool {
        self.blank.is_empty()
    }

    /// The blank cells with one candidate, or none.
    #[inline]
    pub fn forced_cells(&self) -> CellSet {
        self.blank_cells(|candidates| without_lowest(candidates) == 0)
    }

    /// The blank cells with at most two candidates. Once no single is left, they have exactly two.
    pub fn pairs(&self) -> CellSet {
        self.blank_cells(|candidates| without_lowest(without_lowest(candidates)) == 0)
    }

    /// The blank cells whose candidates pass `test`.
    #[inline]
    fn blank_cells(&self, test: impl Fn(Mask) -> bool) -> CellSet {
        CellSet::matching(&self.candidates, test) & self.blank
    }

    /// How many blank cells share a unit with `cell`.
    pub fn blank_peers(&self, cell: Cell) -> usize {
        (cell.peers() & self.blank).len()
    }
}

fn without_lowest(mask: Mask) -> Mask {
    mask & mask.wrapping_sub(1)
}

/// The digits that fit at least one, and at least two, of some cells.
#[derive(Clone, Copy, Default)]
struct Seen {
    once: Mask,
    twice: Mask,
}

impl Seen {
    fn and(self, other: Seen) -> Seen {
        Seen { once: self.once | other.once, twice: self.twice | other.twice | (self.once & other.once) }
    }
}

/// For each cell, a full mask in every cell that shares a unit with it.
static PEER_MASKS: [[Mask; PADDED]; 81] = {
    let mut table = [[0; PADDED]; 81];
    let mut entry = 0;
    while entry < 81 * 27 {
        let cell = entry / 27;
        table[cell][Cell::at(cell).units()[entry / 9 % 3].cells()[entry % 9].index()] = ALL_DIGITS;
        entry += 1;
    }
    table
};
