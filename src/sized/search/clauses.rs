//! A partial assignment, and all that follows from it by the rules of Sudoku and the learnt clauses.
//!
//! A variable says that one cell has one digit. The rules need no clauses: each cell, and each digit of each unit, is a
//! *group* of variables of which exactly one is true.

use std::ops::Not;

use super::node::Blank;
use crate::grid::ones;
use crate::sized::shape::{MOST_DIGITS, MOST_UNITS};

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

/// Why a variable has its value, or what cannot hold.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reason {
    Decision,
    /// Another variable of one of its groups is true.
    Rival(Variable),
    /// The others of this group are false.
    Group(u32),
    /// The other literals of this clause are false.
    Clause(u32),
}

/// A broken rule. Two true rivals are the variable and its reason.
pub(super) type Conflict = (Option<Variable>, Reason);

/// A variable's place in a group.
#[derive(Clone, Copy, Default)]
struct Seat {
    group: u16,
    position: u8,
}

struct Clause {
    /// The first two are watched. If the clause is a reason, it is that of the first.
    literals: Box<[Literal]>,
    /// How many decision levels it spanned when it was learnt. Fewer is better, and 0 is never forgotten.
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
    seats: Vec<[Seat; 4]>,
    members: Vec<[u16; MOST_DIGITS]>,
    /// For each group, a bit for each position that it has, and for each whose variable is not false.
    positions: Vec<u32>,
    possible: Vec<u32>,
    clauses: Vec<Clause>,
    /// For each literal, the clauses to visit when it becomes false.
    watches: Vec<Vec<Watch>>,
    /// For each literal.
    is_true: Vec<bool>,
    /// For each variable that has a value.
    pub reasons: Vec<Reason>,
    pub levels: Vec<u32>,
    /// The true literals in the order of their assignment, and how many of them have been followed up.
    pub trail: Vec<Literal>,
    propagated: usize,
    /// Where each decision lies in the trail.
    pub decisions: Vec<usize>,
}

impl Assignment {
    /// A variable for each candidate of each blank, in that order.
    pub fn new(blanks: &[Blank]) -> Assignment {
        let mut members = vec![[0; MOST_DIGITS]; blanks.len()];
        let mut positions = vec![0_u32; blanks.len()];
        let mut group_of_digit = vec![[None; MOST_DIGITS]; MOST_UNITS];
        let mut seats = Vec::new();
        for (cell_group, blank) in blanks.iter().enumerate() {
            for digit in ones(blank.candidates.into()) {
                let [row, column, in_box] = blank.units.map(|unit| {
                    *group_of_digit[usize::from(unit)][digit].get_or_insert_with(|| {
                        members.push([0; MOST_DIGITS]);
                        positions.push(0);
                        members.len() - 1
                    })
                });
                let variable = seats.len() as u16;
                seats.push([cell_group, row, column, in_box].map(|group| {
                    let position = positions[group].trailing_ones() as u8;
                    members[group][usize::from(position)] = variable;
                    positions[group] |= 1 << position;
                    Seat { group: group as u16, position }
                }));
            }
        }
        let variables = seats.len();
        Assignment {
            seats,
            members,
            possible: positions.clone(),
            positions,
            clauses: Vec::new(),
            watches: vec![Vec::new(); 2 * variables],
            is_true: vec![false; 2 * variables],
            reasons: vec![Reason::Decision; variables],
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

    pub fn clause_count(&self) -> usize {
        self.clauses.len()
    }

    pub fn decide(&mut self, literal: Literal) {
        self.decisions.push(self.trail.len());
        self.assign(literal, Reason::Decision);
    }

    #[inline(always)]
    fn assign(&mut self, literal: Literal, reason: Reason) {
        let variable = literal.variable() as usize;
        self.is_true[literal.index()] = true;
        self.reasons[variable] = reason;
        self.levels[variable] = self.decisions.len() as u32;
        self.trail.push(literal);
        if !literal.is_positive() {
            self.seats[variable].iter().for_each(|seat| self.possible[usize::from(seat.group)] ^= 1 << seat.position);
        }
    }

    /// Takes back every decision above `level`, and shows `undone` each literal that loses its value.
    pub fn backtrack(&mut self, level: usize, mut undone: impl FnMut(Literal)) {
        let Some(&kept) = self.decisions.get(level) else { return };
        self.decisions.truncate(level);
        self.propagated = kept;
        for literal in self.trail.drain(kept..) {
            self.is_true[literal.index()] = false;
            if !literal.is_positive() {
                let seats = self.seats[literal.variable() as usize];
                seats.iter().for_each(|seat| self.possible[usize::from(seat.group)] ^= 1 << seat.position);
            }
            undone(literal);
        }
    }

    /// Adds a clause, and assigns its first literal. All the others are false, the second since the latest level.
    pub fn learn(&mut self, literals: &[Literal], glue: u32) {
        if literals.len() == 1 {
            return self.assign(literals[0], Reason::Decision);
        }
        self.assign(literals[0], Reason::Clause(self.clauses.len() as u32));
        self.watch(Clause { literals: literals.into(), glue });
    }

    fn watch(&mut self, clause: Clause) {
        let index = self.clauses.len() as u32;
        self.watches[clause.literals[0].index()].push(Watch { clause: index, blocker: clause.literals[1] });
        self.watches[clause.literals[1].index()].push(Watch { clause: index, blocker: clause.literals[0] });
        self.clauses.push(clause);
    }

    /// Drops the worse half of the clauses. No decision may stand, so that none is the reason that a conflict asks for.
    pub fn forget(&mut self) {
        let mut clauses = std::mem::take(&mut self.clauses);
        clauses.reverse();
        clauses.sort_by_key(|clause| clause.glue);
        clauses.truncate((clauses.len() / 2).max(clauses.partition_point(|clause| clause.glue <= 2)));
        self.watches.iter_mut().for_each(Vec::clear);
        clauses.into_iter().rev().for_each(|clause| self.watch(clause));
    }

    /// Calls `visit` with each variable of a reason, until it returns false. That includes the variable it explains.
    #[inline(always)]
    pub fn all_in(&self, reason: Reason, mut visit: impl FnMut(Variable) -> bool) -> bool {
        match reason {
            Reason::Decision => true,
            Reason::Rival(rival) => visit(rival),
            Reason::Group(group) => {
                let count = self.positions[group as usize].trailing_ones() as usize;
                self.members[group as usize][..count].iter().all(|&member| visit(member.into()))
            }
            Reason::Clause(clause) => self.clauses[clause as usize].literals.iter().all(|each| visit(each.variable())),
        }
    }

    /// Assigns all that is forced, up to the first conflict.
    pub fn propagate(&mut self) -> Result<(), Conflict> {
        while let Some(&literal) = self.trail.get(self.propagated) {
            self.propagated += 1;
            for seat in self.seats[literal.variable() as usize] {
                if literal.is_positive() {
                    self.exclude_rivals(literal.variable(), seat)?;
                } else {
                    self.place_last(usize::from(seat.group))?;
                }
            }
            if !self.watches[(!literal).index()].is_empty() {
                self.visit_clauses(!literal)?;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn exclude_rivals(&mut self, variable: Variable, seat: Seat) -> Result<(), Conflict> {
        let group = usize::from(seat.group);
        for position in ones((self.possible[group] & !(1 << seat.position)).into()) {
            let rival = Literal::new(self.members[group][position].into(), true);
            if self.holds(rival) {
                return Err((Some(rival.variable()), Reason::Rival(variable)));
            }
            self.assign(!rival, Reason::Rival(variable));
        }
        Ok(())
    }

    #[inline(always)]
    fn place_last(&mut self, group: usize) -> Result<(), Conflict> {
        let possible = self.possible[group];
        if possible == 0 {
            return Err((None, Reason::Group(group as u32)));
        }
        if possible & (possible - 1) == 0 {
            let last = Literal::new(self.members[group][possible.trailing_zeros() as usize].into(), true);
            if !self.holds(last) {
                self.assign(last, Reason::Group(group as u32));
            }
        }
        Ok(())
    }

    /// Finds each clause that watches `falsified` another literal to watch, or else assigns its last one.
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
                result = Err((None, Reason::Clause(watch.clause)));
            } else {
                self.assign(other, Reason::Clause(watch.clause));
            }
            true
        });
        self.watches[falsified.index()] = watches;
        result
    }
}
