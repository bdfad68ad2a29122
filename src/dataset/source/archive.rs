//! The members of a zip archive, each unpacked as a stream.

use std::io::{self, BufReader, Read};

use sirocco::{Format, inflate};
use zip::{CompressionMethod, ZipArchive};

use super::gzip::PIECE_BYTES;
use super::input::Bytes;
use super::stored::Stored;
use crate::dataset::error::ReadError;
use crate::util::printable;

#[derive(Clone)]
pub struct Member {
    /// The archive from the start of this member. The member's packed bytes are the first `packed_size` of it.
    data: Stored,
    pub packed_size: u64,
    pub size: u64,
    /// `None` if it is encrypted.
    method: Option<CompressionMethod>,
    checksum: u32,
}

fn refuse(cause: impl ToString) -> ReadError {
    ReadError::new(format_args!("the zip archive cannot be read: {}", printable(&cause.to_string())))
}

pub fn is_archive(head: &[u8]) -> bool {
    head.starts_with(b"PK\x03\x04") || head.starts_with(b"PK\x05\x06")
}

/// Each file of an archive, with the names of its folders and its own. Nothing is unpacked yet.
pub fn members_of(stored: Stored) -> Result<Vec<(Vec<String>, Member)>, ReadError> {
    let mut zip = ZipArchive::new(BufReader::new(stored.clone())).map_err(refuse)?;
    if zip.has_duplicate_names() || zip.has_overlapping_files().map_err(refuse)? {
        return Err(refuse("two of its files share a name, or their bytes"));
    }
    let mut members = Vec::new();
    for index in 0..zip.len() {
        let entry = zip.by_index_raw(index).map_err(refuse)?;
        let name = entry.name().map_err(refuse)?;
        if ["[Content_Types].xml", "mimetype"].contains(&&*name) {
            return Err(ReadError::new("this zip archive is a workbook or a document; save the sheet as CSV"));
        }
        if entry.is_dir() {
            continue;
        }
        let member = Member {
            data: stored.starting_at(entry.data_start().ok_or_else(|| refuse("a file has no data"))?),
            packed_size: entry.compressed_size(),
            size: entry.size(),
            method: if entry.encrypted() { None } else { Some(entry.compression()) },
            checksum: entry.crc32(),
        };
        members.push((name.split(['/', '\\']).filter(|&part| part != ".").map(str::to_owned).collect(), member));
    }
    Ok(members)
}

impl Member {
    pub fn bytes(&self) -> Result<Bytes, ReadError> {
        let packed = BufReader::with_capacity(PIECE_BYTES, self.data.clone().take(self.packed_size));
        let stream: Box<dyn Read + Send> = match self.method {
            Some(CompressionMethod::DEFLATE) => Box::new(inflate::Reader::new(Format::Deflate, packed)),
            Some(CompressionMethod::STORE) => Box::new(packed),
            _ => {
                return Err(refuse(
                    "this file is encrypted, or packed by another method than deflate; unpack it first",
                ));
            }
        };
        Ok(Bytes::Stream(Box::new(ChecksumReader {
            stream,
            so_far: crc32fast::Hasher::new(),
            checksum: self.checksum,
        })))
    }
}

/// A stream that fails at its end unless it has the right checksum. The zip crate's own reader checks that too, but it
/// borrows the archive, and so cannot outlive it.
struct ChecksumReader {
    stream: Box<dyn Read + Send>,
    so_far: crc32fast::Hasher,
    checksum: u32,
}

impl Read for ChecksumReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let damaged = |cause: String| io::Error::other(format!("the zip archive is damaged: {cause}"));
        let count = self.stream.read(buffer).map_err(|error| damaged(error.to_string()))?;
        self.so_far.update(&buffer[..count]);
        if count == 0 && !buffer.is_empty() && self.so_far.clone().finalize() != self.checksum {
            return Err(damaged("wrong checksum".to_owned()));
        }
        Ok(count)
    }
}
