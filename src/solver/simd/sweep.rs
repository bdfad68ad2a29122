//! Propagation: straight-line logic that narrows every lane's node at once.
//!
//! A sweep visits the nine boxes. In a box, a digit has three row triads and three column triads, and may take a cell
//! when both of the cell's triads are open to it. A visit reads the triads from the routes, applies the rules below,
//! and drops the routes through each triad that it closes. Routes being whole permutations, that last step is the
//! locked-candidates rule, and it finds the hidden singles of rows and columns for free.
//!
//! 1. A digit *confined* to one row triad and one column triad takes the cell where they cross.
//! 2. A triad holds three digits, so three digits confined to it evict the rest.
//! 3. A digit loses a triad in which it has no free cell.
//! 4. A cell with one candidate, or a triad with only three, pins those digits to it.
//!
//! Rule 4 costs as much as the others together and finds less, so only the middle sweep of a round applies it.

use super::node::{Band, routeless};
use super::plane::{Plane, Tally, any, kernel, others, several, three};
use super::transpose::Sheet;

/// What a round of sweeps found. A lane that is dead is nothing else.
pub(super) struct Verdict<V> {
    /// The node has no solution.
    pub dead: V,
    /// Some cell is not yet taken.
    pub open: V,
    /// The last sweep placed a digit, so another round is likely to pay better than a guess.
    pub moving: V,
}

/// Runs one round of three sweeps over a sheet of planes.
#[inline(always)]
pub(super) fn propagate<V: Plane>(sheet: &mut Sheet<V>) -> Verdict<V> {
    let none = V::repeat(sheet.simd(), 0);
    let mut verdict = Verdict { dead: none, open: none, moving: none };
    sweep::<V, false, false>(sheet, &mut verdict);
    sweep::<V, true, false>(sheet, &mut verdict);
    sweep::<V, false, true>(sheet, &mut verdict);
    verdict.dead |= routeless(sheet);
    verdict
}

/// A plane for each triad of a box: `[ROWS][row]` and `[COLUMNS][column]`.
type Triads<V> = [[V; 3]; 2];
const ROWS: usize = 0;
const COLUMNS: usize = 1;

/// A plane for each cell of a box: `[row][column]`.
type Cells<V> = [[V; 3]; 3];

/// One box, unpacked from its two bands.
struct Visit<V> {
    /// For each digit, where it may sit.
    possible: [Triads<V>; 9],
    /// For each digit, the triad that it must sit in, if only one is left.
    confined: [Triads<V>; 9],
}

/// `PIN` applies rule 4. `JUDGE` fills in the verdict, which only the last sweep need do.
#[inline(never)]
fn sweep<V: Plane, const PIN: bool, const JUDGE: bool>(sheet: &mut Sheet<V>, verdict: &mut Verdict<V>) {
    kernel!(sheet.simd(), {
        let blank = [[[verdict.dead; 3]; 2]; 9];
        let mut visit = Visit { possible: blank, confined: blank };
        for index in 0..9 {
            let mut bands = Band::crossing_at(sheet, index);
            visit.read(&bands);
            let taken = visit.taken_cells::<JUDGE>(verdict);
            let free = visit.free_cells(&taken);
            let pinning = if PIN { Some(visit.pinning_cells(verdict)) } else { None };
            for digit in 0..9 {
                let mut kept = visit.supported(digit, &free);
                if let Some(pinning) = &pinning {
                    kept = visit.pinned(digit, pinning, kept);
                }
                if JUDGE {
                    verdict.moving |= visit.newly_placed(digit, kept);
                }
                bands[ROWS].keep(digit, kept[ROWS]);
                bands[COLUMNS].keep(digit, kept[COLUMNS]);
            }
        }
    });
}

/// `[body; 2]`, with `$axis` being `ROWS` and then `COLUMNS`.
macro_rules! both {
    (|$axis:ident| $body:expr) => {
        [
            {
                let $axis = ROWS;
                $body
            },
            {
                let $axis = COLUMNS;
                $body
            },
        ]
    };
}

impl<V: Plane> Visit<V> {
    #[inline(always)]
    fn read(&mut self, bands: &[Band<V>; 2]) {
        for axis in [ROWS, COLUMNS] {
            for digit in 0..9 {
                let possible = bands[axis].triads(digit);
                let elsewhere = others(possible);
                self.possible[digit][axis] = possible;
                self.confined[digit][axis] = three!(|line| !elsewhere[line]);
            }
        }
    }

    /// Rule 1. Two digits that take the same cell kill the node.
    #[inline(always)]
    fn taken_cells<const JUDGE: bool>(&self, verdict: &mut Verdict<V>) -> Cells<V> {
        let mut taken = [[verdict.dead.cleared(); 3]; 3];
        let mut contested = verdict.dead;
        for [rows, columns] in &self.confined {
            for row in 0..3 {
                for column in 0..3 {
                    let takes = rows[row] & columns[column];
                    if JUDGE {
                        contested |= taken[row][column] & takes;
                    }
                    taken[row][column] |= takes;
                }
            }
        }
        if JUDGE {
            verdict.dead = contested;
            verdict.open |= any(three!(|row| any(three!(|column| !taken[row][column]))));
        }
        taken
    }

    /// Rule 2: for each triad, its cells that are free to a digit that is not confined to it.
    #[inline(always)]
    fn free_cells(&self, taken: &Cells<V>) -> [Cells<V>; 2] {
        both!(|axis| three!(|line| {
            let full = tally(&self.confined, axis, line).at_least_three();
            three!(|across| !(full | cell(taken, axis, line, across)))
        }))
    }

    /// Rule 3: the triads that `digit` keeps.
    #[inline(always)]
    fn supported(&self, digit: usize, free: &[Cells<V>; 2]) -> Triads<V> {
        both!(|axis| three!(|line| self.confined[digit][axis][line] | self.reaches(digit, axis, &free[axis][line])))
    }

    /// Rule 4: for each triad, its cells that pin any candidate of theirs to it. A cell with none kills the node.
    #[inline(always)]
    fn pinning_cells(&self, verdict: &mut Verdict<V>) -> [Cells<V>; 2] {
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
            verdict.dead |= !(filled[0] & filled[1] & filled[2]);
        }
        both!(|axis| three!(|line| {
            let roomy = tally(&self.possible, axis, line).at_least_four();
            three!(|across| !(roomy & cell(&crowded, axis, line, across)))
        }))
    }

    /// Rule 4: what is left of `kept` once `digit` is pinned.
    #[inline(always)]
    fn pinned(&self, digit: usize, pinning: &[Cells<V>; 2], kept: Triads<V>) -> Triads<V> {
        both!(|axis| {
            let pinned =
                three!(|line| self.possible[digit][axis][line] & self.reaches(digit, axis, &pinning[axis][line]));
            let pinned_elsewhere = others(pinned);
            three!(|line| kept[axis][line] & !pinned_elsewhere[line])
        })
    }

    /// Whether the crossing triads of `digit` reach any of `cells`, which lie along `axis`.
    #[inline(always)]
    fn reaches(&self, digit: usize, axis: usize, cells: &[V; 3]) -> V {
        any(three!(|across| self.possible[digit][1 - axis][across] & cells[across]))
    }

    /// The lanes in which keeping only `kept` brings `digit` down to one cell.
    #[inline(always)]
    fn newly_placed(&self, digit: usize, kept: Triads<V>) -> V {
        let before = both!(|axis| any(self.confined[digit][axis]));
        let loose = both!(|axis| several(three!(|line| self.possible[digit][axis][line] & kept[axis][line])));
        !((before[ROWS] & before[COLUMNS]) | loose[ROWS] | loose[COLUMNS])
    }
}

/// Counts the digits that have one triad set.
#[inline(always)]
fn tally<V: Plane>(digits: &[Triads<V>; 9], axis: usize, line: usize) -> Tally<V> {
    Tally::of(three!(|group| three!(|member| digits[group * 3 + member][axis][line])))
}

/// The cell number `across` of a triad.
#[inline(always)]
fn cell<V: Plane>(cells: &Cells<V>, axis: usize, line: usize, across: usize) -> V {
    if axis == ROWS { cells[line][across] } else { cells[across][line] }
}
