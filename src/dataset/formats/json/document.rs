//! A JSON document, or several in a row, held in memory.

use std::sync::Arc;

use serde_json::Deserializer;
use serde_json::value::RawValue;

use super::leftovers::leftovers;
use super::row::{Field, Schema, fields, flatten};
use super::shape::{RowPart, Shape};
use super::walk::{check_size, mended, too_many_values};
use crate::dataset::columns::Skips;
use crate::dataset::error::ReadError;
use crate::dataset::formats::{BatchJob, Opened, Source, ready_job};
use crate::dataset::limits::{MAX_ITEMS, sampler};
use crate::dataset::options::ReadOptions;
use crate::dataset::plan::InputFormat;

/// A document that has been cut into rows.
pub struct Document {
    text: String,
    parts: Vec<RowPart>,
    names: Vec<String>,
    item_names: Vec<String>,
    /// The values that are part of no row.
    skips: Skips,
}

struct DocumentRows {
    document: Arc<Document>,
    schema: Schema,
    batch_size: usize,
    /// The first part that has not been read.
    next: usize,
    /// An offset in the text, and its line.
    counted: (usize, u64),
}

impl Document {
    pub fn new(text: Vec<u8>, options: &ReadOptions) -> Result<Arc<Document>, ReadError> {
        let text = mended(text);
        check_size(&text)?;
        let mut shape = Shape::new(&text, options);
        let mut objects = Vec::new();
        for value in Deserializer::from_str(&text).into_iter::<&RawValue>() {
            let value = value
                .map_err(|error| ReadError::new(format_args!("not valid JSON: {error}")).at(error.line() as u64))?
                .get();
            let parts_before = shape.parts.len();
            shape.split(value)?;
            let is_one_part = shape.parts[parts_before..].first().is_some_and(|part| part.length() == value.len());
            // Every item of a list is a row, so only an object can have values left over.
            if value.starts_with('{') && !is_one_part {
                objects.push(value);
            }
            if objects.len() > MAX_ITEMS {
                return Err(too_many_values());
            }
        }
        let skips = leftovers(&text, &objects, &shape);
        let Shape { parts, names, item_names, .. } = shape;
        Ok(Arc::new(Document { text, parts, names, item_names, skips }))
    }

    pub fn open(self: &Arc<Document>, options: &ReadOptions) -> Result<Opened, ReadError> {
        if self.parts.is_empty() && self.skips.is_empty() {
            return Ok(Opened::empty());
        }
        let mut is_sampled = sampler(options.sample_rows());
        let sampled =
            self.rows_from(0).take_while(|row| is_sampled(row.iter().map(|part| part.length()).sum())).count();
        let is_whole = self.rows_from(0).nth(sampled).is_none();
        let schema = Schema::of(self.rows_from(0).take(sampled).map(|row| self.fields(row)), is_whole, options)?;
        let roles = schema.roles.clone();
        let rows = DocumentRows {
            document: Arc::clone(self),
            schema,
            batch_size: options.records_per_batch(),
            next: 0,
            counted: (0, 1),
        };
        Ok(Opened { skipped: self.skips.clone(), ..Opened::with_columns(InputFormat::Json, &roles, rows) })
    }

    fn rows_from(&self, part: usize) -> impl Iterator<Item = &[RowPart]> {
        self.parts[part..].chunk_by(|_, next| !next.starts_row)
    }

    fn fields(&self, row: &[RowPart]) -> Vec<Field<'_>> {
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

impl Source for DocumentRows {
    fn next_job(&mut self) -> Result<Option<BatchJob>, ReadError> {
        let mut batch = self.schema.roles.new_batch(0);
        let text = &self.document.text;
        for row in self.document.rows_from(self.next).take(self.batch_size) {
            let fields = self.document.fields(row);
            let puzzle = self.schema.field(&fields, self.schema.roles.puzzle.or(self.schema.roles.prediction));
            let (counted, line) = self.counted;
            let offset = puzzle
                .map_or(row[0].start as usize, |field| field.text.as_ptr().addr() - text.as_ptr().addr())
                .max(counted);
            let breaks = memchr::memchr_iter(b'\n', &text.as_bytes()[counted..offset]).count();
            self.counted = (offset, line + breaks as u64);
            self.schema.push(&mut batch, self.counted.1, &fields)?;
            self.next += row.len();
        }
        batch.progress = self.counted.0 as u64;
        Ok((!batch.is_empty()).then(|| ready_job(batch)))
    }
}
