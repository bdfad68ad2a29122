//! What the writer names of `parquet.rs`, in a build without the feature `parquet`. No such file can be begun.

use std::io::{self, Write};

use super::row::Row;
use crate::dataset::records::batch::Batch;
use crate::dataset::records::parquet::{LEFT_OUT, Whole};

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
    pub fn new<R: Row>(_: Option<Whole>) -> io::Result<ParquetFile> {
        Err(io::Error::new(io::ErrorKind::Unsupported, LEFT_OUT))
    }

    pub fn encoder(&self, _: Option<Whole>) -> Option<ParquetEncoder> {
        match *self {}
    }

    pub fn add(&mut self, chunk: ParquetChunk, _: &mut impl Write) -> io::Result<()> {
        match chunk {}
    }

    pub fn finish(self, _: &mut impl Write) -> io::Result<()> {
        match self {}
    }
}
