//! Conflict-driven clause learning: each dead end is traced to its causes, and that combination is never tried again.
//!
//! ```text
//! loop:
//!     propagate
//!     at a conflict:
//!         if no decision stands, there are no more solutions
//!         learn a clause from its first unique implication point, and drop the redundant literals
//!         backtrack to the lowest level at which that clause forces a literal
//!     else if a restart is due:
//!         if some digits have too few places, learn from that as from a conflict
//!         otherwise undo every decision, rule out what no matching can use, and forget clauses if there are too many
//!     else if every variable is set:     return the solution, and learn a clause that forbids it
//!     else:                              give the most active unassigned variable its last value
//! ```

use super::activity::Activity;
use super::clauses::{Antecedent, Assignment, Conflict, Literal, Variable};
use super::matching::{shortage, unmatchable};
use super::node::Blank;
use crate::puzzle::ones;
use crate::solver::{Goal, Report};

/// The conflicts between restarts are this many times the next term of the Luby sequence.
const RESTART_UNIT: u64 = 50;
/// So many restarts look for no matchings, which would only slow a short search.
const PLAIN_RESTARTS: u64 = 4;
/// With more clauses than this, a restart forgets half of them.
const FIRST_CLAUSE_LIMIT: usize = 2000;
/// The limit grows by this much each time that clauses are forgotten.
const CLAUSE_LIMIT_STEP: usize = 100;

/// What the analysis of one conflict knows of a variable.
#[derive(Clone, Copy, PartialEq)]
enum Mark {
    Unseen,
    /// It is in the clause, or follows from those that are.
    Covered,
    NotCovered,
}

pub(super) struct Learner {
    /// The cell and digit of each variable.
    meanings: Vec<(u16, u8)>,
    assignment: Assignment,
    activity: Activity,
    /// The value that each variable had last, which it is given again when it is decided.
    phases: Vec<bool>,
    marks: Vec<Mark>,
    marked: Vec<Variable>,
    clause_limit: usize,
    /// How many variables were settled for good when the matchings were last asked what they rule out.
    matched_at: Option<usize>,
    is_exhausted: bool,
}

impl Learner {
    /// Starts a search over `blanks`, which must come from a node that has no single left.
    pub fn new(blanks: &[Blank]) -> Learner {
        let mut meanings = Vec::new();
        let mut scores = Vec::new();
        for blank in blanks {
            meanings.extend(ones(blank.candidates.into()).map(|bit| (blank.cell, bit as u8 + 1)));
            scores.resize(meanings.len(), 1.0 / f64::from(blank.candidates.count_ones()));
        }
        Learner {
            assignment: Assignment::new(blanks),
            activity: Activity::new(scores),
            phases: vec![true; meanings.len()],
            marks: vec![Mark::Unseen; meanings.len()],
            marked: Vec::new(),
            clause_limit: FIRST_CLAUSE_LIMIT,
            matched_at: None,
            is_exhausted: false,
            meanings,
        }
    }

    /// Fills the blanks of `cells` with a solution that no earlier call gave. Returns false if none is left, or if the
    /// search gives up.
    pub fn next_solution(&mut self, goal: Goal, report: &mut Report, cells: &mut [u8]) -> bool {
        let mut restarts = 1;
        let mut conflicts = 0;
        while !self.is_exhausted {
            if let Err(conflict) = self.assignment.propagate() {
                conflicts += 1;
                self.learn_from(conflict);
            } else if conflicts >= RESTART_UNIT * luby(restarts) {
                restarts += 1;
                conflicts = 0;
                if restarts <= PLAIN_RESTARTS {
                    self.restart();
                } else if !self.learn_from_shortage() {
                    self.restart();
                    self.rule_out_unmatchable();
                }
            } else if self.assignment.trail.len() == self.meanings.len() {
                for literal in self.assignment.trail.iter().filter(|literal| literal.is_positive()) {
                    let (cell, digit) = self.meanings[literal.variable() as usize];
                    cells[usize::from(cell)] = digit;
                }
                self.forbid_solution();
                return true;
            } else if report.may_guess(goal) {
                self.decide();
            } else {
                break;
            }
        }
        false
    }

    fn decide(&mut self) {
        while let Some(variable) = self.activity.pop() {
            if !self.assignment.has_value(variable) {
                return self.assignment.decide(Literal::new(variable, self.phases[variable as usize]));
            }
        }
    }

    fn backtrack(&mut self, level: usize) {
        self.assignment.backtrack(level, |literal| {
            self.phases[literal.variable() as usize] = literal.is_positive();
            self.activity.insert(literal.variable());
        });
    }

    fn restart(&mut self) {
        self.backtrack(0);
        if self.assignment.clause_count() > self.clause_limit {
            self.assignment.forget();
            self.clause_limit += CLAUSE_LIMIT_STEP;
        }
    }

    /// Rules out for good what no matching can use. No decision may stand.
    fn rule_out_unmatchable(&mut self) {
        let settled = self.assignment.trail.len();
        if self.matched_at.replace(settled) == Some(settled) {
            return;
        }
        for variable in unmatchable(&self.assignment) {
            if !self.assignment.has_value(variable) {
                self.assignment.learn(&[Literal::new(variable, false)], 0);
            }
        }
    }

    /// Looks for digits with too few places, and learns from them. Returns whether there were any.
    fn learn_from_shortage(&mut self) -> bool {
        let Some(mut clause) = shortage(&self.assignment) else { return false };
        let levels = &self.assignment.levels;
        let level_of = |literal: &Literal| levels[literal.variable() as usize] as usize;
        clause.retain(|literal| level_of(literal) > 0);
        clause.sort_by_key(|literal| std::cmp::Reverse(level_of(literal)));
        match clause[..] {
            [] => self.is_exhausted = true,
            [_] => {
                self.backtrack(0);
                self.assignment.learn(&clause, 0);
            }
            [latest, ..] => {
                self.backtrack(level_of(&latest));
                let conflict = self.assignment.add_broken(&clause);
                self.learn_from(conflict);
            }
        }
        true
    }

    /// Learns a clause that forbids the current solution. The decisions determine the whole solution, so any other
    /// solution differs in one of them.
    fn forbid_solution(&mut self) {
        let Assignment { decisions, trail, .. } = &self.assignment;
        let clause: Vec<Literal> = decisions.iter().rev().map(|&position| !trail[position]).collect();
        self.is_exhausted = clause.is_empty();
        if !self.is_exhausted {
            self.backtrack(clause.len() - 1);
            self.assignment.learn(&clause, 0);
        }
    }

    /// Learns a clause from `conflict`, and backtracks to the lowest level at which that clause forces a literal. A
    /// conflict without a decision means that the search is exhausted.
    fn learn_from(&mut self, conflict: Conflict) {
        self.is_exhausted = self.assignment.decisions.is_empty();
        if self.is_exhausted {
            return;
        }
        let (implication_point, mut causes) = self.analyse(conflict);
        let Learner { assignment, marks, marked, .. } = self;
        causes.retain(|&cause| !is_redundant(cause, assignment, marks, marked, 0));
        marked.drain(..).for_each(|variable| marks[variable as usize] = Mark::Unseen);

        let level_of = |variable: Variable| assignment.levels[variable as usize];
        causes.sort_by_key(|&cause| std::cmp::Reverse(level_of(cause)));
        let glue = 1 + causes.chunk_by(|&a, &b| level_of(a) == level_of(b)).count() as u32;
        let level = causes.first().map_or(0, |&cause| level_of(cause));
        let clause: Vec<Literal> =
            [implication_point].iter().chain(&causes).map(|&each| assignment.false_literal(each)).collect();
        self.backtrack(level as usize);
        self.assignment.learn(&clause, glue);
        self.activity.decay();
    }

    /// Finds the first unique implication point of a conflict. At least one decision must stand.
    ///
    /// It replaces the conflict's most recent variable by its reason, until only one variable of the latest decision
    /// level is left. Returns that variable, and those of earlier levels. Every variable that it met is left marked as
    /// `Covered`, and has had its activity bumped.
    fn analyse(&mut self, (rival, mut reason): Conflict) -> (Variable, Vec<Variable>) {
        let Learner { assignment, activity, marks, marked, .. } = self;
        let latest_level = assignment.decisions.len() as u32;
        let mut earlier = Vec::new();
        let mut latest = 0;
        let mut position = assignment.trail.len();
        let mut rival = rival.map_or(Antecedent::Decision, Antecedent::Rival);
        loop {
            for reason in [std::mem::replace(&mut rival, Antecedent::Decision), reason] {
                assignment.all_in(reason, |variable| {
                    let level = assignment.levels[variable as usize];
                    // One placement excludes many candidates, so naming it instead of them keeps the clause short.
                    let variable = match assignment.reasons[variable as usize] {
                        Antecedent::Rival(placement) if level < latest_level => placement,
                        _ => variable,
                    };
                    if marks[variable as usize] == Mark::Unseen && level > 0 {
                        marks[variable as usize] = Mark::Covered;
                        marked.push(variable);
                        activity.bump(variable);
                        if level == latest_level { latest += 1 } else { earlier.push(variable) }
                    }
                    true
                });
            }
            let is_marked = |literal: &Literal| marks[literal.variable() as usize] == Mark::Covered;
            position = assignment.trail[..position].iter().rposition(is_marked).unwrap_or(0);
            let variable = assignment.trail[position].variable();
            latest -= 1;
            if latest == 0 {
                return (variable, earlier);
            }
            reason = assignment.reasons[variable as usize];
        }
    }
}

/// Whether the value of `variable` is forced by the other variables of the clause, which can then do without it.
fn is_redundant(
    variable: Variable,
    assignment: &Assignment,
    marks: &mut [Mark],
    marked: &mut Vec<Variable>,
    depth: u32,
) -> bool {
    const DEEPEST: u32 = 100;
    let reason = assignment.reasons[variable as usize];
    reason != Antecedent::Decision
        && depth < DEEPEST
        && assignment.all_in(reason, |cause| {
            if cause == variable || assignment.levels[cause as usize] == 0 {
                return true;
            }
            if marks[cause as usize] == Mark::Unseen {
                let is_covered = is_redundant(cause, assignment, marks, marked, depth + 1);
                marks[cause as usize] = if is_covered { Mark::Covered } else { Mark::NotCovered };
                marked.push(cause);
            }
            marks[cause as usize] == Mark::Covered
        })
}

/// 1, 1, 2, 1, 1, 2, 4, 1, … for `term` from 1.
fn luby(term: u64) -> u64 {
    if (term + 1).is_power_of_two() { term.div_ceil(2) } else { luby(term + 1 - (1 << term.ilog2())) }
}
