//! One board, in each of the layouts that the techniques need. A layout is built when it is first asked for.

use std::cell::OnceCell;

use super::board::LogicBoard;
use super::graph::Graph;
use super::tables::Tables;
use crate::puzzle::{Cell, CellSet, Digit, Mask};

pub(super) struct View<'a> {
    pub board: &'a LogicBoard,
    tables: OnceCell<Tables>,
    places: OnceCell<Places>,
    graph: OnceCell<Graph>,
}

impl View<'_> {
    pub fn new(board: &LogicBoard) -> View<'_> {
        View { board, tables: OnceCell::new(), places: OnceCell::new(), graph: OnceCell::new() }
    }

    pub fn tables(&self) -> &Tables {
        self.tables.get_or_init(|| Tables::new(self.board))
    }

    pub fn places(&self) -> &Places {
        self.places.get_or_init(|| Places::new(self.board))
    }

    pub fn graph(&self) -> &Graph {
        self.graph.get_or_init(|| Graph::new(self.board, Some(&self.board.solution)))
    }
}

/// The board as sets of cells.
pub(super) struct Places {
    of_digit: [CellSet; 9],
    pub blank: CellSet,
    /// The cells with two candidates, and those with three.
    pub bivalue: CellSet,
    pub trivalue: CellSet,
}

impl Places {
    fn new(board: &LogicBoard) -> Places {
        let cells: [Mask; 81] = std::array::from_fn(|index| board.get(Cell::at(index)));
        let of_digit = std::array::from_fn(|bit| CellSet::matching(&cells, |mask| mask >> bit & 1 == 1));
        let mut at_least = [CellSet::EMPTY; 4];
        for places in of_digit {
            for count in (1..4).rev() {
                at_least[count] |= at_least[count - 1] & places;
            }
            at_least[0] |= places;
        }
        let [one, two, three, four] = at_least;
        Places { of_digit, blank: one, bivalue: two - three, trivalue: three - four }
    }

    pub fn of(&self, digit: Digit) -> CellSet {
        self.of_digit[usize::from(digit.get() - 1)]
    }

    /// The cells that have every one of `digits`.
    pub fn of_all(&self, digits: Mask) -> CellSet {
        Digit::each(digits).fold(self.blank, |cells, digit| cells & self.of(digit))
    }
}
