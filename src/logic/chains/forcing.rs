//! Chains that come several at a time: two that contradict each other, or one for each case, which all agree.

use super::branch::{Branch, Fact, Follower};
use super::findings::{Findings, Want};
use super::graph::{Graph, Id};
use crate::logic::deduction::{Argument, Deduction};
use crate::logic::scale::Technique::{self, CellChains, Nishio, RegionChains};
use crate::logic::view::View;

/// Nishio, cell and region forcing chains, or dynamic chains.
pub(in crate::logic) fn forcing(view: &View, technique: Technique, want: Want) -> Vec<Deduction> {
    let (graph, mut follower) = (view.graph(), Follower::new(view, technique));
    let mut search = Search { graph, findings: Findings::new(graph, want) };
    let is_in_wide_cell = |id: Id| graph.group(graph.candidate(id).groups[0]).members().len() > 2;
    let mut if_on = Vec::with_capacity(graph.candidates.len());
    for (id, candidate) in (0..).zip(&graph.candidates) {
        let needs_both = technique > RegionChains && is_in_wide_cell(id);
        let needs_on = technique != Nishio || !candidate.is_true;
        let needs_off = technique != CellChains && (candidate.is_true || needs_both);
        let on = if needs_on { follower.follow(id, true) } else { Branch::default() };
        let off = if needs_off { follower.follow(id, false) } else { Branch::default() };
        let (right, wrong) = if candidate.is_true { (&on, &off) } else { (&off, &on) };
        search.refute(id, wrong, technique);
        if needs_both {
            search.agree(right, &[&on, &off], technique, Argument::EitherWay);
        }
        if_on.push(on);
    }
    let mut cases = Vec::new();
    for group in graph.groups.iter().filter(|_| technique != Nishio) {
        // The scale starts these chains only from a group whose first cell has more than two candidates.
        if technique != CellChains || is_in_wide_cell(group.members()[0]) {
            cases.clear();
            cases.extend(group.members().iter().map(|&id| &if_on[usize::from(id)]));
            let technique = if technique == CellChains && group.unit.is_some() { RegionChains } else { technique };
            let argument = group.unit.map_or(Argument::EveryDigit, Argument::EveryPlace);
            search.agree(&if_on[usize::from(group.true_member)], &cases, technique, argument);
        }
    }
    search.findings.finish()
}

struct Search<'a> {
    graph: &'a Graph,
    findings: Findings<'a>,
}

impl Search<'_> {
    /// Settles `start` if the `wrong` assumption about it has led to a contradiction.
    fn refute(&mut self, start: Id, wrong: &Branch, technique: Technique) {
        if let Some((id, fact)) = wrong.contradiction {
            let ends = [(wrong, wrong.facts[usize::from(id)]), (wrong, fact)];
            self.add(start, id, ends.into_iter(), technique, Argument::Contradiction);
        }
    }

    /// Settles what all `cases` agree on. The `right` one among them says only what is true.
    fn agree(&mut self, right: &Branch, cases: &[&Branch], technique: Technique, argument: Argument) {
        for &id in &right.order {
            let is_on = right.facts[usize::from(id)].is_on();
            let ends = cases.iter().map(|&case| (case, case.facts[usize::from(id)]));
            if ends.clone().all(|(_, fact)| if is_on { fact.is_on() } else { fact.is_off() }) {
                self.add(id, id, ends, technique, argument);
            }
        }
    }

    /// Settles a candidate by chains that each end in a fact about `last`.
    fn add<'b>(
        &mut self,
        settled: Id,
        last: Id,
        ends: impl Iterator<Item = (&'b Branch, Fact)> + Clone,
        technique: Technique,
        argument: Argument,
    ) {
        let (graph, at_least) = (self.graph, ends.clone().map(|(_, fact)| usize::from(fact.depth)).sum());
        if self.findings.wants_for(settled, technique, at_least) {
            let nodes = ends.clone().map(|(branch, fact)| branch.ancestors(graph, last, fact).len()).sum();
            let chains = || ends.map(|(branch, fact)| branch.chain(graph, last, fact)).collect();
            self.findings.add(&[settled], technique, nodes, argument, chains);
        }
    }
}
