//! A puzzle's whole path, a step at a time.

use std::fmt;
use std::sync::atomic::AtomicBool;

use super::board::Board;
use super::chains::{Nested, Want};
use super::deduction::Deduction;
use super::ladder;
use super::mistake::{Mistake, mistakes};
use super::position::Position;
use super::scale::Technique;
use super::view::View;
use crate::grid::Grid;
use crate::parallel::parallel_map;
use crate::puzzle::Puzzle;
use crate::sized::{Board as AnyBoard, Size};
use crate::solver::{NEVER_STOP, Outcome, Solver, Status};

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
    pub const fn name(self) -> &'static str {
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
    nested: bool,
    /// The puzzle that the games began as, and its solution.
    original: Option<[Grid; 2]>,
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

    /// Explains one puzzle, on the calling thread.
    pub fn explain(&self, puzzle: &Grid) -> Explanation {
        self.explain_solved(puzzle, &Solver::new().solve(puzzle))
    }

    /// Explains a puzzle for which the solver has already given its `outcome`.
    fn explain_solved<P: Puzzle>(&self, puzzle: &P, outcome: &P::Outcome) -> Explanation {
        let original = self.original.filter(|_| puzzle.size() == Size::CLASSIC);
        let mistakes = original.map_or(Vec::new(), |[original, solution]| mistakes(puzzle, &original, &solution));
        if !mistakes.is_empty() {
            return Explanation { mistakes, ..Explanation::without_path(Ending::Mistaken) };
        }
        match Board::of_unique(puzzle, outcome) {
            Ok(board) => self.follow_path(board),
            Err(status) => Explanation::without_path(Ending::Unrated(status)),
        }
    }

    /// Takes the easiest step again and again, until the board is solved, a limit is reached, or no step is found.
    fn follow_path(&self, mut board: Board) -> Explanation {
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

fn easiest_step(board: &Board, nested: Option<&Nested>) -> Option<Deduction> {
    let view = View::new(board);
    let first_of = |&technique| ladder::find(&view, technique, Want::Easiest, nested).into_iter().next();
    Technique::ALL.iter().find_map(first_of)
}

/// The first steps of a puzzle's path, up to `most_steps`.
pub fn explain(puzzle: &Grid, most_steps: usize) -> Explanation {
    Explainer::new().most_steps(most_steps).explain(puzzle)
}

/// [`explain`] for each of `puzzles`, on the current rayon pool.
pub fn explain_all(puzzles: &[Grid], most_steps: usize) -> Vec<Explanation> {
    explain_puzzles(&Explainer::new().most_steps(most_steps), puzzles)
}

/// [`explain_all`] for 9x9 puzzles that may be given as candidates. A board of another size is invalid.
pub fn explain_boards(boards: &[AnyBoard], most_steps: usize) -> Vec<Explanation> {
    explain_puzzles(&Explainer::new().most_steps(most_steps), boards)
}

/// [`Explainer::explain`] for each of some grids or boards, on the current rayon pool.
pub fn explain_puzzles<P: Puzzle>(explainer: &Explainer, puzzles: &[P]) -> Vec<Explanation> {
    let outcomes = P::solve_all(&Solver::new().stop_when(explainer.stop), puzzles);
    parallel_map(puzzles.len(), 1, |index| explainer.explain_solved(&puzzles[index], &outcomes[index]))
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
