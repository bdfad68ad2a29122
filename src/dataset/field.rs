//! Reading any one column as text, to group records by it.

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::types::Decimal128Type;
use arrow_array::{Array, RecordBatch, StructArray, downcast_primitive_array};
use arrow_schema::DataType;
use arrow_select::take::take;

use super::batch::Batch;
use super::error::{ReadError, Refusal};
use super::json::JsonLines;
use super::plan::PlannedColumn;
use super::reader::Reader;
use super::roles::names::is_called;
use super::sniff::Keepable;
use super::table::Table;
use super::text::lines::without_ending;

/// One column of an input, from [`Reader::field`].
pub struct Field(Place);

enum Place {
    Table(Arc<Table>, usize),
    JsonLines(Arc<JsonLines>, usize),
    /// The names that lead to it, through any structs.
    Parquet(String),
    Nowhere,
}

impl Reader {
    /// Finds a column by its name or number, for `flag`. The reader must keep [`columns`](super::ReadOptions::columns).
    ///
    /// # Errors
    /// If there is no such column of plain values, or the input is not a table, JSON Lines or Parquet.
    pub fn field(&self, wanted: &str, flag: &'static str) -> Result<Field, ReadError> {
        let index = || find(&self.plan().columns, wanted, flag);
        let place = match &self.keepable {
            Keepable::Table(table) => index().map(|index| Place::Table(Arc::clone(table), index)),
            Keepable::JsonLines(lines) => index().map(|index| Place::JsonLines(Arc::clone(lines), index)),
            Keepable::Parquet(whole) => index().and_then(|index| {
                let name = self.plan().columns[index].name.clone().unwrap_or_default();
                let empty = StructArray::from(RecordBatch::new_empty(Arc::clone(&whole.schema)));
                let is_plain = member(&empty, &name).and_then(texts).is_some();
                let column = self.plan().columns[index].to_string();
                if is_plain { Ok(Place::Parquet(name)) } else { Err(Refusal::FieldType { flag, column }) }
            }),
            Keepable::Empty => Ok(Place::Nowhere),
            Keepable::Nothing => Err(Refusal::NoFields { flag, format: self.plan().format }),
        };
        place.map(Field).map_err(|cause| ReadError { name: self.name().to_owned(), cause })
    }
}

fn find(columns: &[PlannedColumn], wanted: &str, flag: &'static str) -> Result<usize, Refusal> {
    let having = |test: &dyn Fn(&PlannedColumn) -> bool| (0..columns.len()).filter(|&at| test(&columns[at])).collect();
    let list = |all: &[usize]| all.iter().map(|&at| columns[at].to_string()).collect::<Vec<_>>().join(", ");
    let matches: [Vec<usize>; 3] = [
        having(&|column| column.name.as_deref() == Some(wanted)),
        having(&|column| column.name.as_deref().is_some_and(|name| is_called(name, wanted))),
        having(&|column| wanted.parse() == Ok(column.number)),
    ];
    match matches.iter().find(|found| !found.is_empty()).map(Vec::as_slice) {
        Some(&[index]) => Ok(index),
        Some(several) => Err(Refusal::AmbiguousColumn { role: "one meant", columns: list(several), flag }),
        None => Err(Refusal::UnknownColumn { wanted: wanted.to_owned(), columns: list(&having(&|_| true)), flag }),
    }
}

impl Field {
    /// Its value in each record of a batch of its input. What is null or missing is empty.
    pub fn values(&self, batch: &Batch) -> Vec<String> {
        let rows = batch.records().map(|record| without_ending(record.text.unwrap_or_default()));
        match &self.0 {
            Place::Table(table, column) => rows.map(|row| table.text_in(row, *column)).collect(),
            Place::JsonLines(lines, column) => rows.map(|row| lines.text_in(row, *column)).collect(),
            Place::Parquet(name) => {
                let table = batch.table.clone().map(StructArray::from);
                table.and_then(|table| texts(member(&table, name)?)).unwrap_or_else(|| vec![String::new(); rows.len()])
            }
            Place::Nowhere => Vec::new(),
        }
    }
}

fn member<'a>(table: &'a StructArray, name: &str) -> Option<&'a dyn Array> {
    let nested = || {
        let (outer, inner) = name.split_once('.')?;
        member(table.column_by_name(outer)?.as_struct_opt()?, inner)
    };
    table.column_by_name(name).map(AsRef::as_ref).or_else(nested)
}

/// `None` unless the values are strings, numbers or Booleans.
fn texts(array: &dyn Array) -> Option<Vec<String>> {
    let each = |text: &dyn Fn(usize) -> String| {
        Some((0..array.len()).map(|row| if array.is_null(row) { String::new() } else { text(row) }).collect())
    };
    match array.data_type() {
        DataType::Utf8 => each(&|row| array.as_string::<i32>().value(row).to_owned()),
        DataType::LargeUtf8 => each(&|row| array.as_string::<i64>().value(row).to_owned()),
        DataType::Utf8View => each(&|row| array.as_string_view().value(row).to_owned()),
        DataType::Boolean => each(&|row| array.as_boolean().value(row).to_string()),
        DataType::Decimal128(..) => each(&|row| array.as_primitive::<Decimal128Type>().value_as_string(row)),
        DataType::Dictionary(..) => {
            let dictionary = array.as_any_dictionary();
            texts(&take(dictionary.values(), dictionary.keys(), None).ok()?)
        }
        kind if kind.is_integer() || kind.is_floating() => {
            downcast_primitive_array!(array => each(&|row| format!("{:?}", array.value(row))), _ => None)
        }
        _ => None,
    }
}
