//! Turning lanes into planes and back.
//!
//! Each word of 64 lanes is a 64x64 matrix of bits. Every 64-bit part of the vectors is transposed at once:
//!
//! ```text
//! for each of the six words:
//!     in each run of eight neighbouring rows, transpose each 8x8 square of bits
//!     in each set of eight rows that lie eight apart, transpose the 8x8 square of bytes
//!
//! to transpose an 8x8 square:
//!     swap its two off-diagonal 4x4 corners, then the 2x2 corners of each quarter, then the 1x1 corners
//! ```

use super::gates::select;
use super::plane::{Plane, kernel};

/// Six 64-bit words for every lane, in one of two forms.
///
/// ```text
/// by lane:   matrix[word][lane / PARTS]   part lane % PARTS holds that lane's word
/// by plane:  matrix[word][bit]            is the plane of that bit of that word
/// ```
#[derive(Clone)]
pub(super) struct BitMatrix<V>(pub [BitBlock<V>; 6]);

/// 64 vectors, and two more as padding, so that the six words of a lane do not compete for one set of the cache.
type BitBlock<V> = [V; 66];

impl<V: Plane> BitMatrix<V> {
    pub fn new(simd: V::Simd) -> BitMatrix<V> {
        BitMatrix([[V::repeat(simd, 0); 66]; 6])
    }

    #[inline(always)]
    pub fn simd(&self) -> V::Simd {
        self.0[0][0].simd()
    }

    #[inline(always)]
    pub fn lane(&self, lane: usize) -> [u64; 6] {
        let mut words = [0; 6];
        for (word, block) in words.iter_mut().zip(&self.0) {
            *word = block[lane / V::PARTS % 64].parts()[lane % V::PARTS];
        }
        words
    }

    #[inline(always)]
    pub fn word_mut(&mut self, lane: usize, word: usize) -> &mut u64 {
        &mut self.0[word][lane / V::PARTS % 64].parts_mut()[lane % V::PARTS]
    }

    #[inline(always)]
    pub fn set_lane(&mut self, lane: usize, words: &[u64; 6]) {
        for (index, &word) in words.iter().enumerate() {
            *self.word_mut(lane, index) = word;
        }
    }

    /// Changes to the other form, in place.
    #[inline(never)]
    pub fn transpose(&mut self) {
        kernel!(self.simd(), {
            for block in &mut self.0 {
                for group in 0..8 {
                    transpose_8x8::<V, 1>(block, group * 8);
                }
                for group in 0..8 {
                    transpose_8x8::<V, 8>(block, group);
                }
            }
        });
    }
}

/// Treats the eight rows `first`, `first + SIZE`, .. as 8x8 matrices of `SIZE`-bit elements, and transposes each.
///
/// Doing so for bits and then for bytes transposes 64x64 bits, and eight rows at a time fit in registers.
#[inline(always)]
fn transpose_8x8<V: Plane, const SIZE: usize>(block: &mut BitBlock<V>, first: usize) {
    let mut rows = [block[first]; 8];
    for i in 0..8 {
        rows[i] = block[first + i * SIZE];
    }
    for i in [0, 1, 2, 3] {
        (rows[i], rows[i + 4]) = swap_corners(rows[i], rows[i + 4], 4 * SIZE as u32);
    }
    for i in [0, 1, 4, 5] {
        (rows[i], rows[i + 2]) = swap_corners(rows[i], rows[i + 2], 2 * SIZE as u32);
    }
    for i in [0, 2, 4, 6] {
        (rows[i], rows[i + 1]) = swap_corners(rows[i], rows[i + 1], SIZE as u32);
    }
    for i in 0..8 {
        block[first + i * SIZE] = rows[i];
    }
}

/// Exchanges the odd `width`-bit fields of `upper` with the even ones of `lower`.
#[inline(always)]
fn swap_corners<V: Plane>(upper: V, lower: V, width: u32) -> (V, V) {
    let even = V::repeat(upper.simd(), u64::MAX / ((1 << width) + 1));
    if V::PARTS == 8 && width < 32 {
        return (select(even, upper, lower << width), select(even, upper >> width, lower));
    }
    if width >= 16 {
        // The compiler turns whole-field masks into one blend each.
        return ((upper & even) | ((lower << width) & !even), ((upper >> width) & even) | (lower & !even));
    }
    let difference = ((upper >> width) ^ lower) & even;
    (upper ^ (difference << width), lower ^ difference)
}
