//! One contender's result on one dataset. `bench --json` prints these, and `--baseline` reads them.

use std::collections::BTreeSet;
use std::path::Path;

use bitdoku::Engine;
use bitdoku::util::sort_by;
use serde::{Deserialize, Serialize};

use super::contender::Pass;
use super::race::MOST_ROUNDS;
use super::ratio::Ratio;
use super::statistics::Sorted;

/// What a race ran on.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Conditions {
    pub cpu: String,
    pub isa: String,
    /// Whether it stopped at the first solution, rather than proving uniqueness.
    pub first: bool,
    pub shuffle: Option<u64>,
    pub whole_process: bool,
    /// The puzzles in each call of an engine, if not all.
    pub batch: Option<usize>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Row {
    pub dataset: String,
    pub engine: String,
    pub threads: Option<usize>,
    /// The puzzles that were timed, and those that the dataset has.
    pub puzzles: usize,
    pub dataset_puzzles: usize,
    /// A hash of the timed puzzles, by which a baseline of other puzzles is known.
    pub puzzles_hash: Option<String>,
    /// The grids in each round: those puzzles, and any symmetries that filled them out.
    pub grids: usize,
    /// The puzzles whose answers were checked.
    pub verified: usize,
    /// The median of `samples`. Absent if an answer was wrong.
    pub ns_per_puzzle: Option<f64>,
    pub ns_spread: Option<f64>,
    pub puzzles_per_second: Option<f64>,
    /// Nanoseconds per puzzle, in each round.
    pub samples: Vec<f64>,
    /// What a whole process takes for one puzzle. The samples include it.
    pub start_up_ns: Option<f64>,
    pub guesses_per_puzzle: Option<f64>,
    pub no_guess_share: Option<f64>,
    pub max_guesses: Option<u64>,
    /// If this is not 0, the times are lower bounds.
    pub gave_up: usize,
    /// Whether it gave up on a puzzle as the file has it, so that the guesses are a lower bound too.
    pub guesses_are_bound: bool,
    /// The median ratio, round by round, to the first row of the dataset that is not wrong.
    pub speedup: Option<f64>,
    pub speedup_spread: Option<f64>,
    /// Whether that row ran on the same grids.
    pub same_puzzles: Option<bool>,
    /// The relative change in time since the baseline, and the spread of the two runs on the same scale.
    pub change: Option<f64>,
    pub change_spread: Option<f64>,
    pub wrong: Option<String>,
    /// In file order.
    pub wrong_answers: Vec<WrongAnswer>,
    #[serde(flatten)]
    pub conditions: Conditions,
    /// The ratio on which `speedup` rests, if it does.
    pub slow_against_fast: Option<Ratio>,
    /// For an outside solver, the scalar engine that was timed beside it.
    pub yardstick: Option<Yardstick>,
    /// Whether it has crashed or hung.
    #[serde(skip)]
    pub has_broken_down: bool,
}

/// The times of `fast` in each round, by which a slow spell of the machine is told from a slower solver.
#[derive(Serialize, Deserialize)]
pub struct Yardstick {
    pub grids: usize,
    pub samples: Vec<f64>,
}

#[derive(Serialize, Deserialize)]
pub struct WrongAnswer {
    pub line: u64,
    pub cause: String,
    /// As the contender got it, which may be a symmetry of the one on that line.
    pub puzzle: String,
}

impl Row {
    /// Adds the time of a round.
    pub fn record(&mut self, pass: &Pass) {
        self.samples.push(pass.time.as_nanos() as f64 / self.grids as f64);
        let given_up: BTreeSet<usize> = pass.gave_up.iter().map(|index| index % self.puzzles).collect();
        self.gave_up = self.gave_up.max(given_up.len());
    }

    /// Takes the figures for guesses from a pass over so many `puzzles`.
    pub fn note_guesses(&mut self, pass: &Pass, puzzles: usize) {
        self.guesses_per_puzzle = pass.guesses.map(|(guesses, _)| guesses as f64 / puzzles as f64);
        self.no_guess_share = pass.guesses.map(|(_, without)| without as f64 / puzzles as f64);
        self.gave_up = pass.gave_up.len();
        self.guesses_are_bound = self.gave_up > 0;
    }

    /// The share of its time that is start-up, if that is a tenth or more. Its time is then only an upper bound.
    pub fn heavy_start_up(&self) -> Option<f64> {
        let share = self.start_up_ns? / (self.ns_per_puzzle? * self.grids as f64);
        (share >= 0.1).then_some(share.min(1.0))
    }

    /// The row of an earlier run that is for the same file, contender and goal.
    pub fn match_in<'a>(&self, baseline: &'a [Row]) -> Option<&'a Row> {
        baseline.iter().filter(|old| self.is_like(old)).max_by_key(|old| old.dataset == self.dataset)
    }

    /// Notes the change since the matching row of an earlier run. If either row gave up on a puzzle, its time is only a
    /// bound, and no change is noted.
    pub fn compare(&mut self, baseline: &[Row]) {
        let Some(old) = self.match_in(baseline).filter(|old| old.gave_up == 0 && self.gave_up == 0) else { return };
        if let Some(changes) = self.changes_at_like_speed(old) {
            self.change = Some(changes.median());
            self.change_spread = Some(changes.spread());
        } else if let Some((time, old_time)) = self.ns_per_puzzle.zip(old.ns_per_puzzle.filter(|&time| time > 0.0)) {
            self.change = Some(time / old_time - 1.0);
            self.change_spread = Some(self.ns_spread.unwrap_or(0.0).hypot(old.ns_spread.unwrap_or(0.0)) / old_time);
        }
    }

    /// The changes in its ratio to the yardstick, between those of its rounds and the `old` ones in which the machine
    /// was most alike. A busy machine slows one solver more than another, so the ratio alone would still drift.
    fn changes_at_like_speed(&self, old: &Row) -> Option<Sorted> {
        /// One pair of rounds in so many is kept.
        const PAIRS_PER_KEPT: usize = 10;
        let mut pairs = Vec::new();
        for (time, yardstick) in self.rounds() {
            for (old_time, old_yardstick) in old.rounds() {
                let drift = yardstick / old_yardstick;
                pairs.push((drift.ln().abs(), time / old_time / drift - 1.0));
            }
        }
        if pairs.is_empty() {
            return None;
        }
        sort_by(&mut pairs, |(one, _), (other, _)| one.total_cmp(other));
        Some(pairs.iter().take(pairs.len().div_ceil(PAIRS_PER_KEPT)).map(|&(_, change)| change).collect())
    }

    /// Its time in each round, and that of its yardstick.
    fn rounds(&self) -> impl Iterator<Item = (&f64, &f64)> {
        self.samples
            .iter()
            .zip(self.yardstick.iter().flat_map(|yardstick| &yardstick.samples))
            .take(MOST_ROUNDS as usize)
    }

    /// Whether a check for slowdowns would miss this row, because the baseline has nothing to compare it with. Rows
    /// that gave up do not count, since their times are only bounds and are never checked.
    pub fn lacks_baseline(&self, baseline: &[Row]) -> bool {
        let is_bound = |old: &Row| self.is_like(old) && (old.gave_up > 0 || self.gave_up > 0);
        self.wrong.is_none() && self.change.is_none() && !baseline.iter().any(is_bound)
    }

    fn is_like(&self, other: &Row) -> bool {
        let kind = |Conditions { first, whole_process, batch, .. }: &Conditions| (*first, *whole_process, *batch);
        Path::new(&self.dataset).file_name() == Path::new(&other.dataset).file_name()
            && (&self.engine, self.threads) == (&other.engine, other.threads)
            && kind(&self.conditions) == kind(&other.conditions)
    }

    /// Whether it has slowed by more than `percent`, and by more than the noise.
    pub fn has_slowed_by(&self, percent: f64) -> bool {
        self.change.zip(self.change_spread).is_some_and(|(change, noise)| change > noise.max(percent / 100.0))
    }
}

/// Fills in each row's medians and spreads from its samples. Speed-ups are relative to the first row that is not wrong.
/// A wrong row loses its samples.
pub fn conclude(rows: &mut [Row]) {
    let reference = rows.iter().find(|row| row.wrong.is_none());
    let (reference, reference_grids) = reference.map(|row| (row.samples.clone(), row.grids)).unwrap_or_default();
    for row in rows {
        if row.wrong.is_some() {
            row.samples.clear();
            continue;
        }
        let times: Sorted = row.samples.iter().copied().collect();
        // Both times of a ratio come from one round, so a slow spell of the machine cancels.
        let ratios: Sorted = reference.iter().zip(&row.samples).map(|(reference, time)| reference / time).collect();
        row.ns_per_puzzle = Some(times.median());
        row.ns_spread = Some(times.spread());
        row.speedup = Some(ratios.median());
        row.speedup_spread = Some(ratios.spread());
        row.puzzles_per_second = Some(1e9 / times.median());
        row.same_puzzles = Some(row.grids == reference_grids);
    }
}

/// Where `slow` is the yardstick, takes the speed-up of `fast` from the ratio that `profile` gives too, and sets the
/// other rows against `fast`. The rounds would not do: `slow` has time for few of their puzzles, and may give up.
pub fn adopt(rows: &mut [Row], measure: impl FnOnce() -> Ratio) {
    let is = |row: &Row, engine: Engine| row.engine == engine.name() && row.threads == Some(1) && row.wrong.is_none();
    let Some((slow, others)) = rows.split_first_mut() else { return };
    let fast = others.iter().position(|row| is(row, Engine::Fast));
    let Some(fast) = fast.filter(|_| is(slow, Engine::Slow) && !slow.conditions.whole_process) else { return };
    let ratio = measure();
    let fast_samples = others[fast].samples.clone();
    let fast_grids = others[fast].grids;
    // The range is about four standard deviations wide. Too few puzzles have none.
    let uncertainty = ratio.range.map(|[low, high]| (high - low) / 4.0 / ratio.ratio);
    for row in others.iter_mut().filter(|row| row.wrong.is_none() && row.engine != slow.engine) {
        let to_fast: Sorted = fast_samples.iter().zip(&row.samples).map(|(fast, time)| fast / time).collect();
        let speedup = ratio.ratio * to_fast.median();
        row.speedup = Some(speedup);
        row.speedup_spread =
            uncertainty.map(|uncertainty| speedup * uncertainty.hypot(to_fast.spread() / to_fast.median()));
        row.same_puzzles = Some(row.grids == fast_grids);
        row.slow_against_fast = Some(ratio.clone());
    }
}

#[cfg(test)]
mod tests {
    use super::{Row, Yardstick};

    #[test]
    fn a_slow_spell_of_the_machine_is_no_slowdown_of_an_outside_solver() {
        let row = |solver: f64, machine: [f64; 3]| Row {
            samples: machine.map(|time| solver * time).into(),
            yardstick: Some(Yardstick { grids: 1, samples: machine.into() }),
            ..Row::default()
        };
        let fails = |mut new: Row| {
            new.compare(&[row(7.0, [1.0, 1.1, 1.0])]);
            new.has_slowed_by(5.0)
        };
        assert!(!fails(row(7.0, [2.0, 3.0, 1.5])) && fails(row(8.0, [0.5, 0.6, 0.7])));
    }

    #[test]
    fn a_solver_that_a_busy_machine_does_not_slow_is_compared_at_like_speed() {
        let row = |solver: f64, machine: [f64; 4]| Row {
            samples: vec![solver; 4],
            yardstick: Some(Yardstick { grids: 1, samples: machine.into() }),
            ..Row::default()
        };
        let fails = |mut new: Row| {
            new.compare(&[row(7.0, [1.5, 1.5, 1.0, 1.5])]);
            new.has_slowed_by(5.0)
        };
        assert!(!fails(row(7.0, [1.0, 1.0, 1.0, 1.5])) && fails(row(8.0, [1.5; 4])));
    }

    #[test]
    fn a_slowdown_must_pass_both_the_limit_and_the_noise() {
        let row = |time, spread| Row { ns_per_puzzle: Some(time), ns_spread: Some(spread), ..Row::default() };
        let fails = |mut new: Row, percent| {
            new.compare(&[row(100.0, 3.0)]);
            new.has_slowed_by(percent)
        };
        assert!(fails(row(120.0, 4.0), 10.0));
        assert!(!fails(row(120.0, 4.0), 25.0) && !fails(row(120.0, 30.0), 10.0) && !fails(row(50.0, 0.0), 0.0));
    }
}
