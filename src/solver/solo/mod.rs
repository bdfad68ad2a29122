//! One puzzle at a time, in six vectors: the bits are the digits, and the lanes are the boxes.
//!
//! ```text
//! explore(node):
//!     narrow all nine boxes until a pass settles nothing                        pass
//!     return if the node is dead, and record it if it is solved                 convert
//!     if the budget has run out, return the unfinished parts of the tree
//!     choose a digit in a box, by its score or by the cheap rule                score, branch
//!     explore(node with the digit in its first triad)
//!     explore(node without the digit in that triad)
//! ```

// The kernels index several small arrays by the same row, column or axis. Iterators would hide that.
#![allow(clippy::needless_range_loop)]

mod allowed;
mod branch;
mod convert;
mod node;
mod pass;
mod score;
mod walk;

use allowed::{AnyDigit, BoxLimits, GivenDigits};
use branch::{Choice, split, tightest};
use fearless_simd::{Level, Simd, dispatch};
use node::{NodePart, SoloNode, missing_digits, unsettled_digits};
use pass::{PassVerdict, propagate};
pub(super) use walk::Walk;

use super::report::{Flow, Goal, Progress};
use crate::puzzle::{Clash, Grid, Mask};
use crate::util::vector::{is_empty, kernel};

/// A node with at least this many unsettled digits, summed over the boxes and both axes, is *open*: its tree is large
/// enough that scoring the guesses saves time.
const OPEN_DIGITS: u16 = 66;

/// A stack of the subtrees that are left when a search runs out of guesses. The last is the next to search, and is the
/// largest subtree that has given no solution. The stack is empty if the search is over.
pub(super) type Unfinished = Vec<NodePart>;

/// Searches a puzzle, and returns what is left if the budget runs out. It adds to `progress`, which may hold guesses
/// already. Writing there in place saves an easy puzzle two copies of its grid.
pub(super) fn search(level: Level, puzzle: &Grid, goal: Goal, progress: &mut Progress) -> Result<Unfinished, Clash> {
    let mut unfinished = Vec::new();
    let is_valid = dispatch!(level, simd => search_with(simd, puzzle, goal, progress, &mut unfinished));
    if is_valid { Ok(unfinished) } else { puzzle.first_clash().map_or(Ok(unfinished), Err) }
}

#[inline(always)]
fn search_with<S: Simd>(simd: S, puzzle: &Grid, goal: Goal, progress: &mut Progress, left: &mut Unfinished) -> bool {
    let root = convert::root(simd, puzzle);
    let is_valid = is_empty(missing_digits(root));
    if is_valid {
        search_part(simd, &root, AnyDigit, goal, progress, left);
    }
    is_valid
}

/// Goes on with the `unfinished` parts, until the search is over or has run out of guesses again.
pub(super) fn resume(level: Level, unfinished: &mut Unfinished, goal: Goal, progress: &mut Progress) {
    search_parts(
        unfinished,
        |part, left| dispatch!(level, simd => search_part(simd, &part.node(simd), AnyDigit, goal, progress, left)),
    );
}

/// The whole tree of a puzzle that is given as `candidates`.
pub(super) fn root_among(level: Level, candidates: &[Mask; 81]) -> NodePart {
    dispatch!(level, simd => NodePart::of(&GivenDigits::new(simd, candidates).root()))
}

/// Like [`resume`], for a puzzle that is given as `candidates`.
pub(super) fn resume_among(
    level: Level,
    candidates: &[Mask; 81],
    unfinished: &mut Unfinished,
    goal: Goal,
    progress: &mut Progress,
) {
    search_parts(unfinished, |part, left| {
        dispatch!(level, simd => {
            search_part(simd, &part.node(simd), GivenDigits::new(simd, candidates), goal, progress, left)
        })
    });
}

fn search_parts(unfinished: &mut Unfinished, mut search: impl FnMut(&NodePart, &mut Unfinished) -> Flow) {
    while let Some(part) = unfinished.pop() {
        match search(&part, unfinished) {
            Flow::Exhausted => {}
            Flow::Stop => unfinished.clear(),
            Flow::Restart => return,
        }
    }
}

/// Searches below `start`. If the budget runs out, what is left goes on top of `unfinished`.
#[inline(always)]
fn search_part<S: Simd, A: BoxLimits<S>>(
    simd: S,
    start: &SoloNode<S>,
    allowed: A,
    goal: Goal,
    progress: &mut Progress,
    unfinished: &mut Unfinished,
) -> Flow {
    let gives_up_at = progress.report.guesses + goal.budgets.solo;
    let mut search = SoloSearch { simd, allowed, goal, progress, gives_up_at, is_open: None, left: Vec::new() };
    let flow = search.explore(start);
    if flow == Flow::Restart {
        unfinished.extend(search.left.into_iter().rev());
    }
    flow
}

/// A depth-first search of one part of a tree.
struct SoloSearch<'a, S, A> {
    simd: S,
    allowed: A,
    goal: Goal,
    progress: &'a mut Progress,
    /// The number of guesses at which the budget runs out, unless a solution renews it.
    gives_up_at: u64,
    /// Whether the tree is large enough for scoring to save time. That is judged at the first guess.
    is_open: Option<bool>,
    /// Once the budget has run out: the parts that are not finished, in the order of the search.
    left: Vec<NodePart>,
}

impl<S: Simd, A: BoxLimits<S>> SoloSearch<'_, S, A> {
    fn explore(&mut self, start: &SoloNode<S>) -> Flow {
        kernel!(self.simd, {
            let mut node = *start;
            match propagate(&mut node, &self.allowed) {
                PassVerdict::Stalled => self.guess(&node),
                PassVerdict::Solved => self.record(&node),
                PassVerdict::Dead => Flow::Exhausted,
            }
        })
    }

    #[inline(always)]
    fn guess(&mut self, node: &SoloNode<S>) -> Flow {
        let solutions_before = self.progress.report.solutions;
        if self.progress.report.guesses >= self.gives_up_at {
            return self.leave_unfinished(node, None, solutions_before);
        }
        if !self.progress.report.may_guess(self.goal) {
            return Flow::Stop;
        }
        let halves = split(node, self.choose(node));
        for (index, half) in halves.iter().enumerate() {
            match self.explore(half) {
                Flow::Exhausted => {}
                Flow::Stop => return Flow::Stop,
                Flow::Restart => return self.leave_unfinished(node, halves.get(index + 1), solutions_before),
            }
        }
        Flow::Exhausted
    }

    /// Chooses the next guess. Scoring costs more than it saves in a small tree, and in one with so many solutions that
    /// guesses are not refuted. There, it uses the cheap rule.
    #[inline(always)]
    fn choose(&mut self, node: &SoloNode<S>) -> Choice<S> {
        if self.is_open.is_none() {
            self.is_open = Some(unsettled_digits(node) >= OPEN_DIGITS);
        }
        if self.is_open == Some(true)
            && self.progress.report.solutions < 2
            && let Some(best) = score::best(node, &self.allowed)
        {
            return best;
        }
        tightest(self.simd, node)
    }

    /// Records what is left of `node` as the search unwinds after its budget has run out. If the node has given no
    /// solution, the whole node replaces the parts recorded below it. Otherwise its `untried` half is added to them.
    #[cold]
    fn leave_unfinished(&mut self, node: &SoloNode<S>, untried: Option<&SoloNode<S>>, solutions_before: u64) -> Flow {
        if self.progress.report.solutions == solutions_before {
            self.left = vec![NodePart::of(node)];
        } else {
            self.left.extend(untried.map(NodePart::of));
        }
        Flow::Restart
    }

    #[inline(always)]
    fn record(&mut self, node: &SoloNode<S>) -> Flow {
        let Progress { report, first } = self.progress;
        if self.goal.wants_solution && first.is_none() {
            convert::write_solution(node, first.insert(Grid::EMPTY));
        }
        report.solutions += 1;
        self.gives_up_at = report.guesses + self.goal.budgets.solo;
        if report.solutions >= self.goal.limit { Flow::Stop } else { Flow::Exhausted }
    }
}
