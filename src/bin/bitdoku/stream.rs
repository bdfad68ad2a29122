//! The shape of most commands: every batch of records becomes some text and some messages, in order.

use anyhow::Result;
use bitdoku::dataset::{Batch, Record};
use bitdoku::{Grid, Status};
use clap::Args;

use crate::console::{Console, MOST_MESSAGES};
use crate::input::{self, Inputs};
use crate::output::OutputArg;

/// How many records had each [`Status`].
#[derive(Clone, Copy, Default)]
pub struct Tally([u64; Status::ALL.len()]);

impl Tally {
    pub fn add(&mut self, status: Status) {
        self.0[status as usize] += 1;
    }

    pub fn of(&self, status: Status) -> u64 {
        self.0[status as usize]
    }
}

/// What one batch came to.
#[derive(Default)]
pub struct Piece {
    pub text: Vec<u8>,
    pub tally: Tally,
    messages: Vec<(u64, String)>,
}

impl Piece {
    /// Counts a record as invalid, and words its message.
    pub fn reject(&mut self, record: &Record) {
        self.tally.add(Status::Invalid);
        if self.messages.len() < MOST_MESSAGES {
            self.messages.push((record.line, cause(record).unwrap_or_default()));
        }
    }

    pub fn push(&mut self, bytes: impl AsRef<[u8]>) {
        self.text.extend_from_slice(bytes.as_ref());
    }
}

/// Why a record is invalid, if it is.
pub fn cause(record: &Record) -> Option<String> {
    record.puzzle.map_or_else(|fault| Some(fault.to_string()), |grid| grid.first_clash().map(|clash| clash.to_string()))
}

/// What goes around the pieces.
#[derive(Default)]
pub struct Frame {
    pub header: &'static str,
    /// Goes between pieces that have text.
    pub separator: &'static str,
}

#[derive(Args)]
pub struct Stream {
    /// Take one puzzle on every line, and answer each at once: for a co-process
    #[arg(long, conflicts_with = "layout", help_heading = "Input")]
    line_buffered: bool,
    #[command(flatten)]
    output: OutputArg,
    #[command(flatten)]
    inputs: Inputs,
}

/// Streams all inputs through `work` into the output, and ends with the summary.
pub fn transform(
    Stream { line_buffered, output, inputs }: &Stream,
    batch_size: Option<usize>,
    frame: Frame,
    console: &mut Console,
    work: impl Fn(&Batch) -> Piece + Sync,
) -> Result<Tally> {
    let mut options = inputs.read.options();
    (options.batch_size, options.line_buffered) = (batch_size, *line_buffered);
    let mut sink = output.open()?;
    let mut tally = Tally::default();
    let mut before = frame.header;
    for path in inputs.paths()? {
        let reader = input::open(path, &options, console)?;
        let name = reader.name().to_owned();
        console.track(input::size(path), output.is_stdout());
        reader.process(
            |batch| (work(&batch), batch.puzzles().len(), batch.progress()),
            |(piece, count, progress)| {
                piece.messages.iter().for_each(|(line, cause)| console.complain(&name, *line, cause));
                console.omit(piece.tally.of(Status::Invalid) - piece.messages.len() as u64);
                tally.0.iter_mut().zip(piece.tally.0).for_each(|(total, more)| *total += more);
                console.advance(progress, count);
                if !piece.text.is_empty() {
                    sink.write(std::mem::replace(&mut before, frame.separator))?;
                }
                sink.write(&piece.text)
            },
        )?;
    }
    sink.finish_with(if before == frame.header { before } else { "" })?;
    console.summarise(Status::ALL.map(|status| (tally.of(status), status.name())));
    Ok(tally)
}

pub const PAIR_HEADER: &str = "puzzle,solution\n";

/// Appends a row of `puzzle,solution` CSV.
pub fn write_pair(text: &mut Vec<u8>, puzzle: &Grid, solution: Option<&Grid>) {
    text.extend_from_slice(&puzzle.to_ascii());
    text.push(b',');
    if let Some(solution) = solution {
        text.extend_from_slice(&solution.to_ascii());
    }
    text.push(b'\n');
}
