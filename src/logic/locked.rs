//! Pointing and claiming: a digit whose places in one unit all lie in another.
//!
//! ```text
//! for each triad, in all nine boxes at once
//!     locked = its digits that are in the rest of its line, or in the rest of its box, but not in both
//!     pointing:         keep those that are in the rest of the line, and remove them there
//!     claiming:         keep those that are in the rest of the box, and remove them there
//!     direct variants:  if that removal would leave the digit one place in a unit, place it there instead
//! ```

use fearless_simd::dispatch;
use fearless_simd::prelude::*;

use super::board::{LogicBoard, cell_at, elsewhere, load, triad, union};
use super::deduction::{Deduction, Justification};
use super::scale::Technique;
use crate::puzzle::{Digit, Unit, ones};
use crate::util::vector::{COLUMNS, ROWS, both, is_empty, others, repeated, three};

pub(super) fn find(board: &LogicBoard, technique: Technique) -> Vec<Deduction> {
    dispatch!(board.level, simd => find_with(simd, board, technique))
}

#[inline(always)]
fn find_with<S: Simd>(simd: S, board: &LogicBoard, technique: Technique) -> Vec<Deduction> {
    let is_pointing = matches!(technique, Technique::Pointing | Technique::DirectPointing);
    let cells = load(simd, &board.candidates);
    let mut found = Vec::new();
    let locked = both!(|axis| {
        let triads = three!(|line| union(triad(&cells, axis, line)));
        let rest_of_box = others(triads);
        let twice_there = others(three!(|line| repeated(triad(&cells, axis, line))));
        three!(|line| {
            let rest_of_line = elsewhere(triads[line], axis);
            let once_in_rest_of_box = (triads[(line + 1) % 3] ^ triads[(line + 2) % 3]) & !twice_there[line];
            let worth_removing = match technique {
                Technique::DirectPointing => elsewhere(triads[line] & once_in_rest_of_box, axis),
                Technique::Pointing => rest_of_line,
                _ => rest_of_box[line],
            };
            triads[line] & worth_removing & (rest_of_line ^ rest_of_box[line])
        })
    });
    if is_empty(union(locked[ROWS]) | union(locked[COLUMNS])) {
        return found;
    }
    for (index, &digits) in locked.as_flattened().iter().enumerate() {
        let axis = index / 3;
        let line = index % 3;
        for lane in ones(digits.simd_gt(0).to_bitmask()) {
            let units = cell_at(line, line, lane).units();
            let (base, cover) = if is_pointing { (units[2], units[axis]) } else { (units[axis], units[2]) };
            found.extend(Digit::each(digits[lane]).filter_map(|digit| deduce(board, technique, digit, base, cover)));
        }
    }
    found
}

/// The step that follows if `digit`, in `base`, lies only within `cover`. A plain technique removes the digit from the
/// rest of `cover`. A direct one places it where that would leave it one cell, in another unit of the same kind as
/// `base`.
fn deduce(board: &LogicBoard, technique: Technique, digit: Digit, base: Unit, cover: Unit) -> Option<Deduction> {
    let cells = board.holding(base.set() & cover.set(), digit.mask());
    let victims = cover.set() - base.set();
    if matches!(technique, Technique::Pointing | Technique::Claiming) {
        let pattern = Justification::Locked { digit, base, cover, single_in: None };
        return Deduction::removing(technique, pattern, cells, board.among(victims, digit.mask()));
    }
    board.holding(victims, digit.mask()).map(|victim| victim.units()[base.index() / 9]).find_map(|beside| {
        let cell = board.holding(beside.set() - cover.set(), digit.mask()).only()?;
        let pattern = Justification::Locked { digit, base, cover, single_in: Some(beside) };
        Some(Deduction::placing(technique, pattern, cells, (cell, digit)))
    })
}
