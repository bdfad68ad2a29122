//! The bit-sliced engine: each bit of a vector register is a separate search node. `docs/design.md` explains the
//! design.
//!
//! ```text
//! until every lane is idle:
//!     idle lanes take new puzzles, or else branches of busy lanes      lanes, staging, convert
//!     turn the nodes into planes                                       transpose
//!     narrow all of them with three sweeps of AND and OR               sweep, census, gates
//!     write down the best guess of each lane                           score
//!     turn the planes into nodes                                       transpose
//!     stalled lanes guess; dead and solved lanes backtrack             lanes, job
//! ```

// The kernels index several small arrays by the same row, column or digit. Iterators would hide that.
#![allow(clippy::needless_range_loop)]

mod allowed;
mod candidates;
mod census;
mod convert;
mod gates;
mod isa;
mod job;
pub mod kernels;
mod lanes;
mod node;
mod plane;
mod score;
mod staging;
mod sweep;
#[cfg(all(test, any(target_arch = "x86_64", target_arch = "aarch64")))]
mod tests;
mod transpose;

use fearless_simd::{Level, Simd, dispatch};
pub use isa::{Isa, UnsupportedIsa};
use plane::Plane;

use super::queue::Queue;
use super::report::{Flow, Goal, Progress};
use crate::puzzle::Mask;

/// Searches every puzzle of `queue` at the native width of `level`.
pub(super) fn search(level: Level, goal: Goal, queue: &mut Queue) {
    #[inline(always)]
    fn native<S: Simd>(simd: S, goal: Goal, queue: &mut Queue) {
        lanes::search::<S::u64s>(simd, goal, queue)
    }
    dispatch!(level, simd => native(simd, goal, queue))
}

/// Searches one puzzle of `candidates` in all the lanes. Returns `Restart`, and counts no solution, if it uses up its
/// budget.
pub(super) fn search_among(level: Level, candidates: &[Mask; 81], goal: Goal, progress: &mut Progress) -> Flow {
    #[inline(always)]
    fn native<S: Simd>(simd: S, candidates: &[Mask; 81], goal: Goal, progress: &mut Progress) -> Flow {
        candidates::search::<S::u64s>(simd, candidates, goal, progress)
    }
    dispatch!(level, simd => native(simd, candidates, goal, progress))
}

pub(super) fn lane_count(level: Level) -> usize {
    fn of<S: Simd>(_: S) -> usize {
        S::u64s::LANES
    }
    dispatch!(level, simd => of(simd))
}
