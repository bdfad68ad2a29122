//! Decoding some rows of a Parquet file into records, on any thread.

use std::ops::Range;
use std::sync::{Arc, Mutex};

use parquet::errors::ParquetError;
use parquet::file::reader::FileReader;

use super::columns::ColumnOrigin;
use super::file::guarded;
use super::input::{ParquetInput, StoredRows, categories};
use super::leaf::{Decoded, Leaf};
use super::spell::texts;
use crate::answer::Value;
use crate::dataset::columns::{Batch, Roles};
use crate::dataset::error::ReadError;
use crate::dataset::options::Keep;
use crate::util::lock;

pub struct Decoder {
    pub input: Arc<ParquetInput>,
    roles: Roles,
    /// One for each column of `roles`.
    origins: Vec<ColumnOrigin>,
    /// The leaf columns that are decoded, in order: those that have a role, or all if rows are chosen among them.
    pub leaves: Vec<usize>,
    keep: Keep,
    /// Readers that jobs have finished with. A later job that reuses one need not decode its dictionaries again.
    idle: Mutex<Vec<Cursor>>,
}

struct Cursor {
    group: usize,
    row: usize,
    leaves: Vec<Leaf>,
}

/// Readers of some leaf columns in one row group, which may be asked to know their categories.
pub fn open_leaves(
    input: &ParquetInput,
    group: usize,
    leaves: &[usize],
    with_categories: bool,
) -> Result<Vec<Leaf>, ParquetError> {
    let group = input.file.get_row_group(group)?;
    let categorical = if with_categories { input.categorical_leaves() } else { Vec::new() };
    let open = |&leaf: &usize| {
        let is_ordered = categorical.get(leaf).copied().flatten();
        let categories = is_ordered.map(|is_ordered| categories(&*group, leaf, is_ordered)).transpose()?;
        let column = group.metadata().schema_descr().column(leaf);
        Ok(Leaf { column, reader: group.get_column_reader(leaf)?, categories: categories.unwrap_or_default() })
    };
    leaves.iter().map(open).collect()
}

impl Decoder {
    pub fn new(input: Arc<ParquetInput>, roles: Roles, origins: Vec<ColumnOrigin>, keep: Keep) -> Decoder {
        let is_wanted =
            |leaf: &usize| keep == Keep::Chosen || roles.used().any(|column| origins[column].leaves().contains(leaf));
        let leaves = (0..input.schema().num_columns()).filter(is_wanted).collect();
        Decoder { input, roles, origins, leaves, keep, idle: Mutex::default() }
    }

    /// The leaf column of the puzzles, or else of the predictions.
    pub fn main_leaf(&self) -> usize {
        self.origins[self.roles.used().next().unwrap_or(0)].leaves()[0]
    }

    pub fn read(
        &self,
        group: usize,
        rows: Range<usize>,
        first_line: u64,
        ends_group: bool,
    ) -> Result<Batch, ReadError> {
        let decoded = guarded(|| self.decode(group, rows.clone()))?;
        let mut batch = match self.read_plainly(&decoded, first_line) {
            Some(batch) => batch,
            None => self.read_any(&decoded, first_line, rows.len())?,
        };
        if self.keep != Keep::Nothing {
            let leaves =
                if self.keep == Keep::Chosen { decoded.into_iter().map(Arc::new).collect() } else { Vec::new() };
            batch.stored_rows =
                Some(Arc::new(StoredRows { input: Arc::clone(&self.input), group, end_group: ends_group, leaves }));
        }
        Ok(batch)
    }

    /// Decodes some rows of a row group. It reuses the idle cursor that is nearest before them, or opens a new one, and
    /// leaves that cursor idle at their end.
    fn decode(&self, group: usize, rows: Range<usize>) -> Result<Vec<Decoded>, ParquetError> {
        let nearest = {
            let mut idle = lock(&self.idle);
            idle.retain(|cursor| cursor.group >= group);
            let usable = (0..idle.len()).filter(|&index| idle[index].group == group && idle[index].row <= rows.start);
            usable.max_by_key(|&index| idle[index].row).map(|index| idle.swap_remove(index))
        };
        let open = || open_leaves(&self.input, group, &self.leaves, self.keep == Keep::Chosen);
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

    fn read_any(&self, decoded: &[Decoded], first_line: u64, rows: usize) -> Result<Batch, ReadError> {
        let mut columns: Vec<Vec<Value>> = vec![Vec::new(); self.origins.len()];
        for column in self.roles.used() {
            let origin = self.origins[column];
            columns[column] = if Some(column) == self.roles.group {
                texts(self.leaf(decoded, origin.leaves()[0]))
                    .into_iter()
                    .map(|text| Value::Text(text.into_bytes().into()))
                    .collect()
            } else {
                origin.values(|leaf| self.leaf(decoded, leaf), self.roles.notation_of(column))
            };
        }
        let mut batch = self.roles.new_batch(rows);
        for (row, line) in (first_line..).take(rows).enumerate() {
            self.roles.push_row(&mut batch, line, &|column| columns[column].get(row).cloned().unwrap_or_default())?;
        }
        Ok(batch)
    }

    /// Reads the common case: every puzzle and label is a string with just a character for each cell.
    fn read_plainly(&self, decoded: &[Decoded], first_line: u64) -> Option<Batch> {
        let roles = Some(&self.roles).filter(|roles| roles.reads_plainly() && roles.vacant.is_empty())?;
        let strings = |column: usize| self.leaf(decoded, self.origins[column].leaves()[0]).strings();
        let puzzles = strings(roles.puzzle?)?;
        let labels = roles.label.map_or(Some(puzzles), strings)?;
        let mut batch = roles.new_batch(puzzles.len());
        let mut rows = (first_line..).zip(puzzles.iter().zip(labels));
        rows.all(|(line, (puzzle, label))| batch.push_words(line, puzzle.data(), label.data(), &roles.notation))
            .then_some(batch)
    }
}
