//! Where a game in progress has gone wrong.

use std::fmt;

use crate::puzzle::Puzzle;
use crate::puzzle::{Cell, Digit, Grid};

/// A cell of a game in progress that does not agree with its puzzle. It prints as a sentence, which names the cell
/// but does not give its digit away.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mistake {
    /// The cell.
    pub cell: Cell,
    /// What the game has there. It is `None` for a clue that is missing, or for candidates that lack the right digit.
    pub entry: Option<Digit>,
    /// What the puzzle has there, if the cell is one of its clues.
    pub clue: Option<Digit>,
}

/// The mistakes of a 9x9 `game` that began as `original`, in row order.
pub(super) fn mistakes(game: Puzzle, original: &Grid, solution: &Grid) -> Vec<Mistake> {
    let candidates = game.candidates();
    let mistake = |(cell, &entry): (Cell, &u8)| {
        let entry = Digit::new(entry);
        let clue = original.get(cell);
        let right = solution.get(cell)?;
        let is_wrong = match entry {
            Some(entry) => entry != right,
            None => clue.is_some() || candidates.as_ref().is_some_and(|sets| sets[cell.index()] & right.mask() == 0),
        };
        is_wrong.then_some(Mistake { cell, entry, clue })
    };
    Cell::all().zip(game.clues_as_grid().iter().flat_map(Grid::digits)).filter_map(mistake).collect()
}

impl fmt::Display for Mistake {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let cell = self.cell;
        match (self.entry, self.clue) {
            (Some(entry), None) => write!(f, "{cell} is wrong: it is not {entry}."),
            (Some(entry), Some(clue)) => write!(f, "{cell} is wrong: the puzzle gives {clue} there, not {entry}."),
            (None, Some(clue)) => write!(f, "{cell} is blank, but the puzzle gives {clue} there."),
            (None, None) => write!(f, "{cell} is wrong: its digit is not among its candidates."),
        }
    }
}
