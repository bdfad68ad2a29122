//! A partial assignment, and all that follows from it by the rules of Sudoku and the learnt clauses.
//!
//! A variable says that one cell has one digit. The rules need no clauses: each cell, and each digit of each unit, is a
//! *group* of variables of which exactly one is true.
//!
//! ```text
//! propagate, for each literal on the trail that has not been handled:
//!     if it makes a variable true:    make the others in its four groups false
//!     if it makes a variable false:   in each of its four groups, make the last possible variable true
//!     for each clause that watches its negation:
//!         watch another literal that is not false, or else make the other watched literal true
//!     stop at a conflict: a group with two true variables or no possible one, or a clause that is all false
//! ```

use std::ops::Not;

use super::matching::Family;
use super::node::Blank;
use crate::puzzle::ones;
use crate::puzzle::{MOST_DIGITS, MOST_UNITS};
use crate::util::sort_by_key;

pub(super) type Variable = u32;

/// A variable or its negation.
///
/// ```text
/// bit  31 .. 1    0
///      variable   is negated
/// ```
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Literal(u32);

impl Literal {
    pub fn new(variable: Variable, is_true: bool) -> Literal {
        Literal(variable << 1 | u32::from(!is_true))
    }

    pub fn variable(self) -> Variable {
        self.0 >> 1
    }

    pub fn is_positive(self) -> bool {
        self.0 & 1 == 0
    }

    fn index(self) -> usize {
        self.0 as usize
    }
}

impl Not for Literal {
    type Output = Literal;

    fn not(self) -> Literal {
        Literal(self.0 ^ 1)
    }
}

/// Why a variable has its value. In a conflict, it names the rule that is broken.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Antecedent {
    Decision,
    /// Another variable of one of its groups is true.
    Rival(Variable),
    /// The others of this group are false.
    Group(u32),
    /// The other literals of this clause are false.
    Clause(u32),
}

/// A broken rule. If two variables of a group are true, the first field holds one and the `Rival` reason the other.
pub(super) type Conflict = (Option<Variable>, Antecedent);

/// A variable's place in a group.
#[derive(Clone, Copy, Default)]
struct Membership {
    group: u16,
    position: u8,
}

struct Clause {
    /// The first two are watched. If the clause is the reason for an assignment, the first is the one assigned.
    literals: Box<[Literal]>,
    /// How many decision levels it spanned when it was learnt. Fewer is better. A clause that forbids a solution has a
    /// glue of 0, so that it is never forgotten.
    glue: u32,
}

#[derive(Clone, Copy)]
struct Watch {
    clause: u32,
    /// Another of its literals. While that is true, the clause need not be read.
    blocker: Literal,
}

pub(super) struct Assignment {
    /// For each variable: the groups of its cell, row, column and box.
    memberships: Vec<[Membership; 4]>,
    /// For each group, the variable at each position.
    members: Vec<[u16; MOST_DIGITS]>,
    /// For each group, a bit for each position that holds a variable.
    positions: Vec<u32>,
    /// For each group, a bit for each position whose variable is not false.
    possible: Vec<u32>,
    pub families: Vec<Family>,
    clauses: Vec<Clause>,
    /// For each literal, the clauses to visit when it becomes false.
    watches: Vec<Vec<Watch>>,
    /// For each literal, whether it is true.
    is_true: Vec<bool>,
    /// For each variable that has a value, why it has it.
    pub reasons: Vec<Antecedent>,
    /// For each variable that has a value, the decision level at which it got it.
    pub levels: Vec<u32>,
    /// The true literals, in the order of their assignment.
    pub trail: Vec<Literal>,
    /// How many literals of the trail have been propagated.
    propagated: usize,
    /// Where each decision lies in the trail.
    pub decisions: Vec<usize>,
}

impl Assignment {
    /// Makes an unassigned variable for each candidate of each blank, numbered in that order.
    pub fn new(blanks: &[Blank]) -> Assignment {
        let mut members = vec![[0; MOST_DIGITS]; blanks.len()];
        let mut positions = vec![0_u32; blanks.len()];
        let mut group_of_digit = vec![[None; MOST_DIGITS]; MOST_UNITS];
        let mut memberships = Vec::new();
        for (cell_group, blank) in blanks.iter().enumerate() {
            for digit in ones(blank.candidates.into()) {
                let [row, column, in_box] = blank.units.map(|unit| {
                    *group_of_digit[usize::from(unit)][digit].get_or_insert_with(|| {
                        members.push([0; MOST_DIGITS]);
                        positions.push(0);
                        members.len() - 1
                    })
                });
                let variable = memberships.len() as u16;
                memberships.push([cell_group, row, column, in_box].map(|group| {
                    let position = positions[group].trailing_ones() as u8;
                    members[group][usize::from(position)] = variable;
                    positions[group] |= 1 << position;
                    Membership { group: group as u16, position }
                }));
            }
        }
        let variables = memberships.len();
        Assignment {
            memberships,
            members,
            possible: positions.clone(),
            positions,
            families: Family::all(blanks, &group_of_digit),
            clauses: Vec::new(),
            watches: vec![Vec::new(); 2 * variables],
            is_true: vec![false; 2 * variables],
            reasons: vec![Antecedent::Decision; variables],
            levels: vec![0; variables],
            trail: Vec::with_capacity(variables),
            propagated: 0,
            decisions: Vec::new(),
        }
    }

    pub fn holds(&self, literal: Literal) -> bool {
        self.is_true[literal.index()]
    }

    /// The variable's literal that is false. It must have a value.
    pub fn false_literal(&self, variable: Variable) -> Literal {
        Literal::new(variable, !self.holds(Literal::new(variable, true)))
    }

    pub fn has_value(&self, variable: Variable) -> bool {
        self.holds(Literal::new(variable, true)) || self.holds(Literal::new(variable, false))
    }

    pub fn variables_in(&self, group: u16) -> impl Iterator<Item = Variable> {
        let count = self.positions[usize::from(group)].trailing_ones() as usize;
        self.members[usize::from(group)][..count].iter().map(|&member| member.into())
    }

    /// The group of a variable's cell, row, column or box, by `kind` in that order.
    pub fn group_of(&self, variable: Variable, kind: usize) -> u16 {
        self.memberships[variable as usize][kind].group
    }

    pub fn clause_count(&self) -> usize {
        self.clauses.len()
    }

    pub fn decide(&mut self, literal: Literal) {
        self.decisions.push(self.trail.len());
        self.assign(literal, Antecedent::Decision);
    }

    #[inline(always)]
    fn assign(&mut self, literal: Literal, reason: Antecedent) {
        let variable = literal.variable() as usize;
        self.is_true[literal.index()] = true;
        self.reasons[variable] = reason;
        self.levels[variable] = self.decisions.len() as u32;
        self.trail.push(literal);
        if !literal.is_positive() {
            self.memberships[variable]
                .iter()
                .for_each(|membership| self.possible[usize::from(membership.group)] ^= 1 << membership.position);
        }
    }

    /// Takes back every decision above `level`, and calls `undone` with each literal that loses its value.
    pub fn backtrack(&mut self, level: usize, mut undone: impl FnMut(Literal)) {
        let Some(&kept) = self.decisions.get(level) else { return };
        self.decisions.truncate(level);
        self.propagated = kept;
        for literal in self.trail.drain(kept..) {
            self.is_true[literal.index()] = false;
            if !literal.is_positive() {
                let memberships = self.memberships[literal.variable() as usize];
                memberships
                    .iter()
                    .for_each(|membership| self.possible[usize::from(membership.group)] ^= 1 << membership.position);
            }
            undone(literal);
        }
    }

    /// Adds a clause, and makes its first literal true. All its other literals must be false, and the second must have
    /// the highest decision level among them.
    pub fn learn(&mut self, literals: &[Literal], glue: u32) {
        if literals.len() == 1 {
            return self.assign(literals[0], Antecedent::Decision);
        }
        self.assign(literals[0], Antecedent::Clause(self.clauses.len() as u32));
        self.watch(Clause { literals: literals.into(), glue });
    }

    /// Adds a clause whose literals are all false, in descending order of their levels, and returns it as a conflict.
    pub fn add_broken(&mut self, literals: &[Literal]) -> Conflict {
        let index = self.clauses.len() as u32;
        self.watch(Clause { literals: literals.into(), glue: literals.len() as u32 });
        (None, Antecedent::Clause(index))
    }

    fn watch(&mut self, clause: Clause) {
        let index = self.clauses.len() as u32;
        self.watches[clause.literals[0].index()].push(Watch { clause: index, blocker: clause.literals[1] });
        self.watches[clause.literals[1].index()].push(Watch { clause: index, blocker: clause.literals[0] });
        self.clauses.push(clause);
    }

    /// Drops the half of the clauses with the highest glue, but keeps all with a glue of 2 or less.
    ///
    /// Call it only at decision level 0. It renumbers the clauses, which is safe there because conflict analysis never
    /// reads the reasons of level 0.
    pub fn forget(&mut self) {
        let mut clauses = std::mem::take(&mut self.clauses);
        clauses.reverse();
        sort_by_key(&mut clauses, |clause| clause.glue);
        clauses.truncate((clauses.len() / 2).max(clauses.partition_point(|clause| clause.glue <= 2)));
        self.watches.iter_mut().for_each(Vec::clear);
        clauses.into_iter().rev().for_each(|clause| self.watch(clause));
    }

    /// Whether `visit` returns true for every variable of `reason`. It stops at the first false. The variables of a
    /// group or clause include the one that it explains.
    #[inline(always)]
    pub fn all_in(&self, reason: Antecedent, mut visit: impl FnMut(Variable) -> bool) -> bool {
        match reason {
            Antecedent::Decision => true,
            Antecedent::Rival(rival) => visit(rival),
            Antecedent::Group(group) => self.variables_in(group as u16).all(visit),
            Antecedent::Clause(clause) => {
                self.clauses[clause as usize].literals.iter().all(|each| visit(each.variable()))
            }
        }
    }

    /// Assigns every literal that is forced, and stops at the first conflict. If there is none, the whole trail has
    /// been propagated.
    pub fn propagate(&mut self) -> Result<(), Conflict> {
        while let Some(&literal) = self.trail.get(self.propagated) {
            self.propagated += 1;
            for membership in self.memberships[literal.variable() as usize] {
                if literal.is_positive() {
                    self.exclude_rivals(literal.variable(), membership)?;
                } else {
                    self.place_last(usize::from(membership.group))?;
                }
            }
            if !self.watches[(!literal).index()].is_empty() {
                self.visit_clauses(!literal)?;
            }
        }
        Ok(())
    }

    /// Makes false every other variable in one group of `variable`, which is true. A second true one is a conflict.
    #[inline(always)]
    fn exclude_rivals(&mut self, variable: Variable, membership: Membership) -> Result<(), Conflict> {
        let group = usize::from(membership.group);
        for position in ones((self.possible[group] & !(1 << membership.position)).into()) {
            let rival = Literal::new(self.members[group][position].into(), true);
            if self.holds(rival) {
                return Err((Some(rival.variable()), Antecedent::Rival(variable)));
            }
            self.assign(!rival, Antecedent::Rival(variable));
        }
        Ok(())
    }

    /// If one variable of `group` is still possible, makes it true. If none is, that is a conflict.
    #[inline(always)]
    fn place_last(&mut self, group: usize) -> Result<(), Conflict> {
        let possible = self.possible[group];
        if possible == 0 {
            return Err((None, Antecedent::Group(group as u32)));
        }
        if possible & (possible - 1) == 0 {
            let last = Literal::new(self.members[group][possible.trailing_zeros() as usize].into(), true);
            if !self.holds(last) {
                self.assign(last, Antecedent::Group(group as u32));
            }
        }
        Ok(())
    }

    /// Visits each clause that watches `falsified`, a literal that has just become false.
    ///
    /// Unless the clause is already true, it moves its watch to a literal that is not false. If it has none, its other
    /// watched literal is made true, or is a conflict if it is false.
    fn visit_clauses(&mut self, falsified: Literal) -> Result<(), Conflict> {
        let mut watches = std::mem::take(&mut self.watches[falsified.index()]);
        let mut result = Ok(());
        watches.retain_mut(|watch| {
            if self.is_true[watch.blocker.index()] || result.is_err() {
                return true;
            }
            let literals = &mut self.clauses[watch.clause as usize].literals;
            if literals[0] == falsified {
                literals.swap(0, 1);
            }
            let other = literals[0];
            watch.blocker = other;
            if self.is_true[other.index()] {
                return true;
            }
            if let Some(open) = literals[2..].iter().position(|&literal| !self.is_true[(!literal).index()]) {
                literals.swap(1, 2 + open);
                self.watches[literals[1].index()].push(*watch);
                return false;
            }
            if self.holds(!other) {
                result = Err((None, Antecedent::Clause(watch.clause)));
            } else {
                self.assign(other, Antecedent::Clause(watch.clause));
            }
            true
        });
        self.watches[falsified.index()] = watches;
        result
    }
}
