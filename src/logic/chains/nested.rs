//! Dynamic chains whose branches use chains of their own.

use std::sync::atomic::{AtomicBool, Ordering};

use super::findings::Want;
use super::follower::Follower;
use super::inner::{Memory, Rulebook};
use super::proof::Branches;
use super::shortest::{Measured, shortest_proofs};
use crate::logic::deduction::Deduction;
use crate::logic::graph::Id;
use crate::logic::scale::Technique;
use crate::logic::view::View;

/// The search for one puzzle's nested steps.
pub(in crate::logic) struct Nested {
    memory: Memory,
    /// Once this is raised, the search ends soon, and finds nothing.
    stop: &'static AtomicBool,
}

impl Nested {
    pub fn new(stop: &'static AtomicBool) -> Nested {
        Nested { memory: Memory::default(), stop }
    }

    pub fn is_stopped(&self) -> bool {
        self.stop.load(Ordering::Relaxed)
    }

    /// What a nested `technique` finds, easiest first.
    ///
    /// Every branch assumes that a candidate is on. Whatever follows from a candidate's being off also follows from
    /// each other candidate of its cell being on. A branch that assumed it off could therefore only shorten a step, and
    /// it almost never does.
    pub fn find(&self, view: &View, technique: Technique, want: Want) -> Vec<Deduction> {
        let graph = view.graph();
        let rules = Rulebook { technique, memory: &self.memory, stop: self.stop, explains: false };
        let mut follower = Follower::new(view.board, graph, technique, Some(&rules));
        let mut branches = Branches::follow(&mut follower, |id, is_on| is_on && !graph.candidate(id).is_true);
        let mut proofs = shortest_proofs(&branches);

        // So far only the false candidates have been followed. The true ones are needed only for proofs by cases, so
        // they are skipped if a step has been found that does not raise the rating.
        let is_easy_enough =
            |first: &Measured| matches!(want, Want::AllUpTo(level) if technique.rating_for(first.nodes) <= level);
        if !proofs.first().is_some_and(is_easy_enough) {
            branches.follow_more(&mut follower, |id, is_on| is_on && graph.candidate(id).is_true);
            proofs = shortest_proofs(&branches);
        }
        let Some(&easiest) = proofs.first().filter(|_| !self.is_stopped()) else { return Vec::new() };
        let Want::AllUpTo(level) = want else { return Vec::from_iter(self.explain(view, technique, easiest)) };
        let highest = level.max(technique.rating_for(easiest.nodes));
        let steps = proofs.iter().map(|measured| measured.step(&branches, Vec::new()));
        steps.take_while(|step| step.rating <= highest).collect()
    }

    /// Follows the branches of one proof again, and this time keeps their inner chains.
    fn explain(&self, view: &View, technique: Technique, measured: Measured) -> Option<Deduction> {
        let graph = view.graph();
        let rules = Rulebook { technique, memory: &Memory::default(), stop: self.stop, explains: true };
        let is_needed = |id: Id, is_on: bool| measured.proof.assumes(graph, id, is_on);
        let branches = Branches::follow(&mut Follower::new(view.board, graph, technique, Some(&rules)), is_needed);
        (!self.is_stopped()).then(|| measured.step(&branches, branches.chains(measured.proof)))
    }
}
