use bitdoku::{Cell, Count, Estimate, Generator, Grid, Solver, estimate_all};

use crate::common::{M, padded};
use crate::{grid, on_threads};

#[test]
fn errors_are_as_large_as_the_standard_errors_say() {
    let mut grids = Generator::new(9).generate(0..24);
    for grid in &mut grids {
        let clues: Vec<Cell> = Cell::all().filter(|&cell| grid.get(cell).is_some()).collect();
        clues.into_iter().step_by(5).for_each(|cell| grid.set(cell, None));
    }
    let counts = Solver::new().count_all(&grids, u64::MAX);
    let mut scores = Vec::new();
    for (estimate, count) in estimate_all(&Solver::new(), &grids, 2000, 0).into_iter().zip(counts) {
        if let (Estimate::About { solutions, standard_error, .. }, Count::Exactly(truth)) = (estimate, count) {
            scores.push((solutions - truth as f64) / standard_error);
        }
    }
    let mean = scores.iter().sum::<f64>() / scores.len() as f64;
    let spread = (scores.iter().map(|score| score * score).sum::<f64>() / scores.len() as f64).sqrt();
    assert!(scores.len() >= 15 && mean.abs() < 0.7 && (0.6..1.5).contains(&spread), "{scores:?}");
}

#[test]
fn the_empty_grid_is_estimated_and_small_counts_are_exact() {
    let estimate = || estimate_all(&Solver::new(), &[Grid::EMPTY, grid(M), grid(&padded("11"))], 100, 0);
    let estimates = on_threads(3, estimate);
    assert!((estimates[0].with_error().unwrap().0 / 6.671e21 - 1.0).abs() < 0.03, "{}", estimates[0]);
    assert_eq!([estimates[1].to_string(), estimates[2].to_string()], ["2 exact", "invalid"]);
    assert_eq!(on_threads(1, estimate), estimates);
}
