//! The layout of a search node, and access to its routes once it is transposed into planes.

use super::gates::{and_either, or3};
use super::plane::{Plane, three};
use super::transpose::BitMatrix;

/// Everything that is known at one point of a search: 324 bits, a word for each band.
///
/// A band is three boxes in a row (words 0 to 2) or in a column (words 3 to 5). It has three lines, and a digit
/// takes a different line in each box, so the digit has six possible *routes* through the band:
///
/// ```text
/// route     0       1       2       3       4       5
/// line 0  x . .   . . x   . x .   x . .   . x .   . . x
/// line 1  . x .   x . .   . . x   . . x   x . .   . x .
/// line 2  . . x   . x .   x . .   . x .   . . x   x . .
/// ```
///
/// A set bit is a route that is still possible:
///
/// ```text
/// bit  63 .. 54 | 53 .. 48 | .. | 11 .. 6 | 5 4 3 2 1 0
///      spare    | digit 9  | .. | digit 2 | routes of digit 1
/// ```
///
/// After a round, the spare bits of word 0 hold the best guess. Elsewhere they mean nothing.
///
/// ```text
/// bit  63 .. 58                       57   56 .. 54
///      where the digit's routes start  0   the band
/// ```
pub(super) type Node = [u64; 6];

pub(super) const GUESS_BAND: usize = 54;
pub(super) const GUESS_SHIFT: usize = 58;

/// The band in which a node that has just had a round is best split.
#[inline(always)]
pub(super) fn band_to_split(first_word: u64) -> usize {
    ((first_word >> GUESS_BAND & 7) as usize).min(5)
}

/// Splits the `word` of that band: first with the digit on its first route, and then without that route.
#[inline(always)]
pub(super) fn split(word: u64, first_word: u64) -> [u64; 2] {
    let routes = word & 0o77 << (first_word >> GUESS_SHIFT);
    let first = routes & routes.wrapping_neg();
    [word ^ routes ^ first, word ^ first]
}

/// The planes of one band, as the box that is being visited sees them.
///
/// In the band's first box, routes `line` and `3 + line` are those through the triad on that line. Leaving a box
/// *turns* the routes so that the same holds in the next, and three turns restore them. So every box runs the same
/// code with the same offsets, provided that boxes are visited in row order and each digit is turned once.
pub(super) struct Band<'a, V>(&'a mut [[V; 6]]);

impl<'a, V: Plane> Band<'a, V> {
    /// The horizontal and the vertical band of box number `index`, in a matrix of planes.
    #[inline(always)]
    pub fn crossing_at(matrix: &'a mut BitMatrix<V>, index: usize) -> [Band<'a, V>; 2] {
        let (horizontal, vertical) = matrix.0.split_at_mut(3);
        [Band(&mut horizontal[index / 3].as_chunks_mut().0[..9]), Band(&mut vertical[index % 3].as_chunks_mut().0[..9])]
    }

    /// The triads, runs of three cells along the band, in which `digit` may still sit.
    #[inline(always)]
    pub fn triads(&self, digit: usize) -> [V; 3] {
        three!(|line| self.0[digit][line] | self.0[digit][3 + line])
    }

    /// The same for a digit that has been turned already, as the box that it has left sees it.
    #[inline(always)]
    pub fn triads_behind(&self, digit: usize) -> [V; 3] {
        let [c, a, b, e, f, d] = self.0[digit];
        [a | d, b | e, c | f]
    }

    /// The routes of `digit` through each triad: two for each line.
    #[inline(always)]
    pub fn routes(&self, digit: usize) -> [[V; 3]; 2] {
        let [a, b, c, d, e, f] = self.0[digit];
        [[a, b, c], [d, e, f]]
    }

    /// Gives `digit` these routes, turned towards the next box.
    #[inline(always)]
    pub fn turn(&mut self, digit: usize, [[a, b, c], [d, e, f]]: [[V; 3]; 2]) {
        self.0[digit] = [c, a, b, e, f, d];
    }
}

/// The triads in which `digit` may still sit in box `place`, 0 to 2, of a band. The routes must be in their stored
/// order, not turned part of the way through a sweep.
#[inline(always)]
pub(super) fn triads_at<V: Plane>(matrix: &BitMatrix<V>, band: usize, place: usize, digit: usize) -> [V; 3] {
    let routes = &matrix.0[band].as_chunks::<6>().0[digit];
    three!(|line| routes[(line + 2 * place) % 3] | routes[3 + (line + place) % 3])
}

/// The lanes in which every digit has a route through every band.
#[inline(always)]
pub(super) fn routed<V: Plane>(matrix: &BitMatrix<V>) -> V {
    let mut routed = !V::repeat(matrix.simd(), 0);
    for band in &matrix.0 {
        for &[a, b, c, d, e, f] in &band.as_chunks().0[..9] {
            routed = and_either(routed, or3(a, b, c), or3(d, e, f));
        }
    }
    routed
}
