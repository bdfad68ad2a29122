//! Symmetries.

use std::ops::Range;

use bitdoku::audit::solutions_of;
use bitdoku::{Grid, Transform};
use numpy::PyArrayMethods;
use pyo3::prelude::*;
use rayon::prelude::*;

use crate::Complaint;
use crate::audit::complaint;
use crate::pool::{BATCH, goes_on, in_batches, run};
use crate::rows::{Array, Input, Row, array_of, filled, grids, labels_in, row, rows, rows_mut, zeros};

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

/// A puzzle and its solution, or `None` for what is to be an invalid row.
type Original = [Option<Grid>; 2];

fn originals(puzzles: &[Row], labels: &[Row], range: Range<usize>) -> (Vec<Original>, Vec<Complaint>) {
    let (mut originals, mut complaints) = (Vec::new(), Vec::new());
    let solutions = solutions_of(&grids(&puzzles[range.clone()]), &labels_in(labels, &range));
    for (index, solution) in range.zip(solutions) {
        let (puzzle, has_label) =
            (puzzles[index].try_into().ok(), labels.get(index).is_some_and(|&row| row != [0; 81]));
        originals.push(match &solution {
            Ok(solution) => [puzzle, Some(*solution)],
            Err(_) if has_label => [None; 2],
            Err(_) => [puzzle, Some(Grid::EMPTY)],
        });
        complaints.extend(solution.err().map(|finding| complaint(puzzles, labels, index, &finding)));
    }
    (originals, complaints)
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
    let is_small = puzzles.len() == 1 && copies <= FEW_COPIES;
    let batches = match is_small {
        true => vec![originals(puzzles, labels, 0..1)],
        false => in_batches(py, threads, puzzles.len(), BATCH, |range, _| originals(puzzles, labels, range))?,
    };
    let copy = |(index, (puzzle, solution)): (usize, (&mut Row, &mut Row))| {
        let (number, transform) = (index / copies, transform(index, copies, seed));
        let original = batches[number / BATCH].0[number % BATCH];
        [*puzzle, *solution] = original.map(|grid| row(grid.map(|grid| transform.apply(&grid)).as_ref()));
    };
    let count = puzzles.len().saturating_mul(copies);
    let (images, solutions) = (zeros(py, count)?, zeros(py, count)?);
    {
        let (mut images, mut solutions) = (images.readwrite(), solutions.readwrite());
        let (images, solutions) = (rows_mut(&mut images)?, rows_mut(&mut solutions)?);
        if is_small {
            images.iter_mut().zip(solutions).enumerate().for_each(copy);
        } else {
            run(py, threads, |stop| {
                images.par_iter_mut().zip(solutions).enumerate().filter(|_| goes_on(stop)).for_each(copy);
            })?;
        }
    }
    Ok((images, solutions, batches.into_iter().flat_map(|(_, complaints)| complaints).collect()))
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
