//! The speed-up of the `fast` engine over `slow`. `bench` and `profile` both measure it here.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use bitdoku::{Engine, Grid, Solver, Transform};
use serde::{Deserialize, Serialize};

use super::cost::{Cost, traced};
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

/// One puzzle under both engines.
struct Pair {
    slow: Cost,
    fast: Cost,
}

impl Ratio {
    /// Times `puzzles` in order until `slow` has used up the `budget` of guesses. The engines take turns, so that a
    /// slow spell of the machine affects both alike.
    pub fn measure(puzzles: &[Grid], solver: Solver, budget: u64, max_guesses: Option<u64>) -> Ratio {
        let limit = max_guesses.unwrap_or(budget / 2);
        let mut pairs = Vec::new();
        let mut guesses = 0;
        for puzzle in puzzles.iter().take(MOST_PUZZLES) {
            let slow = cost(puzzle, solver.engine(Engine::Slow), limit);
            guesses += slow.work.guesses;
            pairs.push(Pair { slow, fast: cost(puzzle, solver.engine(Engine::Fast), u64::MAX) });
            if guesses >= budget {
                break;
            }
        }
        let slow_times = || pairs.iter().map(|pair| pair.slow.nanoseconds);
        let mean = |count: fn(&Pair) -> u64| pairs.iter().map(count).sum::<u64>() as f64 / pairs.len() as f64;
        Ratio {
            ratio: ratio_of(pairs.iter()),
            puzzles: pairs.len(),
            range: (pairs.len() >= FEWEST_FOR_RANGE).then(|| bootstrap(&pairs)),
            slowest_share: slow_times().fold(0.0, f64::max) / slow_times().sum::<f64>(),
            gave_up: pairs.iter().filter(|pair| pair.slow.gave_up()).count(),
            slow_placements: mean(|pair| pair.slow.work.placements()),
            fast_placements: mean(|pair| pair.fast.work.placements()),
        }
    }
}

/// Times a puzzle until two timings agree, or once if it takes so long that a pause of the machine would not show.
fn cost(puzzle: &Grid, solver: Solver, limit: u64) -> Cost {
    const LONG_NANOSECONDS: f64 = 10e6;
    /// How many symmetries of the puzzle are solved before each timing. They warm the CPU up without teaching its
    /// branch predictor the puzzle itself.
    const DECOYS: u64 = 8;
    const DECOY_GUESSES: u64 = 500;
    let solve = traced(solver, None);
    let mut cost = Cost::unmeasured(Place { file: 0, line: 0 }, *puzzle);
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

fn ratio_of<'a>(pairs: impl Iterator<Item = &'a Pair> + Clone) -> f64 {
    let slow: f64 = pairs.clone().map(|pair| pair.slow.nanoseconds).sum();
    slow / pairs.map(|pair| pair.fast.nanoseconds).sum::<f64>()
}

/// The range that holds the middle 95% of the ratios when `pairs` are resampled with replacement.
fn bootstrap(pairs: &[Pair]) -> [f64; 2] {
    let random = |resample: u64, draw: usize| BuildHasherDefault::<DefaultHasher>::new().hash_one((resample, draw));
    let ratio = |resample| ratio_of((0..pairs.len()).map(|draw| &pairs[random(resample, draw) as usize % pairs.len()]));
    let ratios: Sorted = (0..RESAMPLES).map(ratio).collect();
    [ratios.quantile(0.025), ratios.quantile(0.975)]
}
