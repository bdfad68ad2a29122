//! Cycles and forcing chains, all at once.
//!
//! Such a chain says that one of its two ends is true, so it can be found from the end that is: suppose that end off,
//! and spread outwards. Each true candidate gets a bit, and all their searches advance together, a layer at a time.
//!
//! ```text
//! lane  0            1                2        3          bit i of a lane: "this follows, by such links,
//!       one digit    bivalue cells    mixed    unused                       if the i-th true candidate is off"
//! ```
//!
//! A layer crosses a *strong* link, from one member of a group of two that is off to the other, which is then on, and
//! from there to all of that one's rivals, which are off.
//!
//! ```text
//! off = each start, for its own bit
//! repeat, until nothing new comes on in a lane whose chains are still wanted
//!     turn on the partners of all that is off
//!         if a start comes on for its own bit, a forcing chain places it
//!         if a start's rival in a unit comes on for that start's bit, the path closes a cycle
//!     turn off the rivals of all that is on
//!         if a start's rival goes off for that start's bit, a forcing chain removes the rival
//! ```

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u64x4};

use super::findings::{Findings, Want};
use crate::logic::deduction::{Argument, Deduction, Link};
use crate::logic::graph::{Graph, Id};
use crate::logic::scale::Technique;
use crate::logic::view::View;
use crate::puzzle::{CellSet, ones};
use crate::util::vector::kernel;

const ONE_DIGIT: usize = 0;
/// The technique of a cycle in each lane.
const CYCLES: [Technique; 3] = [Technique::OneDigitCycle, Technique::BivalueCycle, Technique::MixedCycle];
/// The technique of a forcing chain in each lane. One through bivalue cells counts as mixed.
const CHAINS: [Option<Technique>; 3] = [Some(Technique::OneDigitChain), None, Some(Technique::MixedChain)];

/// The lanes that may use a link within a cell, and those that may use a strong link within a unit.
const IN_CELL: [u64; 4] = [0, !0, !0, 0];
const STRONG_IN_UNIT: [u64; 4] = [!0, 0, !0, 0];

/// The cycles and forcing chains that `want` asks for, easiest first.
pub(in crate::logic) fn simple(view: &View, want: Want) -> Vec<Deduction> {
    let graph = view.graph();
    let mut findings = Findings::new(graph, want);
    let starts: Vec<Id> = graph.ids().filter(|&id| graph.candidate(id).is_true).collect();
    // One search takes 64 starts. Only a puzzle that is given as candidates can have more blanks than that.
    for starts in starts.chunks(64) {
        dispatch!(view.board.level, simd => ChainSearch::new(simd, graph, starts).run(&mut findings));
    }
    findings.finish()
}

struct ChainSearch<'a, S: Simd> {
    simd: S,
    graph: &'a Graph,
    /// The true candidate of each bit.
    starts: &'a [Id],
    nodes: Vec<ChainNode>,
    /// The candidates that have a strong link.
    linked: Vec<Id>,
    /// For each candidate, the starts that turn it on.
    on: Vec<u64x4<S>>,
    /// For each candidate, the starts that turn it off. One extra entry stays empty, and stands for a missing partner.
    off: Vec<u64x4<S>>,
    /// For each group, the starts that turn a member on, and those that turn two on.
    groups: Vec<[u64x4<S>; 2]>,
    /// What came on in each layer, for each candidate.
    layers: Vec<Vec<u64x4<S>>>,
}

#[derive(Clone)]
struct ChainNode {
    /// The other member of each of its groups that has only two.
    partners: [Id; 4],
    /// For each lane, the starts that close a chain or a useful cycle if they turn it on.
    closing: [u64; 4],
    /// The starts that are its rivals.
    rivals: u64,
}

impl<'a, S: Simd> ChainSearch<'a, S> {
    fn new(simd: S, graph: &'a Graph, starts: &'a [Id]) -> ChainSearch<'a, S> {
        let count = graph.candidates.len();
        let none = u64x4::splat(simd, 0);
        let mut off = vec![none; count + 1];
        let mut nodes = Vec::with_capacity(count);
        for (bit, &start) in starts.iter().enumerate() {
            off[usize::from(start)] = u64x4::splat(simd, 1 << bit);
        }
        for (id, candidate) in (0..).zip(&graph.candidates) {
            let mut node = ChainNode { partners: [count as Id; 4], closing: off[usize::from(id)].into(), rivals: 0 };
            for (slot, group) in candidate.groups.into_iter().enumerate() {
                let members = graph.group(group).members();
                let start = graph.group(group).true_member.map_or(0, |id| off[usize::from(id)][0]);
                let is_strong = members.len() == 2;
                node.partners[slot] = if is_strong { members[0] ^ members[1] ^ id } else { count as Id };
                // A rival in a unit closes a cycle, unless the lane can use their link as a strong one. That link would
                // only lead straight back to the start.
                for lane in 0..3 {
                    node.closing[lane] |= if slot == 0 {
                        0
                    } else if is_strong {
                        start & !STRONG_IN_UNIT[lane]
                    } else {
                        start
                    };
                }
                node.rivals |= if candidate.is_true { 0 } else { start };
            }
            nodes.push(node);
        }
        let linked = graph.ids().filter(|&id| nodes[usize::from(id)].partners != [count as Id; 4]).collect();
        let on = vec![none; count];
        let groups = vec![[none; 2]; graph.groups.len()];
        ChainSearch { simd, graph, starts, nodes, linked, on, off, groups, layers: Vec::new() }
    }

    /// Adds layers until nothing new comes on, and reports each chain and cycle to `findings` as it closes.
    fn run(mut self, findings: &mut Findings) {
        loop {
            let nodes = 2 * self.layers.len() + 2;
            let is_wanted = |lane: usize| lane < 3 && findings.wants(CYCLES[lane], nodes);
            let wanted = u64x4::simd_from(self.simd, std::array::from_fn(|lane| if is_wanted(lane) { !0 } else { 0 }));
            let Some(closed) = self.turn_on(wanted) else { return };
            closed.into_iter().for_each(|id| self.close(id, findings));
            self.turn_off().into_iter().for_each(|(id, starts)| self.eliminate(id, starts, findings));
        }
    }

    /// Adds a layer, by crossing the strong links in the `wanted` lanes. Returns the candidates that close a chain or a
    /// cycle, or `None` if nothing has come on.
    fn turn_on(&mut self, wanted: u64x4<S>) -> Option<Vec<Id>> {
        kernel!(self.simd, {
            let [none, in_cell, in_unit] =
                [[0; 4], IN_CELL, STRONG_IN_UNIT].map(|lanes| u64x4::simd_from(self.simd, lanes));
            let mut layer = vec![none; self.nodes.len()];
            let mut closed = Vec::new();
            let mut any = none;
            for &id in &self.linked {
                let index = usize::from(id);
                let ChainNode { partners: [a, b, c, d], closing, .. } = self.nodes[index];
                let through_units = self.off[usize::from(b)] | self.off[usize::from(c)] | self.off[usize::from(d)];
                let fresh =
                    ((self.off[usize::from(a)] & in_cell) | (through_units & in_unit)) & wanted & !self.on[index];
                layer[index] = fresh;
                any |= fresh;
                self.on[index] |= fresh;
                for group in self.graph.candidates[index].groups {
                    let [once, twice] = self.groups[usize::from(group)];
                    self.groups[usize::from(group)] = [once | fresh, twice | (once & fresh)];
                }
                if !(fresh & u64x4::simd_from(self.simd, closing)).simd_eq(0).all_true() {
                    closed.push(id);
                }
            }
            self.layers.push(layer);
            (!any.simd_eq(0).all_true()).then_some(closed)
        })
    }

    /// Turns off the rivals of what is on. Returns the candidates that are now off for a start that is their rival.
    fn turn_off(&mut self) -> Vec<(Id, u64x4<S>)> {
        kernel!(self.simd, {
            let in_cell = u64x4::simd_from(self.simd, IN_CELL);
            let mut eliminated = Vec::new();
            for (index, candidate) in self.graph.candidates.iter().enumerate() {
                let [a, b, c, d] = candidate.groups;
                let [a, b, c, d] = [a, b, c, d].map(usize::from);
                let once = (self.groups[a][0] & in_cell) | self.groups[b][0] | self.groups[c][0] | self.groups[d][0];
                let twice = (self.groups[a][1] & in_cell) | self.groups[b][1] | self.groups[c][1] | self.groups[d][1];
                let fresh = (twice | (once & !self.on[index])) & !self.off[index];
                self.off[index] |= fresh;
                let proving = fresh & self.nodes[index].rivals;
                if !proving.simd_eq(0).all_true() {
                    eliminated.push((index as Id, proving));
                }
            }
            eliminated
        })
    }

    /// Reports what `end` closes by coming on in the last layer: a forcing chain if it is the start itself, or a cycle
    /// if it is the start's rival in a unit.
    fn close(&self, end: Id, findings: &mut Findings) {
        let nodes = 2 * self.layers.len();
        let fresh = self.layers[self.layers.len() - 1][usize::from(end)];
        for lane in 0..3 {
            for bit in ones(fresh[lane] & self.nodes[usize::from(end)].closing[lane]) {
                if self.starts[bit] == end {
                    let chain = || vec![self.links(&self.path(end, lane, bit), false)];
                    CHAINS[lane]
                        .into_iter()
                        .for_each(|technique| findings.add(&[end], technique, nodes, Argument::SelfDenial, chain));
                } else if nodes >= 4 && findings.wants(CYCLES[lane], nodes) {
                    let path = self.path(end, lane, bit);
                    let chain = || vec![self.links(&[&path[..], &path[..1]].concat(), false)];
                    findings.add(&self.victims_of_cycle(&path), CYCLES[lane], nodes, Argument::Cycle, chain);
                }
            }
        }
    }

    /// The candidates outside the cycle's cells that see their digit both on and off in it.
    fn victims_of_cycle(&self, path: &[Id]) -> Vec<Id> {
        let cells: CellSet = path.iter().map(|&id| self.graph.candidate(id).cell).collect();
        let mut seeing_off = [CellSet::EMPTY; 10];
        for candidate in path.iter().step_by(2).map(|&id| self.graph.candidate(id)) {
            seeing_off[usize::from(candidate.digit.get())] |= candidate.cell.peers() - cells;
        }
        let mut victims: Vec<Id> = path[1..].iter().step_by(2).flat_map(|&id| self.graph.rivals(id, true)).collect();
        victims.retain(|&id| {
            seeing_off[usize::from(self.graph.candidate(id).digit.get())].has(self.graph.candidate(id).cell)
        });
        victims.sort_unstable();
        victims.dedup();
        victims
    }

    /// Reports the forcing chains that remove `victim`. It is a rival of each of `starts`, and the last layer has shown
    /// that it is off even if that start is off.
    fn eliminate(&self, victim: Id, starts: u64x4<S>, findings: &mut Findings) {
        let layer = self.layers.len() - 1;
        for (lane, technique) in CHAINS.into_iter().enumerate() {
            if let Some((technique, bit)) = technique.zip(ones(starts[lane]).next()) {
                let chain = || {
                    let path =
                        self.rival_on(victim, layer, lane, bit).map_or(Vec::new(), |end| self.path(end, lane, bit));
                    vec![self.links(&[&[victim], &path[..], &[victim]].concat(), true)]
                };
                findings.add(&[victim], technique, 2 * layer + 4, Argument::SelfDenial, chain);
            }
        }
    }

    /// A rival of `id` that came on in `layer`.
    fn rival_on(&self, id: Id, layer: usize, lane: usize, bit: usize) -> Option<Id> {
        self.graph
            .rivals(id, lane == ONE_DIGIT)
            .find(|&rival| self.layers[layer][usize::from(rival)][lane] >> bit & 1 == 1)
    }

    /// The candidates from a start to `end`, which came on in the last layer. They are off and on by turns.
    fn path(&self, end: Id, lane: usize, bit: usize) -> Vec<Id> {
        let mut path = vec![end];
        for layer in (0..self.layers.len() - 1).rev() {
            let partners = self.nodes[usize::from(path[path.len() - 1])].partners;
            for (slot, partner) in partners.into_iter().enumerate() {
                let kinds = if slot == 0 { IN_CELL } else { STRONG_IN_UNIT };
                let is_usable = usize::from(partner) < self.nodes.len() && kinds[lane] != 0;
                if is_usable && let Some(rival) = self.rival_on(partner, layer, lane, bit) {
                    path.extend([partner, rival]);
                    break;
                }
            }
        }
        path.push(self.starts[bit]);
        path.reverse();
        path
    }

    /// A path as the links of a chain. They are on and off by turns, and each follows from the one before.
    fn links(&self, path: &[Id], starts_on: bool) -> Vec<Link> {
        let link = |(index, &id): (usize, &Id)| {
            self.graph.link(id, starts_on == (index % 2 == 0), Vec::from_iter(index.checked_sub(1)))
        };
        path.iter().enumerate().map(link).collect()
    }
}
