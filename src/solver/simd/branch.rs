//! Where to guess. A guess splits a node in two: a digit takes one route through a band, or it does not.

use std::hint::select_unpredictable;

use super::node::Node;
use super::score::BEST_DIGITS;

/// The lowest bit of each digit's six routes.
const LOWEST: u64 = 0o01_01_01_01_01_01_01_01_01;
/// The highest bit of each digit's six routes.
const HIGHEST: u64 = LOWEST << 5;
const ROUTES: u64 = (1 << 54) - 1;

/// A puzzle with at least this many routes at its first stall is *open*: its tree is large enough that scoring the
/// guesses saves time. A solved puzzle has 54 routes.
const OPEN_ROUTES: u32 = 120;

/// Whether a puzzle is open, so that its guesses are scored. This depends only on the puzzle's node at its first stall,
/// so its search tree does not depend on the other lanes.
#[inline(always)]
pub(super) fn is_open(root: &Node) -> bool {
    root.iter().map(|word| (word & ROUTES).count_ones()).sum::<u32>() >= OPEN_ROUTES
}

/// The first band and digit that `score.rs` has marked.
#[inline(always)]
pub(super) fn marked(node: &Node) -> Option<(usize, Choice)> {
    let mut marks = 0;
    for word in node.iter().rev() {
        marks = marks << 10 | word >> BEST_DIGITS;
    }
    let first = marks.trailing_zeros();
    (marks != 0).then_some((first as usize / 10, Choice::of_digit(first % 10)))
}

/// The cheap rule: the digit with the fewest routes, in the band with the fewest.
#[inline(always)]
pub(super) fn tightest(node: &Node) -> Option<(usize, Choice)> {
    let band = tightest_band(node);
    Some((band, tightest_digit(node[band])?))
}

/// A digit in a band.
#[derive(Clone, Copy)]
pub(super) struct Choice {
    /// Where the digit's routes start in the band's word.
    shift: u32,
}

impl Choice {
    /// `digit` counts from 0.
    #[inline(always)]
    pub fn of_digit(digit: u32) -> Choice {
        Choice { shift: 6 * digit }
    }

    /// The band's word with the digit on its first route, and the word without that route.
    #[inline(always)]
    pub fn split(self, word: u64) -> [u64; 2] {
        let routes = word & 0o77 << self.shift;
        let first = routes & routes.wrapping_neg();
        [word ^ routes ^ first, word ^ first]
    }

    /// The digit, from 0.
    #[inline(always)]
    pub fn digit(self) -> u32 {
        self.shift / 6
    }
}

/// The unsettled band with the fewest routes: guesses that stay in one tight band help each other.
#[inline(always)]
fn tightest_band(node: &Node) -> usize {
    let mut best = u32::MAX;
    for (band, word) in node.iter().enumerate() {
        // Lower is better:  size 31 .. 3 | band 2 .. 0
        // A settled band has nine routes, so subtracting 10 wraps it round to the largest size.
        let rank = (word & ROUTES).count_ones().wrapping_sub(10) << 3 | band as u32;
        // A plain `min` is compiled to a slow gather under AVX-512.
        best = select_unpredictable(rank < best, rank, best);
    }
    best as usize % 8
}

/// The unsettled digit with the fewest routes in a band, if there is one. Every digit must have a route.
#[inline(always)]
fn tightest_digit(word: u64) -> Option<Choice> {
    // Remove one route from every digit at each step. The first digit to run out, of those that had a choice, had the
    // fewest.
    let mut spare = word & word.wrapping_sub(LOWEST) & ROUTES;
    while spare != 0 {
        let next = without_first_routes(spare);
        let exhausted = digits_with_routes(spare) & !digits_with_routes(next);
        if exhausted != 0 {
            return Some(Choice { shift: exhausted.trailing_zeros() - 5 });
        }
        spare = next;
    }
    None
}

/// The highest bit of each digit's six-bit field, for the digits that have a route.
#[inline(always)]
fn digits_with_routes(word: u64) -> u64 {
    (((word & !HIGHEST) + (HIGHEST - LOWEST)) | word) & HIGHEST
}

/// Clears the lowest set bit of each digit's six-bit field.
#[inline(always)]
fn without_first_routes(word: u64) -> u64 {
    word & (word - (digits_with_routes(word) >> 5))
}
