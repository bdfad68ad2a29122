//! A grid to a node and back, by byte shuffles.

use fearless_simd::prelude::*;
use fearless_simd::u64x4;

use super::node::{SoloNode, keep_routes};
use crate::puzzle::{ALL_DIGITS, Grid};
use crate::util::vector::{Boxes, COLUMNS, ROWS, clues, look_up, others, shuffle_quarters, three};

/// The root node of a puzzle. Its clues clash if and only if some digit has no place in some box of this node.
#[inline(always)]
pub(super) fn root<S: Simd>(simd: S, puzzle: &Grid) -> SoloNode<S> {
    let cells = three!(|row| three!(|column| clues(simd, &puzzle.0, row, column)));
    let in_other_row = others(three!(|row| cells[row][0] | cells[row][1] | cells[row][2]));
    let in_other_column = others(three!(|column| cells[0][column] | cells[1][column] | cells[2][column]));
    [
        keep_routes(three!(|row| in_other_row[row] ^ ALL_DIGITS), ROWS),
        keep_routes(three!(|column| in_other_column[column] ^ ALL_DIGITS), COLUMNS),
    ]
}

/// Converts each lane from a set that holds one digit to that digit's value, in the low byte.
#[inline(always)]
fn digits<S: Simd>(sets: Boxes<S>) -> Boxes<S> {
    /// Every run of four bits in this constant is different. So when it is multiplied by a power of two, the top four
    /// bits of the product identify that power.
    const DE_BRUIJN: u16 = 0x09af;
    const DIGITS: [u8; 16] = {
        let mut table = [0; 16];
        let mut digit = 1;
        while digit <= 9 {
            table[(DE_BRUIJN << (digit - 1) >> 12) as usize] = digit;
            digit += 1;
        }
        table
    };
    look_up(DIGITS, ((sets * DE_BRUIJN) >> 12).bitcast()) & 0xff
}

/// The grid of a solved node.
#[inline(always)]
pub(super) fn write_solution<S: Simd>(node: &SoloNode<S>, grid: &mut Grid) {
    for row in 0..3 {
        let [a, b, c] = three!(|column| digits(node[ROWS][row] & node[COLUMNS][column]));
        // Shuffling in byte 1, which is zero, leaves a gap for another column's digit. The ninth cell of each row does
        // not fit in eight bytes, and is stored separately.
        let spread = shuffle_quarters(a, [0, 1, 1, 2, 1, 1, 4, 1])
            | shuffle_quarters(b, [1, 0, 1, 1, 2, 1, 1, 4])
            | shuffle_quarters(c, [1, 1, 0, 1, 1, 2, 1, 1]);
        let eights: u64x4<S> = spread.bitcast();
        for band in 0..3 {
            let cells = &mut grid.0[27 * band + 9 * row..][..9];
            cells[..8].copy_from_slice(&eights[band].to_le_bytes());
            cells[8] = c[4 * band + 2] as u8;
        }
    }
}
