//! Rating and explaining.

use std::collections::HashMap;
use std::ops::Range;

use bitdoku::logic::{Explainer, Explanation, Rated, Rater, Rating, Ratings, Technique, mean_guesses};
use bitdoku::unstable::{depths_of_puzzles, explain_puzzles, rate_puzzles};
use bitdoku::{Cell, Digit, Grid, Status};
use numpy::PyArray1;
use pyo3::prelude::*;

use crate::errors::refusal;
use crate::pool::{BATCH, in_batches};
use crate::rows::{Array, FromRow, Input, Rows, Vector, array_of, by_kind};

/// The hardest puzzles take a good part of a second each, and Ctrl-C waits for a batch.
const SLOW_BATCH: usize = 32;

pub fn rating(value: f64) -> PyResult<Rating> {
    Rating::try_from(value).map_err(refusal)
}

/// What `rate` prints, the rating as a float, the technique, the status, and EP and ED as floats.
type Kind = (String, f64, Option<&'static str>, &'static str, f64, f64);

/// A bound must not pass for a rating.
fn as_float(rated: Rated) -> f64 {
    match rated {
        Rated::Beyond(_) => f64::INFINITY,
        _ => rated.rating().map_or(f64::NAN, f64::from),
    }
}

fn kind(ratings: Ratings) -> Kind {
    let rated = ratings.hardest;
    let technique = rated.technique().map(Technique::name);
    let [er, ep, ed] = [rated, ratings.first_placement, ratings.first_step].map(as_float);
    (rated.to_string(), er, technique, rated.status().name(), ep, ed)
}

fn rate_rows<P: FromRow>(rater: &Rater, rows: Rows, range: Range<usize>) -> Vec<Ratings> {
    rate_puzzles(rater, &rows.puzzles::<P>(range))
}

fn depths_of_rows<P: FromRow>(rater: &Rater, rows: Rows, range: Range<usize>) -> Vec<Result<u8, Status>> {
    depths_of_puzzles(rater, &rows.puzzles::<P>(range))
}

fn explain_rows<P: FromRow>(explainer: &Explainer, rows: Rows, range: Range<usize>) -> Vec<Explanation> {
    explain_puzzles(explainer, &rows.puzzles::<P>(range))
}

/// The distinct results, and the index of each puzzle's among them.
#[pyfunction]
pub fn rate(
    puzzles: Input<'_>,
    max_rating: Option<f64>,
    nested: bool,
    threads: usize,
) -> PyResult<(Vec<Kind>, Vector<'_, usize>)> {
    let rater = Rater::new().nested(nested);
    let rater = max_rating.map(rating).transpose()?.map_or(rater, |limit| rater.max_rating(limit));
    let py = puzzles.py();
    let puzzles = puzzles.rows()?;
    let rated = in_batches(py, threads, puzzles.len(), SLOW_BATCH, |range, stop| {
        by_kind!(puzzles, rate_rows(&rater.stop_when(stop), puzzles, range))
    })?;
    let mut kinds = Vec::new();
    let mut known = HashMap::new();
    let indexes = rated.into_iter().flatten().map(|ratings| {
        *known.entry(ratings).or_insert_with(|| {
            kinds.push(kind(ratings));
            kinds.len() - 1
        })
    });
    let indexes = PyArray1::from_iter(py, indexes);
    Ok((kinds, indexes))
}

/// Each puzzle's trial-and-error depth, or -1.
#[pyfunction]
pub fn depth(puzzles: Input<'_>, threads: usize) -> PyResult<Vector<'_, i16>> {
    let py = puzzles.py();
    let puzzles = puzzles.rows()?;
    let depths = in_batches(py, threads, puzzles.len(), SLOW_BATCH, |range, stop| {
        by_kind!(puzzles, depths_of_rows(&Rater::new().stop_when(stop), puzzles, range))
    })?;
    Ok(PyArray1::from_iter(py, depths.into_iter().flatten().map(|depth| depth.map_or(-1, i16::from))))
}

#[pyfunction]
pub fn guesses(puzzles: Input<'_>, threads: usize) -> PyResult<Vector<'_, f64>> {
    let py = puzzles.py();
    let puzzles = puzzles.rows()?;
    let means = in_batches(py, threads, puzzles.len(), SLOW_BATCH, |range, _| {
        puzzles.puzzles::<Grid>(range).iter().map(|puzzle| mean_guesses(puzzle).unwrap_or(f64::NAN)).collect::<Vec<_>>()
    })?;
    Ok(PyArray1::from_vec(py, means.concat()))
}

/// The most steps, whether to stop at a placement, whether to nest chains, and the original of a game in progress.
type Options = (usize, bool, bool, Option<[u8; 81]>);

fn explainer((most_steps, hint, nested, original): Options) -> PyResult<Explainer> {
    let explainer = Explainer::new().most_steps(most_steps).hint(hint).nested(nested);
    let Some(cells) = original else { return Ok(explainer) };
    let complain = |status| refusal(format_args!("original must have one solution, but is {status}"));
    explainer.original(&Grid::from_lossy(cells)).map_err(complain)
}

/// Each puzzle's explanation, as JSON.
#[pyfunction]
pub fn explain(puzzles: Input<'_>, options: Options, threads: usize) -> PyResult<Vec<String>> {
    let py = puzzles.py();
    let puzzles = puzzles.rows()?;
    let explainer = explainer(options)?;
    let batches = in_batches(py, threads, puzzles.len(), SLOW_BATCH, |range, stop| {
        by_kind!(puzzles, explain_rows(&explainer.stop_when(stop), puzzles, range))
            .iter()
            .map(serde_json::to_string)
            .collect::<Vec<_>>()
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
pub fn explain_flat(puzzles: Input<'_>, options: Options, threads: usize) -> PyResult<FlatArrays<'_>> {
    let py = puzzles.py();
    let puzzles = puzzles.rows()?;
    let explainer = explainer(options)?;
    let batches = in_batches(py, threads, puzzles.len(), SLOW_BATCH, |range, stop| {
        let mut flat = Flat::default();
        by_kind!(puzzles, explain_rows(&explainer.stop_when(stop), puzzles, range))
            .iter()
            .for_each(|explanation| flat.push(explanation));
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
    let py = puzzles.py();
    let puzzles = puzzles.rows()?;
    let masks =
        |grids: Vec<Grid>| grids.iter().flat_map(|grid| grid.legal_digits().unwrap_or([0; 81])).collect::<Vec<_>>();
    if puzzles.len() == 1 {
        return array_of(py, masks(puzzles.puzzles(0..1)), 81);
    }
    array_of(py, in_batches(py, threads, puzzles.len(), BATCH, |range, _| masks(puzzles.puzzles(range)))?.concat(), 81)
}
