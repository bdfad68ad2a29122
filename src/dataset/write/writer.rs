//! Putting chunks in order, between a file's header and its footer.

use std::io::{self, Seek, Write};
use std::path::Path;
use std::sync::Arc;

use super::any_row::RowKind;
use super::compress::Codec;
use super::encoder::{Chunk, Content, Encoder, SMALLEST_BLOCK_BYTES, Shape};
use super::kept;
use super::parquet::ParquetFile;
use super::row::{Format, Pair, Row};
use crate::dataset::plan::decision::Holds;
use crate::dataset::plan::sniff::RowFormat;
use crate::dataset::reader::Reader;
use crate::dataset::records::table::TableShape;

/// Writes one output. Its name says how: `.parquet`, `.npy`, or text, which `.gz` and `.zst` compress.
pub struct Writer<W: Write + Seek + Send> {
    out: W,
    container: Container,
    /// The layout of the first rows. Later inputs must agree.
    layout: Option<Layout>,
    /// Whether `layout` came from an input without rows. If so, the next input's layout replaces it.
    is_provisional: bool,
    /// Goes before the next chunk that has rows: the header, and then what lies between chunks.
    before: Vec<u8>,
    between: &'static [u8],
    /// Text that waits to be compressed.
    waiting: Vec<u8>,
    written: u64,
    parquet: Option<ParquetFile>,
    /// The cells in each row of an array, once it has any.
    array_cells: Option<usize>,
}

#[derive(Clone, Copy, PartialEq)]
enum Container {
    Text(Option<Codec>),
    Parquet,
    Npy,
    /// The name asks for a format that cannot be written. This is the message that refuses it.
    Unwritten(&'static str),
}

/// What two inputs must share for their rows to be written to one file.
#[derive(PartialEq)]
enum Layout {
    /// Lines of text under this header, if any.
    Text(Vec<u8>),
    Table(TableShape),
    JsonLines,
    /// The names of the results' columns. The file itself knows those that are kept.
    Parquet(Vec<&'static str>),
}

const OTHER_LAYOUT: &str = "its header or layout differs from the first file's, so their records cannot share a file";

fn refuse<T>(cause: impl Into<String>) -> io::Result<T> {
    Err(io::Error::new(io::ErrorKind::InvalidInput, cause.into()))
}

/// The header of a `.npy` file. It is always 128 bytes, so that it can be written again once the rows have been
/// counted.
fn npy_header(rows: u64, cells: u64) -> Vec<u8> {
    let fields = format!("{{'descr': '|u1', 'fortran_order': False, 'shape': ({rows}, {cells}), }}");
    [&b"\x93NUMPY\x01\0\x76\0"[..], format!("{fields:117}\n").as_bytes()].concat()
}

impl<W: Write + Seek + Send> Writer<W> {
    /// A writer to `out`, in the format that `name` asks for. Only NumPy needs `out` to seek.
    pub fn new(out: W, name: &Path) -> Writer<W> {
        let ending = |name: &Path| name.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
        let container = match (&*ending(Path::new(name.file_stem().unwrap_or_default())), &*ending(name)) {
            (_, "parquet") => Container::Parquet,
            (_, "npy") => Container::Npy,
            ("parquet" | "npy", "gz" | "zst") => {
                Container::Unwritten("a .parquet or .npy file is not compressed again")
            }
            (_, "npz" | "zip") => Container::Unwritten(".npz and .zip files are only read; name it .npy or .gz"),
            (_, "gz") => Container::Text(Some(Codec::Gzip)),
            (_, "zst") => Container::Text(Some(Codec::Zstd)),
            _ => Container::Text(None),
        };
        Writer {
            out,
            container,
            layout: None,
            is_provisional: false,
            before: Vec::new(),
            between: b"",
            waiting: Vec::new(),
            written: 0,
            parquet: None,
            array_cells: None,
        }
    }

    /// Whether the output is text, rather than Parquet or NumPy.
    pub fn is_text(&self) -> bool {
        matches!(self.container, Container::Text(_))
    }

    /// Whether the output is a NumPy array, in which no status can stand beside a grid.
    pub fn is_array(&self) -> bool {
        self.container == Container::Npy
    }

    /// Whether the rows of `input` can be written here whole: a table or JSON Lines as text, and Parquet as Parquet.
    pub fn can_keep(&self, input: &Reader) -> bool {
        self.can_keep_columns(input) || (input.is_empty && self.container != Container::Npy)
    }

    fn can_keep_columns(&self, input: &Reader) -> bool {
        match input.row_format {
            RowFormat::Table(_) | RowFormat::JsonLines(_) => self.is_text(),
            RowFormat::Parquet(_) => self.container == Container::Parquet,
            RowFormat::NotKept => false,
        }
    }

    /// Prepares for rows of `R`. If an input is `kept`, they are added to its rows. Call it again for each kept input.
    ///
    /// Without a `format`, text has the input's if that is kept, and is lines if not.
    ///
    /// # Errors
    /// If such rows cannot be written to this output, or do not fit those that have been written.
    pub fn begin<R: Row>(&mut self, format: Option<Format>, kept: Option<&Reader>) -> io::Result<Encoder> {
        self.begin_kind(RowKind::of::<R>(), format, kept)
    }

    fn begin_kind(&mut self, kind: RowKind, format: Option<Format>, kept: Option<&Reader>) -> io::Result<Encoder> {
        let codec = if let Container::Text(codec) = self.container { codec } else { None };
        if let Container::Unwritten(cause) = self.container {
            return refuse(cause);
        }
        let is_empty = kept.is_some_and(|input| input.is_empty && self.can_keep(input));
        if is_empty && (self.layout.is_some() || kept.is_some_and(|input| !self.can_keep_columns(input))) {
            return Ok(Encoder { shape: Shape::Text(Format::Line), codec });
        }
        kept.map(|input| self.check_kept(kind, format, input)).transpose()?;
        if std::mem::replace(&mut self.is_provisional, is_empty) {
            self.layout = None;
            self.parquet = None;
        }
        let (shape, header) = match (self.container, kept.map(|input| &input.row_format), format) {
            (Container::Parquet, kept, None | Some(Format::Line | Format::Csv)) => {
                let kept = if let Some(RowFormat::Parquet(metadata)) = kept { Some(metadata) } else { None };
                let file = match &mut self.parquet {
                    Some(file) => file,
                    none => none.insert(ParquetFile::new(kind, kept.cloned())?),
                };
                let Some(encoder) = file.encoder(kept.cloned()) else { return refuse(OTHER_LAYOUT) };
                (Shape::Parquet(encoder), Vec::new())
            }
            (Container::Npy, ..) if kind.filler.is_none() => {
                return refuse("a .npy file holds grids, and these results are not");
            }
            (Container::Npy, _, None | Some(Format::Line)) if self.out.stream_position().is_ok() => {
                (Shape::Npy, npy_header(0, 81))
            }
            (Container::Npy, _, None | Some(Format::Line)) => {
                return refuse("a .npy file starts with its length, so it cannot be a pipe");
            }
            (Container::Parquet | Container::Npy, _, Some(format)) => {
                return refuse(format!("--format {format} is text, but the name asks for Parquet or NumPy"));
            }
            (_, Some(RowFormat::Table(table)), _) => {
                (Shape::KeptTable(Arc::clone(table)), kept::table_header(table, kind))
            }
            (_, Some(RowFormat::JsonLines(lines)), _) => (Shape::KeptJson(Arc::clone(lines)), Vec::new()),
            (_, _, Some(Format::Csv)) => {
                let names: Vec<&str> = kind.columns.iter().map(|column| column.name).collect();
                (Shape::Text(Format::Csv), (names.join(",") + "\n").into_bytes())
            }
            (_, _, format) => (Shape::Text(format.unwrap_or(Format::Line)), Vec::new()),
        };
        let layout = match &shape {
            // Lists that gain no column may have any words beside their puzzles.
            Shape::KeptTable(table) if table.is_list() && kind.columns.is_empty() => Layout::Text(Vec::new()),
            Shape::KeptTable(table) if table.header.is_none() || table.delimiter() != b',' => {
                Layout::Table(table.shape())
            }
            Shape::KeptJson(_) => Layout::JsonLines,
            Shape::Parquet(_) => Layout::Parquet(kind.columns.iter().map(|column| column.name).collect()),
            _ => Layout::Text(header.trim_ascii_end().to_vec()),
        };
        match &self.layout {
            Some(first) if *first != layout => return refuse(OTHER_LAYOUT),
            Some(_) => {}
            None => {
                self.layout = Some(layout);
                self.before = header;
            }
        }
        self.between = if matches!(shape, Shape::Text(Format::Grid)) { b"\n" } else { b"" };
        Ok(Encoder { shape, codec })
    }

    /// Refuses to keep the rows of `input` if their format does not match the output, if an added column is there
    /// already, or if `R` replaces grids that cannot be replaced.
    fn check_kept(&self, kind: RowKind, format: Option<Format>, input: &Reader) -> io::Result<()> {
        let columns = &input.decision().columns;
        let input_format = input.decision().format.name();
        let agrees = match input.row_format {
            RowFormat::JsonLines(_) => format.is_none_or(|format| format == Format::Jsonl),
            _ => format.is_none_or(|format| format == Format::Csv),
        };
        if !(agrees || input.is_empty) || !self.can_keep(input) {
            return refuse(format!(
                "columns can be kept from a table to a table, JSON Lines to JSON Lines, or Parquet to a .parquet file, \
                 but this input's format is {input_format:?}, and the output does not match it"
            ));
        }
        for name in kind.added().map(|(_, column)| column.kept_name()) {
            if columns.iter().any(|column| column.name.as_ref() == Some(&name)) {
                return refuse(format!("the input has a column {name:?} already"));
            }
        }
        let is_bare = columns.iter().all(|column| {
            column.roles.is_empty() || ![Holds::PuzzlesInText, Holds::SolutionsInText].contains(&column.holds)
        });
        let has_fit_types = match &input.row_format {
            RowFormat::Parquet(kept_metadata) => kept_metadata.can_take_grids(),
            _ => true,
        };
        if kind.replaces_grids && input.offset != 0 {
            return refuse("its grids cannot be replaced under --offset, since they would no longer be shifted");
        }
        if kind.replaces_grids && !(is_bare && has_fit_types) {
            return refuse("its grids lie inside text or other values, where they cannot be replaced");
        }
        Ok(())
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
        match (chunk.0, &mut self.parquet) {
            (Content::Plain(text), _) => self.write_text(&text),
            (Content::Array(bytes, cells), _) if *self.array_cells.get_or_insert(cells) == cells => self.put(&bytes),
            (Content::Array(..), _) => refuse("an array holds grids of one size, and these have several"),
            (Content::Packed(bytes), _) => self.write_waiting().and_then(|()| self.put(&bytes)),
            (Content::Parquet(rows), Some(file)) => file.add(rows, &mut self.out),
            (_, None) => refuse("the chunk is for another writer"),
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
        match self.container {
            Container::Text(Some(codec)) if !self.waiting.is_empty() => {
                let packed = codec.compress(&std::mem::take(&mut self.waiting), false)?;
                self.put(&packed)
            }
            _ => Ok(()),
        }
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
        if self.layout.is_none() && !self.is_text() {
            self.begin::<Pair>(None, None)?;
        }
        if self.before != self.between {
            let header = std::mem::take(&mut self.before);
            self.write_text(&header)?;
        }
        self.write_waiting()?;
        match (self.container, self.parquet.take()) {
            (_, Some(parquet)) => parquet.finish(&mut self.out)?,
            (Container::Text(Some(codec)), _) if self.written == 0 => self.put(&codec.compress(b"", false)?)?,
            (Container::Npy, _) => {
                self.out.rewind()?;
                let cells = self.array_cells.unwrap_or(81) as u64;
                let rows = (self.written - npy_header(0, cells).len() as u64) / cells;
                self.out.write_all(&npy_header(rows, cells))?;
            }
            _ => {}
        }
        Ok(self.out)
    }
}
