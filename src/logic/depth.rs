//! Trial-and-error depth, after Denis Berthier.
//!
//! ```text
//! reduce(board, 0):  place singles until none is left
//! reduce(board, n):  repeat until nothing changes
//!                        for each candidate
//!                            if reduce(board with it placed, n - 1) ends in a contradiction, remove it
//! the depth is the least n for which reduce(puzzle, n) fills the grid
//! ```
//!
//! The order of the trials does not change the result, so the depth is the same for every disguise of a puzzle.

use std::sync::atomic::{AtomicBool, Ordering};

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use super::board::{CellMasks, LogicBoard, Masks, SLOTS, load, place, store, triad, union};
use super::scale::Technique;
use super::singles::{singles, whole_line};
use crate::puzzle::{ALL_DIGITS, Digit, Mask};
use crate::util::vector::{Boxes, ROWS, both, is_empty, repeated, three, unless, without_lowest};

/// The depth of a puzzle, or `None` if `stop` is raised first.
pub(super) fn depth(board: &LogicBoard, stop: &AtomicBool) -> Option<u8> {
    let mut solution = NO_DIGITS;
    for (slot, digit) in SLOTS.into_iter().zip(board.solution.0) {
        *at(&mut solution, slot) = 1 << (digit - 1);
    }
    // The cells that are filled already have no candidates, and hold their part of the solution.
    let mut start = State { candidates: board.candidates, placed: NO_DIGITS };
    for slot in SLOTS.into_iter().filter(|&slot| board.at(slot) == 0) {
        *at(&mut start.placed, slot) = *at(&mut solution, slot);
    }
    let trials = Trials { level: board.level, stop };
    let mut state = trials.assume(&start, &NO_DIGITS)?;
    let mut depth = 0;
    while state.candidates != NO_DIGITS {
        depth += 1;
        state = trials.reduce(state, depth, &solution).filter(|_| !stop.load(Ordering::Relaxed))?;
    }
    Some(depth)
}

const NO_DIGITS: Masks = [[[0; 16]; 3]; 3];

fn at(masks: &mut Masks, slot: u8) -> &mut Mask {
    &mut masks.as_flattened_mut().as_flattened_mut()[usize::from(slot)]
}

/// A board that may have no solution. Each cell has either candidates or a placed digit.
#[derive(Clone)]
struct State {
    candidates: Masks,
    placed: Masks,
}

/// What all the trials of one puzzle share.
struct Trials<'a> {
    level: Level,
    stop: &'a AtomicBool,
}

impl Trials<'_> {
    /// Removes every candidate whose assumption is refuted at `depth - 1`, or returns `None` on meeting a
    /// contradiction. Once `stop` is raised, it returns early with only some of them removed.
    ///
    /// `state` has no singles left, before and after. The candidates in `safe` are known to be true, and are not tried.
    fn reduce(&self, mut state: State, depth: u8, safe: &Masks) -> Option<State> {
        if depth == 0 {
            return Some(state);
        }
        state = self.reduce(state, depth - 1, safe)?;
        // What a trial places without contradiction needs no trial of its own, until the board changes.
        let mut passed = *safe;
        let mut cells_since_change = 0;
        for slot in SLOTS.into_iter().cycle() {
            if cells_since_change == SLOTS.len() || self.stop.load(Ordering::Relaxed) {
                break;
            }
            while let untried @ 1.. = *at(&mut state.candidates, slot) & !*at(&mut passed, slot) {
                let digit = Digit::lowest(untried).mask();
                let mut assumed = NO_DIGITS;
                *at(&mut assumed, slot) = digit;
                let trial = self.assume(&state, &assumed);
                if let Some(end) = trial.and_then(|trial| self.reduce(trial, depth - 1, &NO_DIGITS)) {
                    let cells = passed.as_flattened_mut().as_flattened_mut().iter_mut();
                    cells.zip(end.placed.as_flattened().as_flattened()).for_each(|(passed, placed)| *passed |= placed);
                } else {
                    *at(&mut state.candidates, slot) &= !digit;
                    state = self.assume(&state, &NO_DIGITS)?;
                    passed = *safe;
                    cells_since_change = 0;
                }
            }
            cells_since_change += 1;
        }
        Some(state)
    }

    /// Places the digits of `assumed`, and then singles until none is left. Returns `None` on a contradiction.
    fn assume(&self, state: &State, assumed: &Masks) -> Option<State> {
        dispatch!(self.level, simd => assume(simd, state, assumed))
    }
}

#[inline(always)]
fn assume<S: Simd>(simd: S, state: &State, assumed: &Masks) -> Option<State> {
    let mut candidates = load(simd, &state.candidates);
    let mut placed = load(simd, &state.placed);
    let mut found = load(simd, assumed);
    loop {
        candidates = place(&candidates, &found);
        placed = three!(|row| three!(|column| placed[row][column] | found[row][column]));
        found = singles(&candidates, Technique::NakedSingle);
        if is_empty(union(three!(|row| union(found[row])))) {
            break;
        }
    }
    if is_sound(&candidates, &placed) {
        Some(State { candidates: store(candidates), placed: store(placed) })
    } else {
        None
    }
}

/// Whether each cell has room for a digit, and each digit room in each unit, with nothing placed twice.
#[inline(always)]
fn is_sound<S: Simd>(candidates: &CellMasks<S>, placed: &CellMasks<S>) -> bool {
    const IN_BOXES: [Mask; 16] = {
        let all = ALL_DIGITS;
        [all, all, all, 0, all, all, all, 0, all, all, all, 0, 0, 0, 0, 0]
    };
    let all = Boxes::simd_from(placed[0][0].simd, IN_BOXES);
    let possible = three!(|row| three!(|column| candidates[row][column] | placed[row][column]));
    let in_cells = three!(|row| {
        union(three!(|column| unless(possible[row][column], all) | without_lowest(placed[row][column])))
    });
    let room = both!(|axis| three!(|line| union(triad(&possible, axis, line))));
    let taken = both!(|axis| three!(|line| union(triad(placed, axis, line))));
    let in_lines = both!(|axis| {
        union(three!(|line| !union(whole_line(room[axis][line], axis)) | repeated(whole_line(taken[axis][line], axis))))
    });
    let in_triads = union(three!(|row| repeated(placed[row])));
    let in_boxes = !union(room[ROWS]) | repeated(taken[ROWS]) | in_triads;
    is_empty((union(in_cells) | in_lines[0] | in_lines[1] | in_boxes) & all)
}
