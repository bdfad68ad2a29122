//! A JSON document, or several in a row, held in memory.

use serde_json::Deserializer;
use serde_json::value::RawValue;

use super::row::{Field, Schema, fields, flatten};
use super::shape::{Part, Shape};
use super::walk::checked;
use crate::dataset::batch::Batch;
use crate::dataset::error::Refusal;
use crate::dataset::limits::SAMPLE_ROWS;
use crate::dataset::options::ReadOptions;
use crate::dataset::source::{Job, Source, done};

pub struct Document {
    rows: Rows,
    pub schema: Schema,
    batch_size: usize,
    /// The first part that has not been read.
    next: usize,
    /// An offset in the text, and its line.
    counted: (usize, u64),
}

struct Rows {
    text: String,
    parts: Vec<Part>,
    names: Vec<String>,
    item_names: Vec<String>,
}

impl Document {
    pub fn new(text: Vec<u8>, options: &ReadOptions) -> Result<Document, Refusal> {
        let text =
            String::from_utf8(text).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned());
        let mut shape = Shape::new(&text, options);
        for document in Deserializer::from_str(&text).into_iter::<&RawValue>() {
            shape.split(checked(document?)?);
        }
        let Shape { parts, names, item_names, .. } = shape;
        let rows = Rows { text, parts, names, item_names };
        let is_whole = rows.starting_at(0).nth(SAMPLE_ROWS).is_none();
        let schema = Schema::of(rows.starting_at(0).take(SAMPLE_ROWS).map(|row| rows.fields(row)), is_whole, options)?;
        Ok(Document { rows, schema, batch_size: options.records_per_batch(), next: 0, counted: (0, 1) })
    }
}

impl Rows {
    fn starting_at(&self, part: usize) -> impl Iterator<Item = &[Part]> {
        self.parts[part..].chunk_by(|_, next| !next.starts_row)
    }

    fn fields(&self, row: &[Part]) -> Vec<Field<'_>> {
        let mut all = Vec::new();
        for part in row {
            let text = &self.text[part.start as usize..part.end as usize];
            match part.name {
                0 => all.extend(fields(text, &self.item_names)),
                name => flatten(&self.names[usize::from(name)], text, &mut all),
            }
        }
        all
    }
}

impl Source for Document {
    fn next_job(&mut self) -> Result<Option<Job>, Refusal> {
        let (mut batch, text) = (Batch::default(), &self.rows.text);
        for row in self.rows.starting_at(self.next).take(self.batch_size) {
            let fields = self.rows.fields(row);
            let puzzle =
                self.schema.puzzle_field(&fields).map(|field| field.text.as_ptr().addr() - text.as_ptr().addr());
            let (counted, line) = self.counted;
            let offset = puzzle.unwrap_or(row[0].start as usize).max(counted);
            self.counted =
                (offset, line + memchr::memchr_iter(b'\n', &text.as_bytes()[counted..offset]).count() as u64);
            self.schema.push(&mut batch, self.counted.1, &fields)?;
            self.next += row.len();
        }
        batch.progress = self.counted.0 as u64;
        Ok((!batch.lines.is_empty()).then(|| done(batch)))
    }
}
