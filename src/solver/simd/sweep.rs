//! Propagation: straight-line logic that narrows every lane's node at once.
//!
//! A sweep visits the nine boxes. In a box, a digit has three row triads and three column triads, and may take a cell
//! when both of the cell's triads are possible for it. In a puzzle of candidates, the cell must allow the digit too.
//!
//! ```text
//! for each box, in row order:
//!     read each digit's possible triads from the routes of the box's two bands
//!     find the cells that digits have taken                                     rule 1
//!     for each axis and digit:
//!         find the triads that the digit loses                                  rules 2 to 4
//!         drop its routes through those triads
//! ```
//!
//! A route crosses the whole band, so dropping routes also applies the locked-candidates rule, and finds the hidden
//! singles of rows and columns at no extra cost. The rules are:
//!
//! 1. A digit *confined* to one row triad and one column triad takes the cell where they cross.
//! 2. A triad holds three digits, so three digits confined to it evict the rest.
//! 3. A digit loses a triad in which it has no free cell.
//! 4. A cell with one candidate, or a triad with only three, pins those digits to it.
//!
//! Rule 4 costs as much as the others together and finds less, so only the second sweep of a round applies it.

use std::hint::black_box;

use super::allowed::Allowed;
use super::node::{Band, routeless};
use super::plane::{Plane, Tally, all, any, both, kernel, others, several, tally, three};
use super::transpose::BitMatrix;

/// How many sweeps a round has.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Round {
    /// Two, for nodes near the leaves of a tree that is full of solutions. There, a guess always gains more than
    /// another round.
    Short,
    /// Three.
    Usual,
    /// Four, for new puzzles, which have the most to deduce.
    Long,
}

/// What a round of sweeps found. In a lane that is dead, the other two fields mean nothing.
pub(super) struct Verdict<V> {
    /// The node has no solution.
    pub dead: V,
    /// Some cell is still blank.
    pub has_blanks: V,
    /// The last sweep placed a digit, so another round is likely to gain more than a guess.
    pub moving: V,
}

/// A plane for each triad of a box: `[ROWS][row]` and `[COLUMNS][column]`.
type Triads<V> = [[V; 3]; 2];
const ROWS: usize = 0;
const COLUMNS: usize = 1;

/// A plane for each cell of a box: `[row][column]`.
type Cells<V> = [[V; 3]; 3];

/// Working space for the box that is being visited, unpacked from its two bands.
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
    pub fn propagate(&mut self, matrix: &mut BitMatrix<V>, allowed: &[impl Allowed; 9], round: Round) -> Verdict<V> {
        let none = V::repeat(matrix.simd(), 0);
        let mut verdict = Verdict { dead: none, has_blanks: none, moving: none };
        self.sweep::<false, false>(matrix, allowed, &mut verdict);
        if round >= Round::Usual {
            self.sweep::<true, false>(matrix, allowed, &mut verdict);
        }
        if round == Round::Long {
            self.sweep::<false, false>(matrix, allowed, &mut verdict);
        }
        self.sweep::<false, true>(matrix, allowed, &mut verdict);
        verdict.dead |= routeless(matrix);
        if round == Round::Short {
            verdict.moving = none;
        }
        verdict
    }

    /// Visits each box once. `matrix` must be by plane. `PIN` applies rule 4. `JUDGE` fills in the verdict, which only
    /// the last sweep of a round needs to do.
    #[inline(never)]
    fn sweep<const PIN: bool, const JUDGE: bool>(
        &mut self,
        matrix: &mut BitMatrix<V>,
        allowed: &[impl Allowed; 9],
        verdict: &mut Verdict<V>,
    ) {
        kernel!(matrix.simd(), {
            for index in 0..9 {
                let mut bands = Band::crossing_at(matrix, index);
                let allowed = &allowed[index];
                let blank = self.read_and_take_cells::<JUDGE>(&bands, allowed, verdict);
                let crowded = if PIN { Some(self.crowded_cells(allowed, verdict)) } else { None };
                // Taking one axis at a time lets the results of the rules fit in registers.
                both!(|axis| {
                    self.drop_lost_triads::<JUDGE>(&mut bands[axis], axis, allowed, &blank, &crowded, verdict)
                });
            }
        });
    }

    /// Applies rules 2 and 3 along one axis, and rule 4 if `crowded` is given. `self.possible` must hold this box's
    /// triads. It drops the lost routes from `band`, and turns it towards the next box. With `JUDGE`, call it for the
    /// rows before the columns.
    #[inline(always)]
    fn drop_lost_triads<const JUDGE: bool>(
        &mut self,
        band: &mut Band<V>,
        axis: usize,
        allowed: &impl Allowed,
        blank: &Cells<V>,
        crowded: &Option<Cells<V>>,
        verdict: &mut Verdict<V>,
    ) {
        let free = self.free_cells(blank, axis);
        let pinning = if let Some(crowded) = crowded { Some(self.pinning_cells(crowded, axis)) } else { None };
        let mut moving = verdict.moving;
        for digit in digits() {
            let possible = self.possible[digit];
            let free = three!(|line| allowed.keep(digit, axis, line, free[line]));
            let mut lost = unsupported(&possible, axis, &free);
            if let Some(pinning) = &pinning {
                let pinning = three!(|line| allowed.keep(digit, axis, line, pinning[line]));
                lost = or_pinned_elsewhere(&possible, axis, &pinning, lost);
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

    /// Reads the box's triads into `self.possible`, applies rule 1, and returns the cells that stay blank. With
    /// `JUDGE`, a lane is marked dead if a digit takes a cell that another has taken, or that does not allow it.
    #[inline(always)]
    fn read_and_take_cells<const JUDGE: bool>(
        &mut self,
        bands: &[Band<V>; 2],
        allowed: &impl Allowed,
        verdict: &mut Verdict<V>,
    ) -> Cells<V> {
        let mut blank = [[!verdict.dead.cleared(); 3]; 3];
        let mut alive = !verdict.dead;
        for digit in digits() {
            let possible = both!(|axis| bands[axis].triads(digit));
            self.possible[digit] = possible;
            let [rows, columns] = both!(|axis| others(possible[axis]));
            for row in 0..3 {
                let available = allowed.keep(digit, ROWS, row, blank[row]);
                for column in 0..3 {
                    let leaves_blank = rows[row] | columns[column];
                    if JUDGE {
                        alive &= available[column] | leaves_blank;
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

    /// Returns the cells with several candidates. A lane that has a cell with none is marked dead.
    #[inline(always)]
    fn crowded_cells(&self, allowed: &impl Allowed, verdict: &mut Verdict<V>) -> Cells<V> {
        let mut crowded = [[verdict.dead.cleared(); 3]; 3];
        for row in 0..3 {
            let mut filled = [verdict.dead.cleared(); 3];
            for (digit, [rows, columns]) in self.possible.iter().enumerate() {
                let columns = allowed.keep(digit, ROWS, row, *columns);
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

    /// Rule 4: for each triad of `axis`, the cells whose candidates must all lie in that triad. Such a cell has one
    /// candidate, or is in a triad that has only three.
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

/// Rule 4: if a digit is pinned to one triad of `axis`, adds the other two to `lost`.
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
