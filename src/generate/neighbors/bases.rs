//! Every way to take some clues out of a puzzle and put some others in, each once.

use std::iter::once;

use crate::puzzle::{Cell, Digit, Grid, Mask};

#[derive(Clone, Copy)]
pub(super) struct Base {
    pub grid: Grid,
    /// Clues are put in in row order, so the next goes in the cell with this index, or a later one.
    pub first_open: usize,
}

impl Base {
    /// The cells in which the next clue may go.
    pub fn open_cells(self) -> impl Iterator<Item = Cell> {
        Cell::all().skip(self.first_open).filter(move |&cell| self.grid.get(cell).is_none())
    }

    /// The digits that fit a blank cell, other than the clue that the `original` had there.
    pub fn new_digits(&self, cell: Cell, original: &Grid) -> Mask {
        self.grid.candidates(cell) & !original.get(cell).map_or(0, Digit::mask)
    }
}

type Lazy<T> = Box<dyn Iterator<Item = T> + Send>;

/// The grids that lack `remove` clues of `puzzle`, and have `add` new ones that do not clash.
pub(super) fn bases(puzzle: Grid, remove: usize, add: usize) -> impl Iterator<Item = Base> + Send {
    without_clues(puzzle, 0, remove).flat_map(move |grid| with_clues(Base { grid, first_open: 0 }, puzzle, add))
}

/// `grid` without `count` of its clues from the cell with index `first` on.
fn without_clues(grid: Grid, first: usize, count: usize) -> Lazy<Grid> {
    if count == 0 {
        return Box::new(once(grid));
    }
    let mut cells: Vec<Cell> = grid.clues().map(|(cell, _)| cell).filter(|cell| cell.index() >= first).collect();
    cells.truncate((cells.len() + 1).saturating_sub(count));
    Box::new(cells.into_iter().flat_map(move |cell| {
        let mut smaller = grid;
        smaller.set(cell, None);
        without_clues(smaller, cell.index() + 1, count - 1)
    }))
}

fn with_clues(base: Base, original: Grid, count: usize) -> Lazy<Base> {
    if count == 0 {
        return Box::new(once(base));
    }
    let mut cells: Vec<Cell> = base.open_cells().collect();
    cells.truncate((cells.len() + 1).saturating_sub(count));
    Box::new(cells.into_iter().flat_map(move |cell| {
        Digit::each(base.new_digits(cell, &original)).flat_map(move |digit| {
            let larger = Base { grid: base.grid.with(cell, digit), first_open: cell.index() + 1 };
            with_clues(larger, original, count - 1)
        })
    }))
}
