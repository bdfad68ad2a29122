//! Finding too many digits for too few places, which clause learning alone takes exponential time to refute.
//!
//! The digits of a unit must each get a cell of their own, and the rows of a digit a column of their own. So each such
//! *family* of groups must have a perfect matching. If it has none, some of its groups have fewer places left than they
//! number, and one of them must take a place that it has lost. That is a clause, and it is false.
//!
//! If some groups have just as many places as they number, no other group can have one of those.

use std::collections::BTreeSet;

use super::clauses::{Assignment, Literal, Variable};
use super::node::Blank;
use crate::puzzle::MOST_DIGITS;

/// Groups that must each get a different place.
pub(super) struct Family {
    groups: Vec<u16>,
    /// Which of a variable's four groups is its place: 0 for its cell, and 2 for its column.
    place: usize,
}

impl Family {
    /// The digits of each unit, and the rows of each digit. `groups` has the group of each unit and digit.
    pub fn all(blanks: &[Blank], groups: &[[Option<usize>; MOST_DIGITS]]) -> Vec<Family> {
        let rows: BTreeSet<usize> = blanks.iter().map(|blank| blank.units[0].into()).collect();
        let mut families = Vec::new();
        for digits in groups {
            families.push(Family { groups: digits.iter().flatten().map(|&group| group as u16).collect(), place: 0 });
        }
        for digit in 0..MOST_DIGITS {
            let in_rows = rows.iter().filter_map(|&row| groups.get(row)?[digit]);
            families.push(Family { groups: in_rows.map(|group| group as u16).collect(), place: 2 });
        }
        families
    }
}

/// The clause of some family that has no matching, if there is one. It comes from the lowest decision level at which
/// that family has none. Its literals are all false.
pub(super) fn shortage(assignment: &Assignment) -> Option<Vec<Literal>> {
    let latest = assignment.decisions.len() as u32;
    let family = assignment.families.iter().find(|family| Matching::search(assignment, family, latest).is_err())?;
    let levels: Vec<u32> = (0..=latest).collect();
    let lowest = levels.partition_point(|&level| Matching::search(assignment, family, level).is_ok());
    Matching::search(assignment, family, lowest as u32).err().map(|failed| failed.clause())
}

/// The open variables that no matching of some family can use. No decision may stand.
pub(super) fn unmatchable(assignment: &Assignment) -> Vec<Variable> {
    let matchings = assignment.families.iter().filter_map(|family| Matching::search(assignment, family, 0).ok());
    matchings.flat_map(|matching| matching.unusable()).collect()
}

/// A search for a matching by augmenting paths.
struct Matching<'a> {
    assignment: &'a Assignment,
    family: &'a Family,
    /// What was ruled out at a later decision level still counts as possible.
    level: u32,
    /// Each place that is taken, and the group that has it.
    owners: Vec<(u16, u16)>,
    /// The groups and the places that the search for the latest path has reached.
    reached_groups: Vec<u16>,
    reached_places: Vec<u16>,
}

impl<'a> Matching<'a> {
    /// A matching, or the search at the point where it fails. It has then reached more groups than places.
    fn search(assignment: &'a Assignment, family: &'a Family, level: u32) -> Result<Matching<'a>, Matching<'a>> {
        let [reached_groups, reached_places] = [Vec::new(), Vec::new()];
        let mut matching = Matching { assignment, family, level, owners: Vec::new(), reached_groups, reached_places };
        for &group in &family.groups {
            matching.reached_groups.clear();
            matching.reached_places.clear();
            if !matching.find_place(group) {
                return Err(matching);
            }
        }
        Ok(matching)
    }

    /// Finds a place for `group`, if need be by moving the groups that have one.
    fn find_place(&mut self, group: u16) -> bool {
        self.reached_groups.push(group);
        for variable in self.assignment.variables_in(group) {
            let place = self.place_of(variable);
            if self.is_ruled_out(variable) || self.reached_places.contains(&place) {
                continue;
            }
            self.reached_places.push(place);
            let Some(taken) = self.owners.iter().position(|&(taken, _)| taken == place) else {
                self.owners.push((place, group));
                return true;
            };
            if self.find_place(self.owners[taken].1) {
                self.owners[taken].1 = group;
                return true;
            }
        }
        false
    }

    fn place_of(&self, variable: Variable) -> u16 {
        self.assignment.group_of(variable, self.family.place)
    }

    fn is_ruled_out(&self, variable: Variable) -> bool {
        self.assignment.holds(Literal::new(variable, false)) && self.assignment.levels[variable as usize] <= self.level
    }

    /// A group can take another's place only if that one can move on, and so on in a circle back to its own place.
    /// These are the variables for which there is no such circle.
    fn unusable(&self) -> Vec<Variable> {
        let mut moves = Vec::new();
        // For each owner, a bit for each owner whose place it can take, and then for each that it can so dislodge.
        let mut dislodges = [0_u32; MOST_DIGITS];
        for (from, &(_, group)) in self.owners.iter().enumerate() {
            for variable in self.assignment.variables_in(group).filter(|&variable| !self.is_ruled_out(variable)) {
                let owner = self.owners.iter().position(|&(place, _)| place == self.place_of(variable));
                let Some(to) = owner else { return Vec::new() };
                dislodges[from] |= 1 << to;
                moves.push((variable, from, to));
            }
        }
        for between in 0..self.owners.len() {
            let further = dislodges[between];
            for reached in dislodges.iter_mut().filter(|reached| **reached >> between & 1 == 1) {
                *reached |= further;
            }
        }
        moves.retain(|&(_, from, to)| dislodges[to] >> from & 1 == 0);
        moves.into_iter().map(|(variable, ..)| variable).collect()
    }

    /// One of the groups that were reached must take some other place than those that were.
    fn clause(&self) -> Vec<Literal> {
        let variables = self.reached_groups.iter().flat_map(|&group| self.assignment.variables_in(group));
        let elsewhere = variables.filter(|&variable| !self.reached_places.contains(&self.place_of(variable)));
        elsewhere.map(|variable| Literal::new(variable, true)).collect()
    }
}
