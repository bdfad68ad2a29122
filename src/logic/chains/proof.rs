//! Chains that come several at a time: two that contradict each other, or one for each case, which all agree.

use super::branch::{Branch, Fact};
use super::follower::Follower;
use crate::logic::deduction::{Argument, Link};
use crate::logic::graph::{Graph, Id};
use crate::logic::scale::Technique::{self, CellChains, Nishio, RegionChains};

/// The branches of a board: what follows if each candidate is off, and if it is on.
pub(super) struct Branches<'a> {
    pub graph: &'a Graph,
    technique: Technique,
    branches: Vec<[Branch; 2]>,
}

/// Some branches that settle a candidate between them.
#[derive(Clone, Copy)]
pub(super) struct Proof {
    pub cases: Cases,
    /// The candidate that it settles, and whether that is on.
    pub settled: Id,
    pub is_on: bool,
}

/// The assumptions of a proof.
#[derive(Clone, Copy)]
pub(super) enum Cases {
    /// The opposite of the conclusion, which leads to a contradiction.
    Opposite,
    /// That a candidate is on, and that it is off.
    EitherWay(Id),
    /// That each member of a group is on.
    Group(Id),
}

impl<'a> Branches<'a> {
    /// Follows each assumption, that a candidate is on or that it is off, for which `is_needed` is true. The other
    /// branches stay empty.
    pub fn follow(follower: &mut Follower<'a>, is_needed: impl Fn(Id, bool) -> bool) -> Branches<'a> {
        let graph = follower.graph;
        let unfollowed = graph.ids().map(|_| Default::default()).collect();
        let mut branches = Branches { graph, technique: follower.technique, branches: unfollowed };
        branches.follow_more(follower, is_needed);
        branches
    }

    /// Also follows the assumptions for which `is_needed` is true, and keeps the other branches as they are.
    pub fn follow_more(&mut self, follower: &mut Follower<'a>, is_needed: impl Fn(Id, bool) -> bool) {
        for (id, both) in (0..).zip(&mut self.branches) {
            for is_on in [false, true].into_iter().filter(|&is_on| is_needed(id, is_on)) {
                both[usize::from(is_on)] = follower.follow(id, is_on);
            }
        }
    }

    fn of(&self, id: Id, is_on: bool) -> &Branch {
        &self.branches[usize::from(id)][usize::from(is_on)]
    }

    /// Calls `visit` with every proof that the branches hold.
    pub fn for_each_proof(&self, mut visit: impl FnMut(Proof)) {
        let graph = self.graph;
        for id in graph.ids() {
            for assumed in [true, false] {
                if self.of(id, assumed).contradiction.is_some() {
                    visit(Proof { cases: Cases::Opposite, settled: id, is_on: !assumed });
                }
            }
            if self.technique > RegionChains && graph.is_in_wide_cell(id) {
                let first = self.of(id, graph.candidate(id).is_true);
                agree(first, &[self.of(id, true), self.of(id, false)], Cases::EitherWay(id), &mut visit);
            }
        }
        if self.technique == Nishio {
            return;
        }
        let mut cases = Vec::new();
        for (index, group) in (0..).zip(&graph.groups) {
            let members = group.members();
            // The rating scale starts static chains, which are cell and region chains, only from a group whose first
            // cell has more than two candidates.
            if self.technique != CellChains || graph.is_in_wide_cell(members[0]) {
                cases.clear();
                cases.extend(members.iter().map(|&id| self.of(id, true)));
                let first = self.of(group.true_member.unwrap_or(members[0]), true);
                agree(first, &cases, Cases::Group(index), &mut visit);
            }
        }
    }

    /// Where each chain of a proof ends: in which branch, at which candidate, and with what fact about it.
    pub fn ends(&self, proof: Proof) -> impl Iterator<Item = (&Branch, Id, Fact)> + Clone {
        let count = if let Cases::Group(group) = proof.cases { self.graph.group(group).members().len() } else { 2 };
        (0..count).map(move |index| {
            let branch = match proof.cases {
                Cases::Opposite => self.of(proof.settled, !proof.is_on),
                Cases::EitherWay(id) => self.of(id, index == 0),
                Cases::Group(group) => self.of(self.graph.group(group).members()[index], true),
            };
            match branch.contradiction.filter(|_| matches!(proof.cases, Cases::Opposite)) {
                Some((id, fact)) => (branch, id, if index == 0 { branch.fact(id) } else { fact }),
                None => (branch, proof.settled, branch.fact(proof.settled)),
            }
        })
    }

    /// A quick lower bound on [`nodes`](Branches::nodes).
    pub fn least_nodes(&self, proof: Proof) -> usize {
        self.ends(proof).map(|(_, _, fact)| usize::from(fact.depth)).sum()
    }

    /// The nodes of a proof's own chains.
    pub fn nodes(&self, proof: Proof) -> usize {
        self.ends(proof).map(|(branch, id, fact)| branch.size(self.graph, id, fact)).sum()
    }

    /// The nodes of the distinct inner chains that a proof uses.
    pub fn inner_nodes(&self, proof: Proof) -> usize {
        let mut inner_chains = Vec::new();
        for (branch, id, fact) in self.ends(proof).filter(|(branch, ..)| !branch.used.is_empty()) {
            let inferences =
                branch.nodes(self.graph, id, fact).into_iter().filter_map(|(_, fact)| branch.inference(fact));
            inner_chains.extend(inferences.map(|inference| (inference.fingerprint, inference.nodes)));
        }
        inner_chains.sort_unstable();
        inner_chains.dedup();
        inner_chains.iter().map(|&(_, nodes)| nodes).sum()
    }

    pub fn chains(&self, proof: Proof) -> Vec<Vec<Link>> {
        self.ends(proof).map(|(branch, id, fact)| branch.chain(self.graph, id, fact)).collect()
    }

    /// The technique of a proof. Static chains are named by the kind of their group.
    pub fn technique(&self, proof: Proof) -> Technique {
        let is_region = matches!(proof.argument(self.graph), Argument::EveryPlace(_));
        if self.technique == CellChains && is_region { RegionChains } else { self.technique }
    }
}

/// Visits a proof for each fact that all `branches` agree on, in the order in which `first`, which is one of them,
/// learnt the facts. Visits nothing if any of them was not followed.
#[inline(always)]
fn agree(first: &Branch, branches: &[&Branch], cases: Cases, visit: &mut impl FnMut(Proof)) {
    if branches.iter().any(|branch| branch.order.is_empty()) {
        return;
    }
    for &settled in &first.order {
        let is_on = first.fact(settled).is_on();
        if branches.iter().all(|branch| branch.facts[usize::from(settled)].says(is_on)) {
            visit(Proof { cases, settled, is_on });
        }
    }
}

impl Proof {
    pub fn argument(self, graph: &Graph) -> Argument {
        match self.cases {
            Cases::Opposite => Argument::Contradiction,
            Cases::EitherWay(_) => Argument::EitherWay,
            Cases::Group(group) => graph.group(group).unit.map_or(Argument::EveryDigit, Argument::EveryPlace),
        }
    }

    /// Whether one of its chains starts by assuming that `id` is on, or that it is off.
    pub fn assumes(self, graph: &Graph, id: Id, is_on: bool) -> bool {
        match self.cases {
            Cases::Opposite => id == self.settled && is_on != self.is_on,
            Cases::EitherWay(start) => id == start,
            Cases::Group(group) => is_on && graph.candidate(id).groups.contains(&group),
        }
    }

    /// The scale's order among proofs of equal length: by their argument, and then by where they start.
    pub fn rank(self, graph: &Graph) -> (u8, Id) {
        match self.cases {
            Cases::EitherWay(id) => (0, id),
            Cases::Group(group) => (1 + u8::from(graph.group(group).unit.is_some()), graph.group(group).members()[0]),
            Cases::Opposite => (3, self.settled),
        }
    }
}
