use anyhow::Result;
use bitdoku::dataset::write::{Column, Format, Row, Value};
use bitdoku::dataset::{Batch, Record};
use bitdoku::unstable::{Board, boards_of, solve_boards};
use bitdoku::{Grid, Outcome, Solver, Status};
use clap::Args;

use super::Finish;
use crate::args::{SizeArgs, SolverArgs, one_of};
use crate::console::Console;
use crate::stream::{Stream, Tally};

/// Solve every puzzle, and prove each solution unique
#[derive(Args)]
#[command(after_help = "Example:\n  bitdoku solve puzzles.csv --format csv -o solved.csv.gz")]
pub struct Solve {
    #[command(flatten)]
    solver: SolverArgs,
    /// Stop at the first solution
    #[arg(long)]
    first: bool,
    /// 81 digits or the status; line,puzzle,solution,status; the same as JSON Lines; or nine rows [default: line]
    #[arg(short, long, value_parser = one_of(Format::ALL, Format::name))]
    format: Option<Format>,
    #[command(flatten)]
    stream: Stream,
    #[command(flatten)]
    size: SizeArgs,
}

impl Solve {
    pub fn run(self, console: &mut Console) -> Result<Finish> {
        let solver = self.solver.solver()?.first(self.first);
        let tally = self.stream.transform_with::<Solved>(
            self.size.apply(self.stream.files.inputs.read.options())?,
            self.solver.batch_size(),
            self.format,
            console,
            |batch, encoder, tally| {
                if boards_of(batch).next().is_some() {
                    return encoder.encode_for(batch, solve_mixed(&solver, batch, tally).into_iter().enumerate());
                }
                let outcomes = solver.solve_all(batch.puzzles());
                let rows = outcomes.iter().enumerate().map(|(index, outcome)| {
                    tally.add(outcome.status(), batch, index);
                    (index, Solved { batch, index, outcome })
                });
                encoder.encode_for(batch, rows)
            },
        )?;
        Ok(Finish::with_findings(tally.of(&[Status::Unsolvable, Status::Invalid, Status::GaveUp])))
    }
}

struct Solved<'a> {
    batch: &'a Batch,
    index: usize,
    outcome: &'a Outcome,
}

impl Row for Solved<'_> {
    const COLUMNS: &'static [Column] =
        &[Column::LINE, Column::PUZZLE, Column::text("solution"), Column::text("status")];
    const FILLER: Option<u8> = Some(0);

    #[inline(always)]
    fn value(&self, column: usize) -> Value<'_> {
        match column {
            0 => Value::Integer(self.batch.record(self.index).line),
            1 => self.batch.record(self.index).puzzle.ok().into(),
            2 => self.grid().into(),
            _ => self.outcome.status().name().into(),
        }
    }

    #[inline(always)]
    fn grid(&self) -> Option<&Grid> {
        self.outcome.solution()
    }

    #[inline(always)]
    fn word(&self) -> Value<'_> {
        if matches!(self.outcome, Outcome::Unique(_) | Outcome::Solved(_)) { Value::Null } else { self.value(3) }
    }

    fn sentence(&self) -> &'static str {
        self.outcome.status().sentence()
    }
}

/// Solves a batch in which some or all of the puzzles are boards.
fn solve_mixed<'a>(solver: &Solver, batch: &'a Batch, tally: &mut Tally) -> Vec<SolvedAny<'a>> {
    let boards: Vec<&Board> = boards_of(batch).map(|(_, board)| board).collect();
    let mut answers = boards_of(batch).zip(solve_boards(solver, &boards)).peekable();
    let has_grids = boards.len() < batch.puzzles().len();
    let outcomes = if has_grids { solver.solve_all(batch.puzzles()) } else { Vec::new() };
    let mut rows = Vec::with_capacity(batch.puzzles().len());
    for (index, record) in batch.records().enumerate() {
        let row = match answers.next_if(|((at, _), _)| *at == index) {
            Some(((_, puzzle), (status, board))) => {
                SolvedAny { record, puzzle: Some(puzzle), status, grid: board.as_ref().and_then(Board::grid), board }
            }
            None => {
                let outcome = outcomes[index];
                SolvedAny {
                    record,
                    puzzle: None,
                    status: outcome.status(),
                    grid: outcome.solution().copied(),
                    board: None,
                }
            }
        };
        tally.add(row.status, batch, index);
        rows.push(row);
    }
    rows
}

/// Like [`Solved`], for a grid or a board. It is larger, so batches of grids alone do without it.
struct SolvedAny<'a> {
    record: Record<'a>,
    puzzle: Option<&'a Board>,
    status: Status,
    /// The solution, as a grid if it is 9x9.
    grid: Option<Grid>,
    board: Option<Board>,
}

impl Row for SolvedAny<'_> {
    const COLUMNS: &'static [Column] = Solved::COLUMNS;
    const FILLER: Option<u8> = Solved::FILLER;

    fn value(&self, column: usize) -> Value<'_> {
        match column {
            0 => Value::Integer(self.record.line),
            1 => self.puzzle.map_or_else(|| self.record.puzzle.ok().into(), Value::from),
            2 => self.board().map_or_else(|| self.grid().into(), Value::from),
            _ => self.status.name().into(),
        }
    }

    fn grid(&self) -> Option<&Grid> {
        self.grid.as_ref()
    }

    fn board(&self) -> Option<&Board> {
        self.board.as_ref()
    }

    fn word(&self) -> Value<'_> {
        if matches!(self.status, Status::Unique | Status::Solved) { Value::Null } else { self.value(3) }
    }

    fn sentence(&self) -> &'static str {
        self.status.sentence()
    }
}
