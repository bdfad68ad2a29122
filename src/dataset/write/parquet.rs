//! Rows as Arrow arrays, and those as the column chunks of a Parquet row group.

use std::io::{self, Write};
use std::sync::Arc;

use arrow_array::builder::StringBuilder;
use arrow_array::cast::AsArray;
use arrow_array::{
    Array, ArrayRef, BooleanArray, Float64Array, Int64Array, LargeStringArray, RecordBatch, StringArray,
    StringViewArray, UInt32Array, make_array,
};
use arrow_schema::{DataType, Field, Schema, SchemaRef};
use parquet::arrow::ArrowWriter;
use parquet::arrow::arrow_writer::{ArrowColumnChunk, ArrowRowGroupWriterFactory, compute_leaves};
use parquet::basic::{Compression, ZstdLevel};
use parquet::file::properties::{EnabledStatistics, WriterProperties};
use parquet::file::writer::SerializedFileWriter;

use super::kept::{added, respell};
use super::row::{Kind, Row, Value};
use super::text::push_bare;
use crate::dataset::parquet::Whole;
use crate::grid::Grid;

/// The columns of `R`, or those that it adds to the input's.
pub(super) fn schema<R: Row>(kept: Option<&Schema>) -> SchemaRef {
    let kind = |kind| match kind {
        Kind::Text => DataType::Utf8,
        Kind::Integer => DataType::Int64,
        Kind::Real => DataType::Float64,
        Kind::Boolean => DataType::Boolean,
    };
    let Some(kept) = kept else {
        return Arc::new(Schema::new(
            R::COLUMNS.iter().map(|column| Field::new(column.name, kind(column.kind), true)).collect::<Vec<_>>(),
        ));
    };
    let added = added::<R>().map(|(_, column)| Arc::new(Field::new(column.kept_name(), kind(column.kind), true)));
    Arc::new(Schema::new_with_metadata(
        kept.fields().iter().cloned().chain(added).collect::<Vec<_>>(),
        kept.metadata().clone(),
    ))
}

/// A file of `schema`, and the means to encode its row groups on any thread.
pub(super) fn open<W: Write + Send>(
    out: W,
    schema: &SchemaRef,
) -> io::Result<(SerializedFileWriter<W>, ArrowRowGroupWriterFactory)> {
    let mut properties = WriterProperties::builder().set_compression(Compression::ZSTD(ZstdLevel::try_new(1)?));
    // Grids are all different and in no order, so dictionaries and ranges of strings would only cost time.
    for field in schema
        .fields()
        .iter()
        .filter(|field| matches!(field.data_type(), DataType::Utf8 | DataType::LargeUtf8 | DataType::Utf8View))
    {
        let path = || field.name().as_str().into();
        properties = properties
            .set_column_dictionary_enabled(path(), false)
            .set_column_statistics_enabled(path(), EnabledStatistics::None);
    }
    Ok(ArrowWriter::try_new(out, Arc::clone(schema), Some(properties.build()))?.into_serialized_writer()?)
}

pub(super) fn encode(
    factory: &ArrowRowGroupWriterFactory,
    tables: &[RecordBatch],
) -> io::Result<Vec<ArrowColumnChunk>> {
    let mut writers = factory.create_column_writers(0)?;
    for table in tables {
        let mut writers = writers.iter_mut();
        for (field, array) in table.schema().fields().iter().zip(table.columns()) {
            compute_leaves(field, array)?
                .iter()
                .zip(writers.by_ref())
                .try_for_each(|(leaf, writer)| writer.write(leaf))?;
        }
    }
    Ok(writers.into_iter().map(|writer| writer.close()).collect::<Result<_, _>>()?)
}

fn array<R: Row>(rows: &[(usize, R)], column: usize) -> ArrayRef {
    let values = rows.iter().map(|(_, row)| row.value(column));
    match R::COLUMNS[column].kind {
        Kind::Integer => Arc::new(Int64Array::from_iter(
            values.map(|value| if let Value::Integer(number) = value { number.try_into().ok() } else { None }),
        )),
        Kind::Real => Arc::new(Float64Array::from_iter(
            values.map(|value| if let Value::Real(number) = value { Some(number) } else { None }),
        )),
        Kind::Boolean => Arc::new(BooleanArray::from_iter(
            values.map(|value| if let Value::Boolean(truth) = value { Some(truth) } else { None }),
        )),
        Kind::Text => {
            let (mut strings, mut text) = (StringBuilder::with_capacity(rows.len(), 81 * rows.len()), Vec::new());
            for value in values {
                text.clear();
                push_bare(&mut text, &value);
                strings.append_option(str::from_utf8(&text).ok().filter(|_| !matches!(value, Value::Null)));
            }
            Arc::new(strings.finish())
        }
    }
}

/// A table of `rows`, each after the row of `source` that its index names, if rows are kept.
pub(super) fn table<R: Row>(
    schema: &SchemaRef,
    rows: &[(usize, R)],
    source: Option<(&Whole, &RecordBatch)>,
) -> io::Result<RecordBatch> {
    let Some((whole, source)) = source else {
        let arrays = (0..R::COLUMNS.len()).map(|column| array(rows, column)).collect();
        return RecordBatch::try_new(Arc::clone(schema), arrays).map_err(io::Error::other);
    };
    let mut arrays = source.columns().to_vec();
    if R::REPLACES_GRIDS || !rows.iter().map(|&(index, _)| index).eq(0..source.num_rows()) {
        let indexes = UInt32Array::from_iter_values(rows.iter().map(|&(index, _)| index as u32));
        arrays = arrow_select::take::take_arrays(&arrays, &indexes, None).map_err(io::Error::other)?;
    }
    for (column, place) in whole.grid_columns.into_iter().enumerate().filter(|_| R::REPLACES_GRIDS) {
        let grids =
            rows.iter().map(|(_, row)| if let Value::Grid(grid) = row.value(column) { *grid } else { Grid::EMPTY });
        if let Some(place) = place {
            arrays[place] = with_grids(&arrays[place], grids)?;
        }
    }
    arrays.extend(added::<R>().map(|(column, _)| array(rows, column)));
    RecordBatch::try_new(Arc::clone(schema), arrays).map_err(io::Error::other)
}

/// Whether [`with_grids`] can rewrite a column of this type.
pub(super) fn can_take_grids(kind: &DataType) -> bool {
    match kind {
        DataType::List(item) | DataType::LargeList(item) | DataType::FixedSizeList(item, _) => {
            item.data_type().is_integer() || (item.data_type().is_nested() && can_take_grids(item.data_type()))
        }
        kind => matches!(kind, DataType::Utf8 | DataType::LargeUtf8 | DataType::Utf8View),
    }
}

/// A column like `array`, with `grids` in place of its own. What is null or empty stays so.
fn with_grids(array: &ArrayRef, grids: impl Iterator<Item = Grid>) -> io::Result<ArrayRef> {
    let strings: Vec<Option<&str>> = match array.data_type() {
        DataType::Utf8 => array.as_string::<i32>().iter().collect(),
        DataType::LargeUtf8 => array.as_string::<i64>().iter().collect(),
        DataType::Utf8View => array.as_string_view().iter().collect(),
        _ => {
            let has_slots = matches!(array.data_type(), DataType::FixedSizeList(..));
            let present = grids.enumerate().filter(|&(row, _)| has_slots || array.is_valid(row));
            return with_cells(array, &present.flat_map(|(_, grid)| grid.0).collect::<Vec<_>>());
        }
    };
    let respelt = |(old, grid): (Option<&str>, Grid)| {
        let Some(mut text) = old.map(|old| old.as_bytes().to_vec()) else { return Ok(None) };
        if !text.is_empty() {
            respell(&mut text, &grid)?;
        }
        String::from_utf8(text).map(Some).map_err(io::Error::other)
    };
    let strings: Vec<Option<String>> = strings.into_iter().zip(grids).map(respelt).collect::<io::Result<_>>()?;
    Ok(match array.data_type() {
        DataType::Utf8 => Arc::new(StringArray::from(strings)),
        DataType::LargeUtf8 => Arc::new(LargeStringArray::from(strings)),
        _ => Arc::new(StringViewArray::from(strings)),
    })
}

/// Lists like `array`, with `cells` for their integers.
fn with_cells(array: &ArrayRef, cells: &[u8]) -> io::Result<ArrayRef> {
    let data = array.to_data();
    let builder = match (data.child_data(), data.data_type().primitive_width()) {
        ([items], _) => {
            let items = with_cells(&make_array(items.clone()), cells)?.to_data();
            data.into_builder().child_data(vec![items])
        }
        (_, Some(width)) if data.len() == cells.len() => {
            let bytes: Vec<u8> =
                cells.iter().flat_map(|&cell| u64::from(cell).to_le_bytes().into_iter().take(width)).collect();
            data.into_builder().nulls(None).offset(0).buffers(vec![bytes.into()]).align_buffers(true)
        }
        _ => return Err(io::Error::other("a grid cannot be replaced inside its row, since its list has not 81 cells")),
    };
    builder.build().map(make_array).map_err(io::Error::other)
}
