//! Depth-first search, guessing in a cell with the fewest candidates. What outlasts its budget goes to clause learning.
//!
//! Up to 16x16 a node is `boxes`, and at 25x25 `blanks`. `learning`, `clauses` and `activity` are a small SAT solver.

mod activity;
mod blanks;
mod boxes;
mod clauses;
mod learning;
mod node;
#[cfg(test)]
mod tests;

pub(super) use blanks::Blanks;
use boxes::Boxes;
use fearless_simd::Level;
use learning::Learner;
pub(super) use node::{Node, Verdict};

use super::shape::{Digits, MOST_CELLS, Size};
use crate::solver::{Flow, Goal, Report};

/// Each solution that clause learning finds costs it a clause for good. Where there are more, the nodes list them.
const MOST_LEARNT_SOLUTIONS: usize = 64;

/// Is shown the digits of a solution, and says whether to go on.
pub(super) type Visitor<'a> = &'a mut dyn FnMut(&[u8]) -> bool;

/// Searches the board whose cells have `allowed` digits, until the `goal` is met or given up, or `visit` ends it.
/// That is shown each solution, if the goal wants any.
#[inline]
pub(super) fn search(
    level: Level,
    size: Size,
    allowed: impl Fn(usize) -> Digits,
    goal: Goal,
    visit: Visitor,
) -> Report {
    let budget = if size.side() <= 16 { goal.budgets.boxes } else { goal.budgets.blanks };
    let solution = &mut [0; MOST_CELLS][..size.cells()];
    let mut search =
        Search { goal, report: Report::default(), budget, gives_up_at: budget, solution, guide: None, visit };
    match size.box_shape() {
        (2, 2) => search.run(Boxes::<2, 2>::new(level, size, allowed)),
        (2, 3) => search.run(Boxes::<2, 3>::new(level, size, allowed)),
        (2, 4) => search.run(Boxes::<2, 4>::new(level, size, allowed)),
        (3, 3) => search.run(Boxes::<3, 3>::new(level, size, allowed)),
        (3, 4) => search.run(Boxes::<3, 4>::new(level, size, allowed)),
        (4, 4) => search.run(Boxes::<4, 4>::new(level, size, allowed)),
        _ => search.run(Blanks::new(size, allowed)),
    }
    search.report
}

struct Search<'a> {
    goal: Goal,
    report: Report,
    /// The guesses that may go by without a solution.
    budget: u64,
    /// The number of guesses at which the budget runs out, unless a solution renews it.
    gives_up_at: u64,
    /// Room for the digits of one solution.
    solution: &'a mut [u8],
    /// A solution that is known to lie below, and that guesses follow until they reach it.
    guide: Option<Vec<u8>>,
    visit: Visitor<'a>,
}

impl Search<'_> {
    fn run(&mut self, mut root: impl Node) {
        if self.explore(&mut root) == Flow::Restart {
            self.hand_over(&mut root);
        }
    }

    /// Searches below `node`. It ends in `Restart` only if it found no solution, and then `node` is stalled.
    fn explore(&mut self, node: &mut impl Node) -> Flow {
        let (cell, mut untried) = match node.propagate() {
            Verdict::Dead => return Flow::Exhausted,
            Verdict::Stalled { cell, candidates } => (cell, candidates),
            Verdict::Solved => {
                if self.goal.wants_solution {
                    node.write_digits(self.solution);
                }
                return self.record();
            }
        };
        let solutions_before = self.report.solutions;
        while untried != 0 {
            let is_barren = self.report.solutions == solutions_before;
            if self.report.guesses >= self.gives_up_at && is_barren && self.guide.is_none() {
                return Flow::Restart;
            }
            if !self.report.may_guess(self.goal) {
                return Flow::Stop;
            }
            let digit = 1 << self.guide.as_ref().map_or(untried.trailing_zeros(), |guide| u32::from(guide[cell]) - 1);
            untried &= !digit;
            let mut child = node.narrowed(cell, digit);
            let flow = match self.explore(&mut child) {
                // Starting again any higher would find a solution twice.
                Flow::Restart if !is_barren => self.hand_over(&mut child),
                flow => flow,
            };
            if flow != Flow::Exhausted {
                return flow;
            }
        }
        Flow::Exhausted
    }

    fn record(&mut self) -> Flow {
        let goes_on = !self.goal.wants_solution || (self.visit)(self.solution);
        self.guide = None;
        self.report.solutions += 1;
        self.gives_up_at = self.report.guesses + self.budget;
        if self.report.solutions < self.goal.limit && goes_on { Flow::Exhausted } else { Flow::Stop }
    }

    /// Gives clause learning a stalled node, below which the search has used up its budget and found nothing.
    #[cold]
    fn hand_over(&mut self, node: &mut impl Node) -> Flow {
        let wanted = self.goal.limit - self.report.solutions;
        let mut learner = Learner::new(&node.blanks());
        let mut solutions = Vec::new();
        node.write_digits(self.solution);
        while (solutions.len() as u64) < wanted && learner.next_solution(self.goal, &mut self.report, self.solution) {
            if solutions.len() == MOST_LEARNT_SOLUTIONS {
                self.guide = Some(self.solution.to_vec());
                return self.explore(node);
            }
            solutions.push(self.solution.to_vec());
        }
        for solution in solutions {
            self.solution.copy_from_slice(&solution);
            if self.record() == Flow::Stop {
                return Flow::Stop;
            }
        }
        self.gives_up_at = self.report.guesses + self.budget;
        if self.report.gave_up(self.goal) { Flow::Stop } else { Flow::Exhausted }
    }
}
