//! Parquet files, written a row group at a time. Any thread can encode a group.
//!
//! The input's columns are copied as they are stored, under their own schema, so no type is ever converted.

use std::io::{self, Write};
use std::sync::Arc;

use arrow_schema::{DataType, Field, Schema};
use base64::prelude::{BASE64_STANDARD, Engine};
use bytes::Bytes;
use parquet::basic::{Compression, LogicalType, PageType, Repetition, Type as Physical, ZstdLevel};
use parquet::column::page::{CompressedPage, PageWriteSpec, PageWriter};
use parquet::column::writer::{ColumnCloseResult, ColumnWriter, get_column_writer};
use parquet::data_type::ByteArray;
use parquet::errors::ParquetError;
use parquet::file::metadata::KeyValue;
use parquet::file::properties::{EnabledStatistics, WriterProperties, WriterPropertiesBuilder};
use parquet::file::writer::{SerializedFileWriter, SerializedPageWriter, TrackedWrite};
use parquet::schema::types::{ColumnDescPtr, SchemaDescPtr, SchemaDescriptor, Type};

use super::any_row::{AnyRow, RowKind};
use super::leaves::{self, Leaves};
use super::row::Kind;
use crate::dataset::records::batch::Batch;
use crate::dataset::records::parquet::{ARROW_NOTE, Decoded, KeptMetadata, Values, for_all_types};

/// Rows that are under both of these limits would compress badly as a row group, so they wait for more.
const SMALLEST_GROUP_ROWS: usize = 2048;
const SMALLEST_GROUP_BYTES: usize = 4 << 20;

/// The encoded columns of one row group.
pub(super) struct Group(Vec<(Bytes, ColumnCloseResult)>);

/// Some rows on their way to the file.
pub(super) enum ParquetChunk {
    /// Too few for a row group, so they are not yet encoded.
    Small(Leaves),
    Group(Group),
}

/// Turns rows into chunks for one file, on any thread.
pub(super) struct ParquetEncoder {
    schema: SchemaDescPtr,
    kept: Option<KeptMetadata>,
}

impl ParquetEncoder {
    /// Encodes rows, each of which belongs to the record of `batch` at its index.
    pub fn encode(&self, batch: &Batch, kind: RowKind, rows: &[(usize, &dyn AnyRow)]) -> io::Result<ParquetChunk> {
        if self.kept.as_ref().is_some_and(|kept_metadata| batch.leaves.len() != kept_metadata.schema.num_columns()) {
            return Err(io::Error::other("the input's rows were not kept"));
        }
        let source = self.kept.as_ref().map(|kept_metadata| (kept_metadata, &batch.leaves[..]));
        let parts = [leaves::of_rows(&self.schema, kind, rows, source)?];
        if is_small(&parts, 1) {
            Ok(ParquetChunk::Small(parts[0].iter().map(|leaf| Arc::new(leaf.detached())).collect()))
        } else {
            Ok(ParquetChunk::Group(encode(&self.schema, &parts)?))
        }
    }
}

pub(super) struct ParquetFile {
    /// Its buffer is emptied into the output after each row group.
    file: SerializedFileWriter<Vec<u8>>,
    schema: SchemaDescPtr,
    kept: Option<KeptMetadata>,
    waiting: Vec<Leaves>,
}

/// Whether some rows are too few to be a row group, if the limits are multiplied by `times`.
fn is_small(parts: &[Leaves], times: usize) -> bool {
    let rows: usize = parts.iter().filter_map(|leaves| Some(leaves.first()?.rows)).sum();
    rows < times * SMALLEST_GROUP_ROWS
        && parts.iter().flatten().map(|leaf| leaf.bytes()).sum::<usize>() < times * SMALLEST_GROUP_BYTES
}

impl ParquetFile {
    /// A file for the columns of a `kind` of row, or for those that it adds to the input's.
    pub fn new(kind: RowKind, kept: Option<KeptMetadata>) -> io::Result<ParquetFile> {
        let results: Vec<(String, Kind)> = match &kept {
            Some(_) => kind.added().map(|(_, column)| (column.kept_name(), column.kind)).collect(),
            None => kind.columns.iter().map(|column| (column.name.to_owned(), column.kind)).collect(),
        };
        let root = kept.as_ref().map(|kept_metadata| kept_metadata.schema.root_schema());
        let mut fields = root.map_or(Vec::new(), |root| root.get_fields().to_vec());
        for (name, kind) in &results {
            let field = Type::primitive_type_builder(name, types(*kind).0).with_repetition(Repetition::OPTIONAL);
            let logical_type = (*kind == Kind::Text).then_some(LogicalType::String);
            fields.push(Arc::new(field.with_logical_type(logical_type).build()?));
        }
        let root = Arc::new(Type::group_type_builder(root.map_or("schema", Type::name)).with_fields(fields).build()?);
        let notes = kept.as_ref().map(|kept_metadata| notes(kept_metadata, &results)).transpose()?;
        let properties = Arc::new(properties().set_key_value_metadata(notes).build());
        // A type that cannot be written fails here, before the run, rather than in the footer.
        SerializedFileWriter::new(io::sink(), Arc::clone(&root), Arc::clone(&properties))?.close()?;
        let file = SerializedFileWriter::new(Vec::new(), Arc::clone(&root), properties)?;
        Ok(ParquetFile { file, schema: Arc::new(SchemaDescriptor::new(root)), kept, waiting: Vec::new() })
    }

    /// An encoder for the rows of an input that is `kept`, or for results alone, unless they would not fit this file.
    pub fn encoder(&self, kept: Option<KeptMetadata>) -> Option<ParquetEncoder> {
        let fits = match (&self.kept, &kept) {
            (Some(first), Some(next)) => first.is_like(next),
            (first, next) => first.is_none() && next.is_none(),
        };
        fits.then(|| ParquetEncoder { schema: Arc::clone(&self.schema), kept })
    }

    pub fn add(&mut self, chunk: ParquetChunk, out: &mut impl Write) -> io::Result<()> {
        match chunk {
            ParquetChunk::Small(leaves) => self.add_small(leaves, out),
            ParquetChunk::Group(group) => self.add_group(group, out),
        }
    }

    fn add_small(&mut self, leaves: Leaves, out: &mut impl Write) -> io::Result<()> {
        self.waiting.push(leaves);
        if is_small(&self.waiting, 4) { Ok(()) } else { self.write_waiting(out) }
    }

    fn add_group(&mut self, group: Group, out: &mut impl Write) -> io::Result<()> {
        self.write_waiting(out)?;
        let mut writer = self.file.next_row_group()?;
        group.0.into_iter().try_for_each(|(bytes, column)| writer.append_column(&bytes, column))?;
        writer.close()?;
        self.file.flush()?;
        out.write_all(self.file.inner_mut())?;
        self.file.inner_mut().clear();
        Ok(())
    }

    fn write_waiting(&mut self, out: &mut impl Write) -> io::Result<()> {
        match std::mem::take(&mut self.waiting) {
            waiting if waiting.is_empty() => Ok(()),
            waiting => self.add_group(encode(&self.schema, &waiting)?, out),
        }
    }

    pub fn finish(mut self, out: &mut impl Write) -> io::Result<()> {
        self.write_waiting(out)?;
        out.write_all(&self.file.into_inner()?)
    }
}

fn types(kind: Kind) -> (Physical, DataType) {
    match kind {
        Kind::Text => (Physical::BYTE_ARRAY, DataType::Utf8),
        Kind::Integer => (Physical::INT64, DataType::Int64),
        Kind::Real => (Physical::DOUBLE, DataType::Float64),
        Kind::Boolean => (Physical::BOOLEAN, DataType::Boolean),
    }
}

/// The input's notes, changed to fit the output. Arrow's schema gains the columns of the results. Spark's and Avro's
/// schemas are dropped, since they would hide those columns and add nothing.
fn notes(kept_metadata: &KeptMetadata, results: &[(String, Kind)]) -> io::Result<Vec<KeyValue>> {
    let mut notes = kept_metadata.notes.clone();
    if results.is_empty() {
        return Ok(notes);
    }
    notes.retain(|note| {
        ![ARROW_NOTE, "org.apache.spark.sql.parquet.row.metadata", "parquet.avro.schema"].contains(&&*note.key)
    });
    if let Some(old) = &kept_metadata.arrow_schema {
        let results = results.iter().map(|(name, kind)| Arc::new(Field::new(name, types(*kind).1, true)));
        let fields: Vec<_> = old.fields().iter().cloned().chain(results).collect();
        let mut message = Vec::new();
        let schema = Schema::new_with_metadata(fields, old.metadata().clone());
        arrow_ipc::writer::StreamWriter::try_new(&mut message, &schema).map_err(io::Error::other)?;
        notes.push(KeyValue::new(ARROW_NOTE.to_owned(), BASE64_STANDARD.encode(message)));
    }
    Ok(notes)
}

fn properties() -> WriterPropertiesBuilder {
    let compression = Compression::ZSTD(ZstdLevel::try_new(1).unwrap_or_default());
    WriterProperties::builder()
        .set_compression(compression)
        .set_statistics_enabled(EnabledStatistics::Chunk)
        .set_offset_index_disabled(true)
}

/// One row group of all the rows of `parts`.
fn encode(schema: &SchemaDescriptor, parts: &[Leaves]) -> io::Result<Group> {
    let column = |leaf| encode_column(schema.column(leaf), parts.iter().map(|leaves| &*leaves[leaf]).collect());
    Ok(Group((0..schema.num_columns()).map(column).collect::<Result<_, _>>()?))
}

/// Encodes one leaf column of a row group from its `parts`, and keeps the order of any categories.
fn encode_column(column: ColumnDescPtr, parts: Vec<&Decoded>) -> Result<(Bytes, ColumnCloseResult), ParquetError> {
    // A dictionary is filled in the order of the values. So the categories go first, as a page that is then dropped.
    let mut dictionaries: Vec<&[ByteArray]> = parts.iter().map(|part| &*part.categories).collect();
    dictionaries.dedup();
    let categories = dictionaries.concat();
    let mut properties = properties();
    if let Some(Values::Bytes(strings)) = parts.first().map(|part| &part.values) {
        // Grids are all different and in no order, so dictionaries and ranges of them would only cost time.
        let are_grids = strings.first().is_some_and(|first| first.len() == 81) && categories.is_empty();
        properties = properties.set_statistics_enabled(EnabledStatistics::None).set_dictionary_enabled(!are_grids);
    }
    if !categories.is_empty() {
        properties =
            properties.set_data_page_row_count_limit(categories.len()).set_write_batch_size(categories.len().max(8192));
        properties = properties.set_dictionary_page_size_limit(usize::MAX).set_data_page_size_limit(usize::MAX);
    }
    let mut sink = TrackedWrite::new(Vec::new());
    let pages = Pages { pages: SerializedPageWriter::new(&mut sink), values_to_drop: categories.len(), end: 0 };
    let full_level = column.max_def_level();
    let mut writer = get_column_writer(column, Arc::new(properties.build()), Box::new(pages));
    if let (ColumnWriter::ByteArrayColumnWriter(writer), count @ 1..) = (&mut writer, categories.len()) {
        writer.write_batch(&categories, Some(&vec![full_level; count]), Some(&vec![0; count]))?;
    }
    for part in parts {
        let definitions = Some(&part.definitions[..]).filter(|levels| !levels.is_empty());
        let repetitions = Some(&part.repetitions[..]).filter(|levels| !levels.is_empty());
        macro_rules! write_values {
            ($(($values:ident, $reader:ident, $writer:ident)),+) => {
                match (&mut writer, &part.values) {
                    $((ColumnWriter::$writer(writer), Values::$values(values)) => {
                        writer.write_batch(values, definitions, repetitions)?
                    })+
                    _ => return Err(ParquetError::General("the rows are of another file".to_owned())),
                }
            };
        }
        for_all_types!(write_values);
    }
    let mut closed = writer.close()?;
    closed.rows_written -= categories.len() as u64;
    Ok((sink.into_inner()?.into(), closed))
}

/// Writes the pages of a column, except for the data pages that hold its first `values_to_drop` values.
struct Pages<'a> {
    pages: SerializedPageWriter<'a, Vec<u8>>,
    values_to_drop: usize,
    /// Where the next page will start.
    end: u64,
}

impl PageWriter for Pages<'_> {
    fn write_page(&mut self, page: CompressedPage) -> Result<PageWriteSpec, ParquetError> {
        if self.values_to_drop > 0 && page.page_type() != PageType::DICTIONARY_PAGE {
            let left = self.values_to_drop.checked_sub(page.num_values() as usize);
            self.values_to_drop =
                left.ok_or_else(|| ParquetError::General("a column's categories cannot be kept".to_owned()))?;
            return Ok(PageWriteSpec { offset: self.end, ..PageWriteSpec::new() });
        }
        let written = self.pages.write_page(page)?;
        self.end = written.offset + written.bytes_written;
        Ok(written)
    }

    fn close(&mut self) -> Result<(), ParquetError> {
        self.pages.close()
    }
}
