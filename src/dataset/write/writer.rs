//! Putting chunks in order, between a file's header and its footer.

use std::io::{self, Seek, Write};
use std::path::Path;
use std::sync::Arc;

use arrow_array::RecordBatch;
use arrow_schema::SchemaRef;
use parquet::arrow::arrow_writer::{ArrowColumnChunk, ArrowRowGroupWriterFactory};
use parquet::file::writer::SerializedFileWriter;

use super::compress::Codec;
use super::encoder::{Chunk, Content, Encoder, SMALLEST_BLOCK_BYTES, SMALLEST_GROUP_ROWS, Shape};
use super::row::{Format, Pair, Row};
use super::{kept, parquet as columns};
use crate::dataset::Reader;
use crate::dataset::sniff::Keepable;
use crate::dataset::text::lines::without_ending;

/// Writes one output. Its name says how: `.parquet`, `.npy`, or text, which `.gz` and `.zst` compress.
pub struct Writer<W: Write + Seek + Send> {
    out: W,
    container: Container,
    /// What the first rows were to have above them. Later inputs must agree.
    header: Option<Vec<u8>>,
    /// Goes before the next chunk that has rows: the header, and then what lies between chunks.
    before: Vec<u8>,
    between: &'static [u8],
    /// Text that waits to be compressed.
    waiting: Vec<u8>,
    written: u64,
    parquet: Option<ParquetFile>,
}

#[derive(Clone, Copy, PartialEq)]
enum Container {
    Text(Option<Codec>),
    Parquet,
    Npy,
}

struct ParquetFile {
    /// Its buffer is emptied into the output after each row group.
    file: SerializedFileWriter<Vec<u8>>,
    schema: SchemaRef,
    factory: Arc<ArrowRowGroupWriterFactory>,
    waiting: Vec<RecordBatch>,
}

fn refuse<T>(cause: impl Into<String>) -> io::Result<T> {
    Err(io::Error::new(io::ErrorKind::InvalidInput, cause.into()))
}

/// Always 128 bytes, so that it can be written again once the rows have been counted.
fn npy_header(rows: u64) -> Vec<u8> {
    let fields = format!("{{'descr': '|u1', 'fortran_order': False, 'shape': ({rows}, 81), }}");
    [&b"\x93NUMPY\x01\0\x76\0"[..], format!("{fields:117}\n").as_bytes()].concat()
}

impl<W: Write + Seek + Send> Writer<W> {
    /// Only NumPy needs `out` to seek.
    pub fn new(out: W, name: &Path) -> Writer<W> {
        let container = match name.extension().and_then(|ending| ending.to_str()) {
            Some("parquet") => Container::Parquet,
            Some("npy") => Container::Npy,
            Some("gz") => Container::Text(Some(Codec::Gzip)),
            Some("zst") => Container::Text(Some(Codec::Zstd)),
            _ => Container::Text(None),
        };
        Writer {
            out,
            container,
            header: None,
            before: Vec::new(),
            between: b"",
            waiting: Vec::new(),
            written: 0,
            parquet: None,
        }
    }

    /// Whether the output is text, rather than Parquet or NumPy.
    pub fn is_text(&self) -> bool {
        matches!(self.container, Container::Text(_))
    }

    /// Whether the rows of `input` can be written here whole: a table or JSON Lines as text, and Parquet as Parquet.
    pub fn can_keep(&self, input: &Reader) -> bool {
        match input.keepable {
            Keepable::Table(_) | Keepable::JsonLines(_) => self.is_text(),
            Keepable::Parquet(_) => self.container == Container::Parquet,
            Keepable::Empty => self.container != Container::Npy,
            Keepable::Nothing => false,
        }
    }

    /// Prepares for rows of `R`, which are added to those of an input that is `kept`. Call it again for each such input.
    ///
    /// Without a `format`, text has the input's if that is kept, and is lines if not.
    ///
    /// # Errors
    /// If that cannot be written here, or does not fit what has been.
    pub fn begin<R: Row>(&mut self, format: Option<Format>, kept: Option<&Reader>) -> io::Result<Encoder> {
        let codec = if let Container::Text(codec) = self.container { codec } else { None };
        if let Some(input) = kept {
            self.check_kept::<R>(format, input)?;
        }
        let (shape, header) = match (self.container, kept.map(|input| &input.keepable), format) {
            (_, Some(Keepable::Empty), _) => return Ok(Encoder { shape: Shape::Text(Format::Line), codec }),
            (Container::Parquet, kept, None | Some(Format::Line | Format::Csv)) => {
                let kept = if let Some(Keepable::Parquet(whole)) = kept { Some(whole.clone()) } else { None };
                let schema = columns::schema::<R>(kept.as_ref().map(|whole| &*whole.schema));
                let file = self.parquet_file(&schema)?;
                (
                    Shape::Parquet { schema: Arc::clone(&file.schema), factory: Arc::clone(&file.factory), kept },
                    Vec::new(),
                )
            }
            (Container::Npy, ..) if R::FILLER.is_none() => {
                return refuse("a .npy file holds grids, and these results are not");
            }
            (Container::Npy, _, None | Some(Format::Line)) if self.out.stream_position().is_ok() => {
                (Shape::Npy, npy_header(0))
            }
            (Container::Npy, _, None | Some(Format::Line)) => {
                return refuse("a .npy file starts with its length, so it cannot be a pipe");
            }
            (Container::Parquet | Container::Npy, _, Some(format)) => {
                return refuse(format!("--format {format} is text, but the name asks for Parquet or NumPy"));
            }
            (_, Some(Keepable::Table(table)), _) => {
                (Shape::KeptTable(Arc::clone(table)), kept::table_header::<R>(table))
            }
            (_, Some(Keepable::JsonLines(lines)), _) => (Shape::KeptJson(Arc::clone(lines)), Vec::new()),
            (_, _, Some(Format::Csv)) => {
                let names: Vec<&str> = R::COLUMNS.iter().map(|column| column.name).collect();
                (Shape::Text(Format::Csv), (names.join(",") + "\n").into_bytes())
            }
            (_, _, format) => (Shape::Text(format.unwrap_or(Format::Line)), Vec::new()),
        };
        let layout = match &shape {
            Shape::KeptTable(table) if table.has_fields() && !R::COLUMNS.is_empty() => {
                [without_ending(&header), &[table.delimiter()]].concat()
            }
            Shape::KeptJson(_) => b"{".to_vec(),
            Shape::Text(Format::Csv) => [without_ending(&header), b","].concat(),
            _ => without_ending(&header).to_vec(),
        };
        match &self.header {
            Some(first) if *first != layout => return self.refuse_other_layout(),
            Some(_) => {}
            None => (self.header, self.before) = (Some(layout), header),
        }
        self.between = if matches!(shape, Shape::Text(Format::Grid)) { b"\n" } else { b"" };
        Ok(Encoder { shape, codec })
    }

    fn refuse_other_layout<T>(&self) -> io::Result<T> {
        refuse("its header or layout differs from the first file's, so their records cannot share a file")
    }

    fn check_kept<R: Row>(&self, format: Option<Format>, input: &Reader) -> io::Result<()> {
        let (columns, kind) = (&input.plan().columns, input.plan().format);
        let agrees = match input.keepable {
            Keepable::JsonLines(_) => format.is_none_or(|format| format == Format::Jsonl),
            Keepable::Empty => true,
            _ => format.is_none_or(|format| format == Format::Csv),
        };
        if !agrees || !self.can_keep(input) {
            return refuse(format!(
                "columns can be kept from a table to a table, JSON Lines to JSON Lines, or Parquet to a .parquet file, \
                 but this input's format is {kind:?}, and the output does not match it"
            ));
        }
        for name in kept::added::<R>().map(|(_, column)| column.kept_name()) {
            if columns.iter().any(|column| column.name.as_ref() == Some(&name)) {
                return refuse(format!("the input has a column {name:?} already"));
            }
        }
        let is_bare = columns.iter().all(|column| column.roles.is_empty() || !column.holds.contains("inside text"));
        let has_fit_types = match &input.keepable {
            Keepable::Parquet(whole) => whole
                .grid_columns
                .iter()
                .flatten()
                .all(|&place| columns::can_take_grids(whole.schema.field(place).data_type())),
            _ => true,
        };
        if R::REPLACES_GRIDS && !(is_bare && has_fit_types) {
            return refuse("its grids lie inside text or other values, where they cannot be replaced");
        }
        Ok(())
    }

    fn parquet_file(&mut self, schema: &SchemaRef) -> io::Result<&mut ParquetFile> {
        let file = match self.parquet.take() {
            Some(file) if file.schema.fields() != schema.fields() => return self.refuse_other_layout(),
            Some(file) => file,
            None => {
                let (file, factory) = columns::open(Vec::new(), schema)?;
                ParquetFile { file, schema: Arc::clone(schema), factory: Arc::new(factory), waiting: Vec::new() }
            }
        };
        Ok(self.parquet.insert(file))
    }

    /// Writes the next chunk.
    ///
    /// # Errors
    /// If the output fails.
    pub fn write(&mut self, chunk: Chunk) -> io::Result<()> {
        if matches!(&chunk.0, Content::Plain(text) if text.is_empty()) {
            return Ok(());
        }
        let before = std::mem::replace(&mut self.before, self.between.to_vec());
        self.write_text(&before)?;
        match chunk.0 {
            Content::Plain(text) => self.write_text(&text),
            Content::Packed(bytes) => self.write_waiting().and_then(|()| self.put(&bytes)),
            Content::RowGroup(group) => self.write_waiting().and_then(|()| self.write_group(group)),
            Content::Table(table) => {
                let Some(ParquetFile { waiting, .. }) = &mut self.parquet else {
                    return refuse("the chunk is for another writer");
                };
                waiting.push(table);
                let is_enough = waiting.iter().map(RecordBatch::num_rows).sum::<usize>() >= 4 * SMALLEST_GROUP_ROWS;
                if is_enough { self.write_waiting() } else { Ok(()) }
            }
        }
    }

    /// Writes text of the caller's own, such as a report.
    ///
    /// # Errors
    /// If the output fails.
    pub fn write_text(&mut self, text: &[u8]) -> io::Result<()> {
        let Container::Text(Some(_)) = self.container else { return self.put(text) };
        self.waiting.extend_from_slice(text);
        if self.waiting.len() >= 16 * SMALLEST_BLOCK_BYTES { self.write_waiting() } else { Ok(()) }
    }

    fn write_waiting(&mut self) -> io::Result<()> {
        match (self.container, &mut self.parquet) {
            (Container::Text(Some(codec)), _) if !self.waiting.is_empty() => {
                let packed = codec.compress(&std::mem::take(&mut self.waiting), false)?;
                self.put(&packed)
            }
            (_, Some(parquet)) if !parquet.waiting.is_empty() => {
                let group = columns::encode(&parquet.factory, &std::mem::take(&mut parquet.waiting))?;
                self.write_group(group)
            }
            _ => Ok(()),
        }
    }

    fn write_group(&mut self, chunks: Vec<ArrowColumnChunk>) -> io::Result<()> {
        let Some(ParquetFile { file, .. }) = &mut self.parquet else {
            return refuse("the chunk is for another writer");
        };
        let mut group = file.next_row_group()?;
        chunks.into_iter().try_for_each(|chunk| chunk.append_to_row_group(&mut group))?;
        group.close()?;
        file.flush()?;
        self.out.write_all(file.inner_mut())?;
        file.inner_mut().clear();
        Ok(())
    }

    fn put(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.written += bytes.len() as u64;
        self.out.write_all(bytes)
    }

    /// Writes what is left, and gives the output back.
    ///
    /// # Errors
    /// If the output fails.
    pub fn finish(mut self) -> io::Result<W> {
        if self.header.is_none() && !self.is_text() {
            self.begin::<Pair>(None, None)?;
        }
        if self.before != self.between {
            let header = std::mem::take(&mut self.before);
            self.write_text(&header)?;
        }
        self.write_waiting()?;
        match (self.container, self.parquet.take()) {
            (_, Some(parquet)) => self.put(&parquet.file.into_inner()?)?,
            (Container::Text(Some(codec)), _) if self.written == 0 => self.put(&codec.compress(b"", false)?)?,
            (Container::Npy, _) => {
                self.out.rewind()?;
                self.out.write_all(&npy_header((self.written - npy_header(0).len() as u64) / 81))?;
            }
            _ => {}
        }
        Ok(self.out)
    }
}
