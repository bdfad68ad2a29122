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
use crate::role_names::{Named, Sureness};

/// Samples each array to give it a role, and then opens the puzzles, paired with the labels if there are any.
pub(crate) fn open(arrays: &[Member], options: &ReadOptions) -> Result<Sniffed, Refusal> {
    let read = |array: &Member, options: &ReadOptions| Npy::open(Input::open(array.bytes())?, options);
    let mut columns = Vec::new();
    let mut unreadable = Vec::new();
    for (index, array) in arrays.iter().enumerate() {
        let mut column = Column::new(Some(array.name.trim_end_matches(".npy").to_owned()), index + 1);
        match read(array, &ReadOptions { batch_size: Some(SAMPLE_ROWS), ..options.clone() }) {
            Ok(mut npy) => {
                let batch = npy.next_job()?.map(|job| job()).transpose()?.unwrap_or_default();
                for record in batch.records() {
                    column.add(&Value::Cells(Found::new(record.puzzle.copied().map_err(Clone::clone))));
                }
            }
            Err(refusal) => {
                // Ids or ratings are a column of numbers. Anything else, such as logits, may be what was meant to be read.
                let is_numbers = matches!(refusal, Refusal::NumberForEachRow(_));
                column.add(&if is_numbers { Value::Number(0.0) } else { Value::List(vec![Value::Null]) });
                unreadable.push((index, refusal));
            }
        }
        columns.push(column);
    }
    let has_grids = columns.iter().any(Column::has_grids);
    let mut needed = unreadable.into_iter().filter(|&(index, _)| !has_grids || has_role(&columns, index, options));
    if let Some((index, refusal)) = needed.next() {
        return Err(in_array(&arrays[index], refusal));
    }
    if !has_grids {
        return Ok(Sniffed::empty());
    }
    let roles = Roles::assign(columns, &options.without_rows())?;
    let read = |array: &Member, options: &ReadOptions| read(array, options).map_err(|refusal| in_array(array, refusal));
    let puzzles = read(&arrays[roles.puzzle], options)?;
    let symbols = puzzles.symbols();
    let options = &ReadOptions { symbols: Some(symbols), ..options.clone() };
    let mut source: Box<dyn Source> = Box::new(puzzles);
    if let Some(label) = roles.label.map(|label| &arrays[label]) {
        source = Box::new(Labelled::new(source, Box::new(read(label, options)?), format!("{:?}", label.name)));
    }
    Ok(Sniffed { source, ..Sniffed::new(Decision { symbols, ..roles.decision(Format::Npz) }, None) })
}

fn in_array(array: &Member, refusal: Refusal) -> Refusal {
    Refusal::Array(array.name.trim_end_matches(".npy").to_owned(), Box::new(refusal))
}

/// Whether the name of a column gives it a role that is wanted, which neither a flag nor a column of grids with as good
/// a name takes from it.
fn has_role(columns: &[Column], index: usize, options: &ReadOptions) -> bool {
    let Some((role, sureness)) = columns[index].meaning else { return false };
    let is_wanted = match role {
        Named::Puzzle => options.column.is_none() && !options.predictions,
        Named::Label => options.label_column.is_none() && options.without_rows().labels && !options.predictions,
        Named::Prediction => options.label_column.is_none() && options.predictions,
        Named::Detail => false,
    };
    // `puzzle_indices` and `guesses` are only about the rows.
    let is_detail = columns[index].is_numeric() && sureness < Sureness::Exact;
    let is_taken = columns.iter().any(|column| column.has_grids() && column.named(role) >= Some(sureness));
    is_wanted && !is_detail && !is_taken
}
