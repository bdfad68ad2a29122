//! Decoding one stored column into a value for each row.

use parquet::column::reader::{ColumnReader, ColumnReaderImpl};
use parquet::data_type::{ByteArray, DataType};
use parquet::errors::ParquetError;
use parquet::schema::types::ColumnDescPtr;

use crate::dataset::value::Value;

/// A reader of one column in one row group.
pub struct Leaf {
    pub column: ColumnDescPtr,
    pub reader: ColumnReader,
}

/// Some rows of a column, as Parquet stores them: the values that are not null, and two levels for every entry.
pub struct Decoded {
    column: ColumnDescPtr,
    rows: usize,
    /// How much of the path to each entry exists. Empty if the column has no nulls and no lists.
    definitions: Vec<i16>,
    /// The list that each entry continues: 0 starts a row.
    repetitions: Vec<i16>,
    texts: Vec<ByteArray>,
    numbers: Vec<f64>,
}

macro_rules! with_reader {
    ($column:expr, |$reader:ident| $body:expr) => {
        match $column {
            ColumnReader::BoolColumnReader($reader) => $body,
            ColumnReader::Int32ColumnReader($reader) => $body,
            ColumnReader::Int64ColumnReader($reader) => $body,
            ColumnReader::Int96ColumnReader($reader) => $body,
            ColumnReader::FloatColumnReader($reader) => $body,
            ColumnReader::DoubleColumnReader($reader) => $body,
            ColumnReader::ByteArrayColumnReader($reader) => $body,
            ColumnReader::FixedLenByteArrayColumnReader($reader) => $body,
        }
    };
}

fn too_short() -> ParquetError {
    ParquetError::General("a column has fewer rows than its row group".to_owned())
}

impl Leaf {
    pub fn skip(&mut self, rows: usize) -> Result<(), ParquetError> {
        let skipped = with_reader!(&mut self.reader, |reader| reader.skip_records(rows))?;
        if skipped == rows { Ok(()) } else { Err(too_short()) }
    }

    pub fn read(&mut self, rows: usize) -> Result<Decoded, ParquetError> {
        let (definitions, repetitions, texts, numbers) = Default::default();
        let mut all = Decoded { column: self.column.clone(), rows, definitions, repetitions, texts, numbers };
        match &mut self.reader {
            ColumnReader::ByteArrayColumnReader(reader) => all.texts = all.read(reader)?,
            ColumnReader::FixedLenByteArrayColumnReader(reader) => all.texts = convert(all.read(reader)?, Into::into),
            ColumnReader::BoolColumnReader(reader) => all.numbers = convert(all.read(reader)?, |_| f64::NAN),
            ColumnReader::Int96ColumnReader(reader) => all.numbers = convert(all.read(reader)?, |_| f64::NAN),
            ColumnReader::Int32ColumnReader(reader) => all.numbers = convert(all.read(reader)?, Into::into),
            ColumnReader::Int64ColumnReader(reader) => all.numbers = convert(all.read(reader)?, |number| number as f64),
            ColumnReader::FloatColumnReader(reader) => all.numbers = convert(all.read(reader)?, Into::into),
            ColumnReader::DoubleColumnReader(reader) => all.numbers = all.read(reader)?,
        }
        Ok(all)
    }
}

fn convert<T, U>(values: Vec<T>, each: impl Fn(T) -> U) -> Vec<U> {
    values.into_iter().map(each).collect()
}

impl Decoded {
    fn read<T: DataType>(&mut self, reader: &mut ColumnReaderImpl<T>) -> Result<Vec<T::T>, ParquetError> {
        let mut values = Vec::new();
        let (rows, ..) =
            reader.read_records(self.rows, Some(&mut self.definitions), Some(&mut self.repetitions), &mut values)?;
        if rows == self.rows { Ok(values) } else { Err(too_short()) }
    }

    pub fn bytes(&self) -> usize {
        self.texts.iter().map(ByteArray::len).sum::<usize>() + self.numbers.len()
    }

    /// Each row's string, if every row has exactly one.
    pub fn strings(&self) -> Option<&[ByteArray]> {
        (self.column.max_rep_level() == 0 && self.texts.len() == self.rows).then_some(&self.texts)
    }

    /// The items of each row's outermost list. A column that is no list has one item in each row.
    pub fn items(&self) -> impl Iterator<Item = Vec<Value<'_>>> {
        let depth = self.column.max_rep_level();
        let mut values =
            (self.texts.iter().map(|text| text.data().into())).chain(self.numbers.iter().copied().map(Value::Number));
        let mut entry = 0;
        (0..self.rows).map(move |_| {
            let mut lists: Vec<Vec<Value>> = Vec::new();
            loop {
                let definition = self.definitions.get(entry).copied().unwrap_or(self.column.max_def_level());
                if lists.is_empty() || self.repetitions.get(entry).is_some_and(|&level| level < depth) {
                    lists.push(Vec::new());
                }
                let value = if definition == self.column.max_def_level() { values.next() } else { None };
                // Below that level, it is the list that is null or empty.
                let is_item = definition >= self.column.repeated_ancestor_def_level();
                if is_item && let Some(list) = lists.last_mut() {
                    list.push(value.unwrap_or_default());
                }
                entry += 1;
                if self.repetitions.get(entry).is_none_or(|&level| level == 0) {
                    break;
                }
            }
            if depth <= 1 || lists.iter().all(Vec::is_empty) {
                lists.swap_remove(0)
            } else {
                lists.into_iter().map(Value::list).collect()
            }
        })
    }

    pub fn values(&self) -> impl Iterator<Item = Value<'_>> {
        let is_list = self.column.max_rep_level() > 0;
        self.items().map(move |mut items| if is_list { Value::list(items) } else { items.pop().unwrap_or_default() })
    }
}
