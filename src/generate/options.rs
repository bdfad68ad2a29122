//! What kind of puzzle to make. The variants' positions go into the seed, so new ones belong at the end.

use crate::puzzle::Cell;

/// What it takes to solve a generated puzzle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, strum::Display, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "lowercase")]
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

/// The symmetry of the pattern that a generated puzzle's clues make.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, strum::Display, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "lowercase")]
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

impl Symmetry {
    /// The cells that must be clues if `cell` is one, starting with itself.
    pub(super) fn orbit(self, cell: Cell) -> impl Iterator<Item = Cell> + Clone {
        std::iter::successors(Some(cell), move |&last| {
            Some(Cell::at(self.image(last.index(), 9))).filter(|&next| next != cell)
        })
    }

    /// One cell of each orbit, in row order.
    pub(super) fn leaders(self) -> Vec<Cell> {
        Cell::all().filter(|&cell| self.orbit(cell).all(|other| cell <= other)).collect()
    }

    /// Whether whole orbits can make up so many clues. Only a quarter turn rules some counts out, since all its orbits
    /// have four cells, apart from the centre.
    pub(super) fn allows(self, clues: usize) -> bool {
        self != Symmetry::Rotate90 || clues % 4 <= 1
    }

    /// The orbits of a board with this `side`, each as the indexes of its cells.
    pub(crate) fn orbits(self, side: usize) -> Vec<Vec<usize>> {
        let orbit = |cell| {
            std::iter::successors(Some(cell), move |&last| Some(self.image(last, side)).filter(|&next| next != cell))
        };
        (0..side * side)
            .filter(|&cell| orbit(cell).all(|other| cell <= other))
            .map(|cell| orbit(cell).collect())
            .collect()
    }

    #[inline]
    fn image(self, cell: usize, side: usize) -> usize {
        let (row, column) = (cell / side, cell % side);
        let last = side - 1;
        let (row, column) = match self {
            Symmetry::None => return cell,
            Symmetry::Rotate180 => (last - row, last - column),
            Symmetry::Rotate90 => (column, last - row),
            Symmetry::Mirror => (row, last - column),
            Symmetry::Flip => (last - row, column),
            Symmetry::Diagonal => (column, row),
        };
        row * side + column
    }
}
