//! A file of text, which may be compressed block by block. Gzip members and zstd frames may follow each other.

use std::io::{self, Write};

use libdeflater::CompressionLvl;
use zstd::zstd_safe::{CParameter, ParamSwitch};

use super::Outlet;

/// The least text that is compressed as a block. Less would compress badly, so it waits for more.
const SMALLEST_BLOCK_BYTES: usize = 64 << 10;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Codec {
    Gzip,
    Zstd,
}

impl Codec {
    /// Compresses `text` as one gzip member or zstd frame.
    ///
    /// `is_digits` says that it is mostly digits. Those hardly repeat, so a search for matches gains almost nothing.
    pub fn compress(self, text: &[u8], is_digits: bool) -> io::Result<Vec<u8>> {
        match self {
            Codec::Gzip => {
                // The quickest level of libdeflate is faster than zlib's Huffman coding alone, with no search for
                // matches.
                let level = CompressionLvl::new(1).unwrap_or_default();
                let mut compressor = libdeflater::Compressor::new(level);
                let mut packed = vec![0; compressor.gzip_compress_bound(text.len())];
                let length = compressor.gzip_compress(text, &mut packed).map_err(io::Error::other)?;
                packed.truncate(length);
                Ok(packed)
            }
            Codec::Zstd => {
                let mut compressor = zstd::bulk::Compressor::new(1)?;
                compressor.include_checksum(true)?;
                if is_digits {
                    compressor.set_parameter(CParameter::HashLog(6))?;
                    compressor.set_parameter(CParameter::MinMatch(7))?;
                    // Long strides between tries would otherwise turn the entropy coding off.
                    compressor.set_parameter(CParameter::TargetLength(16))?;
                    compressor.set_parameter(CParameter::LiteralCompressionMode(ParamSwitch::Enable))?;
                }
                compressor.compress(text)
            }
        }
    }
}

pub enum TextBlock {
    /// Still to be compressed, if the file is.
    Plain(Vec<u8>),
    Packed(Vec<u8>),
}

impl TextBlock {
    pub fn new(text: Vec<u8>, codec: Option<Codec>, is_digits: bool) -> io::Result<TextBlock> {
        match codec {
            Some(codec) if text.len() >= SMALLEST_BLOCK_BYTES => {
                codec.compress(&text, is_digits).map(TextBlock::Packed)
            }
            _ => Ok(TextBlock::Plain(text)),
        }
    }
}

pub struct TextFile {
    out: Box<dyn Outlet>,
    codec: Option<Codec>,
    /// Text that waits to be compressed.
    waiting: Vec<u8>,
    has_rows: bool,
}

impl TextFile {
    pub fn new(out: Box<dyn Outlet>, codec: Option<Codec>) -> TextFile {
        TextFile { out, codec, waiting: Vec::new(), has_rows: false }
    }

    /// Writes some rows: the first after `header`, and later ones after `between`.
    pub fn add(&mut self, header: &[u8], between: &[u8], block: TextBlock) -> io::Result<()> {
        let had_rows = std::mem::replace(&mut self.has_rows, true);
        self.write(if had_rows { between } else { header })?;
        match block {
            TextBlock::Plain(text) => self.write(&text),
            TextBlock::Packed(bytes) if self.waiting.is_empty() => self.out.write_all(&bytes),
            TextBlock::Packed(bytes) => self.write_waiting().and_then(|()| self.out.write_all(&bytes)),
        }
    }

    pub fn write(&mut self, text: &[u8]) -> io::Result<()> {
        if self.codec.is_none() {
            return self.out.write_all(text);
        }
        self.waiting.extend_from_slice(text);
        if self.waiting.len() >= 16 * SMALLEST_BLOCK_BYTES { self.write_waiting() } else { Ok(()) }
    }

    fn write_waiting(&mut self) -> io::Result<()> {
        let Some(codec) = self.codec else { return Ok(()) };
        self.out.write_all(&codec.compress(&std::mem::take(&mut self.waiting), false)?)
    }

    pub fn finish(mut self, header: &[u8]) -> io::Result<()> {
        if !self.has_rows {
            self.write(header)?;
        }
        // Even no text at all makes a valid compressed file.
        if !self.has_rows || !self.waiting.is_empty() {
            self.write_waiting()?;
        }
        self.out.flush()
    }
}
