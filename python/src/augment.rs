//! Symmetries.

use bitdoku::audit::Augmenter;
use bitdoku::{Grid, Transform};
use numpy::PyArrayMethods;
use pyo3::prelude::*;
use rayon::prelude::*;

use crate::Complaint;
use crate::pool::{BATCH, goes_on, run};
use crate::rows::{Array, Input, Row, array_of, filled, records, row, rows, rows_mut, zeros};

/// One puzzle with so few copies takes less time than waking a thread.
const FEW_COPIES: usize = 256;

#[pyfunction]
pub fn canonical(puzzles: Input<'_>, threads: usize) -> PyResult<Array<'_>> {
    let (py, puzzles) = (puzzles.py(), rows(&puzzles)?);
    filled(py, puzzles.len(), |forms| {
        run(py, threads, |stop| {
            forms.par_iter_mut().zip(puzzles).filter(|_| goes_on(stop)).for_each(|(form, &puzzle)| {
                *form = row(Grid::try_from(puzzle).ok().and_then(|puzzle| puzzle.canonical().ok()).as_ref());
            });
        })
    })
}

/// `copies` rows for each puzzle, and as many for its solution. `labels` may have no rows.
#[pyfunction]
pub fn augment<'py>(
    puzzles: Input<'py>,
    labels: Input<'py>,
    copies: usize,
    seed: u64,
    threads: usize,
) -> PyResult<(Array<'py>, Array<'py>, Vec<Complaint>)> {
    let (py, puzzles, labels) = (puzzles.py(), rows(&puzzles)?, rows(&labels)?);
    let augmenter = Augmenter::new(seed, copies as u64);
    // Fills one batch of rows, and returns what is wrong with the records that start in it.
    let fill = |(batch, (images, solutions)): (usize, (&mut [Row], &mut [Row]))| {
        let rows = (batch * BATCH) as u64..(batch * BATCH + images.len()) as u64;
        let numbers = augmenter.records_of(&rows);
        let records = records(puzzles, labels, numbers.start as usize..numbers.end as usize);
        let records = records.all();
        let mut complaints = Vec::new();
        for (place, made) in augmenter.augment(&records, numbers.start, rows).into_iter().enumerate() {
            // A puzzle without a solution is still transformed, unless it claims to have one.
            (images[place], solutions[place]) = match &made.solution {
                Ok(solution) => (row(made.puzzle.as_ref()), row(Some(solution))),
                Err(_) if records[made.index].label.is_some() => (row(None), row(None)),
                Err(_) => (row(made.puzzle.as_ref()), [0; 81]),
            };
            let finding = made.solution.err().filter(|_| made.copy == 0);
            complaints.extend(finding.map(|finding| (numbers.start as usize + made.index, finding.to_string())));
        }
        complaints
    };
    let count = puzzles.len().saturating_mul(copies);
    let (images, solutions) = (zeros(py, count)?, zeros(py, count)?);
    let complaints = {
        let (mut images, mut solutions) = (images.readwrite(), solutions.readwrite());
        let (images, solutions) = (rows_mut(&mut images)?, rows_mut(&mut solutions)?);
        if puzzles.len() == 1 && copies <= FEW_COPIES {
            fill((0, (images, solutions)))
        } else {
            let batches = images.par_chunks_mut(BATCH).zip(solutions.par_chunks_mut(BATCH)).enumerate().with_max_len(1);
            run(py, threads, |stop| batches.filter(|_| goes_on(stop)).flat_map_iter(fill).collect())?
        }
    };
    Ok((images, solutions, complaints))
}

fn transform(index: usize, copies: usize, seed: u64) -> Transform {
    Transform::of_copy(seed, (index / copies) as u64, (index % copies) as u64)
}

/// For each row that [`augment`] makes, where its cells come from and what its digits become.
#[pyfunction]
pub fn transforms(py: Python<'_>, count: usize, copies: usize, seed: u64) -> PyResult<(Array<'_>, Array<'_>)> {
    let all = || (0..count * copies).map(|index| transform(index, copies, seed));
    let (cells, digits) = py.detach(|| all().map(|transform| (transform.sources(), transform.labels())).unzip());
    Ok((array_of::<_, 81>(py, cells)?, array_of::<_, 10>(py, digits)?))
}
