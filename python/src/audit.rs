//! The audits that look at a whole dataset.

use bitdoku::Solver;
use bitdoku::audit::{Classifier, Deduplicator, Fate, Measure, Sameness, Splitter, compare_groups, survey};
use bitdoku::dataset::offset_of_rows;
use bitdoku::logic::Rater;
use numpy::{PyArray1, PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::prelude::*;

use crate::errors::{choice, refusal};
use crate::pool::{NEVER_RAISED, goes_on, in_batches, ranges, run};
use crate::rows::{Input, Vector};

/// Which puzzles to keep, and the rows that have no class, among them and among those `against` them.
#[pyfunction]
pub fn dedupe<'py>(
    input: Input<'py>,
    against: Option<Input<'py>>,
    by_solution: bool,
    exact: bool,
    threads: usize,
) -> PyResult<(Vector<'py, bool>, Vec<usize>, Vec<usize>)> {
    let sameness = if exact { Sameness::Exact } else { Sameness::Symmetry };
    let classifier = |stop| Classifier { sameness, by_solution, solver: Solver::new().stop_when(stop) };
    let needs = classifier(&NEVER_RAISED).needs();
    let rows = input.rows()?;
    needs.check(rows.size).map_err(|error| refusal(format_args!("{error}; pass exact=True")))?;
    let training = against.as_ref().map(Input::rows).transpose()?;
    let mut fates = Vec::new();
    let mut ignored = Vec::new();
    run(input.py(), threads, |stop| {
        let mut deduplicator = Deduplicator::with(classifier(stop));
        if let Some(training) = training {
            for range in ranges(training.len(), 8 * needs.batch_size).take_while(|_| goes_on(stop)) {
                let classes = classifier(stop).classify(&training.records(range.clone()));
                deduplicator.exclude(&classes, 0, range.start as u64..);
                ignored.extend(classes.tally.messages.iter().map(|(row, _)| range.start + row));
            }
            deduplicator.end_training_set().map_err(refusal)?;
        }
        for range in ranges(rows.len(), 8 * needs.batch_size).take_while(|_| goes_on(stop)) {
            fates.extend(deduplicator.admit(deduplicator.sift(&rows.records(range))).0);
        }
        PyResult::Ok(())
    })??;
    let invalid = (0..fates.len()).filter(|&index| fates[index] == Fate::Invalid).collect();
    Ok((PyArray1::from_iter(input.py(), fates.into_iter().map(Fate::is_kept)), invalid, ignored))
}

/// A row, and what is wrong with it.
type RowMessage = (usize, String);

/// The code of each row's part, or -1, and why rows were left out. `sizes` are those of the test and validation sets.
#[pyfunction]
pub fn split<'py>(
    input: Input<'py>,
    sizes: [String; 2],
    strata: Vec<String>,
    seed: u64,
    threads: usize,
) -> PyResult<(Vector<'py, i8>, Vec<RowMessage>)> {
    let (test, validation) = (choice("test", &sizes[0])?, choice("validation", &sizes[1])?);
    let rows = input.rows()?;
    let batch_size = Splitter::NEEDS.batch_size;
    let surveys = in_batches(input.py(), threads, rows.len(), batch_size, |range, stop| {
        survey(&Solver::new().stop_when(stop), &rows.records(range))
    })?;
    let mut messages = Vec::new();
    let split = input.py().detach(|| {
        let mut splitter = Splitter::default();
        for (range, survey) in ranges(rows.len(), batch_size).zip(surveys) {
            let tally = splitter.add(survey, strata.get(range.clone()).unwrap_or_default())?;
            messages.extend(tally.messages.into_iter().map(|(row, cause)| (range.start + row, cause)));
        }
        splitter.split(test, validation, seed)
    });
    let codes = split.map_err(refusal)?.parts.into_iter().map(|part| part.map_or(-1, |part| part as i8));
    Ok((PyArray1::from_iter(input.py(), codes), messages))
}

/// The group of each puzzle, by a [`Measure`].
#[pyfunction]
pub fn groups(input: Input<'_>, measure: &str, threads: usize) -> PyResult<Vec<String>> {
    let measure: Measure = measure.parse().map_err(|_| {
        refusal(format_args!("groups are \"rating\", \"clues\" or a value for each puzzle, not {measure:?}"))
    })?;
    let rows = input.rows_for(measure.needs())?;
    let groups = in_batches(input.py(), threads, rows.len(), measure.needs().batch_size, |range, stop| {
        measure.of(&rows.puzzles(range), Rater::new().stop_when(stop))
    })?;
    Ok(groups.concat())
}

/// The names of some groups, in the order in which the program lists them.
#[pyfunction]
pub fn in_order(mut names: Vec<String>) -> Vec<String> {
    names.sort_by(|one, other| compare_groups(one, other));
    names
}

/// What must be subtracted from some grids, if they look shifted.
#[pyfunction]
pub fn offset(grids: PyReadonlyArray2<'_, u8>) -> PyResult<Option<i64>> {
    Ok(offset_of_rows(grids.as_slice()?.chunks(grids.shape()[1].max(1))))
}
