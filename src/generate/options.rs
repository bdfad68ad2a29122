//! What kind of puzzle to make. The variants' positions go into the seed, so new ones belong at the end.

use crate::grid::Cell;
use crate::names::named;

/// What it takes to solve a generated puzzle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Difficulty {
    /// `any`: whatever a random minimal puzzle turns out to be.
    #[default]
    Any,
    /// `easy`: naked singles suffice. Clues are removed only while they do, so the puzzle need not be minimal.
    Easy,
    /// `medium`: needs hidden singles, and nothing more.
    Medium,
    /// `hard`: singles do not suffice.
    Hard,
    /// `extreme`: a hard puzzle, changed a clue at a time until it takes many guesses.
    Extreme,
}

named!(Difficulty, "--difficulty", [Any => "any", Easy => "easy", Medium => "medium", Hard => "hard", Extreme => "extreme"]);

/// The symmetry of the pattern that a generated puzzle's clues make.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Symmetry {
    /// `none`
    #[default]
    None,
    /// `rotate180`: a half turn, as in newspapers.
    Rotate180,
    /// `rotate90`: a quarter turn.
    Rotate90,
    /// `mirror`: left and right.
    Mirror,
    /// `flip`: top and bottom.
    Flip,
    /// `diagonal`: about the diagonal from the top left.
    Diagonal,
}

named!(
    Symmetry,
    "--symmetry",
    [None => "none", Rotate180 => "rotate180", Rotate90 => "rotate90", Mirror => "mirror", Flip => "flip", Diagonal => "diagonal"]
);

impl Symmetry {
    /// The cells that must be clues if `cell` is one, starting with itself.
    pub(super) fn orbit(self, cell: Cell) -> impl Iterator<Item = Cell> + Clone {
        std::iter::successors(Some(cell), move |&last| Some(self.image(last)).filter(|&next| next != cell))
    }

    /// One cell of each orbit, in row order.
    pub(super) fn leaders(self) -> Vec<Cell> {
        Cell::all().filter(|&cell| self.orbit(cell).all(|other| cell <= other)).collect()
    }

    /// Whether whole orbits can make up so many clues. Only a quarter turn is short of small orbits.
    pub(super) fn allows(self, clues: usize) -> bool {
        self != Symmetry::Rotate90 || clues % 4 <= 1
    }

    fn image(self, cell: Cell) -> Cell {
        let (row, column) = (cell.row(), cell.column());
        let (row, column) = match self {
            Symmetry::None => return cell,
            Symmetry::Rotate180 => (8 - row, 8 - column),
            Symmetry::Rotate90 => (column, 8 - row),
            Symmetry::Mirror => (row, 8 - column),
            Symmetry::Flip => (8 - row, column),
            Symmetry::Diagonal => (column, row),
        };
        Cell::at(row * 9 + column)
    }
}
