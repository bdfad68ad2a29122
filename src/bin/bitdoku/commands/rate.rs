use std::collections::BTreeMap;
use std::io::{self, IsTerminal};
use std::sync::Mutex;

use anyhow::{Result, ensure};
use bitdoku::dataset::Format;
use bitdoku::jobs::{DepthJob, Job, Needs, RateJob, RatingStyle};
use bitdoku::logic::{Rated, Rater, Rating};
use bitdoku::{Records, Table};
use clap::Args;

use super::Finish;
use crate::console::Console;
use crate::render::bar;
use crate::render::table::TextTable;
use crate::stream::Stream;

/// Rate each puzzle by the hardest human technique it needs, on Sudoku Explainer's scale
///
/// The columns are line, puzzle, rating, technique, clues and guesses.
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
    /// The rating alone; every column; a drawn grid; or PUZZLE ED=ER/EP/ED, which implies --nested [default: as the output is named]
    #[arg(short, long, value_parser = ["line", "csv", "tsv", "jsonl", "grid", "se"])]
    format: Option<String>,
    #[command(flatten)]
    stream: Stream,
}

impl Rate {
    pub fn run(self, console: &mut Console) -> Result<Finish> {
        let is_se = self.format.as_deref() == Some("se");
        ensure!(!(is_se && self.depth), "--format se has ratings, and no place for --depth");
        ensure!(!(is_se && self.numeric), "--format se is text; use --numeric with csv, jsonl or Parquet");
        let format = self.format.map(|word| word.parse().unwrap_or(Format::Line));
        let has_guesses = self.stream.files.has_columns(format)?;
        let mut rater = Rater::new().nested(self.nested || is_se);
        if self.depth {
            return self.stream.run(&DepthJob { rater, has_guesses }, format, console);
        }
        if let Some(limit) = self.max_rating {
            rater = rater.max_rating(limit);
        }
        let style = if is_se {
            RatingStyle::Collectors
        } else if self.numeric || self.stream.files.format(format)? == Some(Format::Npz) {
            RatingStyle::Numeric
        } else {
            RatingStyle::Words
        };
        let job = Histogram { job: RateJob { rater, style, has_guesses }, counts: Mutex::default() };
        let finish = self.stream.run(&job, format, console)?;
        if io::stderr().is_terminal()
            && let Some(text) = job.text()
        {
            console.remark(text.trim_end());
        }
        Ok(finish)
    }
}

/// A job that also counts the puzzles at each rating, and those beyond it.
struct Histogram {
    job: RateJob,
    counts: Mutex<BTreeMap<(Rating, bool), u64>>,
}

impl Job for Histogram {
    fn needs(&self) -> Needs {
        self.job.needs()
    }

    fn run(&self, records: &Records) -> Table {
        let ratings = self.job.rater.rate_column(&records.puzzles);
        if let Ok(mut counts) = self.counts.lock() {
            let key = |rated: Rated| Some((rated.rating()?, matches!(rated, Rated::Beyond(_))));
            for key in ratings.iter().filter_map(|ratings| key(ratings.hardest)) {
                *counts.entry(key).or_default() += 1;
            }
        }
        self.job.table(&records.puzzles, &ratings)
    }
}

impl Histogram {
    fn text(self) -> Option<String> {
        let counts = self.counts.into_inner().ok()?;
        let tallest = counts.values().copied().max()?;
        let mut table = TextTable::new(2, ["rating", "puzzles"]);
        for ((rating, is_beyond), count) in counts {
            table.push([format!("{rating:>4}{}", if is_beyond { "+" } else { "" }), bar(count, tallest)]);
        }
        Some(table.text())
    }
}
