//! Random complete grids.

use crate::puzzle::{ALL_DIGITS, Cell, Digit, Grid, Mask};
use crate::util::Random;

/// Fills the cells in row order, each with a random digit that fits, and backtracks where none does.
pub(super) fn random_solution(random: &mut Random) -> Grid {
    let mut grid = Grid::EMPTY;
    let mut missing: [Mask; 27] = [ALL_DIGITS; 27];
    let mut untried: [Mask; 81] = [ALL_DIGITS; 81];
    let mut index = 0;
    while index < 81 {
        let [row, column, block] = Cell::at(index).units().map(|unit| unit.index());
        let options = untried[index] & missing[row] & missing[column] & missing[block];
        let digit = if options == 0 {
            untried[index] = ALL_DIGITS;
            index -= 1;
            Digit::lowest(1 << (grid.0[index] - 1))
        } else {
            let choices = &CHOICES[usize::from(options)];
            let digit = Digit::lowest(1 << choices.bits[random.below(choices.count.into())]);
            untried[index] &= !digit.mask();
            grid.0[index] = digit.get();
            digit
        };
        // This takes the digit if it was just placed, and gives it back after a backtrack.
        for unit in Cell::at(index).units() {
            missing[unit.index()] ^= digit.mask();
        }
        index += usize::from(options != 0);
    }
    grid
}

/// The set bits of a mask.
#[derive(Clone, Copy)]
struct Picks {
    count: u8,
    bits: [u8; 9],
}

static CHOICES: [Picks; 512] = {
    let mut table = [Picks { count: 0, bits: [0; 9] }; 512];
    let mut mask = 1_usize;
    while mask < 512 {
        let highest = mask.ilog2();
        let mut choices = table[mask ^ 1 << highest];
        choices.bits[choices.count as usize] = highest as u8;
        choices.count += 1;
        table[mask] = choices;
        mask += 1;
    }
    table
};
