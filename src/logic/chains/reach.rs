//! What static chains can prove on a board, before any chain is traced.
//!
//! Most boards have no such chain at all, and this tells so quickly. Each candidate has a bit, which stands for the
//! assumption that it is on, and all the assumptions are followed together:
//!
//! ```text
//! on[c] = the bit of c
//! repeat until nothing changes
//!     for each strong link, from a to b
//!         on[b] |= the assumptions that turn a rival of a on
//! ```

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u64x4};

use crate::logic::graph::{Graph, Id};

/// A set of assumptions.
type BranchLanes<S> = u64x4<S>;
/// The assumptions that are followed at a time.
const LANES: usize = 256;

/// Entry `i` is the set that has only lane `i`. The last entry is the empty set.
static ONLY: [[u64; 4]; LANES + 1] = {
    let mut sets = [[0; 4]; LANES + 1];
    let mut lane = 0;
    while lane < LANES {
        sets[lane][lane / 64] = 1 << (lane % 64);
        lane += 1;
    }
    sets
};

#[derive(Default)]
pub(super) struct Reach {
    /// The candidates that would turn themselves off. Each has a forcing chain.
    pub self_denying: Vec<Id>,
    /// The groups all of whose members would turn off the same candidate. It is complete only if `self_denying` is
    /// empty.
    pub agreeing: Vec<Id>,
}

impl Reach {
    pub fn new(level: Level, graph: &Graph) -> Reach {
        let mut reach = Reach::default();
        for first in (0..graph.candidates.len()).step_by(LANES) {
            dispatch!(level, simd => reach.add_assumptions(simd, graph, first));
        }
        reach
    }

    /// Whether a candidate is one of the cases of some cell or region forcing chains.
    pub fn is_case(&self, graph: &Graph, id: Id) -> bool {
        graph.candidate(id).groups.iter().any(|group| self.agreeing.contains(group))
    }

    /// Follows the assumptions from candidate `first` on, as many as there are lanes.
    #[inline(always)]
    fn add_assumptions<S: Simd>(&mut self, simd: S, graph: &Graph, first: usize) {
        let none = BranchLanes::splat(simd, 0);
        let mut search =
            ReachSearch { graph, on: vec![none; graph.candidates.len()], groups: vec![[none; 2]; graph.groups.len()] };
        for id in graph.ids() {
            search.turn_on(id, lane_of(simd, id, first));
        }
        search.cross_strong_links(none);

        let mut off = Vec::with_capacity(graph.candidates.len());
        for id in graph.ids() {
            let lanes = search.off(id);
            off.push(lanes);
            if !is_empty(lanes & lane_of(simd, id, first)) {
                self.self_denying.push(id);
            }
        }
        if !self.self_denying.is_empty() {
            return;
        }
        // A static chain also holds backwards. So if an assumption turns off every member of a group, then every member
        // turns off the assumed candidate.
        for (index, group) in (0..).zip(&graph.groups) {
            let mut emptying = !none;
            for &id in group.members() {
                emptying &= off[usize::from(id)];
            }
            if !is_empty(emptying) {
                self.agreeing.push(index);
            }
        }
    }
}

/// The set that has only the assumption that `id` is on. It is empty unless `id` is among the lanes from `first` on.
#[inline(always)]
fn lane_of<S: Simd>(simd: S, id: Id, first: usize) -> BranchLanes<S> {
    BranchLanes::simd_from(simd, ONLY[usize::from(id).wrapping_sub(first).min(LANES)])
}

#[inline(always)]
fn is_empty<S: Simd>(lanes: BranchLanes<S>) -> bool {
    lanes.simd_eq(0).all_true()
}

struct ReachSearch<'a, S: Simd> {
    graph: &'a Graph,
    /// For each candidate, the assumptions that turn it on.
    on: Vec<BranchLanes<S>>,
    /// For each group, the assumptions that turn a member on, and those that turn two on.
    groups: Vec<[BranchLanes<S>; 2]>,
}

impl<S: Simd> ReachSearch<'_, S> {
    /// Turns on the partners of all that is off, until nothing changes.
    #[inline(always)]
    fn cross_strong_links(&mut self, none: BranchLanes<S>) {
        let links = self.graph.strong_links();
        loop {
            let mut changed = none;
            for &[a, b] in &links {
                changed |= self.turn_on(b, self.off(a));
                changed |= self.turn_on(a, self.off(b));
            }
            if is_empty(changed) {
                return;
            }
        }
    }

    /// Turns `id` on under the assumptions in `lanes`. Returns those under which it was not on before.
    #[inline(always)]
    fn turn_on(&mut self, id: Id, lanes: BranchLanes<S>) -> BranchLanes<S> {
        let fresh = lanes & !self.on[usize::from(id)];
        self.on[usize::from(id)] |= fresh;
        for group in self.graph.candidate(id).groups {
            let [once, twice] = self.groups[usize::from(group)];
            self.groups[usize::from(group)] = [once | fresh, twice | (once & fresh)];
        }
        fresh
    }

    /// The assumptions that turn on a rival of `id`.
    #[inline(always)]
    fn off(&self, id: Id) -> BranchLanes<S> {
        let [a, b, c, d] = self.graph.candidate(id).groups;
        let a = self.groups[usize::from(a)];
        let b = self.groups[usize::from(b)];
        let c = self.groups[usize::from(c)];
        let d = self.groups[usize::from(d)];
        let once = a[0] | b[0] | c[0] | d[0];
        let twice = a[1] | b[1] | c[1] | d[1];
        twice | (once & !self.on[usize::from(id)])
    }
}
