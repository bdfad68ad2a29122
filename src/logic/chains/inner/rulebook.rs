//! Inner chains, and the order in which a branch tries them.

use std::cell::OnceCell;
use std::sync::atomic::{AtomicBool, Ordering};

use super::memory::Memory;
use super::patterns::Patterns;
use super::trace::{Refutation, Tracer};
use crate::logic::board::LogicBoard;
use crate::logic::chains::branch::Cause;
use crate::logic::chains::follower::Follower;
use crate::logic::chains::inference::{Inference, Inferences, Premises, Rules, fingerprint};
use crate::logic::chains::proof::{Branches, Cases};
use crate::logic::chains::reach::Reach;
use crate::logic::chains::shortest::{Measured, shortest_proofs};
use crate::logic::graph::{Graph, Id};
use crate::logic::scale::Technique::{self, *};
use crate::puzzle::{Cell, Digit};
use crate::util::sort_by_key;

/// The rules of one nested technique.
pub(in crate::logic::chains) struct Rulebook<'a> {
    pub technique: Technique,
    pub memory: &'a Memory,
    /// Once this is raised, the rules find nothing.
    pub stop: &'a AtomicBool,
    /// Whether inferences come with their chains in full.
    pub explains: bool,
}

impl Rules for Rulebook<'_> {
    fn infer(&self, board: &LogicBoard) -> Inferences {
        let inner_techniques: &[Technique] = match self.technique {
            NestedForcingChains => &[MixedChain],
            NestedMultipleChains => &[MixedChain, CellChains],
            NestedDynamicChains => &[DynamicChains],
            _ => &[DynamicChains, NestedForcingChains],
        };
        let inner = InnerBoard { board, graph: OnceCell::new(), reach: OnceCell::new() };
        let mut found = Patterns.infer(board);
        for &technique in inner_techniques {
            if found.is_empty() && !self.stop.load(Ordering::Relaxed) {
                found = self.memory.recall(board, technique, || self.search(&inner, technique));
            }
        }
        found
    }
}

/// The board of a branch, with the data that the inner techniques share. Each part is built when first needed.
struct InnerBoard<'a> {
    board: &'a LogicBoard,
    graph: OnceCell<Graph>,
    reach: OnceCell<Reach>,
}

impl InnerBoard<'_> {
    fn graph(&self) -> &Graph {
        self.graph.get_or_init(|| Graph::new(self.board, None))
    }

    fn reach(&self) -> &Reach {
        self.reach.get_or_init(|| Reach::new(self.board.level, self.graph()))
    }
}

impl Rulebook<'_> {
    /// All that one inner `technique` finds on the board of a branch, easiest first.
    fn search(&self, inner: &InnerBoard, technique: Technique) -> Inferences {
        match technique {
            MixedChain => self.forcing_chains(inner),
            CellChains => {
                if inner.reach().agreeing.is_empty() {
                    return Inferences::default();
                }
                let is_case = |id, is_on| is_on && inner.reach().is_case(inner.graph(), id);
                self.proofs(inner, technique, None, is_case)
            }
            DynamicChains => {
                // With no strong link, nothing follows from a candidate's being off.
                self.proofs(inner, technique, None, |id, is_on| is_on || inner.graph().partners(id).next().is_some())
            }
            _ => {
                let rules = Rulebook { technique, ..*self };
                self.proofs(inner, technique, Some(&rules), |_, is_on| is_on)
            }
        }
    }

    /// The easiest forcing chain or cycle for each candidate that has one.
    fn forcing_chains(&self, inner: &InnerBoard) -> Inferences {
        let graph = inner.graph();
        let self_denying = &inner.reach().self_denying;
        if self_denying.is_empty() {
            return Inferences::default();
        }
        // A candidate that would turn itself off is false, so its partners in strong links are true. Try to refute both
        // that it is on, and that each partner is off.
        let mut assumptions: Vec<(Id, bool)> = self_denying.iter().map(|&id| (id, true)).collect();
        assumptions.extend(self_denying.iter().flat_map(|&id| graph.partners(id)).map(|id| (id, false)));
        assumptions.sort_unstable_by_key(|&(id, is_on)| (id, !is_on));
        assumptions.dedup();
        let mut tracer = Tracer::new(graph);
        let mut traces: Vec<Refutation> =
            assumptions.into_iter().filter_map(|(id, is_on)| tracer.refute(id, is_on)).collect();
        sort_by_key(&mut traces, Refutation::difficulty);
        let mut victims = Victims::new(graph);
        let inference = |trace: &Refutation| {
            let victims = victims.new_ones(trace.conclusion())?;
            Some(trace.inference(graph, victims, self.explains))
        };
        traces.iter().filter_map(inference).collect()
    }

    /// The shortest proof by cases or by contradiction for each candidate that has one.
    fn proofs(
        &self,
        inner: &InnerBoard,
        technique: Technique,
        rules: Option<&dyn Rules>,
        is_needed: impl Fn(Id, bool) -> bool,
    ) -> Inferences {
        let graph = inner.graph();
        let branches = Branches::follow(&mut Follower::new(inner.board, graph, technique, rules), is_needed);
        let mut victims = Victims::new(graph);
        let inference = |measured: Measured| {
            let victims = victims.new_ones((measured.proof.settled, measured.proof.is_on))?;
            Some(self.inference(&branches, measured, victims))
        };
        shortest_proofs(&branches).into_iter().filter_map(inference).collect()
    }

    /// A proof as an inference that removes `victims`. Its premises are the group of its cases, if it has one, each
    /// group whose last member a chain turns on, and the premises of the inferences that its chains use.
    fn inference(&self, branches: &Branches, measured: Measured, victims: Vec<(Cell, Digit)>) -> Inference {
        let Measured { proof, nodes, .. } = measured;
        let graph = branches.graph;
        let mut premises = Premises::NONE;
        let mut fingerprint_sum: u64 = 0;
        if let Cases::Group(group) = proof.cases {
            premises.add_group(graph, graph.group(group).members()[0], group);
        }
        for (branch, last, fact) in branches.ends(proof) {
            for (id, fact) in branch.nodes(graph, last, fact) {
                fingerprint_sum = fingerprint_sum.wrapping_add(fingerprint(graph, id, fact.is_on()));
                if fact.cause == Cause::Last {
                    premises.add_group(graph, id, fact.source);
                }
                if let Some(nested) = branch.inference(fact) {
                    premises.add_all(&nested.premises);
                }
            }
        }
        let step = self.explains.then(|| Box::new(measured.step(branches, branches.chains(proof))));
        Inference { technique: branches.technique(proof), victims, premises, nodes, fingerprint: fingerprint_sum, step }
    }
}

/// The candidates that have been removed so far, so that only the first conclusion that removes one gets it as a
/// victim.
struct Victims<'a> {
    graph: &'a Graph,
    is_taken: Vec<bool>,
}

impl Victims<'_> {
    fn new(graph: &Graph) -> Victims<'_> {
        Victims { graph, is_taken: vec![false; graph.candidates.len()] }
    }

    /// Takes the victims of a conclusion: `id` itself if it is off, or the other candidates of its cell if it is on.
    /// Those that were taken before are left out, and the result is `None` if that leaves none.
    fn new_ones(&mut self, (id, is_on): (Id, bool)) -> Option<Vec<(Cell, Digit)>> {
        let in_cell = self.graph.group(self.graph.candidate(id).groups[0]).members();
        let mut victims = Vec::new();
        for &victim in in_cell.iter().filter(|&&other| (other == id) != is_on) {
            if !std::mem::replace(&mut self.is_taken[usize::from(victim)], true) {
                victims.push((self.graph.candidate(victim).cell, self.graph.candidate(victim).digit));
            }
        }
        (!victims.is_empty()).then_some(victims)
    }
}
