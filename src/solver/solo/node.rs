//! A search node with the digits in the bits and the boxes in the lanes.

use fearless_simd::prelude::*;

use crate::puzzle::{ALL_DIGITS, Mask};
use crate::util::vector::{Boxes, COLUMNS, ROWS, along, both, repeated, three};

/// The three parallel triads of every box.
pub(in crate::solver) type BoxTriads<S> = [Boxes<S>; 3];

/// The digits that may sit in each triad: `[ROWS][row]` and `[COLUMNS][column]`.
pub(in crate::solver) type SoloNode<S> = [BoxTriads<S>; 2];

/// Removes each digit from the triads that lie on none of its routes. A digit keeps a triad only if it can take the
/// other two lines in the band's other two boxes.
#[inline(always)]
pub(super) fn keep_routes<S: Simd>(triads: BoxTriads<S>, axis: usize) -> BoxTriads<S> {
    let next = three!(|line| along(triads[line], axis, 1));
    let last = three!(|line| along(triads[line], axis, 2));
    three!(|line| {
        let second = (line + 1) % 3;
        let third = (line + 2) % 3;
        triads[line] & ((next[second] & last[third]) | (next[third] & last[second]))
    })
}

/// The digits that have no place left in their box.
#[inline(always)]
pub(super) fn missing_digits<S: Simd>([[a, b, c], [d, e, f]]: SoloNode<S>) -> Boxes<S> {
    ((a | b | c) & (d | e | f)) ^ ALL_DIGITS
}

/// How many digits have a choice of triads, summed over the boxes and both axes.
#[inline(always)]
pub(super) fn unsettled_digits<S: Simd>(node: &SoloNode<S>) -> u16 {
    let in_box = repeated(node[ROWS]).count_ones() + repeated(node[COLUMNS]).count_ones();
    let in_band = in_box + along(in_box, ROWS, 1) + along(in_box, ROWS, 2);
    in_band[0] + in_band[4] + in_band[8]
}

/// A [`SoloNode`] stored as plain arrays: the root of a subtree that is still to be searched.
#[repr(align(32))]
pub(in crate::solver) struct NodePart([[[Mask; 16]; 3]; 2]);

impl NodePart {
    #[inline(always)]
    pub(super) fn of<S: Simd>(node: &SoloNode<S>) -> NodePart {
        NodePart(both!(|axis| three!(|line| node[axis][line].into())))
    }

    #[inline(always)]
    pub(super) fn node<S: Simd>(&self, simd: S) -> SoloNode<S> {
        both!(|axis| three!(|line| Boxes::simd_from(simd, self.0[axis][line])))
    }

    /// How many triads the digits may still take.
    pub(super) fn size(&self) -> u32 {
        self.0.as_flattened().as_flattened().iter().map(|digits| digits.count_ones()).sum()
    }

    /// The digits that each cell may still hold.
    pub fn candidates(&self) -> [Mask; 81] {
        std::array::from_fn(|cell| {
            let (row, column) = (cell / 9, cell % 9);
            let lane = row / 3 * 4 + column / 3;
            self.0[ROWS][row % 3][lane] & self.0[COLUMNS][column % 3][lane]
        })
    }
}
