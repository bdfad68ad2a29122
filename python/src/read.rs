//! Reading files.

use std::path::PathBuf;

use bitdoku::dataset::{ReadError, ReadOptions, Reader};
use pyo3::prelude::*;

use crate::pool::{goes_on, run};
use crate::rows::{Array, array_of, row};
use crate::{choice, refusal};

/// The puzzles of a file, their labels if wanted, a message for each damaged record, and the grids that are skipped.
#[pyfunction]
pub fn read<'py>(
    py: Python<'py>,
    path: PathBuf,
    columns: (Option<String>, Option<String>),
    layout: Option<&str>,
    labels: bool,
    label_file: Option<PathBuf>,
    offset: i64,
) -> PyResult<(Array<'py>, Array<'py>, Vec<String>, Vec<String>)> {
    let mut options = ReadOptions::default();
    ((options.column, options.label_column), options.labels) = (columns, labels);
    options.label_file = label_file;
    options.offset = offset;
    options.layout = layout.map(|layout| choice("layout", layout)).transpose()?;
    let (mut puzzles, mut solutions, mut messages) = (Vec::new(), Vec::new(), Vec::new());
    let read = run(py, 0, |stop| {
        let reader = Reader::open(&path, &options)?;
        let summary = reader.summary();
        for batch in reader.take_while(|_| goes_on(stop)) {
            let batch = batch?;
            for record in batch.records() {
                puzzles.push(row(record.puzzle.ok()));
                solutions.extend(labels.then(|| record.label.map_or([0; 81], |label| row(label.ok()))));
                messages.extend(record.puzzle.err().map(|fault| format!("{}:{}: {fault}", batch.name(), record.line)));
            }
        }
        let grids = summary.skipped().into_iter().filter(|skipped| skipped.holds_grid);
        Ok(grids.map(|skipped| skipped.to_string()).collect())
    });
    let skipped = read?.map_err(|error: ReadError| match error.io_kind() {
        Some(kind) => std::io::Error::new(kind, error.to_string()).into(),
        None => refusal(error),
    })?;
    Ok((array_of(py, puzzles)?, array_of(py, solutions)?, messages, skipped))
}
