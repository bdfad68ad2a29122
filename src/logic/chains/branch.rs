//! All that follows from one assumption, breadth first, and why.

use super::findings::Want;
use super::graph::{Graph, Id};
use crate::grid::{ALL_DIGITS, Cell, Digit, Unit};
use crate::logic::board::Board;
use crate::logic::deduction::{Deduction, Link, Pattern};
use crate::logic::ladder;
use crate::logic::scale::Technique::{self, *};
use crate::logic::view::View;

/// What is known of a candidate.
#[derive(Clone, Copy)]
pub(super) struct Fact {
    pub cause: Cause,
    /// The nodes on one path from the assumption, which is at most all that it needs.
    pub depth: u8,
    /// A candidate, a group or a pattern, as the cause says.
    source: Id,
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Cause {
    Unknown,
    AssumedOff,
    /// Off, since the source is on.
    Rival,
    /// Off, by a pattern.
    Pattern,
    AssumedOn,
    /// On, as the last of its group.
    Last,
}

impl Fact {
    pub fn is_on(self) -> bool {
        self.cause >= Cause::AssumedOn
    }

    pub fn is_off(self) -> bool {
        self.cause != Cause::Unknown && !self.is_on()
    }
}

#[derive(Default)]
pub(super) struct Branch {
    pub facts: Vec<Fact>,
    /// The candidates that have a fact, in the order in which they got it.
    pub order: Vec<Id>,
    /// A fact that contradicts the one in `facts`, and so ended the branch.
    pub contradiction: Option<(Id, Fact)>,
    /// Each pattern that was used, and the candidates that had to be off for it.
    patterns: Vec<(Technique, Vec<Id>)>,
}

/// The members of a group that are not yet off.
///
/// ```text
/// bits  31 .. 16    15 .. 0
///       how many    the sum of their ids, which names the last one
/// ```
type Remaining = u32;
const ONE_MEMBER: Remaining = 1 << 16;

/// Follows assumptions by the rules of one technique.
pub(super) struct Follower<'a> {
    view: &'a View<'a>,
    graph: &'a Graph,
    technique: Technique,
    /// Each candidate's rivals, without repeats: `rivals[bounds[id]..bounds[id + 1]]`.
    rivals: Vec<Id>,
    bounds: Vec<usize>,
    whole_groups: Vec<Remaining>,
    remaining: Vec<Remaining>,
}

impl<'a> Follower<'a> {
    pub fn new(view: &'a View, technique: Technique) -> Follower<'a> {
        let graph = view.graph();
        let (mut rivals, mut bounds) = (Vec::with_capacity(16 * graph.candidates.len()), vec![0]);
        let mut listed_for = vec![Id::MAX; graph.candidates.len()];
        for id in graph.ids() {
            listed_for[usize::from(id)] = id;
            for &group in &graph.candidate(id).groups[usize::from(technique == Nishio)..] {
                for &rival in graph.group(group).members() {
                    if std::mem::replace(&mut listed_for[usize::from(rival)], id) != id {
                        rivals.push(rival);
                    }
                }
            }
            bounds.push(rivals.len());
        }
        let whole = |members: &[Id]| members.iter().map(|&id| ONE_MEMBER + Remaining::from(id)).sum();
        let whole_groups: Vec<Remaining> = graph.groups.iter().map(|group| whole(group.members())).collect();
        Follower { view, graph, technique, rivals, bounds, remaining: whole_groups.clone(), whole_groups }
    }

    pub fn follow(&mut self, start: Id, is_on: bool) -> Branch {
        let count = self.graph.candidates.len();
        let facts = vec![Fact { cause: Cause::Unknown, depth: 0, source: 0 }; count];
        let mut branch = Branch { facts, order: Vec::with_capacity(count), ..Branch::default() };
        branch.contradiction = self.spread(&mut branch, start, is_on).err();
        branch
    }

    fn spread(&mut self, branch: &mut Branch, start: Id, is_on: bool) -> Result<(), (Id, Fact)> {
        self.remaining.copy_from_slice(&self.whole_groups);
        branch.learn(
            start,
            Fact { cause: if is_on { Cause::AssumedOn } else { Cause::AssumedOff }, depth: 1, source: 0 },
        )?;
        if is_on {
            self.turn_rivals_off(branch, start)?;
        }
        let mut next = 0;
        loop {
            while let Some(&id) = branch.order.get(next) {
                next += 1;
                if !branch.facts[usize::from(id)].is_on() {
                    self.leave_groups(branch, id)?;
                }
            }
            if self.technique == DynamicChainsPlus {
                self.use_patterns(branch)?;
            }
            if next == branch.order.len() {
                return Ok(());
            }
        }
    }

    #[inline(always)]
    fn turn_rivals_off(&self, branch: &mut Branch, id: Id) -> Result<(), (Id, Fact)> {
        let index = usize::from(id);
        let fact = Fact { cause: Cause::Rival, depth: branch.facts[index].depth.saturating_add(1), source: id };
        self.rivals[self.bounds[index]..self.bounds[index + 1]].iter().try_for_each(|&rival| branch.learn(rival, fact))
    }

    /// Takes a candidate that is off out of its groups. Only dynamic chains remember that it has gone.
    #[inline(always)]
    fn leave_groups(&mut self, branch: &mut Branch, id: Id) -> Result<(), (Id, Fact)> {
        let (known, depth) = (branch.order.len(), branch.facts[usize::from(id)].depth.saturating_add(1));
        for &group in &self.graph.candidate(id).groups[usize::from(self.technique == Nishio)..] {
            let left = self.remaining[usize::from(group)] - ONE_MEMBER - Remaining::from(id);
            if self.technique != CellChains {
                self.remaining[usize::from(group)] = left;
            }
            if left / ONE_MEMBER == 1 {
                branch.learn(left as Id, Fact { cause: Cause::Last, depth, source: group })?;
            }
        }
        (known..branch.order.len()).try_for_each(|index| self.turn_rivals_off(branch, branch.order[index]))
    }

    /// Turns off what the first kind of pattern that finds anything can.
    fn use_patterns(&self, branch: &mut Branch) -> Result<(), (Id, Fact)> {
        let mut board = self.view.board.clone();
        for &id in branch.order.iter().filter(|&&id| branch.facts[usize::from(id)].is_off()) {
            board.remove(self.graph.candidate(id).cell, self.graph.candidate(id).digit.mask());
        }
        let (view, known) = (View::new(&board), branch.order.len());
        for kind in [&[Pointing, Claiming][..], &[HiddenPair], &[NakedPair], &[XWing]] {
            for deduction in kind.iter().flat_map(|&technique| ladder::find(&view, technique, Want::Easiest)) {
                let premises: Vec<Id> = premises(self.view.board, &deduction)
                    .into_iter()
                    .filter_map(|gone| self.graph.find(gone))
                    .collect();
                let depth = premises.iter().map(|&id| branch.facts[usize::from(id)].depth.saturating_add(1)).max();
                let fact =
                    Fact { cause: Cause::Pattern, depth: depth.unwrap_or(1), source: branch.patterns.len() as Id };
                branch.patterns.push((deduction.technique, premises));
                deduction
                    .remove
                    .iter()
                    .filter_map(|&gone| self.graph.find(gone))
                    .try_for_each(|id| branch.learn(id, fact))?;
            }
            if branch.order.len() > known {
                break;
            }
        }
        Ok(())
    }
}

/// The candidates of `board` that had to go for the pattern of `deduction` to appear.
fn premises(board: &Board, deduction: &Deduction) -> Vec<(Cell, Digit)> {
    match deduction.pattern {
        Pattern::Locked { digit, base, cover, .. } => board.among(base.set() - cover.set(), digit.mask()),
        Pattern::Fish { digit, bases, covers } => board.among(Unit::union(bases) - Unit::union(covers), digit.mask()),
        Pattern::HiddenSet { unit, digits } => board.among(unit.set() - deduction.cells, digits),
        Pattern::NakedSet { digits, .. } => board.among(deduction.cells, ALL_DIGITS & !digits),
        _ => Vec::new(),
    }
}

impl Branch {
    /// Notes a fact unless it is known, and returns it as an error if the opposite is.
    #[inline(always)]
    fn learn(&mut self, id: Id, fact: Fact) -> Result<(), (Id, Fact)> {
        let known = &mut self.facts[usize::from(id)];
        if known.cause == Cause::Unknown {
            *known = fact;
            self.order.push(id);
        } else if known.is_on() != fact.is_on() {
            return Err((id, fact));
        }
        Ok(())
    }

    /// The candidates whose facts `fact` follows from directly. For the last of a group, `id` is among them.
    fn sources<'s>(&'s self, graph: &'s Graph, fact: &'s Fact) -> &'s [Id] {
        match fact.cause {
            Cause::Rival => std::slice::from_ref(&fact.source),
            Cause::Last => graph.group(fact.source).members(),
            Cause::Pattern => &self.patterns[usize::from(fact.source)].1,
            _ => &[],
        }
    }

    /// The candidates whose facts it takes to reach `fact` about `id`, which is the first of them.
    pub fn ancestors(&self, graph: &Graph, id: Id, fact: Fact) -> Vec<Id> {
        let (mut found, mut is_found) = (Vec::with_capacity(64), [0_u64; 729_usize.div_ceil(64)]);
        found.push(id);
        let mut next = 0;
        while let Some(&child) = found.get(next) {
            let fact = if next == 0 { &fact } else { &self.facts[usize::from(child)] };
            for &source in self.sources(graph, fact).iter().filter(|&&source| source != child) {
                let (word, bit) = (&mut is_found[usize::from(source) / 64], 1 << (source % 64));
                if *word & bit == 0 {
                    *word |= bit;
                    found.push(source);
                }
            }
            next += 1;
        }
        found
    }

    /// The chain from the assumption to `fact` about `id`.
    pub fn chain(&self, graph: &Graph, id: Id, fact: Fact) -> Vec<Link> {
        let ancestors = self.ancestors(graph, id, fact);
        let earlier: Vec<Id> = self.order.iter().copied().filter(|id| ancestors[1..].contains(id)).collect();
        let link = |(id, fact): (Id, Fact)| {
            let sources = self.sources(graph, &fact).iter().filter(|&&source| source != id);
            let because = sources.filter_map(|source| earlier.iter().position(|id| id == source)).collect();
            let by = (fact.cause == Cause::Pattern).then(|| self.patterns[usize::from(fact.source)].0);
            Link { by, ..graph.link(id, fact.is_on(), because) }
        };
        earlier.iter().map(|&id| (id, self.facts[usize::from(id)])).chain([(id, fact)]).map(link).collect()
    }
}
