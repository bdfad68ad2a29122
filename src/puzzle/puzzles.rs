//! A column of puzzles.

use std::borrow::Cow;

use super::board::{Board, Puzzle, are_cells};
use super::fault::Fault;
use super::geometry::Mask;
use super::grid::Grid;
use super::size::Size;
use super::symbols::Symbols;

/// Fills the row of an array where there is no grid. It fits every integer type.
pub const FILLER: u8 = 127;

/// A column of puzzles or solutions of one size. A row is sound or has a fault, and a faulty row has no cells.
///
/// ```
/// use bitdoku::{Board, Puzzles, Solver, Status};
///
/// let puzzle: Board = "36.....5....1....5....6......4.345..".parse()?;
/// let solved = Solver::new().solve_column(&Puzzles::from(puzzle.view()));
/// assert_eq!(solved.statuses, [Status::Unique]);
/// assert_eq!(solved.solutions.row(0).unwrap().to_string(), "362451451623126345543162615234234516");
/// # Ok::<(), bitdoku::BadBoard>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Puzzles {
    symbols: Symbols,
    /// The cells of the sound rows at 9x9, which the engines take as they lie.
    grids: Vec<Grid>,
    /// The same at any other size, end to end.
    digits: Vec<u8>,
    /// The rows that are given as candidates, in order. They lie apart, so that the plain rows stay in the lanes.
    marks: Vec<(usize, Box<[Mask; 81]>)>,
    /// The faulty rows, in order.
    faults: Vec<(usize, Fault)>,
}

impl Puzzles {
    /// A column without rows.
    pub fn new(symbols: Symbols) -> Puzzles {
        Puzzles { symbols, ..Puzzles::default() }
    }

    /// The same, with room for so many `rows`.
    pub fn with_capacity(symbols: Symbols, rows: usize) -> Puzzles {
        let grids = if symbols.size() == Size::CLASSIC { rows } else { 0 };
        Puzzles {
            grids: Vec::with_capacity(grids),
            digits: Vec::with_capacity((rows - grids) * symbols.size().cells()),
            ..Puzzles::new(symbols)
        }
    }

    /// The size of its puzzles.
    pub fn size(&self) -> Size {
        self.symbols.size()
    }

    /// How they are written.
    pub fn symbols(&self) -> Symbols {
        self.symbols
    }

    /// How many rows it has, sound or not.
    #[inline]
    pub fn len(&self) -> usize {
        let boards = if self.digits.is_empty() { 0 } else { self.digits.len() / self.size().cells() };
        self.grids.len() + boards + self.faults.len()
    }

    /// Whether it has no rows.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Adds a row. A puzzle with another number of cells gets a fault.
    #[inline]
    pub fn push(&mut self, row: Result<Puzzle, &Fault>) {
        match row {
            Ok(puzzle) => {
                if let Some(&candidates) = puzzle.candidates()
                    && self.size() == Size::CLASSIC
                {
                    self.marks.push((self.len(), Box::new(candidates)));
                }
                match puzzle.clues_as_grid() {
                    Some(grid) if self.size() == Size::CLASSIC => self.grids.push(grid),
                    _ => self.push_digits(puzzle.digits()),
                }
            }
            Err(fault) => self.push_fault(fault.clone()),
        }
    }

    /// Adds a row of cells, with 0 for a blank. It gets a fault unless they are a grid of this size.
    #[inline]
    pub fn push_digits(&mut self, digits: &[u8]) {
        if !self.try_push_digits(digits) {
            self.push_fault(Fault::Other("not a grid".to_owned()));
        }
    }

    /// Adds a row of cells if they are a grid of this size, and says whether they are.
    #[inline]
    pub fn try_push_digits(&mut self, digits: &[u8]) -> bool {
        let fits = are_cells(digits, self.size());
        match digits.try_into() {
            Ok(cells) if fits => self.grids.push(Grid(cells)),
            Err(_) if fits => self.digits.extend_from_slice(digits),
            _ => {}
        }
        fits
    }

    /// Adds a row without a grid.
    pub fn push_fault(&mut self, fault: Fault) {
        self.faults.push((self.len(), fault));
    }

    /// Adds a board, or a row of [`Fault::Missing`].
    pub(crate) fn push_board(&mut self, board: Option<&Board>) {
        self.push(board.map(Board::view).ok_or(&Fault::Missing));
    }

    /// The clues of the sound rows at 9x9. At any other size there are none.
    pub fn grids(&self) -> &[Grid] {
        &self.grids
    }

    /// The same, for adding sound rows in place to a column of 9x9 puzzles.
    pub(crate) fn grids_mut(&mut self) -> &mut Vec<Grid> {
        &mut self.grids
    }

    /// Whether [`grids`](Puzzles::grids) says all that there is to say about every row.
    pub fn is_plain(&self) -> bool {
        self.size() == Size::CLASSIC && self.marks.is_empty() && self.faults.is_empty()
    }

    /// The faulty rows, in order.
    pub fn faults(&self) -> &[(usize, Fault)] {
        &self.faults
    }

    /// The puzzle in a row, or its fault. Past the end, that is [`Fault::Missing`].
    ///
    /// # Errors
    /// If the row has no grid.
    #[inline(always)]
    pub fn row(&self, row: usize) -> Result<Puzzle<'_>, &Fault> {
        if self.faults.is_empty()
            && self.marks.is_empty()
            && let Some(grid) = self.grids.get(row)
        {
            return Ok(Puzzle { symbols: &self.symbols, digits: &grid.0, candidates: None });
        }
        self.look_up(row)
    }

    fn look_up(&self, row: usize) -> Result<Puzzle<'_>, &Fault> {
        let sound = match self.faults.binary_search_by_key(&row, |&(at, _)| at) {
            Ok(found) => return Err(&self.faults[found].1),
            Err(faults_before) => row - faults_before,
        };
        let cells = self.size().cells();
        let digits = match self.grids.get(sound) {
            Some(grid) => &grid.0,
            None => self.digits.get(sound * cells..(sound + 1) * cells).ok_or(&Fault::Missing)?,
        };
        let marked = self.marks.binary_search_by_key(&row, |&(at, _)| at);
        Ok(Puzzle { symbols: &self.symbols, digits, candidates: marked.ok().map(|found| &*self.marks[found].1) })
    }

    /// Every row, in order.
    #[inline]
    pub fn rows(&self) -> impl ExactSizeIterator<Item = Result<Puzzle<'_>, &Fault>> + Clone {
        (0..self.len()).map(|row| self.row(row))
    }

    /// A column of some of its rows.
    pub fn select(&self, rows: impl IntoIterator<Item = usize>) -> Puzzles {
        let mut selected = Puzzles::new(self.symbols);
        rows.into_iter().for_each(|row| selected.push(self.row(row)));
        selected
    }

    /// Why a row is invalid, if it is: it has a fault, or its clues clash.
    pub fn flaw(&self, row: usize) -> Option<String> {
        match self.row(row) {
            Ok(puzzle) => puzzle.first_clash(),
            Err(fault) => Some(fault.to_string()),
        }
    }

    /// The column for a job that would not honour candidates. Each row that is given so has a fault.
    pub fn without_candidates(&self) -> Cow<'_, Puzzles> {
        if self.marks.is_empty() {
            return Cow::Borrowed(self);
        }
        let cause = "this puzzle is given as candidates (pencil marks), which only solve, count, enumerate, check, rate \
                     and explain honour, and check not for minimality";
        let mut plain = Puzzles::new(self.symbols);
        for row in self.rows() {
            match row {
                Ok(puzzle) if puzzle.candidates.is_some() => plain.push_fault(Fault::Other(cause.to_owned())),
                row => plain.push(row),
            }
        }
        Cow::Owned(plain)
    }

    /// Spreads `values`, of which there is one for each sound row, over all the rows.
    pub(crate) fn spread<T>(&self, values: impl IntoIterator<Item = T>) -> impl Iterator<Item = Option<T>> {
        let mut values = values.into_iter();
        self.rows().map(move |row| if row.is_ok() { values.next() } else { None })
    }
}

impl From<Vec<Grid>> for Puzzles {
    fn from(grids: Vec<Grid>) -> Puzzles {
        Puzzles { grids, ..Puzzles::default() }
    }
}

impl From<Puzzle<'_>> for Puzzles {
    fn from(puzzle: Puzzle) -> Puzzles {
        let mut puzzles = Puzzles::new(puzzle.symbols());
        puzzles.push(Ok(puzzle));
        puzzles
    }
}
