//! Some rows of one stored column, just as Parquet has them, so that they can be written back whatever their type.

use std::sync::Arc;

use parquet::column::reader::ColumnReader;
use parquet::data_type::{ByteArray, FixedLenByteArray, Int96};
use parquet::errors::ParquetError;
use parquet::schema::types::ColumnDescPtr;

use crate::answer::{Notation, Value};

/// A reader of one column in one row group.
pub struct Leaf {
    pub column: ColumnDescPtr,
    pub reader: ColumnReader,
    pub categories: Categories,
}

/// The dictionary of a categorical column, whose order is that of its categories. Empty for any other.
pub type Categories = Arc<[ByteArray]>;

/// Some rows of a leaf column: the values that are not null, and a definition and a repetition level for every entry.
#[derive(Clone, Debug)]
pub struct Decoded {
    pub column: ColumnDescPtr,
    pub rows: usize,
    /// How much of the path to each entry exists. Empty if the column has no nulls and no lists.
    pub definitions: Vec<i16>,
    /// The list that each entry continues: 0 starts a row. Empty if the column has no lists.
    pub repetitions: Vec<i16>,
    pub values: Values,
    pub categories: Categories,
}

#[derive(Clone, Debug)]
pub enum Values {
    Boolean(Vec<bool>),
    Int32(Vec<i32>),
    Int64(Vec<i64>),
    Int96(Vec<Int96>),
    Float(Vec<f32>),
    Double(Vec<f64>),
    Bytes(Vec<ByteArray>),
    Fixed(Vec<FixedLenByteArray>),
}

/// Expands `$each!` once, with every variant of [`Values`], and those of Parquet's reader and writer that go with it.
macro_rules! for_all_types {
    ($each:ident) => {
        $each!(
            (Boolean, BoolColumnReader, BoolColumnWriter),
            (Int32, Int32ColumnReader, Int32ColumnWriter),
            (Int64, Int64ColumnReader, Int64ColumnWriter),
            (Int96, Int96ColumnReader, Int96ColumnWriter),
            (Float, FloatColumnReader, FloatColumnWriter),
            (Double, DoubleColumnReader, DoubleColumnWriter),
            (Bytes, ByteArrayColumnReader, ByteArrayColumnWriter),
            (Fixed, FixedLenByteArrayColumnReader, FixedLenByteArrayColumnWriter)
        )
    };
}

pub(crate) use for_all_types;

/// Where a row starts among the levels, and among the values.
#[derive(Clone, Copy, Default)]
pub struct RowStart {
    pub entry: usize,
    pub value: usize,
}

fn too_short() -> ParquetError {
    ParquetError::General("a column has fewer rows than its row group".to_owned())
}

impl Leaf {
    pub fn skip(&mut self, rows: usize) -> Result<(), ParquetError> {
        macro_rules! skip {
            ($(($values:ident, $reader:ident, $writer:ident)),+) => {
                match &mut self.reader { $(ColumnReader::$reader(reader) => reader.skip_records(rows)?),+ }
            };
        }
        if for_all_types!(skip) == rows { Ok(()) } else { Err(too_short()) }
    }

    pub fn read(&mut self, rows: usize) -> Result<Decoded, ParquetError> {
        let mut definitions = Vec::new();
        let mut repetitions = Vec::new();
        macro_rules! read {
            ($(($values:ident, $reader:ident, $writer:ident)),+) => {
                match &mut self.reader {
                    $(ColumnReader::$reader(reader) => {
                        let mut values = Vec::new();
                        let read =
                            reader.read_records(rows, Some(&mut definitions), Some(&mut repetitions), &mut values)?;
                        (read.0, Values::$values(values))
                    }),+
                }
            };
        }
        let (rows_read, values) = for_all_types!(read);
        let column = self.column.clone();
        let categories = self.categories.clone();
        let is_whole = rows_read == rows && repetitions.first().is_none_or(|&level| level == 0);
        is_whole.then_some(Decoded { column, rows, definitions, repetitions, values, categories }).ok_or_else(too_short)
    }
}

impl Decoded {
    /// About how large its values are.
    pub fn bytes(&self) -> usize {
        match &self.values {
            Values::Bytes(values) => values.iter().map(ByteArray::len).sum(),
            Values::Fixed(values) => values.iter().map(|value| value.len()).sum(),
            _ => self.definitions.len().max(self.rows),
        }
    }

    /// Each row's string, if every row has exactly one.
    pub fn strings(&self) -> Option<&[ByteArray]> {
        let Values::Bytes(strings) = &self.values else { return None };
        (self.column.max_rep_level() == 0 && strings.len() == self.rows).then_some(strings)
    }

    /// The start of each row, and then the end of the last.
    pub fn row_starts(&self) -> Vec<RowStart> {
        let mut starts = Vec::with_capacity(self.rows + 1);
        let mut next = RowStart::default();
        while next.entry < self.definitions.len().max(self.rows) {
            if self.repetitions.get(next.entry).is_none_or(|&level| level == 0) {
                starts.push(next);
            }
            next.value +=
                usize::from(self.definitions.get(next.entry).is_none_or(|&level| level == self.column.max_def_level()));
            next.entry += 1;
        }
        starts.push(next);
        starts
    }

    /// The rows at `indexes`.
    pub fn take(&self, indexes: &[usize]) -> Decoded {
        let starts = self.row_starts();
        let levels = |all: &[i16]| {
            let of_row = |&row: &usize| all.get(starts[row].entry..starts[row + 1].entry).unwrap_or_default();
            indexes.iter().flat_map(of_row).copied().collect()
        };
        macro_rules! take {
            ($(($values:ident, $reader:ident, $writer:ident)),+) => {
                match &self.values {
                    $(Values::$values(all) => {
                        let of_row = |&row: &usize| &all[starts[row].value..starts[row + 1].value];
                        Values::$values(indexes.iter().flat_map(of_row).cloned().collect())
                    }),+
                }
            };
        }
        Decoded {
            column: self.column.clone(),
            rows: indexes.len(),
            definitions: levels(&self.definitions),
            repetitions: levels(&self.repetitions),
            values: for_all_types!(take),
            categories: self.categories.clone(),
        }
    }

    /// A copy whose strings do not keep the pages that they came from in memory.
    pub fn detached(&self) -> Decoded {
        let values = match &self.values {
            Values::Bytes(all) => Values::Bytes(all.iter().map(|bytes| bytes.data().to_vec().into()).collect()),
            Values::Fixed(all) => Values::Fixed(all.iter().map(|bytes| bytes.data().to_vec().into()).collect()),
            numbers => numbers.clone(),
        };
        Decoded { values, ..self.clone() }
    }

    fn value(&self, index: usize) -> Option<Value<'_>> {
        Some(match &self.values {
            Values::Bytes(all) => all.get(index)?.data().into(),
            Values::Fixed(all) => all.get(index)?.data().into(),
            Values::Int32(all) => Value::Number((*all.get(index)?).into()),
            Values::Int64(all) => Value::Number(*all.get(index)? as f64),
            Values::Float(all) => Value::Number((*all.get(index)?).into()),
            Values::Double(all) => Value::Number(*all.get(index)?),
            Values::Boolean(all) => if *all.get(index)? { "true" } else { "false" }.as_bytes().into(),
            Values::Int96(_) => Value::Number(f64::NAN),
        })
    }

    /// Each row's values, in a group for each item of its lists at a `depth`. At depth 0 a row is one group.
    ///
    /// The groups of two columns match one to one, if both columns lie in those lists.
    pub fn groups(&self, depth: i16) -> impl Iterator<Item = Vec<Vec<Value<'_>>>> {
        let mut values = (0..).map_while(|index| self.value(index));
        let mut entry = 0;
        (0..self.rows).map(move |_| {
            let mut groups: Vec<Vec<Value>> = Vec::new();
            loop {
                let definition = self.definitions.get(entry).copied().unwrap_or(self.column.max_def_level());
                if groups.is_empty() || self.repetitions.get(entry).is_some_and(|&level| level <= depth) {
                    groups.push(Vec::new());
                }
                let value = if definition == self.column.max_def_level() { values.next() } else { None };
                // At a lower definition level the entry is no item, but stands for a list that is null or empty.
                let is_item = definition >= self.column.repeated_ancestor_def_level();
                if is_item && let Some(group) = groups.last_mut() {
                    group.push(value.unwrap_or_default());
                }
                entry += 1;
                if self.repetitions.get(entry).is_none_or(|&level| level == 0) {
                    return groups;
                }
            }
        })
    }

    /// The items of each row's outermost list. A column that is no list has one item in each row.
    fn items<'a>(&'a self, notation: &Notation) -> impl Iterator<Item = Vec<Value<'a>>> {
        let depth = self.column.max_rep_level();
        self.groups(depth - 1).map(move |mut lists| {
            if depth <= 1 || lists.iter().all(Vec::is_empty) {
                lists.swap_remove(0)
            } else {
                lists.into_iter().map(|list| Value::list(list, notation)).collect()
            }
        })
    }

    pub fn row_values<'a>(&'a self, notation: &Notation) -> impl Iterator<Item = Value<'a>> {
        let is_list = self.column.max_rep_level() > 0;
        let value = move |mut items| {
            if is_list { Value::list(items, notation) } else { Vec::pop(&mut items).unwrap_or_default() }
        };
        self.items(notation).map(value)
    }
}
