//! A regular file, which any thread can read at any offset.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::sync::Arc;

/// A file up to the length that it had when it was opened. As a stream, it goes on from `offset`.
#[derive(Clone, Debug)]
pub struct Stored {
    file: Arc<File>,
    pub length: u64,
    offset: u64,
}

impl Stored {
    pub fn new(file: File, length: u64) -> Stored {
        Stored { file: Arc::new(file), length, offset: 0 }
    }

    pub fn starting_at(&self, offset: u64) -> Stored {
        Stored { offset, ..self.clone() }
    }
}

impl Read for Stored {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let wanted = self.length.saturating_sub(self.offset).min(buffer.len() as u64) as usize;
        #[cfg(unix)]
        let count = std::os::unix::fs::FileExt::read_at(&*self.file, &mut buffer[..wanted], self.offset)?;
        #[cfg(windows)]
        let count = std::os::windows::fs::FileExt::seek_read(&*self.file, &mut buffer[..wanted], self.offset)?;
        if count == 0 && wanted > 0 {
            return Err(io::Error::other("the file became shorter while it was being read"));
        }
        self.offset += count as u64;
        Ok(count)
    }
}

impl Seek for Stored {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        let offset = match position {
            SeekFrom::Start(offset) => Some(offset),
            SeekFrom::Current(step) => self.offset.checked_add_signed(step),
            SeekFrom::End(step) => self.length.checked_add_signed(step),
        };
        self.offset = offset.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.offset)
    }
}
