//! Writing chosen records back as they were.

use anyhow::Result;
use bitdoku::dataset::write::{Encoder, Format, Pair};
use bitdoku::dataset::{Batch, ReadOptions, Reader};

use crate::console::Console;
use crate::output::Output;

pub struct Keeper {
    output: Output,
    /// For the current input, and whether it keeps whole rows.
    encoder: Option<(Encoder, bool)>,
}

impl Keeper {
    /// Also asks `options` for what it takes to write to `output`.
    pub fn new(output: Output, options: &mut ReadOptions) -> Keeper {
        (options.rows, options.waits) = (true, output.is_file);
        if !output.is_text() {
            (options.columns, options.labels) = (true, true);
        }
        Keeper { output, encoder: None }
    }

    /// Prepares for the records of another input.
    pub fn begin(&mut self, reader: &Reader, console: &Console) -> Result<()> {
        if self.output.can_keep(reader) {
            self.encoder = Some((self.output.begin::<()>(None, Some(reader))?, true));
            return Ok(());
        }
        let (format, name) =
            if self.output.is_text() { (Some(Format::Csv), "puzzle,solution CSV") } else { (None, "only its grids") };
        console.note(format_args!(
            "{}: its rows cannot be written back whole here, so the output is {name}",
            reader.name()
        ));
        self.encoder = Some((self.output.begin::<Pair>(format, None)?, false));
        Ok(())
    }

    /// Writes the records of `batch` at `indexes`.
    pub fn keep(&mut self, batch: &Batch, indexes: impl Iterator<Item = usize>) -> Result<()> {
        let pair = |index: usize| {
            let record = batch.record(index);
            // An empty row of text would be lost on reading anyway.
            let has_place = record.puzzle.is_ok() || !self.output.is_text();
            has_place.then(|| Pair::new(record.puzzle.ok().copied(), record.label.and_then(Result::ok).copied()))
        };
        let chunk = match &self.encoder {
            Some((encoder, true)) => encoder.encode_for(batch, indexes.map(|index| (index, ())))?,
            Some((encoder, false)) => encoder.encode(indexes.filter_map(pair))?,
            None => return Ok(()),
        };
        self.output.put(chunk)
    }

    pub fn into_output(self) -> Output {
        self.output
    }
}
