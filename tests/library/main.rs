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
mod layout;
mod logic;
mod neighbors;
#[cfg(feature = "dataset")]
mod reader;

mod requests;
mod split;
#[cfg(feature = "dataset")]
mod tables;

use bitdoku::{Column, Generator, Grid, Order, Solver, Unmet};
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

/// The first puzzles of the series for an order.
fn made(generator: Generator, count: u64, adjust: impl FnOnce(&mut Order)) -> Result<Vec<Grid>, Unmet> {
    let mut order = Order::default();
    adjust(&mut order);
    let mut grids = Vec::new();
    let ending = generator.stream(&order, count, &Solver::new(), &mut |table, _| {
        let Column::Grids(puzzles) = &table.columns[0].1 else { panic!("the first column has the puzzles") };
        grids.extend(puzzles.grids());
        Ok(())
    });
    ending.map(|()| grids).map_err(|halt| *halt.downcast().unwrap())
}
