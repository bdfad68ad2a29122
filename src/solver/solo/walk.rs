//! A search that lists its solutions. It keeps its own stack, so that it can pause and be cut into parts.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use super::branch::{split, tightest};
use super::node::Node;
use super::pass::{Verdict, propagate};
use super::{PATIENCE, convert};
use crate::grid::{Grid, Mask};
use crate::solver::report::{Goal, Progress};
use crate::solver::{Solver, fast};
use crate::vector::{Boxes, both, kernel, three};

/// A [`Node`] out of its registers.
type Stored = [[[Mask; 16]; 3]; 2];

/// Parts are about as large as the node this far down the stack, which has some hundreds of solutions.
const PART_DEPTH: usize = 7;

/// The nodes still to be searched, the next last. However it is paused or cut, solutions come in the same order.
#[derive(Default)]
pub(in crate::solver) struct Walk(Vec<Stored>);

impl Walk {
    pub fn new(level: Level, puzzle: &Grid) -> Walk {
        Walk(vec![dispatch!(level, simd => store(&convert::root(simd, puzzle)))])
    }

    pub fn is_over(&self) -> bool {
        self.0.is_empty()
    }

    /// The next solutions, up to `most`.
    pub fn advance(&mut self, level: Level, most: usize) -> Vec<Grid> {
        dispatch!(level, simd => self.advance_with(simd, most))
    }

    #[inline(always)]
    fn advance_with<S: Simd>(&mut self, simd: S, most: usize) -> Vec<Grid> {
        let (mut solutions, mut fruitless) = (Vec::new(), 0);
        while solutions.len() < most
            && let Some(stored) = self.0.pop()
        {
            let mut node = load(simd, &stored);
            let is_solved = loop {
                match propagate(&mut node) {
                    Verdict::Stalled => {
                        let [first, second] = split(&node, tightest(simd, &node));
                        self.0.push(store(&second));
                        (node, fruitless) = (first, fruitless + 1);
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
            } else if fruitless >= PATIENCE {
                while self.0.pop_if(|stored| is_unsolvable(&load(simd, stored))).is_some() {}
                fruitless = 0;
            }
        }
        solutions
    }

    /// Cuts up to `most` small parts from the front of what is left.
    pub fn carve(&mut self, level: Level, most: usize) -> Vec<Walk> {
        let too_large = self.0.get(self.0.len().saturating_sub(PART_DEPTH)).map_or(0, size);
        let mut parts = Vec::new();
        while parts.len() < most
            && let Some(stored) = self.0.pop()
        {
            match (size(&stored) >= too_large).then(|| dispatch!(level, simd => halves(simd, &stored))).flatten() {
                Some([first, second]) => self.0.extend([second, first]),
                None => parts.push(Walk(vec![stored])),
            }
        }
        parts
    }
}

/// Asks `fast`, which learns where branches die.
#[cold]
fn is_unsolvable<S: Simd>(node: &Node<S>) -> bool {
    let (goal, mut progress) = (Goal { limit: 1, ..Solver::new().solving() }, Progress::default());
    fast::search_among(&convert::candidates(node), goal, &mut progress);
    progress.first.is_none()
}

#[inline(always)]
fn halves<S: Simd>(simd: S, stored: &Stored) -> Option<[Stored; 2]> {
    kernel!(simd, {
        let mut node = load(simd, stored);
        let Verdict::Stalled = propagate(&mut node) else { return None };
        let halves = split(&node, tightest(simd, &node));
        Some(both!(|half| store(&halves[half])))
    })
}

/// How many triads the digits may still take.
fn size(stored: &Stored) -> u32 {
    stored.as_flattened().as_flattened().iter().map(|digits| digits.count_ones()).sum()
}

#[inline(always)]
fn load<S: Simd>(simd: S, stored: &Stored) -> Node<S> {
    both!(|axis| three!(|line| Boxes::simd_from(simd, stored[axis][line])))
}

#[inline(always)]
fn store<S: Simd>(node: &Node<S>) -> Stored {
    both!(|axis| three!(|line| node[axis][line].into()))
}
