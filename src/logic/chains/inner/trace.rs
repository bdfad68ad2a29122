//! The easiest forcing chain or cycle that settles a candidate inside a branch, by a breadth-first search from it.

use crate::logic::chains::inference::{Inference, Premises, fingerprint};
use crate::logic::deduction::{Argument, Deduction};
use crate::logic::graph::{Graph, Id};
use crate::logic::scale::Rating;
use crate::logic::scale::Technique::{self, BivalueCycle, MixedChain, MixedCycle, OneDigitChain, OneDigitCycle};
use crate::puzzle::{Cell, Digit};

/// The links that one kind of chain may use. Each range indexes a candidate's groups: 0 is its cell, and 1 to 3 are its
/// units.
struct Kind {
    /// From a candidate that is on to its rivals.
    weak: std::ops::Range<usize>,
    /// From a candidate that is off to its partners.
    strong: std::ops::Range<usize>,
    cycle: Technique,
    /// A forcing chain through bivalue cells counts as mixed.
    chain: Option<Technique>,
}

const KINDS: [Kind; 3] = [
    Kind { weak: 1..4, strong: 1..4, cycle: OneDigitCycle, chain: Some(OneDigitChain) },
    Kind { weak: 0..4, strong: 0..1, cycle: BivalueCycle, chain: None },
    Kind { weak: 0..4, strong: 0..4, cycle: MixedCycle, chain: Some(MixedChain) },
];

#[derive(Clone, Copy)]
struct TraceNode {
    id: Id,
    is_on: bool,
    /// The index of the node that it follows from, and the group that the two share.
    parent: u16,
    group: Id,
}

/// A chain from an assumption to its opposite.
pub(super) struct Refutation {
    technique: Technique,
    /// The nodes, from the conclusion back to the assumption.
    path: Vec<TraceNode>,
    /// Whether its nodes, without the two ends, close a cycle. The scale rates that lower.
    is_cycle: bool,
}

pub(super) struct Tracer<'a> {
    graph: &'a Graph,
    queue: Vec<TraceNode>,
    /// Whether each candidate has been reached as off, and as on.
    is_reached: Vec<[bool; 2]>,
}

impl<'a> Tracer<'a> {
    pub fn new(graph: &'a Graph) -> Tracer<'a> {
        Tracer { graph, queue: Vec::with_capacity(256), is_reached: vec![[false; 2]; graph.candidates.len()] }
    }

    /// The easiest chain that refutes the assumption that `start` is on, or that it is off.
    pub fn refute(&mut self, start: Id, is_on: bool) -> Option<Refutation> {
        let mut easiest: Option<Refutation> = None;
        for kind in KINDS.iter().filter(|kind| is_on || kind.chain.is_some()) {
            if easiest.as_ref().is_some_and(|trace| trace.difficulty().0 < kind.cycle.rating()) {
                break;
            }
            self.search(TraceNode { id: start, is_on, parent: 0, group: 0 }, kind, &mut easiest);
        }
        easiest
    }

    /// Searches breadth first from `start`, and stops after the first layer that closes a chain of this `kind`.
    /// Afterwards `easiest` is the easiest of what it was and the chains that were found.
    fn search(&mut self, start: TraceNode, kind: &Kind, easiest: &mut Option<Refutation>) {
        self.is_reached.fill([false; 2]);
        self.is_reached[usize::from(start.id)][usize::from(start.is_on)] = true;
        self.queue.clear();
        self.queue.push(start);
        let mut layer = 0..1;
        let mut has_closed = false;
        while !layer.is_empty() && !has_closed {
            for parent in layer.clone() {
                let TraceNode { id, is_on, .. } = self.queue[parent];
                let usable = if is_on { kind.weak.clone() } else { kind.strong.clone() };
                for &group in &self.graph.candidate(id).groups[usable] {
                    let members = self.graph.group(group).members();
                    if !is_on && members.len() != 2 {
                        continue;
                    }
                    for &other in members.iter().filter(|&&other| other != id) {
                        let node = TraceNode { id: other, is_on: !is_on, parent: parent as u16, group };
                        if other == start.id && node.is_on != start.is_on {
                            has_closed |= self.close(node, kind, easiest);
                            continue;
                        }
                        let is_reached = &mut self.is_reached[usize::from(other)][usize::from(node.is_on)];
                        if !*is_reached {
                            *is_reached = true;
                            self.queue.push(node);
                        }
                    }
                }
            }
            layer = layer.end..self.queue.len();
        }
    }

    /// Keeps the chain that ends in `last` if it is the easiest yet. Returns false if it does not count for this
    /// `kind`, because it is no cycle and the kind has only cycles.
    fn close(&self, last: TraceNode, kind: &Kind, easiest: &mut Option<Refutation>) -> bool {
        let mut path = Vec::with_capacity(16);
        path.push(last);
        let mut index = last.parent;
        while index != 0 {
            path.push(self.queue[usize::from(index)]);
            index = self.queue[usize::from(index)].parent;
        }
        path.push(self.queue[0]);
        let is_cycle = closes_cycle(self.graph, &path);
        let Some(technique) = (if is_cycle { Some(kind.cycle) } else { kind.chain }) else { return false };
        let trace = Refutation { technique, path, is_cycle };
        if easiest.as_ref().is_none_or(|easiest| trace.difficulty() < easiest.difficulty()) {
            *easiest = Some(trace);
        }
        true
    }
}

/// Whether the chain leaves and reaches its victim through two places of the victim's digit that see each other.
fn closes_cycle(graph: &Graph, path: &[TraceNode]) -> bool {
    let [victim, inside @ .., _] = path else { return false };
    let [last, _, _, .., first] = inside else { return false };
    let removed = graph.candidate(victim.id);
    let [first, last] = [first, last].map(|node| graph.candidate(node.id));
    !victim.is_on
        && first.digit == removed.digit
        && last.digit == removed.digit
        && first.cell.peers().has(last.cell)
        && inside.iter().all(|node| graph.candidate(node.id).cell != removed.cell)
}

impl Refutation {
    /// The nodes that the scale counts.
    fn counted(&self) -> &[TraceNode] {
        if self.is_cycle { &self.path[1..self.path.len() - 1] } else { &self.path }
    }

    /// The scale's order among chains.
    pub fn difficulty(&self) -> (Rating, usize, Technique) {
        let nodes = self.counted().len();
        (self.technique.rating_for(nodes), nodes, self.technique)
    }

    /// The candidate that it settles, and whether that is on.
    pub fn conclusion(&self) -> (Id, bool) {
        (self.path[0].id, self.path[0].is_on)
    }

    /// The chain as an inference that removes `victims`. With `explains`, the inference carries the chain in full.
    pub fn inference(&self, graph: &Graph, victims: Vec<(Cell, Digit)>, explains: bool) -> Inference {
        let mut premises = Premises::NONE;
        let counted = self.counted();
        // Only the strong links depend on what the branch has turned off.
        for node in counted[..counted.len() - 1].iter().filter(|node| node.is_on) {
            premises.add_group(graph, node.id, node.group);
        }
        let shares = counted.iter().map(|node| fingerprint(graph, node.id, node.is_on && !self.is_cycle));
        let fingerprint = shares.fold(0, u64::wrapping_add);
        let step = explains.then(|| Box::new(self.step(graph)));
        Inference { technique: self.technique, victims, premises, nodes: counted.len(), fingerprint, step }
    }

    fn step(&self, graph: &Graph) -> Deduction {
        let link =
            |(index, node): (usize, &TraceNode)| graph.link(node.id, node.is_on, Vec::from_iter(index.checked_sub(1)));
        let chain = self.path.iter().rev().enumerate().map(link).collect();
        let (id, is_on) = self.conclusion();
        Deduction::by_chains(
            self.technique,
            self.counted().len(),
            Argument::SelfDenial,
            vec![chain],
            graph.link(id, is_on, Vec::new()),
        )
    }
}
