//! NumPy's files: one array of grids, or a zip archive with an array for each column.

use std::fs::File;
use std::io::{self, BufWriter, Seek, Write};

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::entry::{ColumnType, Entry, all_columns};
use super::name::Format;
use super::{Outlet, refuse};
use crate::dataset::columns::Batch;
use crate::dataset::plan::InputFormat;
use crate::dataset::reader::Reader;
use crate::puzzle::{Echo, FILLER, MOST_DIGITS, Size, Table};

/// Which columns are written as arrays, and how.
#[derive(PartialEq)]
pub struct ArrayLayout {
    arrays: Vec<(&'static str, ColumnType)>,
    /// Added to each cell, so that grids come back as their input had them.
    offset: i8,
}

/// Some rows of each array.
pub struct ArrayRows {
    arrays: Vec<Vec<u8>>,
    rows: u64,
    size: Size,
}

impl ArrayLayout {
    pub fn new(file: &mut ArrayFile, columns: &Table, input: Option<&Reader>) -> io::Result<ArrayLayout> {
        let all = Vec::from_iter(
            all_columns(columns, &Batch::default()).into_iter().map(|(name, column)| (name, column.column_type())),
        );
        let (echoed, own) = all.split_at(all.len() - columns.columns.len());
        let mut arrays: Vec<_> =
            own.iter().copied().filter(|&(_, column_type)| column_type != ColumnType::Text).collect();
        if file.format == Format::Npz {
            if arrays.is_empty() {
                return refuse("an .npz file holds grids and numbers, and these results are text");
            }
            arrays.splice(..0, echoed.iter().copied());
        } else {
            // The labels that would be dropped are all that an array of puzzles lacked before.
            let keeps_puzzles_alone =
                input.is_none_or(|input| input.plan().format == InputFormat::Npy && !input.has_labels());
            if own.first().is_none_or(|&(_, column_type)| column_type != ColumnType::Grid) {
                return refuse("a .npy file holds grids, and these results are not; name it .npz");
            } else if columns.echo == Echo::Nothing && own.len() > 1 && !keeps_puzzles_alone {
                return refuse("a .npy file holds one array, so the solutions would be dropped; name it .npz");
            } else if file.out.stream_position().is_err() {
                return refuse("a .npy file starts with its length, so it cannot be a pipe");
            }
            arrays.truncate(1);
        }
        let offset = input.map_or(0, |input| input.options.offset);
        match i8::try_from(offset) {
            Ok(offset) if i64::from(offset) + (MOST_DIGITS as i64) < FILLER.into() => {
                Ok(ArrayLayout { arrays, offset })
            }
            _ => refuse(format_args!("an array has a byte for each cell, which cannot hold an offset of {offset}")),
        }
    }

    /// A row without a grid is filler. Any other absent value is -1, NaN or false.
    pub fn encode(&self, table: &Table, batch: &Batch) -> ArrayRows {
        let columns = all_columns(table, batch);
        let rows = table.source_rows.len();
        let size = columns.iter().find_map(|(_, column)| column.grids()).unwrap_or(&batch.records.puzzles).size();
        let mut arrays = Vec::new();
        for (name, column) in columns {
            let Some(&(_, column_type)) = self.arrays.iter().find(|(wanted, _)| *wanted == name) else { continue };
            let mut bytes = Vec::with_capacity(rows * if column_type == ColumnType::Grid { size.cells() } else { 8 });
            for row in 0..rows {
                match (column.entry(row), column_type) {
                    (Entry::Grid(grid), _) => {
                        bytes.extend(grid.digits().iter().map(|digit| digit.wrapping_add_signed(self.offset)))
                    }
                    (Entry::Integer(number), _) => bytes.extend(number.to_le_bytes()),
                    (Entry::Real(number), _) => bytes.extend(number.to_le_bytes()),
                    (Entry::Boolean(truth), _) => bytes.push(truth.into()),
                    (_, ColumnType::Grid) => bytes.resize(bytes.len() + size.cells(), FILLER),
                    (_, ColumnType::Integer) => bytes.extend((-1_i64).to_le_bytes()),
                    (_, ColumnType::Real) => bytes.extend(f64::NAN.to_le_bytes()),
                    _ => bytes.push(0),
                }
            }
            arrays.push(bytes);
        }
        ArrayRows { arrays, rows: rows as u64, size }
    }
}

/// The header of an array. It is always 128 bytes, so that it can be written again once the rows have been counted.
pub fn array_header(description: &str, shape: &[u64]) -> Vec<u8> {
    let lengths = Vec::from_iter(shape.iter().map(u64::to_string)).join(", ");
    let comma = if shape.len() == 1 { "," } else { "" };
    let fields = format!("{{'descr': '{description}', 'fortran_order': False, 'shape': ({lengths}{comma}), }}");
    [&b"\x93NUMPY\x01\0\x76\0"[..], format!("{fields:117}\n").as_bytes()].concat()
}

pub fn member_options() -> SimpleFileOptions {
    SimpleFileOptions::DEFAULT.compression_method(CompressionMethod::STORE).large_file(true)
}

pub struct ArrayFile {
    pub out: Box<dyn Outlet>,
    pub format: Format,
    /// An archive has one array after another, so each waits in a temporary file.
    spools: Vec<File>,
    rows: u64,
    size: Option<Size>,
}

impl ArrayFile {
    pub fn new(out: Box<dyn Outlet>, format: Format) -> ArrayFile {
        ArrayFile { out, format, spools: Vec::new(), rows: 0, size: None }
    }

    fn header(&self, layout: &ArrayLayout, column_type: ColumnType) -> Vec<u8> {
        let cells = self.size.unwrap_or_default().cells() as u64;
        match column_type {
            ColumnType::Grid => array_header(if layout.offset < 0 { "|i1" } else { "|u1" }, &[self.rows, cells]),
            ColumnType::Integer => array_header("<i8", &[self.rows]),
            ColumnType::Real => array_header("<f8", &[self.rows]),
            _ => array_header("|b1", &[self.rows]),
        }
    }

    pub fn add(&mut self, layout: &ArrayLayout, more: &ArrayRows) -> io::Result<()> {
        if self.size.get_or_insert(more.size).side() != more.size.side() {
            return refuse("an array holds grids of one size, and these have several");
        }
        if self.format == Format::Npy {
            if self.rows == 0 {
                self.out.write_all(&self.header(layout, ColumnType::Grid))?;
            }
            self.out.write_all(&more.arrays[0])?;
        } else {
            for (index, bytes) in more.arrays.iter().enumerate() {
                if index == self.spools.len() {
                    self.spools.push(tempfile::tempfile()?);
                }
                self.spools[index].write_all(bytes)?;
            }
        }
        self.rows += more.rows;
        Ok(())
    }

    pub fn finish(mut self, layout: &ArrayLayout) -> io::Result<()> {
        let headers: Vec<_> = layout.arrays.iter().map(|&(_, column_type)| self.header(layout, column_type)).collect();
        if self.format == Format::Npy {
            self.out.rewind()?;
            self.out.write_all(&headers[0])?;
            return self.out.flush();
        }
        let mut zip = ZipWriter::new_stream(BufWriter::with_capacity(1 << 20, self.out));

        for (index, ((name, _), header)) in layout.arrays.iter().zip(headers).enumerate() {
            zip.start_file(format!("{name}.npy"), member_options())?;
            zip.write_all(&header)?;
            if let Some(spool) = self.spools.get_mut(index) {
                spool.rewind()?;
                io::copy(spool, &mut zip)?;
            }
        }
        zip.finish()?.flush()
    }
}
