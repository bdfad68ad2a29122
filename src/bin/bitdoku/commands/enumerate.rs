use std::io;
use std::ops::Range;

use anyhow::Result;
use bitdoku::dataset::Batch;
use bitdoku::dataset::write::{Chunk, Column, Encoder, Format, Row, Value};
use bitdoku::unstable::{Board, boards_of, list_solutions};
use bitdoku::{Count, Grid, Listing, Status, enumerate};
use clap::{Args, value_parser};
use rayon::prelude::*;

use super::Finish;
use crate::args::{SizeArgs, one_of};
use crate::console::{Console, counted, grouped};
use crate::output::Output;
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
    #[command(flatten)]
    size: SizeArgs,
}

impl Enumerate {
    pub fn run(self, console: &mut Console) -> Result<Finish> {
        let options = self.size.apply(self.files.inputs.read.options())?;
        let format = self.format.or(self.files.csv_if_possible());
        let mut total = Tally::default();
        let mut solutions = 0;
        let mut cut = 0;
        self.files.for_each::<Listed>(options, format, console, |reader, encoder, output, console| {
            for batch in reader {
                let batch = batch?;
                let mut tally = Tally::default();
                let mut lister = Lister { batch: &batch, limit: self.limit, encoder, output };
                lister.list_all(|index, count| {
                    if let Count::Exactly(listed) | Count::AtLeast(listed) = count {
                        solutions += listed;
                    }
                    tally.add(status(count), &batch, index);
                    cut += u64::from(matches!(count, Count::AtLeast(_)));
                    if let Some(remark) = remark(count) {
                        console.complain(batch.name(), batch.record(index).line, remark);
                    }
                })?;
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

/// Writes the solutions of one batch.
struct Lister<'a> {
    batch: &'a Batch,
    limit: u64,
    encoder: &'a Encoder,
    output: &'a mut Output,
}

impl Lister<'_> {
    /// Tells `finished` each record's index and count, once its solutions are written.
    fn list_all(&mut self, mut finished: impl FnMut(usize, Count)) -> Result<()> {
        let mut start = 0;
        for (index, board) in boards_of(self.batch) {
            self.list_grids(start..index, &mut finished)?;
            finished(index, self.list_board(index, board)?);
            start = index + 1;
        }
        self.list_grids(start..self.batch.puzzles().len(), &mut finished)
    }

    fn list_grids(&mut self, indexes: Range<usize>, finished: &mut impl FnMut(usize, Count)) -> Result<()> {
        let Lister { batch, encoder, .. } = *self;
        let first = indexes.start;
        for wave in enumerate(&batch.puzzles()[indexes], self.limit) {
            let chunks = wave.par_chunks(LISTINGS_PER_CHUNK).map(|listings| encode(listings, first, batch, encoder));
            chunks.collect::<Vec<_>>().into_iter().try_for_each(|chunk| self.output.put(chunk?))?;
            for listing in wave {
                if let Some(count) = listing.total {
                    finished(first + listing.index, count);
                }
            }
        }
        Ok(())
    }

    fn list_board(&mut self, index: usize, board: &Board) -> Result<Count> {
        const ROWS_PER_CHUNK: usize = 4096;
        let line = self.batch.record(index).line;
        let mut rows = Vec::new();
        let mut write = |rows: &mut Vec<ListedBoard>| {
            self.output.put(self.encoder.encode_for(self.batch, rows.drain(..).map(|row| (index, row)))?)
        };
        let mut written = Ok(());
        let count = list_solutions(board, self.limit, |solution| {
            rows.push(ListedBoard { line, grid: solution.grid(), board: solution.clone() });
            if rows.len() == ROWS_PER_CHUNK {
                written = write(&mut rows);
            }
            written.is_ok()
        });
        written.and_then(|()| write(&mut rows)).map(|()| count)
    }
}

/// The listings count their indexes from `first`.
fn encode(listings: &[Listing], first: usize, batch: &Batch, encoder: &Encoder) -> io::Result<Chunk> {
    let mut rows = Vec::with_capacity(listings.iter().map(|listing| listing.solutions.len()).sum());
    for listing in listings {
        let index = first + listing.index;
        let line = batch.record(index).line;
        rows.extend(listing.solutions.iter().map(|solution| (index, Listed { line, solution })));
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

struct ListedBoard {
    line: u64,
    /// The same solution, if it is 9x9.
    grid: Option<Grid>,
    board: Board,
}

impl Row for ListedBoard {
    const COLUMNS: &'static [Column] = Listed::COLUMNS;

    fn value(&self, column: usize) -> Value<'_> {
        if column == 0 { Value::Integer(self.line) } else { Value::from(&self.board) }
    }

    fn grid(&self) -> Option<&Grid> {
        self.grid.as_ref()
    }

    fn board(&self) -> Option<&Board> {
        Some(&self.board)
    }
}
