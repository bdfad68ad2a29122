//! The commonest file of all, with nothing on each line but 81 digits and dots.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x32};

use crate::puzzle::Grid;

/// Such a line, with its line feed.
pub const LINE_BYTES: usize = 82;

/// Appends the grids of the plain lines that `text` starts with, up to the first other line, and up to `most` of them.
/// Returns how many they are.
pub fn read_lines(text: &[u8], most: usize, grids: &mut Vec<Grid>) -> usize {
    let lines = text.as_chunks().0;
    dispatch!(Level::new(), simd => read(simd, &lines[..most.min(lines.len())], grids))
}

#[inline(always)]
fn read<S: Simd>(simd: S, lines: &[[u8; LINE_BYTES]], grids: &mut Vec<Grid>) -> usize {
    for (count, line) in lines.iter().enumerate() {
        let index = grids.len();
        grids.push(Grid::EMPTY);
        let cells = &mut grids[index].0;
        let mut largest = u8x32::splat(simd, 0);
        // Three vectors cover the 81 cells, if the last two overlap.
        for start in [0, 32, 49] {
            let bytes = u8x32::from_slice(simd, &line[start..start + 32]);
            let values = bytes.simd_eq(b'.').select(u8x32::splat(simd, 0), bytes ^ b'0');
            values.store_slice(&mut cells[start..start + 32]);
            largest = largest.max(values);
        }
        if largest.simd_gt(9).any_true() || line[81] != b'\n' {
            grids.pop();
            return count;
        }
    }
    lines.len()
}
