//! Copying some rows of NumPy arrays as they are stored, whatever their names, types and shapes.

use std::io::{self, BufWriter, Write};

use super::arrays::{array_header, member_options};
use crate::dataset::error::ReadError;
use crate::dataset::formats::npy::ArrayHeader;
use crate::dataset::source::{Input, StoredFile};

/// Whether the rows of an array lie one after another, and all have one length.
pub fn has_plain_rows(array: &StoredFile) -> bool {
    let header = array.bytes().and_then(Input::open).and_then(|mut input| ArrayHeader::take(&mut input));
    header.is_ok_and(|header| header.row_bytes().is_some())
}

/// Writes an archive with the chosen rows of each array.
pub fn copy_archive(arrays: &[StoredFile], is_chosen: &[bool], out: &mut dyn Write) -> Result<(), ReadError> {
    let mut zip = zip::ZipWriter::new_stream(out);
    for array in arrays {
        zip.start_file(array.parts.concat(), member_options()).map_err(io::Error::from)?;
        copy_array(array, is_chosen, &mut zip)?;
    }
    Ok(zip.finish().map_err(io::Error::from)?.flush()?)
}

/// Writes the chosen rows of an array. One of another length is no column, and is written whole.
pub fn copy_array(array: &StoredFile, is_chosen: &[bool], out: &mut dyn Write) -> Result<(), ReadError> {
    let mut input = Input::open(array.bytes()?)?;
    let header = ArrayHeader::take(&mut input)?;
    let row_bytes = header.row_bytes().unwrap_or(1);
    let mut shape = header.shape;
    let is_column = shape.first() == Some(&(is_chosen.len() as u64));
    if is_column {
        shape[0] = is_chosen.iter().filter(|&&is_chosen| is_chosen).count() as u64;
    }
    let mut out = BufWriter::with_capacity(1 << 20, out);
    out.write_all(&array_header(&header.descr, &shape))?;
    let block_bytes = row_bytes * (1 + (1 << 20) / row_bytes);
    let mut is_chosen = is_chosen.iter();
    loop {
        input.fill(block_bytes)?;
        let block = input.take(block_bytes.min(input.buffer.len()));
        if block.is_empty() {
            return Ok(out.flush()?);
        }
        for row in block.chunks(row_bytes).filter(|_| !is_column || is_chosen.next() == Some(&true)) {
            out.write_all(row)?;
        }
    }
}
