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

use super::node::{Band, routeless};
use super::plane::{Plane, any, kernel, others, three};
use super::transpose::BitMatrix;
use crate::grid::Grid;

const LOW_NIBBLES: u64 = 0x0f0f_0f0f_0f0f_0f0f;

#[inline(always)]
pub(super) fn pack(grid: &Grid) -> [u64; 6] {
    let (eights, last) = grid.0.as_chunks();
    let mut words = [u64::from(last[0]); 6];
    for (word, &[low, high]) in words.iter_mut().zip(eights.as_chunks().0) {
        *word = u64::from_le_bytes(low) | u64::from_le_bytes(high) << 4;
    }
    words
}

#[inline(always)]
pub(super) fn unpack(words: [u64; 6], grid: &mut Grid) {
    let (eights, last) = grid.0.as_chunks_mut();
    for (word, pair) in words.into_iter().zip(eights.as_chunks_mut().0) {
        *pair = [(word & LOW_NIBBLES).to_le_bytes(), (word >> 4 & LOW_NIBBLES).to_le_bytes()];
    }
    last[0] = words[5] as u8 & 0xf;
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
            band[54..].fill(!all);
        }
        let mut clues = [[[all; 9]; 3]; 3];
        for index in 0..9 {
            for (row, cells) in clues.iter_mut().enumerate() {
                for (column, cell) in cells.iter_mut().enumerate() {
                    *cell = decode(*nibble(puzzles, index, row, column));
                }
            }
            let [mut rows, mut columns] = Band::crossing_at(nodes, index);
            for digit in 0..9 {
                let in_other_row = others(three!(|row| any(three!(|column| clues[row][column][digit]))));
                let in_other_column = others(three!(|column| any(three!(|row| clues[row][column][digit]))));
                rows.turn(digit, in_other_row);
                columns.turn(digit, in_other_column);
            }
        }
        // Clues in different lines and boxes of a band always leave a route, so only a clash leaves none.
        routeless(nodes)
    })
}

/// Makes the packed grids of solved nodes. Both matrices are by plane.
#[inline(never)]
pub(super) fn nodes_to_solutions<V: Plane>(nodes: &mut BitMatrix<V>, solutions: &mut BitMatrix<V>) {
    kernel!(nodes.simd(), {
        let none = V::repeat(nodes.simd(), 0);
        let mut triads = [[[none; 3]; 2]; 9];
        for index in 0..9 {
            let [mut rows, mut columns] = Band::crossing_at(nodes, index);
            for (digit, triads) in triads.iter_mut().enumerate() {
                *triads = [rows.triads(digit), columns.triads(digit)];
                rows.turn(digit, [none; 3]);
                columns.turn(digit, [none; 3]);
            }
            for row in 0..3 {
                for column in 0..3 {
                    let mut holds = [none; 9];
                    for (holds, [rows, columns]) in holds.iter_mut().zip(&triads) {
                        *holds = rows[row] & columns[column];
                    }
                    *nibble(solutions, index, row, column) = encode(holds);
                }
            }
        }
    });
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

/// The inverse of [`decode`].
#[inline(always)]
fn encode<V: Plane>([d1, d2, d3, d4, d5, d6, d7, d8, d9]: [V; 9]) -> [V; 4] {
    [d1 | d3 | d5 | d7 | d9, d2 | d3 | (d6 | d7), d4 | d5 | (d6 | d7), d8 | d9]
}
