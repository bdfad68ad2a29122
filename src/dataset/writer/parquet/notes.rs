//! The notes in which Arrow, Spark and pandas say what the columns of a Parquet file mean.

use std::io;
use std::sync::Arc;

use arrow_schema::{DataType, Field, Schema};
use base64::prelude::{BASE64_STANDARD, Engine};
use parquet::file::metadata::KeyValue;
use serde_json::{Value as Json, json};

use crate::dataset::formats::parquet::{ARROW_NOTE, ParquetInput, SPARK_NOTE};
use crate::dataset::writer::entry::ColumnType;
use crate::dataset::writer::refuse;

const PANDAS_NOTE: &str = "pandas";

/// Evenly spaced ids, which pandas stores as a note rather than as a column.
pub struct RangeIndex {
    name: Json,
    pub start: i64,
    pub step: i64,
}

impl RangeIndex {
    pub fn of(input: &ParquetInput) -> Option<RangeIndex> {
        let index = input.json_note(PANDAS_NOTE)?["index_columns"].get(0).cloned()?;
        Some(RangeIndex { name: index["name"].clone(), start: index["start"].as_i64()?, step: index["step"].as_i64()? })
    }

    /// Whether it is more than the row numbers that any frame has.
    pub fn says_something(&self) -> bool {
        !self.name.is_null() || self.start != 0 || self.step != 1
    }

    /// What pandas would call it as a column.
    pub fn column_name(&self, input: &ParquetInput) -> String {
        self.name.as_str().filter(|name| !input.has_column(name)).unwrap_or("__index_level_0__").to_owned()
    }
}

/// Puts `new` in place of the item that `is_old`, or else at the end.
fn put<T>(items: &mut Vec<T>, new: T, is_old: impl Fn(&T) -> bool) {
    match items.iter().position(is_old) {
        Some(old) => items[old] = new,
        None => items.push(new),
    }
}

/// The notes of `input`, changed to fit a file with some `added` columns. The last of those may be its `index`.
pub fn with_columns(
    input: &ParquetInput,
    added: &[(String, ColumnType)],
    index: Option<&RangeIndex>,
) -> io::Result<Vec<KeyValue>> {
    let mut notes = input.notes().to_vec();
    if added.is_empty() {
        return Ok(notes);
    }
    if let Some(Err(cause)) = &input.arrow_schema {
        return refuse(format_args!("its Arrow types cannot be read, and so not kept: {cause}"));
    }
    // Avro's schema would hide the new columns, and says no more than Parquet's own.
    notes.retain(|note| ![ARROW_NOTE, "parquet.avro.schema"].contains(&&*note.key));
    let mut changed = Vec::new();
    if let Some(Json::Array(mut fields)) = input.json_note(SPARK_NOTE).and_then(|note| note.get("fields").cloned()) {
        for (name, column_type) in added {
            let field = json!({"name": name, "type": types(*column_type).1, "nullable": true, "metadata": {}});
            put(&mut fields, field, |old| old["name"] == **name);
        }
        changed.push((SPARK_NOTE, json!({"type": "struct", "fields": fields}).to_string()));
    }
    if let Some(note) = input.json_note(PANDAS_NOTE).filter(Json::is_object) {
        changed.push((PANDAS_NOTE, pandas_note(note, added, index)?.to_string()));
    }
    if let Some((Ok(old), fields)) = input.arrow_schema.as_ref().zip(input.arrow_fields()) {
        let mut fields = fields.to_vec();
        for (name, column_type) in added {
            put(&mut fields, Arc::new(Field::new(name, types(*column_type).0, true)), |old| old.name() == name);
        }
        let mut metadata = old.metadata().clone();
        metadata.extend(changed.iter().map(|(key, text)| (key.to_string(), text.clone())));
        let mut message = Vec::new();
        arrow_ipc::writer::StreamWriter::try_new(&mut message, &Schema::new_with_metadata(fields, metadata))
            .map_err(io::Error::other)?;
        changed.push((ARROW_NOTE, BASE64_STANDARD.encode(message)));
    }
    for (key, text) in changed {
        put(&mut notes, KeyValue::new(key.to_owned(), text), |old| old.key == key);
    }
    Ok(notes)
}

/// What Arrow and Spark call a type.
fn types(column_type: ColumnType) -> (DataType, &'static str) {
    match column_type {
        ColumnType::Grid | ColumnType::Text => (DataType::Utf8, "string"),
        ColumnType::Integer => (DataType::Int64, "long"),
        ColumnType::Real => (DataType::Float64, "double"),
        ColumnType::Boolean => (DataType::Boolean, "boolean"),
    }
}

fn pandas_note(mut note: Json, added: &[(String, ColumnType)], index: Option<&RangeIndex>) -> io::Result<Json> {
    let are_strings = |labels: &Json| {
        matches!(
            labels["pandas_type"].as_str(),
            None | Some("unicode" | "string" | "object" | "mixed" | "mixed-integer")
        )
    };
    let levels = note["column_indexes"].as_array().map_or(&[][..], Vec::as_slice);
    if added.len() > usize::from(index.is_some()) && (levels.len() > 1 || !levels.iter().all(are_strings)) {
        return refuse(
            "its pandas column labels are not plain strings, so pandas could not read more columns beside them; rename them",
        );
    }
    let mut columns = note["columns"].as_array().cloned().unwrap_or_default();
    columns.retain(|column| !added.iter().any(|(name, _)| column["field_name"] == **name));
    if let Some((index, (name, _))) = index.zip(added.last()) {
        columns.push(json!({"name": index.name, "field_name": name, "pandas_type": "int64", "numpy_type": "int64", "metadata": null}));
        note["index_columns"] = json!([name]);
    }
    note["columns"] = columns.into();
    Ok(note)
}
