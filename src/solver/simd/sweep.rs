//! Propagation: straight-line logic that narrows every lane's node at once.
//!
//! A sweep visits the nine boxes. In a box, a digit has three row triads and three column triads, and may take a cell
//! when both of the cell's triads are possible for it. A visit reads the triads from the routes, applies the rules below,
//! and drops the routes through each triad that is lost. Routes being whole permutations, that last step is the
//! locked-candidates rule, and it finds the hidden singles of rows and columns for free.
//!
//! 1. A digit *confined* to one row triad and one column triad takes the cell where they cross.
//! 2. A triad holds three digits, so three digits confined to it evict the rest.
//! 3. A digit loses a triad in which it has no free cell.
//! 4. A cell with one candidate, or a triad with only three, pins those digits to it.
//!
//! Rule 4 costs as much as the others together and finds less, so only the second sweep of a round applies it.

use std::hint::black_box;

use super::node::{Band, routeless};
use super::plane::{Plane, Tally, all, any, both, kernel, others, several, tally, three};
use super::transpose::BitMatrix;

/// How many sweeps a round has.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Round {
    /// Two, for nodes near the leaves of a tree that is full of solutions. There, a guess always pays.
    Short,
    /// Three.
    Usual,
    /// Four, for new puzzles, which have the most to deduce.
    Long,
}

/// What a round of sweeps found. A lane that is dead is nothing else.
pub(super) struct Verdict<V> {
    /// The node has no solution.
    pub dead: V,
    /// Some cell is still blank.
    pub has_blanks: V,
    /// The last sweep placed a digit, so another round is likely to pay better than a guess.
    pub moving: V,
}

/// A plane for each triad of a box: `[ROWS][row]` and `[COLUMNS][column]`.
type Triads<V> = [[V; 3]; 2];
const ROWS: usize = 0;
const COLUMNS: usize = 1;

/// A plane for each cell of a box: `[row][column]`.
type Cells<V> = [[V; 3]; 3];

/// Room for the box that is being visited, unpacked from its two bands.
pub(super) struct Sweeper<V> {
    /// For each digit, where it may sit.
    possible: [Triads<V>; 9],
    /// For each digit, whether it had several cells, and is now confined to one row.
    half_placed: [V; 9],
}

/// The digits, counted in a way that the compiler cannot unroll. Unrolled, the loops spill most of their registers.
#[inline(always)]
pub(super) fn digits() -> std::ops::Range<usize> {
    0..black_box(9).min(9)
}

impl<V: Plane> Sweeper<V> {
    #[inline(always)]
    pub fn new(simd: V::Simd) -> Sweeper<V> {
        let none = [V::repeat(simd, 0); 3];
        Sweeper { possible: [[none; 2]; 9], half_placed: [none[0]; 9] }
    }

    /// Runs one round of sweeps over a matrix of planes.
    #[inline(always)]
    pub fn propagate(&mut self, matrix: &mut BitMatrix<V>, round: Round) -> Verdict<V> {
        let none = V::repeat(matrix.simd(), 0);
        let mut verdict = Verdict { dead: none, has_blanks: none, moving: none };
        self.sweep::<false, false>(matrix, &mut verdict);
        if round >= Round::Usual {
            self.sweep::<true, false>(matrix, &mut verdict);
        }
        if round == Round::Long {
            self.sweep::<false, false>(matrix, &mut verdict);
        }
        self.sweep::<false, true>(matrix, &mut verdict);
        verdict.dead |= routeless(matrix);
        if round == Round::Short {
            verdict.moving = none;
        }
        verdict
    }

    /// `PIN` applies rule 4. `JUDGE` fills in the verdict, which only the last sweep need do.
    #[inline(never)]
    fn sweep<const PIN: bool, const JUDGE: bool>(&mut self, matrix: &mut BitMatrix<V>, verdict: &mut Verdict<V>) {
        kernel!(matrix.simd(), {
            for index in 0..9 {
                let mut bands = Band::crossing_at(matrix, index);
                let blank = self.read_and_take_cells::<JUDGE>(&bands, verdict);
                let crowded = if PIN { Some(self.crowded_cells(verdict)) } else { None };
                // One axis at a time, what the rules find fits in registers.
                both!(|axis| self.drop_lost_triads::<JUDGE>(&mut bands[axis], axis, &blank, &crowded, verdict));
            }
        });
    }

    /// Rules 2 and 3 along one axis, and rule 4 if `crowded` is given.
    #[inline(always)]
    fn drop_lost_triads<const JUDGE: bool>(
        &mut self,
        band: &mut Band<V>,
        axis: usize,
        blank: &Cells<V>,
        crowded: &Option<Cells<V>>,
        verdict: &mut Verdict<V>,
    ) {
        let free = self.free_cells(blank, axis);
        let pinning = if let Some(crowded) = crowded { Some(self.pinning_cells(crowded, axis)) } else { None };
        let mut moving = verdict.moving;
        for digit in digits() {
            let possible = self.possible[digit];
            let mut lost = unsupported(&possible, axis, &free);
            if let Some(pinning) = &pinning {
                lost = or_pinned_elsewhere(&possible, axis, pinning, lost);
            }
            band.turn(digit, lost);
            if JUDGE {
                let is_confined = !several(three!(|line| possible[axis][line] & !lost[line]));
                if axis == ROWS {
                    self.half_placed[digit] = is_confined & (several(possible[ROWS]) | several(possible[COLUMNS]));
                } else {
                    moving |= is_confined & self.half_placed[digit];
                }
            }
        }
        verdict.moving = moving;
    }

    /// Rule 1. Returns the cells that stay blank. Two digits that take the same cell kill the node.
    #[inline(always)]
    fn read_and_take_cells<const JUDGE: bool>(&mut self, bands: &[Band<V>; 2], verdict: &mut Verdict<V>) -> Cells<V> {
        let mut blank = [[!verdict.dead.cleared(); 3]; 3];
        let mut alive = !verdict.dead;
        for digit in digits() {
            let possible = both!(|axis| bands[axis].triads(digit));
            self.possible[digit] = possible;
            let [rows, columns] = both!(|axis| others(possible[axis]));
            for row in 0..3 {
                for column in 0..3 {
                    let leaves_blank = rows[row] | columns[column];
                    if JUDGE {
                        alive &= blank[row][column] | leaves_blank;
                    }
                    blank[row][column] &= leaves_blank;
                }
            }
        }
        if JUDGE {
            verdict.dead = !alive;
            verdict.has_blanks |= any(three!(|row| any(blank[row])));
        }
        blank
    }

    /// Rule 2: a triad has room while at most two digits are confined to it. Returns the cells of each triad of `axis`
    /// that are free to any other digit.
    #[inline(always)]
    fn free_cells(&self, blank: &Cells<V>, axis: usize) -> Cells<V> {
        three!(|line| {
            let has_room = tally!(|digit| others(self.possible[digit][axis])[line]).at_least_seven();
            three!(|across| has_room & cell(blank, axis, line, across))
        })
    }

    /// The cells with several candidates. A cell with none kills the node.
    #[inline(always)]
    fn crowded_cells(&self, verdict: &mut Verdict<V>) -> Cells<V> {
        let mut crowded = [[verdict.dead.cleared(); 3]; 3];
        for row in 0..3 {
            let mut filled = [verdict.dead.cleared(); 3];
            for [rows, columns] in &self.possible {
                for column in 0..3 {
                    let candidate = rows[row] & columns[column];
                    crowded[row][column] |= filled[column] & candidate;
                    filled[column] |= candidate;
                }
            }
            verdict.dead |= !all(filled);
        }
        crowded
    }

    /// Rule 4: the cells of each triad of `axis` that pin any candidate of theirs to it.
    #[inline(always)]
    fn pinning_cells(&self, crowded: &Cells<V>, axis: usize) -> Cells<V> {
        three!(|line| {
            let has_spare = tally!(|digit| self.possible[digit][axis][line]).at_least_four();
            three!(|across| !(has_spare & cell(crowded, axis, line, across)))
        })
    }
}

/// Rule 3: the triads of `axis` that a digit loses, since it is not confined to them and has no free cell there.
#[inline(always)]
fn unsupported<V: Plane>(possible: &Triads<V>, axis: usize, free: &Cells<V>) -> [V; 3] {
    three!(|line| others(possible[axis])[line] & !reaches(possible, axis, &free[line]))
}

/// Rule 4: adds to `lost` the triads beside one that a digit is pinned to.
#[inline(always)]
fn or_pinned_elsewhere<V: Plane>(possible: &Triads<V>, axis: usize, pinning: &Cells<V>, lost: [V; 3]) -> [V; 3] {
    let pinned = three!(|line| possible[axis][line] & reaches(possible, axis, &pinning[line]));
    three!(|line| lost[line] | others(pinned)[line])
}

/// Whether the crossing triads of a digit reach any of `cells`, which lie along `axis`.
#[inline(always)]
fn reaches<V: Plane>(possible: &Triads<V>, axis: usize, cells: &[V; 3]) -> V {
    any(three!(|across| possible[1 - axis][across] & cells[across]))
}

/// The cell number `across` of a triad.
#[inline(always)]
fn cell<V: Plane>(cells: &Cells<V>, axis: usize, line: usize, across: usize) -> V {
    if axis == ROWS { cells[line][across] } else { cells[across][line] }
}
