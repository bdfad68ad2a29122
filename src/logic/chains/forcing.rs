//! Nishio, cell and region forcing chains, and dynamic chains that are not nested.

use super::findings::{Findings, Want};
use super::follower::Follower;
use super::inference::Rules;
use super::inner::Patterns;
use super::proof::Branches;
use super::reach::Reach;
use crate::logic::deduction::Deduction;
use crate::logic::scale::Technique::{self, CellChains, DynamicChainsPlus, Nishio};
use crate::logic::view::View;

/// The steps of `technique` that `want` asks for, easiest first.
pub(in crate::logic) fn forcing(view: &View, technique: Technique, want: Want) -> Vec<Deduction> {
    let graph = view.graph();
    // Unless a forcing chain is left, which is rare by now, this tells which branches static chains need.
    let reach = (technique == CellChains).then(|| Reach::new(view.board.level, graph));
    let reach = reach.filter(|reach| reach.self_denying.is_empty());
    if reach.as_ref().is_some_and(|reach| reach.agreeing.is_empty()) {
        return Vec::new();
    }
    let rules = (technique == DynamicChainsPlus).then_some(&Patterns as &dyn Rules);
    // Only a false assumption can lead to a contradiction, which is all that Nishio looks for.
    let is_needed = |id, is_on| match technique {
        Nishio => is_on != graph.candidate(id).is_true,
        CellChains => is_on && reach.as_ref().is_none_or(|reach| reach.is_case(graph, id)),
        _ => is_on || graph.candidate(id).is_true || graph.is_in_wide_cell(id),
    };
    let branches = Branches::follow(&mut Follower::new(view.board, graph, technique, rules), is_needed);
    let mut findings = Findings::new(graph, want);
    branches.for_each_proof(|proof| {
        let technique = branches.technique(proof);
        if findings.wants_for(proof.settled, technique, branches.least_nodes(proof)) {
            let argument = proof.argument(graph);
            findings.add(&[proof.settled], technique, branches.nodes(proof), argument, || branches.chains(proof));
        }
    });
    findings.finish()
}
