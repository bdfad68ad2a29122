//! Keeping the easiest of the many chains that a search meets.

use crate::logic::deduction::{Argument, Deduction, Justification, Link};
use crate::logic::graph::{Graph, Id};
use crate::logic::scale::{Rating, Technique};
use crate::puzzle::CellSet;
use crate::util::sort_by_key;

/// Which chains a search is for.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::logic) enum Want {
    /// The shortest of the lowest rating, with its links.
    Easiest,
    /// All chains up to this rating or, if there are none, all of the lowest rating. Their links are left out.
    AllUpTo(Rating),
}

pub(super) struct Findings<'a> {
    graph: &'a Graph,
    want: Want,
    lowest: Rating,
    fewest_nodes: usize,
    /// The lowest rating at which each candidate has been settled.
    settled_at: Vec<Rating>,
    deductions: Vec<Deduction>,
}

impl Findings<'_> {
    pub fn new(graph: &Graph, want: Want) -> Findings<'_> {
        let settled_at = vec![Rating::MAX; graph.candidates.len()];
        Findings { graph, want, lowest: Rating::MAX, fewest_nodes: 0, settled_at, deductions: Vec::new() }
    }

    /// Whether chains of so many nodes could still be of use.
    pub fn wants(&self, technique: Technique, nodes: usize) -> bool {
        let rating = technique.rating_for(nodes);
        match self.want {
            Want::Easiest => (rating, nodes) < (self.lowest, self.fewest_nodes),
            Want::AllUpTo(level) => rating <= level.max(self.lowest),
        }
    }

    /// Whether chains of so many nodes could still be of use, if what they settle is the candidate `id`.
    pub fn wants_for(&self, id: Id, technique: Technique, nodes: usize) -> bool {
        let is_improvement = || match self.want {
            Want::Easiest => true,
            Want::AllUpTo(level) => level.max(technique.rating_for(nodes)) < self.settled_at[usize::from(id)],
        };
        self.wants(technique, nodes) && is_improvement()
    }

    /// Notes chains that prove a true candidate on, or some false ones off, unless they are no longer of use. `chains`
    /// is called only if the links are to be kept.
    pub fn add(
        &mut self,
        ids: &[Id],
        technique: Technique,
        nodes: usize,
        argument: Argument,
        chains: impl FnOnce() -> Vec<Vec<Link>>,
    ) {
        if !ids.iter().any(|&id| self.wants_for(id, technique, nodes)) {
            return;
        }
        let rating = technique.rating_for(nodes);
        self.lowest = self.lowest.min(rating);
        self.fewest_nodes = nodes;
        let mut place = None;
        let mut remove = Vec::new();
        for &id in ids {
            let candidate = self.graph.candidate(id);
            self.settled_at[usize::from(id)] = rating.min(self.settled_at[usize::from(id)]);
            if candidate.is_true {
                place = Some((candidate.cell, candidate.digit));
            } else {
                remove.push((candidate.cell, candidate.digit));
            }
        }
        let chains = if self.want == Want::Easiest { chains() } else { Vec::new() };
        let cells: CellSet = chains.iter().flatten().map(|link| link.cell).collect();
        self.deductions.push(Deduction {
            technique,
            rating,
            place,
            remove,
            cells,
            pattern: Justification::Chains { argument, chains },
        });
    }

    /// The deductions, easiest first.
    pub fn finish(mut self) -> Vec<Deduction> {
        let Want::AllUpTo(level) = self.want else { return Vec::from_iter(self.deductions.pop()) };
        self.deductions.retain(|deduction| deduction.rating <= level.max(self.lowest));
        sort_by_key(&mut self.deductions, |deduction| (deduction.rating, deduction.technique));
        self.deductions
    }
}
