//! Opening a Parquet file so that several threads can decode it.

use std::cell::Cell;
use std::io::{BufReader, Read};
use std::panic::{AssertUnwindSafe, catch_unwind};

use bytes::Bytes;
use parquet::errors::ParquetError;
use parquet::file::reader::{ChunkReader, Length, SerializedFileReader};

use crate::dataset::error::ReadError;
use crate::dataset::source::Stored;

pub type ParquetFile = SerializedFileReader<Stored>;

impl Length for Stored {
    fn len(&self) -> u64 {
        self.length
    }
}

impl ChunkReader for Stored {
    type T = BufReader<Stored>;

    fn get_read(&self, start: u64) -> Result<Self::T, ParquetError> {
        Ok(BufReader::with_capacity(1024, self.starting_at(start)))
    }

    fn get_bytes(&self, start: u64, length: usize) -> Result<Bytes, ParquetError> {
        if start.saturating_add(length as u64) > self.length {
            return Err(ParquetError::EOF("a page lies past the end of the file".to_owned()));
        }
        let mut bytes = vec![0; length];
        self.starting_at(start).read_exact(&mut bytes)?;
        Ok(bytes.into())
    }
}

thread_local!(static IS_DECODING: Cell<bool> = const { Cell::new(false) });

/// Whether this thread is inside the Parquet decoder, whose panics the reader turns into errors.
/// A program's panic hook can ask, to keep quiet about those.
pub fn is_decoding() -> bool {
    IS_DECODING.get()
}

/// Runs `decode`, and turns both its errors and its panics into a refusal. The decoder panics on some kinds of damage.
pub fn guarded<T>(decode: impl FnOnce() -> Result<T, ParquetError>) -> Result<T, ReadError> {
    IS_DECODING.set(true);
    let caught = catch_unwind(AssertUnwindSafe(decode));
    IS_DECODING.set(false);
    let refuse = |cause: &str| {
        ReadError::new(format_args!("the Parquet file is damaged or cannot be read: {}", cause.escape_debug()))
    };
    caught.map_err(|_| refuse("its pages are corrupt"))?.map_err(|error| refuse(&error.to_string()))
}
