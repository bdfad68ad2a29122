//! A Parquet file as it is stored, and what its writer noted about its columns.

use std::collections::BTreeMap;
use std::sync::Arc;

use arrow_schema::{DataType, Field, Schema};
use base64::prelude::{BASE64_STANDARD, Engine};
use parquet::basic::{ConvertedType, Type};
use parquet::column::page::Page;
use parquet::data_type::ByteArray;
use parquet::errors::ParquetError;
use parquet::file::metadata::KeyValue;
use parquet::file::reader::{FileReader, RowGroupReader};
use parquet::schema::types::{ColumnDescriptor, SchemaDescriptor, TypePtr};
use serde_json::Value as Json;

use super::columns::name;
use super::file::{ParquetFile, guarded};
use super::leaf::{Categories, Decoded};
use crate::dataset::error::ReadError;
use crate::dataset::source::Stored;

/// The note in which Arrow's writers keep what Parquet has no place for, such as time zones and categories.
pub const ARROW_NOTE: &str = "ARROW:schema";
/// The same for Spark.
pub const SPARK_NOTE: &str = "org.apache.spark.sql.parquet.row.metadata";

#[derive(Clone)]
pub struct ParquetInput {
    pub stored: Stored,
    pub file: Arc<ParquetFile>,
    /// Absent if there is no such note. The error says why it cannot be read.
    pub arrow_schema: Option<Result<Arc<Schema>, String>>,
    /// The positions of the puzzle and the label among the leaf columns.
    pub grid_leaves: [Option<usize>; 2],
}

/// Where the records of a batch are stored.
pub struct StoredRows {
    pub input: Arc<ParquetInput>,
    pub group: usize,
    /// Whether they are the last of that row group.
    pub end_group: bool,
    /// Every leaf column, if rows are to be chosen among them.
    pub leaves: Vec<Arc<Decoded>>,
}

fn decode_arrow_note(note: &str) -> Result<Arc<Schema>, String> {
    let bytes = BASE64_STANDARD.decode(note).map_err(|error| error.to_string())?;
    let decoded = guarded(|| Ok(arrow_ipc::convert::try_schema_from_ipc_buffer(&bytes)));
    decoded.map_err(|error| error.to_string())?.map(Arc::new).map_err(|error| error.to_string())
}

impl ParquetInput {
    pub fn new(stored: Stored) -> Result<ParquetInput, ReadError> {
        let file = Arc::new(guarded(|| ParquetFile::new(stored.clone()))?);
        let mut input = ParquetInput { stored, file, arrow_schema: None, grid_leaves: [None; 2] };
        input.arrow_schema = input.note(ARROW_NOTE).map(decode_arrow_note);
        Ok(input)
    }

    pub fn schema(&self) -> &SchemaDescriptor {
        self.file.metadata().file_metadata().schema_descr()
    }

    pub fn has_column(&self, name: &str) -> bool {
        self.schema().root_schema().get_fields().iter().any(|field| field.name() == name)
    }

    pub fn notes(&self) -> &[KeyValue] {
        self.file.metadata().file_metadata().key_value_metadata().map_or(&[], Vec::as_slice)
    }

    /// The note under a key, which may lie inside Arrow's.
    pub fn note(&self, key: &str) -> Option<&str> {
        let own = self.notes().iter().find(|note| note.key == key).and_then(|note| note.value.as_deref());
        own.or_else(|| self.arrow_schema.as_ref()?.as_ref().ok()?.metadata().get(key).map(String::as_str))
    }

    pub fn json_note(&self, key: &str) -> Option<Json> {
        serde_json::from_str(self.note(key)?).ok()
    }

    /// The Arrow fields, if they fit the columns. Arrow's readers pass over a note that does not.
    pub fn arrow_fields(&self) -> Option<&[Arc<Field>]> {
        let fields = self.arrow_schema.as_ref()?.as_ref().ok()?.fields();
        (fields.len() == self.schema().root_schema().get_fields().len()).then_some(fields)
    }

    /// The first column that keeps the rows of both from sharing a file. Each must have the same type, and the same
    /// meaning wherever both files note one, as the names of Hugging Face's classes and of Polars' enums are noted.
    pub fn unlike_column(&self, other: &ParquetInput) -> Option<String> {
        let ours = self.schema().columns();
        let theirs = other.schema().columns();
        for leaf in 0..ours.len().max(theirs.len()) {
            if !ours.get(leaf).zip(theirs.get(leaf)).is_some_and(|(ours, theirs)| are_alike(ours, theirs)) {
                return ours.get(leaf).or(theirs.get(leaf)).map(|column| name(column));
            }
        }
        let differ =
            |(ours, theirs): (&Option<Json>, &Option<Json>)| ours.is_some() && theirs.is_some() && ours != theirs;
        let mut meanings = self.meanings().into_iter().zip(other.meanings());
        meanings.find(|((_, ours), (_, theirs))| ours.iter().zip(theirs).any(differ)).map(|((name, _), _)| name)
    }

    /// For each column its name, and what the notes of Arrow, Hugging Face and Spark say of it.
    fn meanings(&self) -> Vec<(String, [Option<Json>; 3])> {
        let features = self.json_note("huggingface").unwrap_or_default();
        let spark = self.json_note(SPARK_NOTE).unwrap_or_default();
        let of_column = |(index, column): (usize, &TypePtr)| {
            let arrow = match self.arrow_schema {
                // A note that cannot be read agrees only with the very same one.
                Some(Err(_)) => self.note(ARROW_NOTE).map(Json::from),
                _ => self.arrow_fields().map(|fields| arrow_meaning(&fields[index])),
            };
            let [feature, spark] = [features["info"]["features"].get(column.name()), spark["fields"].get(index)];
            (column.name().to_owned(), [arrow, feature.map(without_nullability), spark.map(without_nullability)])
        };
        self.schema().root_schema().get_fields().iter().enumerate().map(of_column).collect()
    }

    /// Whether a leaf column lies in a tensor whose axes are stored in another order than they are meant.
    pub fn is_permuted(&self, leaf: usize) -> bool {
        let field = self.arrow_fields().map(|fields| &fields[self.schema().get_column_root_idx(leaf)]);
        let tensor = field
            .and_then(|field| serde_json::from_str::<Json>(field.metadata().get("ARROW:extension:metadata")?).ok());
        tensor.is_some_and(|tensor| {
            tensor["permutation"].as_array().is_some_and(|axes| !axes.iter().map(Json::as_u64).is_sorted())
        })
    }

    /// Whether the puzzles and labels can be replaced: they must be strings, or lists of numbers.
    pub fn can_take_grids(&self) -> bool {
        self.grid_leaves.iter().flatten().map(|&leaf| self.schema().column(leaf)).all(|column| {
            match column.physical_type() {
                Type::BYTE_ARRAY => column.max_rep_level() == 0,
                Type::INT32 | Type::INT64 => {
                    column.max_rep_level() > 0 && column.converted_type() != ConvertedType::DECIMAL
                }
                _ => false,
            }
        })
    }

    /// For each leaf column, whether its categories are ordered, or `None` if it is not categorical.
    pub fn categorical_leaves(&self) -> Vec<Option<bool>> {
        let mut leaves = Vec::new();
        self.arrow_fields().into_iter().flatten().for_each(|field| add_leaves(field, &mut leaves));
        leaves.resize(self.schema().num_columns(), None);
        leaves
    }
}

/// What Arrow says of a column and of its parts, beyond what Parquet's own types do.
fn arrow_meaning(field: &Field) -> Json {
    let notes: BTreeMap<_, _> = field.metadata().iter().filter(|(key, _)| !key.starts_with("PARQUET:")).collect();
    let parts: Vec<Json> = parts_of(field).iter().map(|part| arrow_meaning(part)).collect();
    let unit = if field.data_type().is_temporal() { field.data_type().to_string() } else { String::new() };
    // The width of a dictionary's keys bounds how many categories a row group may have.
    let keys = if let DataType::Dictionary(keys, _) = field.data_type() { keys.to_string() } else { String::new() };
    serde_json::json!([notes, parts, unit, keys, field.dict_is_ordered()])
}

fn parts_of(field: &Field) -> &[Arc<Field>] {
    use DataType::*;
    match field.data_type() {
        List(item) | LargeList(item) | FixedSizeList(item, _) | ListView(item) | LargeListView(item) | Map(item, _) => {
            std::slice::from_ref(item)
        }
        Struct(members) => members,
        _ => &[],
    }
}

/// A note on types, without what says only whether a column has nulls, or how a library spells a list.
fn without_nullability(note: &Json) -> Json {
    match note {
        Json::Array(items) => items.iter().map(without_nullability).collect(),
        Json::Object(members) => {
            let meaningful =
                members.iter().filter(|(key, _)| !["nullable", "containsNull", "_type", "id"].contains(&key.as_str()));
            meaningful.map(|(key, value)| (key.clone(), without_nullability(value))).collect()
        }
        other => other.clone(),
    }
}

/// Whether two leaf columns have the same name and type. Writers spell one type in several ways: with the old
/// annotation, with the new one, or for plain integers with none.
fn are_alike(left: &ColumnDescriptor, right: &ColumnDescriptor) -> bool {
    let shape = |column: &ColumnDescriptor| {
        let is_plain = [ConvertedType::INT_32, ConvertedType::INT_64].contains(&column.converted_type());
        let old_type = if is_plain { ConvertedType::NONE } else { column.converted_type() };
        let scale = (old_type == ConvertedType::DECIMAL).then(|| (column.type_precision(), column.type_scale()));
        let length = (column.physical_type() == Type::FIXED_LEN_BYTE_ARRAY).then(|| column.type_length());
        let levels = [column.max_def_level(), column.max_rep_level(), column.repeated_ancestor_def_level()];
        (name(column), column.physical_type(), old_type, scale, length, levels)
    };
    let new_types_agree = match (left.logical_type_ref(), right.logical_type_ref()) {
        (Some(left), Some(right)) => left == right,
        (Some(_), None) => left.converted_type() != ConvertedType::NONE,
        (None, Some(_)) => right.converted_type() != ConvertedType::NONE,
        (None, None) => true,
    };
    new_types_agree && shape(left) == shape(right)
}

fn add_leaves(field: &Field, leaves: &mut Vec<Option<bool>>) {
    match parts_of(field) {
        [] => leaves.push(field.dict_is_ordered()),
        parts => parts.iter().for_each(|part| add_leaves(part, leaves)),
    }
}

/// The categories of a categorical column in one row group.
pub fn categories(group: &dyn RowGroupReader, leaf: usize, is_ordered: bool) -> Result<Categories, ParquetError> {
    /// Categories are repeated in each row group that is written. Unordered ones above this size are not worth that.
    const MOST_UNORDERED_BYTES: usize = 64 << 10;
    let mut categories = Vec::new();
    if group.metadata().column(leaf).column_type() == Type::BYTE_ARRAY
        && let Some(Page::DictionaryPage { mut buf, .. }) = group.get_column_page_reader(leaf)?.get_next_page()?
        && (is_ordered || buf.len() <= MOST_UNORDERED_BYTES)
    {
        // Each string follows its length.
        while let Some(&length) = buf.first_chunk() {
            let end = (u32::from_le_bytes(length) as usize).saturating_add(4).min(buf.len());
            categories.push(ByteArray::from(buf.split_to(end).slice(4..)));
        }
    }
    Ok(categories.into())
}
