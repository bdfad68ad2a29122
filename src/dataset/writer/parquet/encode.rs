//! One column of one row group, as compressed pages.

use std::sync::Arc;

use bytes::Bytes;
use parquet::basic::{Compression, PageType, ZstdLevel};
use parquet::column::page::{CompressedPage, PageWriteSpec, PageWriter};
use parquet::column::writer::{ColumnCloseResult, ColumnWriter, get_column_writer};
use parquet::errors::ParquetError;
use parquet::file::metadata::ColumnChunkMetaData;
use parquet::file::properties::{EnabledStatistics, WriterProperties, WriterPropertiesBuilder};
use parquet::file::reader::FileReader;
use parquet::file::writer::{SerializedPageWriter, TrackedWrite};
use parquet::schema::types::ColumnDescPtr;

use crate::dataset::formats::parquet::{Decoded, StoredRows, Values, for_all_types};

pub struct EncodedColumn {
    pub pages: Bytes,
    pub closed: ColumnCloseResult,
}

pub fn properties() -> WriterPropertiesBuilder {
    let compression = Compression::ZSTD(ZstdLevel::try_new(1).unwrap_or_default());
    WriterProperties::builder()
        .set_compression(compression)
        .set_statistics_enabled(EnabledStatistics::Chunk)
        .set_offset_index_disabled(true)
}

fn closed(metadata: ColumnChunkMetaData, rows_written: u64) -> ColumnCloseResult {
    let bytes_written = metadata.compressed_size() as u64;
    ColumnCloseResult {
        bytes_written,
        rows_written,
        metadata,
        bloom_filter: None,
        column_index: None,
        offset_index: None,
    }
}

/// What copies a `leaf` column of a stored row group as the output's `column`.
pub fn stored_column(
    stored: &StoredRows,
    leaf: usize,
    column: ColumnDescPtr,
) -> Result<ColumnCloseResult, ParquetError> {
    let group = stored.input.file.metadata().row_group(stored.group);
    let old = group.column(leaf);
    let mut metadata = ColumnChunkMetaData::builder(column)
        .set_compression(old.compression())
        .set_encodings(old.encodings().collect())
        .set_num_values(old.num_values())
        .set_total_compressed_size(old.compressed_size())
        .set_total_uncompressed_size(old.uncompressed_size())
        .set_data_page_offset(old.data_page_offset())
        // Some writers say 0 for none.
        .set_dictionary_page_offset(old.dictionary_page_offset().filter(|&offset| offset > 0));
    // Readers trust old statistics only from some writers, and this file will have another.
    if let Some(statistics) = old.statistics().filter(|statistics| !statistics.is_min_max_deprecated()) {
        metadata = metadata.set_statistics(statistics.clone());
    }
    Ok(closed(metadata.build()?, group.num_rows() as u64))
}

/// Joins the pages of some pieces of one column.
pub fn concatenate(pieces: Vec<EncodedColumn>) -> Result<EncodedColumn, ParquetError> {
    let sum = |size: fn(&ColumnChunkMetaData) -> i64| pieces.iter().map(|piece| size(&piece.closed.metadata)).sum();
    let first = pieces.first().ok_or_else(|| ParquetError::General("a row group has no results".to_owned()))?;
    let metadata = ColumnChunkMetaData::builder(first.closed.metadata.column_descr_ptr())
        .set_compression(first.closed.metadata.compression())
        .set_encodings(first.closed.metadata.encodings().collect())
        .set_num_values(sum(ColumnChunkMetaData::num_values))
        .set_total_compressed_size(sum(ColumnChunkMetaData::compressed_size))
        .set_total_uncompressed_size(sum(ColumnChunkMetaData::uncompressed_size))
        .set_data_page_offset(0);
    let rows = pieces.iter().map(|piece| piece.closed.rows_written).sum();
    let pages = Vec::from_iter(pieces.iter().map(|piece| &piece.pages[..])).concat().into();
    Ok(EncodedColumn { pages, closed: closed(metadata.build()?, rows) })
}

/// Encodes a column from its `parts`, which have the same categories, and keeps the order of those. A piece has no
/// dictionary, so that it can be [joined](concatenate) to others.
pub fn encode_column(parts: &[&Decoded], is_piece: bool) -> Result<EncodedColumn, ParquetError> {
    // A dictionary is filled in the order of the values. So the categories go first, as a page that is then dropped.
    let Decoded { column, categories, values, .. } = parts[0];
    let mut properties = properties();
    if is_piece {
        properties = properties.set_statistics_enabled(EnabledStatistics::None).set_dictionary_enabled(false);
    } else if let Values::Bytes(strings) = values {
        // Grids are all different and in no order, so dictionaries and ranges of them would only cost time.
        let are_grids = strings.first().is_some_and(|first| first.len() >= 81) && categories.is_empty();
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
    let mut writer = get_column_writer(Arc::clone(column), Arc::new(properties.build()), Box::new(pages));
    if let (ColumnWriter::ByteArrayColumnWriter(writer), count @ 1..) = (&mut writer, categories.len()) {
        writer.write_batch(categories, Some(&vec![full_level; count]), Some(&vec![0; count]))?;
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
    Ok(EncodedColumn { pages: sink.into_inner()?.into(), closed })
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
