//! Writing chosen records back as they were.

use anyhow::{Result, ensure};
use bitdoku::dataset::{Reader, Record};

use crate::console::Console;
use crate::output::Output;
use crate::stream::{PAIR_HEADER, write_pair};

pub struct Keeper {
    output: Output,
    /// The header of the first input, as [`Reader::header`] gave it.
    header: Option<Option<Vec<u8>>>,
}

impl Keeper {
    pub fn new(output: Output) -> Keeper {
        Keeper { output, header: None }
    }

    /// Prepares for the records of another input.
    pub fn begin(&mut self, reader: &Reader, console: &Console) -> Result<()> {
        let name = reader.name();
        if let Some(first) = &self.header {
            ensure!(
                first.as_deref() == reader.header(),
                "{name}: its header or layout differs from the first file's, so their records cannot share a file"
            );
            return Ok(());
        }
        if reader.header().is_none() {
            console.note(format_args!(
                "{name}: this layout cannot be written back record by record, so the output is puzzle,solution CSV"
            ));
        }
        self.header = Some(reader.header().map(<[u8]>::to_vec));
        self.output.write(reader.header().unwrap_or(PAIR_HEADER.as_bytes()))
    }

    pub fn keep<'a>(&mut self, records: impl Iterator<Item = Record<'a>>) -> Result<()> {
        let (mut text, mut last_line) = (Vec::new(), 0);
        for record in records {
            match (record.text, record.puzzle) {
                // A line of JSON Lines may hold several records.
                (Some(_), _) if record.line == last_line => {}
                (Some(line), _) if line.ends_with(b"\n") || line.ends_with(b"\r") => text.extend_from_slice(line),
                (Some(line), _) => text.extend([line, b"\n"].concat()),
                (None, Ok(puzzle)) => write_pair(&mut text, puzzle, record.label.and_then(Result::ok)),
                (None, Err(_)) => {}
            }
            last_line = record.line;
        }
        self.output.write(text)
    }

    pub fn finish(self) -> Result<()> {
        self.output.finish()
    }
}
