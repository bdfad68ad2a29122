//! Propagation: straight-line logic that narrows every lane's node at once.
//!
//! A sweep visits the nine boxes. In a box, a digit has three row triads and three column triads, and may take a cell
//! when both of the cell's triads are possible for it. In a puzzle of candidates, the cell must allow the digit too.
//!
//! ```text
//! for each box, in row order:
//!     find the cells that digits have taken, and the triads that are full       rule 1, in census.rs
//!     for each axis and digit:
//!         find the triads that the digit loses                                  rules 2 to 4
//!         drop its routes through those triads
//!         in the last sweep of a round, add up its score as a guess             score.rs
//! ```
//!
//! A route crosses the whole band, so dropping routes also applies the locked-candidates rule, and finds the hidden
//! singles of rows and columns at no extra cost. The rules are:
//!
//! 1. A digit *confined* to one row triad and one column triad takes the cell where they cross.
//! 2. A triad holds three digits, so three digits confined to it evict the rest.
//! 3. A digit loses a triad in which it has no free cell.
//! 4. A cell with one candidate pins that digit to it.
//!
//! Rule 4 costs as much as the others together and finds less, so only the second sweep of a round applies it.

use super::allowed::Allowed;
use super::census::{CellPlanes, Census, Fullness, Notes, digits};
use super::gates::{and_neither, and_unless, meet, or_only, several};
use super::node::{Band, routed};
use super::plane::{Plane, both, kernel, three};
use super::score::Scores;
use super::transpose::BitMatrix;
use crate::util::vector::{COLUMNS, ROWS};

/// What a round of sweeps found. In a lane that is not alive, the other fields mean nothing.
#[derive(Clone, Copy)]
pub(super) struct Verdict<V> {
    /// The node may have a solution.
    pub alive: V,
    /// Some cell is still blank.
    pub has_blanks: V,
    /// It needs a guess, and has the best one in its spare bits.
    pub stalled: V,
}

/// How many sweeps a round of the search has.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Round {
    /// Two, for nodes near the leaves of a tree that is full of solutions. There, any guess gains more than
    /// another round, and scoring does not pay.
    Short,
    /// Three.
    Usual,
}

pub(super) struct Sweeper<V> {
    notes: Notes<V>,
    scores: Scores<V>,
    alive: V,
    has_blanks: V,
    /// The last sweep placed a digit, so another round is likely to gain more than a guess.
    moving: V,
}

/// A box as one axis sees it. The planes of cells are by triad, and then along the triad.
struct SweepView<V> {
    axis: usize,
    band: usize,
    blank: CellPlanes<V>,
    /// The blank cells of the triads that are not full.
    free: CellPlanes<V>,
    /// The cells with only one candidate.
    lone: CellPlanes<V>,
    fullness: Fullness<V>,
}

impl<V: Plane> Sweeper<V> {
    #[inline(always)]
    pub fn new(simd: V::Simd) -> Sweeper<V> {
        let none = V::repeat(simd, 0);
        Sweeper { notes: Notes::new(none), scores: Scores::new(none), alive: none, has_blanks: none, moving: none }
    }

    /// Runs the first round of some new puzzles, which have the most to deduce. It chooses no guesses, since an easy
    /// puzzle needs none. `matrix` must be by plane.
    #[inline(always)]
    pub fn first_round(&mut self, matrix: &mut BitMatrix<V>, allowed: &[impl Allowed; 9]) -> Verdict<V> {
        self.begin();
        self.sweep::<false, false, false>(matrix, allowed);
        self.sweep::<true, false, false>(matrix, allowed);
        self.sweep::<false, false, false>(matrix, allowed);
        self.sweep::<false, true, false>(matrix, allowed);
        Verdict { alive: self.alive & routed(matrix), has_blanks: self.has_blanks, stalled: self.alive.cleared() }
    }

    /// Runs a round of the search. `matrix` must be by plane.
    #[inline(always)]
    pub fn round(&mut self, matrix: &mut BitMatrix<V>, allowed: &[impl Allowed; 9], round: Round) -> Verdict<V> {
        self.begin();
        self.sweep::<false, false, false>(matrix, allowed);
        if round == Round::Usual {
            self.sweep::<true, false, false>(matrix, allowed);
            self.sweep::<false, true, true>(matrix, allowed);
        } else {
            self.sweep::<false, true, false>(matrix, allowed);
            // That sweep does not watch for placements, so any lane may have made one.
            self.moving = !self.alive.cleared();
        }
        let choices = self.scores.choose(matrix, round == Round::Usual);
        // If every digit is settled and a cell is still blank, two digits share a cell.
        let alive = self.alive & choices.routed & (choices.can_split | self.moving | !self.has_blanks);
        let waiting = if round == Round::Usual { self.moving } else { alive.cleared() };
        Verdict { alive, has_blanks: self.has_blanks, stalled: alive & self.has_blanks & choices.can_split & !waiting }
    }

    #[inline(always)]
    fn begin(&mut self) {
        let none = self.alive.cleared();
        self.alive = !none;
        self.has_blanks = none;
        self.moving = none;
    }

    /// Visits each box once. `PIN` applies rule 4. `JUDGE` looks for clashes and blanks, and `SCORE` for guesses and
    /// placements, which only the last sweep of a round needs to do.
    #[inline(never)]
    fn sweep<const PIN: bool, const JUDGE: bool, const SCORE: bool>(
        &mut self,
        matrix: &mut BitMatrix<V>,
        allowed: &[impl Allowed; 9],
    ) {
        kernel!(matrix.simd(), {
            let mut moving = self.moving;
            for index in 0..9 {
                let bands = &mut Band::crossing_at(matrix, index);
                let allowed = &allowed[index];
                let census = self.notes.take_census::<PIN, JUDGE>(bands, allowed);
                if JUDGE {
                    self.alive &= !census.has_clash();
                    self.has_blanks |= census.has_blanks();
                }
                let crowded =
                    if PIN { self.notes.crowded_cells(bands, allowed, &mut self.alive) } else { census.blank };
                if V::HAS_MANY_REGISTERS && !PIN && !SCORE {
                    // Taking both axes in one loop loads each route once.
                    let views = both!(|axis| self.view(index, axis, &census, &crowded));
                    for digit in digits() {
                        both!(|axis| self.narrow::<PIN, SCORE>(bands, &views[axis], digit, allowed, &mut moving));
                    }
                } else {
                    both!(|axis| {
                        let view = self.view(index, axis, &census, &crowded);
                        for digit in digits() {
                            self.narrow::<PIN, SCORE>(bands, &view, digit, allowed, &mut moving);
                        }
                    });
                }
            }
            self.moving = moving;
        });
    }

    #[inline(always)]
    fn view(&self, index: usize, axis: usize, census: &Census<V>, crowded: &CellPlanes<V>) -> SweepView<V> {
        let fullness = self.notes.fullness(census, axis);
        let blank = three!(|line| three!(|across| cell(&census.blank, axis, line, across)));
        SweepView {
            axis,
            band: if axis == ROWS { index / 3 } else { 3 + index % 3 },
            blank,
            free: three!(|line| three!(|across| blank[line][across] & !fullness.at_least_three[line])),
            lone: three!(|line| three!(|across| !cell(crowded, axis, line, across))),
            fullness,
        }
    }

    /// Applies rules 2 to 4 to one digit on one axis, and turns its routes towards the next box. Each digit's rows must
    /// come before its columns, which gain from what the rows have lost.
    #[inline(always)]
    fn narrow<const PIN: bool, const SCORE: bool>(
        &mut self,
        bands: &mut [Band<V>; 2],
        view: &SweepView<V>,
        digit: usize,
        allowed: &impl Allowed,
        moving: &mut V,
    ) {
        let axis = view.axis;
        let routes = bands[axis].routes(digit);
        let own = bands[axis].triads(digit);
        let crossing = if axis == ROWS { bands[COLUMNS].triads(digit) } else { bands[ROWS].triads_behind(digit) };
        let is_loose = self.notes.is_loose(digit, axis, own);
        let blank = three!(|line| allowed.keep(digit, axis, line, view.blank[line]));
        // Rules 2 and 3. The score needs the blank cells in registers, which leaves no room for the free ones.
        let has_cell = three!(|line| match SCORE {
            true => meet(crossing, blank[line]) & !view.fullness.at_least_three[line],
            false => meet(crossing, allowed.keep(digit, axis, line, view.free[line])),
        });
        let kept = if PIN {
            let pinned = three!(|line| own[line] & meet(crossing, allowed.keep(digit, axis, line, view.lone[line])));
            let lost = three!(|line| or_only(pinned[(line + 1) % 3], is_loose, has_cell[line]));
            both!(|way| three!(|line| and_neither(routes[way][line], lost[line], pinned[(line + 2) % 3])))
        } else {
            both!(|way| three!(|line| and_unless(routes[way][line], is_loose, has_cell[line])))
        };
        bands[axis].turn(digit, kept);
        if SCORE {
            let stays_loose = several(three!(|line| own[line] & has_cell[line]));
            *moving |= and_neither(is_loose, stays_loose, several(crossing));
            self.scores.add(view.band, digit, [own, crossing], is_loose, &blank, view.fullness.at_least_two);
        }
    }
}

/// The cell number `across` of a triad.
#[inline(always)]
fn cell<V: Plane>(cells: &CellPlanes<V>, axis: usize, line: usize, across: usize) -> V {
    if axis == ROWS { cells[line][across] } else { cells[across][line] }
}
