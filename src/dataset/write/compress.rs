//! Compressing one block on its own. Gzip members and zstd frames may follow each other in one file.

use std::io;

use zlib_rs::{DeflateConfig, ReturnCode, Strategy};
use zstd::zstd_safe::CParameter;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Codec {
    Gzip,
    Zstd,
}

impl Codec {
    /// Digits hardly repeat, so for text that `is_digits` a search for matches gains almost nothing.
    pub fn compress(self, text: &[u8], is_digits: bool) -> io::Result<Vec<u8>> {
        match self {
            Codec::Gzip => {
                /// The largest window, plus 16 for a gzip wrapper.
                const GZIP_WINDOW: i32 = 15 + 16;
                let strategy = if is_digits { Strategy::HuffmanOnly } else { Strategy::Default };
                let config = DeflateConfig {
                    level: 2,
                    window_bits: GZIP_WINDOW,
                    strategy,
                    mem_level: 9,
                    ..DeflateConfig::default()
                };
                let mut packed = vec![0; zlib_rs::compress_bound(text.len()) + 32];
                let (written, code) = zlib_rs::compress_slice(&mut packed, text, config);
                let length = (code == ReturnCode::Ok).then_some(written.len());
                packed.truncate(length.ok_or_else(|| io::Error::other(format!("gzip failed: {code:?}")))?);
                Ok(packed)
            }
            Codec::Zstd => {
                let mut compressor = zstd::bulk::Compressor::new(1)?;
                compressor.include_checksum(true)?;
                if is_digits {
                    compressor.set_parameter(CParameter::HashLog(6))?;
                    compressor.set_parameter(CParameter::MinMatch(7))?;
                }
                compressor.compress(text)
            }
        }
    }
}
