//! What a [`Grid`] and a [`Board`] have in common, so that each command is written once for both.

use std::borrow::Cow;
use std::fmt::{Debug, Display};

use crate::fault::{Damage, Fault};
use crate::grid::Grid;
use crate::parallel::parallel_map;
use crate::sized::{Board, Size, Transform as BoardTransform, dig, solve};
use crate::solver::{Count, Listing, Outcome, Solver, Status};
use crate::symmetry::Transform;

/// A puzzle or a solution. The docs of [`Grid`] and [`sized`](crate::sized) say what each method does.
#[allow(missing_docs)]
pub trait Puzzle: Clone + Debug + Display + PartialEq + Send + Sync + 'static {
    /// The result of solving one.
    type Outcome: Send + Sync;

    /// One that a record has as its puzzle or its label.
    fn of<'a>(reading: Result<&'a Grid, &'a Fault>) -> Result<Cow<'a, Self>, &'a Fault>;
    /// The inverse of [`of`](Puzzle::of).
    fn into_reading(self) -> Result<Grid, Fault>;
    fn as_grid(&self) -> Option<&Grid>;
    fn as_board(&self) -> Option<&Board>;

    fn size(&self) -> Size;
    fn digits(&self) -> &[u8];
    fn solves(&self, puzzle: &Self) -> bool;
    /// How many digits repeat an earlier one, summed over the rows, columns and boxes.
    fn violations(&self) -> u16;
    /// The first such digit, in words.
    fn first_clash(&self) -> Option<String>;
    fn canonical(&self) -> Option<Self>;
    /// The puzzle and its solution as `augment` gives one copy of the record with this `number`.
    fn augmented(pair: [Option<&Self>; 2], seed: u64, number: u64, copy: u64) -> [Option<Self>; 2];

    fn solve_all(solver: &Solver, puzzles: &[Self]) -> Vec<Self::Outcome>;
    fn status(outcome: &Self::Outcome) -> Status;
    fn solution(outcome: &Self::Outcome) -> Option<&Self>;
    fn count_all(solver: &Solver, puzzles: &[Self], limit: u64) -> Vec<Count>;
    /// Shows `visit` each wave of listings, until that fails or `solver` is stopped.
    fn enumerate<E: Send>(
        solver: &Solver,
        puzzles: &[Self],
        limit: u64,
        visit: impl FnMut(Vec<Listing<Self>>) -> Result<(), E>,
    ) -> Result<(), E>;
    fn minimize_all(solver: &Solver, puzzles: &[Self], seed: u64) -> Vec<Result<Self, Status>>;
    /// The first cell with a spare clue, in each of some puzzles that have one solution.
    fn spare_clues(solver: &Solver, puzzles: &[Self]) -> Vec<Option<usize>>;

    /// What its count says of it.
    fn status_of_count(&self, count: Count) -> Status {
        if count == Count::Exactly(0) && self.violations() > 0 { Status::Invalid } else { count.status() }
    }

    #[inline]
    fn clue_count(&self) -> usize {
        self.digits().iter().map(|&digit| u16::from(digit != 0)).sum::<u16>().into()
    }
}

impl Puzzle for Grid {
    type Outcome = Outcome;

    #[inline]
    fn of<'a>(reading: Result<&'a Grid, &'a Fault>) -> Result<Cow<'a, Grid>, &'a Fault> {
        reading.map(Cow::Borrowed)
    }

    fn into_reading(self) -> Result<Grid, Fault> {
        Ok(self)
    }

    #[inline]
    fn as_grid(&self) -> Option<&Grid> {
        Some(self)
    }

    #[inline]
    fn as_board(&self) -> Option<&Board> {
        None
    }

    #[inline]
    fn size(&self) -> Size {
        Size::CLASSIC
    }

    #[inline]
    fn digits(&self) -> &[u8] {
        &self.0
    }

    #[inline]
    fn solves(&self, puzzle: &Grid) -> bool {
        Grid::solves(self, puzzle)
    }

    fn violations(&self) -> u16 {
        Grid::violations(self).into()
    }

    fn first_clash(&self) -> Option<String> {
        Grid::first_clash(self).map(|clash| clash.to_string())
    }

    fn canonical(&self) -> Option<Grid> {
        Grid::canonical(self).ok()
    }

    #[inline]
    fn augmented(pair: [Option<&Grid>; 2], seed: u64, number: u64, copy: u64) -> [Option<Grid>; 2] {
        let transform = Transform::of_copy(seed, number, copy);
        pair.map(|grid| Some(transform.apply(grid?)))
    }

    fn solve_all(solver: &Solver, puzzles: &[Grid]) -> Vec<Outcome> {
        solver.solve_all(puzzles)
    }

    #[inline]
    fn status(outcome: &Outcome) -> Status {
        outcome.status()
    }

    #[inline]
    fn solution(outcome: &Outcome) -> Option<&Grid> {
        outcome.solution()
    }

    fn count_all(solver: &Solver, puzzles: &[Grid], limit: u64) -> Vec<Count> {
        solver.count_all(puzzles, limit)
    }

    fn enumerate<E: Send>(
        solver: &Solver,
        puzzles: &[Grid],
        limit: u64,
        visit: impl FnMut(Vec<Listing>) -> Result<(), E>,
    ) -> Result<(), E> {
        crate::enumerate(puzzles, limit).take_while(|_| !solver.is_stopped()).try_for_each(visit)
    }

    fn minimize_all(_: &Solver, puzzles: &[Grid], seed: u64) -> Vec<Result<Grid, Status>> {
        crate::minimize_all(puzzles, seed)
    }

    fn spare_clues(_: &Solver, puzzles: &[Grid]) -> Vec<Option<usize>> {
        crate::generate::spare_clues(puzzles).into_iter().map(|cell| Some(cell?.index())).collect()
    }
}

impl Puzzle for Board {
    type Outcome = solve::Outcome;

    fn of<'a>(reading: Result<&'a Grid, &'a Fault>) -> Result<Cow<'a, Board>, &'a Fault> {
        match reading {
            Ok(&grid) => Ok(Cow::Owned(grid.into())),
            Err(fault) => fault.board().map(Cow::Borrowed).ok_or(fault),
        }
    }

    #[inline]
    fn into_reading(self) -> Result<Grid, Fault> {
        self.grid().ok_or_else(|| Damage::SoundBoard(self).into())
    }

    fn as_grid(&self) -> Option<&Grid> {
        None
    }

    fn as_board(&self) -> Option<&Board> {
        Some(self)
    }

    fn size(&self) -> Size {
        Board::size(self)
    }

    fn digits(&self) -> &[u8] {
        Board::digits(self)
    }

    fn solves(&self, puzzle: &Board) -> bool {
        Board::solves(self, puzzle)
    }

    fn violations(&self) -> u16 {
        self.repeats().count() as u16
    }

    fn first_clash(&self) -> Option<String> {
        self.grid().map_or_else(|| Board::first_clash(self), |grid| Puzzle::first_clash(&grid))
    }

    fn canonical(&self) -> Option<Board> {
        Board::canonical(self)
    }

    fn augmented(pair: [Option<&Board>; 2], seed: u64, number: u64, copy: u64) -> [Option<Board>; 2] {
        let transform = pair[0].map(|puzzle| BoardTransform::of_copy(puzzle.size(), seed, number, copy));
        pair.map(|board| transform.as_ref()?.apply(board?))
    }

    fn solve_all(solver: &Solver, puzzles: &[Board]) -> Vec<solve::Outcome> {
        solve::solve_all(solver, puzzles)
    }

    fn status(outcome: &solve::Outcome) -> Status {
        outcome.status
    }

    fn solution(outcome: &solve::Outcome) -> Option<&Board> {
        outcome.solution.as_ref()
    }

    fn count_all(solver: &Solver, puzzles: &[Board], limit: u64) -> Vec<Count> {
        solve::count_all(solver, puzzles, limit)
    }

    fn enumerate<E: Send>(
        solver: &Solver,
        puzzles: &[Board],
        limit: u64,
        visit: impl FnMut(Vec<Listing<Board>>) -> Result<(), E>,
    ) -> Result<(), E> {
        solve::enumerate(solver, puzzles, limit, visit)
    }

    fn minimize_all(solver: &Solver, puzzles: &[Board], seed: u64) -> Vec<Result<Board, Status>> {
        dig::minimize_all(solver, puzzles, seed)
    }

    fn spare_clues(solver: &Solver, puzzles: &[Board]) -> Vec<Option<usize>> {
        parallel_map(puzzles.len(), 1, |index| dig::spare_clue(solver, &puzzles[index]))
    }
}

/// Keeps the place of a damaged record in a slice of grids. Its clues clash, so every command calls it invalid.
pub(crate) const DAMAGED: Grid = Grid([1; 81]);

/// The same for a slice of boards.
pub fn damaged_board() -> Board {
    DAMAGED.into()
}
