//! A JSON document, or several in a row, held in memory.

use serde_json::Deserializer;
use serde_json::value::RawValue;

use super::leftovers::leftovers;
use super::row::{Field, Schema, fields, flatten};
use super::shape::{Part, Shape};
use super::walk::{check_size, mended};
use crate::dataset::error::Refusal;
use crate::dataset::limits::{MAX_ITEMS, sampler};
use crate::dataset::options::ReadOptions;
use crate::dataset::records::batch::Batch;
use crate::dataset::records::source::{Job, Source, ready_job};
use crate::dataset::records::summary::Skips;
use crate::dataset::records::value::Notation;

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
    notation: Notation,
}

impl Document {
    /// Cuts `text` into rows, and decides their columns. Returns the document, which is `None` if it has only empty
    /// lists, and the values that are part of no row.
    pub fn new(text: Vec<u8>, options: &ReadOptions) -> Result<(Option<Document>, Skips), Refusal> {
        let text = mended(text);
        check_size(&text)?;
        let mut shape = Shape::new(&text, options);
        let mut objects = Vec::new();
        for document in Deserializer::from_str(&text).into_iter::<&RawValue>() {
            let document = document?.get();
            let parts_before = shape.parts.len();
            shape.split(document)?;
            let is_one_part = shape.parts[parts_before..].first().is_some_and(|part| part.length() == document.len());
            // Every item of a list is a row, so only an object can have values left over.
            objects.extend((document.starts_with('{') && !is_one_part).then_some(document));
            if objects.len() > MAX_ITEMS {
                return Err(Refusal::JsonValues);
            }
        }
        let skips = leftovers(&text, &objects, &shape);
        if shape.parts.is_empty() && skips.is_empty() {
            return Ok((None, skips));
        }
        let Shape { parts, names, item_names, .. } = shape;
        let rows = Rows { text, parts, names, item_names, notation: options.notation() };
        let mut is_sampled = sampler();
        let sampled =
            rows.starting_at(0).take_while(|row| is_sampled(row.iter().map(|part| part.length()).sum())).count();
        let is_whole = rows.starting_at(0).nth(sampled).is_none();
        let schema = Schema::of(rows.starting_at(0).take(sampled).map(|row| rows.fields(row)), is_whole, options)?;
        Ok((Some(Document { rows, schema, batch_size: options.records_per_batch(), next: 0, counted: (0, 1) }), skips))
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
                0 => all.extend(fields(text, &self.item_names, self.notation)),
                name => flatten(&self.names[usize::from(name)], text, self.notation, &mut all),
            }
        }
        all
    }
}

impl Source for Document {
    fn next_job(&mut self) -> Result<Option<Job>, Refusal> {
        let mut batch = Batch::default();
        let text = &self.rows.text;
        for row in self.rows.starting_at(self.next).take(self.batch_size) {
            let fields = self.rows.fields(row);
            let puzzle =
                self.schema.puzzle_field(&fields).map(|field| field.text.as_ptr().addr() - text.as_ptr().addr());
            let (counted, line) = self.counted;
            let offset = puzzle.unwrap_or(row[0].start as usize).max(counted);
            let breaks = memchr::memchr_iter(b'\n', &text.as_bytes()[counted..offset]).count();
            self.counted = (offset, line + breaks as u64);
            self.schema.push(&mut batch, self.counted.1, &fields)?;
            self.next += row.len();
        }
        batch.progress = self.counted.0 as u64;
        Ok((!batch.lines.is_empty()).then(|| ready_job(batch)))
    }
}
