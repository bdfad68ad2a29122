//! The speed-up of the `fast` engine over `slow`. `bench` and `profile` both measure it here.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use bitdoku::{Engine, Grid, Solver, Status, Transform};
use serde::{Deserialize, Serialize};

use super::cost::{Cost, Series, Work, traced};
use super::sample::Place;
use super::statistics::Sorted;

/// The guesses after which `slow` is given no further puzzle. Unlike a time, it picks the same puzzles on every run.
pub const GUESS_BUDGET: u64 = 100_000_000;
pub const MOST_PUZZLES: usize = 2000;
/// The fewest puzzles for which a range is given. Resampling fewer says nothing about other puzzles.
const FEWEST_FOR_RANGE: usize = 10;
const RESAMPLES: u64 = 1000;

/// The total time of `slow` over that of `fast`, on the same puzzles.
#[derive(Clone, Serialize, Deserialize)]
pub struct Ratio {
    pub ratio: f64,
    pub puzzles: usize,
    /// The range that holds 95% of the ratios when the puzzles are drawn again, with replacement.
    pub range: Option<[f64; 2]>,
    /// How much of `slow`'s time went on its slowest puzzle.
    pub slowest_share: f64,
    /// The puzzles on which `slow` was cut short. If there are any, the ratio is a lower bound.
    pub gave_up: usize,
    /// The mean number of digits that each engine placed for a puzzle.
    pub slow_placements: f64,
    pub fast_placements: f64,
}

/// The first puzzles of a sample under both engines.
pub struct Duel {
    pub slow: Series,
    pub fast: Series,
}

impl Duel {
    /// Times `puzzles` in order until `slow` has used up the `budget` of guesses. The engines take turns, so that a
    /// slow spell of the machine affects both alike.
    pub fn measure(puzzles: &[Grid], places: &[Place], solver: Solver, budget: u64, max_guesses: Option<u64>) -> Duel {
        let limit = max_guesses.unwrap_or(budget / 2);
        let series =
            |name: &str, max_guesses| Series { name: name.to_owned(), has_steps: true, max_guesses, costs: Vec::new() };
        let mut duel = Duel { slow: series("slow", Some(limit)), fast: series("fast", None) };
        let mut guesses = 0;
        for (puzzle, &place) in puzzles.iter().zip(places).take(MOST_PUZZLES) {
            let slow = cost(puzzle, place, traced(solver.engine(Engine::Slow), None), limit);
            guesses += slow.work.guesses;
            duel.slow.costs.push(slow);
            duel.fast.costs.push(cost(puzzle, place, traced(solver.engine(Engine::Fast), None), u64::MAX));
            if guesses >= budget {
                break;
            }
        }
        duel
    }

    pub fn ratio(&self) -> Ratio {
        let puzzles = self.slow.costs.len();
        let slowest = self.slow.costs.iter().map(|cost| cost.nanoseconds).fold(0.0, f64::max);
        Ratio {
            ratio: self.ratio_of(0..puzzles),
            puzzles,
            range: (puzzles >= FEWEST_FOR_RANGE).then(|| self.bootstrap()),
            slowest_share: slowest / (self.slow.mean_time() * puzzles as f64),
            gave_up: self.slow.gave_up(),
            slow_placements: self.slow.mean(Work::placements),
            fast_placements: self.fast.mean(Work::placements),
        }
    }

    fn ratio_of(&self, indexes: impl Iterator<Item = usize> + Clone) -> f64 {
        let total = |series: &Series| indexes.clone().map(|index| series.costs[index].nanoseconds).sum::<f64>();
        total(&self.slow) / total(&self.fast)
    }

    /// The range that holds the middle 95% of the ratios when the puzzles are resampled with replacement.
    fn bootstrap(&self) -> [f64; 2] {
        let puzzles = self.slow.costs.len();
        let random = |resample: u64, draw: usize| BuildHasherDefault::<DefaultHasher>::new().hash_one((resample, draw));
        let ratio = |resample| self.ratio_of((0..puzzles).map(move |draw| random(resample, draw) as usize % puzzles));
        let ratios: Sorted = (0..RESAMPLES).map(ratio).collect();
        [ratios.quantile(0.025), ratios.quantile(0.975)]
    }
}

/// Times a puzzle until two timings agree, or once if it takes so long that a pause of the machine would not show.
pub fn cost(puzzle: &Grid, place: Place, solve: impl Fn(&Grid, u64) -> (Status, Work), limit: u64) -> Cost {
    const LONG_NANOSECONDS: f64 = 10e6;
    /// How many symmetries of the puzzle are solved before each timing. They warm the CPU up without teaching its
    /// branch predictor the puzzle itself.
    const DECOYS: u64 = 8;
    const DECOY_GUESSES: u64 = 500;

    let mut cost = Cost::unmeasured(place, *puzzle);
    for timing in 0..4 {
        for decoy in 0..DECOYS {
            std::hint::black_box(solve(&Transform::random(timing, decoy).apply(puzzle), DECOY_GUESSES));
        }
        cost.measure(|puzzle| solve(puzzle, limit));
        // A long time with few guesses means that the machine paused, so such a puzzle is timed again.
        if cost.is_confirmed() || (cost.nanoseconds > LONG_NANOSECONDS && cost.work.guesses > 100_000) {
            break;
        }
    }
    cost
}
