//! The jobs that give any number of rows.

use bitdoku::jobs::{AugmentJob, EnumerateJob, ListJob, Needs, Sizes};
use bitdoku::logic::Rating;
use bitdoku::{Column, Count, FILLER, Generator, Neighborhood, Order, Size, Solver, Symbols, Transform};
use numpy::PyArray1;
use pyo3::prelude::*;

use crate::errors::{choice, named, optional, refusal};
use crate::pool::{NEVER_RAISED, each, goes_on, run, run_unless_quick};
use crate::rows::{Array, Input, Vector, array_of, filled, write};
use crate::table::{collect, messages};

/// The grids of all the puzzles end to end, the puzzle that each is for, and something about each puzzle.
type Listed<'py, T> = PyResult<(Array<'py>, Vector<'py, isize>, T)>;
type Messages = Vec<(usize, String)>;

/// For each puzzle it says whether its list is cut, unless it is invalid.
#[pyfunction]
pub fn enumerate(input: Input<'_>, limit: u64, threads: usize) -> Listed<'_, Vec<Option<bool>>> {
    let rows = input.rows()?;
    let (cells, sources, counts) = collect(input.py(), threads, |stop, sink| {
        EnumerateJob { solver: Solver::new().stop_when(stop), limit: Some(limit) }
            .list_and_count(&rows.puzzles(0..rows.len()), sink)
    })?;
    let are_cut = counts.into_iter().map(|count| Some(matches!(count?, Count::AtLeast(_)))).collect();
    Ok((array_of(input.py(), cells, rows.size.cells())?, PyArray1::from_vec(input.py(), sources), are_cut))
}

/// It lists the invalid puzzles. `warn` is told first if one puzzle will take long, and how many seconds.
#[pyfunction]
pub fn neighbors<'py>(
    input: Input<'py>,
    remove: usize,
    add: usize,
    warn: Bound<'py, PyAny>,
    threads: usize,
) -> Listed<'py, Messages> {
    let job = Neighborhood::new(remove, add);
    let rows = input.rows_for(job.needs())?;
    let records = rows.records(0..rows.len());
    if let Some(seconds) = job.long_wait(&records.puzzles) {
        warn.call1((seconds,))?;
    }
    let (cells, sources, tally) = collect(input.py(), threads, |_, sink| job.list(&records, 0, sink))?;
    Ok((array_of(input.py(), cells, 81)?, PyArray1::from_vec(input.py(), sources), tally.messages))
}

/// The arguments of `bitdoku.generate`. Each range has both its ends.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Wanted {
    size: String,
    difficulty: String,
    symmetry: String,
    clues: Option<(usize, usize)>,
    ratings: Vec<(f64, f64)>,
    technique: Option<String>,
    pattern: Option<String>,
    tries: u64,
}

#[pyfunction]
pub fn generate(py: Python<'_>, count: usize, seed: u64, wanted: Wanted, threads: usize) -> PyResult<Array<'_>> {
    let generator = Generator::new(seed)
        .difficulty(named("difficulty", &wanted.difficulty)?)
        .symmetry(named("symmetry", &wanted.symmetry)?);
    let mut order = Order::default();
    order.symbols = Symbols::usual(choice("size", &wanted.size)?);
    order.clues = wanted.clues.map(|(fewest, most)| fewest..=most);
    for (lowest, highest) in wanted.ratings {
        order.ratings.push(Rating::try_from(lowest).map_err(refusal)?..=Rating::try_from(highest).map_err(refusal)?);
    }
    order.technique = optional("technique", wanted.technique)?;
    order.pattern = optional("pattern", wanted.pattern)?;
    order.tries = wanted.tries;
    let (puzzles, made) = filled(py, count, order.symbols.size(), |mut room| {
        run(py, threads, |stop| {
            generator.stream(&order, count as u64, &Solver::new().stop_when(stop), &mut |table, _| {
                if let Column::Grids(puzzles) = &table.columns[0].1 {
                    write(&mut room, puzzles, FILLER);
                }
                if goes_on(stop) { Ok(()) } else { Err("interrupted".into()) }
            })
        })
    })?;
    made.map(|()| puzzles).map_err(refusal)
}

/// `copies` rows for each puzzle, and as many for its solution.
#[pyfunction]
pub fn augment(
    input: Input<'_>,
    copies: usize,
    seed: u64,
    threads: usize,
) -> PyResult<(Array<'_>, Array<'_>, Messages)> {
    let py = input.py();
    let job =
        |stop| AugmentJob { solver: Solver::new().stop_when(stop), seed, copies: copies as u64, keeps_unsolved: true };
    let rows = input.rows()?;
    let count = rows.len().saturating_mul(copies);
    let batch_size = job(&NEVER_RAISED).needs().batch_size.div_ceil(copies);
    // One small grid with so few copies takes less time than waking a thread.
    let is_quick = rows.len() == 1 && rows.size.side() <= 9 && copies <= 256;
    let fill = |images: &mut [u8], solutions: &mut [u8]| {
        let length = batch_size * copies * rows.size.cells();
        let batches = Vec::from_iter(images.chunks_mut(length).zip(solutions.chunks_mut(length)).enumerate());
        run_unless_quick(py, threads, is_quick, |stop| {
            let work = |(batch, (images, solutions)): (usize, _)| {
                let first = batch * batch_size;
                let mut rooms = [(images, FILLER), (solutions, 0)];
                job(stop).list(&rows.records(first..rows.len().min(first + batch_size)), first as u64, &mut |tables| {
                    for table in &tables {
                        for ((_, column), (room, filler)) in table.columns.iter().zip(&mut rooms) {
                            let Column::Grids(grids) = column else { continue };
                            write(room, grids, *filler);
                        }
                    }
                    if goes_on(stop) { Ok(()) } else { Err("interrupted".into()) }
                })
            };
            each(batches, stop, work).into_iter().collect::<Result<Vec<_>, _>>()
        })
    };
    let (images, (solutions, tallies)) =
        filled(py, count, rows.size, |images| filled(py, count, rows.size, |solutions| fill(images, solutions)))?;
    let tallies = tallies.map_err(refusal)?;
    Ok((
        images,
        solutions,
        messages(tallies.iter(), batch_size).into_iter().map(|(row, cause)| (row, cause.to_owned())).collect(),
    ))
}

/// For each row that [`augment`] makes, where its cells come from and what its digits become.
#[pyfunction]
pub fn transforms<'py>(
    py: Python<'py>,
    count: usize,
    size: &str,
    copies: usize,
    seed: u64,
) -> PyResult<(Array<'py, u16>, Array<'py>)> {
    let size: Size = choice("size", size)?;
    let mut cells = Vec::new();
    let mut digits = Vec::new();
    py.detach(|| {
        for index in 0..count * copies {
            let transform = Transform::of_copy(size, seed, (index / copies) as u64, (index % copies) as u64);
            cells.extend(transform.sources());
            digits.extend_from_slice(transform.labels());
        }
    });
    Ok((array_of(py, cells, size.cells())?, array_of(py, digits, size.side() + 1)?))
}

/// The printable page, and the status words.
#[pyfunction]
pub fn sheet(input: Input<'_>, threads: usize) -> PyResult<(String, Vec<&'static str>)> {
    let rows = input.rows_for(Needs::new("sheet", Sizes::Classic))?;
    let sheet = run(input.py(), threads, |_| bitdoku::sheet(&rows.puzzles(0..rows.len())))?;
    Ok((sheet.html, sheet.statuses.into_iter().map(|status| status.name()).collect()))
}
