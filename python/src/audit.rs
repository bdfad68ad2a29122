//! Checking, deduplicating and scoring. An array of labels may have no rows.

use std::ops::Range;

use bitdoku::audit::{Deduplicator, Fate, Finding, Sameness};
use bitdoku::sized::Board;
use bitdoku::unstable::{
    Marking, Records, TrainingCensus, check_records, dedupe_records, exclude_records, offset_of, score_records,
    usual_offset,
};
use bitdoku::{Solver, Status};
use numpy::PyArray1;
use pyo3::prelude::*;

use crate::augment::require_canonical_form;
use crate::errors::{Complaint, refusal};
use crate::pool::{BATCH, goes_on, in_batches, ranges, run};
use crate::rows::{Array, FromRow, INVALID, Input, Rows, Vector, array_of, by_kind};

fn records(puzzles: Rows, labels: Rows, range: Range<usize>) -> Records {
    if puzzles.are_grids() {
        puzzles.records::<bitdoku::Grid>(labels, range)
    } else {
        puzzles.records::<Board>(labels, range)
    }
}

/// For each puzzle its status code, and whether its label is wrong and whether it has a spare clue.
#[pyfunction]
pub fn check<'py>(
    puzzles: Input<'py>,
    labels: Input<'py>,
    minimal: bool,
    threads: usize,
) -> PyResult<(Array<'py>, Vec<Complaint>)> {
    let py = puzzles.py();
    let puzzles = puzzles.rows()?;
    let labels = labels.rows()?;
    let batches = in_batches(py, threads, puzzles.len(), BATCH, |range, stop| {
        (range.start, check_records(&Solver::new().stop_when(stop), &records(puzzles, labels, range).all(), minimal).1)
    })?;
    let mut verdicts = vec![[Status::Unique as u8, 0, 0]; puzzles.len()];
    let mut complaints = Vec::new();
    for (start, findings) in batches {
        for (index, finding) in findings {
            let [status, is_label_wrong, has_spare_clue] = &mut verdicts[start + index];
            match finding {
                Finding::Multiple => *status = Status::Multiple as u8,
                Finding::Unsolvable => *status = Status::Unsolvable as u8,
                Finding::WrongLabel(_) | Finding::WrongBoardLabel(..) | Finding::DamagedLabel(_) => *is_label_wrong = 1,
                Finding::SpareClue(_) | Finding::SpareBoardClue(..) => *has_spare_clue = 1,
                _ => *status = Status::Invalid as u8,
            }
            complaints.push((start + index, finding.to_string()));
        }
    }
    Ok((array_of(py, verdicts.into_flattened(), 3)?, complaints))
}

/// Which puzzles to keep, and the indexes of those that have no class, among them and among those `against` them.
#[pyfunction]
pub fn dedupe<'py>(
    own: (Input<'py>, Input<'py>),
    against: Option<(Input<'py>, Input<'py>)>,
    by_solution: bool,
    exact: bool,
    threads: usize,
) -> PyResult<(Vector<'py, bool>, Vec<usize>, Vec<usize>)> {
    let sameness = if exact { Sameness::Exact } else { Sameness::Symmetry };
    let mut deduplicator = if by_solution { Deduplicator::by_solution(sameness) } else { Deduplicator::new(sameness) };
    let py = own.0.py();
    let puzzles = own.0.rows()?;
    let labels = own.1.rows()?;
    let training = match &against {
        Some((puzzles, labels)) => Some((puzzles.rows()?, labels.rows()?)),
        None => None,
    };
    if !exact {
        require_canonical_form(puzzles.size, "dedupe")?;
    }
    let mut fates = Vec::new();
    let mut ignored = Vec::new();
    run(py, threads, |stop| {
        let solver = Solver::new().stop_when(stop);
        if let Some((others, other_labels)) = training {
            let mut census = TrainingCensus::default();
            // Each exclusion sorts all before it, so they are few.
            for range in ranges(others.len(), 64 * BATCH).take_while(|_| goes_on(stop)) {
                let records = records(others, other_labels, range.clone());
                census.add(records.all().into_iter());
                let invalid = exclude_records(&mut deduplicator, &solver, &records.all());
                ignored.extend(invalid.into_iter().map(|index| range.start + index));
            }
            census.vet(&deduplicator).map_err(refusal)?;
        }
        for range in ranges(puzzles.len(), 8 * BATCH).take_while(|_| goes_on(stop)) {
            fates.extend(dedupe_records(&mut deduplicator, &solver, &records(puzzles, labels, range).all()));
        }
        PyResult::Ok(())
    })??;
    let invalid = (0..fates.len()).filter(|&index| fates[index] == Fate::Invalid).collect();
    Ok((PyArray1::from_iter(py, fates.into_iter().map(Fate::is_kept)), invalid, ignored))
}

/// What must be subtracted from some grids, if they look shifted.
#[pyfunction]
pub fn offset(grids: Input<'_>) -> PyResult<Option<i8>> {
    let rows = grids.rows()?;
    Ok(usual_offset((0..rows.len().min(1000)).map(|index| offset_of(rows.digits(index)))))
}

/// The fields of `bitdoku.Scores`, in order.
fn fields<P>(mark: &Marking<P>) -> [u16; 8] {
    let Marking { solved, right_cells, right_blank_cells, blank_cells, violations, changed_clues, .. } = *mark;
    [
        1,
        solved.into(),
        mark.answer.is_some().into(),
        right_cells,
        right_blank_cells,
        blank_cells,
        violations,
        changed_clues,
    ]
}

/// A row of fields for each prediction, of which each puzzle has `samples`.
#[pyfunction]
pub fn score<'py>(
    puzzles: Input<'py>,
    labels: Input<'py>,
    predictions: Input<'py>,
    samples: usize,
    threads: usize,
) -> PyResult<(Array<'py, u16>, Vec<Complaint>)> {
    let py = puzzles.py();
    let rows = [puzzles.rows()?, labels.rows()?, predictions.rows()?];
    let batches = in_batches(py, threads, rows[0].len(), BATCH.div_ceil(samples), |range, stop| {
        by_kind!(rows[0], score_batch(&Solver::new().stop_when(stop), rows, samples, range))
    })?;
    let (marks, complaints): (Vec<Vec<_>>, Vec<_>) = batches.into_iter().unzip();
    Ok((array_of(py, marks.concat().into_flattened(), 8)?, complaints.concat()))
}

fn score_batch<P: FromRow>(
    solver: &Solver,
    [puzzles, labels, predictions]: [Rows; 3],
    samples: usize,
    range: Range<usize>,
) -> (Vec<[u16; 8]>, Vec<Complaint>) {
    let prediction = |index: usize| {
        let digits = Some(predictions.digits(index)).filter(|digits| digits.iter().any(|&digit| digit != INVALID));
        P::from_lossy(digits?, predictions.size)
    };
    let predicted: Vec<Option<P>> = (range.start * samples..range.end * samples).map(prediction).collect();
    let marks = score_records(solver, &puzzles.records::<P>(labels, range.clone()).all(), &predicted);
    let mut complaints = Vec::new();
    for (index, mark) in range.zip(marks.iter().step_by(samples)) {
        complaints.extend(mark.as_ref().err().map(|finding| (index, finding.to_string())));
    }
    (marks.iter().map(|mark| mark.as_ref().map_or([0; 8], fields)).collect(), complaints)
}
