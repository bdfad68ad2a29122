//! The shortest proof of each conclusion, counting inner chains.

use super::proof::{Branches, Proof};
use crate::logic::deduction::{Deduction, Link};
use crate::logic::graph::Id;
use crate::util::sort_by_key;

/// A proof and its length in nodes, including those of its inner chains.
#[derive(Clone, Copy)]
pub(super) struct Measured {
    pub proof: Proof,
    pub nodes: usize,
    rank: (u8, Id),
}

impl Measured {
    /// The step that it makes, with the `chains` that are to be shown.
    pub fn step(&self, branches: &Branches, chains: Vec<Vec<Link>>) -> Deduction {
        let Measured { proof, nodes, .. } = *self;
        let conclusion = branches.graph.link(proof.settled, proof.is_on, Vec::new());
        Deduction::by_chains(branches.technique(proof), nodes, proof.argument(branches.graph), chains, conclusion)
    }

    /// The sort key: fewer nodes first, then the rank, and then placements before removals.
    fn order(&self) -> (usize, (u8, Id), bool) {
        (self.nodes, self.rank, !self.proof.is_on)
    }
}

/// The shortest proof for each candidate that the branches turn on or off, in the scale's order.
pub(super) fn shortest_proofs(branches: &Branches) -> Vec<Measured> {
    let mut shortest: Vec<[Option<Measured>; 2]> = vec![[None; 2]; branches.graph.candidates.len()];
    branches.for_each_proof(|proof| {
        let best = &mut shortest[usize::from(proof.settled)][usize::from(proof.is_on)];
        let most_nodes = best.map_or(usize::MAX, |best| best.nodes);
        if branches.least_nodes(proof) > most_nodes {
            return;
        }
        let own_nodes = branches.nodes(proof);
        if own_nodes > most_nodes {
            return;
        }
        let nodes = own_nodes + branches.inner_nodes(proof);
        let measured = Measured { proof, nodes, rank: proof.rank(branches.graph) };
        if best.is_none_or(|best| measured.order() < best.order()) {
            *best = Some(measured);
        }
    });
    let mut proofs: Vec<Measured> = shortest.into_iter().flatten().flatten().collect();
    sort_by_key(&mut proofs, Measured::order);
    proofs
}
