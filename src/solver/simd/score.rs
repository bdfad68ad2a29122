//! The branching rule, for every lane at once. `solo/score.rs` is the same rule for one node, and `docs/design.md`
//! explains it.
//!
//! ```text
//! for each box, axis, and digit that has several triads there, add a point to its score in the box's band:
//!     for each of its triads with a gap (a cell that its triads allow, but that it cannot take), up to two
//!     if two of its triads have gaps, and it still has all three crossing triads
//!     if two other digits are confined to one of its triads
//! among the digits with two routes through a band, mark those with the highest score
//! ```

use super::allowed::Allowed;
use super::node::triads_at;
use super::plane::{Plane, Tally, all, any, both, kernel, others, several, tally, three};
use super::sweep::digits;
use super::transpose::BitMatrix;
use crate::vector::{COLUMNS, ROWS};

/// The first spare bit of a band's word. The nine from here mark the digits that are best to guess.
pub(super) const BEST_DIGITS: usize = 54;

/// A score from 0 to 12 in each lane, lowest bit first.
type Score<V> = [V; 4];

pub(super) struct Scorer<V> {
    /// For each band and digit.
    scores: [[Score<V>; 9]; 6],
    /// The triads of each digit in the box that is being visited, by axis.
    possible: [[[V; 3]; 2]; 9],
}

impl<V: Plane> Scorer<V> {
    #[inline(always)]
    pub fn new(simd: V::Simd) -> Scorer<V> {
        let none = V::repeat(simd, 0);
        Scorer { scores: [[[none; 4]; 9]; 6], possible: [[[none; 3]; 2]; 9] }
    }

    /// Marks each lane's best guesses in the spare planes of `matrix`. A lane with no two-way choice gets no mark.
    #[inline(never)]
    pub fn mark_best(&mut self, matrix: &mut BitMatrix<V>, allowed: &[impl Allowed; 9]) {
        kernel!(matrix.simd(), {
            let none = V::repeat(matrix.simd(), 0);
            self.scores.as_flattened_mut().fill([none; 4]);
            for index in 0..9 {
                let by_row = self.read_box(matrix, index);
                let by_column = three!(|column| three!(|row| by_row[row][column]));
                self.score_axis(ROWS, index / 3, &allowed[index], &by_row);
                self.score_axis(COLUMNS, 3 + index % 3, &allowed[index], &by_column);
            }
            self.keep_highest(matrix);
        });
    }

    /// Reads the triads of box number `index`, and returns its blank cells, by row and column.
    #[inline(always)]
    fn read_box(&mut self, matrix: &BitMatrix<V>, index: usize) -> [[V; 3]; 3] {
        let mut blank = [[!V::repeat(matrix.simd(), 0); 3]; 3];
        for digit in digits() {
            let possible =
                [triads_at(matrix, index / 3, index % 3, digit), triads_at(matrix, 3 + index % 3, index / 3, digit)];
            self.possible[digit] = possible;
            let [rows, columns] = both!(|axis| others(possible[axis]));
            for row in 0..3 {
                for column in 0..3 {
                    blank[row][column] &= rows[row] | columns[column];
                }
            }
        }
        blank
    }

    /// Adds each digit's points in this box to its score in `band`. `blank` has the cells of each triad of `axis`.
    #[inline(always)]
    fn score_axis(&mut self, axis: usize, band: usize, allowed: &impl Allowed, blank: &[[V; 3]; 3]) {
        // The triads to which at least two digits are confined, so that at most seven have another triad.
        let nearly_full = three!(|line| !tally!(|digit| others(self.possible[digit][axis])[line]).at_least_eight());
        for digit in digits() {
            let own = self.possible[digit][axis];
            let crossing = self.possible[digit][1 - axis];
            let is_loose = several(own);
            let gaps = three!(|line| {
                let available = allowed.keep(digit, axis, line, blank[line]);
                own[line] & any(three!(|across| crossing[across] & !available[across]))
            });
            let two_gaps = several(gaps);
            // One gap scores 1, two gaps score 2, and two on a diagonal score 3. This is the low bit of that score.
            let odd_point = (any(gaps) & is_loose) ^ (two_gaps & all(crossing));
            let crowded = any(three!(|line| own[line] & nearly_full[line])) & is_loose;

            let [ones, twos, fours, eights] = &mut self.scores[band][digit];
            let carry = add(ones, odd_point, crowded);
            let carry = add(twos, two_gaps, carry);
            *eights |= *fours & carry;
            *fours = *fours ^ carry;
        }
    }

    /// Marks, in each lane, the digits with the highest score among those with exactly two routes through a band.
    ///
    /// It first marks all of those digits. Then it takes each bit of the score, from the highest down. If any marked
    /// digit has that bit, the digits that lack it lose their marks.
    #[inline(always)]
    fn keep_highest(&self, matrix: &mut BitMatrix<V>) {
        let none = V::repeat(matrix.simd(), 0);
        let mut some_have_bit = none;
        for band in 0..6 {
            for digit in digits() {
                let [down, up] = both!(|way| three!(|route| matrix.0[band][6 * digit + 3 * way + route]));
                let has_two = several(down) | several(up) | (any(down) & any(up));
                let has_three = all(down) | all(up) | (several(down) & any(up)) | (any(down) & several(up));
                matrix.0[band][BEST_DIGITS + digit] = has_two & !has_three;
                some_have_bit |= has_two & !has_three & self.scores[band][digit][3];
            }
        }
        for bit in [3, 2, 1, 0] {
            let none_has_bit = !std::mem::replace(&mut some_have_bit, none);
            for band in 0..6 {
                for digit in 0..9 {
                    let best = &mut matrix.0[band][BEST_DIGITS + digit];
                    let score = &self.scores[band][digit];
                    *best &= score[bit] | none_has_bit;
                    some_have_bit |= *best & score[bit.saturating_sub(1)];
                }
            }
        }
    }
}

/// A full adder: adds two bits to `sum`, and returns the carry.
#[inline(always)]
fn add<V: Plane>(sum: &mut V, a: V, b: V) -> V {
    let half = a ^ b;
    let carry = (a & b) | (half & *sum);
    *sum = *sum ^ half;
    carry
}
