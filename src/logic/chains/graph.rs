//! The candidates, numbered, and the groups of which exactly one member is true.

use crate::grid::{Cell, Digit, Unit};
use crate::logic::board::Board;
use crate::logic::deduction::Link;

/// The index of a candidate, or of a group.
pub(super) type Id = u16;

pub(in crate::logic) struct Graph {
    pub(super) candidates: Vec<Candidate>,
    pub(super) groups: Vec<Group>,
}

pub(super) struct Candidate {
    pub cell: Cell,
    pub digit: Digit,
    pub is_true: bool,
    /// Its cell's group, and then its digit's in its box, row and column.
    pub groups: [Id; 4],
}

/// The candidates of a cell, or the places of a digit in a unit.
pub(super) struct Group {
    pub unit: Option<Unit>,
    pub true_member: Id,
    size: u8,
    members: [Id; 9],
}

impl Group {
    pub fn members(&self) -> &[Id] {
        &self.members[..self.size.into()]
    }
}

impl Graph {
    pub fn new(board: &Board) -> Graph {
        let mut graph = Graph { candidates: Vec::with_capacity(256), groups: Vec::with_capacity(256) };
        let mut group_of_place = [[0; 9]; 27];
        for cell in Cell::all().filter(|&cell| board.get(cell) != 0) {
            // Each blank cell is the true place of one digit in each of its units.
            let digit = usize::from(board.solution.0[cell.index()] - 1);
            for unit in cell.units() {
                group_of_place[unit.index()][digit] = graph.add_group(Some(unit));
            }
        }
        for cell in Cell::all().filter(|&cell| board.get(cell) != 0) {
            let (own_group, [row, column, block]) = (graph.add_group(None), cell.units());
            for digit in Digit::each(board.get(cell)) {
                let in_unit = |unit: Unit| group_of_place[unit.index()][usize::from(digit.get() - 1)];
                let groups = [own_group, in_unit(block), in_unit(row), in_unit(column)];
                graph.add_candidate(Candidate {
                    cell,
                    digit,
                    is_true: board.solution.get(cell) == Some(digit),
                    groups,
                });
            }
        }
        graph
    }

    fn add_group(&mut self, unit: Option<Unit>) -> Id {
        self.groups.push(Group { unit, true_member: 0, size: 0, members: [0; 9] });
        self.groups.len() as Id - 1
    }

    fn add_candidate(&mut self, candidate: Candidate) {
        let id = self.candidates.len() as Id;
        for group in candidate.groups {
            let group = &mut self.groups[usize::from(group)];
            group.members[usize::from(group.size)] = id;
            group.size += 1;
            group.true_member = if candidate.is_true { id } else { group.true_member };
        }
        self.candidates.push(candidate);
    }

    pub(super) fn ids(&self) -> std::ops::Range<Id> {
        0..self.candidates.len() as Id
    }

    pub(super) fn candidate(&self, id: Id) -> &Candidate {
        &self.candidates[usize::from(id)]
    }

    pub(super) fn group(&self, id: Id) -> &Group {
        &self.groups[usize::from(id)]
    }

    pub(super) fn find(&self, (cell, digit): (Cell, Digit)) -> Option<Id> {
        let index = self.candidates.binary_search_by_key(&(cell, digit), |candidate| (candidate.cell, candidate.digit));
        index.ok().map(|index| index as Id)
    }

    /// The candidates that are off when `id` is on: in its cell unless chains keep to `one_digit`, and in its units.
    pub(super) fn rivals(&self, id: Id, one_digit: bool) -> impl Iterator<Item = Id> {
        let groups = self.candidate(id).groups[one_digit.into()..].iter();
        groups.flat_map(|&group| self.group(group).members()).copied().filter(move |&other| other != id)
    }

    pub(super) fn link(&self, id: Id, holds: bool, because: Vec<usize>) -> Link {
        Link { cell: self.candidate(id).cell, digit: self.candidate(id).digit, holds, because, by: None }
    }
}
