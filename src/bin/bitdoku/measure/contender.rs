//! One timed pass of one solver: an engine, a loaded library, or a program of its own.

use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use bitdoku::{Grid, Outcome, Solver};
use rayon::ThreadPool;

use super::library::{Library, Text, text_of};
use super::process::{self, Finished};
use super::verify::{Mistake, check_outcome, check_printed, check_reply};

pub struct Contender {
    pub name: String,
    /// Unknown for an outside command.
    pub threads: Option<usize>,
    pub max_guesses: Option<u64>,
    pub runner: Runner,
}

pub enum Runner {
    /// With `batch`, it gets that many puzzles a call.
    Engine {
        solver: Solver,
        pool: ThreadPool,
        batch: Option<usize>,
    },
    Library {
        library: Library,
        limit: usize,
    },
    /// A program that reads puzzle lines on standard input, and how long it may take.
    Process {
        command: Command,
        patience: Duration,
    },
}

#[derive(Default)]
pub struct Pass {
    pub time: Duration,
    /// The guesses in all, and the puzzles that needed none.
    pub guesses: Option<(u64, u64)>,
    /// The indexes of the puzzles that reached the guess limit.
    pub gave_up: Vec<usize>,
    pub mistakes: Vec<Mistake>,
    /// How the run itself went wrong.
    pub failure: Option<String>,
}

impl Pass {
    pub fn is_wrong(&self) -> bool {
        !self.mistakes.is_empty() || self.failure.is_some()
    }
}

impl Contender {
    /// Solves `puzzles` once, and checks the answers against `truth`. `is_thorough` adds the checks that need more calls.
    pub fn pass(&mut self, puzzles: &[Grid], truth: &[u8], is_thorough: bool) -> Result<Pass> {
        match &mut self.runner {
            // Checking on the same thread leaves the puzzles in the cache of the core that solves them.
            Runner::Engine { solver, pool, batch } => Ok(pool.install(|| engine_pass(solver, *batch, puzzles, truth))),
            Runner::Library { library, limit } => {
                let mut pass = library_pass(library, *limit, puzzles, truth);
                // Only at a limit of 1 must it show a grid.
                if is_thorough && *limit > 1 {
                    pass.mistakes.extend(library_pass(library, 1, puzzles, truth).mistakes);
                    pass.mistakes.sort_by_key(|&(index, _)| index);
                    pass.mistakes.dedup_by_key(|&mut (index, _)| index);
                }
                Ok(pass)
            }
            Runner::Process { command, patience } => {
                let run =
                    process::run(command, puzzles, *patience).with_context(|| format!("cannot run {}", self.name))?;
                let timed_out = Pass { failure: Some(format!("no answer within {patience:.0?}")), ..Pass::default() };
                run.map_or(Ok(timed_out), |run| judge(run, puzzles, truth, self.max_guesses.is_some()))
            }
        }
    }

    /// Lets a program take `factor` times as long as before.
    pub fn stretch_patience(&mut self, factor: f64) {
        if let Runner::Process { patience, .. } = &mut self.runner {
            *patience = Duration::try_from_secs_f64(patience.as_secs_f64() * factor).unwrap_or(Duration::MAX);
        }
    }
}

/// The puzzles that are solved before the clock starts, so that caches hold this solver rather than the one before it.
fn lead_in<T>(puzzles: &[T]) -> &[T] {
    &puzzles[puzzles.len() - (puzzles.len() / 8).min(256)..]
}

fn engine_pass(solver: &Solver, batch: Option<usize>, puzzles: &[Grid], truth: &[u8]) -> Pass {
    let solve = |puzzles: &[Grid]| match batch {
        None => {
            let (outcomes, effort) = solver.solve_all_with_effort(puzzles);
            (outcomes, Some((effort.guesses, effort.without_guess)))
        }
        Some(1) => (puzzles.iter().map(|puzzle| solver.solve(puzzle)).collect(), None),
        Some(batch) => {
            let mut outcomes = Vec::with_capacity(puzzles.len());
            puzzles.chunks(batch).for_each(|batch| outcomes.extend_from_slice(&solver.solve_all(batch)));
            (outcomes, None)
        }
    };
    std::hint::black_box(solve(lead_in(puzzles)));
    let start = Instant::now();
    let (outcomes, guesses) = solve(puzzles);
    let mut pass = Pass { time: start.elapsed(), guesses, ..Pass::default() };
    for (index, outcome) in outcomes.iter().enumerate() {
        pass.gave_up.extend((*outcome == Outcome::GaveUp).then_some(index));
        pass.mistakes.extend(check_outcome(&puzzles[index], outcome, truth[index]).map(|cause| (index, cause)));
    }
    pass
}

fn library_pass(library: &mut Library, limit: usize, puzzles: &[Grid], truth: &[u8]) -> Pass {
    /// Few enough that their text stays in the cache, as it would in the solver's own harness.
    const CHUNK: usize = 512;
    for puzzle in lead_in(puzzles) {
        library.solve(&text_of(puzzle), limit, &mut [0; 128]);
    }
    let (mut pass, mut guesses, mut without_guess) = (Pass::default(), 0_u64, 0);
    for (chunk, first) in puzzles.chunks(CHUNK).zip((0..).step_by(CHUNK)) {
        let texts: Vec<Text> = chunk.iter().map(text_of).collect();
        let (mut solutions, mut replies) = (vec![[b'.'; 128]; chunk.len()], Vec::with_capacity(chunk.len()));
        let start = Instant::now();
        for (text, solution) in texts.iter().zip(&mut solutions) {
            replies.push(library.solve(text, limit, solution));
        }
        pass.time += start.elapsed();
        for ((index, reply), solution) in (first..).zip(replies).zip(&solutions) {
            guesses = guesses.saturating_add(reply.guesses as u64);
            without_guess += u64::from(reply.guesses == 0);
            let cause = check_reply(&puzzles[index], limit, reply.solutions, solution, truth[index]);
            pass.mistakes.extend(cause.map(|cause| (index, cause)));
        }
    }
    Pass { guesses: Some((guesses, without_guess)), ..pass }
}

fn judge(run: Finished, puzzles: &[Grid], truth: &[u8], may_give_up: bool) -> Result<Pass> {
    let Finished { time, status, output, last_words } = run;
    let mut pass = Pass { time, mistakes: check_printed(puzzles, output, truth)?, ..Pass::default() };
    if may_give_up {
        let unanswered = pass.mistakes.extract_if(.., |(_, cause)| *cause == super::verify::NO_GRID);
        pass.gave_up = unanswered.map(|(index, _)| index).collect();
    }
    // Many solvers end with status 1 for an unsolvable puzzle. These are the shell's "cannot run it".
    let never_started = matches!(status.code(), Some(126 | 127));
    if never_started || (!status.success() && !pass.mistakes.is_empty()) {
        let words = if last_words.is_empty() { String::new() } else { format!("; it said {last_words:?}") };
        let what = if never_started { "it could not be started" } else { "it failed" };
        pass.failure = Some(format!("{what} ({status}{words})"));
    }
    Ok(pass)
}
