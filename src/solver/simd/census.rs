//! The first step of a sweep in each box: which cells are taken, and how full each triad is.

use std::hint::black_box;

use super::allowed::Allowed;
use super::gates::{all, and_either, any, next_low_bit, odd, or_both, or_only, others, several, xor_either};
use super::node::Band;
use super::plane::{Plane, both, three};
use crate::util::vector::{COLUMNS, ROWS};

/// A plane for each triad of a box: `[ROWS][row]` and `[COLUMNS][column]`.
pub(super) type Triads<V> = [[V; 3]; 2];

/// A plane for each cell of a box: `[row][column]`.
pub(super) type CellPlanes<V> = [[V; 3]; 3];

/// The digits, counted in a way that the compiler cannot unroll. Unrolled, the loops spill most of their registers.
#[inline(always)]
pub(super) fn digits() -> std::ops::Range<usize> {
    0..black_box(9).min(9)
}

/// What is noted about each digit of the box that is being visited, if registers are too few to work it out again.
pub(super) struct Notes<V> {
    possible: [Triads<V>; 9],
    /// For each triad, whether the digit has another on that axis. If not, it is *confined* to it.
    elsewhere: [Triads<V>; 9],
}

pub(super) struct Census<V> {
    pub blank: CellPlanes<V>,
    /// Whether an odd number of digits have no cell yet.
    odd_digits_left: V,
    /// How many digits are confined to each triad, up to 3, as a low and a high bit. It needs many registers.
    confined: [Triads<V>; 2],
}

/// How many digits are confined to each triad of one axis.
pub(super) struct Fullness<V> {
    pub at_least_two: [V; 3],
    pub at_least_three: [V; 3],
}

impl<V: Plane> Notes<V> {
    #[inline(always)]
    pub fn new(none: V) -> Notes<V> {
        Notes { possible: [[[none; 3]; 2]; 9], elsewhere: [[[none; 3]; 2]; 9] }
    }

    /// Reads a box. `PIN` prepares for [`crowded_cells`](Notes::crowded_cells), and `JUDGE` for [`Census::has_clash`].
    #[inline(always)]
    pub fn take_census<const PIN: bool, const JUDGE: bool>(
        &mut self,
        bands: &[Band<V>; 2],
        allowed: &impl Allowed,
    ) -> Census<V> {
        let none = self.possible[0][0][0].cleared();
        let mut blank = [[!none; 3]; 3];
        let mut odd_digits_left = none;
        let [mut low, mut high] = [[[none; 3]; 2]; 2];
        for digit in digits() {
            let possible = both!(|axis| bands[axis].triads(digit));
            let elsewhere = both!(|axis| others(possible[axis]));
            if JUDGE {
                odd_digits_left = xor_either(odd_digits_left, all(elsewhere[ROWS]), all(elsewhere[COLUMNS]));
            }
            if V::HAS_MANY_REGISTERS {
                for axis in [ROWS, COLUMNS] {
                    let was_high = high[axis];
                    high[axis] = three!(|line| or_only(was_high[line], low[axis][line], elsewhere[axis][line]));
                    low[axis] = three!(|line| next_low_bit(low[axis][line], was_high[line], elsewhere[axis][line]));
                }
            } else {
                self.elsewhere[digit] = elsewhere;
                if PIN {
                    self.possible[digit] = possible;
                }
            }
            for row in 0..3 {
                // A digit takes no cell that does not allow it. That cell stays blank, which shows as a clash.
                let columns =
                    if JUDGE { allowed.or_barred(digit, row, elsewhere[COLUMNS]) } else { elsewhere[COLUMNS] };
                blank[row] = three!(|column| and_either(blank[row][column], elsewhere[ROWS][row], columns[column]));
            }
        }
        Census { blank, odd_digits_left, confined: [low, high] }
    }

    #[inline(always)]
    pub fn fullness(&self, census: &Census<V>, axis: usize) -> Fullness<V> {
        if V::HAS_MANY_REGISTERS {
            let [low, high] = both!(|bit| census.confined[bit][axis]);
            return Fullness { at_least_two: high, at_least_three: three!(|line| low[line] & high[line]) };
        }
        // Three full adders count the digits that are not confined: the sums, plus twice the carries.
        let counts = three!(|line| {
            let groups = three!(|group| three!(|member| self.elsewhere[3 * group + member][axis][line]));
            let sums = three!(|group| odd(groups[group]));
            let carries = three!(|group| several(groups[group]));
            let at_least_eight = all(carries) & several(sums);
            let at_least_seven = (all(carries) & any(sums)) | (several(carries) & all(sums));
            [!at_least_eight, !at_least_seven]
        });
        Fullness { at_least_two: three!(|line| counts[line][0]), at_least_three: three!(|line| counts[line][1]) }
    }

    /// Whether a digit has several triads on `axis`, where it has these of its `own`.
    #[inline(always)]
    pub fn is_loose(&self, digit: usize, axis: usize, own: [V; 3]) -> V {
        if V::HAS_MANY_REGISTERS { several(own) } else { all(self.elsewhere[digit][axis]) }
    }

    /// The cells with several candidates. Lanes that have a cell with none are taken out of `alive`.
    #[inline(always)]
    pub fn crowded_cells(&self, bands: &[Band<V>; 2], allowed: &impl Allowed, alive: &mut V) -> CellPlanes<V> {
        let mut filled = [[alive.cleared(); 3]; 3];
        let mut crowded = filled;
        let rows_at_once = if V::HAS_MANY_REGISTERS { 3 } else { 1 };
        for pass in 0..3 / rows_at_once {
            for digit in digits() {
                let [rows, columns] =
                    if V::HAS_MANY_REGISTERS { both!(|axis| bands[axis].triads(digit)) } else { self.possible[digit] };
                for row in pass..pass + rows_at_once {
                    let candidates = allowed.keep(digit, ROWS, row, three!(|column| rows[row] & columns[column]));
                    crowded[row] =
                        three!(|column| or_both(crowded[row][column], filled[row][column], candidates[column]));
                    filled[row] = three!(|column| filled[row][column] | candidates[column]);
                }
            }
        }
        *alive &= all(three!(|row| all(filled[row])));
        crowded
    }
}

impl<V: Plane> Census<V> {
    /// Whether two digits have taken one cell, which leaves more blanks than digits. Only the parity of those numbers
    /// is compared. Two clashes in a box hide each other, but such a node still ends with a blank, and so is never
    /// solved.
    #[inline(always)]
    pub fn has_clash(&self) -> V {
        self.odd_digits_left ^ odd(three!(|row| odd(self.blank[row])))
    }

    #[inline(always)]
    pub fn has_blanks(&self) -> V {
        any(three!(|row| any(self.blank[row])))
    }
}
