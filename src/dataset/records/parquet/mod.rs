//! Parquet files. Each job is a range of rows in one row group, which its own thread decodes.

mod columns;
mod file;
mod kept_metadata;
mod leaf;
mod spell;

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::{Arc, Mutex};

use columns::Origin;
pub use file::is_decoding;
use file::{ParquetFile, guarded};
pub(crate) use kept_metadata::{ARROW_NOTE, KeptMetadata};
use leaf::Leaf;
pub(crate) use leaf::{Decoded, Values, for_all_types};
use parquet::basic::Encoding;
use parquet::errors::ParquetError;
use parquet::file::reader::FileReader;
pub(crate) use spell::texts;

use crate::bulk::lock;
use crate::dataset::bytes::stored::Stored;
use crate::dataset::error::Refusal;
use crate::dataset::limits::{LONG_HEAD_BYTES, sampler};
use crate::dataset::options::ReadOptions;
use crate::dataset::plan::roles::{Column, Roles};
use crate::dataset::records::batch::Batch;
use crate::dataset::records::source::{Job, Source};
use crate::dataset::records::value::{Notation, Value};

pub(crate) struct Parquet {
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

struct Decoder {
    file: ParquetFile,
    roles: Roles,
    notation: Notation,
    /// The columns that make the records, each with its position in `roles`: the puzzle, the label, the prompt and the
    /// watched.
    wanted: Vec<(usize, Origin)>,
    /// The leaf columns that are decoded, in order: those of the wanted columns, or all if they are kept.
    leaves: Vec<usize>,
    kept_metadata: Option<KeptMetadata>,
    /// Readers that jobs have finished with. A later job that reuses one need not decode its dictionaries again.
    idle: Mutex<Vec<Cursor>>,
}

struct Cursor {
    group: usize,
    row: usize,
    leaves: Vec<Leaf>,
}

pub(crate) fn open(stored: Stored) -> Result<ParquetFile, Refusal> {
    guarded(|| ParquetFile::new(stored))
}

pub(crate) fn kept_metadata(file: &ParquetFile) -> Result<KeptMetadata, Refusal> {
    guarded(|| KeptMetadata::of(file.metadata().file_metadata()))
}

/// The first values of every column as lines of text, in which the size of the puzzles shows.
pub(crate) fn first_rows(file: &ParquetFile) -> Result<Vec<u8>, Refusal> {
    const ROWS: usize = 8;
    const LONGEST_VALUE: usize = 4096;
    fn spell(value: &Value, text: &mut Vec<u8>) {
        match value {
            Value::Text(words) => text.extend(&words[..words.len().min(LONGEST_VALUE)]),
            Value::Number(number) => text.extend(number.to_string().bytes()),
            Value::List(items) => items.iter().for_each(|item| spell(item, text)),
            _ => text.push(b'0'),
        }
        text.push(b' ');
    }
    guarded(|| {
        let mut text = Vec::new();
        let mut groups = file.metadata().row_groups().iter().enumerate();
        let Some((group, metadata)) = groups.find(|(_, group)| group.num_rows() > 0) else { return Ok(text) };
        let rows = usize::try_from(metadata.num_rows())?.min(ROWS);
        for leaf in 0..metadata.num_columns() {
            let decoded = open_leaves(file, group, &[leaf], None)?.remove(0).read(rows)?;
            for items in decoded.items(Notation::default()) {
                spell(&Value::List(items), &mut text);
                text.extend(b"\n\"\n");
            }
        }
        Ok(text)
    })
}

/// Readers of some leaf columns in one row group. With `kept_metadata`, they know their categories.
fn open_leaves(
    file: &ParquetFile,
    group: usize,
    leaves: &[usize],
    kept_metadata: Option<&KeptMetadata>,
) -> Result<Vec<Leaf>, ParquetError> {
    let group = file.get_row_group(group)?;
    let categorical = kept_metadata.map(KeptMetadata::categorical_leaves).unwrap_or_default();
    let open = |&leaf: &usize| {
        let is_ordered = categorical.get(leaf).copied().flatten();
        let categories =
            is_ordered.map(|is_ordered| kept_metadata::categories(&*group, leaf, is_ordered)).transpose()?;
        let column = group.metadata().schema_descr().column(leaf);
        Ok(Leaf { column, reader: group.get_column_reader(leaf)?, categories: categories.unwrap_or_default() })
    };
    leaves.iter().map(open).collect()
}

impl Parquet {
    /// Samples each column and gives it a role. `None` if the file has no rows. With `kept_metadata`, every column is
    /// kept.
    pub fn open(
        file: ParquetFile,
        kept_metadata: Option<KeptMetadata>,
        options: &ReadOptions,
    ) -> Result<Option<Parquet>, Refusal> {
        if file.metadata().row_groups().iter().all(|group| group.num_rows() == 0) {
            return Ok(None);
        }
        let schema = file.metadata().file_metadata().schema_descr();
        let all = columns::all(schema);
        let notation = options.notation();
        let mut sampled_row_bytes = vec![0; schema.num_columns()];
        let mut columns = Vec::new();
        for (name, origin) in &all {
            let (column, row_bytes) = guarded(|| sample(&file, name, *origin, notation))?;
            sampled_row_bytes[origin.leaves()[0]] = row_bytes;
            columns.push(column);
        }
        let roles = Roles::assign(columns, &options.without_rows())?;
        let may_hold_grids = |&index: &usize| roles.watches(index) && !roles.columns[index].is_numeric();
        let label = roles.label.filter(|&label| label != roles.puzzle);
        let wanted = [roles.puzzle].into_iter().chain(label).chain(roles.prompt);
        let wanted = wanted.chain((0..all.len()).filter(may_hold_grids));
        let wanted: Vec<_> = wanted.map(|index| (index, all[index].1)).collect();
        let is_wanted =
            |leaf: &usize| kept_metadata.is_some() || wanted.iter().any(|(_, origin)| origin.leaves().contains(leaf));
        let leaves = (0..schema.num_columns()).filter(is_wanted).collect();
        let grid_leaves = [Some(roles.puzzle), roles.label].map(|column| Some(all[column?].1.leaves()[0]));
        let kept_metadata = kept_metadata.map(|kept_metadata| KeptMetadata { grid_leaves, ..kept_metadata });
        let sizes = file
            .metadata()
            .row_groups()
            .iter()
            .flat_map(|group| group.columns())
            .map(|column| column.compressed_size() as f64);
        let bytes_per_row = sizes.sum::<f64>() / file.metadata().file_metadata().num_rows().max(1) as f64;
        Ok(Some(Parquet {
            bytes_per_row,
            decoder: Arc::new(Decoder { file, roles, notation, wanted, leaves, kept_metadata, idle: Mutex::default() }),
            batch_size: options.records_per_batch(),
            sampled_row_bytes,
            next_group: 0,
            ranges: VecDeque::new(),
            rows_given: 0,
        }))
    }

    pub fn roles(&self) -> &Roles {
        &self.decoder.roles
    }

    /// The metadata that is needed to write the rows back, if they are kept.
    pub fn kept_metadata(&self) -> Option<KeptMetadata> {
        self.decoder.kept_metadata.clone()
    }

    /// Cuts a row group where the pages of the puzzles end, so that no page is unpacked twice.
    fn cut(&self, group: usize) -> Result<VecDeque<Range<usize>>, ParquetError> {
        let group = self.decoder.file.get_row_group(group)?;
        let rows = usize::try_from(group.metadata().num_rows())?;
        let puzzles = self.decoder.wanted[0].1.leaves()[0];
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
        while let Some(page) = pages.peek_next_page()?.filter(|_| is_flat) {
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

/// What the first rows of a column hold, and their mean size.
fn sample(file: &ParquetFile, name: &str, origin: Origin, notation: Notation) -> Result<(Column, usize), ParquetError> {
    /// How many rows are read at a time. They are few, so that a column of pictures is not read for long.
    const STEP: usize = 8;
    let mut column = Column::new(Some(name.to_owned()), origin.leaves()[0] + 1);
    let mut is_sampled = sampler();
    let mut rows = 0;
    let mut bytes = 0;
    let groups = file.metadata().row_groups().iter().enumerate().filter(|(_, group)| group.num_rows() > 0);
    'sample: for (group, metadata) in groups {
        let mut leaves = open_leaves(file, group, &origin.leaves(), None)?;
        let group_rows = usize::try_from(metadata.num_rows())?;
        for start in (0..group_rows).step_by(STEP) {
            let count = STEP.min(group_rows - start);
            let decoded = leaves.iter_mut().map(|leaf| leaf.read(count)).collect::<Result<Vec<_>, _>>()?;
            let leaf = |leaf| &decoded[origin.leaves().iter().position(|&other| other == leaf).unwrap_or(0)];
            origin.values(leaf, notation).iter().for_each(|value| _ = column.add(value));
            rows += count;
            bytes += decoded[0].bytes();
            if !(0..count).all(|_| is_sampled(decoded[0].bytes() / count)) {
                break 'sample;
            }
        }
    }
    Ok((column, bytes / rows.max(1)))
}

impl Source for Parquet {
    fn next_job(&mut self) -> Result<Option<Job>, Refusal> {
        while self.ranges.is_empty() && self.next_group < self.decoder.file.num_row_groups() {
            self.ranges = guarded(|| self.cut(self.next_group))?;
            self.next_group += 1;
        }
        let Some(range) = self.ranges.pop_front() else { return Ok(None) };
        let decoder = Arc::clone(&self.decoder);
        let group = self.next_group - 1;
        let first_line = self.rows_given + 1;
        self.rows_given += range.len() as u64;
        let progress = (self.bytes_per_row * self.rows_given as f64) as u64;
        Ok(Some(Box::new(move || {
            let decoded = guarded(|| decoder.decode(group, range.clone()))?;
            let mut batch = decoder.records(&decoded, first_line, range.len())?;
            batch.progress = progress;
            batch.leaves.extend(decoded.into_iter().filter(|_| decoder.kept_metadata.is_some()).map(Arc::new));
            Ok(batch)
        })))
    }
}

impl Decoder {
    /// Decodes some rows of a row group. It reuses the idle cursor that is nearest before them, or opens a new one, and
    /// leaves that cursor idle at their end.
    fn decode(&self, group: usize, rows: Range<usize>) -> Result<Vec<Decoded>, ParquetError> {
        let nearest = {
            let mut idle = lock(&self.idle);
            idle.retain(|cursor| cursor.group >= group);
            let usable = (0..idle.len()).filter(|&index| idle[index].group == group && idle[index].row <= rows.start);
            usable.max_by_key(|&index| idle[index].row).map(|index| idle.swap_remove(index))
        };
        let open = || open_leaves(&self.file, group, &self.leaves, self.kept_metadata.as_ref());
        let mut cursor = nearest.map_or_else(|| open().map(|leaves| Cursor { group, row: 0, leaves }), Ok)?;
        let gap = rows.start - cursor.row;
        let read = |leaf: &mut Leaf| leaf.skip(gap).and_then(|()| leaf.read(rows.len()));
        let decoded = cursor.leaves.iter_mut().map(read).collect::<Result<_, _>>()?;
        lock(&self.idle).push(Cursor { row: rows.end, ..cursor });
        Ok(decoded)
    }

    /// What [`decode`](Decoder::decode) gave for one of the file's leaf columns.
    fn leaf<'a>(&self, decoded: &'a [Decoded], leaf: usize) -> &'a Decoded {
        &decoded[self.leaves.partition_point(|&other| other < leaf)]
    }

    fn records(&self, decoded: &[Decoded], first_line: u64, rows: usize) -> Result<Batch, Refusal> {
        let mut batch = Batch::with_capacity(rows, self.roles.label.is_some());
        if self.read_plainly(decoded, &mut batch).is_some() {
            batch.lines.extend(first_line..first_line + rows as u64);
            return Ok(batch);
        }
        batch.retract();
        let columns: Vec<Vec<Value>> = self
            .wanted
            .iter()
            .map(|(_, origin)| origin.values(|leaf| self.leaf(decoded, leaf), self.notation))
            .collect();
        for (row, line) in (first_line..).take(rows).enumerate() {
            let position = |column| self.wanted.iter().position(|&(index, _)| index == column);
            let value_of = |column| position(column).map_or(Value::Null, |position| columns[position][row].clone());
            self.roles.push_row(&mut batch, line, value_of)?;
        }
        Ok(batch)
    }

    /// Reads the common case: every puzzle and label is a string of 81 digits and dots, and every watched string is
    /// shorter. It adds grids but no lines to `batch`. After `None`, the caller must [retract](Batch::retract) them.
    fn read_plainly(&self, decoded: &[Decoded], batch: &mut Batch) -> Option<()> {
        for &(index, origin) in &self.wanted {
            let strings = self.leaf(decoded, origin.leaves()[0]).strings();
            for string in strings.filter(|_| self.roles.reads_plainly() && self.notation.symbols.is_none())? {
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
