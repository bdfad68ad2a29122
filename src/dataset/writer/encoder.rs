//! The part of writing that any thread can do.

use std::io;
use std::ops::Range;
use std::sync::Arc;

use super::arrays::{ArrayLayout, ArrayRows};
use super::compress::{Codec, TextBlock};
use super::kept::{self, KeptTable};
use super::name::Format;
#[cfg(feature = "parquet")]
use super::parquet::{ParquetLayout, ParquetRows};
use super::{refuse, text};
use crate::answer::lines::without_ending;
use crate::dataset::columns::Batch;
use crate::dataset::formats::json::JsonLines;
use crate::puzzle::{Column, Echo, Puzzles, Table};

/// Turns tables into chunks for the [`Writer`](super::Writer) that it came from.
pub struct Encoder {
    encoding: Encoding,
    codec: Option<Codec>,
    /// Which of `puzzle` and `solution` a chosen record is written with.
    record_columns: Vec<&'static str>,
    keeps_notes: bool,
}

/// How the rows of one input are written.
#[derive(Clone)]
pub enum Encoding {
    /// It has none.
    Nothing,
    Text {
        format: Format,
        header: Vec<u8>,
    },
    KeptTable(Arc<KeptTable>),
    KeptJson {
        lines: Arc<JsonLines>,
        offset: i64,
    },
    Arrays(Arc<ArrayLayout>),
    #[cfg(feature = "parquet")]
    Parquet(Arc<ParquetLayout>),
}

/// Some rows, ready to be written.
pub struct Chunk(pub(super) Encoded);

pub enum Encoded {
    Nothing,
    Text(TextBlock),
    Arrays(ArrayRows),
    #[cfg(feature = "parquet")]
    Parquet(ParquetRows),
}

impl Encoding {
    /// What goes above the first row of a text.
    pub fn header(&self) -> &[u8] {
        match self {
            Encoding::Text { header, .. } => header,
            Encoding::KeptTable(kept) => &kept.header,
            _ => &[],
        }
    }

    /// What goes between two chunks of a text.
    pub fn between(&self) -> &[u8] {
        if let Encoding::Text { format: Format::Grid, .. } = self { b"\n" } else { b"" }
    }

    /// Refuses the rows of a `next` input unless they can share a file with these.
    pub fn accept(&self, next: &Encoding) -> io::Result<()> {
        let is_alike = match (self, next) {
            (Encoding::KeptTable(ours), Encoding::KeptTable(theirs)) => ours.is_like(theirs),
            (Encoding::KeptJson { .. }, Encoding::KeptJson { .. }) => true,
            (Encoding::Arrays(ours), Encoding::Arrays(theirs)) => ours == theirs,
            #[cfg(feature = "parquet")]
            (Encoding::Parquet(ours), Encoding::Parquet(theirs)) => return ours.accept(theirs),
            (Encoding::Text { format: ours, header }, Encoding::Text { format: theirs, .. }) => {
                ours == theirs && header == next.header()
            }
            _ => !self.header().is_empty() && self.header().trim_ascii_end() == next.header().trim_ascii_end(),
        };
        if is_alike {
            Ok(())
        } else {
            refuse("its header or layout differs from the first file's, so their records cannot share a file")
        }
    }
}

impl Encoder {
    pub(super) fn new(encoding: Encoding, codec: Option<Codec>, keeps_notes: bool) -> Encoder {
        Encoder { encoding, codec, record_columns: Vec::new(), keeps_notes }
    }

    pub(super) fn of_records(self, columns: &Table) -> Encoder {
        Encoder { record_columns: columns.columns.iter().map(|&(name, _)| name).collect(), ..self }
    }

    /// Whether chosen records are written as their input's own rows, rather than as just their grids.
    pub fn keeps_rows(&self) -> bool {
        !self.record_columns.contains(&"puzzle")
    }

    /// Encodes some `rows` of a batch, after [`begin_records`](super::Writer::begin_records).
    ///
    /// # Errors
    /// As for [`encode`](Encoder::encode).
    pub fn encode_records(&self, batch: &Batch, rows: Vec<u32>) -> io::Result<Chunk> {
        let no_labels = Puzzles::new(batch.records.puzzles.symbols());
        let mut table = Table { echo: if self.keeps_rows() { Echo::Line } else { Echo::Nothing }, ..Table::default() };
        for &name in &self.record_columns {
            let grids = if name == "puzzle" {
                &batch.records.puzzles
            } else {
                batch.records.labels.as_ref().unwrap_or(&no_labels)
            };
            table = table.with(name, Column::Grids(grids.select(rows.iter().map(|&row| row as usize))));
        }
        table.source_rows = rows;
        self.encode(&table, batch)
    }

    /// Where the titles and comments lie that are to be written. A repeated header is not among them.
    fn notes(&self, batch: &Batch) -> Vec<Range<usize>> {
        let header = match &self.encoding {
            Encoding::KeptTable(kept) if self.keeps_notes => kept.table.header.as_ref(),
            Encoding::KeptJson { .. } if self.keeps_notes => None,
            _ => return Vec::new(),
        };
        let is_header = |row: &[u8]| header.is_some_and(|(_, header)| without_ending(header) == without_ending(row));
        let is_wanted = |row: &[u8]| kept::is_note(row) && !is_header(row);
        batch.skipped_spans.iter().filter(|&span| is_wanted(&batch.text[span.clone()])).cloned().collect()
    }

    /// Encodes a table whose records are those of `batch`.
    ///
    /// # Errors
    /// If rows are kept but were not read with [`keep`](crate::dataset::ReadOptions::keep), or one cannot be rewritten.
    pub fn encode(&self, table: &Table, batch: &Batch) -> io::Result<Chunk> {
        let notes = self.notes(batch);
        let text = match &self.encoding {
            _ if table.source_rows.is_empty() && notes.is_empty() => return Ok(Chunk(Encoded::Nothing)),
            Encoding::Nothing => return Ok(Chunk(Encoded::Nothing)),
            Encoding::Arrays(layout) => return Ok(Chunk(Encoded::Arrays(layout.encode(table, batch)))),
            #[cfg(feature = "parquet")]
            Encoding::Parquet(layout) => return Ok(Chunk(Encoded::Parquet(layout.encode(table, batch)?))),
            Encoding::Text { format, .. } => text::encode(*format, table, batch),
            Encoding::KeptTable(kept) => kept::encode(table, batch, notes, 0, |text, body, changes, row| {
                kept.push_row(text, body, changes, row)
            })?,
            Encoding::KeptJson { lines, offset } => {
                kept::encode(table, batch, notes, *offset, |text, body, changes, row| {
                    kept::push_json_row(text, lines, body, changes, row)
                })?
            }
        };
        let is_plain = matches!(self.encoding, Encoding::Text { format: Format::Line | Format::Csv | Format::Tsv, .. });
        let is_digits = is_plain && matches!(table.columns.first(), Some((_, Column::Grids(_))));
        Ok(Chunk(Encoded::Text(TextBlock::new(text, self.codec, is_digits)?)))
    }
}
