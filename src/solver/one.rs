//! Answering one puzzle, with any engine.

use fearless_simd::Level;

use super::report::{Answer, Goal, NO_GUESS_LIMIT, Progress};
use super::{Engine, Step, fast, simd, slow, solo};
use crate::grid::{Clash, Grid};

/// Where a search runs.
#[derive(Clone, Copy, Debug)]
pub(super) struct Setup {
    pub engine: Engine,
    pub level: Level,
    /// Whether to keep to the calling thread.
    pub is_confined: bool,
}

impl Setup {
    #[inline]
    pub fn answer_one<T: Answer>(self, puzzle: &Grid, goal: Goal, progress: &mut Progress) -> T {
        let searched = match self.engine {
            Engine::Simd => self.search_like_the_lanes(puzzle, goal, progress),
            Engine::Solo => solo::search(self.level, puzzle, goal, progress),
            Engine::Slow | Engine::Fast => self.trace(puzzle, goal, |_| {}).map(|traced| *progress = traced),
        };
        searched.map_or_else(T::invalid, |()| progress.answer(goal))
    }

    /// Runs an engine that has steps to show. With an observer that does nothing, they compile away.
    pub fn trace(self, puzzle: &Grid, goal: Goal, observe: impl FnMut(Step)) -> Result<Progress, Clash> {
        match (puzzle.first_clash(), self.engine) {
            (Some(clash), _) => Err(clash),
            (None, Engine::Slow) => Ok(slow::search(puzzle, goal, observe)),
            (None, _) => Ok(fast::search(puzzle, goal, observe)),
        }
    }

    /// The default engine's answer is that of a lone lane, or of `solo` where the lane runs out of patience.
    /// `solo` alone gives the same, unless there is a choice of solutions or a guess limit.
    #[inline]
    fn search_like_the_lanes(self, puzzle: &Grid, goal: Goal, progress: &mut Progress) -> Result<(), Clash> {
        if goal.max_guesses != NO_GUESS_LIMIT {
            puzzle.first_clash().map_or(Ok(()), Err)?;
            if !simd::search_lone(self.level, puzzle, goal, progress) {
                progress.report.solutions = 0;
                solo::search(self.level, puzzle, goal, progress)?;
            }
            return Ok(());
        }
        let limit = if goal.wants_solution { 2 } else { goal.limit };
        solo::search(self.level, puzzle, Goal { limit, ..goal }, progress)?;
        if goal.wants_solution && progress.report.solutions > 1 {
            let mut lane = Progress::default();
            simd::search_lone(self.level, puzzle, Goal { limit: 1, ..goal }, &mut lane);
            progress.first = lane.first.or(progress.first);
            // The stop flag may have cut the lane short.
            progress.report.guesses = progress.report.guesses.max(lane.report.guesses);
        }
        Ok(())
    }
}
