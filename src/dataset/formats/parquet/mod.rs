//! Parquet files. Each job is a range of rows in one row group, which its own thread decodes.

mod columns;
mod decoder;
mod file;
mod input;
mod leaf;
mod spell;

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use columns::ColumnOrigin;
use decoder::{Decoder, open_leaves};
use file::guarded;
pub use file::is_decoding;
pub use input::{ARROW_NOTE, ParquetInput, SPARK_NOTE, StoredRows};
pub(crate) use leaf::for_all_types;
pub use leaf::{Decoded, Values};
use parquet::basic::Encoding;
use parquet::errors::ParquetError;
use parquet::file::reader::FileReader;

use super::opened::{BatchJob, Opened, RowFormat, Source};
use crate::dataset::columns::{ColumnProfile, Roles};
use crate::dataset::error::{ReadError, Setting};
use crate::dataset::limits::{LONG_HEAD_BYTES, sampler};
use crate::dataset::options::ReadOptions;
use crate::dataset::plan::InputFormat;

struct Parquet {
    decoder: Arc<Decoder>,
    batch_size: usize,
    /// The mean stored size of a row, for showing progress.
    bytes_per_row: f64,
    /// For each leaf column, the mean size of its first rows.
    sampled_row_bytes: Vec<usize>,
    /// The next row group to cut into ranges.
    next_group: usize,
    /// The ranges of rows that are left of the row group before `next_group`.
    ranges: VecDeque<Range<usize>>,
    rows_given: u64,
}

/// Samples each column and gives it a role.
pub fn open(input: &ParquetInput, options: &ReadOptions) -> Result<Opened, ReadError> {
    let metadata = input.file.metadata();
    if metadata.row_groups().iter().all(|group| group.num_rows() == 0) {
        return Ok(Opened { rows: RowFormat::Parquet(Arc::new(input.clone())), ..Opened::empty() });
    }
    let (names, origins): (Vec<String>, Vec<ColumnOrigin>) = columns::all(input.schema()).into_iter().unzip();
    let mut sampled_row_bytes = vec![0; input.schema().num_columns()];
    let mut columns = Vec::new();
    for (name, origin) in names.into_iter().zip(&origins) {
        let mut column = ColumnProfile::new(Some(name), origin.leaves()[0] + 1);
        sampled_row_bytes[origin.leaves()[0]] = guarded(|| sample(input, &mut column, *origin, options))?;
        columns.push(column);
    }
    let roles = Roles::assign(columns, options)?;
    let leaf_of = |column: usize| origins[column].leaves()[0];
    if let Some(column) = roles.used().find(|&column| input.is_permuted(leaf_of(column))) {
        let column = roles.columns[column].planned();
        return Err(ReadError::new(format_args!(
            "{column} is a tensor with a permutation of its axes; save it without one"
        )));
    }
    if let Some(column) = roles.group.filter(|&column| !spell::is_plain(&input.schema().column(leaf_of(column)))) {
        let cause = format!(
            "{} holds no strings, numbers or Booleans; convert it to strings for",
            roles.columns[column].planned()
        );
        return Err(ReadError::new(cause).advising(Setting::GroupColumn, ""));
    }

    let input = Arc::new(ParquetInput {
        grid_leaves: [roles.puzzle, roles.label].map(|column| column.map(leaf_of)),
        ..input.clone()
    });
    let stored_bytes: f64 = metadata
        .row_groups()
        .iter()
        .flat_map(|group| group.columns())
        .map(|column| column.compressed_size() as f64)
        .sum();
    let source = Parquet {
        bytes_per_row: stored_bytes / metadata.file_metadata().num_rows().max(1) as f64,
        decoder: Arc::new(Decoder::new(Arc::clone(&input), roles.clone(), origins, options.keep)),
        batch_size: options.records_per_batch(),
        sampled_row_bytes,
        next_group: 0,
        ranges: VecDeque::new(),
        rows_given: 0,
    };
    Ok(Opened { rows: RowFormat::Parquet(input), ..Opened::with_columns(InputFormat::Parquet, &roles, source) })
}

impl Parquet {
    /// Cuts a row group where the pages of the puzzles end, so that no page is unpacked twice.
    fn cut(&self, group: usize) -> Result<VecDeque<Range<usize>>, ParquetError> {
        let group = self.decoder.input.file.get_row_group(group)?;
        let rows = usize::try_from(group.metadata().num_rows())?;
        let puzzles = self.decoder.main_leaf();
        // Long texts make short batches, to bound memory. Texts from a dictionary share its memory, so their stored
        // size is a fair measure. Texts stored with shared prefixes grow when decoded, so the sample is used too.
        let row_bytes = |&leaf: &usize| {
            let column = group.metadata().column(leaf);
            let stored = column.uncompressed_size().max(column.num_values()).max(0) as usize / rows.max(1);
            let has_prefixes = column.encodings().any(|encoding| encoding == Encoding::DELTA_BYTE_ARRAY);
            stored.max(if has_prefixes { self.sampled_row_bytes[leaf] } else { 0 })
        };
        let row_bytes = self.decoder.leaves.iter().map(row_bytes).fold(0, usize::saturating_add);
        let most = (3 * self.batch_size).min(2 * LONG_HEAD_BYTES / row_bytes.max(1)).max(1);

        let mut pages = group.get_column_page_reader(puzzles)?;
        let mut page_ends = Vec::new();
        let is_flat = group.metadata().column(puzzles).column_descr().max_rep_level() == 0;
        while let Some(page) = pages.peek_next_page()?
            && is_flat
        {
            let count = page.num_rows.or(page.num_levels).filter(|_| !page.is_dict).unwrap_or(0);
            page_ends.push(page_ends.last().map_or(count, |end: &usize| end.saturating_add(count)));
            pages.skip_next_page()?;
        }
        if (is_flat && page_ends.last().copied().unwrap_or(0) != rows)
            || group.metadata().column(puzzles).num_values() < rows as i64
        {
            return Err(ParquetError::General("a column and its row group differ in length".to_owned()));
        }
        let mut ranges = VecDeque::new();
        let mut start = 0;
        while start < rows {
            let aim = start + self.batch_size.min(most);
            let page_end = page_ends.get(page_ends.partition_point(|&end| end < aim)).copied().unwrap_or(rows);
            let end = if page_end - start <= most { page_end } else { rows.min(aim) };
            ranges.push_back(start..end);
            start = end;
        }
        Ok(ranges)
    }
}

/// Adds the first rows of a column to its profile, and returns their mean size.
fn sample(
    input: &ParquetInput,
    column: &mut ColumnProfile,
    origin: ColumnOrigin,
    options: &ReadOptions,
) -> Result<usize, ParquetError> {
    /// How many rows are read at a time. They are few, so that a column of pictures is not read for long.
    const STEP: usize = 8;
    let notation = &options.notation();
    let mut is_sampled = sampler(options.sample_rows());
    let mut rows = 0;
    let mut bytes = 0;
    let groups = input.file.metadata().row_groups().iter().enumerate().filter(|(_, group)| group.num_rows() > 0);
    'sample: for (group, metadata) in groups {
        let mut leaves = open_leaves(input, group, &origin.leaves(), false)?;
        let group_rows = usize::try_from(metadata.num_rows())?;
        for start in (0..group_rows).step_by(STEP) {
            let count = STEP.min(group_rows - start);
            let decoded = leaves.iter_mut().map(|leaf| leaf.read(count)).collect::<Result<Vec<_>, _>>()?;
            let leaf = |leaf| &decoded[origin.leaves().iter().position(|&other| other == leaf).unwrap_or(0)];
            origin.values(leaf, notation).iter().for_each(|value| column.add(value, notation));
            rows += count;
            bytes += decoded[0].bytes();
            if !(0..count).all(|_| is_sampled(decoded[0].bytes() / count)) {
                break 'sample;
            }
        }
    }
    Ok(bytes / rows.max(1))
}

impl Source for Parquet {
    fn next_job(&mut self) -> Result<Option<BatchJob>, ReadError> {
        while self.ranges.is_empty() && self.next_group < self.decoder.input.file.num_row_groups() {
            self.ranges = guarded(|| self.cut(self.next_group))?;
            self.next_group += 1;
        }
        let Some(range) = self.ranges.pop_front() else { return Ok(None) };
        let decoder = Arc::clone(&self.decoder);
        let group = self.next_group - 1;
        let first_line = self.rows_given + 1;
        self.rows_given += range.len() as u64;
        let progress = (self.bytes_per_row * self.rows_given as f64) as u64;
        let ends_group = self.ranges.is_empty();
        Ok(Some(Box::new(move || {
            let mut batch = decoder.read(group, range, first_line, ends_group)?;
            batch.progress = progress;
            Ok(batch)
        })))
    }
}
