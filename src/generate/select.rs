//! Puzzles made to order: a seeded series of attempts, of which those that fit are kept.

use std::collections::HashSet;
use std::ops::{Range, RangeInclusive};

use xxhash_rust::xxh3::{xxh3_64_with_seed, xxh3_128};

use super::descent::descend;
use super::dig::{Draft, dig};
use super::fill;
use super::generator::Generator;
use super::options::Symmetry;
use super::pattern::Pattern;
use super::request::{Request, Unmet, clue_counts, require};
use crate::bulk::pipeline;
use crate::grid::{Cell, Grid};
use crate::logic::{Rating, Technique};
use crate::random::Random;
use crate::solver::Solver;

/// How many attempts are dug together. Fewer would cost nearly as much, and more would not fill the lanes any better.
const BLOCK_SIZES: RangeInclusive<u64> = 128..=2048;

/// A series of puzzles made to order, from [`Generator::select`].
///
/// It is the same on every CPU and for every thread count, and a longer run begins with a shorter one.
#[derive(Clone, Debug)]
pub struct Selection {
    request: Request,
    symmetry: Symmetry,
    /// The seed of the series, which depends on the clues and the rating that were asked for.
    seed: u64,
    tries: u64,
}

impl Generator {
    /// Makes puzzles to order, with a number of `clues` from 22 to 80, and a `rating`. Each request has its own series.
    ///
    /// # Errors
    /// If no puzzle can fit.
    ///
    /// ```
    /// let puzzles = bitdoku::Generator::new(7).select(Some(40..=45), None)?.generate(10)?;
    /// assert!(puzzles.iter().all(|puzzle| (40..=45).contains(&puzzle.clue_count())));
    /// # Ok::<(), bitdoku::Unmet>(())
    /// ```
    pub fn select(
        self,
        clues: Option<RangeInclusive<usize>>,
        rating: Option<RangeInclusive<Rating>>,
    ) -> Result<Selection, Unmet> {
        self.selection(None, clues, rating)
    }

    /// Like [`select`](Generator::select), for puzzles whose clues lie exactly on `pattern`. No two are equivalent.
    ///
    /// # Errors
    /// If plainly no puzzle can fit.
    pub fn select_on(
        self,
        pattern: Pattern,
        clues: Option<RangeInclusive<usize>>,
        rating: Option<RangeInclusive<Rating>>,
    ) -> Result<Selection, Unmet> {
        pattern.flaw().map_or(Ok(()), |flaw| Err(Unmet::Impossible(flaw)))?;
        let has_clues = clues.is_none_or(|clues| clues.contains(&pattern.0.len()));
        require(has_clues, "the pattern has another number of clues")?;
        let is_symmetric = { pattern.0 }.all(|cell| self.symmetry.orbit(cell).all(|image| pattern.has(image)));
        require(is_symmetric, "the pattern lacks that symmetry")?;
        self.selection(Some(pattern), None, rating)
    }

    fn selection(
        self,
        pattern: Option<Pattern>,
        clues: Option<RangeInclusive<usize>>,
        rating: Option<RangeInclusive<Rating>>,
    ) -> Result<Selection, Unmet> {
        let counts = match &clues {
            Some(clues) => clue_counts(clues.clone(), self.symmetry)?,
            None => Vec::from_iter(pattern.map(|pattern| pattern.0.len())),
        };
        let clue_ends = clues.map_or([0; 2], |clues| [*clues.start() as u8, *clues.end() as u8]);
        let rating_ends = rating.as_ref().map_or([0; 2], |rating| [rating.start().tenths(), rating.end().tenths()]);
        let request_key = u32::from_le_bytes([clue_ends[0], clue_ends[1], rating_ends[0], rating_ends[1]]);
        let seed = self.series(request_key.into());
        let request = Request { difficulty: self.difficulty, clues: counts, rating, technique: None, pattern };
        request.refuse_impossible()?;
        Ok(Selection { request, symmetry: self.symmetry, seed, tries: Selection::TRIES })
    }
}

/// What came of one random start.
struct Attempt {
    puzzle: Option<Grid>,
    /// Digging a puzzle is one try, and so is each step of a search on a pattern.
    tries: u64,
}

/// How far a series has come.
#[derive(Default)]
struct Progress {
    found: u64,
    attempts: u64,
    tries: u64,
    misses_in_a_row: u64,
    /// The hashes of the canonical forms of the puzzles that were found on a pattern. A pattern may have so few puzzles
    /// that the same ones come up again.
    classes: HashSet<u128>,
}

impl Selection {
    /// The usual limit on [`tries`](Selection::tries).
    pub const TRIES: u64 = 200_000;

    /// Keeps only puzzles whose hardest step is `technique`.
    ///
    /// # Errors
    /// If no puzzle can then fit.
    pub fn technique(mut self, technique: Technique) -> Result<Selection, Unmet> {
        self.request.ask_for(technique)?;
        Ok(self)
    }

    /// Gives up once this many tries in a row have not fitted.
    #[must_use]
    pub fn tries(self, tries: u64) -> Selection {
        Selection { tries, ..self }
    }

    /// The first `count` puzzles, made on the current rayon pool.
    ///
    /// # Errors
    /// If they are too rare.
    pub fn generate(&self, count: u64) -> Result<Vec<Grid>, Unmet> {
        let mut all = Vec::new();
        self.stream(count, |puzzles, _| {
            all.extend_from_slice(puzzles);
            Ok(())
        })?;
        Ok(all)
    }

    /// Gives `visit` the first `count` puzzles as they come, with the number of tries so far. A call may bring no
    /// puzzle.
    ///
    /// # Errors
    /// If they are too rare, or the first error from `visit`.
    pub fn stream<E: From<Unmet> + Send>(
        &self,
        count: u64,
        mut visit: impl FnMut(&[Grid], u64) -> Result<(), E> + Send,
    ) -> Result<(), E> {
        let mut progress = Progress::default();
        while progress.found < count {
            let blocks = self.plan(count, &progress);
            // `Err(None)` is no failure: it only stops the pipeline before the remaining blocks.
            let take = |block| {
                let puzzles = self.take(block, count, &mut progress);
                visit(&puzzles, progress.tries).map_err(Some)?;
                if progress.found == count || progress.misses_in_a_row >= self.tries { Err(None) } else { Ok(()) }
            };
            if let Err(Some(error)) = pipeline(blocks, |numbers| self.attempt(numbers), take) {
                return Err(error);
            }
            if progress.misses_in_a_row >= self.tries {
                return Err(Unmet::Rare { tries: self.tries, found: progress.found }.into());
            }
        }
        Ok(())
    }

    /// The next blocks of attempt numbers: about as many as it will take to reach `count`, at the rate of success so
    /// far. With more blocks, threads would go on working after the last puzzle is found.
    fn plan(&self, count: u64, progress: &Progress) -> impl Iterator<Item = Range<u64>> + use<> {
        let attempts_per_puzzle = (progress.attempts + 1) as f64 / (progress.found + 1) as f64;
        let likely_attempts = (count - progress.found) as f64 * attempts_per_puzzle;
        let attempts = (likely_attempts as u64).max(*BLOCK_SIZES.start());
        let size = match self.request.pattern {
            Some(_) => 1,
            None => (attempts / 16).clamp(*BLOCK_SIZES.start(), *BLOCK_SIZES.end()),
        };
        let end = progress.attempts.saturating_add(attempts);
        (progress.attempts..end).step_by(size as usize).map(move |start| start..end.min(start.saturating_add(size)))
    }

    /// Counts a block's attempts into `progress`, in order, and returns their puzzles, apart from repeats on a pattern.
    /// It stops once `count` puzzles have been found in all, or the limit on tries is reached.
    fn take(&self, block: Vec<Attempt>, count: u64, progress: &mut Progress) -> Vec<Grid> {
        let mut puzzles = Vec::new();
        for attempt in block {
            if progress.found == count || progress.misses_in_a_row >= self.tries {
                break;
            }
            progress.attempts += 1;
            progress.tries += attempt.tries;
            progress.misses_in_a_row += attempt.tries;
            let is_new = |puzzle: &Grid| {
                self.request.pattern.is_none()
                    || puzzle.canonical().is_ok_and(|form| progress.classes.insert(xxh3_128(form.digits())))
            };
            if let Some(puzzle) = attempt.puzzle.filter(|_| progress.misses_in_a_row <= self.tries).filter(is_new) {
                puzzles.push(puzzle);
                progress.found += 1;
                progress.misses_in_a_row = 0;
            }
        }
        puzzles
    }

    /// The seed of the attempts. Each technique and each pattern has a series of its own.
    fn series(&self) -> u64 {
        let mut seed = self.seed;
        if let Some(technique) = self.request.technique {
            seed = xxh3_64_with_seed(technique.name().as_bytes(), seed);
        }
        if let Some(pattern) = self.request.pattern {
            let cells: Vec<u8> = Cell::all().map(|cell| pattern.has(cell).into()).collect();
            seed = xxh3_64_with_seed(&cells, seed);
        }
        seed
    }

    /// Makes the attempts with these `numbers`. Each has a random stream of its own, so the blocks do not affect it.
    fn attempt(&self, numbers: Range<u64>) -> Vec<Attempt> {
        let series = self.series();
        let streams = numbers.map(|number| Random::new(series, number));
        match self.request.pattern {
            Some(pattern) => streams.map(|random| self.search(pattern, random)).collect(),
            None => self.dig(streams),
        }
    }

    fn search(&self, pattern: Pattern, mut random: Random) -> Attempt {
        let fits = |puzzle: &Grid| {
            Solver::new().solve(puzzle).solution().is_some_and(|solution| self.request.is_met_by(puzzle, solution))
        };
        let (puzzle, tries) = descend(pattern, &mut random, fits);
        Attempt { puzzle, tries }
    }

    /// Digs one puzzle from each stream, down to one of the wanted clue counts, or as far as it can if none is given.
    fn dig(&self, streams: impl Iterator<Item = Random>) -> Vec<Attempt> {
        let Request { clues, difficulty, .. } = &self.request;
        let mut solutions = Vec::new();
        let mut drafts = Vec::new();
        for mut random in streams {
            let solution = fill::random_solution(&mut random);
            let target = clues.get(random.below(clues.len())).copied().unwrap_or(0);
            drafts.push(Draft::shuffled(solution, self.symmetry, &mut random).down_to(target));
            solutions.push(solution);
        }
        dig(&mut drafts, self.symmetry, difficulty.keep());
        let judge = |(draft, solution): (Draft, Grid)| Attempt {
            puzzle: self.request.is_met_by(&draft.puzzle, &solution).then_some(draft.puzzle),
            tries: 1,
        };
        drafts.into_iter().zip(solutions).map(judge).collect()
    }
}
