//! Deciding how to read a Parquet file.

use super::size;
use super::sniffed::{RowFormat, Sniffed};
use crate::dataset::bytes::Input;
use crate::dataset::error::Refusal;
use crate::dataset::options::ReadOptions;
use crate::dataset::plan::decision::Format;
use crate::dataset::records::parquet::{self, Parquet};

pub fn sniff(input: Input, options: &ReadOptions) -> Result<Sniffed, Refusal> {
    let file = parquet::open(input.into_stored()?)?;
    let options =
        &if options.detects_size() { size::detect(&parquet::first_rows(&file)?, options)? } else { options.clone() };
    let kept_metadata = options.columns.then(|| parquet::kept_metadata(&file)).transpose()?;
    Ok(match Parquet::open(file, kept_metadata.clone(), options)? {
        Some(parquet) => {
            let sniffed = Sniffed::with_columns(parquet.roles(), Format::Parquet);
            let row_format = parquet.kept_metadata().map_or(RowFormat::NotKept, RowFormat::Parquet);
            Sniffed { source: Box::new(parquet), row_format, ..sniffed }
        }
        None => {
            Sniffed { row_format: kept_metadata.map_or(RowFormat::NotKept, RowFormat::Parquet), ..Sniffed::empty() }
        }
    })
}
