//! Limits on the digits of each cell, for puzzles that are given as candidates. An ordinary puzzle has no such limits,
//! and its search is compiled without the checks.

use fearless_simd::prelude::*;

use super::node::{SoloNode, keep_routes};
use crate::puzzle::Mask;
use crate::util::vector::{BOX_OF_LANE, Boxes, COLUMNS, ROWS, three};

pub(super) trait BoxLimits<S: Simd> {
    const IS_LIMITED: bool;

    /// The candidates of one cell of every box.
    fn cell(&self, node: &SoloNode<S>, row: usize, column: usize) -> Boxes<S>;
}

/// A digit may sit wherever two of its triads cross.
pub(super) struct AnyDigit;

impl<S: Simd> BoxLimits<S> for AnyDigit {
    const IS_LIMITED: bool = false;

    #[inline(always)]
    fn cell(&self, node: &SoloNode<S>, row: usize, column: usize) -> Boxes<S> {
        node[ROWS][row] & node[COLUMNS][column]
    }
}

/// The given candidates of a puzzle, indexed as `[row in its box][column in its box]`.
pub(super) struct GivenDigits<S: Simd>([[Boxes<S>; 3]; 3]);

impl<S: Simd> GivenDigits<S> {
    #[inline(always)]
    pub fn new(simd: S, candidates: &[Mask; 81]) -> GivenDigits<S> {
        GivenDigits(three!(|row| three!(|column| {
            let first_cell = |block: u16| usize::from(block / 3 * 27 + block % 3 * 3);
            Boxes::simd_from(simd, BOX_OF_LANE.map(|block| candidates[first_cell(block) + 9 * row + column]))
        })))
    }

    /// The node in which each triad has the digits of its cells.
    #[inline(always)]
    pub fn root(&self) -> SoloNode<S> {
        let cells = &self.0;
        [
            keep_routes(three!(|row| cells[row][0] | cells[row][1] | cells[row][2]), ROWS),
            keep_routes(three!(|column| cells[0][column] | cells[1][column] | cells[2][column]), COLUMNS),
        ]
    }
}

impl<S: Simd> BoxLimits<S> for GivenDigits<S> {
    const IS_LIMITED: bool = true;

    #[inline(always)]
    fn cell(&self, node: &SoloNode<S>, row: usize, column: usize) -> Boxes<S> {
        node[ROWS][row] & node[COLUMNS][column] & self.0[row][column]
    }
}
