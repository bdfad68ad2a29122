//! What a job takes.

use super::board::Puzzle;
use super::fault::Fault;
use super::grid::Grid;
use super::puzzles::Puzzles;

/// Some puzzles, and what is stored beside them.
#[derive(Clone, Debug, Default)]
pub struct Records {
    /// The puzzles.
    pub puzzles: Puzzles,
    /// Their stored solutions. A puzzle past the end of these has none.
    pub labels: Option<Puzzles>,
    /// A model's attempts: the same number for each puzzle, which lie together.
    pub predictions: Option<Puzzles>,
}

impl Records {
    pub(crate) fn of_grids(puzzles: &[Grid], labels: &[Grid]) -> Records {
        Records { puzzles: puzzles.to_vec().into(), labels: Some(labels.to_vec().into()), predictions: None }
    }

    /// The label of a row, if it has one.
    #[inline]
    pub fn label(&self, row: usize) -> Option<Result<Puzzle<'_>, &Fault>> {
        let labels = self.labels.as_ref().filter(|labels| row < labels.len())?;
        Some(labels.row(row))
    }
}

impl From<Puzzles> for Records {
    fn from(puzzles: Puzzles) -> Records {
        Records { puzzles, labels: None, predictions: None }
    }
}
