//! A search that lists its solutions. It keeps its own stack, so that it can pause and be cut into parts.
//!
//! It guesses by the cheap rule, which suits trees that are full of solutions, and fixes their released order.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use super::allowed::Anywhere;
use super::branch::{split, tightest};
use super::convert;
use super::node::Part;
use super::pass::{Verdict, propagate};
use crate::grid::Grid;
use crate::solver::report::Flow;
use crate::vector::{both, kernel};

/// Parts are about as large as the node this far down the stack, which has some hundreds of solutions.
const PART_DEPTH: usize = 7;

/// The nodes still to be searched, the next last. However it is paused or cut, solutions come in the same order.
#[derive(Default)]
pub(in crate::solver) struct Walk(Vec<Part>);

impl Walk {
    pub fn new(level: Level, puzzle: &Grid) -> Walk {
        Walk(vec![dispatch!(level, simd => Part::of(&convert::root(simd, puzzle)))])
    }

    pub fn is_over(&self) -> bool {
        self.0.is_empty()
    }

    /// Adds to `solutions` until there are `most`, the walk is over, or it has made `budget` guesses without one.
    pub fn advance(&mut self, level: Level, most: usize, budget: u64, solutions: &mut Vec<Grid>) -> Flow {
        dispatch!(level, simd => self.advance_with(simd, most, budget, solutions))
    }

    /// Drops the next nodes for as long as they have no solution.
    pub fn skip_while(&mut self, is_unsolvable: impl Fn(&Part) -> bool) {
        while self.0.pop_if(|part| is_unsolvable(part)).is_some() {}
    }

    #[inline(always)]
    fn advance_with<S: Simd>(&mut self, simd: S, most: usize, budget: u64, solutions: &mut Vec<Grid>) -> Flow {
        let mut fruitless = 0;
        while solutions.len() < most
            && let Some(stored) = self.0.pop()
        {
            let mut node = stored.node(simd);
            let is_solved = loop {
                match propagate(&mut node, &Anywhere) {
                    Verdict::Stalled => {
                        let [first, second] = split(&node, tightest(simd, &node));
                        self.0.push(Part::of(&second));
                        node = first;
                        fruitless += 1;
                    }
                    Verdict::Solved => break true,
                    Verdict::Dead => break false,
                }
            };
            if is_solved {
                let mut solution = Grid::EMPTY;
                convert::write_solution(&node, &mut solution);
                solutions.push(solution);
                fruitless = 0;
            } else if fruitless >= budget {
                return Flow::Restart;
            }
        }
        if self.is_over() { Flow::Exhausted } else { Flow::Stop }
    }

    /// Cuts up to `most` small parts from the front of what is left.
    pub fn carve(&mut self, level: Level, most: usize) -> Vec<Walk> {
        let too_large = self.0.get(self.0.len().saturating_sub(PART_DEPTH)).map_or(0, Part::size);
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

#[inline(always)]
fn halves<S: Simd>(simd: S, stored: &Part) -> Option<[Part; 2]> {
    kernel!(simd, {
        let mut node = stored.node(simd);
        let Verdict::Stalled = propagate(&mut node, &Anywhere) else { return None };
        let halves = split(&node, tightest(simd, &node));
        Some(both!(|half| Part::of(&halves[half])))
    })
}
