//! Arrays that are the columns of one table: those of an `.npz` file, or of a folder as HRM and TRM write it.

use super::joined::Joined;
use super::npy::{self, ArrayHeader};
use super::opened::Opened;
use crate::answer::names::{Named, Sureness, meaning};
use crate::answer::{Found, Notation, Value};
use crate::dataset::columns::{ColumnProfile, Roles};
use crate::dataset::error::{ReadError, Setting};
use crate::dataset::options::{Predictions, ReadOptions};
use crate::dataset::plan::{InputFormat, Plan, Role};
use crate::dataset::source::{Input, StoredFile};
use crate::puzzle::{Fault, Puzzle};

/// Whether the files of an archive are an `.npz`: arrays alone, whose names are not those of numbered shards.
pub fn probe(files: &[StoredFile]) -> bool {
    let stem = |file: &StoredFile| {
        file.array_name().filter(|_| file.parts.len() == 1).map(|name| name.replace(char::is_numeric, ""))
    };
    let Some(stems) = files.iter().map(stem).collect::<Option<Vec<String>>>() else { return false };
    let are_numbered = stems.len() > 1 && stems.iter().all(|stem| *stem == stems[0] && stem != "arr_");
    !stems.is_empty() && !are_numbered
}

/// What messages call a shard: its file, or of several arrays the one that is named as the puzzles.
pub fn name_of(shard: &[StoredFile]) -> String {
    let has_puzzles = |file: &&StoredFile| matches!(file.array_name().and_then(meaning), Some((Named::Puzzle, _)));
    shard.iter().find(has_puzzles).unwrap_or(&shard[0]).name.clone()
}

fn open_array(array: &StoredFile, options: &ReadOptions) -> Result<Opened, ReadError> {
    let opened = array.bytes().and_then(Input::open).and_then(|input| npy::open(input, options));
    opened.map_err(|error| error.in_part(format_args!("array {:?}", array.array_name().unwrap_or_default())))
}

/// What the first rows of an array hold. If they are no grids, the cause comes with it.
fn sample(
    array: &StoredFile,
    number: usize,
    options: &ReadOptions,
) -> Result<(ColumnProfile, Option<ReadError>), ReadError> {
    let mut column = ColumnProfile::new(array.array_name().map(str::to_owned), number);
    let notation = &Notation::default();
    let options =
        ReadOptions { batch_size: Some(options.sample_rows()), predictions: Predictions::Nowhere, ..options.clone() };
    match open_array(array, &options) {
        Ok(mut opened) => {
            for row in opened.source.next_batch()?.unwrap_or_default().records.puzzles.rows() {
                column.add(&Found::from(row.map(Puzzle::to_board).map_err(Fault::clone)).into(), notation);
            }
            Ok((column, None))
        }
        Err(cause) => {
            // Ids or ratings are a column of numbers. Anything else, such as logits, may be what was meant to be read.
            let header = ArrayHeader::take(&mut Input::open(array.bytes()?)?);
            let is_numbers = header.is_ok_and(|header| header.is_one_number_a_row());
            column.add(&if is_numbers { Value::Number(0.0) } else { Value::List(vec![Value::Null]) }, notation);
            Ok((column, Some(cause)))
        }
    }
}

/// Samples each array to give it a role, and then opens the puzzles, joined with any labels and predictions.
pub fn open(arrays: &[StoredFile], options: &ReadOptions) -> Result<Opened, ReadError> {
    let samples = (1..).zip(arrays).map(|(number, array)| sample(array, number, options));
    let (columns, mut causes): (Vec<_>, Vec<_>) = samples.collect::<Result<Vec<_>, _>>()?.into_iter().unzip();
    if !columns.iter().any(ColumnProfile::has_grids) {
        return causes.into_iter().flatten().next().map_or_else(|| Ok(Opened::empty()), Err);
    }
    let mut roles = Roles::assign(columns, options)?;
    if roles.group.take().is_some() && !options.group_is_optional {
        let cause = "an array cannot group the rows; save a table, or give rating or clues to";
        return Err(ReadError::new(cause).advising(Setting::GroupColumn, ""));
    }
    // An array that is named for a role must not be passed over, unless it may be ids or ratings under a vague name.
    for (named, column, is_wanted) in [
        (Named::Label, roles.label, options.labels && options.label_column.is_none()),
        (Named::Prediction, roles.prediction, options.has_predictions() && options.predictions_column.is_none()),
    ] {
        let is_passed_over = |&index: &usize| match roles.columns[index].named(named) {
            Some(Sureness::Exact) => Some(index) != column,
            Some(_) => column.is_none() && !roles.columns[index].is_numeric(),
            None => false,
        };
        if is_wanted
            && let Some(cause) = (0..causes.len()).filter(is_passed_over).find_map(|index| causes[index].take())
        {
            return Err(cause);
        }
    }

    let as_puzzles = ReadOptions { predictions: Predictions::Nowhere, ..options.clone() };
    let mut opened = match (roles.puzzle, roles.prediction) {
        (Some(puzzle), _) => open_array(&arrays[puzzle], &as_puzzles)?,
        (None, prediction) => open_array(&arrays[prediction.unwrap_or(0)], options)?,
    };
    let symbols = opened.plan.symbols;
    let joins =
        [(roles.label, Role::Label, Predictions::Nowhere), (roles.prediction, Role::Prediction, Predictions::Alone)];
    for (column, role, predictions) in joins {
        let Some(array) = column.filter(|_| roles.puzzle.is_some()).map(|column| &arrays[column]) else { continue };
        let other = open_array(array, &ReadOptions { symbols: Some(symbols), predictions, ..options.clone() })?;
        let name = format!("{:?}", array.array_name().unwrap_or_default());
        opened.source = Box::new(Joined::new(opened.source, other.source, role, name));
    }
    roles.notation = Notation::new(symbols, 0);
    let plan: Plan = roles.plan(InputFormat::Npz);
    Ok(Opened { plan, ..opened })
}
