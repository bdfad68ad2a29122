//! The engines' names, and the tally of their work.

use std::fmt;
use std::ops::AddAssign;
use std::str::FromStr;

use super::Isa;

/// An algorithm. All give the same status for every grid, and the same solution when it is unique.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Engine {
    /// `slow`: the textbook backtracker. Some puzzles take it minutes.
    Slow,
    /// `fast`: candidate masks, singles and minimum-remaining-values backtracking, one puzzle at a time.
    Fast,
    /// `simd`: bit-sliced, with a search node in each bit of a vector register.
    #[default]
    Simd,
}

impl Engine {
    /// Every engine, the slowest first.
    pub const ALL: &[Engine] = &[Engine::Slow, Engine::Fast, Engine::Simd];

    /// The name that `--engine` takes.
    pub const fn name(self) -> &'static str {
        ["slow", "fast", "simd"][self as usize]
    }
}

impl fmt::Display for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// A word that names none of the choices.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{word:?} is not one of {choices}")]
pub struct UnknownName {
    word: String,
    choices: String,
}

/// The one of `choices` that prints as `word`.
pub(crate) fn by_name<T: Copy + fmt::Display>(choices: &[T], word: &str) -> Result<T, UnknownName> {
    choices.iter().copied().find(|choice| choice.to_string().eq_ignore_ascii_case(word)).ok_or_else(|| UnknownName {
        word: word.to_owned(),
        choices: choices.iter().map(T::to_string).collect::<Vec<_>>().join(", "),
    })
}

impl FromStr for Engine {
    type Err = UnknownName;

    fn from_str(word: &str) -> Result<Engine, UnknownName> {
        by_name(Engine::ALL, word)
    }
}

impl FromStr for Isa {
    type Err = UnknownName;

    fn from_str(word: &str) -> Result<Isa, UnknownName> {
        by_name(Isa::ALL, word)
    }
}

/// The work that went into a slice of puzzles.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Effort {
    /// For `slow` and `fast`, digits placed on trial. For `simd`, nodes split in two.
    pub guesses: u64,
    /// Puzzles that were settled without a guess.
    pub without_guess: u64,
    /// Rounds of sweeps by `simd`.
    pub rounds: u64,
    /// The lanes that those rounds had, in total.
    pub lane_rounds: u64,
    /// How many of those held a search node.
    pub busy_lane_rounds: u64,
}

impl AddAssign for Effort {
    fn add_assign(&mut self, other: Effort) {
        self.guesses += other.guesses;
        self.without_guess += other.without_guess;
        self.rounds += other.rounds;
        self.lane_rounds += other.lane_rounds;
        self.busy_lane_rounds += other.busy_lane_rounds;
    }
}
