//! A puzzle's whole path, a step at a time.

use std::fmt;

use rayon::prelude::*;

use super::board::Board;
use super::chains::Want;
use super::deduction::Deduction;
use super::ladder;
use super::scale::Technique;
use super::view::View;
use crate::grid::Grid;
use crate::puzzle::Puzzle;
use crate::sized;
use crate::solver::{Solver, Status};

/// The steps that solve a puzzle, each the easiest at its turn. It prints as a numbered list.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Explanation {
    /// The steps, in order.
    pub steps: Vec<Deduction>,
    /// Why there are no more.
    pub ending: Ending,
}

/// How an [`Explanation`] ends. It prints as a sentence.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// `solved`: every cell is filled.
    Solved,
    /// `step-limit`: no more steps were asked for.
    StepLimit,
    /// `stuck`: the techniques have run out.
    Stuck,
    /// The puzzle does not have exactly one solution, so it has no path.
    Unrated(Status),
}

impl Ending {
    /// Its word, or the status word.
    pub const fn name(self) -> &'static str {
        match self {
            Ending::Solved => "solved",
            Ending::StepLimit => "step-limit",
            Ending::Stuck => "stuck",
            Ending::Unrated(status) => status.name(),
        }
    }
}

/// The first steps of a puzzle's path, up to `most_steps`. One step is a hint.
pub fn explain(puzzle: &Grid, most_steps: usize) -> Explanation {
    explain_solved(puzzle, &Solver::new().solve(puzzle), most_steps)
}

fn explain_solved<P: Puzzle>(puzzle: &P, outcome: &P::Outcome, most_steps: usize) -> Explanation {
    let mut board = match Board::of_unique(puzzle, outcome) {
        Ok(board) => board,
        Err(status) => return Explanation { steps: Vec::new(), ending: Ending::Unrated(status) },
    };
    let mut steps = Vec::new();
    while !board.is_solved() {
        if steps.len() == most_steps {
            return Explanation { steps, ending: Ending::StepLimit };
        }
        let Some(step) = easiest_step(&board) else { return Explanation { steps, ending: Ending::Stuck } };
        board.apply(&step);
        steps.push(step);
    }
    Explanation { steps, ending: Ending::Solved }
}

/// [`explain`] for each of `puzzles`, on the current rayon pool.
pub fn explain_all(puzzles: &[Grid], most_steps: usize) -> Vec<Explanation> {
    explain_puzzles(puzzles, most_steps)
}

/// [`explain_all`] for 9x9 puzzles that may be given as candidates. A board of another size is invalid.
pub fn explain_boards(boards: &[sized::Board], most_steps: usize) -> Vec<Explanation> {
    explain_puzzles(boards, most_steps)
}

/// [`explain_all`] for grids or boards.
pub fn explain_puzzles<P: Puzzle>(puzzles: &[P], most_steps: usize) -> Vec<Explanation> {
    let outcomes = P::solve_all(&Solver::new(), puzzles);
    puzzles
        .par_iter()
        .zip(&outcomes)
        .with_max_len(1)
        .map(|(puzzle, outcome)| explain_solved(puzzle, outcome, most_steps))
        .collect()
}

fn easiest_step(board: &Board) -> Option<Deduction> {
    let view = View::new(board);
    Technique::ALL.iter().find_map(|&technique| ladder::find(&view, technique, Want::Easiest).into_iter().next())
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Ending::Solved => "Solved.",
            Ending::StepLimit => "More steps follow.",
            Ending::Stuck => "The techniques run out here: the next step needs nested chains, which rate 9.5 or more.",
            Ending::Unrated(status) => status.sentence(),
        })
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (number, step) in (1..).zip(&self.steps) {
            writeln!(f, "{number:>3}. [{} {}] {step}", step.rating, step.technique)?;
        }
        write!(f, "{}", self.ending)
    }
}
