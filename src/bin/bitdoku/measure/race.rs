//! Racing contenders on one dataset within a time budget.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use bitdoku::util::sort_by_key;
use bitdoku::{Count, Puzzles, Solver};

use super::contender::{Contender, Grids, Pass, Standing};
use super::dealer::Dealer;
use super::exam::{self, Question};
use super::fit::{Room, fit};
use super::row::{Conditions, Row, WrongAnswer, Yardstick, conclude};
use super::sample::{Sample, filled_length, filled_out, shuffled};
use crate::console::grouped;

const FEWEST_ROUNDS: u64 = 3;
pub(super) const MOST_ROUNDS: u64 = 200;
/// The budget is cut into this many passes for each contender, warm-up included.
const PASSES: u32 = 7;
/// The most grids that a whole process gets only to dilute its start-up.
pub const MOST_DILUTING_GRIDS: usize = 200_000;

pub struct Race<'a> {
    pub sample: &'a Sample,
    pub conditions: &'a Conditions,
    pub budget: Duration,
    /// The most puzzles to time.
    pub most: usize,
    /// Whether every contender gets that many, rather than as many as fit the budget.
    pub is_fixed: bool,
    /// Whether to check the answers to the whole sample, however long that takes.
    pub verifies_all: bool,
    /// The rows of an earlier run, whose samples this one repeats.
    pub baseline: &'a [Row],
}

impl Race<'_> {
    /// A row for each contender but the yardstick.
    pub fn run(&self, contenders: &mut [&mut Contender]) -> Result<Vec<Row>> {
        let timed = &self.sample.puzzles.select(0..self.most.min(self.sample.puzzles.len()));
        let start = Instant::now();
        let mut rows = Vec::new();
        let slice = self.budget / (PASSES * contenders.len() as u32);
        for contender in contenders.iter_mut() {
            let row = self.warm_up(contender, timed, slice, rows.first())?;
            rows.push(row);
        }
        let left = self.budget.saturating_sub(start.elapsed());
        let has_outsiders = contenders[0].standing == Standing::Outsider;
        let questions = if has_outsiders { exam::questions(timed.grids()) } else { Vec::new() };
        for (contender, row) in contenders.iter_mut().zip(&mut rows) {
            self.verify_more(contender, row)?;
            self.examine(contender, row, &questions)?;
        }
        let mut dealer = has_outsiders.then(Dealer::default);
        if let Some(dealer) = &mut dealer {
            let most = rows.iter().map(|row| row.grids).max().unwrap_or(0);
            dealer.note_seen(self.sample.puzzles.grids().iter().chain(filled_out(timed, most, 0).grids()));
            dealer.note_seen(questions.iter().map(|question| &question.puzzle));
        }
        let mut truth = Truth { puzzles: timed, counts: Vec::new() };
        let start = Instant::now();
        for round in (1..=MOST_ROUNDS).take_while(|&round| round <= FEWEST_ROUNDS || start.elapsed() < left) {
            self.round(round, contenders, &mut rows, &mut truth, dealer.as_mut())?;
        }
        if let Some(index) = contenders.iter().position(|contender| contender.standing == Standing::Yardstick) {
            let Row { grids, samples, .. } = rows.remove(index);
            rows[..index]
                .iter_mut()
                .for_each(|row| row.yardstick = Some(Yardstick { grids, samples: samples.clone() }));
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
        contenders: &mut [&mut Contender],
        rows: &mut [Row],
        truth: &mut Truth,
        mut dealer: Option<&mut Dealer>,
    ) -> Result<()> {
        let puzzles = truth.puzzles;
        let mut deal = |seed: u64, count: usize, is_timed: bool| {
            let grids = filled_out(puzzles, count, seed);
            match &mut dealer {
                Some(dealer) => dealer.deal(grids.grids(), is_timed).into(),
                None if grids.is_plain() => grids,
                // Boards are not filled out, so they are disguised, or the CPU would learn them.
                None => shuffled(&grids, seed),
            }
        };
        let is_rehearsed = |row: &Row| !self.conditions.whole_process && is_brief(row);
        let most = rows.iter().map(|row| row.grids).max().unwrap_or(0);
        let most_rehearsed = rows.iter().filter(|row| is_rehearsed(row)).map(|row| row.grids).max().unwrap_or(0);
        let timed = deal(round, most, true);
        let rehearsal = deal(MOST_ROUNDS + round, most_rehearsed, false);
        let lead_in = deal(2 * MOST_ROUNDS + round, lead_in_length(most), false);
        for (contender, row) in contenders.iter_mut().zip(rows).filter(|(_, row)| row.wrong.is_none()) {
            let truth = truth.first(row.grids);
            if is_rehearsed(row) {
                let timed = &rehearsal.select(0..row.grids);
                let pass = contender.pass(Grids { lead_in: &Puzzles::default(), timed, truth }, false)?;
                self.note_mistakes(row, &pass, &rehearsal, |index| index % puzzles.len());
            }
            if row.wrong.is_none() {
                let lead_in = &lead_in.select(0..lead_in_length(row.grids));
                let pass = contender.pass(Grids { lead_in, timed: &timed.select(0..row.grids), truth }, false)?;
                self.note_mistakes(row, &pass, &timed, |index| index % puzzles.len());
                row.record(&pass);
            }
        }
        Ok(())
    }

    /// Puts the `questions` to an outside solver that has been right so far, and marks its row as wrong if it fails
    /// one.
    fn examine(&self, contender: &mut Contender, row: &mut Row, questions: &[Question]) -> Result<()> {
        if contender.standing == Standing::Outsider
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

    /// Finds how many grids a contender is to get in each round, and checks its answers to them. A yardstick repeats
    /// the sample that it had beside the `first` row.
    fn warm_up(
        &self,
        contender: &mut Contender,
        puzzles: &Puzzles,
        slice: Duration,
        first: Option<&Row>,
    ) -> Result<Row> {
        let mut row = Row {
            dataset: self.sample.name(),
            engine: contender.name.clone(),
            threads: contender.threads,
            dataset_puzzles: self.sample.total,
            conditions: self.conditions.clone(),
            ..Row::default()
        };
        let distinct = puzzles.len();
        let is_yardstick = contender.standing == Standing::Yardstick;
        let old_grids = match first {
            Some(first) if is_yardstick => {
                first.match_in(self.baseline).and_then(|old| Some(old.yardstick.as_ref()?.grids))
            }
            _ => self.baseline_of(&row)?.map(|old| old.grids.max(old.puzzles)),
        };
        // Thousands of large boards could take hours, so only 9x9 puzzles are filled out.
        let grids = if puzzles.is_plain() { filled_length(distinct) } else { distinct };
        let mut room = Room::of(grids, if self.is_fixed && !is_yardstick { Duration::MAX } else { slice });
        if let Some(grids) = old_grids {
            room = Room::of(grids.clamp(1, distinct.max(MOST_DILUTING_GRIDS)), Duration::MAX);
        } else if self.conditions.whole_process && !is_yardstick {
            // Each pass starts afresh and remembers nothing, so it needs more grids only to dilute that.
            room = Room {
                grids: distinct,
                most_grids: distinct.max(MOST_DILUTING_GRIDS),
                longest: self.budget / 4,
                ..room
            };
        }
        let mut truth = Truth { puzzles, counts: Vec::new() };
        let mut pass = |count: usize| {
            let timed = &filled_out(puzzles, count, 0);
            contender.pass(Grids { lead_in: &Puzzles::default(), timed, truth: truth.first(count) }, true)
        };
        let fitted = fit(room, &mut pass)?;
        row.puzzles = fitted.count.min(distinct);
        row.puzzles_hash = Some(self.sample.hash(row.puzzles));
        row.verified = row.puzzles;
        // Round down, so that each puzzle is timed as often as the others.
        row.grids = fitted.count - fitted.count % row.puzzles;
        row.ns_per_puzzle = Some(fitted.pass.time.as_nanos() as f64 / fitted.count as f64);
        self.note_mistakes(&mut row, &fitted.pass, &filled_out(puzzles, fitted.count, 0), |index| index % distinct);
        // Guesses are counted on the file's own puzzles, without their symmetries.
        let own_pass = if fitted.count > distinct && row.wrong.is_none() { pass(distinct)? } else { fitted.pass };
        row.note_guesses(&own_pass, row.puzzles);
        row.max_guesses = contender.max_guesses;
        row.start_up_ns = self.conditions.whole_process.then_some(fitted.start_up.as_nanos() as f64);
        Ok(row)
    }

    /// The row of the baseline whose sample `row` is to have, if there is one.
    ///
    /// # Errors
    /// If this race asks for other puzzles.
    fn baseline_of(&self, row: &Row) -> Result<Option<&Row>> {
        let Some(old) = row.match_in(self.baseline).filter(|old| old.puzzles > 0) else { return Ok(None) };
        let [puzzles, total] = [old.puzzles, old.dataset_puzzles].map(|count| grouped(count as u64));
        let differs = format!("{}: the baseline timed {} on {puzzles} of {total} puzzles", row.dataset, row.engine);
        ensure!(
            [0, row.dataset_puzzles].contains(&old.dataset_puzzles),
            "{differs}, but the file now has another number"
        );
        ensure!(!self.is_fixed || self.most.min(row.dataset_puzzles) == old.puzzles, "{differs}; leave out --sample");
        ensure!(old.conditions.shuffle == row.conditions.shuffle, "{differs}, with another --shuffle");
        let are_same = old.puzzles_hash.as_ref().is_none_or(|hash| *hash == self.sample.hash(old.puzzles));
        ensure!(are_same, "{differs}, but the file now has other puzzles");
        Ok(Some(old))
    }

    /// Checks a contender's answers to the puzzles that are not timed, in ever longer passes. An outside solver has
    /// about as long for that as the race takes, and an engine a part of it.
    fn verify_more(&self, contender: &mut Contender, row: &mut Row) -> Result<()> {
        let all = &self.sample.puzzles;
        let mut nanoseconds = row.ns_per_puzzle.take().unwrap_or(0.0).max(1.0);
        // The textbook engine has a guess limit. It could take hours, and it is the tests' own oracle.
        if contender.max_guesses.is_some() || contender.standing == Standing::Yardstick {
            return Ok(());
        }
        let allowed = if contender.standing == Standing::Outsider { self.budget } else { self.budget / PASSES };
        let mut spent = Duration::ZERO;
        while row.verified < all.len() && !row.has_broken_down {
            let time = if self.verifies_all { self.budget } else { allowed.saturating_sub(spent) };
            let count = ((time.as_nanos() as f64 / nanoseconds) as usize).max(self.verifies_all.into());
            let start = row.verified;
            let puzzles = &all.select(start..all.len().min(start + count.min(4 * start)));
            if puzzles.is_empty() {
                break;
            }
            let mut truth = Truth { puzzles, counts: Vec::new() };
            let pass = contender.pass(
                Grids { lead_in: &Puzzles::default(), timed: puzzles, truth: truth.first(puzzles.len()) },
                true,
            )?;
            self.note_mistakes(row, &pass, puzzles, |index| start + index);
            row.verified += puzzles.len();
            spent += pass.time;
            nanoseconds = (spent.as_nanos() as f64 / (row.verified - row.puzzles) as f64).max(1.0);
        }
        Ok(())
    }

    /// Marks the row as wrong if the pass was, and lists its wrong answers by line. `source` says which puzzle of the
    /// sample each of the `grids` is a form of.
    fn note_mistakes(&self, row: &mut Row, pass: &Pass, grids: &Puzzles, source: impl Fn(usize) -> usize) {
        let answer = |&(index, cause): &(usize, &str)| WrongAnswer {
            line: self.sample.places[source(index)].line,
            cause: cause.to_owned(),
            puzzle: grids.row(index).map(|grid| grid.to_string()).unwrap_or_default(),
        };
        if pass.is_wrong() {
            row.wrong_answers.extend(pass.mistakes.iter().map(answer));
            sort_by_key(&mut row.wrong_answers, |answer| answer.line);
            row.wrong_answers.dedup_by_key(|answer| answer.line);
            let first = row.wrong_answers.first();
            let first = first.map(|WrongAnswer { line, cause, puzzle }| format!("{cause} for line {line}, {puzzle}"));
            row.wrong = Some(pass.failure.iter().cloned().chain(first).collect::<Vec<_>>().join("; "));
            row.has_broken_down = pass.failure.is_some();
        }
    }
}

/// How many solutions each puzzle has, up to two. It is worked out only as far as some contender gets.
struct Truth<'a> {
    puzzles: &'a Puzzles,
    counts: Vec<u8>,
}

impl Truth<'_> {
    /// The counts for the first `grids` grids, when the puzzles are filled out with their symmetries.
    fn first(&mut self, grids: usize) -> &[u8] {
        let known = self.counts.len().min(self.puzzles.len());
        let wanted = grids.min(self.puzzles.len());
        let up_to_two = |count| match count {
            Some(Count::Exactly(count) | Count::AtLeast(count)) => count as u8,
            _ => 0,
        };
        let uncounted = self.puzzles.select(known..wanted);
        self.counts.extend(Solver::new().count_column(&uncounted, 2).into_iter().map(up_to_two));
        for index in self.counts.len()..grids {
            self.counts.push(self.counts[index % self.puzzles.len()]);
        }
        &self.counts[..grids]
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
