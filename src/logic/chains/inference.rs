//! What a branch may use when it has no single left.

use std::rc::Rc;

use crate::logic::board::LogicBoard;
use crate::logic::deduction::Deduction;
use crate::logic::graph::{Graph, Id};
use crate::logic::scale::Technique;
use crate::puzzle::{Cell, CellSet, Digit, Mask};

/// The techniques that a branch is allowed.
pub(super) trait Rules {
    /// What the first technique that finds anything finds on the `board` of a branch, easiest first.
    fn infer(&self, board: &LogicBoard) -> Inferences;
}

pub(super) type Inferences = Rc<[Inference]>;

/// A step that is taken inside a branch: a pattern, or some inner chains.
pub(super) struct Inference {
    pub technique: Technique,
    /// The candidates that it turns off.
    pub victims: Vec<(Cell, Digit)>,
    pub premises: Premises,
    /// The nodes of its chains. A pattern has none.
    pub nodes: usize,
    /// A hash of its chains. A proof that uses the same chains twice counts their nodes only once.
    pub fingerprint: u64,
    /// Its pattern, or else its chains in full if the rules were asked to explain them.
    pub step: Option<Box<Deduction>>,
}

/// The candidates that an inference looks at. It holds only as long as those of them that are off stay off.
#[derive(Clone)]
pub(super) struct Premises([Mask; 81]);

impl Premises {
    pub const NONE: Premises = Premises([0; 81]);

    pub fn add(&mut self, cells: CellSet, digits: Mask) {
        for cell in cells {
            self.0[cell.index()] |= digits;
        }
    }

    /// Adds every candidate that could be in a group of `id`, such as all nine places of its digit in its row.
    pub fn add_group(&mut self, graph: &Graph, id: Id, group: Id) {
        let candidate = graph.candidate(id);
        match graph.group(group).unit {
            Some(unit) => unit.cells().into_iter().for_each(|cell| self.0[cell.index()] |= candidate.digit.mask()),
            None => self.0[candidate.cell.index()] = Mask::MAX,
        }
    }

    pub fn add_all(&mut self, other: &Premises) {
        self.0.iter_mut().zip(other.0).for_each(|(digits, more)| *digits |= more);
    }

    pub fn has(&self, cell: Cell, digit: Digit) -> bool {
        self.0[cell.index()] & digit.mask() != 0
    }
}

/// One node's share of a chain's fingerprint, which is the sum of the shares. It is the same on every board.
pub(super) fn fingerprint(graph: &Graph, id: Id, is_on: bool) -> u64 {
    let candidate = graph.candidate(id);
    xxhash_rust::xxh3::xxh3_64(&[candidate.cell.index() as u8, candidate.digit.get(), is_on.into()])
}
