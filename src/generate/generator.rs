//! The numbered series of puzzles that a seed gives.

use std::ops::Range;

use super::dig::{Draft, Invariant, dig, group_size};
use super::options::{Difficulty, Symmetry};
use super::{climb, fill, grade};
use crate::puzzle::Grid;
use crate::util::Random;
use crate::util::parallel_for_each;

/// An endless, numbered series of puzzles, each with exactly one solution.
///
/// A seed and its options give the same series on every CPU, for every thread count, and in every later release.
///
/// ```
/// use bitdoku::{Difficulty, Generator, Outcome, Solver};
///
/// let generator = Generator::new(7).difficulty(Difficulty::Hard);
/// let puzzles = generator.generate(0..3);
/// assert_eq!(generator.generate(2..3), [puzzles[2]]);
/// assert!(matches!(Solver::new().solve(&puzzles[0]), Outcome::Unique(_)));
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Generator {
    seed: u64,
    pub(crate) difficulty: Difficulty,
    pub(crate) symmetry: Symmetry,
}

impl Generator {
    /// A series of minimal puzzles: none has a clue to spare.
    pub const fn new(seed: u64) -> Generator {
        Generator { seed, difficulty: Difficulty::Any, symmetry: Symmetry::None }
    }

    /// Makes only puzzles of one difficulty.
    #[must_use]
    pub const fn difficulty(self, difficulty: Difficulty) -> Generator {
        Generator { difficulty, ..self }
    }

    /// Gives the clues a symmetric pattern. A puzzle may then have a clue to spare, but no symmetric set of them.
    #[must_use]
    pub const fn symmetry(self, symmetry: Symmetry) -> Generator {
        Generator { symmetry, ..self }
    }

    /// The puzzles with the given numbers, made on the current rayon pool.
    pub fn generate(&self, numbers: Range<u64>) -> Vec<Grid> {
        let seed = self.series(0);
        let mut streams: Vec<Random> = numbers.map(|number| Random::new(seed, number)).collect();
        let group = group_size(streams.len());
        let mut puzzles = vec![Grid::EMPTY; streams.len()];
        parallel_for_each(puzzles.chunks_mut(group).zip(streams.chunks_mut(group)), |(puzzles, streams)| {
            puzzles.copy_from_slice(&self.dig_group(streams));
        });
        if self.difficulty == Difficulty::Extreme {
            parallel_for_each(puzzles.iter_mut().zip(&mut streams), |(puzzle, random)| {
                *puzzle = climb::climb(*puzzle, self.symmetry, random);
            });
        }
        puzzles
    }

    /// The seed of the series for these options and a `request`. Each kind of series has its own, so that they share no
    /// grids. Otherwise an easy training set would give away the solutions of a hard test set.
    pub(crate) fn series(&self, request: u64) -> u64 {
        Random::new(self.seed, request << 16 | (self.difficulty as u64) << 8 | self.symmetry as u64).next()
    }

    /// Digs a puzzle from each stream, again and again until it has the right grade.
    fn dig_group(&self, streams: &mut [Random]) -> Vec<Grid> {
        let mut puzzles = vec![Grid::EMPTY; streams.len()];
        let mut pending: Vec<(&mut Random, &mut Grid)> = streams.iter_mut().zip(&mut puzzles).collect();
        while !pending.is_empty() {
            let start = |random: &mut Random| Draft::shuffled(fill::random_solution(random), self.symmetry, random);
            let mut drafts: Vec<Draft> = pending.iter_mut().map(|(random, _)| start(random)).collect();
            dig(&mut drafts, self.symmetry, self.difficulty.keep());
            for ((_, puzzle), draft) in pending.iter_mut().zip(drafts) {
                **puzzle = draft.puzzle;
            }
            pending.retain(|(_, puzzle)| !self.difficulty.admits(puzzle));
        }
        puzzles
    }
}

impl Difficulty {
    pub(super) fn keep(self) -> Invariant {
        if self == Difficulty::Easy { Invariant::SolvableByNakedSingles } else { Invariant::Unique }
    }

    /// Whether a puzzle that was dug for this difficulty has come out hard enough, and no harder.
    pub(super) fn admits(self, puzzle: &Grid) -> bool {
        match self {
            Difficulty::Any | Difficulty::Easy => true,
            Difficulty::Medium => grade::grade(puzzle) == Difficulty::Medium,
            Difficulty::Hard | Difficulty::Extreme => grade::grade(puzzle) == Difficulty::Hard,
        }
    }
}
