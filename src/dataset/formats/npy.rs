//! NumPy arrays of integers or whole floats, with a grid in each row.

use std::sync::Arc;

use serde::Deserialize;

use super::opened::{BatchJob, Opened, Source};
use crate::answer::Found;
use crate::dataset::columns::Roles;
use crate::dataset::error::{ReadError, Setting};
use crate::dataset::limits::{MAX_DOCUMENT_BYTES, MAX_LINE_BYTES};
use crate::dataset::options::ReadOptions;
use crate::dataset::plan::{InputFormat, Plan};
use crate::dataset::source::Input;
use crate::puzzle::{MOST_CELLS, Size, Symbols};
use crate::util::printable;

/// NumPy pads the header of a plain array to 128 bytes. This leaves room for other writers.
const LONGEST_HEADER: usize = 1024;

pub fn probe(head: &[u8]) -> bool {
    head.starts_with(b"\x93NUMPY")
}

/// What an array says of itself.
#[derive(Deserialize)]
pub struct ArrayHeader {
    /// The byte order, the kind and the bytes of a value, such as `<i8`.
    pub descr: String,
    fortran_order: bool,
    pub shape: Vec<u64>,
}

/// How a cell is stored.
#[derive(Clone, Copy)]
struct NumberType {
    bytes: usize,
    is_big_endian: bool,
    /// `i`, `u` or `f`.
    kind: u8,
}

struct Npy {
    input: Input,
    number: NumberType,
    roles: Arc<Roles>,
    rows: u64,
    rows_read: u64,
    batch_size: u64,
}

fn refuse(cause: impl ToString) -> ReadError {
    ReadError::new(format_args!("the NumPy file cannot be read: {}", printable(&cause.to_string())))
}

impl ArrayHeader {
    /// Takes the header from the start of `input`. It is a dictionary in Python, and nearly JSON.
    pub fn take(input: &mut Input) -> Result<ArrayHeader, ReadError> {
        input.fill(LONGEST_HEADER)?;
        let start = if input.buffer.get(6) == Some(&1) { 10 } else { 12 };
        let length = input
            .buffer
            .get(8..start)
            .unwrap_or_default()
            .iter()
            .rev()
            .fold(0, |length, &byte| length << 8 | usize::from(byte));
        let odd = || refuse("its header is not that of a plain array");
        let text = input.buffer.get(start..start + length.min(LONGEST_HEADER)).ok_or_else(odd)?;
        let mut json = String::from_utf8_lossy(text).replace([' ', 'L'], "");
        for (python, valid) in
            [("'", "\""), (",)", ")"), (",}", "}"), ("(", "["), (")", "]"), ("True", "true"), ("False", "false")]
        {
            json = json.replace(python, valid);
        }
        input.take(start + text.len());
        serde_json::from_str(&json).map_err(|_| odd())
    }

    /// Whether it has one number for each row, as ids and ratings have.
    pub fn is_one_number_a_row(&self) -> bool {
        let is_grid = matches!(self.shape[..], [cells] if Size::with_cells(cells as usize).is_some());
        !self.descr.contains(['S', 'U', 'O']) && !is_grid && matches!(self.shape[..], [] | [_] | [_, 1])
    }

    /// The bytes of one row, if the rows lie one after another and are not huge.
    pub fn row_bytes(&self) -> Option<usize> {
        let length: u64 = self.descr.get(2..)?.parse().ok()?;
        let value_bytes = if self.descr.contains('U') { length.checked_mul(4)? } else { length };
        let bytes = self.shape.iter().skip(1).try_fold(value_bytes, |bytes, &length| bytes.checked_mul(length))?;
        Some(bytes as usize)
            .filter(|&bytes| !self.fortran_order && self.shape.len() <= 4 && (1..=MAX_LINE_BYTES).contains(&bytes))
    }

    fn number_type(&self) -> Result<NumberType, ReadError> {
        match *self.descr.as_bytes() {
            [order, kind @ (b'i' | b'u'), bytes @ b'1'..=b'8'] | [order, kind @ b'f', bytes @ (b'2' | b'4' | b'8')] => {
                Ok(NumberType { bytes: usize::from(bytes - b'0'), is_big_endian: order == b'>', kind })
            }
            _ => Err(refuse(format_args!("its type is '{}'; save it as integers, with astype", self.descr))),
        }
    }

    /// How many grids of some `size` it has, and whether each is stored as rows.
    fn grids(&self, size: Size) -> Option<(u64, bool)> {
        let side = size.side() as u64;
        match self.shape[..] {
            [cells] if cells == side * side => Some((1, false)),
            [rows, cells] if cells == side * side => Some((rows, false)),
            [height, width] if [height, width] == [side; 2] => Some((1, true)),
            [rows, height, width] if [height, width] == [side; 2] => Some((rows, true)),
            _ => None,
        }
    }

    fn size(&self) -> Result<Size, ReadError> {
        let shape = &self.shape;
        match Vec::from_iter(Size::all().filter(|&size| self.grids(size).is_some()))[..] {
            [size] => Ok(size),
            [] => Err(refuse(format_args!(
                "its shape is {shape:?}, not (N, 81) or (N, 9, 9), nor the like for another size"
            ))),
            _ => Err(ReadError::new(
                "an array of shape (16, 16) may be one 16x16 puzzle or sixteen of 4x4; say which with",
            )
            .advising(Setting::Size, "")),
        }
    }
}

pub fn open(mut input: Input, options: &ReadOptions) -> Result<Opened, ReadError> {
    let header = ArrayHeader::take(&mut input)?;
    let number = header.number_type()?;
    let size = match options
        .given_symbols()?
        .or(options.likely_symbols.filter(|likely| header.grids(likely.size()).is_some()))
    {
        Some(symbols) => symbols.size(),
        None => header.size()?,
    };
    let misfit = || refuse(format_args!("its shape is {:?}, which is not that of {size} grids", header.shape));
    let (rows, is_square) = header.grids(size).ok_or_else(misfit)?;
    let symbols = options.symbols.and_then(|symbols| symbols.for_size(size)).unwrap_or(Symbols::numbers(size));
    let options = &ReadOptions { symbols: Some(symbols), ..options.clone() };
    let roles = Arc::new(Roles::of_one_column(options));
    let mut npy = Npy { input, number, roles, rows, rows_read: 0, batch_size: options.records_per_batch() as u64 };
    if header.fortran_order {
        npy.put_in_row_order(is_square)?;
    }
    Ok(Opened { is_empty: rows == 0, ..Opened::new(Plan::new(InputFormat::Npy, symbols), npy) })
}

impl Npy {
    /// Reads a whole Fortran-ordered array, and puts it back in the input's buffer in row order. In Fortran order the
    /// first index changes fastest, so no grid is whole until the last bytes.
    fn put_in_row_order(&mut self, is_square: bool) -> Result<(), ReadError> {
        let bytes = self.number.bytes;
        let side = self.roles.notation.side;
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

    fn take(&mut self, rows: u64) -> Result<Vec<u8>, ReadError> {
        let length = rows as usize * self.roles.notation.cells() * self.number.bytes;
        self.input.fill(length + 1)?;
        if self.input.buffer.len() < length {
            return Err(refuse("it is cut off (truncated)"));
        }
        Ok(self.input.take(length))
    }
}

impl Source for Npy {
    fn next_job(&mut self) -> Result<Option<BatchJob>, ReadError> {
        let rows = self.batch_size.min(self.rows - self.rows_read);
        let bytes = self.take(rows)?;
        if rows == 0 && self.input.buffer.is_empty() {
            return Ok(None);
        }
        if rows == 0 {
            return Err(refuse("more follows its array; save one array to a file"));
        }
        let first_line = self.rows_read + 1;
        self.rows_read += rows;
        let progress = self.input.progress();
        let number = self.number;
        let roles = Arc::clone(&self.roles);
        Ok(Some(Box::new(move || {
            let notation = roles.notation_of(0);
            let are_digits = number.bytes == 1 && notation.offset == 0 && roles.prediction.is_none();
            let numbers = &mut [0.0; MOST_CELLS][..notation.cells()];
            let mut batch = roles.new_batch(rows as usize);
            batch.progress = progress;
            for (line, row) in (first_line..).zip(bytes.chunks(notation.cells() * number.bytes)) {
                if are_digits && batch.records.puzzles.try_push_digits(row) {
                    batch.lines.push(line);
                    continue;
                }
                numbers.iter_mut().zip(row.chunks(number.bytes)).for_each(|(value, cell)| *value = number.read(cell));
                roles.push_row(&mut batch, line, &|_| Found::of_numbers(numbers, notation).into())?;
            }
            Ok(batch)
        })))
    }
}

impl NumberType {
    fn read(self, bytes: &[u8]) -> f64 {
        let byte = |place: usize| bytes[if self.is_big_endian { place } else { self.bytes - 1 - place }];
        let bits = (0..self.bytes).fold(0, |bits, place| bits << 8 | u64::from(byte(place)));
        let spare_bits = 64 - 8 * self.bytes;
        match (self.kind, self.bytes) {
            (b'f', 2) => half::f16::from_bits(bits as u16).into(),
            (b'f', 4) => f32::from_bits(bits as u32).into(),
            (b'f', _) => f64::from_bits(bits),
            (b'i', _) => ((bits << spare_bits).cast_signed() >> spare_bits) as f64,
            _ => bits as f64,
        }
    }
}
