//! The candidates, numbered, and the groups of which exactly one member is true.

use super::board::LogicBoard;
use super::deduction::Link;
use crate::puzzle::{Cell, Digit, Grid, Mask, Unit};

/// The index of a candidate, or of a group.
pub(super) type Id = u16;

pub(super) struct Graph {
    pub candidates: Vec<Candidate>,
    pub groups: Vec<Group>,
    /// For each cell, its candidates and the id of the first of them.
    cells: [(Mask, Id); 81],
}

pub(super) struct Candidate {
    pub cell: Cell,
    pub digit: Digit,
    /// Whether the solution is known to have it.
    pub is_true: bool,
    /// The four groups that it is in: that of its cell, and those of its digit in its box, its row and its column.
    pub groups: [Id; 4],
}

/// The candidates of a cell, or the places of a digit in a unit.
pub(super) struct Group {
    pub unit: Option<Unit>,
    /// The member that the solution has, if the solution is known.
    pub true_member: Option<Id>,
    size: u8,
    members: [Id; 9],
}

impl Group {
    pub fn members(&self) -> &[Id] {
        &self.members[..self.size.into()]
    }
}

impl Graph {
    /// The graph of the cells that have two or more candidates. Inside a branch `solution` is `None`, since the board
    /// there may have no solution.
    pub fn new(board: &LogicBoard, solution: Option<&Grid>) -> Graph {
        let mut graph =
            Graph { candidates: Vec::with_capacity(256), groups: Vec::with_capacity(256), cells: [(0, 0); 81] };
        let open_cells = || Cell::all().filter(|&cell| without_lowest(board.get(cell)) != 0);
        let mut group_of_place = [[None; 10]; 27];
        let mut group_in = |graph: &mut Graph, unit: Unit, digit: Digit| {
            *group_of_place[unit.index()][usize::from(digit.get())].get_or_insert_with(|| graph.add_group(Some(unit)))
        };
        // The order of the groups decides which of some equally short chains an explanation shows.
        for (cell, digit) in open_cells().map_while(|cell| Some((cell, solution?.get(cell)?))) {
            for unit in cell.units() {
                group_in(&mut graph, unit, digit);
            }
        }
        for cell in open_cells() {
            let own_group = graph.add_group(None);
            let [row, column, block] = cell.units();
            let true_digit = solution.and_then(|solution| solution.get(cell));
            graph.cells[cell.index()] = (board.get(cell), graph.candidates.len() as Id);
            for digit in Digit::each(board.get(cell)) {
                let in_block = group_in(&mut graph, block, digit);
                let in_row = group_in(&mut graph, row, digit);
                let in_column = group_in(&mut graph, column, digit);
                let groups = [own_group, in_block, in_row, in_column];
                graph.add_candidate(Candidate { cell, digit, is_true: true_digit == Some(digit), groups });
            }
        }
        graph
    }

    fn add_group(&mut self, unit: Option<Unit>) -> Id {
        self.groups.push(Group { unit, true_member: None, size: 0, members: [0; 9] });
        self.groups.len() as Id - 1
    }

    fn add_candidate(&mut self, candidate: Candidate) {
        let id = self.candidates.len() as Id;
        for group in candidate.groups {
            let group = &mut self.groups[usize::from(group)];
            group.members[usize::from(group.size)] = id;
            group.size += 1;
            group.true_member = if candidate.is_true { Some(id) } else { group.true_member };
        }
        self.candidates.push(candidate);
    }

    pub fn ids(&self) -> std::ops::Range<Id> {
        0..self.candidates.len() as Id
    }

    pub fn candidate(&self, id: Id) -> &Candidate {
        &self.candidates[usize::from(id)]
    }

    pub fn group(&self, id: Id) -> &Group {
        &self.groups[usize::from(id)]
    }

    pub fn find(&self, (cell, digit): (Cell, Digit)) -> Option<Id> {
        let (digits, first) = self.cells[cell.index()];
        let lower_digits = digits & (digit.mask() - 1);
        (digits & digit.mask() != 0).then_some(first + lower_digits.count_ones() as Id)
    }

    /// The other member of the group, if it has only two. One of them must then be true: that is a *strong link*.
    pub fn partner(&self, id: Id, group: Id) -> Option<Id> {
        match *self.group(group).members() {
            [first, second] => Some(first ^ second ^ id),
            _ => None,
        }
    }

    /// The other members of all its groups of two.
    pub fn partners(&self, id: Id) -> impl Iterator<Item = Id> {
        self.candidate(id).groups.into_iter().filter_map(move |group| self.partner(id, group))
    }

    /// The two members of each group of two.
    pub fn strong_links(&self) -> Vec<[Id; 2]> {
        self.groups.iter().filter_map(|group| group.members().try_into().ok()).collect()
    }

    /// Whether its cell has more than two candidates.
    pub fn is_in_wide_cell(&self, id: Id) -> bool {
        self.group(self.candidate(id).groups[0]).members().len() > 2
    }

    /// The candidates that are off when `id` is on: the other places of its digit in its units, and, unless `one_digit`
    /// is set, the other candidates of its cell. A rival that shares two units with it comes twice.
    pub fn rivals(&self, id: Id, one_digit: bool) -> impl Iterator<Item = Id> {
        let groups = self.candidate(id).groups[one_digit.into()..].iter();
        groups.flat_map(|&group| self.group(group).members()).copied().filter(move |&other| other != id)
    }

    pub fn link(&self, id: Id, holds: bool, because: Vec<usize>) -> Link {
        Link {
            cell: self.candidate(id).cell,
            digit: self.candidate(id).digit,
            holds,
            because,
            by: None,
            inner: None,
            pattern: None,
        }
    }
}

fn without_lowest(digits: Mask) -> Mask {
    digits & digits.wrapping_sub(1)
}
