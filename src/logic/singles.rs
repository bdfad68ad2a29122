//! Singles: a digit's last place in a unit, or a cell's last digit. The whole grid is searched at once.
//!
//! ```text
//! for each triad:  once = the digits with a place in it,  twice = the digits with two or more
//! for each unit, from its three triads:
//!     lone = the digits that are in just one `once`, and in no `twice`
//!     (where only last cells are allowed: the unit's missing digit, if it lacks just one)
//! for each cell:
//!     single = its candidates that are lone in its box, its row or its column
//!     if naked singles are allowed and it has one candidate, single = that candidate
//! to fill: place all the singles, and repeat until there is none
//! ```

use fearless_simd::dispatch;
use fearless_simd::prelude::*;

use super::board::{CellMasks, LANES, LogicBoard, Masks, cell_at, load, place, store, triad, union};
use super::deduction::{Deduction, Justification};
use super::scale::Technique;
use crate::puzzle::{Cell, CellSet, Digit};
use crate::util::vector::{Boxes, COLUMNS, ROWS, along, both, is_empty, repeated, three, unless, without_lowest};

/// Places singles up to the `hardest` kind until none is left. Returns the candidates that remain, or `None` if there
/// was no single to place.
pub(super) fn fill(board: &LogicBoard, hardest: Technique) -> Option<Masks> {
    #[inline(always)]
    fn with<S: Simd>(simd: S, masks: &Masks, hardest: Technique) -> Option<Masks> {
        let mut candidates = load(simd, masks);
        let mut has_placed = false;
        loop {
            let found = singles(&candidates, hardest);
            if is_empty(union(three!(|row| union(found[row])))) {
                return if has_placed { Some(store(candidates)) } else { None };
            }
            candidates = place(&candidates, &found);
            has_placed = true;
        }
    }
    dispatch!(board.level, simd => with(simd, &board.candidates, hardest))
}

/// The first single of a kind, on a board that has none of an easier kind.
pub(super) fn first(board: &LogicBoard, technique: Technique) -> Option<Deduction> {
    #[inline(always)]
    fn with<S: Simd>(simd: S, masks: &Masks, technique: Technique) -> Masks {
        store(singles(&load(simd, masks), technique))
    }
    let found = dispatch!(board.level, simd => with(simd, &board.candidates, technique));
    for lane in LANES {
        for position in 0..9 {
            if let digit @ 1.. = found[position / 3][position % 3][lane] {
                return Some(single(board, technique, cell_at(position / 3, position % 3, lane), Digit::lowest(digit)));
            }
        }
    }
    None
}

/// The step that places `digit` in `cell`. It names the first of the cell's box, column and row that forces the digit,
/// or no unit if none does.
fn single(board: &LogicBoard, technique: Technique, cell: Cell, digit: Digit) -> Deduction {
    let unit = cell.units().into_iter().rev().find(|unit| match technique {
        Technique::LastCell => board.digits(unit.set()) == digit.mask(),
        _ => board.holding(unit.set(), digit.mask()).len() == 1,
    });
    let cells = unit.map_or(CellSet::of(cell), |unit| unit.set());
    Deduction::placing(technique, Justification::Single { unit }, cells, (cell, digit))
}

/// The digit that each cell must take, by a single up to the `hardest` kind.
#[inline(always)]
pub(super) fn singles<S: Simd>(cells: &CellMasks<S>, hardest: Technique) -> CellMasks<S> {
    let once = both!(|axis| three!(|line| union(triad(cells, axis, line))));
    let twice = both!(|axis| three!(|line| repeated(triad(cells, axis, line))));
    let in_box = lone(once[ROWS], twice[ROWS], hardest == Technique::LastCell);
    let only_last_cells = hardest < Technique::HiddenSingleInLine;
    let in_line = both!(|axis| three!(|line| {
        lone(whole_line(once[axis][line], axis), whole_line(twice[axis][line], axis), only_last_cells)
    }));
    three!(|row| three!(|column| {
        let cell = cells[row][column];
        let hidden = cell & (in_box | in_line[ROWS][row] | in_line[COLUMNS][column]);
        if hardest == Technique::NakedSingle { hidden | unless(without_lowest(cell), cell) } else { hidden }
    }))
}

/// The three triads of the line through a triad.
#[inline(always)]
pub(super) fn whole_line<S: Simd>(triad: Boxes<S>, axis: usize) -> [Boxes<S>; 3] {
    [triad, along(triad, axis, 1), along(triad, axis, 2)]
}

/// The digits that have exactly one place in a unit. For each of the unit's three triads, `once` has the digits with a
/// place there, and `twice` those with several. With `only_last_cells`, a unit that lacks several digits gives none.
#[inline(always)]
fn lone<S: Simd>(once: [Boxes<S>; 3], twice: [Boxes<S>; 3], only_last_cells: bool) -> Boxes<S> {
    let missing = union(once);
    if only_last_cells { unless(without_lowest(missing), missing) } else { missing & !(repeated(once) | union(twice)) }
}
