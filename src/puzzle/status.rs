//! What solving says of a puzzle.

/// The kind of an [`Outcome`](crate::Outcome). It prints as the command line's status word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum Status {
    /// `unique`
    Unique,
    /// `solved`
    Solved,
    /// `multiple`
    Multiple,
    /// `unsolvable`
    Unsolvable,
    /// `invalid`
    Invalid,
    /// `gave-up`
    GaveUp,
}

impl Status {
    /// Every status, in the order of declaration.
    pub const ALL: [Status; 6] =
        [Status::Unique, Status::Solved, Status::Multiple, Status::Unsolvable, Status::Invalid, Status::GaveUp];

    /// The status word.
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// What a drawn grid has after it or in its place, which is nothing for a plain solution.
    pub const fn sentence(self) -> &'static str {
        match self {
            Status::Unique | Status::Solved => "",
            Status::Multiple => "This puzzle has multiple solutions.",
            Status::Unsolvable => "No solution exists.",
            Status::Invalid => "This puzzle is invalid.",
            Status::GaveUp => "Gave up at the guess limit.",
        }
    }
}
