//! Why a row has no grid.

/// Why one row of a column has no grid. The rows around it are unharmed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Fault {
    /// Nothing is there.
    #[error("the grid is missing")]
    Missing,
    /// A command wrote a status word or filler there, for a result without a grid.
    #[error("{0}")]
    NoResult(String),
    /// It was meant as a grid, but has a bad cell or the wrong number of them.
    #[error("{cause}")]
    Mistyped {
        /// What is wrong, in words.
        cause: String,
        /// How many cells it has.
        cells: usize,
    },
    /// Its numbers are all too high or too low, as some models store them.
    #[error("{cause}")]
    Shifted {
        /// The first number that is out of range, in words.
        cause: String,
        /// What would have to be subtracted.
        offset: i64,
    },
    /// Anything else, in words.
    #[error("{0}")]
    Other(String),
}

impl Fault {
    /// Whether nothing was meant to be a grid there.
    pub fn is_absence(&self) -> bool {
        matches!(self, Fault::Missing | Fault::NoResult(_))
    }
}
