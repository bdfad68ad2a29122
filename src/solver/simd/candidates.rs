//! The search of one hard puzzle of candidates, which fills all the lanes with nodes of its own tree.
//!
//! ```text
//! a stack holds the unfinished nodes in depth-first order, with the earliest on top
//! until it is empty:
//!     give each lane a node from the top, and run a round
//!     put the nodes back in the same order: a dead one is dropped, and a stalled one becomes its two halves
//!     take the solved nodes off the top, and record them
//! ```
//!
//! A solution or a guess counts only once every node before it is finished. So the result is that of a plain
//! depth-first search, however many lanes there are.

use std::mem::take;

use super::allowed::Given;
use super::convert::{nodes_to_solutions, unpack};
use super::node::{GUESS_SHIFT, Node, band_to_split, split};
use super::plane::Plane;
use super::sweep::{Round, Sweeper, Verdict};
use super::transpose::BitMatrix;
use crate::puzzle::{Grid, Mask};
use crate::solver::report::{Flow, Goal, Progress};

/// The node in which every digit has every route.
const ROOT: Node = [(1 << 54) - 1; 6];

/// Adds the solutions and the guesses of a puzzle of `candidates` to `progress`. If the budget runs out, it adds only
/// the guesses, and returns `Restart`.
#[inline(always)]
pub(super) fn search<V: Plane>(simd: V::Simd, candidates: &[Mask; 81], goal: Goal, progress: &mut Progress) -> Flow {
    let given = Given::boxes(candidates);
    let mut nodes = BitMatrix::<V>::new(simd);
    let mut sweeper = Sweeper::new(simd);
    let mut stack = Stack::new();
    let solutions_before = progress.report.solutions;
    let mut gives_up_at = progress.report.guesses + goal.budgets.candidates;
    while !stack.pending.is_empty() {
        stack.deal(&mut nodes);
        nodes.transpose();
        let verdict = sweeper.round(&mut nodes, &given, Round::Usual);
        nodes.transpose();
        stack.put_back(&nodes, &verdict);
        loop {
            for _ in 0..take(stack.guesses_before_top()) {
                if progress.report.guesses >= gives_up_at {
                    progress.report.solutions = solutions_before;
                    return Flow::Restart;
                }
                if !progress.report.may_guess(goal) {
                    return Flow::Stop;
                }
            }
            let Some(solved) = stack.pending.pop_if(|top| top.is_solved) else { break };
            if goal.wants_solution && progress.first.is_none() {
                progress.first = Some(solution::<V>(simd, &solved.node));
            }
            progress.report.solutions += 1;
            if progress.report.solutions >= goal.limit {
                return Flow::Stop;
            }
            gives_up_at = progress.report.guesses + goal.budgets.candidates;
        }
    }
    Flow::Exhausted
}

struct Pending {
    node: Node,
    /// The guesses that a depth-first search makes on its way here from the pending node before this one.
    guesses: u64,
    is_solved: bool,
}

struct Stack {
    /// The nodes in depth-first order, with the earliest at the end.
    pending: Vec<Pending>,
    /// The guesses that a depth-first search makes after the last pending node.
    last_guesses: u64,
    /// The `guesses` of the node in each busy lane.
    in_lanes: Vec<u64>,
}

impl Stack {
    fn new() -> Stack {
        let root = Pending { node: ROOT, guesses: 0, is_solved: false };
        Stack { pending: vec![root], last_guesses: 0, in_lanes: Vec::new() }
    }

    /// Moves as many nodes as fit from the top into the lanes. The top node gets the last busy lane.
    #[inline(always)]
    fn deal<V: Plane>(&mut self, nodes: &mut BitMatrix<V>) {
        let first_dealt = self.pending.len().saturating_sub(V::LANES);
        self.in_lanes.clear();
        for (lane, pending) in self.pending.drain(first_dealt..).enumerate() {
            nodes.set_lane(lane, &pending.node);
            self.in_lanes.push(pending.guesses);
        }
    }

    /// Pushes what a round has left of each dealt node. `nodes` must be by lane.
    #[inline(always)]
    fn put_back<V: Plane>(&mut self, nodes: &BitMatrix<V>, verdict: &Verdict<V>) {
        for lane in 0..self.in_lanes.len() {
            let guesses = self.in_lanes[lane];
            if !verdict.alive.has(lane) {
                *self.guesses_before_top() += guesses;
                continue;
            }
            let node = nodes.lane(lane);
            if verdict.stalled.has(lane) {
                let (band, guess) = best_guess(&node);
                let [mut first, mut second] = [node; 2];
                [first[band], second[band]] = split(node[band], guess);
                self.pending.push(Pending { node: second, guesses: 0, is_solved: false });
                self.pending.push(Pending { node: first, guesses: guesses + 1, is_solved: false });
            } else {
                self.pending.push(Pending { node, guesses, is_solved: !verdict.has_blanks.has(lane) });
            }
        }
    }

    /// The guesses that come before the top node, or before the end of the search if the stack is empty.
    #[inline(always)]
    fn guesses_before_top(&mut self) -> &mut u64 {
        self.pending.last_mut().map_or(&mut self.last_guesses, |top| &mut top.guesses)
    }
}

/// The band of a stalled node's guess, and a word with that guess in its spare bits.
///
/// With few clues, the top of the tree has no digit with only two routes, and the scores say little. There, the guess
/// is the digit with the fewest routes in the band with the fewest.
#[inline(always)]
fn best_guess(node: &Node) -> (usize, u64) {
    let routes = |band: usize, shift: u64| (node[band] >> shift & 0o77).count_ones();
    let scored = band_to_split(node[0]);
    if routes(scored, node[0] >> GUESS_SHIFT) == 2 {
        return (scored, node[0]);
    }
    let size = |band: usize| (node[band] & ROOT[band]).count_ones();
    let band = (0..6).filter(|&band| size(band) > 9).min_by_key(|&band| size(band)).unwrap_or(scored);
    let shifts = (0..9).map(|digit| 6 * digit).filter(|&shift| routes(band, shift) > 1);
    (band, shifts.min_by_key(|&shift| routes(band, shift)).unwrap_or(0) << GUESS_SHIFT)
}

/// The grid of a solved node.
#[cold]
fn solution<V: Plane>(simd: V::Simd, solved: &Node) -> Grid {
    let mut nodes = BitMatrix::<V>::new(simd);
    let mut solutions = BitMatrix::new(simd);
    nodes.set_lane(0, solved);
    nodes.transpose();
    nodes_to_solutions(&nodes, &mut solutions);
    unpack(solutions.lane(0))
}
