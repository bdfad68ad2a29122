use std::io;

use anyhow::Result;
use bitdoku::dataset::Batch;
use bitdoku::dataset::write::{Chunk, Column, Encoder, Format, Row, Value};
use bitdoku::unstable::{Puzzle, parallel_map};
use bitdoku::{Count, Grid, Listing, Status};
use clap::{Args, value_parser};

use super::Finish;
use crate::args::one_of;
use crate::console::{Console, counted, grouped, watched_solver};
use crate::output::Output;
use crate::stream::{Files, Rows, Tally, with_puzzles};

const USUAL_LIMIT: u64 = 1_000_000;
/// The listings that one thread encodes at a time.
const LISTINGS_PER_CHUNK: usize = 8;

/// List every solution of each puzzle, as line,solution CSV
#[derive(Args)]
#[command(after_help = "Example:\n  bitdoku enumerate puzzles.txt --limit 1000 -o solutions.csv")]
pub struct Enumerate {
    /// List at most this many solutions of each puzzle [default: a million, and a list that is cut makes the status 1]
    #[arg(short, long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    limit: Option<u64>,
    /// The solution alone; line,solution; the same as JSON Lines; or nine rows [default: csv]
    #[arg(short, long, value_parser = one_of(Format::ALL, Format::name))]
    format: Option<Format>,
    #[command(flatten)]
    files: Files,
}

impl Enumerate {
    pub fn run(self, console: &mut Console) -> Result<Finish> {
        let mut options = self.files.inputs.read.options();
        options.candidates = true;
        let format = self.format.or(self.files.csv_if_possible());
        let mut total = Tally::default();
        let mut solutions = 0;
        let mut cut = 0;
        self.files.for_each::<Listed<Grid>>(
            Rows::Derived,
            options,
            format,
            console,
            |reader, encoder, output, console| {
                for batch in reader {
                    let batch = batch?;
                    let mut tally = Tally::default();
                    let mut finished = |index: usize, count: Count, status: Status| {
                        if let Count::Exactly(listed) | Count::AtLeast(listed) = count {
                            solutions += listed;
                        }
                        // A list is cut only if there is another solution.
                        let is_cut = matches!(count, Count::AtLeast(_));
                        tally.add(if is_cut { Status::Multiple } else { status }, &batch, index);
                        cut += u64::from(is_cut);
                        if let Some(remark) = remark(count).filter(|_| status != Status::Invalid) {
                            console.complain(batch.name(), batch.record(index).line, remark);
                        }
                    };
                    with_puzzles!(batch, |puzzles| list(
                        puzzles,
                        self.limit.unwrap_or(USUAL_LIMIT),
                        &batch,
                        encoder,
                        output,
                        &mut finished
                    ))?;
                    total.absorb(tally, batch.name(), console);
                    console.advance(batch.progress(), batch.puzzles().len());
                }
                Ok(())
            },
        )?;
        console.settle();
        if cut > 0 {
            console.note(format_args!("{} cut at the limit; --limit raises it", counted(cut, "list")));
        }
        console.summarise(total.counts().into_iter().chain([(solutions, "solutions listed")]));
        let cut_unasked = if self.limit.is_none() { cut } else { 0 };
        Ok(Finish::with_findings(total.of(&[Status::Unsolvable, Status::Invalid]) + cut_unasked))
    }
}

/// What the rows alone would not show.
fn remark(count: Count) -> Option<String> {
    match count {
        Count::AtLeast(limit) => Some(format!("the list is cut at the limit of {}", grouped(limit))),
        Count::Exactly(0) => Some(Status::Unsolvable.to_string()),
        _ => None,
    }
}

/// Writes the solutions of one batch. `finished` is told each record's index, count and status, once they are written.
fn list<P: Puzzle>(
    puzzles: &[P],
    limit: u64,
    batch: &Batch,
    encoder: &Encoder,
    output: &mut Output,
    mut finished: impl FnMut(usize, Count, Status),
) -> Result<()> {
    P::enumerate(&watched_solver(), puzzles, limit, |wave| {
        let parts: Vec<_> = wave.chunks(LISTINGS_PER_CHUNK).collect();
        let chunks = parallel_map(parts.len(), 1, |index| encode(parts[index], batch, encoder));
        chunks.into_iter().try_for_each(|chunk| output.put(chunk?))?;
        for Listing { index, total, .. } in wave {
            if let Some(count) = total {
                finished(index, count, puzzles[index].status_of_count(count));
            }
        }
        Ok(())
    })
}

fn encode<P: Puzzle>(listings: &[Listing<P>], batch: &Batch, encoder: &Encoder) -> io::Result<Chunk> {
    let mut rows = Vec::with_capacity(listings.iter().map(|listing| listing.solutions.len()).sum());
    for listing in listings {
        let line = batch.record(listing.index).line;
        rows.extend(listing.solutions.iter().map(|solution| (listing.index, Listed { line, solution })));
    }
    encoder.encode_for(batch, rows)
}

struct Listed<'a, P> {
    line: u64,
    solution: &'a P,
}

impl<P: Puzzle> Row for Listed<'_, P> {
    const COLUMNS: &'static [Column] = &[Column::LINE, Column::text("solution")];

    fn value(&self, column: usize) -> Value<'_> {
        if column == 0 { Value::Integer(self.line) } else { self.result() }
    }

    fn result(&self) -> Value<'_> {
        Value::of(Some(self.solution))
    }
}
