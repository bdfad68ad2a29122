//! Writing chosen records back as they were.

use anyhow::{Context, Result};
use bitdoku::dataset::{Encoder, Format, InputFormat, Keep, ReadOptions, Reader};

use crate::console::Console;
use crate::output::Output;
use crate::sources::Sources;

/// Asks `options` for what it takes to write records to `output`.
pub fn prepare(output: &Output, format: Option<Format>, options: &mut ReadOptions) {
    options.keep = Keep::Chosen;
    options.waits = output.is_file();
    options.labels |= output.writer.name().table_format(format).is_ok_and(|format| format.is_some());
}

/// Prepares `output` for the records of another input.
pub fn begin(
    output: &mut Output,
    format: Option<Format>,
    reader: &Reader,
    sources: &Sources,
    console: &Console,
) -> Result<Encoder> {
    let encoder = output.writer.begin_records(format, reader, false).with_context(|| reader.name().to_owned())?;
    // With fewer rows, the puzzles would no longer match a file of labels.
    if reader.has_label_file() {
        sources.refuse_loss(&output.path, false)?;
    }
    // The rows of an array are only grids.
    if !encoder.keeps_rows() && reader.plan().format != InputFormat::Npy {
        sources.refuse_loss(&output.path, false)?;
        note_loss(reader, console);
    }
    Ok(encoder)
}

pub fn note_loss(reader: &Reader, console: &Console) {
    console.note(format_args!(
        "{}: its rows cannot be written back whole here, so the output has only its grids",
        reader.name()
    ));
}
