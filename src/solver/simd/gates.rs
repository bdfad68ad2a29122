//! Functions of three planes. Under AVX-512 each is one instruction.

use super::plane::Plane;

/// Defines each gate by its formula. The compiler would often fail to find the one instruction for that, so it is also
/// given the formula's truth table.
macro_rules! gates {
    ($($(#[$doc:meta])* $name:ident($a:ident, $b:ident, $c:ident) = $formula:expr;)*) => {$(
        $(#[$doc])*
        #[inline(always)]
        pub(super) fn $name<V: Plane>($a: V, $b: V, $c: V) -> V {
            #[cfg(target_arch = "x86_64")]
            if const { V::PARTS == 8 } {
                const TABLE: i32 = {
                    let [$a, $b, $c] = [0xf0, 0xcc, 0xaa];
                    ($formula) & 0xff
                };
                if let Some(result) = avx512::by_table::<V, TABLE>($a, $b, $c) {
                    return result;
                }
            }
            $formula
        }
    )*};
}

gates! {
    or3(a, b, c) = a | b | c;
    and3(a, b, c) = a & b & c;
    /// An odd number of the three: the low bit of their sum.
    parity(a, b, c) = a ^ b ^ c;
    /// At least two of the three: the carry of their sum.
    majority(a, b, c) = (a & b) | (c & (a | b));
    and_either(a, b, c) = a & (b | c);
    and_neither(a, b, c) = a & !(b | c);
    /// `a`, except where `b` is set and `c` is not.
    and_unless(a, b, c) = a & (!b | c);
    or_both(a, b, c) = a | (b & c);
    /// `a`, or `b` without `c`.
    or_only(a, b, c) = a | (b & !c);
    xor_both(a, b, c) = a ^ (b & c);
    xor_either(a, b, c) = a ^ (b | c);
    /// The low bit of a count that stops at 3, after 1 is added to it wherever `skips` is not set.
    next_low_bit(low, high, skips) = (low ^ !skips) | (low & high);
    /// `a` where `mask` is set, and `b` elsewhere.
    select(mask, a, b) = b ^ (mask & (a ^ b));
}

#[cfg(target_arch = "x86_64")]
mod avx512 {
    use std::arch::x86_64::_mm512_ternarylogic_epi64;

    use fearless_simd::prelude::*;
    use fearless_simd::{Avx512, Level, u64x8};

    use super::Plane;

    fearless_simd::kernel!(
        #[inline(always)]
        fn ternary<const TABLE: i32>(
            simd: Avx512,
            a: u64x8<Avx512>,
            b: u64x8<Avx512>,
            c: u64x8<Avx512>,
        ) -> u64x8<Avx512> {
            _mm512_ternarylogic_epi64::<TABLE>(a.into(), b.into(), c.into()).simd_into(simd)
        }
    );

    /// The gate with a truth `TABLE`, if the planes are those of AVX-512. That is known when it is compiled.
    #[inline(always)]
    pub fn by_table<V: Plane, const TABLE: i32>(mut a: V, b: V, c: V) -> Option<V> {
        let Level::Avx512(simd) = a.simd().level() else { return None };
        let first = u64x8::from_slice(simd, a.parts());
        let result =
            ternary::<TABLE>(simd, first, u64x8::from_slice(simd, b.parts()), u64x8::from_slice(simd, c.parts()));
        a.parts_mut().copy_from_slice(result.as_slice());
        Some(a)
    }
}

/// Lanes with all three set.
#[inline(always)]
pub(super) fn all<V: Plane>([a, b, c]: [V; 3]) -> V {
    and3(a, b, c)
}

/// Lanes with at least one of the three set.
#[inline(always)]
pub(super) fn any<V: Plane>([a, b, c]: [V; 3]) -> V {
    or3(a, b, c)
}

/// Lanes with at least two of the three set.
#[inline(always)]
pub(super) fn several<V: Plane>([a, b, c]: [V; 3]) -> V {
    majority(a, b, c)
}

/// Lanes with one or three set.
#[inline(always)]
pub(super) fn odd<V: Plane>([a, b, c]: [V; 3]) -> V {
    parity(a, b, c)
}

/// For each of the three, lanes in which one of the other two is set.
#[inline(always)]
pub(super) fn others<V: Plane>([a, b, c]: [V; 3]) -> [V; 3] {
    [b | c, a | c, a | b]
}

/// Lanes in which both have some one of the three set.
#[inline(always)]
pub(super) fn meet<V: Plane>(left: [V; 3], right: [V; 3]) -> V {
    or_both(or_both(left[0] & right[0], left[1], right[1]), left[2], right[2])
}

/// Lanes in which `left` has one of the three set that `right` has not.
#[inline(always)]
pub(super) fn exceeds<V: Plane>(left: [V; 3], right: [V; 3]) -> V {
    or_only(or_only(left[0] & !right[0], left[1], right[1]), left[2], right[2])
}
