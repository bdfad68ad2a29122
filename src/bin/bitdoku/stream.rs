//! The shape of most commands: a job makes tables of each batch of records, and they are written in order.

use anyhow::{Context, Result};
use bitdoku::dataset::{Batch, Encoder, Format, Keep, ReadOptions, Reader};
use bitdoku::jobs::{Job, ListJob, Needs};
use bitdoku::util::parallel_map;
use bitdoku::{Records, Table};
use clap::Args;

use crate::commands::Finish;
use crate::console::{Account, Console};
use crate::input::{self, Inputs};
use crate::output::{Destination, Output, OutputArg};

/// Inputs, and an output that may keep their columns.
#[derive(Args)]
pub struct Files {
    /// Write each input row unchanged, with the results in added columns
    #[arg(long)]
    pub keep_columns: bool,
    #[command(flatten)]
    pub output: OutputArg,
    #[command(flatten)]
    pub inputs: Inputs,
}

/// How the tables of a run are made and written.
struct RunSetup {
    needs: Needs,
    columns: Table,
    /// The format that a flag gives, and the one for an output whose name asks for none.
    format: Option<Format>,
    usual_format: Format,
    options: ReadOptions,
}

impl Files {
    /// The format that the results will have, unless rows are kept or it is the usual one.
    pub fn format(&self, given: Option<Format>) -> Result<Option<Format>> {
        if self.keep_columns { Ok(None) } else { self.output.table_format(given) }
    }

    /// Whether more of each table is written than its main result.
    pub fn has_columns(&self, given: Option<Format>) -> Result<bool> {
        Ok(self.keep_columns || self.format(given)?.is_some_and(Format::has_columns))
    }

    fn setup(
        &self,
        needs: Needs,
        columns: Table,
        format: Option<Format>,
        usual_format: Format,
        keep: Keep,
    ) -> RunSetup {
        let mut options = self.inputs.read.options_for(&needs);
        if self.keep_columns {
            options.keep = keep;
        }
        RunSetup { needs, columns, format, usual_format, options }
    }

    /// Calls `each` with every input, and the encoder for its tables.
    fn for_each(
        &self,
        mut setup: RunSetup,
        console: &mut Console,
        each: &mut dyn FnMut(Reader, &Encoder, &mut Output, &mut Console) -> Result<()>,
    ) -> Result<Finish> {
        let destination = if setup.options.keep == Keep::Every { Destination::KeptRows } else { Destination::Results };
        // A name that conflicts with the format is refused before any file is opened.
        self.format(setup.format)?;
        let mut output = Output::open(destination(self.output.path()), &self.inputs.sources()?)?;
        setup.options.waits = output.is_file();
        for path in self.inputs.paths()? {
            let reader = input::open_for(&setup.needs, path, &setup.options, self.output.is_stdout(), console)?;
            console.watch_for_labels(&reader);
            let encoder = if self.keep_columns {
                output
                    .writer
                    .begin_kept(setup.format, &setup.columns, &reader)
                    .with_context(|| reader.name().to_owned())?
            } else {
                output.begin(setup.format, setup.usual_format, &setup.columns, Some(&reader))?
            };
            each(reader, &encoder, &mut output, console)?;
        }
        output.finish()?;
        Ok(console.conclude())
    }

    /// Writes a row for each record.
    pub fn run(
        &self,
        job: &dyn Job,
        format: Option<Format>,
        is_line_buffered: bool,
        console: &mut Console,
    ) -> Result<Finish> {
        let mut setup = self.setup(job.needs(), job.run(&Records::default()), format, Format::Line, Keep::Every);
        setup.options.line_buffered = is_line_buffered;
        // A co-process may be left idle, so it is watched only while it works.
        let watchdog = console.watchdog.clone();
        let set_watched = |is_watched: bool| match (is_line_buffered, is_watched) {
            (true, true) => watchdog.restart(),
            (true, false) => watchdog.pause(),
            (false, _) => {}
        };
        self.for_each(setup, console, &mut |reader, encoder, output, console| {
            set_watched(false);
            let work = |batch: Batch| {
                set_watched(true);
                let table = job.run(&batch.records);
                set_watched(false);
                (encoder.encode(&table, &batch), Account::new(&batch, table.tally))
            };
            reader.process(work, |(chunk, account)| {
                console.absorb(account);
                output.put(chunk?)
            })
        })
    }

    /// Writes any number of rows for each record. `foresee` gets each batch before the job does.
    pub fn list(
        &self,
        job: &dyn ListJob,
        format: Option<Format>,
        foresee: &mut (dyn FnMut(&Batch, &Console) + Send),
        console: &mut Console,
    ) -> Result<Finish> {
        let setup = self.setup(job.needs(), job.columns(), format, Format::Csv, Keep::Chosen);
        let mut records = 0;
        let mut listed = 0;
        self.for_each(setup, console, &mut |reader, encoder, output, console| {
            let list = |batch: Batch| {
                foresee(&batch, console);
                let tally = job.list(&batch.records, records, &mut |tables| {
                    for chunk in parallel_map(tables.len(), 1, |index| encoder.encode(&tables[index], &batch)) {
                        output.put(chunk?)?;
                    }
                    listed += tables.iter().map(|table| table.source_rows.len() as u64).sum::<u64>();
                    console.show_listed(listed);
                    Ok(())
                });
                console.absorb(Account::new(&batch, tally.map_err(anyhow::Error::from_boxed)?));
                records += batch.len() as u64;
                Ok(())
            };
            reader.process(|batch| batch, list)
        })
    }
}

/// [`Files`] for a command that can serve as a co-process.
#[derive(Args)]
pub struct Stream {
    /// Take one puzzle on every line, and answer each at once: for a co-process
    #[arg(long, conflicts_with_all = ["layout", "keep_columns"], help_heading = "Input")]
    line_buffered: bool,
    #[command(flatten)]
    pub files: Files,
}

impl Stream {
    pub fn run(&self, job: &dyn Job, format: Option<Format>, console: &mut Console) -> Result<Finish> {
        self.files.run(job, format, self.line_buffered, console)
    }
}
