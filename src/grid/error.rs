//! What can be wrong with the cells of a grid.

/// Why some text or numbers are not a grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum GridError {
    /// There were not 81 cells.
    #[error("{0} cells found, 81 expected")]
    Length(usize),
    /// A character was neither a digit, a blank nor white space.
    #[error("{0:?} is neither a digit nor a blank")]
    Character(char),
    /// A number was above 9.
    #[error("{0} is not a digit: a cell holds 1 to 9, or 0 when it is blank")]
    Value(u8),
}
