//! Compressing one block on its own. Gzip members and zstd frames may follow each other in one file.

use std::io;

use libdeflater::CompressionLvl;
use zstd::zstd_safe::{CParameter, ParamSwitch};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Codec {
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
