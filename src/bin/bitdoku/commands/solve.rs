use anyhow::Result;
use bitdoku::dataset::Record;
use bitdoku::{Grid, Outcome, Status};
use clap::{Args, ValueEnum};

use super::Finish;
use crate::args::SolverArgs;
use crate::console::Console;
use crate::stream::{Frame, Piece, Stream, transform};

/// Solve every puzzle, and prove each solution unique
#[derive(Args)]
#[command(after_help = "Example:\n  bitdoku solve puzzles.csv --format csv -o solved.csv.gz")]
pub struct Solve {
    #[command(flatten)]
    solver: SolverArgs,
    /// Stop at the first solution
    #[arg(long)]
    first: bool,
    /// How to write each result
    #[arg(short, long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    stream: Stream,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum Format {
    /// 81 digits, or the status
    #[default]
    Line,
    /// line,puzzle,solution,status
    Csv,
    /// The same fields as JSON Lines
    Jsonl,
    /// Nine rows, or a sentence
    Grid,
}

impl Solve {
    pub fn run(self, console: &mut Console) -> Result<Finish> {
        let solver = self.solver.solver()?.first(self.first);
        let frame = match self.format {
            Format::Csv => Frame { header: "line,puzzle,solution,status\n", separator: "" },
            Format::Grid => Frame { header: "", separator: "\n" },
            Format::Line | Format::Jsonl => Frame::default(),
        };
        let tally = transform(&self.stream, self.solver.batch_size(), frame, console, |batch| {
            let mut piece = Piece::default();
            piece.text.reserve(batch.puzzles().len() * if matches!(self.format, Format::Line) { 91 } else { 240 });
            for (index, outcome) in solver.solve_all(batch.puzzles()).iter().enumerate() {
                match outcome {
                    Outcome::Invalid(_) => piece.reject(&batch.record(index)),
                    _ => piece.tally.add(outcome.status()),
                }
                match self.format {
                    Format::Line => write_line(&mut piece, outcome),
                    Format::Csv => write_fields(&mut piece, &CSV, &batch.record(index), outcome),
                    Format::Jsonl => write_fields(&mut piece, &JSONL, &batch.record(index), outcome),
                    Format::Grid => write_grid(&mut piece, outcome),
                }
            }
            piece
        })?;
        Ok(Finish::with_findings(
            [Status::Unsolvable, Status::Invalid, Status::GaveUp].map(|status| tally.of(status)).iter().sum(),
        ))
    }
}

fn write_line(piece: &mut Piece, outcome: &Outcome) {
    match outcome.solution() {
        // Straight into place, which is quicker than copying `to_ascii`.
        Some(solution) => piece.text.extend(solution.digits().iter().map(|digit| b'0' + digit)),
        None => piece.push(outcome.status().name()),
    }
    if let Outcome::Multiple(_) = outcome {
        piece.push(" multiple");
    }
    piece.text.push(b'\n');
}

/// The punctuation of a row. The fields are numbers, digits and status words, so none needs escaping.
struct Punctuation {
    /// Before each of the four fields, and after the last.
    around: [&'static str; 5],
    quote: &'static str,
    absent: &'static str,
}

const CSV: Punctuation = Punctuation { around: ["", ",", ",", ",", "\n"], quote: "", absent: "" };
const JSONL: Punctuation = Punctuation {
    around: ["{\"line\":", ",\"puzzle\":", ",\"solution\":", ",\"status\":\"", "\"}\n"],
    quote: "\"",
    absent: "null",
};

fn write_fields(piece: &mut Piece, style: &Punctuation, record: &Record, outcome: &Outcome) {
    piece.push(style.around[0]);
    piece.push(record.line.to_string());
    for (before, grid) in style.around[1..].iter().zip([record.puzzle.ok(), outcome.solution()]) {
        piece.push(before);
        match grid.map(Grid::to_ascii) {
            Some(cells) => {
                [style.quote.as_bytes(), &cells, style.quote.as_bytes()].iter().for_each(|part| piece.push(part))
            }
            None => piece.push(style.absent),
        }
    }
    [style.around[3], outcome.status().name(), style.around[4]].iter().for_each(|part| piece.push(part));
}

fn write_grid(piece: &mut Piece, outcome: &Outcome) {
    if !piece.text.is_empty() {
        piece.push("\n");
    }
    if let Some(solution) = outcome.solution() {
        piece.push(format!("{solution:#}\n"));
    }
    let sentence = outcome.status().sentence();
    piece.push([sentence, if sentence.is_empty() { "" } else { "\n" }].concat());
}
