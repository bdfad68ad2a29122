//! What the search asks of a node, however that is stored.

use crate::puzzle::{Digits, Units};

/// A cell that is not filled yet.
#[derive(Clone, Copy)]
pub struct Blank {
    pub candidates: Digits,
    pub cell: u16,
    pub units: Units,
}

pub enum SizedVerdict {
    Dead,
    Solved,
    /// Nothing more follows. This is the cell to guess in.
    Stalled {
        cell: usize,
        candidates: Digits,
    },
}

/// All that is known at one point of a search.
pub trait SizedNode {
    /// Draws every conclusion that this kind of node can.
    fn propagate(&mut self) -> SizedVerdict;

    /// A copy in which a blank has only `candidates` left.
    fn narrowed(&self, cell: usize, candidates: Digits) -> Self;

    /// Writes the digit of each filled cell. The value written for a blank is unspecified.
    fn write_digits(&self, digits: &mut [u8]);

    /// The blanks of a stalled node.
    fn blanks(&self) -> Vec<Blank>;
}
