//! Reading files.

use std::path::PathBuf;

use bitdoku::dataset::{ReadError, ReadOptions, Reader};
use pyo3::prelude::*;

use crate::pool::{goes_on, run};
use crate::rows::{Array, array_of, row};
use crate::{choice, refusal};

/// The puzzles of a file, their labels if wanted, and a message for each damaged record.
#[pyfunction]
pub fn read<'py>(
    py: Python<'py>,
    path: PathBuf,
    columns: (Option<String>, Option<String>),
    layout: Option<&str>,
    labels: bool,
) -> PyResult<(Array<'py>, Array<'py>, Vec<String>)> {
    let mut options = ReadOptions::default();
    ((options.column, options.label_column), options.labels) = (columns, labels);
    options.layout = layout.map(|layout| choice("layout", layout)).transpose()?;
    let (mut puzzles, mut solutions, mut messages) = (Vec::new(), Vec::new(), Vec::new());
    let read = run(py, 0, |stop| {
        for batch in Reader::open(&path, &options)?.take_while(|_| goes_on(stop)) {
            for record in batch?.records() {
                puzzles.push(row(record.puzzle.ok()));
                solutions.extend(labels.then(|| record.label.map_or([0; 81], |label| row(label.ok()))));
                messages
                    .extend(record.puzzle.err().map(|fault| format!("{}:{}: {fault}", path.display(), record.line)));
            }
        }
        Ok(())
    });
    read?.map_err(|error: ReadError| match error.io_kind() {
        Some(kind) => std::io::Error::new(kind, error.to_string()).into(),
        None => refusal(error),
    })?;
    Ok((array_of(py, puzzles)?, array_of(py, solutions)?, messages))
}
