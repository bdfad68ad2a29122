//! Rating and explaining.

use std::collections::HashMap;
use std::ops::Range;

use bitdoku::logic::{Explanation, Rated, Rater, Rating, Technique, mean_guesses};
use bitdoku::unstable::{explain_puzzles, rate_puzzles};
use bitdoku::{Cell, Digit, Grid};
use numpy::PyArray1;
use pyo3::prelude::*;

use crate::pool::{BATCH, in_batches};
use crate::refusal;
use crate::rows::{Array, FromRow, Input, Rows, Vector, array_of, by_kind};

/// The hardest puzzles take a good part of a second each, and Ctrl-C waits for a batch.
const SLOW_BATCH: usize = 32;

pub fn rating(value: f64) -> PyResult<Rating> {
    Rating::try_from(value).map_err(refusal)
}

/// What `rate` prints, the rating as a float, the technique and the status.
type Kind = (String, f64, Option<&'static str>, &'static str);

/// A caller's limit must not pass for a rating.
fn as_float(rated: Rated) -> f64 {
    match rated {
        Rated::Beyond(bound) if bound != Rating::NESTED => f64::INFINITY,
        _ => rated.rating().map_or(f64::NAN, f64::from),
    }
}

fn rate_rows<P: FromRow>(rater: &Rater, rows: Rows, range: Range<usize>) -> Vec<Rated> {
    rate_puzzles(rater, &rows.puzzles::<P>(range))
}

fn explain_rows<P: FromRow>(rows: Rows, range: Range<usize>, steps: usize) -> Vec<Explanation> {
    explain_puzzles(&rows.puzzles::<P>(range), steps)
}

/// The distinct results, and the index of each puzzle's among them.
#[pyfunction]
pub fn rate(puzzles: Input<'_>, max_rating: Option<f64>, threads: usize) -> PyResult<(Vec<Kind>, Vector<'_, usize>)> {
    let rater = max_rating.map(rating).transpose()?.map_or(Rater::new(), |limit| Rater::new().max_rating(limit));
    let (py, puzzles) = (puzzles.py(), puzzles.rows()?);
    let rated = in_batches(py, threads, puzzles.len(), SLOW_BATCH, |range, _| {
        by_kind!(puzzles, rate_rows(&rater, puzzles, range))
    })?;
    let (mut kinds, mut known) = (Vec::new(), HashMap::new());
    let indexes = rated.into_iter().flatten().map(|rated| {
        *known.entry(rated).or_insert_with(|| {
            kinds.push((
                rated.to_string(),
                as_float(rated),
                rated.technique().map(Technique::name),
                rated.status().name(),
            ));
            kinds.len() - 1
        })
    });
    let indexes = PyArray1::from_iter(py, indexes);
    Ok((kinds, indexes))
}

#[pyfunction]
pub fn guesses(puzzles: Input<'_>, threads: usize) -> PyResult<Vector<'_, f64>> {
    let (py, puzzles) = (puzzles.py(), puzzles.rows()?);
    let means = in_batches(py, threads, puzzles.len(), SLOW_BATCH, |range, _| {
        puzzles.puzzles::<Grid>(range).iter().map(|puzzle| mean_guesses(puzzle).unwrap_or(f64::NAN)).collect::<Vec<_>>()
    })?;
    Ok(PyArray1::from_vec(py, means.concat()))
}

/// Each puzzle's explanation, as JSON.
#[pyfunction]
pub fn explain(puzzles: Input<'_>, steps: usize, threads: usize) -> PyResult<Vec<String>> {
    let (py, puzzles) = (puzzles.py(), puzzles.rows()?);
    let batches = in_batches(py, threads, puzzles.len(), SLOW_BATCH, |range, _| {
        by_kind!(puzzles, explain_rows(puzzles, range, steps)).iter().map(serde_json::to_string).collect::<Vec<_>>()
    })?;
    batches.into_iter().flatten().map(|text| text.map_err(refusal)).collect()
}

/// The paths of some puzzles, end to end.
#[derive(Default)]
struct Flat {
    /// Each path's ending and length.
    paths: Vec<(&'static str, usize)>,
    /// Each step's technique, rating in tenths, placement or zeros, and number of removals.
    steps: Vec<[u8; 6]>,
    removals: Vec<[u8; 3]>,
}

fn candidate((cell, digit): (Cell, Digit)) -> [u8; 3] {
    [cell.row() as u8 + 1, cell.column() as u8 + 1, digit.get()]
}

impl Flat {
    fn push(&mut self, explanation: &Explanation) {
        self.paths.push((explanation.ending.name(), explanation.steps.len()));
        for step in &explanation.steps {
            let [row, column, digit] = step.place.map_or([0; 3], candidate);
            self.steps.push([step.technique as u8, step.rating.tenths(), row, column, digit, step.remove.len() as u8]);
            self.removals.extend(step.remove.iter().copied().map(candidate));
        }
    }
}

type FlatArrays<'py> = (Vec<(&'static str, usize)>, Array<'py>, Array<'py>);

/// The fields of [`Flat`].
#[pyfunction]
pub fn explain_flat(puzzles: Input<'_>, steps: usize, threads: usize) -> PyResult<FlatArrays<'_>> {
    let (py, puzzles) = (puzzles.py(), puzzles.rows()?);
    let batches = in_batches(py, threads, puzzles.len(), SLOW_BATCH, |range, _| {
        let mut flat = Flat::default();
        by_kind!(puzzles, explain_rows(puzzles, range, steps)).iter().for_each(|explanation| flat.push(explanation));
        flat
    })?;
    let mut all = Flat::default();
    for batch in batches {
        all.paths.extend(batch.paths);
        all.steps.extend(batch.steps);
        all.removals.extend(batch.removals);
    }
    Ok((all.paths, array_of(py, all.steps.into_flattened(), 6)?, array_of(py, all.removals.into_flattened(), 3)?))
}

/// Each cell's legal digits as bits, or none at all for an invalid puzzle.
#[pyfunction]
pub fn candidates(puzzles: Input<'_>, threads: usize) -> PyResult<Array<'_, u16>> {
    let (py, puzzles) = (puzzles.py(), puzzles.rows()?);
    let masks =
        |grids: Vec<Grid>| grids.iter().flat_map(|grid| grid.legal_digits().unwrap_or([0; 81])).collect::<Vec<_>>();
    if puzzles.len() == 1 {
        return array_of(py, masks(puzzles.puzzles(0..1)), 81);
    }
    array_of(py, in_batches(py, threads, puzzles.len(), BATCH, |range, _| masks(puzzles.puzzles(range)))?.concat(), 81)
}
