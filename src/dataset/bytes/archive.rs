//! The members of a zip archive, each unpacked as a stream.

use std::io::{self, BufReader, Read};

use sirocco::{Format, inflate};
use zip::{CompressionMethod, ZipArchive};

use super::Bytes;
use super::files::is_beside_shards;
use super::gzip::PIECE_BYTES;
use super::stored::Stored;
use crate::dataset::error::Refusal;

pub struct Archive {
    /// In name order.
    pub members: Vec<Member>,
    pub skipped: Vec<String>,
}

#[derive(Clone)]
pub struct Member {
    pub name: String,
    /// The archive from the start of this member. The member's packed bytes are the first `packed_size` of it.
    data: Stored,
    pub packed_size: u64,
    pub size: u64,
    is_deflated: bool,
    checksum: u32,
}

fn refuse(cause: impl ToString) -> Refusal {
    Refusal::Zip(cause.to_string().escape_debug().collect())
}

impl Archive {
    pub fn starts(head: &[u8]) -> bool {
        head.starts_with(b"PK\x03\x04") || head.starts_with(b"PK\x05\x06")
    }

    /// Lists the members, and sets aside those that are not shards. Nothing is unpacked yet.
    pub fn open(stored: Stored) -> Result<Archive, Refusal> {
        let mut zip = ZipArchive::new(BufReader::new(stored.clone())).map_err(refuse)?;
        if zip.has_duplicate_names() || zip.has_overlapping_files().map_err(refuse)? {
            return Err(refuse("two of its files share a name, or their bytes"));
        }
        let mut archive = Archive { members: Vec::new(), skipped: Vec::new() };
        for index in 0..zip.len() {
            let entry = zip.by_index_raw(index).map_err(refuse)?;
            let name = entry.name().map_err(refuse)?.into_owned();
            let is_deflated = entry.compression() == CompressionMethod::DEFLATE;
            if ["[Content_Types].xml", "mimetype"].contains(&name.as_str()) {
                return Err(Refusal::Foreign("this zip archive is a workbook or a document; save the sheet as CSV"));
            } else if entry.is_dir() {
            } else if name.split('/').filter(|&part| part != ".").any(is_beside_shards) {
                archive.skipped.push(name);
            } else if entry.encrypted() || !(is_deflated || entry.compression() == CompressionMethod::STORE) {
                return Err(refuse(format!(
                    "{name} is encrypted, or packed by another method than deflate; unpack it first"
                )));
            } else {
                let data = stored.starting_at(entry.data_start().ok_or_else(|| refuse("a file has no data"))?);
                let packed_size = entry.compressed_size();
                let size = entry.size();
                archive.members.push(Member { name, data, packed_size, size, is_deflated, checksum: entry.crc32() });
            }
        }
        archive.members.sort_by(|left, right| left.name.split('/').cmp(right.name.split('/')));
        Ok(archive)
    }

    /// Whether it is an `.npz` file, whose members are columns rather than shards.
    pub fn holds_arrays(&self) -> bool {
        !self.members.is_empty() && self.members.iter().all(|member| member.name.ends_with(".npy"))
    }
}

impl Member {
    pub fn bytes(&self) -> Bytes {
        let packed = BufReader::with_capacity(PIECE_BYTES, self.data.clone().take(self.packed_size));
        let unpacked: Box<dyn Read + Send> =
            if self.is_deflated { Box::new(inflate::Reader::new(Format::Deflate, packed)) } else { Box::new(packed) };
        Bytes::Stream(Box::new(ChecksumReader {
            stream: unpacked,
            so_far: crc32fast::Hasher::new(),
            checksum: self.checksum,
        }))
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
