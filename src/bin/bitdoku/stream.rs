//! The shape of most commands: every batch of records becomes some rows and some messages, in order.

use std::collections::BTreeMap;
use std::io;

use anyhow::Result;
use bitdoku::Status;
use bitdoku::dataset::write::{Chunk, Encoder, Format, Row};
use bitdoku::dataset::{Batch, ReadOptions, Reader};
use bitdoku::logic::{Rated, Rating};
use clap::Args;

use crate::console::{Console, MOST_MESSAGES};
use crate::input::{self, Inputs, Needs};
use crate::output::{Destination, Output, OutputArg};

/// What some records came to.
#[derive(Default)]
pub struct Tally {
    statuses: [u64; Status::ALL.len()],
    /// The puzzles at each rating, and those beyond it.
    pub ratings: BTreeMap<(Rating, bool), u64>,
    /// The records that have something to be said about them, and the messages of the first few.
    pub reported: u64,
    messages: Vec<(u64, String)>,
}

impl Tally {
    /// Counts the record of `batch` at `index`, and words the message of an invalid one.
    #[inline]
    pub fn add(&mut self, status: Status, batch: &Batch, index: usize) {
        self.statuses[status as usize] += 1;
        if status == Status::Invalid {
            self.report(batch, index, || batch.record(index).flaw().unwrap_or_default());
        }
    }

    /// Notes something that is wrong with the record of `batch` at `index`, or with its result.
    pub fn report(&mut self, batch: &Batch, index: usize, cause: impl FnOnce() -> String) {
        self.reported += 1;
        if self.messages.len() < MOST_MESSAGES {
            self.messages.push((batch.record(index).line, cause()));
        }
    }

    pub fn add_rated(&mut self, rated: Rated, batch: &Batch, index: usize) {
        self.add(rated.status(), batch, index);
        if let Some(rating) = rated.rating() {
            *self.ratings.entry((rating, matches!(rated, Rated::Beyond(_)))).or_default() += 1;
        }
    }

    pub fn not_unique(&self) -> u64 {
        self.of(&[Status::Multiple, Status::Unsolvable, Status::Invalid])
    }

    pub fn of(&self, statuses: &[Status]) -> u64 {
        statuses.iter().map(|&status| self.statuses[status as usize]).sum()
    }

    /// Adds the counts of a batch of the input `name`, and prints its messages.
    pub fn absorb(&mut self, batch: Tally, name: &str, console: &mut Console) {
        batch.messages.iter().for_each(|(line, cause)| console.complain(name, *line, cause));
        console.omit(batch.reported - batch.messages.len() as u64);
        self.reported += batch.reported;
        self.statuses.iter_mut().zip(batch.statuses).for_each(|(total, more)| *total += more);
        batch.ratings.into_iter().for_each(|(key, more)| *self.ratings.entry(key).or_default() += more);
    }

    pub fn counts(&self) -> [(u64, &'static str); Status::ALL.len()] {
        Status::ALL.map(|status| (self.of(&[status]), status.name()))
    }
}

/// Evaluates `$work` with the puzzles of a batch: as grids if they all are, and otherwise as boards.
macro_rules! with_puzzles {
    ($batch:expr, |$puzzles:ident| $work:expr) => {
        match $batch.boards() {
            None => {
                let $puzzles = $batch.puzzles();
                $work
            }
            Some(boards) => {
                let $puzzles = &boards[..];
                $work
            }
        }
    };
}

pub(crate) use with_puzzles;

/// How a command takes its input.
#[derive(Clone, Copy, Default)]
pub struct InputOptions {
    /// About how many records it wants at a time, unless the usual number will do.
    pub batch_size: Option<usize>,
    /// Whether it honours puzzles that are given as candidates.
    pub candidates: bool,
    pub needs: Needs,
}

/// What a command makes of each row of its input.
#[derive(Clone, Copy, PartialEq)]
pub enum Rows {
    OneEach,
    /// Any number of rows, which may be changed, so that the input cannot be had back from them.
    Derived,
}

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

impl Files {
    /// CSV, unless the output takes its form from the input or is an array.
    pub fn csv_if_possible(&self) -> Option<Format> {
        self.output.csv_unless_array().filter(|_| !self.keep_columns)
    }

    /// Calls `each` with every input, and the encoder for its rows.
    pub fn for_each<R: Row>(
        &self,
        rows: Rows,
        mut options: ReadOptions,
        format: Option<Format>,
        console: &mut Console,
        mut each: impl FnMut(Reader, &Encoder, &mut Output, &mut Console) -> Result<()>,
    ) -> Result<()> {
        let keeps_rows = self.keep_columns && rows == Rows::OneEach;
        let destination = if keeps_rows { Destination::KeptRows } else { Destination::Results };
        let mut output = Output::open(destination(self.output.path()), &self.inputs.sources()?)?;
        let alone = (!self.keep_columns).then(|| output.begin::<R>(format, None)).transpose()?;
        options.columns = self.keep_columns;
        options.waits = output.is_file;
        for path in self.inputs.paths()? {
            let reader = input::open(path, &options, console)?;
            console.watch_for_labels(&reader);
            console.track(input::size(path), self.output.is_stdout());
            match &alone {
                Some(encoder) => each(reader, encoder, &mut output, console)?,
                None => {
                    let encoder = output.begin::<R>(format, Some(&reader))?;
                    each(reader, &encoder, &mut output, console)?;
                }
            }
        }
        output.finish()
    }
}

#[derive(Args)]
pub struct Stream {
    /// Take one puzzle on every line, and answer each at once: for a co-process
    #[arg(long, conflicts_with_all = ["layout", "keep_columns"], help_heading = "Input")]
    line_buffered: bool,
    #[command(flatten)]
    pub files: Files,
}

impl Stream {
    /// Streams all inputs through `work`, which encodes rows of `R`, into the output. Ends with the summary.
    pub fn transform<R: Row>(
        &self,
        input: InputOptions,
        format: Option<Format>,
        console: &mut Console,
        work: impl Fn(&Batch, &Encoder, &mut Tally) -> io::Result<Chunk> + Sync,
    ) -> Result<Tally> {
        let mut total = Tally::default();
        let mut options = self.files.inputs.read.options();
        options.batch_size = input.batch_size;
        options.candidates = input.candidates;
        options.line_buffered = self.line_buffered;
        self.files.for_each::<R>(Rows::OneEach, options, format, console, |reader, encoder, output, console| {
            input.needs.check(&reader)?;
            // A co-process may be left idle.
            let watchdog = console.watchdog.clone();
            let rest = || {
                if self.line_buffered {
                    watchdog.pause();
                }
            };
            rest();
            let work = |batch: Batch| {
                if self.line_buffered {
                    watchdog.restart();
                }
                let mut tally = Tally::default();
                (
                    work(&batch, encoder, &mut tally),
                    tally,
                    batch.name().to_owned(),
                    batch.puzzles().len(),
                    batch.progress(),
                )
            };
            reader.process(work, |(chunk, tally, name, count, progress)| {
                total.absorb(tally, &name, console);
                console.advance(progress, count);
                rest();
                output.put(chunk?)
            })
        })?;
        console.summarise(total.counts());
        Ok(total)
    }
}
