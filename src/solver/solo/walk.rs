//! A search that lists its solutions. It keeps its own stack, so that it can pause and be cut into parts.
//!
//! It guesses by the cheap rule, which suits trees that are full of solutions. That rule also determines the order in
//! which released versions list the solutions.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use super::allowed::AnyDigit;
use super::branch::{split, tightest};
use super::convert;
use super::node::NodePart;
use super::pass::{PassVerdict, propagate};
use crate::puzzle::Grid;
use crate::solver::report::Flow;
use crate::util::vector::{both, kernel};

/// Parts are about as large as the node this far down the stack, which has some hundreds of solutions.
const PART_DEPTH: usize = 7;

/// A stack of the nodes still to be searched. However it is paused or cut, solutions come in the same order.
#[derive(Default)]
pub(in crate::solver) struct Walk(Vec<NodePart>);

impl Walk {
    pub fn new(level: Level, puzzle: &Grid) -> Walk {
        Walk(vec![dispatch!(level, simd => NodePart::of(&convert::root(simd, puzzle)))])
    }

    pub fn is_over(&self) -> bool {
        self.0.is_empty()
    }

    /// Adds to `solutions`. Returns `Exhausted` when the walk is over, `Stop` when there are `most` solutions, and
    /// `Restart` when it has made `budget` guesses without a solution.
    pub fn advance(&mut self, level: Level, most: usize, budget: u64, solutions: &mut Vec<Grid>) -> Flow {
        dispatch!(level, simd => self.advance_with(simd, most, budget, solutions))
    }

    /// Drops the next nodes for as long as they have no solution.
    pub fn skip_while(&mut self, is_unsolvable: impl Fn(&NodePart) -> bool) {
        while self.0.pop_if(|part| is_unsolvable(part)).is_some() {}
    }

    #[inline(always)]
    fn advance_with<S: Simd>(&mut self, simd: S, most: usize, budget: u64, solutions: &mut Vec<Grid>) -> Flow {
        let mut guesses_since_solution = 0;
        while solutions.len() < most
            && let Some(stored) = self.0.pop()
        {
            let mut node = stored.node(simd);
            let is_solved = loop {
                match propagate(&mut node, &AnyDigit) {
                    PassVerdict::Stalled => {
                        let [first, second] = split(&node, tightest(simd, &node));
                        self.0.push(NodePart::of(&second));
                        node = first;
                        guesses_since_solution += 1;
                    }
                    PassVerdict::Solved => break true,
                    PassVerdict::Dead => break false,
                }
            };
            if is_solved {
                let mut solution = Grid::EMPTY;
                convert::write_solution(&node, &mut solution);
                solutions.push(solution);
                guesses_since_solution = 0;
            } else if guesses_since_solution >= budget {
                return Flow::Restart;
            }
        }
        if self.is_over() { Flow::Exhausted } else { Flow::Stop }
    }

    /// Cuts up to `most` small parts from the front of what is left, splitting the nodes that are too large. The parts,
    /// followed by the rest of this walk, give the same solutions in the same order as before.
    pub fn carve(&mut self, level: Level, most: usize) -> Vec<Walk> {
        let too_large = self.0.get(self.0.len().saturating_sub(PART_DEPTH)).map_or(0, NodePart::size);
        let mut parts = Vec::new();
        while parts.len() < most
            && let Some(stored) = self.0.pop()
        {
            match (stored.size() >= too_large).then(|| dispatch!(level, simd => halves(simd, &stored))).flatten() {
                Some([first, second]) => self.0.extend([second, first]),
                None => parts.push(Walk(vec![stored])),
            }
        }
        parts
    }
}

/// The two halves of a guess at `stored`, or `None` if propagation solves or refutes it.
#[inline(always)]
fn halves<S: Simd>(simd: S, stored: &NodePart) -> Option<[NodePart; 2]> {
    kernel!(simd, {
        let mut node = stored.node(simd);
        let PassVerdict::Stalled = propagate(&mut node, &AnyDigit) else { return None };
        let halves = split(&node, tightest(simd, &node));
        Some(both!(|half| NodePart::of(&halves[half])))
    })
}
