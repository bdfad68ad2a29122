//! Racing contenders on one dataset within a time budget.

use std::time::{Duration, Instant};

use anyhow::Result;
use bitdoku::{Outcome, Solver};
use serde::{Deserialize, Serialize};

use super::contender::{Contender, Pass};
use super::sample::Sample;
use super::statistics::Sorted;

const FEWEST_ROUNDS: usize = 3;
const MOST_ROUNDS: usize = 200;
/// The budget is cut into this many passes for each contender, warm-up included.
const PASSES: u32 = 7;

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
}

/// One contender's result on one dataset. `bench --json` prints these, and `--baseline` reads them.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Row {
    pub dataset: String,
    pub engine: String,
    pub threads: Option<usize>,
    /// The puzzles that were timed, and those that the dataset has.
    pub puzzles: usize,
    pub dataset_puzzles: usize,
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
    /// The relative change in time since the baseline.
    pub change: Option<f64>,
    pub wrong: Option<String>,
    #[serde(flatten)]
    pub setting: Setting,
}

/// A row for each contender. `referee` supplies the statuses that the others are checked against.
pub fn race(
    sample: &Sample,
    contenders: &mut [Contender],
    referee: Solver,
    budget: Duration,
    setting: &Setting,
) -> Result<Vec<Row>> {
    let start = Instant::now();
    let slice = budget / (PASSES * contenders.len() as u32);
    let mut truth: Vec<Outcome> = Vec::new();
    let mut pass = |contender: &mut Contender, count: usize| {
        truth.extend(referee.solve_all(&sample.puzzles[truth.len().min(count)..count]));
        contender.pass(&sample.puzzles[..count], &truth[..count])
    };

    let mut rows = Vec::new();
    for contender in contenders.iter_mut() {
        let (puzzles, start_up, warm_up) = warm_up(sample.puzzles.len(), slice, |count| pass(contender, count))?;
        rows.push(Row {
            dataset: sample.name.clone(),
            engine: contender.name.clone(),
            threads: contender.threads,
            puzzles,
            dataset_puzzles: sample.total,
            max_guesses: contender.max_guesses,
            start_up_ns: setting.whole_process.then_some(start_up.as_nanos() as f64),
            wrong: warm_up.wrong,
            setting: setting.clone(),
            ..Row::default()
        });
    }

    for round in 0..MOST_ROUNDS {
        if round >= FEWEST_ROUNDS && start.elapsed() > budget {
            break;
        }
        for (contender, row) in contenders.iter_mut().zip(&mut rows).filter(|(_, row)| row.wrong.is_none()) {
            row.record(pass(contender, row.puzzles)?);
        }
    }
    conclude(&mut rows);
    Ok(rows)
}

/// Runs ever longer passes. Returns how many puzzles fit in `slice` after start-up, the start-up, and the last pass.
fn warm_up(
    available: usize,
    slice: Duration,
    mut pass: impl FnMut(usize) -> Result<Pass>,
) -> Result<(usize, Duration, Pass)> {
    let (mut count, mut start_up) = (1, Duration::MAX);
    loop {
        let done = pass(count)?;
        start_up = start_up.min(done.time);
        let room = slice.div_duration_f64((done.time - start_up).max(Duration::from_nanos(1)));
        if count == available || done.wrong.is_some() || room < 1.5 {
            return Ok((count, start_up, done));
        }
        count = ((count as f64 * room.min(8.0)).ceil() as usize).min(available);
    }
}

impl Row {
    fn record(&mut self, pass: Pass) {
        let puzzles = self.puzzles as f64;
        self.samples.push(pass.time.as_nanos() as f64 / puzzles);
        self.guesses_per_puzzle = pass.effort.map(|effort| effort.guesses as f64 / puzzles);
        self.no_guess_share = pass.effort.map(|effort| effort.without_guess as f64 / puzzles);
        (self.gave_up, self.wrong) = (pass.gave_up, pass.wrong);
    }

    /// Notes the change since the matching row of an earlier run. Between bounds there is none to note.
    pub fn compare(&mut self, baseline: &[Row]) {
        let file = |row: &Row| std::path::Path::new(&row.dataset).file_name().map(ToOwned::to_owned);
        let kind =
            |row: &Row| (file(row), row.engine.clone(), row.threads, row.setting.first, row.setting.whole_process);
        let matching = baseline.iter().filter(|old| kind(old) == kind(self) && old.gave_up == 0 && self.gave_up == 0);
        let old = matching.max_by_key(|old| old.dataset == self.dataset).and_then(|old| old.ns_per_puzzle);
        self.change = self.ns_per_puzzle.zip(old).map(|(new, old)| new / old - 1.0);
    }
}

fn conclude(rows: &mut [Row]) {
    let reference = rows.iter().find(|row| row.wrong.is_none()).map(|row| row.samples.clone()).unwrap_or_default();
    for row in rows {
        if row.wrong.is_some() {
            row.samples.clear();
            continue;
        }
        let times: Sorted = row.samples.iter().copied().collect();
        // Both times of a ratio come from one round, so a slow spell of the machine cancels.
        let ratios: Sorted = reference.iter().zip(&row.samples).map(|(reference, time)| reference / time).collect();
        (row.ns_per_puzzle, row.ns_spread) = (Some(times.median()), Some(times.spread()));
        (row.speedup, row.speedup_spread) = (Some(ratios.median()), Some(ratios.spread()));
        row.puzzles_per_second = Some(1e9 / times.median());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slow_start_does_not_keep_the_sample_small() {
        let millisecond = Duration::from_millis(1);
        let sample = |start_up: u32| {
            let pass = |count| Ok(Pass { time: millisecond * (start_up + count as u32), ..Pass::default() });
            warm_up(100_000, millisecond * 300, pass).unwrap().0
        };
        assert!((200..400).contains(&sample(0)));
        assert_eq!(sample(5000), sample(0));
    }
}
