//! The search of a single lane, reproduced step for step without running the other lanes.
//!
//! Which of several solutions is reported, and where a guess limit is reached, depend on the exact tree that a lane
//! searches. This module gives a single puzzle the same answer at a small part of the cost of running the lanes. It
//! applies the same sweeps in another layout: a `u16` has a bit for each digit, where `sweep.rs` has a plane for each
//! digit. A test checks that the two make the same guesses.
//!
//! ```text
//! run a long round of sweeps
//! loop:
//!     if solved, record the solution
//!     if dead or solved, pop the newest branch, or stop if there is none
//!     else if stalled, split the node and push one half, except at the first stall of an open puzzle
//!     run a usual round of sweeps
//! ```

use fearless_simd::prelude::*;
use fearless_simd::{u8x16, u16x8};

use super::branch::{Choice, is_open, tightest};
use super::node::Node;
use crate::grid::{ALL_DIGITS, Cell, Grid, Mask};
use crate::solver::report::{Goal, Progress};
use crate::solver::solo;
use crate::vector::{BOX_OF_LANE, Boxes, both, three};

/// For each band and route, the digits that may take it.
type Routes = [[Mask; 6]; 6];

/// The line that each route takes in each box of its band.
const LINES: [[usize; 3]; 6] = [[0, 1, 2], [1, 2, 0], [2, 0, 1], [0, 2, 1], [1, 0, 2], [2, 1, 0]];

struct Verdict {
    dead: bool,
    has_blanks: bool,
    moving: bool,
}

/// Searches a puzzle whose clues do not clash. Returns whether the lane would have finished, within its budget.
#[inline(always)]
pub(super) fn search<S: Simd>(simd: S, puzzle: &Grid, goal: Goal, progress: &mut Progress) -> bool {
    let mut routes = root(puzzle);
    let mut branches = Vec::new();
    let mut last_solution_at = 0;
    let mut verdict = round(simd, &mut routes, true);
    // `None` until the first stall decides it.
    let mut is_scored = if goal.may_score { None } else { Some(false) };
    loop {
        if !verdict.dead && !verdict.has_blanks {
            last_solution_at = progress.report.guesses;
            if progress.found(solution(&routes), goal) {
                return true;
            }
        }
        if verdict.dead || !verdict.has_blanks {
            let Some(branch) = branches.pop() else { return true };
            routes = branch;
        } else if !verdict.moving && is_scored.is_none() && *is_scored.insert(is_open(&node(&routes))) {
            // An open puzzle is held back, and gets another round when it returns to a lane.
        } else if !verdict.moving {
            if progress.report.guesses - last_solution_at >= goal.budgets.lane {
                return false;
            }
            if !progress.report.may_guess(goal) {
                return true;
            }
            branches.extend(split(simd, &mut routes, is_scored == Some(true)));
        }
        verdict = round(simd, &mut routes, false);
    }
}

#[inline(always)]
fn root(puzzle: &Grid) -> Routes {
    // For each band, box and line, the digits that are given as clues there.
    let mut given = [[[0; 3]; 3]; 6];
    for cell in Cell::all() {
        let row = cell.row();
        let column = cell.column();
        let clue = 1 << puzzle.0[cell.index()] >> 1;
        given[row / 3][column / 3][row % 3] |= clue;
        given[3 + column / 3][row / 3][column % 3] |= clue;
    }
    let elsewhere = |[a, b, c]: [Mask; 3], line: usize| [b | c, a | c, a | b][line];
    given.map(|band| {
        LINES.map(|[a, b, c]| ALL_DIGITS & !(elsewhere(band[0], a) | elsewhere(band[1], b) | elsewhere(band[2], c)))
    })
}

/// For each band, box and line, the digits that may sit there.
#[inline(always)]
fn triads(routes: &Routes) -> [[[Mask; 3]; 3]; 6] {
    let mut triads = [[[0; 3]; 3]; 6];
    for (band, routes) in triads.iter_mut().zip(routes) {
        for (lines, digits) in LINES.iter().zip(routes) {
            (0..3).for_each(|index| band[index][lines[index]] |= digits);
        }
    }
    triads
}

#[inline(always)]
fn solution(routes: &Routes) -> Grid {
    let triads = triads(routes);
    let digit =
        |row: usize, column: usize| triads[row / 3][column / 3][row % 3] & triads[3 + column / 3][row / 3][column % 3];
    Grid(std::array::from_fn(|cell| digit(cell / 9, cell % 9).trailing_zeros() as u8 + 1))
}

#[inline(always)]
fn node(routes: &Routes) -> Node {
    /// Each set of digits, with its bits six apart.
    const SPREAD: [u64; 512] = {
        let mut table = [0; 512];
        let mut digits = 1;
        while digits < 512 {
            table[digits] = table[digits >> 1] << 6 | (digits & 1) as u64;
            digits += 1;
        }
        table
    };
    let word =
        |band: &[Mask; 6]| (0..6).fold(0, |word, route| word | SPREAD[usize::from(band[route] & ALL_DIGITS)] << route);
    [0, 1, 2, 3, 4, 5].map(|band| word(&routes[band]))
}

/// What `score.rs` would mark first, by the same rule in `solo`'s layout.
#[inline(always)]
fn best<S: Simd>(simd: S, routes: &Routes) -> Option<(usize, Choice)> {
    let triads = triads(routes);
    let node = both!(|axis| three!(|line| {
        let of_box =
            |index: usize| if axis == 0 { triads[index / 3][index % 3] } else { triads[3 + index % 3][index / 3] };
        Boxes::simd_from(simd, BOX_OF_LANE.map(|index| of_box(index.into())[line]))
    }));
    solo::best_band_and_digit(&node).map(|(band, digit)| (band, Choice::of_digit(digit)))
}

/// Leaves one half of a guess in `routes`, and returns the other.
#[inline(always)]
fn split<S: Simd>(simd: S, routes: &mut Routes, is_scored: bool) -> Option<Routes> {
    let best = if is_scored { best(simd, routes) } else { None };
    let (band, choice) = best.or_else(|| tightest(&node(routes)))?;
    let digit = 1 << choice.digit();
    let first = routes[band].iter().position(|digits| digits & digit != 0)?;
    let mut other = *routes;
    other[band][first] ^= digit;
    routes[band][first + 1..].iter_mut().for_each(|digits| *digits &= !digit);
    Some(other)
}

#[inline(always)]
fn round<S: Simd>(simd: S, routes: &mut Routes, is_long: bool) -> Verdict {
    // For each band, the three routes that go down a line from box to box, and the three that go up. Each three is
    // padded with a copy of its first, to match the layout of `Lines`.
    let mut bands = routes.map(|[a, b, c, d, e, f]| [[a, b, c, a], [d, e, f, d]]);
    let [mut dead, mut has_blanks, mut moving] = [Lines::splat(simd, 0); 3];
    let mut flags = [&mut dead, &mut has_blanks, &mut moving];
    sweep::<S, false, false>(simd, &mut bands, &mut flags);
    sweep::<S, true, false>(simd, &mut bands, &mut flags);
    if is_long {
        sweep::<S, false, false>(simd, &mut bands, &mut flags);
    }
    sweep::<S, false, true>(simd, &mut bands, &mut flags);
    *routes = bands.map(|[[a, b, c, _], [d, e, f, _]]| [a, b, c, d, e, f]);
    let is_routeless = routes.iter().any(|band| band.iter().fold(0, |all, digits| all | digits) != ALL_DIGITS);
    let dead = dead.simd_eq(0).any_false();
    let has_blanks = has_blanks.simd_eq(0).any_false();
    let moving = moving.simd_eq(0).any_false();
    Verdict { dead: dead || is_routeless, has_blanks, moving }
}

/// The digits of the six triads of one box.
///
/// ```text
/// lane   0 1 2 3     4 5 6 7
/// row    0 1 2 0'
/// column             0 1 2 0'
/// ```
type Lines<S> = u16x8<S>;

/// Gives each lane the value of the lane that `from` names.
#[inline(always)]
fn shuffle<S: Simd>(lines: Lines<S>, from: [u16; 8]) -> Lines<S> {
    lines.swizzle_dyn_within_blocks((Lines::simd_from(lines.simd, from) * 0x0202 + 0x0100).bitcast::<u8x16<S>>())
}

/// The next triad, and the one after.
#[inline(always)]
fn beside<S: Simd>(lines: Lines<S>) -> [Lines<S>; 2] {
    [shuffle(lines, [1, 2, 0, 1, 5, 6, 4, 5]), shuffle(lines, [2, 0, 1, 2, 6, 4, 5, 6])]
}

/// For each triad, the three that cross it.
#[inline(always)]
fn crossing<S: Simd>(lines: Lines<S>) -> [Lines<S>; 3] {
    three!(|across| {
        let (row, column) = (across as u16, 4 + across as u16);
        shuffle(lines, [column, column, column, column, row, row, row, row])
    })
}

/// All ones where a set has at most `most` digits.
#[inline(always)]
fn at_most<S: Simd>(most: usize, mut digits: Lines<S>) -> Lines<S> {
    for _ in 0..most {
        digits &= digits - 1;
    }
    digits.simd_eq(0).select(Lines::splat(digits.simd, !0), Lines::splat(digits.simd, 0))
}

/// The digits that have more than one cell in the box.
#[inline(always)]
fn unplaced<S: Simd>(possible: Lines<S>) -> Lines<S> {
    let [next, last] = beside(possible);
    let loose = (possible & next) | (last & (possible | next));
    loose | crossing(loose)[0]
}

/// One sweep, by the rules of [`super::sweep`].
///
/// That sweep visits the boxes in row order. Two boxes that share no band can be visited in either order with the same
/// result, so this one goes by diagonals, which lets the CPU overlap the visits.
#[inline(always)]
fn sweep<S: Simd, const PIN: bool, const JUDGE: bool>(
    simd: S,
    bands: &mut [[[Mask; 4]; 2]; 6],
    [dead, has_blanks, moving]: &mut [&mut Lines<S>; 3],
) {
    for (band, stack) in [(0, 3), (0, 4), (1, 3), (0, 5), (1, 4), (2, 3), (1, 5), (2, 4), (2, 5)] {
        let routes = both!(|way| {
            let [a, b, c, d] = bands[band][way];
            let [e, f, g, h] = bands[stack][way];
            Lines::simd_from(simd, [a, b, c, d, e, f, g, h])
        });
        let possible = routes[0] | routes[1];
        let confined = (beside(possible)[0] | beside(possible)[1]) ^ ALL_DIGITS;
        let across = crossing(possible);
        let taken = three!(|cell| confined & crossing(confined)[cell]);
        let [a, b, c] = three!(|cell| across[cell] & at_most(0, taken[cell]));
        let mut kept = confined | (at_most(2, confined) & (a | b | c));
        if PIN {
            let is_tight = at_most(3, possible);
            let [a, b, c] = three!(|cell| across[cell] & (is_tight | at_most(1, possible & across[cell])));
            let [next, last] = beside(possible & (a | b | c));
            kept &= !(next | last);
            **dead |= at_most(0, (possible & across[0]).min(possible & across[1]).min(possible & across[2]));
        }
        if JUDGE {
            **dead |= !(at_most(1, taken[0]) & at_most(1, taken[1]) & at_most(1, taken[2]));
            **has_blanks |= at_most(0, taken[0].min(taken[1]).min(taken[2]));
            **moving |= unplaced(possible) & !unplaced(possible & kept);
        }
        for way in 0..2 {
            let [a, b, c, d, e, f, g, h] = beside(routes[way] & kept)[1 - way].into();
            bands[band][way] = [a, b, c, d];
            bands[stack][way] = [e, f, g, h];
        }
    }
}
