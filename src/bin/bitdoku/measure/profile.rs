//! What each puzzle costs each engine.

use std::time::Instant;

use bitdoku::{Effort, Engine, Grid, Reason, Solver, Status, Step};
use rayon::prelude::*;

use super::sample::Sample;
use super::statistics::Sorted;

/// A solve quicker than this many nanoseconds is timed three times, and the best counts. The repeats are whole passes
/// apart, or the branch predictor would learn the puzzle.
const BRIEF: f64 = 200e3;

/// The steps of one search, counted.
#[derive(Clone, Copy, Default)]
pub struct Work {
    pub naked_singles: u64,
    pub hidden_singles: u64,
    pub guesses: u64,
    pub backtracks: u64,
    /// The most guesses that stood at once.
    pub depth: u64,
}

impl Work {
    #[inline]
    pub fn count(&mut self, step: Step) {
        match step {
            Step::Place(_, _, Reason::NakedSingle) => self.naked_singles += 1,
            Step::Place(_, _, Reason::HiddenSingle(_)) => self.hidden_singles += 1,
            Step::Place(_, _, Reason::Guess) => {
                self.guesses += 1;
                self.depth = self.depth.max(self.guesses - self.backtracks);
            }
            Step::Backtrack => self.backtracks += 1,
            _ => {}
        }
    }
}

/// Picks one count out of some work.
pub type Counter = fn(&Work) -> u64;

/// The kinds of step, and how to count each.
pub const TECHNIQUES: [(&str, Counter); 4] = [
    ("naked singles", |work| work.naked_singles),
    ("hidden singles", |work| work.hidden_singles),
    ("guesses", |work| work.guesses),
    ("backtracks", |work| work.backtracks),
];

/// One puzzle under one engine.
pub struct Cost {
    pub line: u64,
    pub puzzle: Grid,
    pub status: Status,
    pub nanoseconds: f64,
    pub work: Work,
}

/// Every puzzle under one engine, in file order.
pub struct Series {
    pub engine: Engine,
    pub costs: Vec<Cost>,
}

pub struct Profile {
    pub series: Vec<Series>,
    /// What `simd` took for all the puzzles together, and the nanoseconds for each.
    pub lanes: Option<(Effort, f64)>,
}

impl Profile {
    /// `max_guesses` holds for `slow` alone.
    pub fn measure(sample: &Sample, engines: &[Engine], solver: Solver, max_guesses: u64) -> anyhow::Result<Profile> {
        let mut profile = Profile { series: Vec::new(), lanes: None };
        for &engine in engines {
            if engine == Engine::Simd {
                // One thread, because how threads share the puzzles changes the number of rounds.
                profile.lanes = Some(rayon::ThreadPoolBuilder::new().num_threads(1).build()?.install(|| {
                    let _warm_up = solver.solve_all(&sample.puzzles);
                    let (effort, nanoseconds) = timed(|| solver.solve_all_with_effort(&sample.puzzles).1);
                    (effort, nanoseconds / sample.puzzles.len() as f64)
                }));
                continue;
            }
            let solver = solver.engine(engine).max_guesses(if engine == Engine::Slow { max_guesses } else { u64::MAX });
            let each = sample.puzzles.par_iter().zip(&sample.lines);
            let mut costs: Vec<Cost> = each.map(|(puzzle, &line)| Cost::measure(solver, *puzzle, line)).collect();
            for _ in 0..2 {
                costs.par_iter_mut().filter(|cost| cost.nanoseconds < BRIEF).for_each(|cost| {
                    cost.nanoseconds = cost.nanoseconds.min(Cost::measure(solver, cost.puzzle, cost.line).nanoseconds);
                });
            }
            costs.sort_by_key(|cost| cost.line);
            profile.series.push(Series { engine, costs });
        }
        Ok(profile)
    }
}

impl Cost {
    fn measure(solver: Solver, puzzle: Grid, line: u64) -> Cost {
        let ((status, work), nanoseconds) = timed(|| {
            let mut work = Work::default();
            (solver.trace(&puzzle, |step| work.count(step)).status(), work)
        });
        Cost { line, puzzle, status, nanoseconds, work }
    }

    pub fn gave_up(&self) -> bool {
        self.status == Status::GaveUp
    }
}

/// The result of `run`, and its time in nanoseconds.
fn timed<T>(run: impl FnOnce() -> T) -> (T, f64) {
    let start = Instant::now();
    (std::hint::black_box(run()), start.elapsed().as_nanos().max(1) as f64)
}

impl Series {
    pub fn times(&self) -> Sorted {
        self.costs.iter().map(|cost| cost.nanoseconds).collect()
    }

    pub fn mean(&self, counter: Counter) -> f64 {
        self.costs.iter().map(|cost| counter(&cost.work) as f64).sum::<f64>() / self.costs.len() as f64
    }

    pub fn gave_up(&self) -> usize {
        self.costs.iter().filter(|cost| cost.gave_up()).count()
    }

    /// How many times fall in `10^(bin / per_decade)` nanoseconds and up, to the next bin.
    pub fn in_bin(&self, bin: i32, per_decade: i32) -> usize {
        self.costs.iter().filter(|cost| bin_of(cost.nanoseconds, per_decade) == bin).count()
    }

    /// The puzzles with the most steps. Unlike times, steps rank them alike on every run.
    pub fn costliest(&self, count: usize) -> Vec<&Cost> {
        let mut costs: Vec<&Cost> = self.costs.iter().collect();
        costs.sort_by_key(|cost| {
            std::cmp::Reverse(TECHNIQUES.iter().map(|(_, counter)| counter(&cost.work)).sum::<u64>())
        });
        costs.truncate(count);
        costs
    }
}

fn bin_of(nanoseconds: f64, per_decade: i32) -> i32 {
    (nanoseconds.log10() * f64::from(per_decade)).floor() as i32
}

/// The bins that hold all the times of `series`.
pub fn bins(series: &[Series], per_decade: i32) -> std::ops::Range<i32> {
    let all = || series.iter().flat_map(|series| &series.costs).map(|cost| bin_of(cost.nanoseconds, per_decade));
    all().min().unwrap_or(0)..all().max().map_or(0, |last| last + 1)
}
