//! The engines' names, and the tally of their work.

use std::ops::AddAssign;

/// An algorithm. All give the same status for every grid, and the same solution when it is unique.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Hash,
    strum::Display,
    strum::EnumString,
    strum::IntoStaticStr,
    strum::VariantArray,
    strum::VariantNames,
)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Engine {
    /// `slow`: the textbook backtracker. Some puzzles take it minutes.
    Slow,
    /// `fast`: candidate masks, singles and minimum-remaining-values backtracking, one puzzle at a time.
    Fast,
    /// `simd`: bit-sliced, with a search node in each bit of a vector register. It leaves a few puzzles to `solo`.
    #[default]
    Simd,
    /// `solo`: one puzzle at a time, with all nine boxes in one vector.
    Solo,
}

impl Engine {
    /// Every choice.
    pub const ALL: &[Engine] = <Engine as strum::VariantArray>::VARIANTS;

    /// The word that stands for it.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// The work that went into a slice of puzzles.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Effort {
    /// For `slow` and `fast`, digits placed on trial. For `simd` and `solo`, nodes split in two.
    pub guesses: u64,
    /// Puzzles that were settled without a guess.
    pub without_guess: u64,
    /// Rounds of sweeps by `simd`.
    pub rounds: u64,
    /// The number of lanes, summed over those rounds.
    pub lane_rounds: u64,
    /// The number of lanes that held a search node, summed over those rounds.
    pub busy_lane_rounds: u64,
}

impl AddAssign for Effort {
    fn add_assign(&mut self, other: Effort) {
        self.guesses = self.guesses.saturating_add(other.guesses);
        self.without_guess += other.without_guess;
        self.rounds += other.rounds;
        self.lane_rounds += other.lane_rounds;
        self.busy_lane_rounds += other.busy_lane_rounds;
    }
}

/// How much of `fast` a [traced](crate::Solver::trace_with) search uses. Each has the ideas of those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Ideas {
    /// Candidate masks, with guesses in the first blank cell.
    Bitmasks,
    /// Guesses in the cell with the fewest candidates.
    FewestCandidates,
    /// A cell with one candidate is filled without a guess.
    NakedSingles,
    /// A digit's only place in a unit is filled without a guess too. This is all of `fast`.
    HiddenSingles,
}
