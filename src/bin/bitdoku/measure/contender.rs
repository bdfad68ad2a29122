//! One timed pass of one solver, in this process or in its own, and the check of its answers.

use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use bitdoku::dataset::{ReadOptions, Reader};
use bitdoku::{Effort, Grid, Outcome, Solver};
use rayon::ThreadPool;

use super::process::{self, Finished};

pub struct Contender {
    pub name: String,
    /// Unknown for an outside command.
    pub threads: Option<usize>,
    pub max_guesses: Option<u64>,
    pub runner: Runner,
}

pub enum Runner {
    Library(Solver, ThreadPool),
    /// A program that reads puzzle lines on standard input, and how long it may take.
    Process(Command, Duration),
}

#[derive(Default)]
pub struct Pass {
    pub time: Duration,
    pub effort: Option<Effort>,
    pub gave_up: usize,
    /// What is wrong with the answers.
    pub wrong: Option<String>,
}

impl Contender {
    /// Solves `puzzles` once. `truth` has their outcomes from another run, for what a solution cannot prove.
    pub fn pass(&mut self, puzzles: &[Grid], truth: &[Outcome]) -> Result<Pass> {
        match &mut self.runner {
            // Checking on the same thread leaves the puzzles in the cache of the core that solves them.
            Runner::Library(solver, pool) => Ok(pool.install(|| {
                let start = Instant::now();
                let (outcomes, effort) = solver.solve_all_with_effort(puzzles);
                let time = start.elapsed();
                let gave_up = outcomes.iter().filter(|&outcome| *outcome == Outcome::GaveUp).count();
                Pass { time, effort: Some(effort), gave_up, wrong: check_outcomes(puzzles, &outcomes, truth) }
            })),
            Runner::Process(command, patience) => {
                let run =
                    process::run(command, puzzles, *patience).with_context(|| format!("cannot run {}", self.name))?;
                let timed_out = Pass { wrong: Some(format!("no answer within {patience:.0?}")), ..Pass::default() };
                Ok(run.map_or(timed_out, |run| judge(run, puzzles, truth, self.max_guesses.is_some())))
            }
        }
    }
}

fn check_outcomes(puzzles: &[Grid], outcomes: &[Outcome], truth: &[Outcome]) -> Option<String> {
    let is_right = |index: usize| match &outcomes[index] {
        Outcome::GaveUp => true,
        outcome => {
            outcome.status() == truth[index].status()
                && outcome.solution().is_none_or(|grid| grid.solves(&puzzles[index]))
        }
    };
    (0..puzzles.len()).find(|&index| !is_right(index)).map(|index| format!("wrong answer to {}", puzzles[index]))
}

fn judge(run: Finished, puzzles: &[Grid], truth: &[Outcome], may_give_up: bool) -> Pass {
    let Finished { time, status, output, last_words } = run;
    let (gave_up, wrong) = check_printed(puzzles, &printed_solutions(output), truth, may_give_up);
    // Many solvers end with status 1 for an unsolvable puzzle. These are the shell's "cannot run it".
    let wrong = matches!(status.code(), Some(126 | 127)).then(|| "it could not be started".to_owned()).or(wrong);
    let explain = |wrong| match last_words.as_str() {
        _ if status.success() => wrong,
        "" => format!("{wrong} ({status})"),
        words => format!("{wrong} ({status}; it said {words:?})"),
    };
    Pass { time, effort: None, gave_up, wrong: wrong.map(explain) }
}

/// The complete grids in a solver's output, in any layout that can be read.
fn printed_solutions(output: std::fs::File) -> Vec<Grid> {
    let mut options = ReadOptions::default();
    options.labels = true;
    let mut grids = Vec::new();
    for batch in Reader::new("output", output, &options).into_iter().flatten().flatten() {
        grids.extend(batch.records().filter_map(|record| record.label.unwrap_or(record.puzzle).ok().copied()));
    }
    grids.retain(|grid| grid.clue_count() == 81);
    grids
}

/// Each solvable puzzle must have its solution, in order. Returns how many were given up, and the first fault.
fn check_printed(puzzles: &[Grid], printed: &[Grid], truth: &[Outcome], may_give_up: bool) -> (usize, Option<String>) {
    let (mut printed, mut gave_up) = (printed.iter().peekable(), 0);
    for (puzzle, _) in puzzles.iter().zip(truth).filter(|(_, outcome)| outcome.solution().is_some()) {
        match printed.next_if(|grid| grid.solves(puzzle)) {
            Some(_) => {}
            None if may_give_up => gave_up += 1,
            None if printed.peek().is_none() => return (0, Some(format!("no solution printed for {puzzle}"))),
            None => return (0, Some(format!("wrong answer to {puzzle}"))),
        }
    }
    (gave_up, printed.next().map(|grid| format!("wrong answer: {grid} solves no puzzle")))
}

#[cfg(test)]
mod tests {
    use bitdoku::Generator;

    use super::*;

    #[test]
    fn a_wrong_grid_and_a_wrong_status_are_both_caught() {
        let puzzles = Generator::new(1).generate(0..2);
        let truth = Solver::new().solve_all(&puzzles);
        assert_eq!(check_outcomes(&puzzles, &[truth[0], Outcome::GaveUp], &truth), None);
        for wrong in [truth[0], Outcome::Unsolvable] {
            assert_eq!(
                check_outcomes(&puzzles, &[truth[0], wrong], &truth),
                Some(format!("wrong answer to {}", puzzles[1]))
            );
        }
    }
}
