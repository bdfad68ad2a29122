//! A recorded search, and the board as its steps unfold.

use bitdoku::{Cell, Digit, Engine, Grid, Outcome, Reason, Solver, Step};

use crate::console::counted;

/// A trace keeps this many steps.
pub const MOST_STEPS: usize = 200_000;

/// The steps of a search for the first solution.
pub struct Trace {
    pub engine: Engine,
    pub steps: Vec<Step>,
    /// Whether the search had more steps than were kept.
    pub is_cut: bool,
    outcome: Outcome,
    pub has_several_solutions: bool,
}

impl Trace {
    pub fn record(engine: Engine, puzzle: &Grid) -> Trace {
        let mut steps = Vec::new();
        let mut is_cut = false;
        // Every guess is a step, so this limit ends the search only after the trace is full.
        let solver = Solver::new().engine(engine).first(true).max_guesses(MOST_STEPS as u64 + 1);
        let outcome =
            solver.trace(puzzle, |step| if steps.len() < MOST_STEPS { steps.push(step) } else { is_cut = true });
        let has_several_solutions = matches!(Solver::new().solve(puzzle), Outcome::Multiple(_));
        Trace { engine, steps, is_cut, outcome, has_several_solutions }
    }

    /// What to say after the last step.
    pub fn ending(&self) -> String {
        let steps = counted(self.steps.len() as u64, "step");
        match self.outcome.solution() {
            _ if self.is_cut => format!("The trace is cut at the limit of {steps}, before the search ended."),
            Some(_) if self.has_several_solutions => format!("Found one of several solutions in {steps}."),
            Some(_) => format!("Solved in {steps}."),
            None if self.steps.is_empty() => "No solution exists: the clues alone are a dead end.".to_owned(),
            None => format!("No solution exists, which takes {steps} to show."),
        }
    }

    /// Whether the search ends without a solution, and not because it is cut.
    pub fn is_refuted(&self) -> bool {
        !self.is_cut && self.outcome.solution().is_none()
    }
}

/// How a cell came by its digit.
#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    Given,
    Deduced,
    Guessed,
    /// The guess that the latest step took back.
    Retracted,
}

pub struct Playback {
    puzzle: Grid,
    /// The placements that stand, in order.
    trail: Vec<(Cell, Digit, Origin)>,
    retracted: Option<(Cell, Digit, Origin)>,
    /// Whether guesses are being taken back for a restart, and not for a dead end.
    pub is_restarting: bool,
}

impl Playback {
    pub fn new(puzzle: Grid) -> Playback {
        Playback { puzzle, trail: Vec::new(), retracted: None, is_restarting: false }
    }

    /// Takes a step, and says it in words.
    pub fn apply(&mut self, step: Step) -> String {
        self.retracted = None;
        self.is_restarting = step == Step::Restart || (self.is_restarting && step == Step::Backtrack);
        match step {
            Step::Place(cell, digit, reason) => {
                self.trail.push((cell, digit, if reason == Reason::Guess { Origin::Guessed } else { Origin::Deduced }));
                match reason {
                    Reason::Guess => format!("{cell} = {digit}: guess"),
                    Reason::HiddenSingle(unit) => format!("{cell} = {digit}: only place for {digit} in {unit}"),
                    _ => format!("{cell} = {digit}: only digit that fits this cell"),
                }
            }
            Step::Backtrack => {
                let latest = self.trail.iter().rposition(|&(.., origin)| origin == Origin::Guessed).unwrap_or(0);
                self.retracted =
                    self.trail.drain(latest..).next().map(|(cell, digit, _)| (cell, digit, Origin::Retracted));
                match self.retracted {
                    Some((cell, digit, _)) if self.is_restarting => {
                        format!("restart: the guess {digit} in {cell} is set aside")
                    }
                    Some((cell, digit, _)) => format!("backtrack: {digit} in {cell} leads to a dead end"),
                    None => String::new(),
                }
            }
            Step::Restart => "restart: the search has gone too long without a solution".to_owned(),
            _ => {
                self.trail.iter_mut().for_each(|(.., origin)| *origin = Origin::Deduced);
                "the grid is complete".to_owned()
            }
        }
    }

    pub fn cell(&self, cell: Cell) -> Option<(Digit, Origin)> {
        let placed = self.trail.iter().chain(&self.retracted).find(|&&(at, ..)| at == cell);
        placed.map(|&(_, digit, origin)| (digit, origin)).or(self.puzzle.get(cell).map(|digit| (digit, Origin::Given)))
    }
}
