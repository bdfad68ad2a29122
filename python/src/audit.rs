//! Checking, deduplicating and scoring. An array of labels may have no rows.

use bitdoku::audit::{Deduplicator, Fate, Finding, Mark, Sameness};
use bitdoku::dataset::answer_in;
use bitdoku::unstable::{check_records, offset_of, score_records, usual_offset};
use bitdoku::{Grid, Status};
use numpy::PyArray1;
use pyo3::prelude::*;
use pyo3::types::PyList;

use crate::Complaint;
use crate::pool::{BATCH, goes_on, in_batches, ranges, run};
use crate::rows::{Array, INVALID, Input, Vector, array_of, grids, labels_in, records, row, rows, string_or_null};

/// For each puzzle its status code, and whether its label is wrong and whether it has a spare clue.
#[pyfunction]
pub fn check<'py>(
    puzzles: Input<'py>,
    labels: Input<'py>,
    minimal: bool,
    threads: usize,
) -> PyResult<(Array<'py>, Vec<Complaint>)> {
    let (py, puzzles, labels) = (puzzles.py(), rows(&puzzles)?, rows(&labels)?);
    let batches = in_batches(py, threads, puzzles.len(), BATCH, |range, _| {
        (range.start, check_records(&records(puzzles, labels, range).all(), minimal).1)
    })?;
    let (mut verdicts, mut complaints) = (vec![[Status::Unique as u8, 0, 0]; puzzles.len()], Vec::new());
    for (start, findings) in batches {
        for (index, finding) in findings {
            let [status, is_label_wrong, has_spare_clue] = &mut verdicts[start + index];
            match finding {
                Finding::Multiple => *status = Status::Multiple as u8,
                Finding::Unsolvable => *status = Status::Unsolvable as u8,
                Finding::WrongLabel(_) | Finding::DamagedLabel(_) => *is_label_wrong = 1,
                Finding::SpareClue(_) => *has_spare_clue = 1,
                _ => *status = Status::Invalid as u8,
            }
            complaints.push((start + index, finding.to_string()));
        }
    }
    Ok((array_of(py, verdicts)?, complaints))
}

/// Which puzzles to keep, and the indexes of those that have no class, among them and among those `against` them.
#[pyfunction]
pub fn dedupe<'py>(
    own: (Input<'py>, Input<'py>),
    against: (Input<'py>, Input<'py>),
    by_solution: bool,
    exact: bool,
    threads: usize,
) -> PyResult<(Vector<'py, bool>, Vec<usize>, Vec<usize>)> {
    let sameness = if exact { Sameness::Exact } else { Sameness::Symmetry };
    let mut deduplicator = if by_solution { Deduplicator::by_solution(sameness) } else { Deduplicator::new(sameness) };
    let (py, puzzles, labels) = (own.0.py(), rows(&own.0)?, rows(&own.1)?);
    let (others, other_labels) = (rows(&against.0)?, rows(&against.1)?);
    let (mut fates, mut ignored) = (Vec::new(), Vec::new());
    run(py, threads, |stop| {
        // Each exclusion sorts all before it, so they are few.
        for range in ranges(others.len(), 64 * BATCH).take_while(|_| goes_on(stop)) {
            let invalid = deduplicator.exclude_all(&grids(&others[range.clone()]), &labels_in(other_labels, &range));
            ignored.extend(invalid.into_iter().map(|index| range.start + index));
        }
        for range in ranges(puzzles.len(), 8 * BATCH).take_while(|_| goes_on(stop)) {
            fates.extend(deduplicator.dedupe_all(&grids(&puzzles[range.clone()]), &labels_in(labels, &range)));
        }
    })?;
    let invalid = (0..fates.len()).filter(|&index| fates[index] == Fate::Invalid).collect();
    Ok((PyArray1::from_iter(py, fates.into_iter().map(Fate::is_kept)), invalid, ignored))
}

/// A row for each text: its answer, or an invalid row. Each of `puzzles` has the same number of texts.
#[pyfunction]
pub fn predictions_in<'py>(
    texts: &Bound<'py, PyList>,
    puzzles: Input<'py>,
    tag: Option<&str>,
    threads: usize,
) -> PyResult<Array<'py>> {
    let mut strings = Vec::with_capacity(texts.len());
    for (index, item) in texts.iter().enumerate() {
        let text = string_or_null(&item, "prediction", index)?;
        strings.push(text.map(|text| text.to_string_lossy().into_owned()).unwrap_or_default());
    }
    let puzzles = rows(&puzzles)?;
    let samples = (strings.len() / puzzles.len().max(1)).max(1);
    let found = in_batches(texts.py(), threads, strings.len(), 256, |range, _| {
        let puzzle = |index: usize| Grid::try_from(*puzzles.get(index / samples)?).ok();
        range.map(|index| row(answer_in(&strings[index], puzzle(index).as_ref(), tag).as_ref())).collect::<Vec<_>>()
    })?;
    array_of(texts.py(), found.concat())
}

/// What must be subtracted from some grids, if they look shifted.
#[pyfunction]
pub fn offset(grids: Input<'_>) -> PyResult<Option<i8>> {
    Ok(usual_offset(rows(&grids)?.iter().take(1000).map(offset_of)))
}

/// The fields of `bitdoku.Scores`, in order.
fn fields(mark: &Mark) -> [u8; 8] {
    let Mark { solved, found, right_cells, right_blank_cells, blank_cells, violations, changed_clues, .. } = *mark;
    [1, solved.into(), found.into(), right_cells, right_blank_cells, blank_cells, violations, changed_clues]
}

/// A row of fields for each prediction, of which each puzzle has `samples`.
#[pyfunction]
pub fn score<'py>(
    puzzles: Input<'py>,
    labels: Input<'py>,
    predictions: Input<'py>,
    samples: usize,
    threads: usize,
) -> PyResult<(Array<'py>, Vec<Complaint>)> {
    let (py, puzzles, labels, predictions) = (puzzles.py(), rows(&puzzles)?, rows(&labels)?, rows(&predictions)?);
    let batches = in_batches(py, threads, puzzles.len(), BATCH.div_ceil(samples), |range, _| {
        let predicted = &predictions[range.start * samples..range.end * samples];
        let predicted: Vec<_> =
            predicted.iter().map(|&cells| (cells != [INVALID; 81]).then(|| Grid::from_lossy(cells))).collect();
        let marks = score_records(&records(puzzles, labels, range.clone()).all(), &predicted);
        let mut complaints = Vec::new();
        for (index, mark) in range.zip(marks.iter().step_by(samples)) {
            complaints.extend(mark.as_ref().err().map(|finding| (index, finding.to_string())));
        }
        (marks.iter().map(|mark| mark.as_ref().map_or([0; 8], fields)).collect(), complaints)
    })?;
    let (marks, complaints): (Vec<Vec<_>>, Vec<_>) = batches.into_iter().unzip();
    Ok((array_of(py, marks.concat())?, complaints.concat()))
}
