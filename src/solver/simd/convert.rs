//! Grids to nodes and back, a whole matrix at a time.
//!
//! A packed grid has four bits a cell, which fits the same six words as a node. Bytes 0 to 7 of word `w` hold
//!
//! ```text
//! bit  7 6 5 4            3 2 1 0
//!      cell 16w + 8 + i   cell 16w + i      in byte i
//! ```
//!
//! so packing is two loads and a shift a word, and all the work on digits happens in planes.

use super::gates::{and_neither, any, or_both};
use super::node::{Band, routed, triads_at};
use super::plane::{Plane, both, kernel, three};
use super::transpose::BitMatrix;
use crate::puzzle::Grid;

const LOW_NIBBLES: u64 = 0x0f0f_0f0f_0f0f_0f0f;

/// Gives each puzzle a lane of `grids`, and leaves that by plane.
///
/// It is compiled for the baseline CPU on purpose. With wider vectors, the compiler would use slow gathers.
#[inline(never)]
pub(super) fn pack<V: Plane>(puzzles: &[Grid], grids: &mut BitMatrix<V>) {
    for (lane, puzzle) in puzzles.iter().enumerate() {
        let (eights, last) = puzzle.0.as_chunks();
        let mut words = [u64::from(last[0]); 6];
        for (word, &[low, high]) in words.iter_mut().zip(eights.as_chunks().0) {
            *word = u64::from_le_bytes(low) | u64::from_le_bytes(high) << 4;
        }
        grids.set_lane(lane, &words);
    }
    grids.transpose();
}

#[inline(always)]
pub(super) fn unpack(words: [u64; 6]) -> Grid {
    let mut grid = Grid::EMPTY;
    let (eights, last) = grid.0.as_chunks_mut();
    for (word, pair) in words.into_iter().zip(eights.as_chunks_mut().0) {
        *pair = [(word & LOW_NIBBLES).to_le_bytes(), (word >> 4 & LOW_NIBBLES).to_le_bytes()];
    }
    last[0] = words[5] as u8 & 0xf;
    grid
}

/// The four planes of a cell of box number `index`.
#[inline(always)]
fn nibble<V>(grids: &mut BitMatrix<V>, index: usize, row: usize, column: usize) -> &mut [V; 4] {
    let cell = (index / 3 * 3 + row) * 9 + index % 3 * 3 + column;
    &mut grids.0[cell / 16].as_chunks_mut().0[cell % 8 * 2 + cell / 8 % 2]
}

/// Makes the root nodes of packed puzzles. Both matrices are by plane. Returns the lanes whose clues clash.
#[inline(never)]
pub(super) fn clues_to_nodes<V: Plane>(puzzles: &mut BitMatrix<V>, nodes: &mut BitMatrix<V>) -> V {
    kernel!(nodes.simd(), {
        let all = !V::repeat(nodes.simd(), 0);
        for band in &mut nodes.0 {
            band[..54].fill(all);
        }
        let mut clues = [[[all; 9]; 3]; 3];
        for index in 0..9 {
            for (row, cells) in clues.iter_mut().enumerate() {
                for (column, cell) in cells.iter_mut().enumerate() {
                    *cell = decode(*nibble(puzzles, index, row, column));
                }
            }
            let mut bands = Band::crossing_at(nodes, index);
            for digit in 0..9 {
                let in_row = three!(|row| any(three!(|column| clues[row][column][digit])));
                let in_column = three!(|column| any(three!(|row| clues[row][column][digit])));
                for (band, in_line) in bands.iter_mut().zip([in_row, in_column]) {
                    let routes = band.routes(digit);
                    let kept = both!(|way| three!(|line| {
                        and_neither(routes[way][line], in_line[(line + 1) % 3], in_line[(line + 2) % 3])
                    }));
                    band.turn(digit, kept);
                }
            }
        }
        // Clues in different lines and boxes of a band always leave a route, so only a clash leaves none.
        !routed(nodes)
    })
}

/// Makes the packed grids of solved nodes. `nodes` must be by plane, and `solutions` is left by lane.
#[inline(never)]
pub(super) fn nodes_to_solutions<V: Plane>(nodes: &BitMatrix<V>, solutions: &mut BitMatrix<V>) {
    kernel!(nodes.simd(), {
        let none = V::repeat(nodes.simd(), 0);
        for index in 0..9 {
            for row in 0..3 {
                let mut cells = [[none; 4]; 3];
                for digit in 0..9 {
                    let in_row = triads_at(nodes, index / 3, index % 3, digit)[row];
                    let in_column = triads_at(nodes, 3 + index % 3, index / 3, digit);
                    for bit in 0..4 {
                        if (digit + 1) >> bit & 1 == 1 {
                            three!(|column| cells[column][bit] = or_both(cells[column][bit], in_row, in_column[column]));
                        }
                    }
                }
                three!(|column| *nibble(solutions, index, row, column) = cells[column]);
            }
        }
    });
    solutions.transpose();
}

/// From the binary digits of a value 0 to 9, a plane for each of 1 to 9.
#[inline(always)]
fn decode<V: Plane>([one, two, four, eight]: [V; 4]) -> [V; 9] {
    let low = [!(one | two), one & !two, two & !one, one & two];
    let small = !(four | eight);
    [
        low[1] & small,
        low[2] & small,
        low[3] & small,
        low[0] & four,
        low[1] & four,
        low[2] & four,
        low[3] & four,
        eight & !one,
        eight & one,
    ]
}
