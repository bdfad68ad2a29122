//! Racing contenders on one dataset within a time budget.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use anyhow::Result;
use bitdoku::{Count, Engine, Grid, Solver};

use super::contender::{Contender, Grids, Pass};
use super::dealer::Dealer;
use super::exam::{self, Question};
use super::ratio::Ratio;
use super::row::{Row, Setting, WrongAnswer};
use super::sample::{Sample, filled_length, filled_out};
use super::statistics::Sorted;

pub(super) const FEWEST_ROUNDS: u64 = 3;
pub(super) const MOST_ROUNDS: u64 = 200;
/// The budget is cut into this many passes for each contender, warm-up included.
pub(super) const PASSES: u32 = 7;

pub struct Race<'a, P = Grid> {
    pub sample: &'a Sample<P>,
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
        let mut start = Instant::now();
        let slice = self.budget / (PASSES * contenders.len() as u32);
        let mut rows = Vec::new();
        for contender in contenders.iter_mut() {
            rows.push(self.warm_up(contender, &mut truth, slice)?);
        }
        let warm_up_time = start.elapsed();
        if self.verifies_all {
            let mut whole = Truth { puzzles: &self.sample.puzzles, counts: Vec::new() };
            for (contender, row) in contenders.iter_mut().zip(&mut rows) {
                self.verify_all(contender, row, &mut whole)?;
            }
        }
        let mut dealer = None;
        if contenders.iter().any(|contender| contender.is_outsider) {
            let questions = exam::questions(timed);
            for (contender, row) in contenders.iter_mut().zip(&mut rows) {
                self.examine(contender, row, &questions)?;
            }
            let dealer = dealer.insert(Dealer::default());
            dealer.note_seen(self.sample.puzzles.iter().chain(&*filled_out(timed, 0)));
            dealer.note_seen(questions.iter().map(|question| &question.puzzle));
        }
        start = Instant::now() - warm_up_time;
        for round in 1..=MOST_ROUNDS {
            if round > FEWEST_ROUNDS && start.elapsed() > self.budget {
                break;
            }
            self.round(round, contenders, &mut rows, &mut truth, dealer.as_mut())?;
        }
        conclude(&mut rows);
        Ok(rows)
    }

    /// Times each contender once, all on the same grids. With a `dealer`, no contender has seen those grids before.
    ///
    /// A contender whose passes are brief first gets an untimed rehearsal on other grids, to warm the caches.
    fn round(
        &self,
        round: u64,
        contenders: &mut [Contender],
        rows: &mut [Row],
        truth: &mut Truth,
        mut dealer: Option<&mut Dealer>,
    ) -> Result<()> {
        let puzzles = truth.puzzles;
        let mut deal = |seed: u64, count: usize| {
            let grids = filled_out(puzzles, seed);
            dealer.as_mut().map(|dealer| Cow::Owned(dealer.deal(&grids[..count]))).unwrap_or(grids)
        };
        let is_rehearsed = |row: &Row| !self.setting.whole_process && is_brief(row);
        let most = rows.iter().map(|row| row.grids).max().unwrap_or(0);
        let most_rehearsed = rows.iter().filter(|row| is_rehearsed(row)).map(|row| row.grids).max().unwrap_or(0);
        let timed = deal(round, most);
        let rehearsal = deal(MOST_ROUNDS + round, most_rehearsed);
        let lead_in = deal(2 * MOST_ROUNDS + round, lead_in_length(most));
        for (contender, row) in contenders.iter_mut().zip(rows).filter(|(_, row)| row.wrong.is_none()) {
            let truth = truth.first(row.grids);
            if is_rehearsed(row) {
                let pass = contender.pass(Grids { lead_in: &[], timed: &rehearsal[..row.grids], truth }, false)?;
                self.note_mistakes(row, &pass, &rehearsal, puzzles.len());
            }
            if row.wrong.is_none() {
                let grids = Grids { lead_in: &lead_in[..lead_in_length(row.grids)], timed: &timed[..row.grids], truth };
                let pass = contender.pass(grids, false)?;
                self.note_mistakes(row, &pass, &timed, puzzles.len());
                record(row, &pass);
            }
        }
        Ok(())
    }

    /// Puts the `questions` to an outside solver that has been right so far, and marks its row as wrong if it fails
    /// one.
    fn examine(&self, contender: &mut Contender, row: &mut Row, questions: &[Question]) -> Result<()> {
        if contender.is_outsider
            && row.wrong.is_none()
            && let Some((question, cause)) = contender.examine(questions)?
        {
            let line = self.sample.places[question.source].line;
            let puzzle = question.puzzle.to_string();
            row.wrong = Some(format!("{cause}, as a variant of line {line} {} shows, {puzzle}", question.kind()));
            row.wrong_answers =
                vec![WrongAnswer { line, cause: format!("fails on a variant {}", question.kind()), puzzle }];
        }
        Ok(())
    }

    /// Finds how many grids a contender is to get in each round, and checks its answers to them.
    fn warm_up(&self, contender: &mut Contender, truth: &mut Truth, slice: Duration) -> Result<Row> {
        let distinct = truth.puzzles.len();
        let grids = filled_out(truth.puzzles, 0);
        // Each pass of a whole process starts afresh and remembers nothing, so its puzzles need not be filled out.
        let available = if self.setting.whole_process { distinct } else { filled_length(distinct) };
        let slice = if self.is_fixed { Duration::MAX } else { slice };
        let (count, start_up, pass) = fit(available, slice, |count| {
            contender.pass(Grids { lead_in: &[], timed: &grids[..count], truth: truth.first(count) }, true)
        })?;
        let mut row = Row {
            dataset: self.sample.name(),
            engine: contender.name.clone(),
            threads: contender.threads,
            puzzles: count.min(distinct),
            dataset_puzzles: self.sample.total,
            // Round down, so that each puzzle is timed as often as the others.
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

    /// Checks a contender's answers to the whole sample, unless the warm-up has covered it. A program's time limit is
    /// stretched for that one pass.
    fn verify_all(&self, contender: &mut Contender, row: &mut Row, whole: &mut Truth) -> Result<()> {
        let puzzles = whole.puzzles;
        // Skip the textbook engine, which has a guess limit. It could take hours, and it is the tests' own oracle.
        if row.verified < puzzles.len() && contender.max_guesses.is_none() {
            let factor = if row.wrong.is_some() { 1.0 } else { puzzles.len() as f64 / row.verified as f64 };
            contender.stretch_time_limit(factor);
            let pass =
                contender.pass(Grids { lead_in: &[], timed: puzzles, truth: whole.first(puzzles.len()) }, true)?;
            contender.stretch_time_limit(1.0 / factor);
            self.note_mistakes(row, &pass, puzzles, puzzles.len());
            row.verified = puzzles.len();
        }
        Ok(())
    }

    /// Marks the row as wrong if the pass was, and lists its wrong answers by line. `grids` are forms of the first
    /// `distinct` puzzles of the sample, over and over.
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
    /// The counts for the first `grids` grids, when the puzzles are filled out with their symmetries.
    fn first(&mut self, grids: usize) -> &[u8] {
        let known = self.counts.len().min(self.puzzles.len());
        let wanted = grids.min(self.puzzles.len());
        let up_to_two = |count| if let Count::Exactly(count) | Count::AtLeast(count) = count { count as u8 } else { 0 };
        let uncounted = &self.puzzles[known.min(wanted)..wanted];
        self.counts.extend(Solver::new().count_all(uncounted, 2).into_iter().map(up_to_two));
        for index in self.counts.len()..grids {
            self.counts.push(self.counts[index % self.puzzles.len()]);
        }
        &self.counts[..grids]
    }
}

/// Runs ever longer passes, until one about fills `slice` or has all the `available` puzzles. The shortest pass is
/// taken as the start-up time, which does not count against `slice`.
///
/// Returns the number of puzzles in the last pass, the start-up time, and that pass.
pub(super) fn fit(
    available: usize,
    slice: Duration,
    mut pass: impl FnMut(usize) -> Result<Pass>,
) -> Result<(usize, Duration, Pass)> {
    let mut count = 1;
    let mut start_up = Duration::MAX;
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

fn lead_in_length(grids: usize) -> usize {
    (grids / 8).min(256)
}

/// Whether a pass is so short that cold caches, left by the contender before it, would show in its time.
fn is_brief(row: &Row) -> bool {
    const BRIEF_NANOSECONDS: f64 = 50e6;
    row.samples.last().is_some_and(|time| time * (row.grids as f64) < BRIEF_NANOSECONDS)
}

pub(super) fn record(row: &mut Row, pass: &Pass) {
    let grids = row.grids as f64;
    row.samples.push(pass.time.as_nanos() as f64 / grids);
    // The guess figures come from the first round, so that they do not depend on how many rounds there was time for.
    if row.samples.len() == 1 {
        row.guesses_per_puzzle = pass.guesses.map(|(guesses, _)| guesses as f64 / grids);
        row.no_guess_share = pass.guesses.map(|(_, without)| without as f64 / grids);
    }
    let given_up: BTreeSet<usize> = pass.gave_up.iter().map(|index| index % row.puzzles).collect();
    row.gave_up = row.gave_up.max(given_up.len());
}

/// Fills in each row's medians and spreads from its samples. Speed-ups are relative to the first row that is not wrong.
/// A wrong row loses its samples.
pub(super) fn conclude(rows: &mut [Row]) {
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
    let Some(fast) = fast.filter(|_| is(slow, Engine::Slow) && !slow.setting.whole_process) else { return };
    let ratio = measure();
    let fast_samples = others[fast].samples.clone();
    let fast_grids = others[fast].grids;
    // The range is about four standard deviations wide.
    let uncertainty = ratio.range.map_or(0.0, |[low, high]| (high - low) / 4.0 / ratio.ratio);
    for row in others.iter_mut().filter(|row| row.wrong.is_none() && row.engine != slow.engine) {
        let to_fast: Sorted = fast_samples.iter().zip(&row.samples).map(|(fast, time)| fast / time).collect();
        let speedup = ratio.ratio * to_fast.median();
        row.speedup = Some(speedup);
        row.speedup_spread = Some(speedup * uncertainty.hypot(to_fast.spread() / to_fast.median()));
        row.same_puzzles = Some(row.grids == fast_grids);
        row.slow_against_fast = Some(ratio.clone());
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
