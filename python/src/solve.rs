//! Solving, counting and listing.

use bitdoku::{Count, Grid, Outcome, Solver, Status};
use numpy::PyArray1;
use pyo3::prelude::*;
use pyo3::types::PyString;
use rayon::prelude::*;

use crate::choice;
use crate::pool::{BATCH, goes_on, in_batches, run};
use crate::rows::{Array, Input, Vector, array_of, filled, grids, rows};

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
    let (py, puzzles) = (puzzles.py(), rows(&puzzles)?);
    let mut codes = vec![0; puzzles.len()];
    let store = |outcomes: &[Outcome], solutions: &mut [[u8; 81]], codes: &mut [u8]| {
        for (index, outcome) in outcomes.iter().enumerate() {
            solutions[index] = *outcome.solution().unwrap_or(&Grid::EMPTY).digits();
            codes[index] = outcome.status() as u8;
        }
    };
    let solutions = filled(py, puzzles.len(), |solutions| {
        // Waking a thread takes longer than any engine but `slow` takes for a puzzle.
        if puzzles.len() == 1 && engine != bitdoku::Engine::Slow {
            store(&[solver.solve(&grids(puzzles)[0])], solutions, &mut codes);
            return Ok(());
        }
        run(py, threads, |stop| {
            let batches = (puzzles.par_chunks(BATCH), solutions.par_chunks_mut(BATCH), codes.par_chunks_mut(BATCH));
            batches.into_par_iter().with_max_len(1).filter(|_| goes_on(stop)).for_each(
                |(puzzles, solutions, codes)| {
                    store(&solver.stop_when(stop).solve_all(&grids(puzzles)), solutions, codes);
                },
            );
        })
    })?;
    Ok((solutions, PyArray1::from_vec(py, codes)))
}

/// The same for one string, with no array on the way.
#[pyfunction]
pub fn solve_string<'py>(text: &Bound<'py, PyString>, first: bool) -> PyResult<(Option<Bound<'py, PyString>>, u8)> {
    let Some(puzzle) = text.to_str().ok().and_then(|text| text.parse().ok()) else {
        return Ok((None, Status::Invalid as u8));
    };
    let outcome = Solver::new().first(first).solve(&puzzle);
    let solution = outcome.solution().map(|solution| PyString::from_bytes(text.py(), &solution.to_ascii()));
    Ok((solution.transpose()?, outcome.status() as u8))
}

fn number(count: Count) -> i64 {
    match count {
        Count::Exactly(count) | Count::AtLeast(count) => count as i64,
        Count::Invalid(_) | Count::GaveUp => -1,
    }
}

/// The counts, with -1 for an invalid puzzle.
#[pyfunction]
pub fn count<'py>(puzzles: Input<'py>, limit: u64, engine: &str, threads: usize) -> PyResult<Vector<'py, i64>> {
    let solver = Solver::new().engine(choice("engine", engine)?);
    let (py, puzzles) = (puzzles.py(), rows(&puzzles)?);
    let counts = in_batches(py, threads, puzzles.len(), BATCH, |range, stop| {
        solver.stop_when(stop).count_all(&grids(&puzzles[range]), limit)
    })?;
    Ok(PyArray1::from_iter(py, counts.into_iter().flatten().map(number)))
}

/// All the solutions, each puzzle's count, and whether its list was cut.
#[pyfunction]
pub fn enumerate(
    puzzles: Input<'_>,
    limit: u64,
    threads: usize,
) -> PyResult<(Array<'_>, Vector<'_, i64>, Vector<'_, bool>)> {
    let (py, puzzles) = (puzzles.py(), grids(rows(&puzzles)?));
    let (mut solutions, mut totals) = (Vec::new(), Vec::new());
    run(py, threads, |stop| {
        for listing in bitdoku::enumerate(&puzzles, limit).take_while(|_| goes_on(stop)).flatten() {
            solutions.extend(listing.solutions.iter().map(Grid::digits));
            totals.extend(listing.total);
        }
    })?;
    let are_cut = PyArray1::from_iter(py, totals.iter().map(|total| matches!(total, Count::AtLeast(_))));
    Ok((array_of(py, solutions)?, PyArray1::from_iter(py, totals.into_iter().map(number)), are_cut))
}
