//! The native half of the Python package. It takes and returns (N, 81) arrays of bytes; `bitdoku/__init__.py` does
//! the rest.

mod pool;
mod rows;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    use std::path::PathBuf;
    use std::str::FromStr;
    use std::sync::atomic::{AtomicBool, Ordering};

    use bitdoku::dataset::{ReadError, ReadOptions, Reader};
    use bitdoku::{Count, Difficulty, Generator, Grid, Solver, Status, UnknownName};
    use numpy::{PyArray1, PyReadonlyArray2};
    use pyo3::exceptions::PyValueError;
    use pyo3::prelude::*;
    use rayon::prelude::*;

    use crate::pool::run;
    use crate::rows::{self, Array, Row, filled, grids, row, rows};
    #[pymodule_export]
    use crate::rows::{parse, spell};

    #[pymodule_export]
    const INVALID: u8 = rows::INVALID;
    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// Enough puzzles to keep the lanes full, and few enough to stay in the cache.
    const BATCH: usize = 8192;

    fn choice<T: FromStr<Err = UnknownName>>(option: &str, word: &str) -> PyResult<T> {
        word.parse().map_err(|error| PyValueError::new_err(format!("{option}: {error}")))
    }

    fn goes_on(stop: &AtomicBool) -> bool {
        !stop.load(Ordering::Relaxed)
    }

    /// The status words, in the order of their codes.
    #[pyfunction]
    fn statuses() -> Vec<&'static str> {
        Status::ALL.map(Status::name).into()
    }

    /// The solutions, with zeros where there is none, and the status codes.
    #[pyfunction]
    fn solve<'py>(
        puzzles: PyReadonlyArray2<'py, u8>,
        engine: &str,
        first: bool,
        max_guesses: Option<u64>,
        threads: usize,
    ) -> PyResult<(Array<'py>, Bound<'py, PyArray1<u8>>)> {
        let solver =
            Solver::new().engine(choice("engine", engine)?).first(first).max_guesses(max_guesses.unwrap_or(u64::MAX));
        let (py, puzzles) = (puzzles.py(), rows(&puzzles)?);
        let mut codes = vec![0; puzzles.len()];
        let solutions = filled(py, puzzles.len(), |solutions| {
            run(py, threads, |stop| {
                let batches = (puzzles.par_chunks(BATCH), solutions.par_chunks_mut(BATCH), codes.par_chunks_mut(BATCH));
                batches.into_par_iter().with_max_len(1).filter(|_| goes_on(stop)).for_each(
                    |(puzzles, solutions, codes)| {
                        for (index, outcome) in solver.stop_when(stop).solve_all(&grids(puzzles)).iter().enumerate() {
                            solutions[index] = *outcome.solution().unwrap_or(&Grid::EMPTY).digits();
                            codes[index] = outcome.status() as u8;
                        }
                    },
                );
            })
        })?;
        Ok((solutions, PyArray1::from_vec(py, codes)))
    }

    /// The counts, with -1 for an invalid puzzle.
    #[pyfunction]
    fn count<'py>(
        puzzles: PyReadonlyArray2<'py, u8>,
        limit: u64,
        engine: &str,
        threads: usize,
    ) -> PyResult<Bound<'py, PyArray1<i64>>> {
        let solver = Solver::new().engine(choice("engine", engine)?);
        let (py, puzzles) = (puzzles.py(), rows(&puzzles)?);
        let number = |count| match count {
            Count::Exactly(count) | Count::AtLeast(count) => count as i64,
            Count::Invalid(_) | Count::GaveUp => -1,
        };
        let counts = run(py, threads, |stop| {
            let batches = puzzles.par_chunks(BATCH).with_max_len(1).filter(|_| goes_on(stop));
            batches
                .flat_map_iter(|puzzles| solver.stop_when(stop).count_all(&grids(puzzles), limit))
                .map(number)
                .collect()
        })?;
        Ok(PyArray1::from_vec(py, counts))
    }

    #[pyfunction]
    fn generate<'py>(
        py: Python<'py>,
        count: usize,
        seed: u64,
        difficulty: &str,
        symmetry: &str,
        threads: usize,
    ) -> PyResult<Array<'py>> {
        let difficulty = choice("difficulty", difficulty)?;
        let generator = Generator::new(seed).difficulty(difficulty).symmetry(choice("symmetry", symmetry)?);
        let size = if difficulty == Difficulty::Extreme { 1 } else { BATCH };
        filled(py, count, |puzzles| {
            run(py, threads, |stop| {
                puzzles.par_chunks_mut(size).enumerate().with_max_len(1).filter(|_| goes_on(stop)).for_each(
                    |(index, rows)| {
                        let start = (index * size) as u64;
                        let made = generator.generate(start..start + rows.len() as u64);
                        rows.iter_mut().zip(&made).for_each(|(cells, puzzle)| *cells = *puzzle.digits());
                    },
                );
            })
        })
    }

    #[pyfunction]
    fn canonical(puzzles: PyReadonlyArray2<'_, u8>, threads: usize) -> PyResult<Array<'_>> {
        let (py, puzzles) = (puzzles.py(), rows(&puzzles)?);
        filled(py, puzzles.len(), |forms| {
            run(py, threads, |stop| {
                forms.par_iter_mut().zip(puzzles).filter(|_| goes_on(stop)).for_each(|(form, &puzzle)| {
                    *form = row(Grid::try_from(puzzle).ok().and_then(|puzzle| puzzle.canonical().ok()).as_ref());
                });
            })
        })
    }

    /// `copies` rows for each of `grids`. Equal seeds transform two arrays alike.
    #[pyfunction]
    fn augment(grids: PyReadonlyArray2<'_, u8>, copies: usize, seed: u64, threads: usize) -> PyResult<Array<'_>> {
        let (py, grids) = (grids.py(), rows(&grids)?);
        filled(py, grids.len().saturating_mul(copies), |images| {
            run(py, threads, |stop| {
                images.par_iter_mut().enumerate().filter(|_| goes_on(stop)).for_each(|(index, image)| {
                    let (number, copy) = (index / copies, (index % copies) as u64);
                    let copy_of = |grid| bitdoku::augment([grid], seed, number as u64, copy..copy + 1).next();
                    *image = row(Grid::try_from(grids[number]).ok().and_then(copy_of).as_ref().map(|[grid]| grid));
                });
            })
        })
    }

    /// The puzzles of a file, their labels if wanted, and a message for each damaged record.
    #[pyfunction]
    fn read<'py>(
        py: Python<'py>,
        path: PathBuf,
        column: Option<String>,
        layout: Option<&str>,
        labels: bool,
    ) -> PyResult<(Array<'py>, Array<'py>, Vec<String>)> {
        let mut options = ReadOptions::default();
        (options.column, options.labels) = (column, labels);
        options.layout = layout.map(|layout| choice("layout", layout)).transpose()?;
        let (mut puzzles, mut solutions, mut messages) = (Vec::<Row>::new(), Vec::<Row>::new(), Vec::new());
        let read = run(py, 0, |stop| {
            for batch in Reader::open(&path, &options)?.take_while(|_| goes_on(stop)) {
                for record in batch?.records() {
                    puzzles.push(row(record.puzzle.ok()));
                    solutions.extend(labels.then(|| record.label.map_or([0; 81], |label| row(label.ok()))));
                    messages.extend(
                        record.puzzle.err().map(|fault| format!("{}:{}: {fault}", path.display(), record.line)),
                    );
                }
            }
            Ok(())
        });
        read?.map_err(|error: ReadError| match error.io_kind() {
            Some(kind) => std::io::Error::new(kind, error.to_string()).into(),
            None => PyValueError::new_err(error.to_string()),
        })?;
        let array = |rows: Vec<Row>| {
            filled(py, rows.len(), |array| {
                array.copy_from_slice(&rows);
                Ok(())
            })
        };
        Ok((array(puzzles)?, array(solutions)?, messages))
    }
}
