//! Depth-first search that guesses in a cell with the fewest candidates, and falls back on clause learning.
//!
//! ```text
//! explore(node):
//!     propagate; return if the node is dead, and record it if it is solved
//!     for each candidate of the chosen cell:
//!         explore(node with that digit in the cell)
//!
//! when the budget of guesses without a solution runs out:
//!     back up to the largest subtree that has given no solution
//!     find its solutions by clause learning
//!     if it has more than 64, explore it again instead, heading straight for one of them
//! ```
//!
//! The node is in `boxes` for sizes up to 16x16, and in `blanks` for 25x25. `learning`, `clauses`, `matching` and
//! `activity` make up a small SAT solver.

mod activity;
mod blanks;
mod boxes;
mod clauses;
mod learning;
mod matching;
mod node;
#[cfg(test)]
mod tests;

pub(crate) use blanks::Blanks;
use boxes::BoxBoard;
use fearless_simd::Level;
use learning::Learner;
pub(crate) use node::{SizedNode, SizedVerdict};

use crate::puzzle::{Digits, MOST_CELLS, Size};
use crate::solver::{Flow, Goal, Report};

/// Clause learning keeps a clause for ever for each solution that it finds. So a subtree with more solutions than this
/// goes back to the depth-first search.
const MOST_LEARNT_SOLUTIONS: usize = 64;

/// A callback that gets the digits of a solution, and returns whether the search should go on.
pub(crate) type Visitor<'a> = &'a mut dyn FnMut(&[u8]) -> bool;

/// Searches the board whose cells have `allowed` digits, until the `goal` is met or given up, or `visit` returns false.
/// `visit` is called with each solution if the goal wants solutions.
pub(crate) fn search(
    level: Level,
    size: Size,
    allowed: &dyn Fn(usize) -> Digits,
    goal: Goal,
    visit: Visitor,
) -> Report {
    // A board with tall boxes is searched lying on its side.
    if size.is_tall() {
        let side = size.side();
        let mirrored = |cell: usize| cell % side * side + cell / side;
        let visit = &mut |digits: &[u8]| visit(&Vec::from_iter((0..digits.len()).map(|cell| digits[mirrored(cell)])));
        return search(level, size.transposed(), &|cell| allowed(mirrored(cell)), goal, visit);
    }
    let budget = if size.side() <= 16 { goal.budgets.boxes } else { goal.budgets.blanks };
    let solution = &mut [0; MOST_CELLS][..size.cells()];
    let mut search =
        SizedSearch { goal, report: Report::default(), budget, gives_up_at: budget, solution, guide: None, visit };
    match size.box_shape() {
        (2, 2) => search.run(BoxBoard::<2, 2>::new(level, size, allowed)),
        (2, 3) => search.run(BoxBoard::<2, 3>::new(level, size, allowed)),
        (2, 4) => search.run(BoxBoard::<2, 4>::new(level, size, allowed)),
        (3, 3) => search.run(BoxBoard::<3, 3>::new(level, size, allowed)),
        (3, 4) => search.run(BoxBoard::<3, 4>::new(level, size, allowed)),
        (4, 4) => search.run(BoxBoard::<4, 4>::new(level, size, allowed)),
        _ => search.run(Blanks::new(size, allowed)),
    }
    search.report
}

struct SizedSearch<'a> {
    goal: Goal,
    report: Report,
    /// How many guesses may be made without a solution before clause learning takes over.
    budget: u64,
    /// The number of guesses at which the budget runs out, unless a solution renews it.
    gives_up_at: u64,
    /// Room for the digits of one solution.
    solution: &'a mut [u8],
    /// A solution that is known to lie below the current node. Guesses follow it until they reach it.
    guide: Option<Vec<u8>>,
    visit: Visitor<'a>,
}

impl SizedSearch<'_> {
    fn run(&mut self, mut root: impl SizedNode) {
        if self.explore(&mut root) == Flow::Restart {
            self.hand_over(&mut root);
        }
    }

    /// Searches below `node`. It returns `Restart` only if the budget ran out and it found no solution there. In that
    /// case, `node` is left propagated and stalled.
    fn explore(&mut self, node: &mut impl SizedNode) -> Flow {
        let (cell, mut untried) = match node.propagate() {
            SizedVerdict::Dead => return Flow::Exhausted,
            SizedVerdict::Stalled { cell, candidates } => (cell, candidates),
            SizedVerdict::Solved => {
                if self.goal.wants_solution {
                    node.write_digits(self.solution);
                }
                return self.record();
            }
        };
        let solutions_before = self.report.solutions;
        while untried != 0 {
            let none_found = self.report.solutions == solutions_before;
            if self.report.guesses >= self.gives_up_at && none_found && self.guide.is_none() {
                return Flow::Restart;
            }
            if !self.report.may_guess(self.goal) {
                return Flow::Stop;
            }
            let digit = 1 << self.guide.as_ref().map_or(untried.trailing_zeros(), |guide| u32::from(guide[cell]) - 1);
            untried &= !digit;
            let mut child = node.narrowed(cell, digit);
            let flow = match self.explore(&mut child) {
                // This node has given a solution, so handing over more than the child would find it twice.
                Flow::Restart if !none_found => self.hand_over(&mut child),
                flow => flow,
            };
            if flow != Flow::Exhausted {
                return flow;
            }
        }
        Flow::Exhausted
    }

    /// Counts the solution in `self.solution`, shows it to the visitor if it is wanted, and renews the budget.
    fn record(&mut self) -> Flow {
        let goes_on = !self.goal.wants_solution || (self.visit)(self.solution);
        self.guide = None;
        self.report.solutions += 1;
        self.gives_up_at = self.report.guesses + self.budget;
        if self.report.solutions < self.goal.limit && goes_on { Flow::Exhausted } else { Flow::Stop }
    }

    /// Finishes the search below `node` by clause learning. The node must be stalled, and the depth-first search must
    /// have found no solution below it.
    #[cold]
    fn hand_over(&mut self, node: &mut impl SizedNode) -> Flow {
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
