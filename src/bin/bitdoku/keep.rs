//! Writing chosen records back as they were.

use anyhow::{Result, ensure};
use bitdoku::dataset::{Reader, Record};

use crate::console::Console;
use crate::output::Output;
use crate::stream::{PAIR_HEADER, write_pair};

pub struct Keeper {
    output: Output,
    /// The header that has been written, as [`Reader::header`] gave it.
    header: Option<Option<Vec<u8>>>,
    /// The name and header of an input that has given no batch yet. An empty one never does, and so fits any other.
    next: Option<(String, Option<Vec<u8>>)>,
}

impl Keeper {
    pub fn new(output: Output) -> Keeper {
        Keeper { output, header: None, next: None }
    }

    /// Prepares for the records of another input.
    pub fn begin(&mut self, reader: &Reader, console: &Console) {
        let name = reader.name();
        if reader.header().is_none() {
            console.note(format_args!(
                "{name}: this layout cannot be written back record by record, so the output is puzzle,solution CSV"
            ));
        }
        self.next = Some((name.to_owned(), reader.header().map(<[u8]>::to_vec)));
    }

    fn settle_header(&mut self) -> Result<()> {
        let Some((name, header)) = self.next.take() else { return Ok(()) };
        if let Some(first) = &self.header {
            ensure!(
                first.as_deref().map(<[u8]>::trim_ascii) == header.as_deref().map(<[u8]>::trim_ascii),
                "{name}: its header or layout differs from the first file's, so their records cannot share a file"
            );
            return Ok(());
        }
        self.output.write(self.header.insert(header).as_deref().unwrap_or(PAIR_HEADER.as_bytes()))
    }

    pub fn keep<'a>(&mut self, records: impl Iterator<Item = Record<'a>>) -> Result<()> {
        self.settle_header()?;
        let mut text = Vec::new();
        for record in records {
            match (record.text, record.puzzle) {
                (Some(line), _) if line.ends_with(b"\n") || line.ends_with(b"\r") => text.extend_from_slice(line),
                (Some(line), _) => text.extend([line, b"\n"].concat()),
                (None, Ok(puzzle)) => write_pair(&mut text, puzzle, record.label.and_then(Result::ok)),
                (None, Err(_)) => {}
            }
        }
        self.output.write(text)
    }

    pub fn into_output(self) -> Output {
        self.output
    }
}
