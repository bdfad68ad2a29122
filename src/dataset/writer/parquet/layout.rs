//! The columns of a Parquet output, and where each comes from.

use std::io::{self, Write};
use std::sync::Arc;

use parquet::basic::{LogicalType, Repetition, Type as Physical};
use parquet::file::metadata::KeyValue;
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::types::{SchemaDescriptor, Type};

use super::encode::properties;
use super::notes::{self, RangeIndex};
use crate::dataset::columns::Batch;
use crate::dataset::error::ReadError;
use crate::dataset::formats::RowFormat;
use crate::dataset::formats::parquet::ParquetInput;
use crate::dataset::options::Keep;
use crate::dataset::reader::Reader;
use crate::dataset::writer::entry::{ColumnType, added_columns, all_columns};
use crate::dataset::writer::refuse;
use crate::dataset::writer::respell::NOT_BARE;
use crate::puzzle::{Echo, Table};

/// Where a leaf column of the output comes from.
#[derive(Clone, Copy, PartialEq)]
pub enum LeafOrigin {
    /// The input's leaf column with this index.
    Stored(usize),
    /// The written or added column with this index.
    Result(usize),
    /// The index of a pandas frame, which the input has only as a note.
    RangeIndex,
}

pub struct ParquetLayout {
    pub schema: SchemaDescriptor,
    pub origins: Vec<LeafOrigin>,
    pub keep: Keep,
    pub offset: i64,
    kept: Option<Arc<ParquetInput>>,
    notes: Vec<KeyValue>,
    /// The columns that lie only in the kept input's path, with their values, as in Hive's `split=train/`.
    path_columns: Vec<(String, String)>,
}

fn field(name: &str, column_type: ColumnType) -> io::Result<Arc<Type>> {
    let (physical, logical) = match column_type {
        ColumnType::Grid | ColumnType::Text => (Physical::BYTE_ARRAY, Some(LogicalType::String)),
        ColumnType::Integer => (Physical::INT64, None),
        ColumnType::Real => (Physical::DOUBLE, None),
        ColumnType::Boolean => (Physical::BOOLEAN, None),
    };
    let field = Type::primitive_type_builder(name, physical).with_repetition(Repetition::OPTIONAL);
    Ok(Arc::new(field.with_logical_type(logical).build()?))
}

fn path_columns(path: &str, input: &ParquetInput) -> Vec<(String, String)> {
    let pairs = path.rsplit(std::path::is_separator).skip(1).filter_map(|folder| folder.split_once('='));
    pairs.filter(|(name, _)| !input.has_column(name)).map(|(name, value)| (name.to_owned(), value.to_owned())).collect()
}

impl ParquetLayout {
    /// The layout for tables with these `columns`, alone or beside those of an `input`.
    pub fn new(columns: &Table, input: Option<&Reader>) -> io::Result<ParquetLayout> {
        let Some((reader, RowFormat::Parquet(kept))) = input.map(|reader| (reader, &reader.rows)) else {
            let none = Batch::default();
            let all = all_columns(columns, &none);
            let fields =
                all.iter().map(|(name, column)| field(name, column.column_type())).collect::<Result<_, _>>()?;
            return ParquetLayout::of_fields("schema", fields, (0..all.len()).map(LeafOrigin::Result).collect());
        };
        if columns.echo == Echo::Nothing && !kept.can_take_grids() {
            return refuse(NOT_BARE);
        }
        let mut added: Vec<(String, ColumnType)> =
            added_columns(columns).into_iter().map(|(name, column)| (name, column.column_type())).collect();
        let results = added.len();
        // The note of an index stays true only for all the rows of one file.
        let is_whole_file = reader.options.keep == Keep::Every && reader.plan().files.len() == 1;
        let index = RangeIndex::of(kept).filter(|index| index.says_something() && !is_whole_file);
        if let Some(index) = &index {
            added.push((index.column_name(kept), ColumnType::Integer));
        }
        let origin_of =
            |position| if position < results { LeafOrigin::Result(position) } else { LeafOrigin::RangeIndex };
        let root = kept.schema().root_schema();
        let mut fields = Vec::new();
        let mut origins = Vec::new();
        for (root_index, stored) in root.get_fields().iter().enumerate() {
            if let Some(position) = added.iter().position(|(name, _)| name == stored.name()) {
                fields.push(field(stored.name(), added[position].1)?);
                origins.push(origin_of(position));
            } else {
                let leaves = (0..kept.schema().num_columns())
                    .filter(|&leaf| kept.schema().get_column_root_idx(leaf) == root_index);
                fields.push(Arc::clone(stored));
                origins.extend(leaves.map(LeafOrigin::Stored));
            }
        }
        for (position, (name, column_type)) in added.iter().enumerate().filter(|(_, (name, _))| !kept.has_column(name))
        {
            fields.push(field(name, *column_type)?);
            origins.push(origin_of(position));
        }
        let layout = ParquetLayout {
            keep: reader.options.keep,
            offset: reader.options.offset,
            kept: Some(Arc::clone(kept)),
            notes: notes::with_columns(kept, &added, index.as_ref())?,
            path_columns: path_columns(reader.name(), kept),
            ..ParquetLayout::of_fields(root.name(), fields, origins)?
        };
        // A type that cannot be written fails here, before the run, rather than in the footer.
        layout.start_file(io::sink())?.close()?;
        Ok(layout)
    }

    fn of_fields(name: &str, fields: Vec<Arc<Type>>, origins: Vec<LeafOrigin>) -> io::Result<ParquetLayout> {
        let schema = SchemaDescriptor::new(Arc::new(Type::group_type_builder(name).with_fields(fields).build()?));
        Ok(ParquetLayout {
            schema,
            origins,
            keep: Keep::Nothing,
            offset: 0,
            kept: None,
            notes: Vec::new(),
            path_columns: Vec::new(),
        })
    }

    pub fn start_file<W: Write + Send>(&self, out: W) -> io::Result<SerializedFileWriter<W>> {
        let notes = Some(self.notes.clone()).filter(|notes| !notes.is_empty());
        Ok(SerializedFileWriter::new(
            out,
            self.schema.root_schema_ptr(),
            Arc::new(properties().set_key_value_metadata(notes).build()),
        )?)
    }

    /// Refuses the rows of a `next` input unless they can share a file with these.
    pub fn accept(&self, next: &ParquetLayout) -> io::Result<()> {
        let (Some(ours), Some(theirs)) = (&self.kept, &next.kept) else {
            let is_alike = self.kept.is_none() && next.kept.is_none() && self.schema == next.schema;
            return if is_alike { Ok(()) } else { refuse("its columns differ from the first file's") };
        };
        if let Some(column) = ours.unlike_column(theirs) {
            return refuse(format_args!(
                "its column {column:?} differs from the first file's, so their records cannot share a file"
            ));
        }
        let differing = self.path_columns.iter().zip(&next.path_columns).find(|(ours, theirs)| ours != theirs);
        if let Some(((column, _), _)) = differing {
            return refuse(ReadError::column_in_path(column));
        }
        let has_index = |layout: &ParquetLayout| layout.origins.contains(&LeafOrigin::RangeIndex);
        if RangeIndex::of(ours).is_some_and(|index| index.says_something()) && !(has_index(self) && has_index(next)) {
            return refuse("the first file's pandas index would be lost; name their folder, or a quoted pattern");
        }
        Ok(())
    }
}
