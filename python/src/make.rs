//! Making puzzles.

use bitdoku::{Difficulty, Generator, Grid, Status, minimize_all};
use numpy::PyArray1;
use pyo3::prelude::*;
use rayon::prelude::*;

use crate::logic::rating;
use crate::pool::{BATCH, goes_on, in_batches, run};
use crate::rows::{Array, Input, Vector, array_of, filled, grids, row, rows};
use crate::{choice, refusal};

/// A seed, a difficulty and a symmetry.
type Series = (u64, String, String);

fn generator((seed, difficulty, symmetry): &Series) -> PyResult<Generator> {
    Ok(Generator::new(*seed).difficulty(choice("difficulty", difficulty)?).symmetry(choice("symmetry", symmetry)?))
}

#[pyfunction]
pub fn generate(py: Python<'_>, count: usize, series: Series, threads: usize) -> PyResult<Array<'_>> {
    let generator = generator(&series)?;
    let size = if series.1 == Difficulty::Extreme.name() { 1 } else { BATCH };
    filled(py, count, |puzzles| {
        run(py, threads, |stop| {
            let batches = puzzles.par_chunks_mut(size).enumerate().with_max_len(1);
            batches.filter(|_| goes_on(stop)).for_each(|(index, rows)| {
                let start = (index * size) as u64;
                let made = generator.generate(start..start + rows.len() as u64);
                rows.iter_mut().zip(&made).for_each(|(cells, puzzle)| *cells = *puzzle.digits());
            });
        })
    })
}

/// Puzzles made to order. Each range has both its ends.
#[pyfunction]
pub fn select(
    py: Python<'_>,
    count: u64,
    series: Series,
    clues: Option<(usize, usize)>,
    ratings: Option<(f64, f64)>,
    tries: u64,
    threads: usize,
) -> PyResult<Array<'_>> {
    let ratings = match ratings {
        Some((lowest, highest)) => Some(rating(lowest)?..=rating(highest)?),
        None => None,
    };
    let selection = generator(&series)?.select(clues.map(|(fewest, most)| fewest..=most), ratings).map_err(refusal)?;
    let mut made = Vec::new();
    // The error is `None` after Ctrl-C, which `run` reports.
    let ended = run(py, threads, |stop| {
        selection.tries(tries).stream(count, |puzzles, _| {
            made.extend(puzzles.iter().map(Grid::digits));
            if goes_on(stop) { Ok(()) } else { Err(None) }
        })
    })?;
    match ended {
        Err(Some::<bitdoku::Unmet>(unmet)) => Err(refusal(unmet)),
        _ => array_of(py, made),
    }
}

/// The minimal puzzles, with invalid rows where there is none, and the status codes.
#[pyfunction]
pub fn minimize(puzzles: Input<'_>, seed: u64, threads: usize) -> PyResult<(Array<'_>, Vector<'_, u8>)> {
    let (py, puzzles) = (puzzles.py(), rows(&puzzles)?);
    let results =
        in_batches(py, threads, puzzles.len(), BATCH, |range, _| minimize_all(&grids(&puzzles[range]), seed))?;
    let results = results.concat();
    let codes = results.iter().map(|result| result.err().unwrap_or(Status::Unique) as u8);
    let minimal = results.iter().map(|result| row(result.as_ref().ok())).collect();
    Ok((array_of(py, minimal)?, PyArray1::from_iter(py, codes)))
}
