//! One puzzle at a time, in six vectors: the bits are the digits, and the lanes are the boxes.

// The kernels index several small arrays by the same row, column or axis. Iterators would hide that.
#![allow(clippy::needless_range_loop)]

mod branch;
mod convert;
mod node;
mod pass;
mod walk;

use branch::{split, tightest};
use fearless_simd::{Level, Simd, dispatch};
use node::{Node, homeless};
use pass::{Verdict, propagate};
pub(super) use walk::Walk;

use super::fast;
use super::patience::{Flow, unless_testing};
use super::report::{Goal, Progress, Report};
use crate::grid::{Clash, Grid};
use crate::vector::{is_empty, kernel};

/// Guesses without a solution, after which `fast` takes over: it learns where branches die, as a fixed rule cannot.
/// The hardest puzzles known take a few hundred.
const PATIENCE: u64 = unless_testing(4000);

/// Adds to `progress`, which may have guesses already. Writing in place spares an easy puzzle two copies of its grid.
#[inline]
pub(super) fn search(level: Level, puzzle: &Grid, goal: Goal, progress: &mut Progress) -> Result<(), Clash> {
    let is_valid = dispatch!(level, simd => search_with(simd, puzzle, goal, progress));
    if is_valid { Ok(()) } else { puzzle.first_clash().map_or(Ok(()), Err) }
}

#[inline(always)]
fn search_with<S: Simd>(simd: S, puzzle: &Grid, goal: Goal, progress: &mut Progress) -> bool {
    let root = convert::root(simd, puzzle);
    let is_valid = is_empty(homeless(root));
    let mut search = Search { simd, goal, patient_until: progress.report.guesses + PATIENCE, progress };
    if is_valid && search.explore(&root) == Flow::Restart {
        search.hand_over(&root);
    }
    is_valid
}

struct Search<'a, S> {
    simd: S,
    goal: Goal,
    progress: &'a mut Progress,
    patient_until: u64,
}

impl<S: Simd> Search<'_, S> {
    fn explore(&mut self, start: &Node<S>) -> Flow {
        kernel!(self.simd, {
            let mut node = *start;
            match propagate(&mut node) {
                Verdict::Stalled => self.guess(&node),
                Verdict::Solved => self.record(&node),
                Verdict::Dead => Flow::Exhausted,
            }
        })
    }

    #[inline(always)]
    fn guess(&mut self, node: &Node<S>) -> Flow {
        let Report { guesses, solutions } = self.progress.report;
        if guesses >= self.patient_until {
            return Flow::Restart;
        }
        if !self.progress.report.may_guess(self.goal) {
            return Flow::Stop;
        }
        for half in &split(node, tightest(self.simd, node)) {
            let flow = match self.explore(half) {
                // Starting again any higher would find a solution twice.
                Flow::Restart if self.progress.report.solutions > solutions => self.hand_over(half),
                flow => flow,
            };
            if flow != Flow::Exhausted {
                return flow;
            }
        }
        Flow::Exhausted
    }

    #[cold]
    fn hand_over(&mut self, node: &Node<S>) -> Flow {
        let flow = fast::search_among(&convert::candidates(node), self.goal, self.progress);
        self.patient_until = self.progress.report.guesses + PATIENCE;
        flow
    }

    #[inline(always)]
    fn record(&mut self, node: &Node<S>) -> Flow {
        let Progress { report, first } = self.progress;
        if self.goal.wants_solution && first.is_none() {
            convert::write_solution(node, first.insert(Grid::EMPTY));
        }
        report.solutions += 1;
        self.patient_until = report.guesses + PATIENCE;
        if report.solutions >= self.goal.limit { Flow::Stop } else { Flow::Exhausted }
    }
}
