//! NumPy arrays of integers, with a grid in each row.

use npyz::{DType, Endianness, NpyHeader, Order, TypeChar};

use super::batch::Batch;
use super::error::Refusal;
use super::input::Input;
use super::limits::MAX_DOCUMENT_BYTES;
use super::options::ReadOptions;
use super::source::{Job, Source};
use super::text::cells::{OTHER_SIDES, grid_of};
use crate::grid::Grid;

/// NumPy pads the header of a plain array to 128 bytes. This leaves room for other writers.
const LONGEST_HEADER: usize = 1024;

pub(super) struct Npy {
    input: Input,
    number: Number,
    rows: u64,
    rows_read: u64,
    batch_size: u64,
}

/// How a cell is stored.
#[derive(Clone, Copy)]
struct Number {
    bytes: usize,
    is_big_endian: bool,
    is_signed: bool,
}

fn refuse(cause: impl ToString) -> Refusal {
    Refusal::Npy(cause.to_string().escape_debug().collect())
}

impl Npy {
    pub fn open(mut input: Input, options: &ReadOptions) -> Result<Npy, Refusal> {
        input.fill(LONGEST_HEADER)?;
        let mut rest = &input.buffer[..input.buffer.len().min(LONGEST_HEADER)];
        // The header's parser recurses, multiplies and allocates without checks, so it sees only what a plain array has.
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

        let number = match header.dtype() {
            DType::Plain(kind) if matches!(kind.type_char(), TypeChar::Int | TypeChar::Uint) => Number {
                bytes: kind.size_field() as usize,
                is_big_endian: kind.endianness() == Endianness::Big,
                is_signed: kind.type_char() == TypeChar::Int,
            },
            other => {
                return Err(Refusal::Npy(format!("its type is {}; save it as integers, with astype", other.descr())));
            }
        };
        let rows = match *header.shape() {
            [81] | [9, 9] => 1,
            [rows, 81] | [rows, 9, 9] => rows,
            [.., down, side] if down == side && OTHER_SIDES.contains(&(side as usize)) => {
                return Err(Refusal::OtherSize(side as usize));
            }
            [.., cells] if OTHER_SIDES.iter().any(|side| side * side == cells as usize) => {
                return Err(Refusal::OtherSize(cells.isqrt() as usize));
            }
            _ => return Err(refuse(format!("its shape is {:?}, not (N, 81) or (N, 9, 9)", header.shape()))),
        };
        let mut npy = Npy { input, number, rows, rows_read: 0, batch_size: options.records_per_batch() as u64 };
        if header.order() == Order::Fortran {
            npy.put_in_row_order(header.shape().last() == Some(&9))?;
        }
        Ok(npy)
    }

    /// In Fortran order the first index changes fastest, so no grid is whole until the last bytes.
    fn put_in_row_order(&mut self, is_square: bool) -> Result<(), Refusal> {
        let Number { bytes, .. } = self.number;
        if self.rows > (MAX_DOCUMENT_BYTES / (81 * bytes)) as u64 {
            return Err(refuse("it is in Fortran order and too large to turn; save np.ascontiguousarray of it"));
        }
        let (rows, stored) = (self.rows as usize, self.take(self.rows)?);
        let place = |row: usize, cell: usize| row + rows * if is_square { cell % 9 * 9 + cell / 9 } else { cell };
        let cells = (0..rows * 81).map(|index| place(index / 81, index % 81));
        self.input.buffer.splice(..0, cells.flat_map(|place| &stored[place * bytes..][..bytes]).copied());
        Ok(())
    }

    fn take(&mut self, rows: u64) -> Result<Vec<u8>, Refusal> {
        let length = rows as usize * 81 * self.number.bytes;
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
        let (bytes, number, first_line) = (self.take(rows)?, self.number, self.rows_read + 1);
        if rows == 0 {
            return if self.input.buffer.is_empty() {
                Ok(None)
            } else {
                Err(refuse("more follows its array; save one array to a file"))
            };
        }
        self.rows_read += rows;
        let progress = self.input.progress();
        Ok(Some(Box::new(move || {
            let mut batch = Batch::with_capacity(rows as usize, false);
            batch.progress = progress;
            for (line, row) in (first_line..).zip(bytes.chunks(81 * number.bytes)) {
                let plain = <[u8; 81]>::try_from(row).ok().and_then(|cells| Grid::try_from(cells).ok());
                batch.push(
                    line,
                    plain.map_or_else(|| grid_of(row.chunks(number.bytes).map(|cell| number.read(cell))), Ok),
                    None,
                );
            }
            Ok(batch)
        })))
    }
}

impl Number {
    fn read(self, bytes: &[u8]) -> Result<u8, String> {
        let byte = |place: usize| bytes[if self.is_big_endian { place } else { self.bytes - 1 - place }];
        let top = if self.is_signed { i128::from(byte(0) as i8) } else { byte(0).into() };
        match (1..self.bytes).fold(top, |value, place| value << 8 | i128::from(byte(place))) {
            digit @ 0..=9 => Ok(digit as u8),
            other => Err(other.to_string()),
        }
    }
}
