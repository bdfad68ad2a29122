use anyhow::Result;
use bitdoku::dataset::Record;
use bitdoku::dataset::write::{Column, Row, Value};
use bitdoku::{Grid, Status};
use clap::Args;
use rayon::prelude::*;

use super::Finish;
use crate::console::Console;
use crate::stream::Stream;

/// Print each grid's strict minlex form, which equivalent grids share
#[derive(Args)]
#[command(after_help = "Example:\n  bitdoku canon puzzles.txt | sort | uniq -c")]
pub struct Canon {
    #[command(flatten)]
    stream: Stream,
}

impl Canon {
    pub fn run(self, console: &mut Console) -> Result<Finish> {
        let tally = self.stream.transform::<Form>(None, None, console, |batch, encoder, tally| {
            let forms: Vec<_> = batch.puzzles().par_iter().with_min_len(64).map(Grid::canonical).collect();
            for index in (0..forms.len()).filter(|&index| forms[index].is_err()) {
                tally.add(Status::Invalid, batch, index);
            }
            let rows = batch.records().zip(forms).map(|(record, form)| Form { record, form: form.ok() });
            encoder.encode_for(batch, rows.enumerate())
        })?;
        Ok(Finish::with_findings(tally.of(&[Status::Invalid])))
    }
}

struct Form<'a> {
    record: Record<'a>,
    form: Option<Grid>,
}

impl Row for Form<'_> {
    const COLUMNS: &'static [Column] =
        &[Column::LINE, Column::PUZZLE, Column::text("canonical"), Column::text("status")];

    fn value(&self, column: usize) -> Value<'_> {
        match column {
            0 => Value::Integer(self.record.line),
            1 => self.record.puzzle.ok().into(),
            2 => self.grid().into(),
            _ => self.word(),
        }
    }

    fn grid(&self) -> Option<&Grid> {
        self.form.as_ref()
    }

    fn word(&self) -> Value<'_> {
        if self.form.is_some() { Value::Null } else { Status::Invalid.name().into() }
    }
}
