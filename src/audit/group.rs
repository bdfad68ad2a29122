//! Sorting records into groups, for `score --by` and `split --stratify`.

use std::cmp::Ordering;

use crate::logic::{Rated, Rater, Rating};
use crate::puzzle::{Needs, Puzzles, Sizes, Status};

/// The most values that a column may have. More are ids, and no groups.
pub(super) const MOST_GROUPS: usize = 100_000;

/// The highest rating in each band but the last, and the band's name. They end where singles, patterns, simple chains
/// and forcing chains do.
const BANDS: [(Rating, &str); 4] =
    [(Rating(23), "1.0-2.3"), (Rating(44), "2.4-4.4"), (Rating(70), "4.5-7.0"), (Rating(90), "7.1-9.0")];
const LAST_BAND: &str = "9.1+";

/// A column with too many values.
#[derive(Clone, Debug, thiserror::Error)]
#[error("it has more than 100,000 different values, which is the limit; group by a column with fewer")]
#[non_exhaustive]
pub struct TooManyGroups;

/// A property of puzzles by which they can be grouped, where no column has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Measure {
    /// `rating`: one of the bands `1.0-2.3`, `2.4-4.4`, `4.5-7.0`, `7.1-9.0` and `9.1+`.
    Rating,
    /// `clues`: how many there are.
    Clues,
}

impl Measure {
    /// What it asks of its input.
    pub fn needs(self) -> Needs {
        Needs::new("a rating", if self == Measure::Rating { Sizes::Classic } else { Sizes::Any })
    }

    /// The group of each puzzle. One that has no such property gets its status.
    pub fn of(self, puzzles: &Puzzles, rater: Rater) -> Vec<String> {
        if self == Measure::Clues {
            return puzzles
                .rows()
                .map(|row| row.map_or(Status::Invalid.to_string(), |puzzle| puzzle.clue_count().to_string()))
                .collect();
        }
        let band = |rated| match rated {
            Rated::Exactly(rating, _) => {
                BANDS.iter().find(|&&(highest, _)| rating <= highest).map_or(LAST_BAND, |&(_, name)| name)
            }
            Rated::Beyond(_) => LAST_BAND,
            Rated::Unrated(status) => status.name(),
        };
        let ratings = rater.max_rating(BANDS[BANDS.len() - 1].0).rate_column(puzzles);
        ratings.iter().map(|ratings| band(ratings.hardest).to_owned()).collect()
    }
}

/// Puts the values that start with a number, such as `7.2`, `9.5+` or `2.4-4.4`, in ascending order, and then the
/// others.
pub fn compare_groups(one: &str, other: &str) -> Ordering {
    let number = |value: &str| {
        let lower_end =
            value.split_once('-').filter(|(start, end)| start.parse::<f64>().is_ok() && end.parse::<f64>().is_ok());
        lower_end.map_or(value, |(start, _)| start).trim_end_matches('+').parse().unwrap_or(f64::INFINITY)
    };
    number(one).total_cmp(&number(other)).then(one.cmp(other))
}
