//! The branching rule, for every lane at once. `solo/score.rs` is the same rule for one node, and `docs/design.md`
//! explains it.
//!
//! ```text
//! for each box, axis, and digit that has several triads there, add a point to its score in the box's band:
//!     for each of its triads with a gap (a cell that its triads allow, but that it cannot take), up to two
//!     if two of its triads have gaps, and it still has all three crossing triads
//!     if two other digits are confined to one of its triads
//! choose the first digit with the highest score, among those with two routes through a band
//! if there is none, do so among those with more
//! ```

use super::census::{CellPlanes, digits};
use super::gates::{
    all, and_either, and_unless, any, exceeds, majority, meet, or_both, or_only, parity, several, xor_both,
};
use super::node::{GUESS_BAND, GUESS_SHIFT};
use super::plane::{Plane, both, kernel, three};
use super::transpose::BitMatrix;

pub(super) struct Scores<V> {
    /// For each band and digit, a score from 0 to 12 in each lane, lowest bit first. All are 0 between rounds.
    scores: [[[V; 4]; 9]; 6],
    contest: Contest<V>,
    /// For each band and digit, whether it has at most two routes.
    has_few_routes: [[V; 9]; 6],
}

/// What choosing the guesses shows besides.
pub(super) struct Choices<V> {
    /// Every digit has a route through every band.
    pub routed: V,
    /// Some digit has several.
    pub can_split: V,
}

impl<V: Plane> Scores<V> {
    #[inline(always)]
    pub fn new(none: V) -> Scores<V> {
        let contest = Contest { running: [[none; 9]; 6], some_pass: none };
        Scores { scores: [[[none; 4]; 9]; 6], contest, has_few_routes: [[none; 9]; 6] }
    }

    /// Adds a digit's points in one box to its score in `band`. It has its `own` triads along the band, and the
    /// `crossing` ones. `available` has the cells that it may take, by triad.
    #[inline(always)]
    pub fn add(
        &mut self,
        band: usize,
        digit: usize,
        [own, crossing]: [[V; 3]; 2],
        is_loose: V,
        available: &CellPlanes<V>,
        nearly_full: [V; 3],
    ) {
        let gaps = three!(|line| own[line] & exceeds(crossing, available[line]));
        let two_gaps = several(gaps);
        // One gap scores 1, two gaps score 2, and two on a diagonal score 3. This is the low bit of that score.
        let odd_point = xor_both(any(gaps) & is_loose, two_gaps, all(crossing));
        let crowded = meet(own, nearly_full) & is_loose;

        let [ones, twos, fours, eights] = self.scores[band][digit];
        let to_twos = majority(ones, odd_point, crowded);
        let to_fours = majority(twos, two_gaps, to_twos);
        self.scores[band][digit] = [
            parity(ones, odd_point, crowded),
            parity(twos, two_gaps, to_twos),
            fours ^ to_fours,
            or_both(eights, fours, to_fours),
        ];
    }

    /// Writes each lane's best guess into the spare planes of `matrix`, and sets the scores to 0 again.
    #[inline(never)]
    pub fn choose(&mut self, matrix: &mut BitMatrix<V>, has_scores: bool) -> Choices<V> {
        kernel!(matrix.simd(), {
            let none = V::repeat(matrix.simd(), 0);
            let mut routed = !none;
            let Scores { scores, contest, has_few_routes } = self;
            let mut some_have_two = none;
            for band in 0..6 {
                for digit in digits() {
                    let [down, up] = both!(|way| three!(|route| matrix.0[band][6 * digit + 3 * way + route]));
                    let has_two = or_both(several(down) | several(up), any(down), any(up));
                    let has_three =
                        or_both(or_both(all(down) | all(up), several(down), any(up)), any(down), several(up));
                    routed = and_either(routed, any(down), any(up));
                    contest.running[band][digit] = has_two;
                    has_few_routes[band][digit] = !has_three;
                    some_have_two = or_only(some_have_two, has_two, has_three);
                }
            }
            contest.some_pass = some_have_two;
            contest.hold(|band, digit| has_few_routes[band][digit], |band, digit| scores[band][digit][3]);
            for bit in [3, 2, 1].into_iter().filter(|_| has_scores) {
                contest.hold(|band, digit| scores[band][digit][bit], |band, digit| scores[band][digit][bit - 1]);
            }
            let can_split = self.write_winner(matrix);
            Choices { routed, can_split }
        })
    }

    /// Holds the contest's last test, of the lowest bit, and writes down the first digit that is still running. Returns
    /// the lanes that have one.
    #[inline(always)]
    fn write_winner(&mut self, matrix: &mut BitMatrix<V>) -> V {
        let contest = &self.contest;
        let none = contest.some_pass.cleared();
        let mut found = none;
        let mut is_band = [none; 6];
        let mut is_digit = [none; 9];
        for band in 0..6 {
            let found_before = found;
            for digit in 0..9 {
                let is_best = and_unless(contest.running[band][digit], contest.some_pass, self.scores[band][digit][0]);
                is_digit[digit] = or_only(is_digit[digit], is_best, found);
                found |= is_best;
                self.scores[band][digit] = [none; 4];
            }
            is_band[band] = found & !found_before;
        }
        write_binary(&mut matrix.0[0][GUESS_BAND..GUESS_SHIFT], &is_band, 1);
        write_binary(&mut matrix.0[0][GUESS_SHIFT..64], &is_digit, 6);
        found
    }
}

/// Finds the best digit of each lane by a series of tests. If any that is still running passes a test, those that fail
/// it drop out.
struct Contest<V> {
    /// For each band and digit.
    running: [[V; 9]; 6],
    /// Whether any of them passes the next test.
    some_pass: V,
}

impl<V: Plane> Contest<V> {
    /// Holds a `test`, and in the same loop prepares for the `next`.
    #[inline(always)]
    fn hold(&mut self, test: impl Fn(usize, usize) -> V, next: impl Fn(usize, usize) -> V) {
        let some_pass = self.some_pass;
        let mut some_pass_next = some_pass.cleared();
        for band in 0..6 {
            for digit in 0..9 {
                let running = &mut self.running[band][digit];
                *running = and_unless(*running, some_pass, test(band, digit));
                some_pass_next = or_both(some_pass_next, *running, next(band, digit));
            }
        }
        self.some_pass = some_pass_next;
    }
}

/// Writes `scale` times the index of the one plane that each lane has in `is_index`, as binary digits.
#[inline(always)]
fn write_binary<V: Plane>(bits: &mut [V], is_index: &[V], scale: usize) {
    for (position, bit) in bits.iter_mut().enumerate() {
        *bit = bit.cleared();
        for (index, &plane) in is_index.iter().enumerate() {
            if (scale * index) >> position & 1 == 1 {
                *bit |= plane;
            }
        }
    }
}
