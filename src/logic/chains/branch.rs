//! All that follows from one assumption, and why.

use std::cell::{Cell, OnceCell};

use super::inference::{Inference, Inferences};
use crate::logic::deduction::Link;
use crate::logic::graph::{Graph, Id};

/// What is known of a candidate.
#[derive(Clone, Copy)]
pub(super) struct Fact {
    pub cause: Cause,
    /// The number of nodes on one path from the assumption to this fact. Its whole chain has at least as many.
    pub depth: u8,
    /// A candidate, a group or an inference, as the cause says.
    pub source: Id,
}

/// Why a candidate is on or off. The order matters: every cause from `AssumedOn` onwards means on.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Cause {
    Unknown,
    AssumedOff,
    /// Off, since the source is on.
    Rival,
    /// Off, by a pattern or an inner chain.
    Inferred,
    AssumedOn,
    /// On, as the last of its group.
    Last,
}

impl Fact {
    pub const UNKNOWN: Fact = Fact { cause: Cause::Unknown, depth: 0, source: 0 };

    pub fn is_on(self) -> bool {
        self.cause >= Cause::AssumedOn
    }

    pub fn is_off(self) -> bool {
        self.cause != Cause::Unknown && !self.is_on()
    }

    /// Whether it says that its candidate is on, if `is_on`, or else whether it says that the candidate is off.
    pub fn says(self, is_on: bool) -> bool {
        if is_on { self.is_on() } else { self.is_off() }
    }
}

/// A fact that contradicts what is known of its candidate.
pub(super) type Contradiction = (Id, Fact);

/// The facts that follow from an assumption. The default branch was not followed, and has none.
#[derive(Default)]
pub(super) struct Branch {
    /// The fact of each candidate.
    pub facts: Vec<Fact>,
    /// The candidates that have a fact, in the order in which they got it.
    pub order: Vec<Id>,
    /// What ended the branch early.
    pub contradiction: Option<Contradiction>,
    /// The inferences that facts name as their source.
    pub used: Vec<Used>,
    /// The number of nodes in the chain to each fact, or 0 until they are counted.
    pub sizes: OnceCell<Box<[Cell<u16>]>>,
}

/// An inference, and when the branch drew it.
pub(super) struct Used {
    pub among: Inferences,
    pub index: usize,
    /// The number of facts that were known by then.
    pub known: usize,
}

impl Branch {
    pub fn fact(&self, id: Id) -> Fact {
        self.facts.get(usize::from(id)).copied().unwrap_or(Fact::UNKNOWN)
    }

    /// The pattern or the inner chain that proves a fact, if one does.
    pub fn inference(&self, fact: Fact) -> Option<&Inference> {
        let used = self.used.get(usize::from(fact.source)).filter(|_| fact.cause == Cause::Inferred)?;
        Some(&used.among[used.index])
    }

    /// Calls `visit` with each candidate that is a direct reason for `fact`, which is a fact about `id`.
    #[inline(always)]
    fn for_each_source(&self, graph: &Graph, id: Id, fact: Fact, mut visit: impl FnMut(Id)) {
        match fact.cause {
            Cause::Rival => visit(fact.source),
            Cause::Last => {
                graph.group(fact.source).members().iter().copied().filter(|&other| other != id).for_each(visit)
            }
            Cause::Inferred => {
                let used = &self.used[usize::from(fact.source)];
                let premises = &used.among[used.index].premises;
                for &earlier in &self.order[..used.known] {
                    let candidate = graph.candidate(earlier);
                    if premises.has(candidate.cell, candidate.digit) && self.fact(earlier).is_off() {
                        visit(earlier);
                    }
                }
            }
            Cause::Unknown | Cause::AssumedOff | Cause::AssumedOn => {}
        }
    }

    /// The nodes of the chain to `fact` about `id`: that one first, and then all that it rests on.
    pub fn nodes(&self, graph: &Graph, id: Id, fact: Fact) -> Vec<(Id, Fact)> {
        let mut nodes = Vec::with_capacity(64);
        let mut is_listed = [0_u64; 729_usize.div_ceil(64)];
        nodes.push((id, fact));
        let mut next = 0;
        while let Some(&(child, fact)) = nodes.get(next) {
            self.for_each_source(graph, child, fact, |source| {
                let word = &mut is_listed[usize::from(source) / 64];
                let bit = 1 << (source % 64);
                if *word & bit == 0 {
                    *word |= bit;
                    nodes.push((source, self.facts[usize::from(source)]));
                }
            });
            next += 1;
        }
        nodes
    }

    /// The number of [`nodes`](Branch::nodes). Many proofs end in the same fact, so the number is cached.
    pub fn size(&self, graph: &Graph, id: Id, fact: Fact) -> usize {
        if fact.cause == Cause::Rival {
            return 1 + self.size(graph, fact.source, self.fact(fact.source));
        }
        // The cache is for the fact that the branch holds, so a fact that contradicts that one is counted afresh.
        if fact.is_on() != self.fact(id).is_on() {
            return self.nodes(graph, id, fact).len();
        }
        let size = &self.sizes.get_or_init(|| vec![Cell::new(0); self.facts.len()].into())[usize::from(id)];
        if size.get() == 0 {
            size.set(self.nodes(graph, id, fact).len() as u16);
        }
        size.get().into()
    }

    /// The chain from the assumption to `fact` about `id`.
    pub fn chain(&self, graph: &Graph, id: Id, fact: Fact) -> Vec<Link> {
        let nodes = self.nodes(graph, id, fact);
        let is_needed = |id: &Id| nodes[1..].iter().any(|(node, _)| node == id);
        let earlier: Vec<Id> = self.order.iter().copied().filter(is_needed).collect();
        let link = |(id, fact): (Id, Fact)| {
            let mut sources = Vec::new();
            self.for_each_source(graph, id, fact, |source| sources.push(source));
            sources.sort_unstable();
            let because = sources.iter().filter_map(|source| earlier.iter().position(|id| id == source)).collect();
            let inference = self.inference(fact);
            Link {
                by: inference.map(|inference| inference.technique),
                inner: inference.and_then(|inference| inference.step.clone()).filter(|step| !step.chains().is_empty()),
                pattern: inference.and_then(|inference| inference.step.clone()).filter(|step| step.chains().is_empty()),
                ..graph.link(id, fact.is_on(), because)
            }
        };
        earlier.iter().map(|&id| (id, self.fact(id))).chain([(id, fact)]).map(link).collect()
    }
}
