//! Puzzles made to order: a seeded series of tries, of which those that fit are kept.

use std::ops::{Range, RangeInclusive};

use super::dig::{Draft, dig};
use super::options::Difficulty;
use super::{Generator, fill};
use crate::bulk::pipeline;
use crate::grid::Grid;
use crate::logic::{Rated, Rater, Rating, Technique};
use crate::random::Random;

/// Fewer clues are too rare to find by removing them at random.
const CLUES: RangeInclusive<usize> = 22..=80;
/// With more, singles always suffice.
const MOST_CLUES_BEYOND_SINGLES: usize = 73;
/// With more, some unit always has only one blank.
const MOST_CLUES_BEYOND_LAST_CELLS: usize = 77;
/// Each of the 27 units has only one last cell.
const FEWEST_CLUES_FOR_LAST_CELLS: usize = 81 - 27;

/// Fewer tries would cost nearly as much, and more would not fill the lanes any better.
const BLOCK_SIZES: RangeInclusive<u64> = 128..=2048;

/// Why puzzles could not be made to order.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Unmet {
    /// No puzzle can fit, for the reason given.
    #[error("the request cannot be met: {0}")]
    Impossible(&'static str),
    /// So many tries in a row did not fit.
    #[error(
        "the request is too rare: {tries} tries in a row did not fit, with {found} found; widen it, or allow more tries"
    )]
    #[non_exhaustive]
    Rare {
        /// The limit on tries.
        tries: u64,
        /// The puzzles that had been found.
        found: u64,
    },
}

/// A series of puzzles with so many clues, or such a rating, from [`Generator::select`].
///
/// It is the same on every CPU and for every thread count, and a longer run begins with a shorter one.
#[derive(Clone, Debug)]
pub struct Selection {
    generator: Generator,
    /// The clue counts that are asked for and that the symmetry allows. If there is none, puzzles are minimal.
    clues: Vec<usize>,
    rating: Option<RangeInclusive<Rating>>,
    seed: u64,
    tries: u64,
}

impl Generator {
    /// Makes puzzles to order, with a number of `clues` from 22 to 80, and a `rating`. Each request has its own series.
    ///
    /// # Errors
    /// If no puzzle can fit.
    ///
    /// ```
    /// let puzzles = bitdoku::Generator::new(7).select(Some(40..=45), None)?.generate(10)?;
    /// assert!(puzzles.iter().all(|puzzle| (40..=45).contains(&puzzle.clue_count())));
    /// # Ok::<(), bitdoku::Unmet>(())
    /// ```
    pub fn select(
        self,
        clues: Option<RangeInclusive<usize>>,
        rating: Option<RangeInclusive<Rating>>,
    ) -> Result<Selection, Unmet> {
        let counts = clues.clone().map(|clues| self.clue_counts(clues)).transpose()?.unwrap_or_default();
        self.refuse_impossible(&counts, rating.clone().unwrap_or(Rating::default()..=Rating::MAX))?;
        let clue_ends = clues.map_or([0; 2], |clues| [*clues.start() as u8, *clues.end() as u8]);
        let rating_ends = rating.as_ref().map_or([0; 2], |rating| [rating.start().tenths(), rating.end().tenths()]);
        let request = u32::from_le_bytes([clue_ends[0], clue_ends[1], rating_ends[0], rating_ends[1]]);
        let seed = self.series(request.into());
        Ok(Selection { generator: self, clues: counts, rating, seed, tries: Selection::TRIES })
    }

    fn clue_counts(self, clues: RangeInclusive<usize>) -> Result<Vec<usize>, Unmet> {
        require(!clues.is_empty(), "a range of clues runs from the fewest to the most")?;
        require(CLUES.contains(clues.start()) && CLUES.contains(clues.end()), "clues must be from 22 to 80")?;
        let counts: Vec<usize> = clues.filter(|&count| self.symmetry.allows(count)).collect();
        require(!counts.is_empty(), "with rotate90, the clues number a multiple of four, or one more")?;
        Ok(counts)
    }

    fn refuse_impossible(self, counts: &[usize], rating: RangeInclusive<Rating>) -> Result<(), Unmet> {
        let (singles, last_cells) = (Technique::NakedSingle.rating(), Technique::LastCell.rating());
        require(self.difficulty != Difficulty::Extreme, "extreme puzzles cannot be chosen by clues or rating")?;
        require(!rating.is_empty(), "a range of ratings runs from the lowest to the highest")?;
        let mut attainable = Rating::attainable().filter(|step| rating.contains(step));
        let lowest = attainable.next().ok_or(Unmet::Impossible("no puzzle has a rating in that range"))?;
        let highest = attainable.last().unwrap_or(lowest);

        let is_hard = self.difficulty == Difficulty::Hard;
        let needs_only_singles = matches!(self.difficulty, Difficulty::Easy | Difficulty::Medium);
        require(!needs_only_singles || lowest <= singles, "easy and medium puzzles rate 2.3 at most")?;
        require(!is_hard || highest >= Technique::DirectPointing.rating(), "hard puzzles rate 1.7 at least")?;

        let (fewest, most) = (counts.first().copied().unwrap_or(0), counts.last().copied().unwrap_or(0));
        let (needs_more_than_singles, needs_more_than_last_cells) =
            (is_hard || lowest > singles, self.difficulty == Difficulty::Medium || lowest > last_cells);
        require(!needs_more_than_singles || fewest <= MOST_CLUES_BEYOND_SINGLES, "from 74 clues, singles suffice")?;
        require(
            !needs_more_than_last_cells || fewest <= MOST_CLUES_BEYOND_LAST_CELLS,
            "from 78 clues, every puzzle is easy and rates 1.0",
        )?;
        require(highest > last_cells || most >= FEWEST_CLUES_FOR_LAST_CELLS, "a rating of 1.0 takes 54 clues or more")
    }
}

fn require(condition: bool, reason: &'static str) -> Result<(), Unmet> {
    if condition { Ok(()) } else { Err(Unmet::Impossible(reason)) }
}

/// How far a series of tries has come.
#[derive(Default)]
struct Progress {
    found: u64,
    tried: u64,
    misses_in_a_row: u64,
}

impl Progress {
    /// The blocks of tries that are likely to make up `count`. With more in hand, threads would work past the end.
    fn plan(&self, count: u64) -> impl Iterator<Item = Range<u64>> + use<> {
        let tries_per_puzzle = (self.tried + 1) as f64 / (self.found + 1) as f64;
        let tries = (((count - self.found) as f64 * tries_per_puzzle) as u64).max(*BLOCK_SIZES.start());
        let (size, end) =
            ((tries / 16).clamp(*BLOCK_SIZES.start(), *BLOCK_SIZES.end()), self.tried.saturating_add(tries));
        (self.tried..end).step_by(size as usize).map(move |start| start..end.min(start.saturating_add(size)))
    }
}

impl Selection {
    /// The usual limit on [`tries`](Selection::tries).
    pub const TRIES: u64 = 200_000;

    /// Gives up once this many tries in a row have not fitted.
    #[must_use]
    pub fn tries(self, tries: u64) -> Selection {
        Selection { tries, ..self }
    }

    /// The first `count` puzzles, made on the current rayon pool.
    ///
    /// # Errors
    /// If they are too rare.
    pub fn generate(&self, count: u64) -> Result<Vec<Grid>, Unmet> {
        let mut all = Vec::new();
        self.stream(count, |puzzles, _| {
            all.extend_from_slice(puzzles);
            Ok(())
        })?;
        Ok(all)
    }

    /// Gives `visit` the first `count` puzzles as they come, perhaps none at a time, with the number of tries so far.
    ///
    /// # Errors
    /// If they are too rare, or the first error from `visit`.
    pub fn stream<E: From<Unmet> + Send>(
        &self,
        count: u64,
        mut visit: impl FnMut(&[Grid], u64) -> Result<(), E> + Send,
    ) -> Result<(), E> {
        let mut progress = Progress::default();
        while progress.found < count {
            let blocks = progress.plan(count);
            // An error of `None` only leaves the rest of the blocks undone.
            let take = |block| {
                visit(&self.take(block, count, &mut progress), progress.tried).map_err(Some)?;
                if progress.found == count || progress.misses_in_a_row >= self.tries { Err(None) } else { Ok(()) }
            };
            if let Err(Some(error)) = pipeline(blocks, |numbers| self.attempt(numbers), take) {
                return Err(error);
            }
            if progress.misses_in_a_row >= self.tries {
                return Err(Unmet::Rare { tries: self.tries, found: progress.found }.into());
            }
        }
        Ok(())
    }

    /// The puzzles of a block, as far as the `count` or the limit on tries.
    fn take(&self, block: Vec<Option<Grid>>, count: u64, progress: &mut Progress) -> Vec<Grid> {
        let mut puzzles = Vec::new();
        for attempt in block {
            if progress.found == count || progress.misses_in_a_row >= self.tries {
                break;
            }
            progress.tried += 1;
            progress.misses_in_a_row += 1;
            if let Some(puzzle) = attempt {
                puzzles.push(puzzle);
                (progress.found, progress.misses_in_a_row) = (progress.found + 1, 0);
            }
        }
        puzzles
    }

    /// The puzzle of each try, if it fits.
    fn attempt(&self, numbers: Range<u64>) -> Vec<Option<Grid>> {
        let Generator { symmetry, difficulty, .. } = self.generator;
        let (mut solutions, mut drafts) = (Vec::new(), Vec::new());
        for number in numbers {
            let random = &mut Random::new(self.seed, number);
            let solution = fill::random_solution(random);
            let target = self.clues.get(random.below(self.clues.len())).copied().unwrap_or(0);
            drafts.push(Draft::shuffled(solution, symmetry, random).down_to(target));
            solutions.push(solution);
        }
        dig(&mut drafts, symmetry, difficulty.keep());
        let fitting = |(draft, solution): (Draft, Grid)| self.fits(&draft.puzzle, &solution).then_some(draft.puzzle);
        drafts.into_iter().zip(solutions).map(fitting).collect()
    }

    fn fits(&self, puzzle: &Grid, solution: &Grid) -> bool {
        let is_rated_in = |range: &RangeInclusive<Rating>| {
            let rated = Rater::new().max_rating(*range.end()).rate_unique(puzzle, solution);
            matches!(rated, Rated::Exactly(rating, _) if range.contains(&rating))
        };
        (self.clues.is_empty() || self.clues.contains(&puzzle.clue_count()))
            && self.generator.difficulty.admits(puzzle)
            && self.rating.as_ref().is_none_or(is_rated_in)
    }
}
