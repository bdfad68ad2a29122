//! Reading files.

use std::path::PathBuf;

use bitdoku::dataset::{ReadError, Reader};
use pyo3::prelude::*;

use crate::errors::{Notation, named, options_of, refusal, unreadable};
use crate::pool::{goes_on, run};
use crate::rows::{Array, append, array_of};

/// The puzzles of a file, their labels if wanted, a message for each damaged record, and the grids that are skipped.
#[pyfunction]
pub fn read<'py>(
    py: Python<'py>,
    path: PathBuf,
    columns: (Option<String>, Option<String>),
    layout: Option<String>,
    labels: (bool, Option<PathBuf>),
    offset: i64,
    notation: Notation,
) -> PyResult<(Array<'py>, Array<'py>, Vec<String>, Vec<String>)> {
    let mut options = options_of(notation)?;
    (options.column, options.label_column) = columns;
    (options.labels, options.label_file) = labels;
    options.offset = offset;
    options.layout = layout.map(|layout| named("layout", &layout)).transpose()?;
    let mut puzzles = Vec::new();
    let mut solutions = Vec::new();
    let mut messages = Vec::new();
    let read = run(py, 0, |stop| {
        let reader = Reader::open(&path, &options)?;
        let cells = reader.size().cells();
        let summary = reader.summary();
        for batch in reader.take_while(|_| goes_on(stop)) {
            let batch = batch?;
            let column = batch.records.puzzles.without_candidates();
            append(&mut puzzles, &column);
            batch.records.labels.iter().for_each(|labels| append(&mut solutions, labels));
            messages.extend(
                column.faults().iter().map(|(row, fault)| format!("{}:{}: {fault}", batch.name(), batch.lines()[*row])),
            );
        }
        let grids = summary.skipped().into_iter().filter(|skipped| skipped.holds_grid);
        Ok::<_, ReadError>((cells, grids.map(|skipped| skipped.to_string()).collect()))
    });
    let (cells, skipped) = read?.map_err(unreadable)?;
    if options.labels && solutions.len() != puzzles.len() {
        let advice = "name them with label_column= or label_file=, or leave out labels=True";
        return Err(refusal(format_args!("{} has no labels, or not in every shard; {advice}", path.display())));
    }
    Ok((array_of(py, puzzles, cells)?, array_of(py, solutions, cells)?, messages, skipped))
}
