//! Solving, counting and listing.

use bitdoku::{Count, Engine, Grid, Solver, Status};
use numpy::PyArray1;
use pyo3::prelude::*;
use pyo3::types::PyString;
use rayon::prelude::*;

use crate::errors::choice;
use crate::pool::{BATCH, goes_on, in_batches, run};
use crate::rows::{Array, FromRow, Input, Rows, Vector, array_of, by_kind, filled, write};

/// The solutions, with zeros where there is none, and the status codes.
#[pyfunction]
pub fn solve<'py>(
    puzzles: Input<'py>,
    engine: &str,
    first: bool,
    max_guesses: Option<u64>,
    threads: usize,
) -> PyResult<(Array<'py>, Vector<'py, u8>)> {
    let engine = choice("engine", engine)?;
    let solver = Solver::new().engine(engine).first(first).max_guesses(max_guesses.unwrap_or(u64::MAX));
    let py = puzzles.py();
    let rows = puzzles.rows()?;
    let mut codes = vec![0; rows.len()];
    let solutions = filled(py, rows.len(), rows.size, |solutions| {
        // Waking a thread takes longer than any engine but `slow` takes for a grid.
        if rows.len() == 1 && rows.are_grids() && engine != Engine::Slow {
            solve_batch::<Grid>(&solver, rows, 0, solutions, &mut codes);
            return Ok(());
        }
        run(py, threads, |stop| {
            let batches = solutions.par_chunks_mut(BATCH * rows.size.cells()).zip(codes.par_chunks_mut(BATCH));
            batches.enumerate().with_max_len(1).filter(|_| goes_on(stop)).for_each(|(batch, (solutions, codes))| {
                by_kind!(rows, solve_batch(&solver.stop_when(stop), rows, batch * BATCH, solutions, codes));
            });
        })
    })?;
    Ok((solutions, PyArray1::from_vec(py, codes)))
}

/// Solves as many rows from `start` as there are `codes`.
fn solve_batch<P: FromRow>(solver: &Solver, rows: Rows, start: usize, solutions: &mut [u8], codes: &mut [u8]) {
    let outcomes = P::solve_all(solver, &rows.puzzles(start..start + codes.len()));
    for ((outcome, row), code) in outcomes.iter().zip(solutions.chunks_exact_mut(rows.size.cells())).zip(codes) {
        write(row, P::solution(outcome), 0);
        *code = P::status(outcome) as u8;
    }
}

/// The same for one string of 81 cells, with no array on the way.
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

fn number<P: FromRow>(puzzle: &P, count: Count) -> i64 {
    match count {
        Count::Exactly(found) | Count::AtLeast(found) if puzzle.status_of_count(count) != Status::Invalid => {
            found as i64
        }
        _ => -1,
    }
}

/// The counts, with -1 for an invalid puzzle.
#[pyfunction]
pub fn count<'py>(puzzles: Input<'py>, limit: u64, engine: &str, threads: usize) -> PyResult<Vector<'py, i64>> {
    fn numbers<P: FromRow>(solver: &Solver, rows: Rows, range: std::ops::Range<usize>, limit: u64) -> Vec<i64> {
        let puzzles = rows.puzzles::<P>(range);
        puzzles.iter().zip(P::count_all(solver, &puzzles, limit)).map(|(puzzle, count)| number(puzzle, count)).collect()
    }
    let solver = Solver::new().engine(choice("engine", engine)?);
    let rows = puzzles.rows()?;
    let counts = in_batches(puzzles.py(), threads, rows.len(), BATCH, |range, stop| {
        by_kind!(rows, numbers(&solver.stop_when(stop), rows, range, limit))
    })?;
    Ok(PyArray1::from_vec(puzzles.py(), counts.concat()))
}

/// Each puzzle's number of solutions and its standard error, or NaN twice, and whether it was counted.
#[pyfunction]
pub fn estimate(puzzles: Input<'_>, limit: u64, seed: u64, threads: usize) -> PyResult<Vec<(f64, f64, bool)>> {
    let rows = puzzles.rows()?;
    let batches = in_batches(puzzles.py(), threads, rows.len(), BATCH, |range, stop| {
        bitdoku::estimate_all(&Solver::new().stop_when(stop), &rows.puzzles(range), limit, seed)
    })?;
    let numbers = |estimate: bitdoku::Estimate| {
        let (solutions, error) = estimate.with_error().unwrap_or((f64::NAN, f64::NAN));
        (solutions, error, matches!(estimate, bitdoku::Estimate::Counted(Count::Exactly(_))))
    };
    Ok(batches.into_iter().flatten().map(numbers).collect())
}

/// The solutions of some puzzles, end to end.
#[derive(Default)]
struct Lists {
    digits: Vec<u8>,
    counts: Vec<i64>,
    are_cut: Vec<bool>,
}

/// The fields of [`Lists`].
#[pyfunction]
pub fn enumerate(
    puzzles: Input<'_>,
    limit: u64,
    threads: usize,
) -> PyResult<(Array<'_>, Vector<'_, i64>, Vector<'_, bool>)> {
    let py = puzzles.py();
    let rows = puzzles.rows()?;
    let lists = run(py, threads, |stop| by_kind!(rows, list(&Solver::new().stop_when(stop), rows, limit)))?;
    let solutions = array_of(py, lists.digits, rows.size.cells())?;
    Ok((solutions, PyArray1::from_vec(py, lists.counts), PyArray1::from_vec(py, lists.are_cut)))
}

fn list<P: FromRow>(solver: &Solver, rows: Rows, limit: u64) -> Lists {
    let puzzles = rows.puzzles::<P>(0..rows.len());
    let mut lists = Lists::default();
    let Ok(()) = P::enumerate::<std::convert::Infallible>(solver, &puzzles, limit, |wave| {
        for listing in wave {
            listing.solutions.iter().for_each(|solution| lists.digits.extend_from_slice(solution.digits()));
            lists.counts.extend(listing.total.map(|total| number(&puzzles[listing.index], total)));
            lists.are_cut.extend(listing.total.map(|total| matches!(total, Count::AtLeast(_))));
        }
        Ok(())
    });
    lists
}
