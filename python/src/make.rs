//! Making puzzles.

use std::ops::Range;

use bitdoku::sized::{Size, Symbols};
use bitdoku::{Difficulty, Generator, Grid, Neighborhood, Solver, Status};
use numpy::PyArray1;
use pyo3::prelude::*;
use rayon::prelude::*;

use crate::errors::{choice, refusal};
use crate::logic::rating;
use crate::pool::{BATCH, goes_on, in_batches, run};
use crate::rows::{Array, FromRow, INVALID, Input, Rows, Vector, array_of, by_kind, filled, push};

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

/// What the puzzles of `select` must have. Each range has both its ends.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Wanted {
    clues: Option<(usize, usize)>,
    ratings: Option<(f64, f64)>,
    technique: Option<String>,
    pattern: Option<String>,
}

/// Puzzles made to order.
#[pyfunction]
pub fn select(
    py: Python<'_>,
    count: u64,
    series: Series,
    wanted: Wanted,
    tries: u64,
    threads: usize,
) -> PyResult<Array<'_>> {
    let Wanted { clues, ratings, technique, pattern } = wanted;
    let ratings = match ratings {
        Some((lowest, highest)) => Some(rating(lowest)?..=rating(highest)?),
        None => None,
    };
    let clues = clues.map(|(fewest, most)| fewest..=most);
    let selection = match pattern {
        Some(cells) => generator(&series)?.select_on(choice("pattern", &cells)?, clues, ratings),
        None => generator(&series)?.select(clues, ratings),
    };
    let mut selection = selection.map_err(refusal)?;
    if let Some(name) = technique {
        selection = selection.technique(choice("technique", &name)?).map_err(refusal)?;
    }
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

/// Roughly how many seconds one thread takes for the neighbours of the slowest puzzle.
#[pyfunction]
pub fn neighbors_cost(puzzles: Input<'_>, remove: usize, add: usize) -> PyResult<f64> {
    let rows = puzzles.rows()?;
    let neighborhood = Neighborhood::new(remove, add);
    Ok(rows.puzzles::<Grid>(0..rows.len()).iter().map(|puzzle| neighborhood.rough_seconds(puzzle)).fold(0.0, f64::max))
}

/// The neighbours of all puzzles, end to end, and how many each has, with -1 for an invalid puzzle.
#[pyfunction]
pub fn neighbors(
    puzzles: Input<'_>,
    remove: usize,
    add: usize,
    threads: usize,
) -> PyResult<(Array<'_>, Vector<'_, i64>)> {
    let py = puzzles.py();
    let rows = puzzles.rows()?;
    let grids: Vec<Grid> = rows.puzzles(0..rows.len());
    let mut counts: Vec<i64> = grids.iter().map(|grid| if grid.first_clash().is_some() { -1 } else { 0 }).collect();
    let mut digits = Vec::new();
    run(py, threads, |stop| {
        // The only error is Ctrl-C, which `run` reports.
        _ = Neighborhood::new(remove, add).stream(&grids, |index, found| {
            counts[index] += found.len() as i64;
            digits.extend(found.iter().flat_map(Grid::digits));
            if goes_on(stop) { Ok(()) } else { Err(()) }
        });
    })?;
    Ok((array_of(py, digits, 81)?, PyArray1::from_vec(py, counts)))
}

/// The printable page, and the status codes.
#[pyfunction]
pub fn sheet(puzzles: Input<'_>, threads: usize) -> PyResult<(String, Vector<'_, u8>)> {
    let py = puzzles.py();
    let rows = puzzles.rows()?;
    let sheet = run(py, threads, |_| bitdoku::sheet(&rows.puzzles(0..rows.len())))?;
    Ok((sheet.html, PyArray1::from_iter(py, sheet.statuses.into_iter().map(|status| status as u8))))
}
