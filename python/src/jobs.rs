//! The jobs that give a row for each puzzle.

use bitdoku::jobs::{
    CanonJob, CheckJob, CountJob, DepthJob, EstimateJob, MinimizeJob, RateJob, RatingStyle, ScoreJob, SolveJob,
};
use bitdoku::logic::{Rater, Rating};
use bitdoku::{Engine, Size, Solver, Status};
use pyo3::prelude::*;
use pyo3::types::PyString;

use crate::errors::{named, refusal};
use crate::rows::Input;
use crate::table::{Columns, tabulate, tabulate_with};

#[pyfunction]
pub fn solve<'py>(input: Input<'py>, engine: &str, first: bool, max_guesses: u64, threads: usize) -> Columns<'py> {
    let engine = named("engine", engine)?;
    let solver = Solver::new().engine(engine).first(first).max_guesses(max_guesses);
    let rows = input.rows()?;
    // Waking a thread takes longer than any engine but `slow` takes for a grid.
    let is_quick =
        rows.len() == 1 && rows.size == Size::CLASSIC && engine != Engine::Slow && rows.puzzles(0..1).is_plain();
    tabulate_with(&input, threads, 0, is_quick, &|stop| SolveJob { solver: solver.stop_when(stop), is_bare: false })
}

/// The solution and the status code of one string of 81 cells, with no array on the way.
#[pyfunction]
pub fn solve_string<'py>(text: &Bound<'py, PyString>, first: bool) -> PyResult<(Option<Bound<'py, PyString>>, u8)> {
    let Some(puzzle) = text.to_str().ok().and_then(|text| text.parse().ok()) else {
        return Ok((None, Status::Invalid as u8));
    };
    // As a slice, so that of several solutions it gets the one that it would get in a list.
    let outcome = Solver::new().first(first).solve_all(&[puzzle])[0];
    let solution = outcome.solution().map(|solution| PyString::from_bytes(text.py(), &solution.to_ascii()));
    Ok((solution.transpose()?, outcome.status() as u8))
}

#[pyfunction]
pub fn count<'py>(input: Input<'py>, limit: u64, engine: &str, threads: usize) -> Columns<'py> {
    let solver = Solver::new().engine(named("engine", engine)?);
    tabulate(&input, threads, &|stop| CountJob { solver: solver.stop_when(stop), limit, is_numeric: true })
}

#[pyfunction]
pub fn estimate(input: Input<'_>, limit: u64, seed: u64, threads: usize) -> Columns<'_> {
    tabulate(&input, threads, &|stop| EstimateJob { solver: Solver::new().stop_when(stop), limit, seed })
}

#[pyfunction]
pub fn canonical(input: Input<'_>, threads: usize) -> Columns<'_> {
    tabulate(&input, threads, &|_| CanonJob)
}

#[pyfunction]
pub fn minimize(input: Input<'_>, seed: u64, threads: usize) -> Columns<'_> {
    tabulate(&input, threads, &|stop| MinimizeJob { solver: Solver::new().stop_when(stop), seed })
}

#[pyfunction]
pub fn check(input: Input<'_>, minimal: bool, threads: usize) -> Columns<'_> {
    tabulate(&input, threads, &|stop| CheckJob { solver: Solver::new().stop_when(stop), minimal })
}

#[pyfunction]
pub fn score(input: Input<'_>, threads: usize) -> Columns<'_> {
    tabulate(&input, threads, &|stop| ScoreJob { solver: Solver::new().stop_when(stop) })
}

#[pyfunction]
pub fn rate(input: Input<'_>, max_rating: Option<f64>, nested: bool, has_guesses: bool, threads: usize) -> Columns<'_> {
    let mut rater = Rater::new().nested(nested);
    if let Some(limit) = max_rating {
        rater = rater.max_rating(Rating::try_from(limit).map_err(refusal)?);
    }
    tabulate(&input, threads, &|stop| RateJob { rater: rater.stop_when(stop), style: RatingStyle::Full, has_guesses })
}

#[pyfunction]
pub fn depth(input: Input<'_>, threads: usize) -> Columns<'_> {
    tabulate(&input, threads, &|stop| DepthJob { rater: Rater::new().stop_when(stop), has_guesses: false })
}
