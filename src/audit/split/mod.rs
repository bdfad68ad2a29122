//! Splitting a dataset into parts that share no puzzle and no solution.
//!
//! Related rows make a *family*, which goes to one part whole.
//!
//! ```text
//! survey    gives each sound row the key of its family, and its stratum
//! counts    decides how many families of each size a part takes, so that its size is exact
//! deal      decides which those are, so that each part has the mix of the whole
//! ```

mod counts;
mod deal;

use std::collections::HashMap;
use std::str::FromStr;

use counts::FamilyCounts;

use super::class::Sameness;
use super::finding::Finding;
use super::group::{MOST_GROUPS, TooManyGroups, compare_groups};
use crate::puzzle::{Needs, Records, Size, Sizes, Status, Tally};
use crate::solver::Solver;
use crate::util::{Random, parallel_map, sort_by};

/// How often the families are dealt, at most, in search of an even mix.
const MOST_DEALS: u64 = 40;

/// One part of a split.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
#[allow(missing_docs)]
pub enum Part {
    Train,
    Validation,
    Test,
}

impl Part {
    /// Every part, in the order of declaration.
    pub const ALL: [Part; 3] = [Part::Train, Part::Validation, Part::Test];
}

/// How large a part is to be. It parses from `1000` or `5%`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PartSize {
    /// So many rows.
    Rows(u64),
    /// This percentage of the sound rows, to the nearest row.
    Percent(f64),
}

/// Text that is no [`PartSize`].
#[derive(Clone, Debug, thiserror::Error)]
#[error("expected a number of rows, or a share below 100%, such as 5%")]
#[non_exhaustive]
pub struct BadPartSize;

impl FromStr for PartSize {
    type Err = BadPartSize;

    fn from_str(text: &str) -> Result<PartSize, BadPartSize> {
        let size = match text.strip_suffix('%') {
            Some(number) => number.parse().ok().filter(|percent| (0.0..100.0).contains(percent)).map(PartSize::Percent),
            None => text.parse().ok().map(PartSize::Rows),
        };
        size.ok_or(BadPartSize)
    }
}

impl PartSize {
    fn rows_of(self, total: usize) -> usize {
        match self {
            PartSize::Rows(rows) => rows.try_into().unwrap_or(usize::MAX),
            PartSize::Percent(percent) => (total as f64 * percent / 100.0).round() as usize,
        }
    }
}

/// Why a dataset cannot be split as asked, and what is possible instead.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct Unsplittable(String);

/// Takes note of each record of a dataset, and then gives each a part. That takes about 40 bytes a row.
///
/// ```
/// use bitdoku::audit::{Part, PartSize, Splitter, survey};
/// use bitdoku::{Generator, Puzzles, Solver};
///
/// let puzzles = Puzzles::from(Generator::new(1).generate(0..20));
/// let mut splitter = Splitter::default();
/// splitter.add(survey(&Solver::new(), &puzzles.into()), &[])?;
/// let split = splitter.split(PartSize::Rows(5), PartSize::Rows(0), 0)?;
/// assert_eq!(split.parts.iter().filter(|&&part| part == Some(Part::Test)).count(), 5);
/// # Ok::<(), bitdoku::Halt>(())
/// ```
#[derive(Default)]
pub struct Splitter {
    members: Vec<Relative>,
    /// The number of each stratum.
    strata: HashMap<String, u32>,
    /// How many records it has seen, sound or not.
    records: u32,
}

/// A sound row.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Relative {
    /// A hash that its family shares. A collision could only join two families, which is harmless.
    family: u64,
    row: u32,
    stratum: u32,
}

/// The families of some records, from [`survey`].
pub struct Survey {
    families: Vec<Option<u64>>,
    tally: Tally,
}

/// What [`Splitter::split`] gives.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Split {
    /// The part of each record, unless it is left out.
    pub parts: Vec<Option<Part>>,
    /// Each stratum in order, and its rows in each part.
    pub mix: Vec<(String, [u64; 3])>,
}

/// Finds the family of each record. One that is invalid, has no single solution or has a wrong label is a failure.
///
/// Puzzles that are alike have solutions that are alike, so the class of the solution covers both.
pub fn survey(solver: &Solver, records: &Records) -> Survey {
    let puzzles = records.puzzles.without_candidates();
    let size = puzzles.size();
    let solved = solver.solve_column(&puzzles);
    let sameness = if size.has_canonical_form() { Sameness::Symmetry } else { Sameness::Exact };
    let family = |row: usize| {
        let (Ok(puzzle), Ok(solution)) = (puzzles.row(row), solved.solutions.row(row)) else {
            return Err(Finding::unsolved(&puzzles, row));
        };
        if solved.statuses[row] == Status::Multiple {
            return Err(Finding::Multiple);
        }
        if let Some(finding) = records.label(row).and_then(|label| Finding::label(label, puzzle, solution)) {
            return Err(finding);
        }
        let class = sameness.class_of(if size.scarcity().is_some() { puzzle } else { solution });
        class.map(|class| u64::from(class.rest[0]) << 32 | u64::from(class.rest[1])).ok_or(Finding::Unsolvable)
    };
    let mut survey = Survey { families: Vec::new(), tally: Tally::default() };
    for (row, family) in parallel_map(puzzles.len(), 256, family).into_iter().enumerate() {
        survey.families.push(family.map_err(|finding| survey.tally.fail(row, finding)).ok());
    }
    survey
}

impl Splitter {
    /// What it asks of its input.
    pub const NEEDS: Needs = Needs { labels: true, ..Needs::new("split", Sizes::Any) };

    /// What no two parts share at a size, in words.
    pub fn promise(size: Size) -> String {
        match (size.scarcity(), size.has_canonical_form()) {
            (Some(_), _) => format!(
                "no two parts share a puzzle, even in disguise; {size} has so few solution grids that they share those"
            ),
            (None, true) => "no two parts share a puzzle or a solution, even in disguise".to_owned(),
            (None, false) => format!(
                "no two parts share an exact copy of a puzzle or a solution; {size} has no canonical form, so disguises are not found"
            ),
        }
    }

    /// Takes the next records. `strata` has the stratum of each, or is empty.
    ///
    /// # Errors
    /// If there are too many strata or rows.
    pub fn add(&mut self, survey: Survey, strata: &[String]) -> Result<Tally, Unsplittable> {
        for (row, family) in survey.families.into_iter().enumerate() {
            if let Some(family) = family {
                let stratum = self.stratum(strata.get(row).map_or("", String::as_str))?;
                self.members.push(Relative { family, row: self.records, stratum });
            }
            let too_many = || Unsplittable(format!("it has more rows than the limit of {}", u32::MAX));
            self.records = self.records.checked_add(1).ok_or_else(too_many)?;
        }
        Ok(survey.tally)
    }

    fn stratum(&mut self, name: &str) -> Result<u32, Unsplittable> {
        if let Some(&number) = self.strata.get(name) {
            return Ok(number);
        }
        let number = self.strata.len();
        if number == MOST_GROUPS {
            return Err(Unsplittable(format!("the column of strata: {TooManyGroups}")));
        }
        self.strata.insert(name.to_owned(), number as u32);
        Ok(number as u32)
    }

    /// Gives each record a part. The same records and `seed` always give the same parts.
    ///
    /// # Errors
    /// If the families allow no parts of these sizes, or none whose mix is within a point of the whole's.
    pub fn split(mut self, test: PartSize, validation: PartSize, seed: u64) -> Result<Split, Unsplittable> {
        let total = self.members.len();
        let wanted = [validation.rows_of(total), test.rows_of(total)];
        if wanted[1] == 0 || wanted[0].saturating_add(wanted[1]) >= total {
            return Err(Unsplittable(format!(
                "it has {total} sound rows, so test and validation together can take at most {}, and test needs at least one",
                total.saturating_sub(1)
            )));
        }
        if wanted[0] == 0 && validation.rows_of(usize::MAX) > 0 {
            return Err(Unsplittable(format!(
                "it has {total} sound rows, so the share for validation is less than one"
            )));
        }
        // Sorting by a hash both gathers the families and shuffles them.
        for member in &mut self.members {
            member.family = Random::new(seed, member.family).next();
        }
        self.members.sort_unstable();
        let counts = FamilyCounts::new(&self.members, wanted);
        let mut parts = vec![None; self.records as usize];
        let mut least_error = f64::INFINITY;
        for attempt in 0..MOST_DEALS {
            // A large family may be too much of one stratum, so the later deals take ever smaller ones.
            let largest = total >> attempt.saturating_sub(MOST_DEALS / 4);
            let shares =
                counts.share_out(wanted, largest, Random::new(seed, attempt)).ok_or_else(|| counts.refusal(wanted))?;
            let mix = deal::deal(&self.members, &shares, self.strata.len(), &mut parts);
            let error = deal::error_of(&mix);
            if error <= 1.0 {
                let mut mix: Vec<_> =
                    self.strata.into_iter().map(|(name, number)| (name, mix[number as usize])).collect();
                sort_by(&mut mix, |(one, _), (other, _)| compare_groups(one, other));
                return Ok(Split { parts, mix });
            }
            least_error = least_error.min(error);
        }
        Err(Unsplittable(format!(
            "related rows stay together, so no parts were found whose mix is within a point of the whole's: the best is off by \
{least_error:.1}; ask for larger parts, or do not stratify"
        )))
    }
}

/// The families of some members that are sorted.
fn families(members: &[Relative]) -> impl Iterator<Item = &[Relative]> {
    members.chunk_by(|one, next| one.family == next.family)
}
