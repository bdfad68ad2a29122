//! Explaining.

use bitdoku::jobs::{ExplainJob, Job, Needs, Sizes};
use bitdoku::logic::{Explainer, Explanation};
use bitdoku::{Cell, Digit, Grid};
use pyo3::prelude::*;

use crate::errors::refusal;
use crate::pool::in_batches;
use crate::rows::{Array, Input, array_of};
use crate::table::{Columns, tabulate};

/// The most steps, whether to stop at a placement, whether to nest chains, and the original of a game in progress.
type Options = (usize, bool, bool, Option<[u8; 81]>);

fn explainer((most_steps, hint, nested, original): Options) -> PyResult<Explainer> {
    let explainer = Explainer::new().most_steps(most_steps).hint(hint).nested(nested);
    let Some(cells) = original else { return Ok(explainer) };
    let complain = |status| refusal(format_args!("original must have one solution, but is {status}"));
    explainer.original(&Grid::try_from(cells).map_err(refusal)?).map_err(complain)
}

#[pyfunction]
pub fn explain(input: Input<'_>, options: Options, is_brief: bool, threads: usize) -> Columns<'_> {
    let explainer = explainer(options)?;
    tabulate(&input, threads, &|stop| ExplainJob { explainer: explainer.stop_when(stop), is_brief })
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
pub fn explain_flat(input: Input<'_>, options: Options, threads: usize) -> PyResult<FlatArrays<'_>> {
    let py = input.py();
    let explainer = explainer(options)?;
    let needs = ExplainJob { explainer, is_brief: true }.needs();
    let rows = input.rows_for(needs)?;
    let batches = in_batches(py, threads, rows.len(), needs.batch_size, |range, stop| {
        let mut flat = Flat::default();
        explainer
            .stop_when(stop)
            .explain_column(&rows.puzzles(range))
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
pub fn candidates(input: Input<'_>, threads: usize) -> PyResult<Array<'_, u16>> {
    let needs = Needs::new("candidates", Sizes::Classic);
    let rows = input.rows_for(needs)?;
    let masks = |range| {
        Vec::from_iter(
            rows.puzzles(range)
                .rows()
                .map(|row| row.ok().and_then(|puzzle| puzzle.grid()?.legal_digits().ok()).unwrap_or([0; 81])),
        )
    };
    let masks = if rows.len() == 1 {
        masks(0..1)
    } else {
        in_batches(input.py(), threads, rows.len(), needs.batch_size, |range, _| masks(range))?.concat()
    };
    array_of(input.py(), masks.into_flattened(), 81)
}
