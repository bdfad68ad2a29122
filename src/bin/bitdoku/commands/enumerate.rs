use std::io;

use anyhow::Result;
use bitdoku::dataset::Batch;
use bitdoku::dataset::write::{Chunk, Column, Encoder, Format, Row, Value};
use bitdoku::{Count, Grid, Listing, Status, enumerate};
use clap::{Args, value_parser};
use rayon::prelude::*;

use super::Finish;
use crate::args::one_of;
use crate::console::{Console, counted, grouped};
use crate::stream::{Files, Tally};

/// The listings that one thread encodes at a time.
const LISTINGS_PER_CHUNK: usize = 8;

/// List every solution of each puzzle, as line,solution CSV
#[derive(Args)]
#[command(after_help = "Example:\n  bitdoku enumerate puzzles.txt --limit 1000 -o solutions.csv")]
pub struct Enumerate {
    /// List at most this many solutions of each puzzle
    #[arg(short, long, value_name = "N", default_value_t = 1_000_000, value_parser = value_parser!(u64).range(1..))]
    limit: u64,
    /// The solution alone; line,solution; the same as JSON Lines; or nine rows [default: csv]
    #[arg(short, long, value_parser = one_of(Format::ALL, Format::name))]
    format: Option<Format>,
    #[command(flatten)]
    files: Files,
}

impl Enumerate {
    pub fn run(self, console: &mut Console) -> Result<Finish> {
        let (mut total, mut solutions, mut cut) = (Tally::default(), 0, 0);
        let (options, format) = (self.files.inputs.read.options(), self.format.or(self.files.csv_if_possible()));
        self.files.for_each::<Listed>(options, format, console, |reader, encoder, output, console| {
            for batch in reader {
                let (batch, mut tally) = (batch?, Tally::default());
                for wave in enumerate(batch.puzzles(), self.limit) {
                    let chunks = wave.par_chunks(LISTINGS_PER_CHUNK).map(|listings| encode(listings, &batch, encoder));
                    chunks.collect::<Vec<_>>().into_iter().try_for_each(|chunk| output.put(chunk?))?;
                    for listing in wave {
                        solutions += listing.solutions.len() as u64;
                        let Some(count) = listing.total else { continue };
                        tally.add(status(count), &batch, listing.index);
                        cut += u64::from(matches!(count, Count::AtLeast(_)));
                        if let Some(remark) = remark(count) {
                            console.complain(batch.name(), batch.record(listing.index).line, remark);
                        }
                    }
                }
                total.absorb(tally, batch.name(), console);
                console.advance(batch.progress(), batch.puzzles().len());
            }
            Ok(())
        })?;
        console.settle();
        if cut > 0 {
            console.note(format_args!("{} cut at the limit; --limit raises it", counted(cut, "list")));
        }
        console.summarise(total.counts().into_iter().chain([(solutions, "solutions listed")]));
        Ok(Finish::with_findings(total.of(&[Status::Unsolvable, Status::Invalid])))
    }
}

/// A list is cut only if there is another solution.
fn status(count: Count) -> Status {
    if let Count::AtLeast(_) = count { Status::Multiple } else { count.status() }
}

/// What the rows alone would not show.
fn remark(count: Count) -> Option<String> {
    match count {
        Count::AtLeast(limit) => Some(format!("the list is cut at the limit of {}", grouped(limit))),
        Count::Exactly(0) => Some(Status::Unsolvable.to_string()),
        _ => None,
    }
}

fn encode(listings: &[Listing], batch: &Batch, encoder: &Encoder) -> io::Result<Chunk> {
    let mut rows = Vec::with_capacity(listings.iter().map(|listing| listing.solutions.len()).sum());
    for listing in listings {
        let line = batch.record(listing.index).line;
        rows.extend(listing.solutions.iter().map(|solution| (listing.index, Listed { line, solution })));
    }
    encoder.encode_for(batch, rows)
}

struct Listed<'a> {
    line: u64,
    solution: &'a Grid,
}

impl Row for Listed<'_> {
    const COLUMNS: &'static [Column] = &[Column::LINE, Column::text("solution")];

    fn value(&self, column: usize) -> Value<'_> {
        if column == 0 { Value::Integer(self.line) } else { Value::Grid(self.solution) }
    }

    fn grid(&self) -> Option<&Grid> {
        Some(self.solution)
    }
}
