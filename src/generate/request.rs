//! What a puzzle that is made to order must be like, and which requests no puzzle can meet.

use std::ops::RangeInclusive;

use super::grade::grade;
use super::options::{Difficulty, Symmetry};
use super::pattern::Pattern;
use crate::logic::{Rating, Technique};
use crate::puzzle::Grid;

/// Fewer clues are too rare to find by removing them at random.
const CLUES: RangeInclusive<usize> = 22..=80;
/// With more clues than this, singles always suffice.
const MOST_CLUES_BEYOND_SINGLES: usize = 73;
/// With more clues than this, some unit always has only one blank.
const MOST_CLUES_BEYOND_LAST_CELLS: usize = 77;
/// Each of the 27 units has only one last cell, so last cells alone can fill at most 27 blanks.
const FEWEST_CLUES_FOR_LAST_CELLS: usize = 81 - 27;

const NESTED_IS_RARE: &str = "puzzles that need nested chains, which rate 9.5 and up, are too rare to find at random";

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

#[derive(Clone, Debug)]
pub(super) struct Request {
    pub difficulty: Difficulty,
    /// The clue counts that are asked for and that the symmetry allows. If there is none, puzzles are minimal.
    pub clues: Vec<usize>,
    pub rating: Option<RangeInclusive<Rating>>,
    pub technique: Option<Technique>,
    pub pattern: Option<Pattern>,
}

/// The counts among `clues` that whole orbits of the `symmetry` can make up.
pub(super) fn clue_counts(clues: RangeInclusive<usize>, symmetry: Symmetry) -> Result<Vec<usize>, Unmet> {
    require(!clues.is_empty(), "a range of clues runs from the fewest to the most")?;
    require(CLUES.contains(clues.start()) && CLUES.contains(clues.end()), "clues must be from 22 to 80")?;
    let counts: Vec<usize> = clues.filter(|&count| symmetry.allows(count)).collect();
    require(!counts.is_empty(), "with rotate90, the clues number a multiple of four, or one more")?;
    Ok(counts)
}

impl Request {
    /// Narrows the ratings to those that `technique` gives.
    pub fn ask_for(&mut self, technique: Technique) -> Result<(), Unmet> {
        require(technique.rating() < Rating::NESTED, NESTED_IS_RARE)?;
        let own =
            technique.ratings().ok_or(Unmet::Impossible("wherever direct claiming applies, direct pointing does"))?;
        let asked = self.rating.take().unwrap_or(own.clone());
        let shared = *own.start().max(asked.start())..=*own.end().min(asked.end());
        require(!shared.is_empty(), "that technique gives no such rating")?;
        self.rating = Some(shared);
        self.technique = Some(technique);
        self.refuse_impossible()
    }

    /// Fails if the difficulty, the ratings and the clue counts plainly cannot all be met by one puzzle.
    pub fn refuse_impossible(&self) -> Result<(), Unmet> {
        let singles = Technique::NakedSingle.rating();
        let last_cells = Technique::LastCell.rating();
        let rating = self.rating.clone().unwrap_or(Rating::default()..=Rating::MAX);
        require(
            self.difficulty != Difficulty::Extreme,
            "extreme puzzles cannot be chosen by clues or rating, nor by technique or pattern",
        )?;
        require(!rating.is_empty(), "a range of ratings runs from the lowest to the highest")?;
        require(*rating.start() < Rating::NESTED, NESTED_IS_RARE)?;
        let mut attainable = Rating::attainable().filter(|step| rating.contains(step));
        let lowest = attainable.next().ok_or(Unmet::Impossible("no puzzle has a rating in that range"))?;
        let highest = attainable.last().unwrap_or(lowest);

        let is_hard = self.difficulty == Difficulty::Hard;
        let needs_only_singles = matches!(self.difficulty, Difficulty::Easy | Difficulty::Medium);
        require(!needs_only_singles || lowest <= singles, "easy and medium puzzles rate 2.3 at most")?;
        require(!is_hard || highest >= Technique::DirectPointing.rating(), "hard puzzles rate 1.7 at least")?;

        let fewest = self.clues.first().copied().unwrap_or(0);
        let most = self.clues.last().copied().unwrap_or(0);
        let needs_more_than_singles = is_hard || lowest > singles;
        let needs_more_than_last_cells = self.difficulty == Difficulty::Medium || lowest > last_cells;
        require(!needs_more_than_singles || fewest <= MOST_CLUES_BEYOND_SINGLES, "from 74 clues, singles suffice")?;
        require(
            !needs_more_than_last_cells || fewest <= MOST_CLUES_BEYOND_LAST_CELLS,
            "from 78 clues, every puzzle is easy and rates 1.0",
        )?;
        require(highest > last_cells || most >= FEWEST_CLUES_FOR_LAST_CELLS, "a rating of 1.0 takes 54 clues or more")
    }

    /// Whether a puzzle with one solution has the clues and the difficulty that were asked for.
    pub fn admits(&self, puzzle: &Grid) -> bool {
        // Digging keeps an easy puzzle easy, but a search on a pattern does not.
        let must_be_graded = self.pattern.is_some() && self.difficulty == Difficulty::Easy;
        (self.clues.is_empty() || self.clues.contains(&puzzle.clue_count()))
            && self.difficulty.admits(puzzle)
            && (!must_be_graded || grade(puzzle) == Difficulty::Easy)
    }
}

pub(super) fn require(condition: bool, reason: &'static str) -> Result<(), Unmet> {
    if condition { Ok(()) } else { Err(Unmet::Impossible(reason)) }
}
