//! The vector operations that the engine needs, at any width.

use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, Not, Shl, Shr};

use fearless_simd::{ExtractToken, Simd, SimdInt};

use crate::grid::ones;
pub(super) use crate::vector::{both, kernel, three};

/// One Boolean variable of every lane. Lane `64 * part + bit` is that bit of that 64-bit part.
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

    fn repeat(simd: Self::Simd, part: u64) -> Self;
    fn simd(&self) -> Self::Simd;
    fn parts(&self) -> &[u64];
    fn parts_mut(&mut self) -> &mut [u64];

    #[inline(always)]
    fn set(&mut self, lane: usize, value: bool) {
        let part = &mut self.parts_mut()[lane / 64 % Self::PARTS];
        *part = *part & !(1 << (lane % 64)) | u64::from(value) << (lane % 64);
    }

    #[inline(always)]
    fn has(&self, lane: usize) -> bool {
        self.parts()[lane / 64 % Self::PARTS] >> (lane % 64) & 1 == 1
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

/// The lanes that are set in one part of a plane.
#[inline(always)]
pub(super) fn members<V: Plane>(plane: V, part: usize) -> impl Iterator<Item = usize> {
    ones(plane.parts()[part]).map(move |bit| part * 64 + bit)
}

/// Runs `$body` for each lane that is set in `$plane` when the loop begins.
macro_rules! each_lane {
    ($lane:ident in $plane:expr => $body:expr) => {{
        let plane = $plane;
        for part in 0..plane.parts().len() {
            for $lane in $crate::solver::simd::plane::members(plane, part) {
                $body;
            }
        }
    }};
}

pub(super) use each_lane;

/// Lanes with all three set.
#[inline(always)]
pub(super) fn all<V: Plane>([a, b, c]: [V; 3]) -> V {
    a & b & c
}

/// Lanes with at least one of the three set.
#[inline(always)]
pub(super) fn any<V: Plane>([a, b, c]: [V; 3]) -> V {
    a | b | c
}

/// Lanes with at least two of the three set.
#[inline(always)]
pub(super) fn several<V: Plane>([a, b, c]: [V; 3]) -> V {
    (a & b) | (c & (a | b))
}

/// For each of the three, lanes in which one of the other two is set.
#[inline(always)]
pub(super) fn others<V: Plane>([a, b, c]: [V; 3]) -> [V; 3] {
    [b | c, a | c, a | b]
}

/// Counts the digits for which `$body` is set.
macro_rules! tally {
    (|$digit:ident| $body:expr) => {
        Tally::of(three!(|group| three!(|member| {
            let $digit = group * 3 + member;
            $body
        })))
    };
}

pub(super) use tally;

/// How many of nine planes are set in each lane, kept as the outputs of three full adders.
pub(super) struct Tally<V> {
    sums: [V; 3],
    carries: [V; 3],
}

impl<V: Plane> Tally<V> {
    /// Three full adders. The count is the number of sums set, plus twice the number of carries.
    #[inline(always)]
    pub fn of(planes: [[V; 3]; 3]) -> Tally<V> {
        let halves = three!(|i| planes[i][0] ^ planes[i][1]);
        Tally {
            sums: three!(|i| halves[i] ^ planes[i][2]),
            carries: three!(|i| (planes[i][0] & planes[i][1]) | (halves[i] & planes[i][2])),
        }
    }

    #[inline(always)]
    pub fn at_least_eight(&self) -> V {
        all(self.carries) & several(self.sums)
    }

    #[inline(always)]
    pub fn at_least_seven(&self) -> V {
        (all(self.carries) & any(self.sums)) | (several(self.carries) & all(self.sums))
    }

    #[inline(always)]
    pub fn at_least_four(&self) -> V {
        several(self.carries) | (any(self.carries) & several(self.sums))
    }
}
