//! Parquet files. Each job is a range of rows in one row group, which its own thread decodes.

mod columns;
mod file;
mod leaf;
mod whole;

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::{Arc, Mutex};

use columns::Origin;
pub use file::is_decoding;
use file::{ParquetFile, guarded};
use leaf::{Decoded, Leaf};
use parquet::arrow::arrow_reader::{ArrowReaderMetadata, ParquetRecordBatchReader};
use parquet::errors::ParquetError;
use parquet::file::reader::FileReader;
pub(super) use whole::Whole;
use whole::{Tables, next_table};

use super::batch::Batch;
use super::error::Refusal;
use super::input::stored::Stored;
use super::limits::{LONG_HEAD_BYTES, SAMPLE_ROWS};
use super::options::ReadOptions;
use super::roles::{Column, Roles};
use super::source::{Job, Source};
use super::value::Value;
use crate::bulk::lock;

pub(super) struct Parquet {
    decoder: Arc<Decoder>,
    size: u64,
    batch_size: usize,
    /// The group after the one that `ranges` are left of.
    next_group: usize,
    ranges: VecDeque<Range<usize>>,
    rows_given: u64,
    /// Present if every column is kept, with the reader of the group where rows cannot be skipped.
    tables: Option<Tables>,
    in_order: Option<ParquetRecordBatchReader>,
}

struct Decoder {
    file: ParquetFile,
    roles: Roles,
    /// The columns that are read, each with its position in `roles`: the puzzle, the label, and the watched.
    wanted: Vec<(usize, Origin)>,
    /// Readers that a job has finished with. Going on with one spares decoding its dictionaries again.
    idle: Mutex<Vec<Cursor>>,
}

struct Cursor {
    group: usize,
    row: usize,
    /// For each wanted column.
    leaves: Vec<Vec<Leaf>>,
}

impl Parquet {
    /// `None` if the file has no rows.
    pub fn open(stored: Stored, options: &ReadOptions) -> Result<Option<Parquet>, Refusal> {
        let size = stored.length;
        let file = guarded(|| ParquetFile::new(stored.clone()))?;
        let metadata =
            || guarded(|| ArrowReaderMetadata::try_new(Arc::new(file.metadata().clone()), Default::default()));
        let tables = options.columns.then(|| metadata().map(|metadata| Tables { stored, metadata })).transpose()?;
        if file.metadata().row_groups().iter().all(|group| group.num_rows() == 0) {
            return Ok(None);
        }
        let all = columns::all(file.metadata().file_metadata().schema_descr());
        let sample = |(name, origin): &(String, Origin)| guarded(|| sample(&file, name, *origin));
        let roles = Roles::assign(all.iter().map(sample).collect::<Result<_, _>>()?, &options.without_rows())?;
        let may_hold_grids = |&index: &usize| roles.watches(index) && !roles.columns[index].is_numeric();
        let label = roles.label.filter(|&label| label != roles.puzzle);
        let wanted = [roles.puzzle].into_iter().chain(label).chain((0..all.len()).filter(may_hold_grids));
        let wanted = wanted.map(|index| (index, all[index].1)).collect();
        let decoder = Arc::new(Decoder { file, roles, wanted, idle: Mutex::default() });
        Ok(Some(Parquet {
            decoder,
            size,
            batch_size: options.records_per_batch(),
            next_group: 0,
            ranges: VecDeque::new(),
            rows_given: 0,
            tables,
            in_order: None,
        }))
    }

    pub fn roles(&self) -> &Roles {
        &self.decoder.roles
    }

    /// What writing the rows back takes, if they are kept.
    pub fn whole(&self) -> Option<Whole> {
        let (Decoder { roles, wanted, .. }, metadata) = (&*self.decoder, &self.tables.as_ref()?.metadata);
        let root = |column: usize| {
            let (_, origin) = wanted.iter().find(|&&(index, _)| index == column)?;
            Some(metadata.parquet_schema().get_column_root_idx(origin.leaves()[0]))
        };
        Some(Whole {
            schema: Arc::clone(metadata.schema()),
            grid_columns: [root(roles.puzzle), roles.label.and_then(root)],
        })
    }

    /// Cuts a row group where the pages of the puzzles end, so that no page is unpacked twice.
    fn cut(&self, group: usize) -> Result<VecDeque<Range<usize>>, ParquetError> {
        let group = self.decoder.file.get_row_group(group)?;
        let rows = usize::try_from(group.metadata().num_rows())?;
        let leaves: Vec<usize> = self.decoder.wanted.iter().flat_map(|(_, origin)| origin.leaves()).collect();
        let size = |&leaf: &usize| {
            let column = group.metadata().column(leaf);
            column.uncompressed_size().max(column.num_values()).max(0) as usize
        };
        // Long texts make short batches.
        let row_bytes = (0..group.num_columns())
            .filter(|leaf| self.tables.is_some() || leaves.contains(leaf))
            .fold(0_usize, |bytes, leaf| bytes.saturating_add(size(&leaf)))
            / rows.max(1);
        let most = (3 * self.batch_size).min(2 * LONG_HEAD_BYTES / row_bytes.max(1)).max(1);

        let (mut pages, mut page_ends) = (group.get_column_page_reader(leaves[0])?, Vec::new());
        let is_flat = group.metadata().column(leaves[0]).column_descr().max_rep_level() == 0;
        while let Some(page) = pages.peek_next_page()?.filter(|_| is_flat) {
            let count = page.num_rows.or(page.num_levels).filter(|_| !page.is_dict).unwrap_or(0);
            page_ends.push(page_ends.last().map_or(count, |end: &usize| end.saturating_add(count)));
            pages.skip_next_page()?;
        }
        if (is_flat && page_ends.last().copied().unwrap_or(0) != rows)
            || group.metadata().column(leaves[0]).num_values() < rows as i64
        {
            return Err(ParquetError::General("a column and its row group differ in length".to_owned()));
        }
        let (mut ranges, mut start) = (VecDeque::new(), 0);
        while start < rows {
            let aim = start + self.batch_size.min(most);
            let page_end = page_ends.get(page_ends.partition_point(|&end| end < aim)).copied().unwrap_or(rows);
            let is_free = self.tables.as_ref().is_none_or(Tables::can_skip);
            let end = if is_free && page_end - start <= most { page_end } else { rows.min(aim) };
            ranges.push_back(start..end);
            start = end;
        }
        Ok(ranges)
    }
}

/// What the first rows of a column hold.
fn sample(file: &ParquetFile, name: &str, origin: Origin) -> Result<Column, ParquetError> {
    /// Few enough that a column of pictures is not read for long.
    const STEP: usize = 32;
    let mut column = Column::new(Some(name.to_owned()), origin.leaves()[0] + 1);
    let (mut rows, mut bytes) = (0, 0);
    for (group, metadata) in file.metadata().row_groups().iter().enumerate().filter(|(_, group)| group.num_rows() > 0) {
        let (mut leaves, mut left) = (origin.open(file, group)?, usize::try_from(metadata.num_rows())?);
        while left > 0 {
            if rows >= SAMPLE_ROWS || bytes >= LONG_HEAD_BYTES {
                return Ok(column);
            }
            let count = left.min(STEP);
            let decoded = leaves.iter_mut().map(|leaf| leaf.read(count)).collect::<Result<Vec<_>, _>>()?;
            origin.values(&decoded).iter().for_each(|value| _ = column.add(value));
            (left, rows, bytes) = (left - count, rows + count, bytes + decoded[0].bytes());
        }
    }
    Ok(column)
}

impl Source for Parquet {
    fn next_job(&mut self) -> Result<Option<Job>, Refusal> {
        while self.ranges.is_empty() && self.next_group < self.decoder.file.num_row_groups() {
            self.ranges = guarded(|| self.cut(self.next_group))?;
            if let (Some(tables), Some(first), Some(last)) = (&self.tables, self.ranges.front(), self.ranges.back()) {
                let open = || guarded(|| tables.open(self.next_group, 0..last.end, first.len()));
                self.in_order = (!tables.can_skip()).then(open).transpose()?;
            }
            self.next_group += 1;
        }
        let Some(range) = self.ranges.pop_front() else { return Ok(None) };
        let (decoder, group, first_line) = (Arc::clone(&self.decoder), self.next_group - 1, self.rows_given + 1);
        self.rows_given += range.len() as u64;
        let rows = decoder.file.metadata().file_metadata().num_rows().max(1);
        let progress = (self.size as f64 * self.rows_given as f64 / rows as f64) as u64;
        let table = self.in_order.as_mut().map(|reader| guarded(|| next_table(reader, range.len()))).transpose()?;
        let tables = self.tables.clone().filter(|_| table.is_none());
        Ok(Some(Box::new(move || {
            let decoded = guarded(|| decoder.decode(group, range.clone()))?;
            let mut batch = decoder.records(&decoded, first_line, range.len())?;
            let read = |tables: Tables| {
                guarded(|| next_table(&mut tables.open(group, range.clone(), range.len())?, range.len()))
            };
            (batch.progress, batch.table) = (progress, tables.map(read).transpose()?.or(table));
            Ok(batch)
        })))
    }
}

impl Decoder {
    fn decode(&self, group: usize, rows: Range<usize>) -> Result<Vec<Vec<Decoded>>, ParquetError> {
        let nearest = {
            let mut idle = lock(&self.idle);
            idle.retain(|cursor| cursor.group >= group);
            let usable = (0..idle.len()).filter(|&index| idle[index].group == group && idle[index].row <= rows.start);
            usable.max_by_key(|&index| idle[index].row).map(|index| idle.swap_remove(index))
        };
        let open = || self.wanted.iter().map(|(_, origin)| origin.open(&self.file, group)).collect::<Result<_, _>>();
        let mut cursor = nearest.map_or_else(|| open().map(|leaves| Cursor { group, row: 0, leaves }), Ok)?;
        let gap = rows.start - cursor.row;
        let read = |leaf: &mut Leaf| leaf.skip(gap).and_then(|()| leaf.read(rows.len()));
        let decoded =
            cursor.leaves.iter_mut().map(|leaves| leaves.iter_mut().map(read).collect()).collect::<Result<_, _>>()?;
        lock(&self.idle).push(Cursor { row: rows.end, ..cursor });
        Ok(decoded)
    }

    fn records(&self, decoded: &[Vec<Decoded>], first_line: u64, rows: usize) -> Result<Batch, Refusal> {
        let mut batch = Batch::with_capacity(rows, self.roles.label.is_some());
        if self.read_plainly(decoded, &mut batch).is_some() {
            batch.lines.extend(first_line..first_line + rows as u64);
            return Ok(batch);
        }
        batch.retract();
        let columns: Vec<Vec<Value>> =
            self.wanted.iter().zip(decoded).map(|((_, origin), leaves)| origin.values(leaves)).collect();
        for (row, line) in (first_line..).take(rows).enumerate() {
            let position = |column| self.wanted.iter().position(|&(index, _)| index == column);
            let value_of = |column| position(column).map_or(Value::Null, |position| columns[position][row].clone());
            self.roles.push_row(&mut batch, line, value_of)?;
        }
        Ok(batch)
    }

    /// The common case: every puzzle and label is a string of 81 digits and dots, and no watched string is as long.
    fn read_plainly(&self, decoded: &[Vec<Decoded>], batch: &mut Batch) -> Option<()> {
        for (&(index, _), leaves) in self.wanted.iter().zip(decoded) {
            for string in leaves[0].strings().filter(|_| self.roles.reads_plainly())? {
                match string.data() {
                    text if index == self.roles.puzzle => batch.puzzles.push_plain(text.try_into().ok()?),
                    text if Some(index) == self.roles.label => batch.labels.push_plain(text.try_into().ok()?),
                    text => (text.len() < 81).then_some(true),
                }?;
            }
        }
        Some(())
    }
}
