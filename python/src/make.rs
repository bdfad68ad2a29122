//! Making puzzles.

use std::ops::Range;

use bitdoku::sized::{Size, Symbols};
use bitdoku::{Difficulty, Generator, Grid, Solver, Status};
use numpy::PyArray1;
use pyo3::prelude::*;
use rayon::prelude::*;

use crate::logic::rating;
use crate::pool::{BATCH, goes_on, in_batches, run};
use crate::rows::{Array, FromRow, INVALID, Input, Rows, Vector, array_of, by_kind, filled, push};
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
    filled(py, count, Size::CLASSIC, |puzzles| {
        run(py, threads, |stop| {
            let batches = puzzles.as_chunks_mut::<81>().0.par_chunks_mut(size).enumerate().with_max_len(1);
            batches.filter(|_| goes_on(stop)).for_each(|(index, rows)| {
                let start = (index * size) as u64;
                let made = generator.generate(start..start + rows.len() as u64);
                rows.iter_mut().zip(&made).for_each(|(cells, puzzle)| *cells = *puzzle.digits());
            });
        })
    })
}

/// Puzzles of another size than 9x9.
#[pyfunction]
pub fn generate_sized(
    py: Python<'_>,
    count: usize,
    series: Series,
    side: usize,
    clues: Option<(usize, usize)>,
    tries: u64,
    threads: usize,
) -> PyResult<Array<'_>> {
    let size: Size = choice("size", &side.to_string())?;
    let series = generator(&series)?.sized(Symbols::usual(size), clues.map(|(fewest, most)| fewest..=most));
    let series = series.map_err(refusal)?.tries(tries);
    let batches = in_batches(py, threads, count, 64, |range, stop| {
        series.generate(&Solver::new().stop_when(stop), range.start as u64..range.end as u64)
    })?;
    let mut digits = Vec::new();
    for batch in batches {
        batch.map_err(refusal)?.iter().for_each(|(puzzle, _)| digits.extend_from_slice(puzzle.digits()));
    }
    array_of(py, digits, size.cells())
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
            made.extend(puzzles.iter().flat_map(Grid::digits));
            if goes_on(stop) { Ok(()) } else { Err(None) }
        })
    })?;
    match ended {
        Err(Some::<bitdoku::Unmet>(unmet)) => Err(refusal(unmet)),
        _ => array_of(py, made, 81),
    }
}

/// The minimal puzzles, with invalid rows where there is none, and the status codes.
#[pyfunction]
pub fn minimize(puzzles: Input<'_>, seed: u64, threads: usize) -> PyResult<(Array<'_>, Vector<'_, u8>)> {
    let py = puzzles.py();
    let rows = puzzles.rows()?;
    let batches = in_batches(py, threads, rows.len(), BATCH, |range, stop| {
        by_kind!(rows, minimize_batch(&Solver::new().stop_when(stop), rows, range, seed))
    })?;
    let (digits, codes): (Vec<_>, Vec<_>) = batches.into_iter().unzip();
    Ok((array_of(py, digits.concat(), rows.size.cells())?, PyArray1::from_vec(py, codes.concat())))
}

fn minimize_batch<P: FromRow>(solver: &Solver, rows: Rows, range: Range<usize>, seed: u64) -> (Vec<u8>, Vec<u8>) {
    let mut digits = Vec::new();
    let mut codes = Vec::new();
    for result in P::minimize_all(solver, &rows.puzzles(range), seed) {
        push(&mut digits, rows.size, result.as_ref().ok(), INVALID);
        codes.push(result.err().unwrap_or(Status::Unique) as u8);
    }
    (digits, codes)
}
