//! Putting the examination's questions to an outside solver, untimed.

use std::io::{Read, Seek};
use std::process::Command;
use std::time::Duration;

use anyhow::Result;
use bitdoku::Grid;

use super::claims::names_several;
use super::exam::{NO_PROOF, Question, TIME_FOR_HARD, made_unique};
use super::host::Pace;
use super::library::{Calls, Library};
use super::process::{self, Finished};
use super::verify::{check_printed, check_reply, complete_grids};

/// The first question that a solver got wrong, and how.
pub type Failure = Option<(Question, &'static str)>;

/// Examines a library that is to count up to `limit`.
pub fn library(library: &mut Library, questions: &[Question], limit: usize, time_limit: Duration) -> Result<Failure> {
    for (questions, time_limit) in tiers(questions, time_limit) {
        let puzzles: Vec<Grid> = questions.iter().map(|question| question.puzzle).collect();
        for limit in (1..=limit).rev() {
            let calls = Calls { lead_in: &[], puzzles: &puzzles, limit, time_limit };
            let replies = match library.solve(calls, Pace::Announced)? {
                Ok(replies) => replies,
                Err(breakdown) => match questions.get(breakdown.call.unwrap_or(0)) {
                    Some(&question) if question.is_easy() || breakdown.crash.is_some() => {
                        return Ok(Some((question, breakdown.cause())));
                    }
                    _ => break,
                },
            };
            for (&question, reply) in questions.iter().zip(&replies) {
                if let Some(cause) = check_reply(&question.puzzle, limit, reply, question.truth) {
                    let missed_second = question.truth == 2 && limit == 2 && reply.solutions == 1;
                    return Ok(Some((question, if missed_second { NO_PROOF } else { cause })));
                }
            }
        }
    }
    Ok(None)
}

/// Examines a program, which with `first` claims no proof of uniqueness.
pub fn program(command: &mut Command, questions: &[Question], first: bool, time_limit: Duration) -> Result<Failure> {
    /// How many puzzles with several solutions are asked in each tier. Each takes two runs of the program.
    const PROOFS_ASKED: usize = 2;
    for (questions, time_limit) in tiers(questions, time_limit) {
        let (several, others): (Vec<Question>, Vec<Question>) = questions.iter().partition(|each| each.truth == 2);
        let puzzles: Vec<Grid> = others.iter().map(|question| question.puzzle).collect();
        let truth: Vec<u8> = others.iter().map(|question| question.truth).collect();
        if puzzles.is_empty() {
            continue;
        }
        let Some(run) = process::run(command, &puzzles, time_limit)? else {
            let unsolvable = others.iter().rfind(|question| question.is_easy());
            return Ok(unsolvable.map(|&question| (question, "no answer in time")));
        };
        if let Some(&(index, cause)) = check_printed(&puzzles, run.output, &truth, first)?.first() {
            return Ok(Some((others[index], cause)));
        }
        for question in several.into_iter().take(if first { 0 } else { PROOFS_ASKED }) {
            if overlooks_others(command, &question.puzzle, time_limit)? {
                return Ok(Some((question, NO_PROOF)));
            }
        }
    }
    Ok(None)
}

/// The easy questions and the hard ones, each with its time limit.
fn tiers(questions: &[Question], time_limit: Duration) -> [(Vec<Question>, Duration); 2] {
    let (easy, hard) = questions.iter().partition(|question| question.is_easy());
    [(easy, time_limit), (hard, TIME_FOR_HARD)]
}

/// Whether a program overlooks that `puzzle` has several solutions. It is also run on a twin, whose only solution is
/// the one that it gave, and it fails if it says the same of both. Any difference counts in its favour, so it may
/// report several solutions in any way it likes.
fn overlooks_others(command: &mut Command, puzzle: &Grid, time_limit: Duration) -> Result<bool> {
    let Some(mut run) = process::run(command, &[*puzzle], time_limit)? else { return Ok(false) };
    let said = without_puzzle(&mut run, puzzle)?;
    let grids = complete_grids(run.output);
    let Some(solution) = grids.iter().find(|grid| grid.solves(puzzle)) else { return Ok(false) };
    let twin = made_unique(puzzle, solution);
    let Some(mut twin_run) = process::run(command, &[twin], time_limit)? else { return Ok(false) };
    let warns = names_several(&run.last_words) && run.last_words != twin_run.last_words;
    Ok(!warns && run.status == twin_run.status && said == without_puzzle(&mut twin_run, &twin)?)
}

/// What a run printed, less any echo of its puzzle.
fn without_puzzle(run: &mut Finished, puzzle: &Grid) -> Result<String> {
    let mut bytes = Vec::new();
    run.output.read_to_end(&mut bytes)?;
    run.output.rewind()?;
    let cells = puzzle.to_string();
    Ok(String::from_utf8_lossy(&bytes).replacen(&cells, "", 1).replacen(&cells.replace('.', "0"), "", 1))
}
