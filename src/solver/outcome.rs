//! What a search is asked for, and what comes back.

use std::fmt;

use crate::grid::{Clash, Grid};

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

/// The kind of an [`Outcome`]. It prints as the command line's status word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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
    pub const fn name(self) -> &'static str {
        ["unique", "solved", "multiple", "unsolvable", "invalid", "gave-up"][self as usize]
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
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

/// When a search may stop.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Goal {
    /// Stop at this many solutions, at least 1.
    pub limit: u64,
    pub max_guesses: u64,
    /// Counting needs no grid, which also frees the order of the search.
    pub wants_solution: bool,
}

/// What every engine says about one puzzle.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Report {
    pub clash: Option<Clash>,
    pub gave_up: bool,
    pub solutions: u64,
    pub guesses: u64,
    pub first: Option<Grid>,
}

impl Report {
    /// Notes a solution of a one-puzzle search, and says whether the search is over.
    pub fn found(&mut self, solution: Grid, goal: Goal) -> bool {
        self.first.get_or_insert(solution);
        self.solutions += 1;
        self.solutions >= goal.limit
    }

    /// Counts a guess, unless the limit forbids it.
    pub fn may_guess(&mut self, goal: Goal) -> bool {
        self.gave_up = self.guesses == goal.max_guesses;
        self.guesses += u64::from(!self.gave_up);
        !self.gave_up
    }

    #[inline]
    pub fn outcome(&self, goal: Goal) -> Outcome {
        match (self.clash, self.first) {
            (Some(clash), _) => Outcome::Invalid(clash),
            _ if self.gave_up => Outcome::GaveUp,
            (_, None) => Outcome::Unsolvable,
            (_, Some(grid)) if goal.limit == 1 => Outcome::Solved(grid),
            (_, Some(grid)) if self.solutions == 1 => Outcome::Unique(grid),
            (_, Some(grid)) => Outcome::Multiple(grid),
        }
    }

    pub fn count(&self, limit: u64) -> Count {
        match self.clash {
            Some(clash) => Count::Invalid(clash),
            None if self.gave_up => Count::GaveUp,
            None if self.solutions >= limit => Count::AtLeast(limit),
            None => Count::Exactly(self.solutions),
        }
    }
}
