//! The kernels alone, for this crate's benchmarks.

#![allow(missing_docs)]

use std::hint::black_box;

use fearless_simd::{Simd, dispatch};

use super::Isa;
use super::allowed::ANYWHERE;
use super::sweep::{Round, Sweeper};
use super::transpose::BitMatrix;

#[derive(Clone, Copy, Debug)]
pub enum Kernel {
    Sweeps,
    Transpose,
}

/// Runs a kernel on a blank matrix. Kernels do not branch, so what the matrix holds makes no difference.
pub fn repeat(kernel: Kernel, isa: Isa, times: u64) {
    #[inline(always)]
    fn run<S: Simd>(simd: S, kernel: Kernel, times: u64) {
        let mut matrix = BitMatrix::<S::u64s>::new(simd);
        let mut sweeper = Sweeper::new(simd);
        for _ in 0..times {
            match kernel {
                Kernel::Sweeps => drop(black_box(sweeper.round(black_box(&mut matrix), ANYWHERE, Round::Usual))),
                Kernel::Transpose => black_box(&mut matrix).transpose(),
            }
        }
    }
    if let Some(level) = isa.level() {
        dispatch!(level, simd => run(simd, kernel, times));
    }
}

/// How many lanes an instruction set has, or 0 if this CPU lacks it.
pub fn lanes(isa: Isa) -> usize {
    isa.level().map_or(0, super::lane_count)
}
