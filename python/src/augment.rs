//! Symmetries.

use bitdoku::Solver;
use bitdoku::audit::{Augmenter, Finding};
use bitdoku::sized::{Size, Transform};
use bitdoku::unstable::augment_records;
use numpy::PyArrayMethods;
use pyo3::prelude::*;
use rayon::prelude::*;

use crate::errors::{Complaint, choice, refusal};
use crate::pool::{BATCH, goes_on, run};
use crate::rows::{Array, FromRow, INVALID, Input, MISSING, Rows, array_of, by_kind, filled, write, zeros};

/// One grid with so few copies takes less time than waking a thread.
const FEW_COPIES: usize = 256;

/// Refuses, by name, a size that has no canonical form.
pub fn require_canonical_form(size: Size, function: &str) -> PyResult<()> {
    match size.has_canonical_form() {
        true => Ok(()),
        false => Err(refusal(format_args!(
            "the puzzles are {size}, and {function} compares symmetries only at 4x4, 6x6 and 9x9; dedupe(exact=True) takes any size"
        ))),
    }
}

#[pyfunction]
pub fn canonical(puzzles: Input<'_>, threads: usize) -> PyResult<Array<'_>> {
    fn write_form<P: FromRow>(rows: Rows, index: usize, form: &mut [u8]) {
        write(form, P::from_row(&rows, index).and_then(|puzzle| puzzle.canonical()).as_ref(), INVALID);
    }
    let py = puzzles.py();
    let rows = puzzles.rows()?;
    require_canonical_form(rows.size, "canonical")?;
    filled(py, rows.len(), rows.size, |forms| {
        run(py, threads, |stop| {
            let forms = forms.par_chunks_mut(rows.size.cells()).enumerate().filter(|_| goes_on(stop));
            forms.for_each(|(index, form)| by_kind!(rows, write_form(rows, index, form)));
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
    let py = puzzles.py();
    let rows = puzzles.rows()?;
    let job = Job { augmenter: Augmenter::new(seed, copies as u64), rows, labels: labels.rows()? };
    let count = rows.len().saturating_mul(copies);
    let images = zeros(py, count, rows.size)?;
    let solutions = zeros(py, count, rows.size)?;
    let complaints = {
        let mut images = images.readwrite();
        let mut solutions = solutions.readwrite();
        let images = images.as_slice_mut()?;
        let solutions = solutions.as_slice_mut()?;
        if rows.len() == 1 && rows.size <= Size::CLASSIC && copies <= FEW_COPIES {
            by_kind!(rows, fill(&job, &Solver::new(), 0, images, solutions))
        } else {
            let length = BATCH * rows.size.cells();
            let batches =
                images.par_chunks_mut(length).zip(solutions.par_chunks_mut(length)).enumerate().with_max_len(1);
            run(py, threads, |stop| {
                let solver = Solver::new().stop_when(stop);
                let fill_batch = |(batch, (images, solutions))| {
                    by_kind!(rows, fill(&job, &solver, batch * BATCH, images, solutions))
                };
                batches.filter(|_| goes_on(stop)).flat_map_iter(fill_batch).collect()
            })?
        }
    };
    Ok((images, solutions, complaints))
}

struct Job<'a> {
    augmenter: Augmenter,
    rows: Rows<'a>,
    labels: Rows<'a>,
}

/// Fills some rows from `start` on, and returns what is wrong with the records that begin among them.
fn fill<P: FromRow>(
    job: &Job,
    solver: &Solver,
    start: usize,
    images: &mut [u8],
    solutions: &mut [u8],
) -> Vec<Complaint> {
    let cells = job.rows.size.cells();
    let wanted = start as u64..(start + images.len() / cells) as u64;
    let numbers = job.augmenter.records_of(&wanted);
    let records = job.rows.records::<P>(job.labels, numbers.start as usize..numbers.end as usize);
    let records = records.all();
    let places = images.chunks_exact_mut(cells).zip(solutions.chunks_exact_mut(cells));
    let mut complaints = Vec::new();
    for (made, (image, solution)) in
        augment_records::<P>(&job.augmenter, solver, &records, numbers.start, wanted).into_iter().zip(places)
    {
        // A puzzle without a solution is still transformed, unless it claims to have one.
        let has_label = job.labels.len() > 0 && job.labels.digits(numbers.start as usize + made.index)[0] != MISSING;
        let is_refused = made.solution.is_err() && has_label;
        write(image, made.puzzle.as_ref().filter(|_| !is_refused), INVALID);
        write(solution, made.solution.as_ref().ok(), if is_refused { INVALID } else { 0 });
        let finding = made.solution.err().or(made.is_arbitrary.then_some(Finding::Multiple)).filter(|_| made.copy == 0);
        complaints.extend(finding.map(|finding| (numbers.start as usize + made.index, finding.to_string())));
    }
    complaints
}

/// For each row that [`augment`] makes, where its cells come from and what its digits become.
#[pyfunction]
pub fn transforms(
    py: Python<'_>,
    count: usize,
    side: usize,
    copies: usize,
    seed: u64,
) -> PyResult<(Array<'_, u16>, Array<'_>)> {
    let size: Size = choice("size", &side.to_string())?;
    let mut cells = Vec::new();
    let mut digits = Vec::new();
    py.detach(|| {
        for index in 0..count * copies {
            let transform = Transform::of_copy(size, seed, (index / copies) as u64, (index % copies) as u64);
            cells.extend_from_slice(transform.sources());
            digits.extend_from_slice(transform.labels());
        }
    });
    Ok((array_of(py, cells, size.cells())?, array_of(py, digits, side + 1)?))
}
