//! What a caller gets back.

use std::fmt;

use crate::puzzle::{Clash, Grid, Status};

/// The result of solving one puzzle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// The only solution.
    Unique(Grid),
    /// A solution, from a solver that was told to stop at the [first](crate::Solver::first).
    Solved(Grid),
    /// One of several solutions.
    Multiple(Grid),
    /// The clues do not clash, yet no solution exists.
    Unsolvable,
    /// Two clues clash.
    Invalid(Clash),
    /// The [guess limit](crate::Solver::max_guesses) was reached.
    GaveUp,
}

impl Outcome {
    /// The solution, if one was found.
    pub const fn solution(&self) -> Option<&Grid> {
        match self {
            Outcome::Unique(grid) | Outcome::Solved(grid) | Outcome::Multiple(grid) => Some(grid),
            Outcome::Unsolvable | Outcome::Invalid(_) | Outcome::GaveUp => None,
        }
    }

    /// The kind of outcome, without its data.
    pub const fn status(&self) -> Status {
        match self {
            Outcome::Unique(_) => Status::Unique,
            Outcome::Solved(_) => Status::Solved,
            Outcome::Multiple(_) => Status::Multiple,
            Outcome::Unsolvable => Status::Unsolvable,
            Outcome::Invalid(_) => Status::Invalid,
            Outcome::GaveUp => Status::GaveUp,
        }
    }
}

/// The result of counting one puzzle's solutions. It prints as `N`, `N+`, `invalid` or `gave-up`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Count {
    /// The puzzle has exactly this many solutions.
    Exactly(u64),
    /// Counting stopped at this limit.
    AtLeast(u64),
    /// Two clues clash.
    Invalid(Clash),
    /// The [guess limit](crate::Solver::max_guesses) was reached.
    GaveUp,
}

impl Count {
    /// What the count says of its puzzle.
    pub const fn status(self) -> Status {
        match self {
            Count::Invalid(_) => Status::Invalid,
            Count::GaveUp => Status::GaveUp,
            Count::Exactly(0) => Status::Unsolvable,
            Count::Exactly(1) => Status::Unique,
            Count::AtLeast(1) => Status::Solved,
            Count::Exactly(_) | Count::AtLeast(_) => Status::Multiple,
        }
    }
}

impl fmt::Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Count::Exactly(count) => write!(f, "{count}"),
            Count::AtLeast(limit) => write!(f, "{limit}+"),
            Count::Invalid(_) => Status::Invalid.fmt(f),
            Count::GaveUp => Status::GaveUp.fmt(f),
        }
    }
}

/// All that one [search](crate::Solver::search) found out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Search {
    /// The solutions, up to the limit.
    pub count: Count,
    /// The first of them.
    pub solution: Option<Grid>,
    /// The [guesses](crate::Effort::guesses) that it took.
    pub guesses: u64,
}
