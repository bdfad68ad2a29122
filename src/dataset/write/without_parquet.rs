//! Stand-ins for the items of `parquet.rs` that the writer uses, in a build without the feature `parquet`. Beginning a
//! Parquet file always fails.

use std::io::{self, Write};

use super::any_row::{AnyRow, RowKind};
use crate::dataset::records::batch::Batch;
use crate::dataset::records::parquet::{KeptMetadata, LEFT_OUT};

pub(super) enum ParquetChunk {}

pub(super) enum ParquetEncoder {}

impl ParquetEncoder {
    pub fn encode(&self, _: &Batch, _: RowKind, _: &[(usize, &dyn AnyRow)]) -> io::Result<ParquetChunk> {
        match *self {}
    }
}

pub(super) enum ParquetFile {}

impl ParquetFile {
    pub fn new(_: RowKind, _: Option<KeptMetadata>) -> io::Result<ParquetFile> {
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
