//! The vector operations that the engine needs, at any width.

use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, Not, Shl, Shr};

use fearless_simd::{ExtractToken, Simd, SimdInt};

pub(super) use crate::util::vector::{both, kernel, three};

/// One Boolean variable of every lane. The lanes are dealt out to the 64-bit parts of the vector in turn.
///
/// ```text
/// with four parts   bit  63 ..  1  0
///            part 0     252 ..  4  0
///            part 1     253 ..  5  1
/// ```
pub(super) trait Plane:
    Copy
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Not<Output = Self>
    + BitAndAssign
    + BitOrAssign
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
    /// Proof that the CPU has the instruction set.
    type Simd: Simd;
    const PARTS: usize;
    const LANES: usize = Self::PARTS * 64;
    /// Whether there are 32 registers, so that a sweep can keep in them what it must otherwise store. The results are
    /// the same either way.
    const HAS_MANY_REGISTERS: bool = Self::PARTS == 8;

    fn repeat(simd: Self::Simd, part: u64) -> Self;
    fn simd(&self) -> Self::Simd;
    fn parts(&self) -> &[u64];
    fn parts_mut(&mut self) -> &mut [u64];

    /// A plane with its first `count` lanes set.
    #[inline(always)]
    fn first(simd: Self::Simd, count: usize) -> Self {
        let mut plane = Self::repeat(simd, 0);
        for (part, bits) in plane.parts_mut().iter_mut().enumerate() {
            let lanes = count.saturating_sub(part).div_ceil(Self::PARTS);
            *bits = !u64::MAX.unbounded_shl(lanes as u32);
        }
        plane
    }

    #[inline(always)]
    fn insert(&mut self, lane: usize) {
        self.parts_mut()[lane % Self::PARTS] |= 1 << (lane / Self::PARTS % 64);
    }

    #[inline(always)]
    fn has(&self, lane: usize) -> bool {
        self.parts()[lane % Self::PARTS] >> (lane / Self::PARTS % 64) & 1 == 1
    }

    /// How many lanes are set.
    #[inline(always)]
    fn count(&self) -> usize {
        self.parts().iter().map(|part| part.count_ones() as usize).sum()
    }

    /// A plane with no lane set.
    #[inline(always)]
    fn cleared(&self) -> Self {
        Self::repeat(self.simd(), 0)
    }
}

impl<S: Simd, V: ExtractToken<S = S> + SimdInt<S, Element = u64>> Plane for V {
    type Simd = S;
    const PARTS: usize = V::LEN;

    #[inline(always)]
    fn repeat(simd: S, part: u64) -> V {
        V::splat(simd, part)
    }

    #[inline(always)]
    fn simd(&self) -> S {
        self.token()
    }

    #[inline(always)]
    fn parts(&self) -> &[u64] {
        self.as_slice()
    }

    #[inline(always)]
    fn parts_mut(&mut self) -> &mut [u64] {
        self.as_mut_slice()
    }
}

/// The most lanes that a plane has.
pub(super) const MOST_LANES: usize = 512;

/// For each byte, the positions of its set bits, and then zeros.
static POSITIONS: [[u16; 8]; 256] = {
    let mut table = [[0; 8]; 256];
    let mut byte = 0;
    while byte < 256 {
        let mut rest = byte;
        while rest != 0 {
            table[byte][(byte ^ rest).count_ones() as usize] = rest.trailing_zeros() as u16;
            rest &= rest - 1;
        }
        byte += 1;
    }
    table
};

/// The numbers of the lanes that are set in a plane. They are found a byte at a time, since a branch for each lane
/// would often be mispredicted.
pub(super) struct LaneList {
    lanes: [u16; MOST_LANES + 8],
    length: usize,
}

impl LaneList {
    #[inline(always)]
    pub fn of<V: Plane>(plane: V) -> LaneList {
        let mut list = LaneList { lanes: [0; MOST_LANES + 8], length: 0 };
        // Neighbouring lanes come together, since their data lie together.
        for index in 0..8 {
            for (part, bits) in plane.parts().iter().enumerate() {
                let byte = bits.to_le_bytes()[index];
                let first = (8 * index * V::PARTS + part) as u16;
                let room = &mut list.lanes[list.length % MOST_LANES..][..8];
                for (lane, position) in room.iter_mut().zip(POSITIONS[usize::from(byte)]) {
                    *lane = first + position * V::PARTS as u16;
                }
                list.length += byte.count_ones() as usize;
            }
        }
        list
    }

    #[inline(always)]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = usize> {
        self.lanes[..self.length].iter().map(|&lane| usize::from(lane) % MOST_LANES)
    }
}
