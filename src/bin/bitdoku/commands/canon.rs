use std::io;

use anyhow::Result;
use bitdoku::dataset::write::{Chunk, Column, Encoder, Row, Value};
use bitdoku::dataset::{Batch, Record};
use bitdoku::unstable::{Puzzle, parallel_map};
use bitdoku::{Grid, Status};
use clap::Args;

use super::Finish;
use crate::console::Console;
use crate::input::Needs;
use crate::stream::{InputOptions, Stream, Tally, with_puzzles};

/// Print each grid's strict minlex form, which equivalent grids share
#[derive(Args)]
#[command(after_help = "Example:\n  bitdoku canon puzzles.txt | sort | uniq -c")]
pub struct Canon {
    #[command(flatten)]
    stream: Stream,
}

impl Canon {
    pub fn run(self, console: &mut Console) -> Result<Finish> {
        let input = InputOptions { needs: Needs::CanonicalForm("canon"), ..InputOptions::default() };
        let tally = self.stream.transform::<Form<Grid>>(input, None, console, |batch, encoder, tally| {
            with_puzzles!(batch, |puzzles| canon(puzzles, batch, encoder, tally))
        })?;
        Ok(Finish::with_findings(tally.of(&[Status::Invalid])))
    }
}

fn canon<P: Puzzle>(puzzles: &[P], batch: &Batch, encoder: &Encoder, tally: &mut Tally) -> io::Result<Chunk> {
    let forms = parallel_map(puzzles.len(), 256, |index| puzzles[index].canonical());
    for index in (0..forms.len()).filter(|&index| forms[index].is_none()) {
        tally.add(Status::Invalid, batch, index);
    }
    let rows = batch.records().zip(forms).map(|(record, form)| Form { record, form });
    encoder.encode_for(batch, rows.enumerate())
}

struct Form<'a, P> {
    record: Record<'a>,
    form: Option<P>,
}

impl<P: Puzzle> Row for Form<'_, P> {
    const COLUMNS: &'static [Column] =
        &[Column::LINE, Column::PUZZLE, Column::text("canonical"), Column::text("status")];

    fn value(&self, column: usize) -> Value<'_> {
        match column {
            0 => Value::Integer(self.record.line),
            1 => Value::of_reading(self.record.puzzle),
            2 => self.result(),
            _ => self.word(),
        }
    }

    fn result(&self) -> Value<'_> {
        Value::of(self.form.as_ref())
    }

    fn word(&self) -> Value<'_> {
        if self.form.is_some() { Value::Null } else { Status::Invalid.name().into() }
    }
}
