//! One timed pass of one solver: an engine, a loaded library, or a program of its own.

use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use bitdoku::util::sort_by_key;
use bitdoku::{Puzzles, Solved, Solver, Status};
use rayon::ThreadPool;

use super::exam::Question;
use super::examiner::{self, Failure};
use super::host::Pace;
use super::library::{Calls, Library};
use super::process::{self, Finished};
use super::verify::{Slip, check_printed, check_reply, check_result};

pub struct Contender {
    pub name: String,
    /// Unknown for an outside command.
    pub threads: Option<usize>,
    pub max_guesses: Option<u64>,
    pub standing: Standing,
    pub runner: Runner,
}

/// Why a contender is in the race.
#[derive(Clone, Copy, PartialEq)]
pub enum Standing {
    /// It is someone else's solver. Such a one is examined, and is timed on grids that it has not seen.
    Outsider,
    /// It only shows how fast the machine is, right after the outsiders have run.
    Yardstick,
    Engine,
}

pub enum Runner {
    /// With `batch`, it gets that many puzzles a call.
    Engine { solver: Solver, pool: ThreadPool, batch: Option<usize> },
    Library {
        library: Library,
        /// The most solutions to look for.
        limit: usize,
        /// How long one call may take.
        time_limit: Duration,
    },
    /// A program that reads puzzle lines on standard input, and how long it may take.
    Process { command: Command, first: bool, time_limit: Duration },
}

#[derive(Default)]
pub struct Pass {
    pub time: Duration,
    /// The guesses in all, and the puzzles that needed none.
    pub guesses: Option<(u64, u64)>,
    /// The indexes of the puzzles that reached the guess limit.
    pub gave_up: Vec<usize>,
    pub mistakes: Vec<Slip>,
    /// How the run itself went wrong.
    pub failure: Option<String>,
}

impl Pass {
    pub fn is_wrong(&self) -> bool {
        !self.mistakes.is_empty() || self.failure.is_some()
    }
}

/// The grids of one pass.
#[derive(Clone, Copy)]
pub struct Grids<'a> {
    /// Solved before the clock starts, so that caches hold this solver rather than the one before it.
    /// Each is a form of the timed puzzle at the same index.
    pub lead_in: &'a Puzzles,
    pub timed: &'a Puzzles,
    /// How many solutions each timed grid has, up to two.
    pub truth: &'a [u8],
}

impl Contender {
    /// Solves the grids once, and checks the answers. `is_thorough` adds the checks that need more calls.
    pub fn pass(&mut self, grids: Grids, is_thorough: bool) -> Result<Pass> {
        match &mut self.runner {
            // Checking on the same thread leaves the puzzles in the cache of the core that solves them.
            Runner::Engine { solver, pool, batch } => Ok(pool.install(|| engine_pass(solver, *batch, grids))),
            Runner::Library { library, limit, time_limit } => {
                let mut pass = library_pass(library, *limit, *time_limit, grids)?;
                // A library has to give a grid only at a limit of 1, so its grids are checked in a second pass.
                if is_thorough && *limit > 1 && pass.failure.is_none() {
                    let second = library_pass(library, 1, *time_limit, grids)?;
                    pass.failure = second.failure;
                    pass.mistakes.extend(second.mistakes);
                    sort_by_key(&mut pass.mistakes, |&(index, _)| index);
                    pass.mistakes.dedup_by_key(|&mut (index, _)| index);
                }
                Ok(pass)
            }
            Runner::Process { command, first, time_limit } => {
                let run = process::run(command, grids.timed.grids(), *time_limit);
                let run = run.with_context(|| format!("cannot run {}", self.name))?;
                let timed_out = Pass { failure: Some(format!("no answer within {time_limit:.0?}")), ..Pass::default() };
                run.map_or(Ok(timed_out), |run| judge(run, grids, *first, self.max_guesses.is_some()))
            }
        }
    }

    pub fn examine(&mut self, questions: &[Question]) -> Result<Failure> {
        match &mut self.runner {
            Runner::Engine { .. } => Ok(None),
            Runner::Library { library, limit, time_limit } => {
                examiner::library(library, questions, *limit, *time_limit)
            }
            Runner::Process { command, first, time_limit } => {
                examiner::program(command, questions, *first, *time_limit)
            }
        }
    }
}

fn engine_pass(solver: &Solver, batch: Option<usize>, Grids { lead_in, timed, truth }: Grids) -> Pass {
    std::hint::black_box(time_engine(solver, batch, lead_in));
    let (mut pass, solved) = time_engine(solver, batch, timed);
    for (index, puzzle) in timed.rows().flatten().enumerate() {
        let status = solved.statuses[index];
        if status == Status::GaveUp {
            pass.gave_up.push(index);
        }
        if let Some(cause) = check_result(puzzle, status, solved.solutions.row(index).ok(), truth[index]) {
            pass.mistakes.push((index, cause));
        }
    }
    pass
}

/// Times the call that a user would make: `solve_column` at other sizes, and at 9x9 `solve_all`, or `solve` for one.
fn time_engine(solver: &Solver, batch: Option<usize>, puzzles: &Puzzles) -> (Pass, Solved) {
    let start = Instant::now();
    if !puzzles.is_plain() {
        let solved = solver.solve_column(puzzles);
        let time = start.elapsed();
        let without_guess = solved.guesses.iter().filter(|&&guesses| guesses == 0).count() as u64;
        return (Pass { time, guesses: Some((solved.guesses.iter().sum(), without_guess)), ..Pass::default() }, solved);
    }
    let grids = puzzles.grids();
    let (outcomes, guesses) = match batch {
        None => {
            let (outcomes, effort) = solver.solve_all_with_effort(grids);
            (outcomes, Some((effort.guesses, effort.without_guess)))
        }
        Some(1) => (grids.iter().map(|grid| solver.solve(grid)).collect(), None),
        Some(batch) => {
            let mut outcomes = Vec::with_capacity(grids.len());
            grids.chunks(batch).for_each(|batch| outcomes.extend_from_slice(&solver.solve_all(batch)));
            (outcomes, None)
        }
    };
    (Pass { time: start.elapsed(), guesses, ..Pass::default() }, Solved::of_outcomes(&outcomes))
}

fn library_pass(library: &mut Library, limit: usize, time_limit: Duration, grids: Grids) -> Result<Pass> {
    let (lead_in, puzzles, truth) = (grids.lead_in.grids(), grids.timed.grids(), grids.truth);
    let replies = match library.solve(Calls { lead_in, puzzles, limit, time_limit }, Pace::Together)? {
        Ok(replies) => replies,
        Err(breakdown) => {
            let index = breakdown.call.map(|call| call.checked_sub(lead_in.len()).unwrap_or(call));
            let mistakes = index.map(|index| (index, breakdown.cause())).into_iter().collect();
            return Ok(Pass { mistakes, failure: Some(breakdown.describe(time_limit)), ..Pass::default() });
        }
    };
    let guesses = replies.iter().fold(0_u64, |sum, reply| sum.saturating_add(reply.guesses as u64));
    let without_guess = replies.iter().filter(|reply| reply.guesses == 0).count() as u64;
    let mistake = |(index, reply)| check_reply(&puzzles[index], limit, reply, truth[index]).map(|cause| (index, cause));
    Ok(Pass {
        time: Duration::from_nanos(replies.iter().map(|reply| reply.nanoseconds).sum::<f64>() as u64),
        guesses: Some((guesses, without_guess)),
        mistakes: replies.iter().enumerate().filter_map(mistake).collect(),
        ..Pass::default()
    })
}

/// Checks the output and the exit status of a program's run. With `may_give_up`, a missing grid is no mistake.
fn judge(run: Finished, grids: Grids, first: bool, may_give_up: bool) -> Result<Pass> {
    let Finished { time, status, output, last_words } = run;
    let mut pass =
        Pass { time, mistakes: check_printed(grids.timed.grids(), output, grids.truth, first)?, ..Pass::default() };
    if may_give_up {
        let unanswered = pass.mistakes.extract_if(.., |(_, cause)| *cause == super::verify::NO_GRID);
        pass.gave_up = unanswered.map(|(index, _)| index).collect();
    }
    // Many solvers end with status 1 for an unsolvable puzzle, so a status alone is no failure. The exceptions are 126
    // and 127, by which the shell says that it cannot run the command.
    let never_started = matches!(status.code(), Some(126 | 127));
    if never_started || (!status.success() && !pass.mistakes.is_empty()) {
        let words = if last_words.is_empty() { String::new() } else { format!("; it said {last_words:?}") };
        let what = if never_started { "it could not be started" } else { "it failed" };
        pass.failure = Some(format!("{what} ({status}{words})"));
    }
    Ok(pass)
}
