//! The library, through its public API.

#[cfg(feature = "dataset")]
mod accounts;
#[cfg(feature = "dataset")]
mod answers;
mod canonical;
#[cfg_attr(not(feature = "dataset"), allow(dead_code, reason = "only the tests of files read the samples"))]
#[path = "../common/mod.rs"]
mod common;
mod engines;
mod enumerate;
mod estimate;
mod generator;
mod grid;
mod logic;
mod neighbors;
#[cfg(feature = "dataset")]
mod reader;
mod release;
mod release_2;
mod requests;
#[cfg(feature = "dataset")]
mod tables;

use bitdoku::Grid;
use proptest::test_runner::{Config, RngSeed};

fn grid(text: &str) -> Grid {
    text.parse().unwrap()
}

/// Property tests run the same cases every time.
fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(81), failure_persistence: None, ..Config::default() }
}

fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}
