//! Measuring a sample puzzle by puzzle, and rung by rung.

use std::collections::BTreeMap;
use std::time::Instant;

use anyhow::Result;
use bitdoku::util::{parallel_for_each, sort_by_key};
use bitdoku::{Count, Effort, Engine, Grid, Ideas, Outcome, Puzzles, Solver, Status, Transform};

use super::cost::{Cost, Series, Work, traced};
use super::host::Pace;
use super::ladder::{self, Idea, Rung};
use super::library::{Breakdown, Calls, Library, TIME_LIMIT};
use super::ratio::{Duel, GUESS_BUDGET, Ratio, cost};
use super::sample::{Place, Sample, filled_length, filled_out};
use super::statistics::Sorted;
use super::verify::check_reply;
use super::{exam, examiner};

/// The least guess limit that a weak search gets for one puzzle, however many puzzles share the budget.
const FEWEST_GUESSES: u64 = 50_000;
/// A puzzle is timed until two timings agree, or this often.
const MOST_TIMINGS: u64 = 5;
/// Before a pass over fewer puzzles than this, this many of their symmetries are solved as decoys. Otherwise the CPU's
/// branch predictor would have learnt the puzzles.
const DECOYS: usize = 200;
const DECOY_GUESSES: u64 = 2000;
/// The passes of which a vector engine's time is the median.
const VECTOR_PASSES: u64 = 7;

/// Where a library went wrong, and how.
type Lapse = (Place, String);

fn fault(place: Place, breakdown: &Breakdown) -> Lapse {
    let doubt = if breakdown.call.is_none() { ", on this puzzle or a later one" } else { "" };
    (place, breakdown.describe(TIME_LIMIT) + doubt)
}

pub struct Profile {
    pub sample: Sample,
    pub first: bool,
    pub unsolvable: usize,
    pub multiple: usize,
    pub series: Vec<Series>,
    pub ladder: Vec<Rung>,
    /// The headline, if both `slow` and `fast` were asked for.
    pub ratio: Option<Ratio>,
    /// What `simd` took for the sample as it stands.
    pub lanes: Option<Effort>,
    /// Each library's wrong answers: its name, and the place and cause.
    pub wrong: Vec<(String, Place, String)>,
}

impl Profile {
    pub fn new(sample: Sample, first: bool) -> Profile {
        let counts = Solver::new().count_all(sample.puzzles.grids(), 2);
        let [unsolvable, multiple] =
            [Count::Exactly(0), Count::AtLeast(2)].map(|kind| counts.iter().filter(|&&count| count == kind).count());
        Profile {
            sample,
            first,
            unsolvable,
            multiple,
            series: Vec::new(),
            ladder: Vec::new(),
            ratio: None,
            lanes: None,
            wrong: Vec::new(),
        }
    }

    /// Measures each of `engines`, and the rungs of the ladder between them. `max_guesses` limits the rungs below
    /// `fast`.
    pub fn climb(&mut self, engines: &[Engine], solver: Solver, max_guesses: Option<u64>) -> Result<()> {
        let has = |engine| engines.contains(&engine);
        let solver = solver.first(self.first);
        let duel = (has(Engine::Slow) && has(Engine::Fast)).then(|| {
            Duel::measure(self.sample.puzzles.grids(), &self.sample.places, solver, GUESS_BUDGET, max_guesses)
        });
        if let Some(duel) = &duel {
            self.ratio = Some(duel.ratio());
            self.ladder = scalar_rungs(duel, solver);
        }
        match duel.filter(|duel| duel.slow.costs.len() == self.sample.puzzles.len()) {
            Some(Duel { slow, fast }) => self.series.extend([slow, fast]),
            None => self.add_scalar_series(engines, solver, max_guesses),
        }
        self.series.iter_mut().for_each(|series| sort_by_key(&mut series.costs, |cost| cost.place));
        if has(Engine::Solo) {
            let mut costs = self.unmeasured();
            self.time(&mut costs, u64::MAX, |puzzle, _| {
                let search = solver.search(puzzle, self.limit() as u64);
                let solutions =
                    if let Count::Exactly(found) | Count::AtLeast(found) = search.count { found } else { 0 };
                (self.status(solutions as usize), Work { guesses: search.guesses, ..Work::default() })
            });
            self.series.push(Series { name: "solo".to_owned(), has_steps: false, max_guesses: None, costs });
        }
        // One thread, because how threads share the puzzles changes the number of rounds.
        rayon::ThreadPoolBuilder::new().num_threads(1).build()?.install(|| {
            if has(Engine::Solo) || has(Engine::Simd) {
                self.ladder.push(self.vector_rung(ladder::SOLO, solver.engine(Engine::Solo)));
            }
            if has(Engine::Simd) {
                self.ladder.push(self.vector_rung(ladder::SIMD, solver));
                self.lanes = Some(solver.solve_all_with_effort(self.ladder_puzzles()).1);
            }
        });
        ladder::link(&mut self.ladder);
        Ok(())
    }

    /// Measures `slow` and `fast` on the whole sample, if they are among the `engines`. One that is alone is a rung.
    fn add_scalar_series(&mut self, engines: &[Engine], solver: Solver, max_guesses: Option<u64>) {
        let mut added = Vec::new();
        if engines.contains(&Engine::Slow) {
            added.push((ladder::ARRAY_SCAN, self.slow_series(solver, max_guesses)));
        }
        if engines.contains(&Engine::Fast) {
            let mut costs = self.unmeasured();
            self.time(&mut costs, u64::MAX, traced(solver.engine(Engine::Fast), None));
            added.push((
                ladder::HIDDEN_SINGLES,
                Series { name: "fast".to_owned(), has_steps: true, max_guesses: None, costs },
            ));
        }
        if let [(idea, series)] = &added[..] {
            self.ladder.push(Rung::of(*idea, series));
        }
        self.series.extend(added.into_iter().map(|(_, series)| series));
    }

    /// The puzzles of the ladder, which are those of the headline.
    pub fn ladder_puzzles(&self) -> &[Grid] {
        &self.sample.puzzles.grids()[..self.ratio.as_ref().map_or(self.sample.puzzles.len(), |ratio| ratio.puzzles)]
    }

    /// Adds the series of an outside solver, unless it breaks down, and checks its answers.
    pub fn add_library(&mut self, name: String, library: &mut Library) -> Result<()> {
        let mut costs = self.unmeasured();
        let mut wrong = self.check_library(library, &costs)?;
        if let Ok(mistakes) = &wrong {
            wrong = self.time_library(library, &mut costs)?.map(|()| mistakes.clone());
        }
        if wrong.is_ok() {
            self.series.push(Series { name: name.clone(), has_steps: false, max_guesses: None, costs });
        }
        let wrong = wrong.unwrap_or_else(|breakdown| vec![breakdown]);
        self.wrong.extend(wrong.into_iter().map(|(place, cause)| (name.clone(), place, cause)));
        Ok(())
    }

    /// Checks a library's answers. Returns the wrong ones or, if there are none, the first question of the examination
    /// that it fails. The inner error says where it crashed or hung.
    fn check_library(&self, library: &mut Library, costs: &[Cost]) -> Result<Result<Vec<Lapse>, Lapse>> {
        let puzzles: Vec<Grid> = costs.iter().map(|cost| cost.puzzle).collect();
        let solutions_up_to_two = |outcome: &Outcome| match outcome {
            Outcome::Unique(_) => 1,
            Outcome::Multiple(_) => 2,
            _ => 0,
        };
        let truths: Vec<u8> = Solver::new().solve_all(&puzzles).iter().map(solutions_up_to_two).collect();
        let mut wrong = BTreeMap::new();
        for limit in 1..=self.limit() {
            let calls = Calls { lead_in: &[], puzzles: &puzzles, limit, time_limit: TIME_LIMIT };
            let replies = match library.solve(calls, Pace::Together)? {
                Ok(replies) => replies,
                Err(breakdown) => return Ok(Err(fault(costs[breakdown.call.unwrap_or(0)].place, &breakdown))),
            };
            for ((Cost { puzzle, place, .. }, reply), &truth) in costs.iter().zip(&replies).zip(&truths) {
                wrong.extend(check_reply(puzzle, limit, reply, truth).map(|cause| (*place, cause.to_owned())));
            }
        }
        if wrong.is_empty() {
            let failure =
                examiner::library(library, &exam::questions(self.sample.puzzles.grids()), self.limit(), TIME_LIMIT)?;
            wrong.extend(failure.map(|(question, cause)| {
                let cause = format!("on a variant {}, {}: {cause}", question.kind(), question.puzzle);
                (self.sample.places[question.source], cause)
            }));
        }
        Ok(Ok(wrong.into_iter().collect()))
    }

    /// Times a library on each puzzle until the time is confirmed. Each timing has a new process, since the best one
    /// counts and a solver might remember its answers. The inner error says where it crashed or hung.
    fn time_library(&self, library: &mut Library, costs: &mut [Cost]) -> Result<Result<(), Lapse>> {
        for timing in 0..MOST_TIMINGS {
            let mut open: Vec<&mut Cost> = costs.iter_mut().filter(|cost| !cost.is_confirmed()).collect();
            let puzzles: Vec<Grid> = open.iter().map(|cost| cost.puzzle).collect();
            let sources = self.sample.puzzles.grids().iter().cycle().take(DECOYS);
            let lead_in: Vec<Grid> =
                (0..).zip(sources).map(|(index, puzzle)| Transform::random(timing, index).apply(puzzle)).collect();
            library.forget();
            let calls = Calls { lead_in: &lead_in, puzzles: &puzzles, limit: self.limit(), time_limit: TIME_LIMIT };
            let replies = match library.solve(calls, Pace::OneByOne)? {
                Ok(replies) => replies,
                Err(breakdown) => {
                    let places = self.sample.places.iter().copied().cycle().take(DECOYS);
                    let place = places.chain(open.iter().map(|cost| cost.place)).nth(breakdown.call.unwrap_or(0));
                    return Ok(Err(fault(place.unwrap_or(self.sample.places[0]), &breakdown)));
                }
            };
            for (cost, reply) in open.iter_mut().zip(replies) {
                let work = Work { guesses: reply.guesses as u64, ..Work::default() };
                cost.record(self.status(reply.solutions), work, reply.nanoseconds);
            }
        }
        Ok(Ok(()))
    }

    fn limit(&self) -> usize {
        if self.first { 1 } else { 2 }
    }

    fn status(&self, solutions: usize) -> Status {
        match solutions {
            0 => Status::Unsolvable,
            _ if self.first => Status::Solved,
            1 => Status::Unique,
            _ => Status::Multiple,
        }
    }

    fn unmeasured(&self) -> Vec<Cost> {
        let each = self.sample.places.iter().zip(self.sample.puzzles.grids());
        let mut costs: Vec<Cost> = each.map(|(&place, &puzzle)| Cost::unmeasured(place, puzzle)).collect();
        sort_by_key(&mut costs, |cost| cost.place);
        costs
    }

    /// Measures `slow`, which may have to be cut short. Without `max_guesses`, the puzzles share a budget of guesses,
    /// and what the easy ones leave goes to those that were cut short.
    fn slow_series(&self, solver: Solver, max_guesses: Option<u64>) -> Series {
        let mut costs = self.unmeasured();
        let solve = traced(solver.engine(Engine::Slow), None);
        let mut limit = max_guesses.unwrap_or((GUESS_BUDGET / costs.len() as u64).max(FEWEST_GUESSES));
        let mut left = if max_guesses.is_some() { 0 } else { GUESS_BUDGET };
        loop {
            let mut cut_short: Vec<&mut Cost> = costs.iter_mut().filter(|cost| cost.gave_up()).collect();
            parallel_for_each(&mut cut_short, |cost| {
                **cost = Cost::unmeasured(cost.place, cost.puzzle);
                cost.measure(|puzzle| solve(puzzle, limit));
            });
            left = left.saturating_sub(cut_short.iter().map(|cost| cost.work.guesses).sum());
            match left.checked_div(costs.iter().filter(|cost| cost.gave_up()).count() as u64) {
                Some(share) if share / 2 > limit => limit = share,
                _ => break,
            }
        }
        self.time(&mut costs, limit, solve);
        Series { name: "slow".to_owned(), has_steps: true, max_guesses: Some(limit), costs }
    }

    /// Times each puzzle until its time is confirmed. A whole pass lies between two timings of the same puzzle.
    fn time(&self, costs: &mut [Cost], limit: u64, solve: impl Fn(&Grid, u64) -> (Status, Work) + Sync) {
        for timing in 0..MOST_TIMINGS {
            let decoys = self.decoys(timing);
            let measure = |cost: &mut Cost| cost.measure(|puzzle| solve(puzzle, limit));
            if decoys.is_empty() {
                parallel_for_each(costs.iter_mut().filter(|cost| !cost.is_confirmed()), measure);
                continue;
            }
            let share = costs.len().div_ceil(rayon::current_num_threads());
            parallel_for_each(costs.chunks_mut(share), |costs| {
                for decoy in &decoys {
                    std::hint::black_box(solve(decoy, DECOY_GUESSES));
                }
                costs.iter_mut().filter(|cost| !cost.is_confirmed()).for_each(measure);
            });
        }
    }

    fn decoys(&self, round: u64) -> Vec<Grid> {
        let puzzles = &self.sample.puzzles;
        if puzzles.len() < DECOYS {
            filled_out(puzzles, puzzles.len() + DECOYS, round).grids()[puzzles.len()..].to_vec()
        } else {
            Vec::new()
        }
    }

    /// Measures a vector engine. Reading the clock takes as long as it takes for a puzzle, so whole passes are timed.
    fn vector_rung(&self, idea: Idea, solver: Solver) -> Rung {
        let puzzles = Puzzles::from(self.ladder_puzzles().to_vec());
        let pass = |round: u64| {
            let grids = filled_out(&puzzles, filled_length(puzzles.len()), round);
            let start = Instant::now();
            std::hint::black_box(solver.solve_all_with_effort(grids.grids()));
            start.elapsed().as_nanos().max(1) as f64 / grids.len() as f64
        };
        let guesses = solver.solve_all_with_effort(puzzles.grids()).1.guesses;
        let times: Sorted = (0..VECTOR_PASSES).map(pass).collect();
        Rung::new(idea, times.median(), guesses as f64 / puzzles.len() as f64)
    }
}

/// The rungs from `slow` to `fast`. Its ends are the very timings of the `duel`, so that they agree with its ratio.
fn scalar_rungs(duel: &Duel, solver: Solver) -> Vec<Rung> {
    let limit = duel.slow.max_guesses.unwrap_or(u64::MAX);
    let mut rungs = vec![Rung::of(ladder::ARRAY_SCAN, &duel.slow)];
    for (idea, ideas) in [
        (ladder::BITMASKS, Ideas::Bitmasks),
        (ladder::MRV, Ideas::FewestCandidates),
        (ladder::NAKED_SINGLES, Ideas::NakedSingles),
    ] {
        let costs = duel
            .slow
            .costs
            .iter()
            .map(|own| cost(&own.puzzle, own.place, traced(solver, Some(ideas)), limit))
            .collect();
        rungs.push(Rung::of(
            idea,
            &Series { name: idea.0.to_owned(), has_steps: true, max_guesses: Some(limit), costs },
        ));
    }
    rungs.push(Rung::of(ladder::HIDDEN_SINGLES, &duel.fast));
    rungs
}
