//! NumPy arrays of integers or whole floats, with a grid in each row.

use npyz::{DType, Endianness, NpyHeader, Order, TypeChar};

use crate::dataset::bytes::Input;
use crate::dataset::error::Refusal;
use crate::dataset::limits::MAX_DOCUMENT_BYTES;
use crate::dataset::options::ReadOptions;
use crate::dataset::records::batch::Batch;
use crate::dataset::records::source::{Job, Source};
use crate::dataset::records::text::boards;
use crate::dataset::records::text::cells::{grid_of, number_value};
use crate::fault::{Damage, Reading};
use crate::grid::Grid;
use crate::sized::{Size, Symbols};

/// NumPy pads the header of a plain array to 128 bytes. This leaves room for other writers.
const LONGEST_HEADER: usize = 1024;

/// The byte with which the commands fill the row of a result that has no grid.
pub(crate) const FILLER: u8 = 127;

pub(crate) struct Npy {
    input: Input,
    number: Number,
    symbols: Symbols,
    rows: u64,
    rows_read: u64,
    batch_size: u64,
}

/// How a cell is stored.
#[derive(Clone, Copy)]
struct Number {
    bytes: usize,
    is_big_endian: bool,
    kind: TypeChar,
    offset: i64,
}

fn refuse(cause: impl ToString) -> Refusal {
    Refusal::Npy(cause.to_string().escape_debug().collect())
}

fn is_supported(kind: TypeChar, bytes: u64) -> bool {
    matches!((kind, bytes), (TypeChar::Int | TypeChar::Uint, 1..=8) | (TypeChar::Float, 2 | 4 | 8))
}

/// The size of the grids in an array of some `shape`, how many they are, and whether each is stored as rows.
fn grids_of_shape(shape: &[u64], options: &ReadOptions) -> Result<(Size, u64, bool), Refusal> {
    let reading = |size: Size| {
        let side = size.side() as u64;
        let cells = size.cells() as u64;
        [(&[cells][..], false), (&[side, side], true)].into_iter().find_map(|(grid, is_square)| {
            match shape.strip_suffix(grid)? {
                [] => Some((size, 1, is_square)),
                &[rows] => Some((size, rows, is_square)),
                _ => None,
            }
        })
    };
    let given = options.with_usual_symbols().symbols.map(|symbols| symbols.size());
    let wanted = given.or((!options.other_sizes).then_some(Size::CLASSIC));
    match (Size::all().filter_map(reading).collect::<Vec<_>>().as_slice(), wanted) {
        ([], _) => {
            Err(refuse(format!("its shape is {shape:?}, not (N, 81) or (N, 9, 9), nor the like for another size")))
        }
        (&[only], None) => Ok(only),
        (_, None) => Err(Refusal::AmbiguousShape),
        ([(other, ..), ..], Some(Size::CLASSIC)) => reading(Size::CLASSIC).ok_or(Refusal::OtherSize(other.side())),
        (_, Some(size)) => {
            reading(size).ok_or_else(|| refuse(format!("its shape is {shape:?}, which is not that of {size} grids")))
        }
    }
}

impl Npy {
    pub fn open(mut input: Input, options: &ReadOptions) -> Result<Npy, Refusal> {
        input.fill(LONGEST_HEADER)?;
        let mut rest = &input.buffer[..input.buffer.len().min(LONGEST_HEADER)];
        // The header's parser recurses, multiplies and allocates without checks. So a header is refused first if it has
        // more brackets, digits or bytes than that of a plain array.
        let text = rest.get(10..).unwrap_or_default().split(|&byte| byte == b'}').next().unwrap_or_default();
        let count = |marks: &[u8]| text.iter().filter(|byte| marks.contains(byte)).count();
        let length = rest.get(8..if rest.get(6) == Some(&1) { 10 } else { 12 }).unwrap_or_default();
        let length = length.iter().rev().fold(0, |length, &byte| length << 8 | usize::from(byte));
        if count(b"([{") > 2 || count(b"0123456789") > 18 || length > LONGEST_HEADER {
            return Err(refuse("its header is not that of a plain array"));
        }
        let before = rest.len();
        let header = NpyHeader::from_reader(&mut rest).map_err(refuse)?;
        input.take(before - rest.len());

        let is_text = |kind: TypeChar| matches!(kind, TypeChar::ByteStr | TypeChar::UnicodeStr | TypeChar::Object);
        let has_numbers = matches!(header.dtype(), DType::Plain(kind) if !is_text(kind.type_char()));
        let grids = grids_of_shape(header.shape(), options);
        if has_numbers && grids.is_err() && matches!(header.shape(), [] | [_] | [_, 1]) {
            return Err(Refusal::NumberForEachRow(header.shape().to_vec()));
        }
        let number = match header.dtype() {
            DType::Plain(kind) if is_supported(kind.type_char(), kind.size_field()) => Number {
                bytes: kind.size_field() as usize,
                is_big_endian: kind.endianness() == Endianness::Big,
                kind: kind.type_char(),
                offset: options.offset,
            },
            other => {
                return Err(Refusal::Npy(format!("its type is {}; save it as integers, with astype", other.descr())));
            }
        };
        let (size, rows, is_square) = grids?;
        let symbols = options.symbols.unwrap_or(Symbols::numbers(size));
        let mut npy =
            Npy { input, number, symbols, rows, rows_read: 0, batch_size: options.records_per_batch() as u64 };
        if header.order() == Order::Fortran {
            npy.put_in_row_order(is_square)?;
        }
        Ok(npy)
    }

    pub fn symbols(&self) -> Symbols {
        self.symbols
    }

    /// Reads a whole Fortran-ordered array, and puts it back in the input's buffer in row order. In Fortran order the
    /// first index changes fastest, so no grid is whole until the last bytes.
    fn put_in_row_order(&mut self, is_square: bool) -> Result<(), Refusal> {
        let bytes = self.number.bytes;
        let side = self.symbols.size().side();
        let count = side * side;
        if self.rows > (MAX_DOCUMENT_BYTES / (count * bytes)) as u64 {
            return Err(refuse("it is in Fortran order and too large to turn; save np.ascontiguousarray of it"));
        }
        let rows = self.rows as usize;
        let stored = self.take(self.rows)?;
        let place =
            |row: usize, cell: usize| row + rows * if is_square { cell % side * side + cell / side } else { cell };
        let cells = (0..rows * count).map(|index| place(index / count, index % count));
        self.input.buffer.splice(..0, cells.flat_map(|place| &stored[place * bytes..][..bytes]).copied());
        Ok(())
    }

    fn take(&mut self, rows: u64) -> Result<Vec<u8>, Refusal> {
        let length = rows as usize * self.symbols.size().cells() * self.number.bytes;
        self.input.fill(length + 1)?;
        if self.input.buffer.len() < length {
            return Err(refuse("it is cut off (truncated)"));
        }
        Ok(self.input.take(length))
    }
}

impl Source for Npy {
    fn next_job(&mut self) -> Result<Option<Job>, Refusal> {
        let rows = self.batch_size.min(self.rows - self.rows_read);
        let bytes = self.take(rows)?;
        let number = self.number;
        let first_line = self.rows_read + 1;
        if rows == 0 {
            return if self.input.buffer.is_empty() {
                Ok(None)
            } else {
                Err(refuse("more follows its array; save one array to a file"))
            };
        }
        self.rows_read += rows;
        let progress = self.input.progress();
        let symbols = self.symbols;
        Ok(Some(Box::new(move || {
            let mut batch = Batch::with_capacity(rows as usize, false);
            batch.progress = progress;
            for (line, row) in (first_line..).zip(bytes.chunks(symbols.size().cells() * number.bytes)) {
                let puzzle =
                    if symbols.size() == Size::CLASSIC { number.grid(row) } else { number.board(row, symbols) };
                batch.push(line, puzzle, None);
            }
            Ok(batch)
        })))
    }
}

impl Number {
    fn grid(self, row: &[u8]) -> Reading {
        match <[u8; 81]>::try_from(row).ok().filter(|_| self.offset == 0).map(Grid::try_from) {
            Some(Ok(grid)) => Ok(grid),
            Some(Err(_)) if row == [FILLER; 81] => Err(Damage::Filler.into()),
            _ => grid_of(row.chunks(self.bytes).map(|cell| number_value(self.read(cell) - self.offset as f64))),
        }
    }

    fn board(self, row: &[u8], symbols: Symbols) -> Reading {
        if row.iter().all(|&byte| byte == FILLER) {
            return Err(Damage::Filler.into());
        }
        let values = row.chunks(self.bytes).map(|cell| boards::whole_value(self.read(cell) - self.offset as f64));
        boards::of_values(values, symbols)
    }

    fn read(self, bytes: &[u8]) -> f64 {
        let byte = |place: usize| bytes[if self.is_big_endian { place } else { self.bytes - 1 - place }];
        let bits = (0..self.bytes).fold(0, |bits, place| bits << 8 | u64::from(byte(place)));
        let spare_bits = 64 - 8 * self.bytes;
        match (self.kind, self.bytes) {
            (TypeChar::Float, 2) => half::f16::from_bits(bits as u16).into(),
            (TypeChar::Float, 4) => f32::from_bits(bits as u32).into(),
            (TypeChar::Float, _) => f64::from_bits(bits),
            (TypeChar::Int, _) => ((bits << spare_bits).cast_signed() >> spare_bits) as f64,
            _ => bits as f64,
        }
    }
}
