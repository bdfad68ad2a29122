//! A puzzle's rating, without its whole path: moves that cannot raise the rating are made all at once.

use std::fmt;

use rayon::prelude::*;

use super::board::Board;
use super::chains::Want;
use super::scale::Rating;
use super::scale::Technique::{self, *};
use super::view::View;
use super::{ladder, singles};
use crate::grid::Grid;
use crate::puzzle::Puzzle;
use crate::sized;
use crate::solver::{Solver, Status};

/// What a puzzle is rated. It prints as `7.2`, `9.5+` or a status word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Rated {
    /// The rating and the technique of its hardest step. A complete grid rates 0.0, and has no step.
    Exactly(Rating, Option<Technique>),
    /// It rates above the [limit](Rater::max_rating), or needs [nested chains](Rating::NESTED).
    Beyond(Rating),
    /// It does not have exactly one solution.
    Unrated(Status),
}

impl Rated {
    /// The rating, or the bound that it lies beyond.
    pub const fn rating(self) -> Option<Rating> {
        match self {
            Rated::Exactly(rating, _) | Rated::Beyond(rating) => Some(rating),
            Rated::Unrated(_) => None,
        }
    }

    /// The hardest technique, if that is known.
    pub const fn technique(self) -> Option<Technique> {
        if let Rated::Exactly(_, technique) = self { technique } else { None }
    }

    /// The status that solving gives.
    pub const fn status(self) -> Status {
        if let Rated::Unrated(status) = self { status } else { Status::Unique }
    }
}

impl fmt::Display for Rated {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Rated::Exactly(rating, _) => rating.fmt(f),
            Rated::Beyond(rating) => f.pad(&format!("{rating}+")),
            Rated::Unrated(status) => status.fmt(f),
        }
    }
}

/// Rates puzzles. A rating does not depend on the puzzle's neighbours, the thread count or the CPU.
#[derive(Clone, Copy, Debug)]
pub struct Rater {
    limit: Rating,
}

impl Default for Rater {
    fn default() -> Rater {
        Rater::new()
    }
}

impl Rater {
    /// A rater that tries every technique.
    pub const fn new() -> Rater {
        Rater { limit: Rating::MAX }
    }

    /// Stops as soon as a puzzle proves harder than `limit`.
    #[must_use]
    pub const fn max_rating(self, limit: Rating) -> Rater {
        Rater { limit }
    }

    /// Rates one puzzle, on the calling thread.
    pub fn rate(&self, puzzle: &Grid) -> Rated {
        self.rate_solved(puzzle, &Solver::new().solve(puzzle))
    }

    /// Rates a slice of puzzles on the current rayon pool.
    pub fn rate_all(&self, puzzles: &[Grid]) -> Vec<Rated> {
        rate_puzzles(self, puzzles)
    }

    /// Rates 9x9 puzzles that may be given as candidates. A board of another size is invalid.
    pub fn rate_boards(&self, boards: &[sized::Board]) -> Vec<Rated> {
        rate_puzzles(self, boards)
    }

    fn rate_solved<P: Puzzle>(&self, puzzle: &P, outcome: &P::Outcome) -> Rated {
        Board::of_unique(puzzle, outcome).map_or_else(Rated::Unrated, |board| self.rate_board(board))
    }

    pub(crate) fn rate_unique(&self, puzzle: &Grid, solution: &Grid) -> Rated {
        self.rate_board(Board::new(puzzle, *solution))
    }

    fn rate_board(&self, mut board: Board) -> Rated {
        let (mut level, mut hardest) = (Rating::default(), None);
        while !board.is_solved() {
            match self.advance(&mut board, level) {
                Some((rating, _)) if rating > self.limit => return Rated::Beyond(self.limit),
                Some((rating, technique)) if rating > level => (level, hardest) = (rating, Some(technique)),
                Some(_) => {}
                None => return Rated::Beyond(self.limit.min(Rating::NESTED)),
            }
        }
        Rated::Exactly(level, hardest)
    }

    /// Applies the first technique that finds anything, and then all the singles that `level` or that one allows.
    fn advance(&self, board: &mut Board, level: Rating) -> Option<(Rating, Technique)> {
        let view = View::new(board);
        // Up to the level their order does not matter, and these two are the quickest to try.
        let quick = [Pointing, Claiming].into_iter().filter(|technique| technique.rating() <= level);
        let others = Technique::ALL.iter().copied().filter(|&technique| !is_redundant(technique, level));
        for technique in quick.chain(others).take_while(|technique| technique.rating() <= self.limit) {
            if SINGLES.contains(&technique) {
                let Some(filled) = singles::fill(view.board, technique) else { continue };
                board.candidates = filled;
                return Some((technique.rating(), technique));
            }
            let found = ladder::find(&view, technique, Want::AllUpTo(level));
            let Some(easiest) = found.first() else { continue };
            // A step can spoil a loop or a grave, so those are taken one at a time, as an explanation takes them.
            let count = if (UniqueLoop..=AlignedPair).contains(&technique) { 1 } else { found.len() };
            found[..count].iter().for_each(|deduction| board.apply(deduction));
            let allowed =
                if level.max(easiest.rating) >= NakedSingle.rating() { NakedSingle } else { HiddenSingleInLine };
            if let Some(filled) = singles::fill(board, allowed) {
                board.candidates = filled;
            }
            return Some((easiest.rating, easiest.technique));
        }
        None
    }
}

/// [`Rater::rate_all`] for grids or boards.
pub fn rate_puzzles<P: Puzzle>(rater: &Rater, puzzles: &[P]) -> Vec<Rated> {
    let outcomes = P::solve_all(&Solver::new(), puzzles);
    let pairs = puzzles.par_iter().zip(&outcomes).with_max_len(16);
    pairs.map(|(puzzle, outcome)| rater.rate_solved(puzzle, outcome)).collect()
}

const SINGLES: [Technique; 4] = [LastCell, HiddenSingleInBox, HiddenSingleInLine, NakedSingle];

/// Whether all that `technique` finds is found anyway, without going above `level`.
fn is_redundant(technique: Technique, level: Rating) -> bool {
    match technique {
        DirectPointing => level >= Pointing.rating(),
        // Wherever a line claims directly, a box beside it points directly.
        DirectClaiming => true,
        DirectHiddenPair => level >= HiddenPair.rating(),
        DirectHiddenTriplet => level >= HiddenTriplet.rating(),
        LastCell | HiddenSingleInBox | HiddenSingleInLine | NakedSingle | Pointing | Claiming => {
            level >= technique.rating()
        }
        _ => false,
    }
}
