//! What it takes to write a Parquet file's rows back: its schema as it is stored, and what its writer noted.

use std::sync::Arc;

use arrow_schema::{DataType, Field, Schema};
use base64::prelude::{BASE64_STANDARD, Engine};
use parquet::basic::{ConvertedType, Type};
use parquet::column::page::Page;
use parquet::data_type::ByteArray;
use parquet::errors::ParquetError;
use parquet::file::metadata::{FileMetaData, KeyValue};
use parquet::file::reader::RowGroupReader;
use parquet::schema::types::{ColumnDescriptor, SchemaDescPtr};

use super::columns::name;
use super::leaf::Categories;
use super::spell;

/// The note in which Arrow's writers keep what Parquet has no place for, such as time zones and categories.
pub const ARROW_NOTE: &str = "ARROW:schema";

#[derive(Clone)]
pub struct KeptMetadata {
    pub schema: SchemaDescPtr,
    pub notes: Vec<KeyValue>,
    pub arrow_schema: Option<Arc<Schema>>,
    /// The positions of the puzzle and the label among the leaf columns.
    pub grid_leaves: [Option<usize>; 2],
}

impl KeptMetadata {
    pub fn of(file: &FileMetaData) -> Result<KeptMetadata, ParquetError> {
        let notes = file.key_value_metadata().cloned().unwrap_or_default();
        let decode = |text: &String| {
            let bytes = BASE64_STANDARD.decode(text).ok();
            let schema = bytes.and_then(|bytes| arrow_ipc::convert::try_schema_from_ipc_buffer(&bytes).ok());
            schema.ok_or_else(|| ParquetError::General("its Arrow types cannot be read, and so not kept".to_owned()))
        };
        let note = notes.iter().find(|note| note.key == ARROW_NOTE).and_then(|note| note.value.as_ref());
        let columns = file.schema_descr().root_schema().get_fields().len();
        // Arrow's readers pass over a note that does not fit.
        let arrow_schema =
            note.map(decode).transpose()?.filter(|schema| schema.fields().len() == columns).map(Arc::new);
        Ok(KeptMetadata { schema: file.schema_descr_ptr(), notes, arrow_schema, grid_leaves: [None; 2] })
    }

    /// Whether the rows of both can share a file.
    pub fn is_like(&self, other: &KeptMetadata) -> bool {
        let ours = self.schema.columns();
        let theirs = other.schema.columns();
        let arrow_types_agree = match (&self.arrow_schema, &other.arrow_schema) {
            (Some(ours), Some(theirs)) => {
                ours.fields().iter().zip(theirs.fields()).all(|(a, b)| a.data_type().equals_datatype(b.data_type()))
            }
            _ => true,
        };
        arrow_types_agree && ours.len() == theirs.len() && ours.iter().zip(theirs).all(|(a, b)| are_alike(a, b))
    }

    /// Whether the rows of both can share a file, and have their puzzles and their labels in the same columns.
    pub fn has_roles_like(&self, other: &KeptMetadata) -> bool {
        self.is_like(other) && self.grid_leaves == other.grid_leaves
    }

    /// Whether the values of a leaf column can be spelt as text.
    pub fn is_plain(&self, leaf: usize) -> bool {
        spell::is_plain(&self.schema.column(leaf))
    }

    /// Whether the puzzles and labels can be replaced: they must be strings, or lists of numbers.
    pub fn can_take_grids(&self) -> bool {
        self.grid_leaves.iter().flatten().map(|&leaf| self.schema.column(leaf)).all(|column| {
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
        self.arrow_schema.iter().flat_map(|schema| schema.fields()).for_each(|field| add_leaves(field, &mut leaves));
        leaves.resize(self.schema.num_columns(), None);
        leaves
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
    use DataType::*;
    match field.data_type() {
        List(item) | LargeList(item) | FixedSizeList(item, _) | ListView(item) | LargeListView(item) | Map(item, _) => {
            add_leaves(item, leaves);
        }
        Struct(members) => members.iter().for_each(|member| add_leaves(member, leaves)),
        _ => leaves.push(field.dict_is_ordered()),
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
