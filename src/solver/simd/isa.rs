//! Choosing an instruction set at run time.

use fearless_simd::Level;

/// An instruction set for the `simd` engine. The results are the same on all of them.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Hash,
    strum::Display,
    strum::EnumString,
    strum::IntoStaticStr,
    strum::VariantArray,
    strum::VariantNames,
)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Isa {
    /// `avx512`: 512 lanes, on Ice Lake, Zen 4 and later.
    Avx512,
    /// `avx2`: 256 lanes.
    Avx2,
    /// `sse4.2`: 128 lanes.
    #[strum(serialize = "sse4.2")]
    Sse42,
    /// `sse2`: 128 lanes on any x86-64 CPU.
    Sse2,
    /// `neon`: 128 lanes on 64-bit Arm.
    Neon,
    /// `portable`: whatever the compiler may assume of every CPU of this target.
    Portable,
}

/// The CPU lacks an instruction set that was asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "this CPU lacks {0}; it can run {names}",
    names = Isa::available().map(Isa::name).collect::<Vec<_>>().join(", ")
)]
pub struct UnsupportedIsa(pub(crate) Isa);

impl Isa {
    /// Every choice, the fastest first.
    pub const ALL: &[Isa] = <Isa as strum::VariantArray>::VARIANTS;

    /// The word that stands for it.
    pub fn name(self) -> &'static str {
        self.into()
    }
    /// The instruction sets that this CPU has, the fastest first.
    pub fn available() -> impl Iterator<Item = Isa> {
        Isa::ALL.iter().copied().filter(|isa| isa.level().is_some())
    }

    /// The fastest instruction set that this CPU has.
    pub fn best() -> Isa {
        Isa::available().next().unwrap_or(Isa::Portable)
    }

    /// The token that allows this instruction set to be used, or `None` if the CPU lacks it.
    pub(crate) fn level(self) -> Option<Level> {
        match self {
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Isa::Sse2 => Level::new().as_sse2().map(Level::Sse2),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Isa::Sse42 => Level::new().as_sse4_2().map(Level::Sse4_2),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Isa::Avx2 => Level::new().as_avx2().map(Level::Avx2),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Isa::Avx512 => Level::new().as_avx512().map(Level::Avx512),
            #[cfg(target_arch = "aarch64")]
            Isa::Neon => Level::new().as_neon().map(Level::Neon),
            Isa::Portable => Some(Level::baseline()),
            _ => None,
        }
    }
}
