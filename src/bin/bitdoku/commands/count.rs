use anyhow::Result;
use bitdoku::Count::{GaveUp, Invalid};
use bitdoku::Status;
use bitdoku::dataset::Record;
use bitdoku::dataset::write::{Column, Row, Value};
use bitdoku::unstable::{Board, boards_of, count_boards};
use clap::{Args, value_parser};

use super::Finish;
use crate::args::{SizeArgs, SolverArgs};
use crate::console::Console;
use crate::stream::Stream;

/// Count each puzzle's solutions: a number, N+, invalid or gave-up
#[derive(Args)]
#[command(after_help = "Example:\n  bitdoku count puzzles.txt --limit 1000")]
pub struct Count {
    /// Stop at this many solutions, and print N+
    #[arg(short, long, value_name = "N", default_value_t = 1_000_000, value_parser = value_parser!(u64).range(1..))]
    limit: u64,
    #[command(flatten)]
    solver: SolverArgs,
    #[command(flatten)]
    stream: Stream,
    #[command(flatten)]
    size: SizeArgs,
}

impl Count {
    pub fn run(self, console: &mut Console) -> Result<Finish> {
        let solver = self.solver.solver()?;
        let options = self.size.apply(self.stream.files.inputs.read.options())?;
        let batch_size = self.solver.batch_size();
        let tally =
            self.stream.transform_with::<Counted>(options, batch_size, None, console, |batch, encoder, tally| {
                let boards: Vec<&Board> = boards_of(batch).map(|(_, board)| board).collect();
                let mut of_boards = boards_of(batch).zip(count_boards(&solver, &boards, self.limit)).peekable();
                let counts = batch.records().zip(solver.count_all(batch.puzzles(), self.limit)).enumerate();
                let rows =
                    counts.map(|(index, (record, count))| match of_boards.next_if(|((at, _), _)| *at == index) {
                        Some(((_, board), count)) => (index, Counted { record, board: Some(board), count }),
                        None => (index, Counted { record, board: None, count }),
                    });
                encoder.encode_for(batch, rows.inspect(|(index, row)| tally.add(row.count.status(), batch, *index)))
            })?;
        Ok(Finish::with_findings(tally.of(&[Status::Invalid])))
    }
}

struct Counted<'a> {
    record: Record<'a>,
    /// The puzzle, if it is no grid.
    board: Option<&'a Board>,
    count: bitdoku::Count,
}

impl Row for Counted<'_> {
    const COLUMNS: &'static [Column] = &[Column::LINE, Column::PUZZLE, Column::text("count"), Column::text("status")];
    const FILLER: Option<u8> = None;

    fn value(&self, column: usize) -> Value<'_> {
        match (column, self.count) {
            (0, _) => Value::Integer(self.record.line),
            (1, _) => self.board.map_or_else(|| self.record.puzzle.ok().into(), Value::from),
            (2, Invalid(_) | GaveUp) => Value::Null,
            // As text, since `1000+` is no number.
            (2, _) => self.word(),
            _ => self.count.status().name().into(),
        }
    }

    fn word(&self) -> Value<'_> {
        Value::Text(self.count.to_string().into())
    }
}
