//! Running a job, and giving its table as a dictionary of arrays.

use std::collections::HashMap;
use std::sync::atomic::AtomicBool;

use bitdoku::jobs::{Job, Tally};
use bitdoku::{Column, Records};
use numpy::PyArray1;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString};

use crate::pool::{each, goes_on, ranges, run, run_unless_quick};
use crate::rows::{Input, filled, write};

/// An array for each column, and under `messages` the row and the cause of whatever was wrong.
pub type Columns<'py> = PyResult<Bound<'py, PyDict>>;

/// Makes a job that stops when a flag is raised.
pub type Maker<'a, J> = &'a (dyn Fn(&'static AtomicBool) -> J + Sync);

/// The messages of the tallies of some batches, by the rows of the whole input.
pub fn messages<'a>(tallies: impl Iterator<Item = &'a Tally>, batch_size: usize) -> Vec<(usize, &'a str)> {
    let of_batch = |(batch, tally): (usize, &'a Tally)| {
        tally.messages.iter().map(move |(row, cause)| (batch * batch_size + row, &**cause))
    };
    tallies.enumerate().flat_map(of_batch).collect()
}

pub fn tabulate<'py, J: Job>(input: &Input<'py>, threads: usize, job: Maker<J>) -> Columns<'py> {
    tabulate_with(input, threads, bitdoku::FILLER, false, job)
}

/// A first column of grids goes straight into its array, with `filler` where a row has none. Other columns of grids are
/// left out. A job that `is_quick` runs on the calling thread.
pub fn tabulate_with<'py, J: Job>(
    input: &Input<'py>,
    threads: usize,
    filler: u8,
    is_quick: bool,
    job: Maker<J>,
) -> Columns<'py> {
    let py = input.py();
    let idle = job(&crate::pool::NEVER_RAISED);
    let rows = input.rows_for(idle.needs())?;
    let batch_size = idle.needs().batch_size;
    let none = idle.run(&Records::default());
    let has_grids = matches!(none.columns[0].1, Column::Grids(_));
    let (grids, tables) = filled(py, if has_grids { rows.len() } else { 0 }, rows.size, |cells| {
        let mut rooms = cells.chunks_mut(batch_size * rows.size.cells());
        let batches = Vec::from_iter(ranges(rows.len(), batch_size).map(|range| (range, rooms.next())));
        run_unless_quick(py, threads, is_quick, |stop| {
            let work = |(range, room): (_, Option<&mut [u8]>)| {
                let mut table = job(stop).run(&rows.records(range));
                if let (Some(mut room), Column::Grids(grids)) = (room, &mut table.columns[0].1) {
                    write(&mut room, &std::mem::take(grids), filler);
                }
                table
            };
            each(batches, stop, work)
        })
    })?;
    let columns = PyDict::new(py);
    for (index, (name, _)) in none.columns.iter().enumerate() {
        columns.set_item(
            name,
            join(py, &none.columns[index].1, &Vec::from_iter(tables.iter().map(|table| &table.columns[index].1))),
        )?;
    }
    if has_grids {
        columns.set_item(none.columns[0].0, grids)?;
    }
    columns.set_item("messages", messages(tables.iter().map(|table| &table.tally), batch_size))?;
    Ok(columns)
}

/// One array of the `parts` of a column of some `kind`. An absent value is -1, NaN, false or `None`, and a status its code.
fn join<'py>(py: Python<'py>, kind: &Column, parts: &[&Column]) -> Option<Bound<'py, PyAny>> {
    macro_rules! values {
        ($variant:ident) => {
            parts.iter().flat_map(|part| if let Column::$variant(values) = part { &values[..] } else { &[] })
        };
    }
    let mut strings = HashMap::new();
    let mut string = |text| strings.entry(text).or_insert_with(|| PyString::new(py, text).into_any()).clone().unbind();
    Some(match kind {
        Column::Grids(_) => return None,
        Column::Statuses(_) => {
            PyArray1::from_iter(py, values!(Statuses).map(|status| status.map_or(0, |status| status as u8))).into_any()
        }
        Column::Integers(_) => PyArray1::from_iter(py, values!(Integers).map(|number| number.unwrap_or(-1))).into_any(),
        Column::Reals(_) => PyArray1::from_iter(py, values!(Reals).map(|number| number.unwrap_or(f64::NAN))).into_any(),
        Column::Booleans(_) => PyArray1::from_iter(py, values!(Booleans).map(|&truth| truth == Some(true))).into_any(),
        Column::Texts(_) => {
            PyArray1::from_iter(py, values!(Texts).map(|text| text.as_deref().map_or(py.None(), &mut string)))
                .into_any()
        }
        Column::Json(_) => PyArray1::from_iter(py, values!(Json).map(|text| string(text))).into_any(),
    })
}

/// The cells of the grids that `list` gives its sink, and the row that each comes from.
pub fn collect<T: Send>(
    py: Python<'_>,
    threads: usize,
    list: impl FnOnce(&'static AtomicBool, bitdoku::jobs::Sink) -> Result<T, bitdoku::Halt> + Send,
) -> PyResult<(Vec<u8>, Vec<isize>, T)> {
    let mut cells = Vec::new();
    let mut sources = Vec::new();
    let listed = run(py, threads, |stop| {
        list(stop, &mut |tables| {
            for table in tables {
                if let Column::Grids(grids) = &table.columns[0].1 {
                    crate::rows::append(&mut cells, grids);
                }
                sources.extend(table.source_rows.iter().map(|&row| row as isize));
            }
            if goes_on(stop) { Ok(()) } else { Err("interrupted".into()) }
        })
    })?;
    Ok((cells, sources, listed.map_err(crate::errors::refusal)?))
}
