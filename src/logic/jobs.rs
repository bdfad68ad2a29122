//! `rate` and `rate --depth`.

use super::guesses::mean_guesses;
use super::rate::Rater;
use super::rated::{Rated, Ratings};
use crate::puzzle::{Column, Job, Needs, Puzzles, Records, Sizes, Status, Table, Tally};
use crate::util::parallel_map;

/// The statuses of a puzzle that has no path, apart from an invalid one.
pub(super) const NOT_UNIQUE: [Status; 2] = [Status::Multiple, Status::Unsolvable];
/// The size of a batch where one puzzle can take a second.
const SLOW_BATCH_SIZE: usize = 16;

/// Gives the columns `rating`, `technique`, `clues` and `guesses`, and more as its `style` says.
pub struct RateJob {
    /// The rater and its options.
    pub rater: Rater,
    /// How a rating is given.
    pub style: RatingStyle,
    /// Whether to measure the [guesses](mean_guesses), or leave that column empty.
    pub has_guesses: bool,
}

/// How a [`RateJob`] gives a rating.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RatingStyle {
    /// As text: `7.2`, `9.5+` or a status word.
    Words,
    /// As text, and in plain text as collectors write it: `PUZZLE ED=ER/EP/ED`.
    Collectors,
    /// As a number, which is infinity for a bound, with a `status`.
    Numeric,
    /// As a number, with a `status`, its `text`, and the ratings `ep` and `ed`.
    Full,
}

impl RateJob {
    /// The table of some puzzles that have been rated.
    pub fn table(&self, puzzles: &Puzzles, ratings: &[Ratings]) -> Table {
        let hardest = || ratings.iter().map(|ratings| ratings.hardest);
        let numbers =
            |pick: fn(&Ratings) -> Rated| Column::Reals(ratings.iter().map(|all| pick(all).number()).collect());
        let words = || Column::of_texts(hardest().map(|rated| rated.to_string()));
        let statuses: Vec<Status> = hardest().map(Rated::status).collect();
        let is_numeric = matches!(self.style, RatingStyle::Numeric | RatingStyle::Full);

        let mut table = Table::new(puzzles.len(), Tally::of(puzzles, &statuses, &NOT_UNIQUE))
            .with("rating", if is_numeric { numbers(|ratings| ratings.hardest) } else { words() })
            .with("technique", Column::Texts(hardest().map(|rated| Some(rated.technique()?.name().into())).collect()))
            .with("clues", clues(puzzles))
            .with("guesses", guesses(puzzles, self.has_guesses));
        if is_numeric {
            table = table.with("status", Column::of_statuses(&statuses));
        }
        if self.style == RatingStyle::Full {
            table = table.with("text", words());
            table = table.with("ep", numbers(|ratings| ratings.first_placement));
            table = table.with("ed", numbers(|ratings| ratings.first_step));
        }
        if self.style == RatingStyle::Collectors {
            let line = |(row, ratings): (usize, &Ratings)| match puzzles.row(row) {
                Ok(puzzle) => format!("{puzzle} {ratings}"),
                Err(_) => ratings.to_string(),
            };
            table.plain = Some(Column::of_texts(ratings.iter().enumerate().map(line)));
        }
        table
    }
}

impl Job for RateJob {
    fn needs(&self) -> Needs {
        Needs {
            batch_size: if self.rater.nested { SLOW_BATCH_SIZE } else { 2048 },
            ..Needs::new("rate", Sizes::Classic)
        }
    }

    fn run(&self, records: &Records) -> Table {
        self.table(&records.puzzles, &self.rater.rate_column(&records.puzzles))
    }
}

/// Gives the columns `depth`, `clues`, `guesses` and `status`, by [`Rater::depths`].
pub struct DepthJob {
    /// Supplies the flag that stops a search.
    pub rater: Rater,
    /// As for [`RateJob`].
    pub has_guesses: bool,
}

impl Job for DepthJob {
    fn needs(&self) -> Needs {
        Needs { batch_size: SLOW_BATCH_SIZE, ..Needs::new("rate", Sizes::Classic) }
    }

    fn run(&self, records: &Records) -> Table {
        let puzzles = &records.puzzles;
        let depths = self.rater.depths(puzzles);
        let statuses: Vec<Status> = depths.iter().map(|depth| depth.err().unwrap_or(Status::Unique)).collect();
        Table::new(puzzles.len(), Tally::of(puzzles, &statuses, &NOT_UNIQUE))
            .with("depth", Column::Integers(depths.iter().map(|depth| depth.ok().map(i64::from)).collect()))
            .with("clues", clues(puzzles))
            .with("guesses", guesses(puzzles, self.has_guesses))
            .with("status", Column::of_statuses(&statuses))
    }
}

fn clues(puzzles: &Puzzles) -> Column {
    Column::Integers(puzzles.rows().map(|row| Some(row.ok()?.clue_count() as i64)).collect())
}

fn guesses(puzzles: &Puzzles, are_wanted: bool) -> Column {
    if !are_wanted {
        return Column::Reals(vec![None; puzzles.len()]);
    }
    Column::Reals(parallel_map(puzzles.len(), 16, |row| mean_guesses(&puzzles.row(row).ok()?.grid()?)))
}
