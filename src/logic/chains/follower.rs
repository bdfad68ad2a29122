//! Following an assumption, breadth first.
//!
//! ```text
//! learn the assumption
//! repeat
//!     for each candidate that has gone off, in order
//!         if it leaves one candidate in some group, that one is on, and its rivals are off
//!     if the branch has rules, turn off what the first of them that applies can
//! until nothing is new, or a candidate is both on and off
//! ```

use super::branch::{Branch, Cause, Contradiction, Fact, Used};
use super::inference::Rules;
use crate::logic::board::LogicBoard;
use crate::logic::graph::{Graph, Id};
use crate::logic::scale::Technique;

/// The members of a group that are not yet off.
///
/// ```text
/// bits  31 .. 16    15 .. 0
///       how many    the sum of their ids, which names the last one
/// ```
type Remaining = u32;
const ONE_MEMBER: Remaining = 1 << 16;

/// Follows assumptions on one board, as one technique does.
pub(super) struct Follower<'a> {
    pub graph: &'a Graph,
    pub technique: Technique,
    board: &'a LogicBoard,
    rules: Option<&'a dyn Rules>,
    /// The index of the first of a candidate's groups that is used. Nishio keeps to one digit, and so skips the cell.
    first_group: usize,
    /// Each candidate's rivals, without repeats: `rivals[bounds[id]..bounds[id + 1]]`.
    rivals: Vec<Id>,
    bounds: Vec<usize>,
    /// Each group before any assumption is made.
    whole_groups: Vec<Remaining>,
    /// Each group in the branch that is being followed.
    remaining: Vec<Remaining>,
}

impl<'a> Follower<'a> {
    pub fn new(
        board: &'a LogicBoard,
        graph: &'a Graph,
        technique: Technique,
        rules: Option<&'a dyn Rules>,
    ) -> Follower<'a> {
        let first_group = usize::from(technique == Technique::Nishio);
        let mut rivals = Vec::with_capacity(16 * graph.candidates.len());
        let mut bounds = vec![0];
        let mut listed_for = vec![Id::MAX; graph.candidates.len()];
        for id in graph.ids() {
            listed_for[usize::from(id)] = id;
            for &group in &graph.candidate(id).groups[first_group..] {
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
        let remaining = whole_groups.clone();
        Follower { graph, technique, board, rules, first_group, rivals, bounds, whole_groups, remaining }
    }

    /// All that follows if `start` is on, or if it is off.
    pub fn follow(&mut self, start: Id, is_on: bool) -> Branch {
        let count = self.graph.candidates.len();
        let mut branch =
            Branch { facts: vec![Fact::UNKNOWN; count], order: Vec::with_capacity(count), ..Branch::default() };
        branch.contradiction = self.spread(&mut branch, start, is_on).err();
        branch
    }

    /// Fills an empty `branch` with the assumption and all that follows from it. It stops at the first contradiction,
    /// and the facts that were learnt until then stay in the branch.
    fn spread(&mut self, branch: &mut Branch, start: Id, is_on: bool) -> Result<(), Contradiction> {
        self.remaining.copy_from_slice(&self.whole_groups);
        let cause = if is_on { Cause::AssumedOn } else { Cause::AssumedOff };
        learn(branch, start, Fact { cause, depth: 1, source: 0 })?;
        if is_on {
            self.turn_rivals_off(branch, start)?;
        }
        let mut next = 0;
        while next < branch.order.len() {
            while let Some(&id) = branch.order.get(next) {
                next += 1;
                if !branch.facts[usize::from(id)].is_on() {
                    self.leave_groups(branch, id)?;
                }
            }
            if let Some(rules) = self.rules {
                self.use_rules(branch, rules)?;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn turn_rivals_off(&self, branch: &mut Branch, id: Id) -> Result<(), Contradiction> {
        let index = usize::from(id);
        let fact = Fact { cause: Cause::Rival, depth: branch.facts[index].depth.saturating_add(1), source: id };
        let rivals = &self.rivals[self.bounds[index]..self.bounds[index + 1]];
        rivals.iter().try_for_each(|&rival| learn(branch, rival, fact))
    }

    /// Takes a candidate that is off out of its groups. Where that leaves one member, it turns that member on and its
    /// rivals off. Cell and region chains are static: they forget the removal, and so use only groups of two.
    #[inline(always)]
    fn leave_groups(&mut self, branch: &mut Branch, id: Id) -> Result<(), Contradiction> {
        let known = branch.order.len();
        let depth = branch.facts[usize::from(id)].depth.saturating_add(1);
        for &group in &self.graph.candidate(id).groups[self.first_group..] {
            let left = self.remaining[usize::from(group)] - ONE_MEMBER - Remaining::from(id);
            if self.technique != Technique::CellChains {
                self.remaining[usize::from(group)] = left;
            }
            if left / ONE_MEMBER == 1 {
                learn(branch, left as Id, Fact { cause: Cause::Last, depth, source: group })?;
            }
        }
        (known..branch.order.len()).try_for_each(|index| self.turn_rivals_off(branch, branch.order[index]))
    }

    /// Turns off the victims of what the rules infer from the candidates that are left.
    fn use_rules(&self, branch: &mut Branch, rules: &dyn Rules) -> Result<(), Contradiction> {
        let mut board = self.board.clone();
        for &id in branch.order.iter().filter(|&&id| branch.facts[usize::from(id)].is_off()) {
            let candidate = self.graph.candidate(id);
            board.remove(candidate.cell, candidate.digit.mask());
        }
        let inferences = rules.infer(&board);
        let known = branch.order.len();
        for (index, inference) in inferences.iter().enumerate() {
            let fact = Fact { cause: Cause::Inferred, depth: 2, source: branch.used.len() as Id };
            branch.used.push(Used { among: inferences.clone(), index, known });
            for id in inference.victims.iter().filter_map(|&victim| self.graph.find(victim)) {
                learn(branch, id, fact)?;
            }
        }
        Ok(())
    }
}

/// Notes a fact unless it is already known. If its opposite is known, returns the fact as a contradiction.
#[inline(always)]
fn learn(branch: &mut Branch, id: Id, fact: Fact) -> Result<(), Contradiction> {
    let known = &mut branch.facts[usize::from(id)];
    if known.cause == Cause::Unknown {
        *known = fact;
        branch.order.push(id);
    } else if known.is_on() != fact.is_on() {
        return Err((id, fact));
    }
    Ok(())
}
