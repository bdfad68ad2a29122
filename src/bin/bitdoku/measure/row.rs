//! One contender's result on one dataset. `bench --json` prints these, and `--baseline` reads them.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::ratio::Ratio;

/// What a race ran on.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Setting {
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
    /// If this is not 0, the times and guesses are lower bounds.
    pub gave_up: usize,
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
    pub setting: Setting,
    /// The ratio on which `speedup` rests, if it does.
    pub slow_against_fast: Option<Ratio>,
}

#[derive(Serialize, Deserialize)]
pub struct WrongAnswer {
    pub line: u64,
    pub cause: String,
    /// As the contender got it, which may be a symmetry of the one on that line.
    pub puzzle: String,
}

impl Row {
    /// Notes the change since the matching row of an earlier run. If either row gave up on a puzzle, its time is only a
    /// bound, and no change is noted.
    pub fn compare(&mut self, baseline: &[Row]) {
        let matching = baseline.iter().filter(|old| self.is_like(old) && old.gave_up == 0 && self.gave_up == 0);
        let Some(old) = matching.max_by_key(|old| old.dataset == self.dataset) else { return };
        let Some((time, old_time)) = self.ns_per_puzzle.zip(old.ns_per_puzzle.filter(|&time| time > 0.0)) else {
            return;
        };
        self.change = Some(time / old_time - 1.0);
        self.change_spread = Some(self.ns_spread.unwrap_or(0.0).hypot(old.ns_spread.unwrap_or(0.0)) / old_time);
    }

    /// Whether a check for slowdowns would miss this row, because the baseline has nothing to compare it with. Rows
    /// that gave up do not count, since their times are only bounds and are never checked.
    pub fn lacks_baseline(&self, baseline: &[Row]) -> bool {
        let is_bound = |old: &Row| self.is_like(old) && (old.gave_up > 0 || self.gave_up > 0);
        self.wrong.is_none() && self.change.is_none() && !baseline.iter().any(is_bound)
    }

    fn is_like(&self, other: &Row) -> bool {
        let kind = |Setting { first, whole_process, batch, .. }: &Setting| (*first, *whole_process, *batch);
        Path::new(&self.dataset).file_name() == Path::new(&other.dataset).file_name()
            && (&self.engine, self.threads) == (&other.engine, other.threads)
            && kind(&self.setting) == kind(&other.setting)
    }

    /// Whether it has slowed by more than `percent`, and by more than the noise.
    pub fn has_slowed_by(&self, percent: f64) -> bool {
        self.change.zip(self.change_spread).is_some_and(|(change, noise)| change > noise.max(percent / 100.0))
    }
}

#[cfg(test)]
mod tests {
    use super::Row;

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
