//! A puzzle's rating, without its whole path: moves that cannot raise the rating are made all at once.

use std::sync::atomic::AtomicBool;

use super::board::LogicBoard;
use super::chains::{Nested, Want};
use super::rated::{Rated, Ratings};
use super::scale::Rating;
use super::scale::Technique::{self, *};
use super::view::View;
use super::{depth, ladder, singles};
use crate::puzzle::Grid;
use crate::puzzle::Puzzles;
use crate::puzzle::Status;
use crate::solver::{NEVER_STOP, Solver};
use crate::util::parallel_map;

/// Rates puzzles. A rating does not depend on the puzzle's neighbours, the thread count or the CPU.
#[derive(Clone, Copy, Debug)]
pub struct Rater {
    limit: Rating,
    pub(super) nested: bool,
    stop: &'static AtomicBool,
}

impl Default for Rater {
    fn default() -> Rater {
        Rater::new()
    }
}

/// What one application of a technique did to a board.
struct Move {
    rating: Rating,
    technique: Technique,
    /// Whether it, or the singles after it, filled a cell.
    has_placed: bool,
}

impl Rater {
    /// A rater that tries every technique short of nested chains.
    pub const fn new() -> Rater {
        Rater { limit: Rating::MAX, nested: false, stop: &NEVER_STOP }
    }

    /// Stops as soon as a puzzle proves harder than `limit`.
    #[must_use]
    pub const fn max_rating(self, limit: Rating) -> Rater {
        Rater { limit, ..self }
    }

    /// Whether to go on past `9.5+`, with nested chains.
    #[must_use]
    pub const fn nested(self, nested: bool) -> Rater {
        Rater { nested, ..self }
    }

    /// Once `flag` is raised, long searches end early, and their puzzles get [`Status::GaveUp`].
    #[must_use]
    pub const fn stop_when(self, flag: &'static AtomicBool) -> Rater {
        Rater { stop: flag, ..self }
    }

    /// Rates one puzzle.
    pub fn rate(&self, puzzle: &Grid) -> Rated {
        self.rate_all(&[*puzzle])[0]
    }

    /// Rates a slice of puzzles on the current rayon pool.
    pub fn rate_all(&self, puzzles: &[Grid]) -> Vec<Rated> {
        self.rate_column(&puzzles.to_vec().into()).iter().map(|ratings| ratings.hardest).collect()
    }

    /// Rates each puzzle of a column, and also its first step and its first placement. Only 9x9 puzzles are valid.
    pub fn rate_column(&self, puzzles: &Puzzles) -> Vec<Ratings> {
        let solved = Solver::new().stop_when(self.stop).solve_column(puzzles);
        let per_task = if self.nested { 1 } else { 16 };
        parallel_map(puzzles.len(), per_task, |row| self.rate_start(LogicBoard::of_row(puzzles, &solved, row)))
    }

    /// The trial-and-error depth of each puzzle, or its status unless it has exactly one solution.
    ///
    /// The depth is 0 if singles solve the puzzle. It is at most n if they do with the help of removing each candidate
    /// whose assumption is refuted at depth n - 1. All equivalent puzzles have the same depth.
    pub fn depths(&self, puzzles: &Puzzles) -> Vec<Result<u8, Status>> {
        let solved = Solver::new().stop_when(self.stop).solve_column(puzzles);
        let depth = |row| depth::depth(&LogicBoard::of_row(puzzles, &solved, row)?, self.stop).ok_or(Status::GaveUp);
        parallel_map(puzzles.len(), 1, depth)
    }

    pub(crate) fn rate_unique(&self, puzzle: &Grid, solution: &Grid) -> Rated {
        self.rate_start(Ok(LogicBoard::new(puzzle, *solution))).hardest
    }

    /// Solves a board move by move, and notes the hardest rating on the way. `level` is the highest rating so far. It
    /// stops early if a move passes the limit, or if no technique finds anything.
    fn rate_start(&self, start: Result<LogicBoard, Status>) -> Ratings {
        let mut board = match start {
            Ok(board) => board,
            Err(status) => return Ratings::all(Rated::Unrated(status)),
        };
        let nested = self.nested.then(|| Nested::new(self.stop));
        let mut level = Rating::default();
        let mut hardest = Rated::Exactly(level, None);
        let mut first_step = None;
        let mut first_placement = None;
        while !board.is_solved() {
            let Some(made) = self.advance(&mut board, level, nested.as_ref()) else {
                if nested.as_ref().is_some_and(Nested::is_stopped) {
                    return Ratings::all(Rated::Unrated(Status::GaveUp));
                }
                let ceiling = if self.nested { level.max(TwiceNestedChains.rating()) } else { Rating::NESTED };
                hardest = Rated::Beyond(self.limit.min(ceiling));
                break;
            };
            if made.rating > self.limit {
                hardest = Rated::Beyond(self.limit);
                break;
            }
            if made.rating > level {
                level = made.rating;
                hardest = Rated::Exactly(level, Some(made.technique));
            }
            first_step = first_step.or(Some(hardest));
            first_placement = first_placement.or(made.has_placed.then_some(hardest));
        }
        Ratings {
            hardest,
            first_placement: first_placement.unwrap_or(hardest),
            first_step: first_step.unwrap_or(hardest),
        }
    }

    /// Applies the first technique that finds anything, and then places all the singles that cannot raise the rating
    /// above both `level` and that technique's. Returns `None`, with the board unchanged, if no technique within the
    /// limit finds anything.
    fn advance(&self, board: &mut LogicBoard, level: Rating, nested: Option<&Nested>) -> Option<Move> {
        let view = View::new(board);
        // The order of the techniques at or below `level` does not affect the rating, so the two quickest go first.
        let quick = [Pointing, Claiming].into_iter().filter(|technique| technique.rating() <= level);
        let others = Technique::ALL.iter().copied().filter(|&technique| !is_redundant(technique, level));
        for technique in quick.chain(others).take_while(|technique| technique.rating() <= self.limit) {
            if SINGLES.contains(&technique) {
                let Some(filled) = singles::fill(view.board, technique) else { continue };
                board.candidates = filled;
                return Some(Move { rating: technique.rating(), technique, has_placed: true });
            }
            let found = ladder::find(&view, technique, Want::AllUpTo(level), nested);
            let Some(easiest) = found.first() else { continue };
            // A step can spoil a loop or a grave, so those are taken one at a time, as an explanation takes them.
            let count = if (UniqueLoop..=AlignedPair).contains(&technique) { 1 } else { found.len() };
            let mut has_placed = false;
            for deduction in &found[..count] {
                board.apply(deduction);
                has_placed |= deduction.place.is_some();
            }
            let allowed =
                if level.max(easiest.rating) >= NakedSingle.rating() { NakedSingle } else { HiddenSingleInLine };
            if let Some(filled) = singles::fill(board, allowed) {
                board.candidates = filled;
                has_placed = true;
            }
            return Some(Move { rating: easiest.rating, technique: easiest.technique, has_placed });
        }
        None
    }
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
