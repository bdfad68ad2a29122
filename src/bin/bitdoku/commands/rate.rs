use std::io::{self, IsTerminal};

use anyhow::Result;
use bitdoku::dataset::Record;
use bitdoku::dataset::write::{Column, Format, Row, Value};
use bitdoku::logic::{Rated, Rater, Rating, mean_guesses};
use bitdoku::unstable::{Puzzle, rate_puzzles};
use clap::Args;
use rayon::prelude::*;

use super::Finish;
use crate::args::one_of;
use crate::console::Console;
use crate::input::Needs;
use crate::render::bar;
use crate::render::table::Table;
use crate::stream::{Stream, Takes, Tally, with_puzzles};

/// Enough to fill the lanes, and few enough that the hardest puzzles still show progress.
const BATCH_SIZE: usize = 2048;

/// Rate each puzzle by the hardest human technique it needs, on Sudoku Explainer's scale
#[derive(Args)]
#[command(after_help = "Example:\n  bitdoku rate puzzles.csv --keep-columns -o rated.csv")]
pub struct Rate {
    /// Stop on a puzzle as soon as it proves harder than this, and print R+
    #[arg(long, value_name = "R")]
    max_rating: Option<Rating>,
    /// The rating or the status; line,puzzle,rating,technique,clues,guesses; the same as JSON Lines; or nine rows and the rating [default: line]
    #[arg(short, long, value_parser = one_of(Format::ALL, Format::name))]
    format: Option<Format>,
    #[command(flatten)]
    stream: Stream,
}

impl Rate {
    pub fn run(self, console: &mut Console) -> Result<Finish> {
        let rater = self.max_rating.map_or(Rater::new(), |limit| Rater::new().max_rating(limit));
        let is_drawn = self.format == Some(Format::Grid);
        let takes = Takes { batch_size: Some(BATCH_SIZE), candidates: true, needs: Needs::Classic("rate") };
        let tally = self.stream.transform::<RatedRow>(takes, self.format, console, |batch, encoder, tally| {
            let puzzles = if encoder.writes_columns() { batch.puzzles() } else { &[] };
            let guesses: Vec<Option<f64>> = puzzles.par_iter().with_max_len(16).map(mean_guesses).collect();
            let rows =
                batch.records().zip(with_puzzles!(batch, |puzzles| rate_puzzles(&rater, puzzles))).enumerate().map(
                    |(index, (record, rated))| {
                        tally.add_rated(rated, batch, index);
                        (index, RatedRow { record, rated, guesses: guesses.get(index).copied().flatten(), is_drawn })
                    },
                );
            encoder.encode_for(batch, rows)
        })?;
        if io::stderr().is_terminal() && !tally.ratings.is_empty() {
            console.remark(histogram(&tally).trim_end());
        }
        Ok(Finish::with_findings(tally.not_unique()))
    }
}

fn histogram(tally: &Tally) -> String {
    let (mut table, tallest) =
        (Table::new(2, ["rating", "puzzles"]), tally.ratings.values().copied().max().unwrap_or(1));
    for (&(rating, is_beyond), &count) in &tally.ratings {
        table.push([format!("{rating:>4}{}", if is_beyond { "+" } else { "" }), bar(count, tallest)]);
    }
    table.text()
}

struct RatedRow<'a> {
    record: Record<'a>,
    rated: Rated,
    guesses: Option<f64>,
    is_drawn: bool,
}

impl Row for RatedRow<'_> {
    // The rating is text, since `9.5+` is no number.
    const COLUMNS: &'static [Column] = &[
        Column::LINE,
        Column::PUZZLE,
        Column::text("rating"),
        Column::text("technique"),
        Column::integer("clues"),
        Column::real("guesses"),
    ];
    const FILLER: Option<u8> = None;

    fn value(&self, column: usize) -> Value<'_> {
        match column {
            0 => Value::Integer(self.record.line),
            1 => Value::of_reading(self.record.puzzle),
            2 => self.word(),
            3 => self.rated.technique().map_or(Value::Null, |technique| technique.name().into()),
            4 => self
                .record
                .puzzle
                .map(Puzzle::clue_count)
                .or_else(|fault| fault.board().map(Puzzle::clue_count).ok_or(()))
                .map_or(Value::Null, |clues| Value::Integer(clues as u64)),
            _ => self.guesses.map_or(Value::Null, Value::Real),
        }
    }

    fn result(&self) -> Value<'_> {
        if self.is_drawn { self.value(1) } else { Value::Null }
    }

    fn word(&self) -> Value<'_> {
        Value::Text(self.rated.to_string().into())
    }
}
