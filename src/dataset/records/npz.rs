//! NumPy's `.npz` files, in which each array is a column.

use crate::dataset::bytes::Input;
use crate::dataset::bytes::archive::Member;
use crate::dataset::error::Refusal;
use crate::dataset::limits::SAMPLE_ROWS;
use crate::dataset::options::ReadOptions;
use crate::dataset::plan::decision::{Decision, Format};
use crate::dataset::plan::roles::{Column, Roles};
use crate::dataset::plan::sniff::Sniffed;
use crate::dataset::records::follow::Labelled;
use crate::dataset::records::npy::Npy;
use crate::dataset::records::source::Source;
use crate::dataset::records::text::cells::Found;
use crate::dataset::records::value::Value;

/// Samples each array to give it a role, and then opens the puzzles, paired with the labels if there are any.
pub(crate) fn open(arrays: &[Member], options: &ReadOptions) -> Result<Sniffed, Refusal> {
    let read = |array: &Member, options: &ReadOptions| Npy::open(Input::open(array.bytes())?, options);
    let mut columns = Vec::new();
    let mut first_refusal = None;
    for (number, array) in (1..).zip(arrays) {
        let mut column = Column::new(Some(array.name.trim_end_matches(".npy").to_owned()), number);
        match read(array, &ReadOptions { batch_size: Some(SAMPLE_ROWS), ..options.clone() }) {
            Ok(mut npy) => {
                let batch = npy.next_job()?.map(|job| job()).transpose()?.unwrap_or_default();
                for record in batch.records() {
                    column.add(&Value::Cells(Found::new(record.puzzle.copied().map_err(Clone::clone))));
                }
            }
            // An array that holds no grids, such as ids or ratings, counts as a column of numbers.
            Err(refusal) => {
                column.add(&Value::Number(0.0));
                first_refusal.get_or_insert(refusal);
            }
        }
        columns.push(column);
    }
    if !columns.iter().any(Column::has_grids) {
        return first_refusal.map_or_else(|| Ok(Sniffed::empty()), Err);
    }
    let roles = Roles::assign(columns, &options.without_rows())?;
    let puzzles = read(&arrays[roles.puzzle], options)?;
    let symbols = puzzles.symbols();
    let options = &ReadOptions { symbols: Some(symbols), ..options.clone() };
    let mut source: Box<dyn Source> = Box::new(puzzles);
    if let Some(label) = roles.label.map(|label| &arrays[label]) {
        source = Box::new(Labelled::new(source, Box::new(read(label, options)?), format!("{:?}", label.name)));
    }
    Ok(Sniffed { source, ..Sniffed::new(Decision { symbols, ..roles.decision(Format::Npz) }, None) })
}
