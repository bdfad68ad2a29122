//! Racing contenders on one dataset within a time budget.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use anyhow::Result;
use bitdoku::{Count, Grid, Solver};

use super::contender::{Contender, Pass};
use super::row::{Row, Setting, WrongAnswer};
use super::sample::{Sample, filled_length, filled_out};
use super::statistics::Sorted;

const FEWEST_ROUNDS: u64 = 3;
const MOST_ROUNDS: u64 = 200;
/// The budget is cut into this many passes for each contender, warm-up included.
const PASSES: u32 = 7;

pub struct Race<'a> {
    pub sample: &'a Sample,
    pub setting: &'a Setting,
    pub budget: Duration,
    /// The most puzzles to time.
    pub most: usize,
    /// Whether every contender gets that many, rather than as many as fit the budget.
    pub is_fixed: bool,
    /// Whether to check the answers to the whole sample, timed or not.
    pub verifies_all: bool,
}

impl Race<'_> {
    /// A row for each contender.
    pub fn run(&self, contenders: &mut [Contender]) -> Result<Vec<Row>> {
        let timed = &self.sample.puzzles[..self.most.min(self.sample.puzzles.len())];
        let mut truth = Truth { puzzles: timed, counts: Vec::new() };
        let (mut start, slice) = (Instant::now(), self.budget / (PASSES * contenders.len() as u32));
        let mut rows = Vec::new();
        for contender in contenders.iter_mut() {
            rows.push(self.warm_up(contender, &mut truth, slice)?);
        }
        if self.verifies_all {
            let (spent, mut whole) = (start.elapsed(), Truth { puzzles: &self.sample.puzzles, counts: Vec::new() });
            for (contender, row) in contenders.iter_mut().zip(&mut rows) {
                self.verify_all(contender, row, &mut whole)?;
            }
            start = Instant::now() - spent;
        }
        for round in 1..=MOST_ROUNDS {
            if round > FEWEST_ROUNDS && start.elapsed() > self.budget {
                break;
            }
            let (grids, rehearsal) = (filled_out(timed, round), filled_out(timed, MOST_ROUNDS + round));
            for (contender, row) in contenders.iter_mut().zip(&mut rows).filter(|(_, row)| row.wrong.is_none()) {
                if !self.setting.whole_process && is_brief(row) {
                    contender.pass(&rehearsal[..row.grids], truth.first(row.grids), false)?;
                }
                let pass = contender.pass(&grids[..row.grids], truth.first(row.grids), false)?;
                self.note_mistakes(row, &pass, &grids, timed.len());
                record(row, &pass);
            }
        }
        conclude(&mut rows);
        Ok(rows)
    }

    /// Finds how many grids a contender is to get in each round, and checks its answers to them.
    fn warm_up(&self, contender: &mut Contender, truth: &mut Truth, slice: Duration) -> Result<Row> {
        let (distinct, grids) = (truth.puzzles.len(), filled_out(truth.puzzles, 0));
        // A new process has learnt nothing.
        let available = if self.setting.whole_process { distinct } else { filled_length(distinct) };
        let slice = if self.is_fixed { Duration::MAX } else { slice };
        let (count, start_up, pass) =
            fit(available, slice, |count| contender.pass(&grids[..count], truth.first(count), true))?;
        let mut row = Row {
            dataset: self.sample.name(),
            engine: contender.name.clone(),
            threads: contender.threads,
            puzzles: count.min(distinct),
            dataset_puzzles: self.sample.total,
            // Each puzzle as often as the others.
            grids: if count > distinct { count - count % distinct } else { count },
            verified: count.min(distinct),
            max_guesses: contender.max_guesses,
            start_up_ns: self.setting.whole_process.then_some(start_up.as_nanos() as f64),
            setting: self.setting.clone(),
            ..Row::default()
        };
        self.note_mistakes(&mut row, &pass, &grids, distinct);
        Ok(row)
    }

    fn verify_all(&self, contender: &mut Contender, row: &mut Row, whole: &mut Truth) -> Result<()> {
        let puzzles = whole.puzzles;
        // The textbook engine could take hours, and is the tests' own oracle.
        if row.verified < puzzles.len() && contender.max_guesses.is_none() {
            let factor = if row.wrong.is_some() { 1.0 } else { puzzles.len() as f64 / row.verified as f64 };
            contender.stretch_patience(factor);
            let pass = contender.pass(puzzles, whole.first(puzzles.len()), true)?;
            contender.stretch_patience(1.0 / factor);
            self.note_mistakes(row, &pass, puzzles, puzzles.len());
            row.verified = puzzles.len();
        }
        Ok(())
    }

    /// `grids` are the first `distinct` puzzles of the sample, over and over.
    fn note_mistakes(&self, row: &mut Row, pass: &Pass, grids: &[Grid], distinct: usize) {
        let answer = |&(index, cause): &(usize, &str)| WrongAnswer {
            line: self.sample.places[index % distinct].line,
            cause: cause.to_owned(),
            puzzle: grids[index].to_string(),
        };
        if pass.is_wrong() {
            row.wrong_answers = pass.mistakes.iter().map(answer).collect();
            row.wrong_answers.sort_by_key(|answer| answer.line);
            row.wrong_answers.dedup_by_key(|answer| answer.line);
            let first = row.wrong_answers.first();
            let first = first.map(|WrongAnswer { line, cause, puzzle }| format!("{cause} for line {line}, {puzzle}"));
            row.wrong = Some(pass.failure.iter().cloned().chain(first).collect::<Vec<_>>().join("; "));
        }
    }
}

/// How many solutions each puzzle has, up to two. It is worked out only as far as some contender gets.
struct Truth<'a> {
    puzzles: &'a [Grid],
    counts: Vec<u8>,
}

impl Truth<'_> {
    /// For the first `grids` of the puzzles when they are filled out.
    fn first(&mut self, grids: usize) -> &[u8] {
        let [known, wanted] = [self.counts.len(), grids].map(|count| count.min(self.puzzles.len()));
        let up_to_two = |count| if let Count::Exactly(count) | Count::AtLeast(count) = count { count as u8 } else { 0 };
        self.counts
            .extend(Solver::new().count_all(&self.puzzles[known.min(wanted)..wanted], 2).into_iter().map(up_to_two));
        for index in self.counts.len()..grids {
            self.counts.push(self.counts[index % self.puzzles.len()]);
        }
        &self.counts[..grids]
    }
}

/// Runs ever longer passes. Returns how many puzzles fit in `slice` after start-up, the start-up, and the last pass.
fn fit(
    available: usize,
    slice: Duration,
    mut pass: impl FnMut(usize) -> Result<Pass>,
) -> Result<(usize, Duration, Pass)> {
    let (mut count, mut start_up) = (1, Duration::MAX);
    loop {
        let done = pass(count)?;
        start_up = start_up.min(done.time);
        let room = slice.div_duration_f64((done.time - start_up).max(Duration::from_nanos(1)));
        // Wrong answers do not end it, so that all of them are listed.
        if count == available || done.failure.is_some() || room < 1.5 {
            return Ok((count, start_up, done));
        }
        count = ((count as f64 * room.min(8.0)).ceil() as usize).min(available);
    }
}

/// Whether a pass is so short that the caches which the contender before it left cold would show in its time.
fn is_brief(row: &Row) -> bool {
    const BRIEF_NANOSECONDS: f64 = 50e6;
    row.samples.last().is_some_and(|time| time * (row.grids as f64) < BRIEF_NANOSECONDS)
}

fn record(row: &mut Row, pass: &Pass) {
    let grids = row.grids as f64;
    row.samples.push(pass.time.as_nanos() as f64 / grids);
    // The first round's, so that they do not depend on how many rounds there was time for.
    if row.samples.len() == 1 {
        row.guesses_per_puzzle = pass.guesses.map(|(guesses, _)| guesses as f64 / grids);
        row.no_guess_share = pass.guesses.map(|(_, without)| without as f64 / grids);
    }
    let given_up: BTreeSet<usize> = pass.gave_up.iter().map(|index| index % row.puzzles).collect();
    row.gave_up = row.gave_up.max(given_up.len());
}

fn conclude(rows: &mut [Row]) {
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
        (row.ns_per_puzzle, row.ns_spread) = (Some(times.median()), Some(times.spread()));
        (row.speedup, row.speedup_spread) = (Some(ratios.median()), Some(ratios.spread()));
        row.puzzles_per_second = Some(1e9 / times.median());
        row.same_puzzles = Some(row.grids == reference_grids);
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
            fit(100_000, millisecond * 300, pass).unwrap().0
        };
        assert!((200..400).contains(&sample(0)));
        assert_eq!(sample(5000), sample(0));
    }
}
