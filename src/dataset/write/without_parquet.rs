//! Stand-ins for the items of `parquet.rs` that the writer uses, in a build without the feature `parquet`. Beginning a
//! Parquet file always fails.

use std::io::{self, Write};

use super::row::Row;
use crate::dataset::records::batch::Batch;
use crate::dataset::records::parquet::{KeptMetadata, LEFT_OUT};

pub(super) enum ParquetChunk {}

pub(super) enum ParquetEncoder {}

impl ParquetEncoder {
    pub fn encode<R: Row>(&self, _: &Batch, _: &[(usize, R)]) -> io::Result<ParquetChunk> {
        match *self {}
    }
}

pub(super) enum ParquetFile {}

impl ParquetFile {
    #[expect(clippy::extra_unused_type_parameters)]
    pub fn new<R: Row>(_: Option<KeptMetadata>) -> io::Result<ParquetFile> {
        Err(io::Error::new(io::ErrorKind::Unsupported, LEFT_OUT))
    }

    pub fn encoder(&self, _: Option<KeptMetadata>) -> Option<ParquetEncoder> {
        match *self {}
    }

    pub fn add(&mut self, chunk: ParquetChunk, _: &mut impl Write) -> io::Result<()> {
        match chunk {}
    }

    pub fn finish(self, _: &mut impl Write) -> io::Result<()> {
        match self {}
    }
}
