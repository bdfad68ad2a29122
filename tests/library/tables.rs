//! Random tables in every format. Each gives exactly its rows' puzzles and labels, in order, or a refusal.

use std::io::Cursor;
use std::sync::Arc;

use bitdoku::dataset::{ReadError, ReadOptions, Reader};
use bitdoku::{Grid, Transform};
use parquet::data_type::{ByteArray, ByteArrayType, Int64Type};
use parquet::file::properties::WriterProperties;
use parquet::file::writer::SerializedFileWriter;
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value, json};

use crate::common::{A, SA};
use crate::{grid, on_threads, seeded};

/// How a column spells its grids.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Spelling {
    Dots,
    Zeros,
    Spaced,
    Drawn,
    Prompt,
    List,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Format {
    Delimited(char, &'static str, bool),
    JsonLines,
    Records,
    Columns,
    Index,
    Split,
    Parquet(usize),
    Npy,
}

#[derive(Clone, Debug)]
struct Table {
    format: Format,
    names: [&'static str; 2],
    spellings: [Spelling; 2],
    /// Of the puzzle, label, id and note columns.
    order: Vec<usize>,
    rows: usize,
    /// How many puzzles and labels are null at the start.
    nulls: [usize; 2],
    /// The row and column of each grid that has lost a cell.
    damaged: Vec<(usize, usize)>,
    batch_size: usize,
}

const NOTES: [&str; 6] = ["plain", "a, b; c", "two\nlines", "say \"so\"", "# 5", ""];

fn any_table() -> impl Strategy<Value = Table> {
    use Spelling::*;
    let delimited = (select(vec![',', ';', '\t', '|']), select(vec!["\n", "\r\n", "\r"]), any::<bool>());
    let format = prop_oneof![
        4 => delimited.prop_map(|(delimiter, ending, quotes_all)| Format::Delimited(delimiter, ending, quotes_all)),
        3 => select(vec![Format::JsonLines, Format::Records, Format::Columns, Format::Index, Format::Split, Format::Npy]),
        2 => select(vec![1, 7, 500, 5000]).prop_map(Format::Parquet),
    ];
    let names = [
        select(vec!["puzzle", "Quizzes", "question", "x", "start_state"]),
        select(vec!["solution", "ANSWER", "y", "end"]),
    ];
    let spellings = [(); 2].map(|()| select(vec![Dots, Dots, Zeros, Spaced, Drawn, Prompt, List]));
    let order = Just(vec![0, 1, 2, 3]).prop_shuffle();
    let nulls = [(); 2].map(|()| select(vec![0, 0, 0, 1, 40, 1500]));
    let damaged = prop::collection::vec((0..60_usize, 0..2_usize), 0..4);
    (format, names, spellings, order, select(vec![3, 5, 60, 60, 1800]), nulls, damaged, select(vec![1, 50, 700, 8192]))
        .prop_map(|(format, names, spellings, order, rows, nulls, damaged, batch_size)| Table {
            format,
            names,
            spellings,
            order,
            rows,
            nulls: nulls.map(|nulls| if nulls < rows && format != Format::Npy { nulls } else { 0 }),
            damaged,
            batch_size,
        })
}

impl Table {
    fn true_grid(row: usize, column: usize) -> Grid {
        Transform::random(5, row as u64).apply(&grid([A, SA][column]))
    }

    fn expected(&self, row: usize, column: usize) -> Option<Grid> {
        (row >= self.nulls[column] && !self.damaged.contains(&(row, column))).then(|| Table::true_grid(row, column))
    }

    fn value(&self, row: usize, column: usize) -> Value {
        match column {
            2 => return json!(row + 100),
            3 => return json!(NOTES[row % NOTES.len()]),
            _ if row < self.nulls[column] => return Value::Null,
            _ => {}
        }
        let whole = Table::true_grid(row, column);
        let lost = usize::from(self.damaged.contains(&(row, column)));
        let drawn = format!("{whole:#}")[2 * lost..].to_owned();
        match self.spellings[column] {
            Spelling::Dots => json!(whole.to_string()[lost..]),
            Spelling::Zeros => json!(whole.to_string()[lost..].replace('.', "0")),
            Spelling::Spaced => json!(drawn.replace('\n', " ")),
            Spelling::Drawn => json!(drawn),
            Spelling::Prompt => {
                json!(format!("For example, {A} gives\n{SA}\nNow, \"this\" one:\n{drawn}\nThat is all."))
            }
            Spelling::List => json!(whole.digits()[lost..]),
        }
    }

    fn name(&self, column: usize) -> &str {
        [self.names[0], self.names[1], "id", "note"][column]
    }

    fn object(&self, entry: impl Fn(usize) -> String) -> String {
        let entries: Vec<String> =
            self.order.iter().map(|&column| format!("{:?}:{}", self.name(column), entry(column))).collect();
        format!("{{{}}}", entries.join(","))
    }

    fn each_row(&self, between: &str, row: impl Fn(usize) -> String) -> String {
        (0..self.rows).map(row).collect::<Vec<_>>().join(between)
    }

    fn bytes(&self) -> Vec<u8> {
        let record = |row| self.object(|column| self.value(row, column).to_string());
        match self.format {
            Format::Delimited(delimiter, ending, quotes_all) => {
                let field = |value: Value| {
                    let text = value.as_str().map_or_else(|| value.to_string().replace("null", ""), str::to_owned);
                    let is_plain = !quotes_all && !text.contains([delimiter, '"', '\n', '#']);
                    if is_plain { text } else { format!("\"{}\"", text.replace('"', "\"\"")) }
                };
                let line = |value: &dyn Fn(usize) -> Value| {
                    self.order
                        .iter()
                        .map(|&column| field(value(column)))
                        .collect::<Vec<_>>()
                        .join(&delimiter.to_string())
                        + ending
                };
                line(&|column| json!(self.name(column)))
                    + &self.each_row("", |row| line(&|column| self.value(row, column)))
            }
            Format::JsonLines => self.each_row("\n", record),
            Format::Records => format!("[{}]", self.each_row(",\n", record)),
            Format::Index => format!("{{{}}}", self.each_row(",", |row| format!("\"{row}\":{}", record(row)))),
            Format::Columns => self.object(|column| {
                format!("{{{}}}", self.each_row(",", |row| format!("\"{row}\":{}", self.value(row, column))))
            }),
            Format::Split => {
                let row = |row| self.order.iter().map(|&column| self.value(row, column)).collect::<Value>();
                let names: Vec<&str> = self.order.iter().map(|&column| self.name(column)).collect();
                let index: Vec<usize> = (0..self.rows).collect();
                json!({"columns": names, "index": index, "data": (0..self.rows).map(row).collect::<Value>()})
                    .to_string()
            }
            Format::Parquet(group_size) => return self.parquet(group_size),
            Format::Npy => {
                let header = format!("{{'descr': '>i2', 'fortran_order': False, 'shape': ({}, 9, 9), }}", self.rows);
                let cells = (0..self.rows)
                    .flat_map(|row| self.expected(row, 0).map_or([-1; 81], |grid| grid.digits().map(i16::from)));
                return [
                    b"\x93NUMPY\x01\0\x76\0".to_vec(),
                    format!("{header:117}\n").into(),
                    cells.flat_map(i16::to_be_bytes).collect(),
                ]
                .concat();
            }
        }
        .into_bytes()
    }

    fn parquet(&self, group_size: usize) -> Vec<u8> {
        let is_list = |column: usize| column < 2 && self.spellings[column] == Spelling::List;
        let field = |&column: &usize| match self.name(column) {
            name if is_list(column) => {
                format!("optional group {name} (LIST) {{ repeated group list {{ required int64 element; }} }}")
            }
            "id" => "optional int64 id;".to_owned(),
            name => format!("optional binary {name} (STRING);"),
        };
        let schema = format!("message table {{ {} }}", self.order.iter().map(field).collect::<String>());
        let schema = Arc::new(parquet::schema::parser::parse_message_type(&schema).unwrap());
        let properties = WriterProperties::builder().set_write_batch_size(30).set_data_page_row_count_limit(90).build();
        let mut file = SerializedFileWriter::new(Vec::new(), schema, Arc::new(properties)).unwrap();
        for start in (0..self.rows).step_by(group_size) {
            let mut group = file.next_row_group().unwrap();
            for &column in &self.order {
                let mut writer = group.next_column().unwrap().unwrap();
                for value in (start..self.rows.min(start + group_size)).map(|row| self.value(row, column)) {
                    let items = value.as_array().cloned().unwrap_or(vec![value.clone()]);
                    let levels = vec![i16::from(!value.is_null()) + i16::from(value.is_array()); items.len()];
                    let repeats: Vec<i16> = (0..items.len()).map(|item| i16::from(item > 0)).collect();
                    let numbers: Vec<i64> = items.iter().filter_map(Value::as_i64).collect();
                    let text = value.as_str().map(ByteArray::from);
                    match is_list(column) || column == 2 {
                        true => writer.typed::<Int64Type>().write_batch(
                            &numbers,
                            Some(&levels),
                            is_list(column).then_some(&repeats),
                        ),
                        false => writer.typed::<ByteArrayType>().write_batch(text.as_slice(), Some(&levels), None),
                    }
                    .unwrap();
                }
                writer.close().unwrap();
            }
            group.close().unwrap();
        }
        file.into_inner().unwrap()
    }
}

type Records = Vec<[Option<Grid>; 2]>;

fn records(reader: Result<Reader, ReadError>) -> Result<Records, String> {
    let mut all = Vec::new();
    let grids = |batch: bitdoku::dataset::Batch| -> Records {
        let record = |row| batch.record(row);
        let grids = |row| [Some(record(row).puzzle), record(row).label].map(|grid| grid?.ok()?.grid());
        (0..batch.len()).map(grids).collect()
    };
    let gather = |more| {
        all.extend(more);
        Ok::<(), ReadError>(())
    };
    reader.and_then(|reader| on_threads(3, || reader.process(grids, gather))).map_err(|error| error.to_string())?;
    Ok(all)
}

proptest! {
    #![proptest_config(ProptestConfig { max_shrink_iters: 50, ..seeded(120) })]

    #[test]
    fn a_table_gives_its_rows_or_a_refusal(table in any_table()) {
        let mut options = ReadOptions::default();
        options.labels = true;
        options.batch_size = Some(table.batch_size);
        let bytes = table.bytes();
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, &bytes).unwrap();
        let label = |row| table.expected(row, 1).filter(|_| table.format != Format::Npy);
        let expected: Records = (0..table.rows).map(|row| [table.expected(row, 0), label(row)]).collect();

        // Only a table whose names say nothing, and whose grids say too little, may be refused.
        let is_unnamed = table.names[0].contains(['x', '_']) || table.names[1].len() < 4;
        let is_unclear = table.spellings[1] == Spelling::Prompt || table.nulls != [0, 0] || (table.rows < 9 && !table.damaged.is_empty());
        for read in [records(Reader::open(&file, &options)), records(Reader::new("in", Cursor::new(bytes.clone()), &options))] {
            match read {
                Ok(records) => prop_assert!(records == expected, "{:?}", records.iter().zip(&expected).position(|(read, row)| read != row)),
                Err(message) => prop_assert!(is_unnamed && is_unclear && message.contains("column`"), "{message}"),
            }
        }
        if table.format != Format::Npy {
            [options.column, options.label_column] = table.names.map(|name| Some(name.to_owned()));
            prop_assert!(records(Reader::open(&file, &options)) == Ok(expected), "with flags");
        }
    }
}
