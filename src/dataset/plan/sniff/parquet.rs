//! Deciding how to read a Parquet file.

use super::size;
use super::sniffed::{Keepable, Sniffed};
use crate::dataset::bytes::Input;
use crate::dataset::error::Refusal;
use crate::dataset::options::ReadOptions;
use crate::dataset::plan::decision::Format;
use crate::dataset::records::parquet::{self, Parquet};

pub fn sniff(input: Input, options: &ReadOptions) -> Result<Sniffed, Refusal> {
    let file = parquet::open(input.into_stored()?)?;
    let options =
        &if options.detects_size() { size::detect(&parquet::first_rows(&file)?, options)? } else { options.clone() };
    let whole = options.columns.then(|| parquet::whole(&file)).transpose()?;
    Ok(match Parquet::open(file, whole.clone(), options)? {
        Some(parquet) => {
            let sniffed = Sniffed::with_columns(parquet.roles(), Format::Parquet);
            let keepable = parquet.whole().map_or(Keepable::Nothing, Keepable::Parquet);
            Sniffed { source: Box::new(parquet), keepable, ..sniffed }
        }
        None => Sniffed { keepable: whole.map_or(Keepable::Nothing, Keepable::Parquet), ..Sniffed::empty() },
    })
}
