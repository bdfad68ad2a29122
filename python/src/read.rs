//! Reading files.

use std::path::PathBuf;

use bitdoku::Grid;
use bitdoku::dataset::{Fault, ReadError, ReadOptions, Reader};
use bitdoku::sized::Size;
use pyo3::prelude::*;

use crate::errors::{choice, refusal};
use crate::pool::{goes_on, run};
use crate::rows::{Array, INVALID, array_of, push};

/// The puzzles of a file, their labels if wanted, a message for each damaged record, and the grids that are skipped.
#[pyfunction]
pub fn read<'py>(
    py: Python<'py>,
    path: PathBuf,
    columns: (Option<String>, Option<String>),
    layout: Option<&str>,
    labels: bool,
    label_file: Option<PathBuf>,
    notation: (i64, Option<usize>, Option<String>),
) -> PyResult<(Array<'py>, Array<'py>, Vec<String>, Vec<String>)> {
    let (offset, size, symbols) = notation;
    let mut options = ReadOptions::default();
    (options.column, options.label_column) = columns;
    options.labels = labels;
    options.label_file = label_file;
    options.offset = offset;
    options.other_sizes = true;
    options.size = size.map(|side| choice("size", &side.to_string())).transpose()?;
    options.symbols = symbols.map(|symbols| choice("symbols", &symbols)).transpose()?;
    options.layout = layout.map(|layout| choice("layout", layout)).transpose()?;
    let mut puzzles = Vec::new();
    let mut solutions = Vec::new();
    let mut messages = Vec::new();
    let mut has_labels = false;
    let read = run(py, 0, |stop| {
        let reader = Reader::open(&path, &options)?;
        let size = reader.size();
        let summary = reader.summary();
        for batch in reader.take_while(|_| goes_on(stop)) {
            let batch = batch?;
            for record in batch.records() {
                push_reading(&mut puzzles, size, Some(record.puzzle));
                has_labels |= record.label.is_some();
                if labels {
                    push_reading(&mut solutions, size, record.label);
                }
                let fault = record.puzzle.err().filter(|fault| fault.board().is_none());
                messages.extend(fault.map(|fault| format!("{}:{}: {fault}", batch.name(), record.line)));
            }
        }
        let grids = summary.skipped().into_iter().filter(|skipped| skipped.holds_grid);
        Ok((size.cells(), grids.map(|skipped| skipped.to_string()).collect()))
    });
    let (cells, skipped) = read?.map_err(|error: ReadError| match error.io_kind() {
        Some(kind) => std::io::Error::new(kind, error.to_string()).into(),
        None => refusal(error),
    })?;
    if labels && !has_labels && !puzzles.is_empty() {
        let advice = "name them with label_column= or label_file=, or leave out labels=True";
        return Err(refusal(format_args!("{} has no labels; {advice}", path.display())));
    }
    Ok((array_of(py, puzzles, cells)?, array_of(py, solutions, cells)?, messages, skipped))
}

/// Appends the row of a puzzle or a label, which is invalid if there is none.
fn push_reading(rows: &mut Vec<u8>, size: Size, reading: Option<Result<&Grid, &Fault>>) {
    match reading {
        Some(Err(fault)) => push(rows, size, fault.board(), INVALID),
        _ => push(rows, size, reading.and_then(Result::ok), INVALID),
    }
}
