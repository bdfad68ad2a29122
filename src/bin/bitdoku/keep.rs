//! Writing chosen records back as they were.

use anyhow::Result;
use bitdoku::dataset::write::{Column, Encoder, Format, Pair, Row, Value};
use bitdoku::dataset::{Batch, ReadOptions, Reader};
use bitdoku::{Grid, Status};

use crate::console::Console;
use crate::output::Output;
use crate::sources::Sources;

pub struct Keeper {
    output: Output,
    offset: i64,
    /// For the current input, and whether it keeps whole rows.
    encoder: Option<(Encoder, bool)>,
}

impl Keeper {
    /// Also asks `options` for what it takes to write to `output`.
    pub fn new(output: Output, options: &mut ReadOptions) -> Keeper {
        options.rows = true;
        options.waits = output.is_file;
        if !output.is_text() {
            options.columns = true;
            options.labels = true;
        }
        Keeper { output, offset: options.offset, encoder: None }
    }

    /// Prepares for the records of another input.
    pub fn begin(&mut self, reader: &Reader, sources: &Sources, console: &Console) -> Result<()> {
        if self.output.can_keep(reader) {
            self.encoder = Some((self.output.begin::<()>(None, Some(reader))?, true));
            return Ok(());
        }
        // The rows of an array are only grids.
        let is_array_again = self.output.is_array() && reader.plan().format == "npy" && self.offset == 0;
        sources.refuse_loss(&self.output.path, is_array_again)?;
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
            let grids = [Value::of_reading(record.puzzle), record.label.map_or(Value::Null, Value::of_reading)];
            KeptPair { grids, marks_invalid: self.output.is_text() }
        };
        let chunk = match &self.encoder {
            Some((encoder, true)) => encoder.encode_for(batch, indexes.map(|index| (index, ())))?,
            Some((encoder, false)) => encoder.encode(indexes.map(pair))?,
            None => return Ok(()),
        };
        self.output.put(chunk)
    }

    pub fn into_output(self) -> Output {
        self.output
    }
}

/// In text, a row with no field would be no record, so a damaged one says `invalid`.
struct KeptPair<'a> {
    grids: [Value<'a>; 2],
    marks_invalid: bool,
}

impl Row for KeptPair<'_> {
    const COLUMNS: &'static [Column] = Pair::<Grid>::COLUMNS;

    fn value(&self, column: usize) -> Value<'_> {
        match &self.grids[column] {
            Value::Null if column == 0 && self.marks_invalid => Status::Invalid.name().into(),
            value => value.clone(),
        }
    }

    fn result(&self) -> Value<'_> {
        self.grids[0].clone()
    }
}
