//! Guessing. A guess splits a node in two: a digit takes its first triad in a box, or it does not.

use fearless_simd::prelude::*;

use super::node::{SoloNode, keep_routes};
use crate::util::vector::{BOX_OF_LANE, Boxes, along, both, repeated, unless};

/// A guess, as a vector for each axis. One digit is set in one box on one axis, and everything else is empty.
pub(super) type Choice<S> = [Boxes<S>; 2];

/// The cheap rule: a digit with two routes, if there is one, in the band with the fewest possible triads.
#[inline(always)]
pub(super) fn tightest<S: Simd>(simd: S, node: &SoloNode<S>) -> Choice<S> {
    let options = both!(|axis| {
        let [a, b, c] = node[axis];
        let loose = repeated(node[axis]);
        let wide = a & b & c;
        let tight = loose & !(wide | along(wide, axis, 1) | along(wide, axis, 2));
        let size = loose.count_ones() + wide.count_ones();
        let size = size + along(size, axis, 1) + along(size, axis, 2) + unless(tight, Boxes::splat(simd, 64));
        // Lower is better:  size .. 5 | axis 4 | box 3 .. 0,  or all ones for a box with no choice.
        let rank = size << 5
            | Boxes::simd_from(simd, BOX_OF_LANE)
            | (axis as u16 * 16)
            | unless(loose, Boxes::splat(simd, !0));
        let digits = tight | unless(tight, loose);
        (rank, digits & !(digits - 1))
    });
    let best = options[0].0.min(options[1].0).reduce_min();
    both!(|axis| unless(options[axis].0 ^ best, options[axis].1))
}

/// The node with the chosen digit in its first triad, and the node without that triad.
#[inline(always)]
pub(super) fn split<S: Simd>(node: &SoloNode<S>, choice: Choice<S>) -> [SoloNode<S>; 2] {
    both!(|half| both!(|axis| {
        let [a, b, c] = node[axis];
        let digit = choice[axis];
        let triads = if half == 0 { [a, b & !(digit & a), c & !digit] } else { [a & !digit, b & !(digit & !a), c] };
        keep_routes(triads, axis)
    }))
}
