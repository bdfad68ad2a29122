//! Every column of some rows, as Arrow arrays, for writing them back.

use std::ops::Range;

use arrow_array::RecordBatch;
use arrow_schema::SchemaRef;
use parquet::arrow::arrow_reader::{
    ArrowReaderMetadata, ParquetRecordBatchReader, ParquetRecordBatchReaderBuilder, RowSelection, RowSelector,
};
use parquet::errors::ParquetError;

use crate::dataset::input::stored::Stored;

/// The columns of a Parquet file.
#[derive(Clone)]
pub struct Whole {
    pub schema: SchemaRef,
    /// The positions of the puzzle's and the label's.
    pub grid_columns: [Option<usize>; 2],
}

#[derive(Clone)]
pub struct Tables {
    pub stored: Stored,
    pub metadata: ArrowReaderMetadata,
}

impl Tables {
    /// Whether rows can be skipped without decoding them. Lists do not say how many rows a page has.
    pub fn can_skip(&self) -> bool {
        self.metadata.parquet_schema().columns().iter().all(|column| column.max_rep_level() == 0)
    }

    /// Reads `rows` of a group, `step` at a time.
    pub fn open(
        &self,
        group: usize,
        rows: Range<usize>,
        step: usize,
    ) -> Result<ParquetRecordBatchReader, ParquetError> {
        let selection = RowSelection::from(vec![RowSelector::skip(rows.start), RowSelector::select(rows.len())]);
        let builder = ParquetRecordBatchReaderBuilder::new_with_metadata(self.stored.clone(), self.metadata.clone());
        builder.with_row_groups(vec![group]).with_row_selection(selection).with_batch_size(step).build()
    }
}

pub fn next_table(reader: &mut ParquetRecordBatchReader, rows: usize) -> Result<RecordBatch, ParquetError> {
    let table = reader.next().transpose()?.filter(|table| table.num_rows() == rows);
    table.ok_or_else(|| ParquetError::General("the columns differ in length".to_owned()))
}
