//! A puzzle's whole path, a step at a time.

use std::fmt;
use std::sync::atomic::AtomicBool;

use super::board::LogicBoard;
use super::chains::{Nested, Want};
use super::deduction::Deduction;
use super::ladder;
use super::mistake::{Mistake, mistakes};
use super::position::Position;
use super::scale::Technique;
use super::view::View;
use crate::puzzle::Grid;
use crate::puzzle::Puzzles;
use crate::puzzle::Status;
use crate::solver::{NEVER_STOP, Outcome, Solver};
use crate::util::parallel_map;

/// The steps that solve a puzzle, each the easiest at its turn. It prints as a numbered list.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Explanation {
    /// The steps, in order.
    pub steps: Vec<Deduction>,
    /// Why there are no more steps.
    pub ending: Ending,
    /// The board before the first step, unless the puzzle has no path.
    pub start: Option<Position>,
    /// Where a game in progress departs from its [original](Explainer::original). It then gets no steps.
    pub mistakes: Vec<Mistake>,
}

impl Explanation {
    fn without_path(ending: Ending) -> Explanation {
        Explanation { steps: Vec::new(), ending, start: None, mistakes: Vec::new() }
    }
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
    /// `mistaken`: a game in progress has a wrong entry.
    Mistaken,
    /// `exhausted`: even nested chains find nothing.
    Exhausted,
}

impl Ending {
    /// The word that stands for it in output. For an unrated puzzle, that is the word for its status.
    pub fn name(self) -> &'static str {
        match self {
            Ending::Solved => "solved",
            Ending::StepLimit => "step-limit",
            Ending::Stuck => "stuck",
            Ending::Unrated(status) => status.name(),
            Ending::Mistaken => "mistaken",
            Ending::Exhausted => "exhausted",
        }
    }
}

/// Explains puzzles, with options.
#[derive(Clone, Copy, Debug)]
pub struct Explainer {
    most_steps: usize,
    hint: bool,
    pub(super) nested: bool,
    /// The puzzle that the games began as, and its solution.
    pub(super) original: Option<[Grid; 2]>,
    stop: &'static AtomicBool,
}

impl Default for Explainer {
    fn default() -> Explainer {
        Explainer::new()
    }
}

impl Explainer {
    /// An explainer that gives the whole path, short of nested chains.
    pub const fn new() -> Explainer {
        Explainer { most_steps: usize::MAX, hint: false, nested: false, original: None, stop: &NEVER_STOP }
    }

    /// Stops after so many steps.
    #[must_use]
    pub const fn most_steps(self, most_steps: usize) -> Explainer {
        Explainer { most_steps, ..self }
    }

    /// Whether to stop after the first step that places a digit.
    #[must_use]
    pub const fn hint(self, hint: bool) -> Explainer {
        Explainer { hint, ..self }
    }

    /// Whether to go on with nested chains where the other techniques run out.
    #[must_use]
    pub const fn nested(self, nested: bool) -> Explainer {
        Explainer { nested, ..self }
    }

    /// Once `flag` is raised, long searches end early, and their puzzles get [`Status::GaveUp`].
    #[must_use]
    pub const fn stop_when(self, flag: &'static AtomicBool) -> Explainer {
        Explainer { stop: flag, ..self }
    }

    /// Takes each puzzle as a game in progress that began as `original`, and looks for its [`Mistake`]s first.
    ///
    /// # Errors
    /// The status of `original`, unless it has exactly one solution.
    pub fn original(self, original: &Grid) -> Result<Explainer, Status> {
        match Solver::new().solve(original) {
            Outcome::Unique(solution) => Ok(Explainer { original: Some([*original, solution]), ..self }),
            other => Err(other.status()),
        }
    }

    /// The puzzle that was given as the [`original`](Explainer::original).
    pub fn original_puzzle(&self) -> Option<Grid> {
        self.original.map(|[puzzle, _]| puzzle)
    }

    /// Explains one puzzle.
    pub fn explain(&self, puzzle: &Grid) -> Explanation {
        self.explain_column(&vec![*puzzle].into()).remove(0)
    }

    /// Explains each puzzle of a column, on the current rayon pool. Only 9x9 puzzles are valid.
    pub fn explain_column(&self, puzzles: &Puzzles) -> Vec<Explanation> {
        let solved = Solver::new().stop_when(self.stop).solve_column(puzzles);
        parallel_map(puzzles.len(), 1, |row| {
            if let Some([original, solution]) = &self.original
                && let Ok(game) = puzzles.row(row)
                && let mistakes = mistakes(game, original, solution)
                && !mistakes.is_empty()
            {
                return Explanation { mistakes, ..Explanation::without_path(Ending::Mistaken) };
            }
            match LogicBoard::of_row(puzzles, &solved, row) {
                Ok(board) => self.follow_path(board),
                Err(status) => Explanation::without_path(Ending::Unrated(status)),
            }
        })
    }

    /// Takes the easiest step again and again, until the board is solved, a limit is reached, or no step is found.
    fn follow_path(&self, mut board: LogicBoard) -> Explanation {
        let start = Some(Position::of(&board));
        let nested = self.nested.then(|| Nested::new(self.stop));
        let mut steps: Vec<Deduction> = Vec::new();
        let ending = loop {
            if board.is_solved() {
                break Ending::Solved;
            }
            let has_placed = steps.last().is_some_and(|step| step.place.is_some());
            if steps.len() == self.most_steps || (self.hint && has_placed) {
                break Ending::StepLimit;
            }
            match (easiest_step(&board, nested.as_ref()), &nested) {
                (Some(step), _) => {
                    board.apply(&step);
                    steps.push(step);
                }
                (None, None) => break Ending::Stuck,
                (None, Some(search)) if search.is_stopped() => break Ending::Unrated(Status::GaveUp),
                (None, Some(_)) => break Ending::Exhausted,
            }
        };
        Explanation { steps, ending, start, mistakes: Vec::new() }
    }
}

fn easiest_step(board: &LogicBoard, nested: Option<&Nested>) -> Option<Deduction> {
    let view = View::new(board);
    let first_of = |&technique| ladder::find(&view, technique, Want::Easiest, nested).into_iter().next();
    Technique::ALL.iter().find_map(first_of)
}

/// The first steps of a puzzle's path, up to `most_steps`.
pub fn explain(puzzle: &Grid, most_steps: usize) -> Explanation {
    Explainer::new().most_steps(most_steps).explain(puzzle)
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Ending::Solved => "Solved.",
            Ending::StepLimit => "More steps follow.",
            Ending::Stuck => "The techniques run out here: the next step needs nested chains, which rate 9.5 or more.",
            Ending::Unrated(status) => status.sentence(),
            Ending::Mistaken => "Correct that first.",
            Ending::Exhausted => "The techniques run out here: even nested chains find nothing.",
        })
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.mistakes.iter().try_for_each(|mistake| writeln!(f, "{mistake}"))?;
        for (number, step) in (1..).zip(&self.steps) {
            writeln!(f, "{number:>3}. [{} {}] {step}", step.rating, step.technique)?;
        }
        write!(f, "{}", self.ending)
    }
}
