use std::io::{self, IsTerminal};

use anyhow::{Result, ensure};
use bitdoku::Status;
use bitdoku::dataset::write::Format;
use bitdoku::dataset::{Batch, Record};
use bitdoku::logic::{Rater, Rating, mean_guesses};
use bitdoku::unstable::{depths_of_puzzles, parallel_map, rate_puzzles};
use clap::{Args, ValueEnum};

use super::Finish;
use crate::console::Console;
use crate::input::Needs;
use crate::render::bar;
use crate::render::rated::{DepthRow, Layout, RatedRow};
use crate::render::table::Table;
use crate::stream::{InputOptions, Stream, Tally, with_puzzles};

/// Enough to fill the lanes, and few enough that the hardest puzzles still show progress.
const BATCH_SIZE: usize = 2048;
/// The same where one puzzle can take a second.
const SLOW_BATCH_SIZE: usize = 16;

/// Rate each puzzle by the hardest human technique it needs, on Sudoku Explainer's scale
#[derive(Args)]
#[command(after_help = "Example:\n  bitdoku rate puzzles.csv --keep-columns -o rated.csv")]
pub struct Rate {
    /// Stop on a puzzle as soon as it proves harder than this, and print R+
    #[arg(long, value_name = "R")]
    max_rating: Option<Rating>,
    /// Go on past 9.5+ with nested chains, which takes up to a few seconds a puzzle
    #[arg(long)]
    nested: bool,
    /// Give the trial-and-error depth in place of the rating
    #[arg(long, conflicts_with_all = ["max_rating", "nested"])]
    depth: bool,
    /// Make the rating a number, with infinity for R+, and add a status column
    #[arg(long)]
    numeric: bool,
    /// How to write the results [default: line]
    #[arg(short, long, value_enum)]
    format: Option<Style>,
    #[command(flatten)]
    stream: Stream,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Style {
    /// The rating, or the status
    Line,
    /// line,puzzle,rating,technique,clues,guesses
    Csv,
    /// The same as JSON Lines
    Jsonl,
    /// Nine rows and the rating
    Grid,
    /// PUZZLE ED=ER/EP/ED, as collectors write it; implies --nested
    Se,
}

impl Rate {
    pub fn run(self, console: &mut Console) -> Result<Finish> {
        let is_se = self.format == Some(Style::Se);
        ensure!(!(is_se && self.depth), "--format se has ratings, and no place for --depth");
        ensure!(!(is_se && self.numeric), "--format se is text; use --numeric with csv, jsonl or Parquet");
        let tally = match (self.depth, self.numeric) {
            (true, _) => self.write_depths(console)?,
            (false, true) => self.write_ratings::<true>(console)?,
            (false, false) => self.write_ratings::<false>(console)?,
        };
        if io::stderr().is_terminal() && !tally.ratings.is_empty() {
            console.remark(histogram(&tally).trim_end());
        }
        Ok(Finish::with_findings(tally.not_unique()))
    }

    fn is_nested(&self) -> bool {
        self.nested || self.format == Some(Style::Se)
    }

    fn input(&self) -> InputOptions {
        let batch_size = if self.is_nested() || self.depth { SLOW_BATCH_SIZE } else { BATCH_SIZE };
        InputOptions { batch_size: Some(batch_size), candidates: true, needs: Needs::Classic("rate") }
    }

    fn format(&self) -> Option<Format> {
        self.format.map(|style| match style {
            Style::Line | Style::Se => Format::Line,
            Style::Csv => Format::Csv,
            Style::Jsonl => Format::Jsonl,
            Style::Grid => Format::Grid,
        })
    }

    fn layout(&self) -> Layout {
        match self.format {
            Some(Style::Grid) => Layout::AfterPuzzle,
            Some(Style::Se) => Layout::ThreeRatings,
            _ => Layout::Alone,
        }
    }

    fn write_ratings<const IS_NUMERIC: bool>(&self, console: &mut Console) -> Result<Tally> {
        let rater = Rater::new().nested(self.is_nested());
        let rater = self.max_rating.map_or(rater, |limit| rater.max_rating(limit));
        let layout = self.layout();
        self.stream.transform::<RatedRow<IS_NUMERIC>>(self.input(), self.format(), console, |batch, encoder, tally| {
            let all_ratings = with_puzzles!(batch, |puzzles| rate_puzzles(&rater, puzzles));
            let records = with_guesses(batch, encoder.writes_columns());
            let rows = records.zip(all_ratings).enumerate().map(|(index, ((record, guesses), ratings))| {
                tally.add_rated(ratings.hardest, batch, index);
                (index, RatedRow::<IS_NUMERIC> { record, ratings, guesses, layout })
            });
            encoder.encode_for(batch, rows)
        })
    }

    fn write_depths(&self, console: &mut Console) -> Result<Tally> {
        let layout = self.layout();
        self.stream.transform::<DepthRow>(self.input(), self.format(), console, |batch, encoder, tally| {
            let depths = with_puzzles!(batch, |puzzles| depths_of_puzzles(&Rater::new(), puzzles));
            let records = with_guesses(batch, encoder.writes_columns());
            let rows = records.zip(depths).enumerate().map(|(index, ((record, guesses), depth))| {
                tally.add(depth.err().unwrap_or(Status::Unique), batch, index);
                (index, DepthRow { record, depth, guesses, layout })
            });
            encoder.encode_for(batch, rows)
        })
    }
}

/// The records of a batch, each with its mean guesses if those are wanted.
fn with_guesses(batch: &Batch, are_wanted: bool) -> impl Iterator<Item = (Record<'_>, Option<f64>)> {
    let puzzles = if are_wanted { batch.puzzles() } else { &[] };
    let guesses = parallel_map(puzzles.len(), 16, |index| mean_guesses(&puzzles[index]));
    batch.records().zip(guesses.into_iter().chain(std::iter::repeat(None)))
}

fn histogram(tally: &Tally) -> String {
    let mut table = Table::new(2, ["rating", "puzzles"]);
    let tallest = tally.ratings.values().copied().max().unwrap_or(1);
    for (&(rating, is_beyond), &count) in &tally.ratings {
        table.push([format!("{rating:>4}{}", if is_beyond { "+" } else { "" }), bar(count, tallest)]);
    }
    table.text()
}
