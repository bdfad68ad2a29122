//! Puzzles made to order: a seeded series of attempts, of which those that fit are kept.

use std::collections::{HashSet, VecDeque};
use std::ops::{Range, RangeInclusive};
use std::sync::atomic::{AtomicUsize, Ordering};

use xxhash_rust::xxh3::{xxh3_64_with_seed, xxh3_128};

use super::descent::descend;
use super::dig::{Draft, dig};
use super::fill;
use super::generator::Generator;
use super::options::Symmetry;
use super::pattern::Pattern;
use super::request::{Request, Unmet, clue_counts, require};
use super::series::Order;
use crate::logic::{Rated, Rater, Rating};
use crate::puzzle::{Cell, Grid, Halt};
use crate::solver::Solver;
use crate::util::{Random, pipeline, sort_by_key};

/// How many attempts are dug together. Fewer would cost nearly as much, and more would not fill the lanes any better.
const BLOCK_SIZES: RangeInclusive<u64> = 128..=2048;

/// A series of puzzles made to order, from [`Generator::select`].
///
/// It is the same on every CPU and for every thread count, and a longer run begins with a shorter one.
#[derive(Clone, Debug)]
pub struct Selection {
    /// One for each range of ratings. They differ in nothing else, and get equal shares of the puzzles.
    requests: Vec<Request>,
    symmetry: Symmetry,
    /// The seed of the attempts. Each order has a series of its own.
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
        Selection::new(self, &Order { clues, ratings: Vec::from_iter(rating), ..Order::default() })
    }
}

/// What came of one random start.
struct Attempt {
    /// The puzzle, and the index of the request that it meets.
    puzzle: Option<(Grid, usize)>,
    /// Digging a puzzle is one try, and so is each step of a search on a pattern.
    tries: u64,
}

/// How far a series has come.
#[derive(Default)]
struct Harvest {
    /// For each request, how many puzzles it still needs.
    lacking: Vec<u64>,
    /// For each request, the puzzles that wait for their turn.
    waiting: Vec<VecDeque<Grid>>,
    found: u64,
    given: u64,
    attempts: u64,
    tries: u64,
    misses_in_a_row: u64,
    /// The hashes of the canonical forms of the puzzles that were found on a pattern. A pattern may have so few puzzles
    /// that the same ones come up again.
    classes: HashSet<u128>,
}

impl Harvest {
    /// The waiting puzzles whose turn has come.
    fn give_out(&mut self) -> Vec<Grid> {
        let mut puzzles = Vec::new();
        while let Some(puzzle) = self.waiting[(self.given % self.lacking.len() as u64) as usize].pop_front() {
            puzzles.push(puzzle);
            self.given += 1;
        }
        puzzles
    }
}

/// The seed of the series for an order.
fn seed_of(generator: Generator, order: &Order) -> u64 {
    let ends = |range: &RangeInclusive<Rating>| [range.start().tenths(), range.end().tenths()];
    let clue_ends = order.clues.as_ref().map_or([0; 2], |clues| [*clues.start() as u8, *clues.end() as u8]);
    let rating_ends = order.ratings.first().map_or([0; 2], ends);
    let mut seed =
        generator.series(u32::from_le_bytes([clue_ends[0], clue_ends[1], rating_ends[0], rating_ends[1]]).into());
    for range in order.ratings.iter().skip(1) {
        seed = xxh3_64_with_seed(&ends(range), seed);
    }
    if let Some(technique) = order.technique {
        seed = xxh3_64_with_seed(technique.name().as_bytes(), seed);
    }
    if let Some(pattern) = order.pattern {
        let cells: Vec<u8> = Cell::all().map(|cell| pattern.has(cell).into()).collect();
        seed = xxh3_64_with_seed(&cells, seed);
    }
    seed
}

impl Selection {
    pub(super) fn new(generator: Generator, order: &Order) -> Result<Selection, Unmet> {
        let symmetry = generator.symmetry;
        let mut order = order.clone();
        let clues = match (order.pattern, &order.clues) {
            (Some(pattern), _) => {
                if let Some(flaw) = pattern.flaw() {
                    return Err(Unmet::Impossible(flaw));
                }
                // The clues say no more than the pattern does, so they must not change the seed.
                let clues = order.clues.take();
                let has_clues = clues.is_none_or(|clues| clues.contains(&pattern.0.len()));
                require(has_clues, "the pattern has another number of clues")?;
                let is_symmetric = { pattern.0 }.all(|cell| symmetry.orbit(cell).all(|image| pattern.has(image)));
                require(is_symmetric, "the pattern lacks that symmetry")?;
                vec![pattern.0.len()]
            }
            (None, Some(clues)) => clue_counts(clues.clone(), symmetry)?,
            (None, None) => Vec::new(),
        };
        let mut requests = Vec::new();
        for index in 0..order.ratings.len().max(1) {
            let rating = order.ratings.get(index).cloned();
            let mut request = Request {
                difficulty: generator.difficulty,
                clues: clues.clone(),
                rating,
                technique: None,
                pattern: order.pattern,
            };
            request.refuse_impossible()?;
            if let Some(technique) = order.technique {
                request.ask_for(technique)?;
            }
            requests.push(request);
        }
        let mut ranges = order.ratings.clone();
        sort_by_key(&mut ranges, |range| *range.start());
        require(ranges.windows(2).all(|pair| pair[0].end() < pair[1].start()), "the ranges of ratings overlap")?;
        Ok(Selection { requests, symmetry, seed: seed_of(generator, &order), tries: order.tries })
    }

    /// The first `count` puzzles, made on the current rayon pool.
    ///
    /// # Errors
    /// If they are too rare.
    pub fn generate(&self, count: u64) -> Result<Vec<Grid>, Unmet> {
        let mut all = Vec::new();
        let ended = self.stream(count, &mut |puzzles, _| {
            all.extend(puzzles);
            Ok(())
        });
        match ended.map_err(|halt| halt.downcast::<Unmet>()) {
            Err(Ok(unmet)) => Err(*unmet),
            _ => Ok(all),
        }
    }

    /// Gives `visit` the first `count` puzzles as they come, with the number of tries so far. A call may bring no
    /// puzzle.
    pub(super) fn stream(
        &self,
        count: u64,
        visit: &mut (dyn FnMut(Vec<Grid>, u64) -> Result<(), Halt> + Send),
    ) -> Result<(), Halt> {
        let shares = self.requests.len() as u64;
        let mut harvest = Harvest {
            lacking: (0..shares).map(|share| count / shares + u64::from(share < count % shares)).collect(),
            waiting: vec![VecDeque::new(); self.requests.len()],
            ..Harvest::default()
        };
        // A puzzle for a full share is a miss anyway, so rating stops at the top of the hardest share that is not full.
        let hardest_open = AtomicUsize::new(self.hardest_open(&harvest));
        while harvest.found < count {
            let blocks = self.plan(count, &harvest);
            let attempt = |numbers| self.attempt(numbers, &self.requests[hardest_open.load(Ordering::Relaxed)]);
            // `Err(None)` is no failure: it only stops the pipeline before the remaining blocks.
            let take = |block| {
                self.take(block, count, &mut harvest);
                hardest_open.store(self.hardest_open(&harvest), Ordering::Relaxed);
                visit(harvest.give_out(), harvest.tries).map_err(Some)?;
                if harvest.found == count || harvest.misses_in_a_row >= self.tries { Err(None) } else { Ok(()) }
            };
            if let Err(Some(error)) = pipeline(blocks, attempt, take) {
                return Err(error);
            }
            if harvest.misses_in_a_row >= self.tries {
                return Err(Unmet::Rare { tries: self.tries, found: harvest.found }.into());
            }
        }
        Ok(())
    }

    /// The index of the request with the highest ratings among those that still need puzzles.
    fn hardest_open(&self, harvest: &Harvest) -> usize {
        let open = (0..self.requests.len()).filter(|&share| harvest.lacking[share] > 0);
        open.max_by_key(|&share| self.requests[share].rating.as_ref().map(|range| *range.end())).unwrap_or(0)
    }

    /// The next blocks of attempt numbers: about as many as it will take to reach `count`, at the rate of success so
    /// far. With more blocks, threads would go on working after the last puzzle is found.
    fn plan(&self, count: u64, harvest: &Harvest) -> impl Iterator<Item = Range<u64>> + use<> {
        let attempts_per_puzzle = (harvest.attempts + 1) as f64 / (harvest.found + 1) as f64;
        let likely_attempts = (count - harvest.found) as f64 * attempts_per_puzzle;
        let attempts = (likely_attempts as u64).max(*BLOCK_SIZES.start());
        let size = match self.requests[0].pattern {
            Some(_) => 1,
            None => (attempts / 16).clamp(*BLOCK_SIZES.start(), *BLOCK_SIZES.end()),
        };
        let end = harvest.attempts.saturating_add(attempts);
        (harvest.attempts..end).step_by(size as usize).map(move |start| start..end.min(start.saturating_add(size)))
    }

    /// Counts a block's attempts into `harvest`, in order, and keeps the puzzles that are needed and new. It stops once
    /// `count` puzzles have been found in all, or the limit on tries is reached.
    fn take(&self, block: Vec<Attempt>, count: u64, harvest: &mut Harvest) {
        for attempt in block {
            if harvest.found == count || harvest.misses_in_a_row >= self.tries {
                break;
            }
            harvest.attempts += 1;
            harvest.tries += attempt.tries;
            harvest.misses_in_a_row += attempt.tries;
            let Some((puzzle, share)) = attempt.puzzle else { continue };
            let mut is_new = || {
                self.requests[0].pattern.is_none()
                    || puzzle.canonical().is_ok_and(|form| harvest.classes.insert(xxh3_128(form.digits())))
            };
            if harvest.lacking[share] > 0 && harvest.misses_in_a_row <= self.tries && is_new() {
                harvest.waiting[share].push_back(puzzle);
                harvest.lacking[share] -= 1;
                harvest.found += 1;
                harvest.misses_in_a_row = 0;
            }
        }
    }

    /// The index of the request that a puzzle with one solution meets, if it is no harder than the `hardest` allows.
    fn share_of(&self, puzzle: &Grid, solution: &Grid, hardest: &Request) -> Option<usize> {
        if !hardest.admits(puzzle) {
            return None;
        }
        let Some(range) = &hardest.rating else { return Some(0) };
        let Rated::Exactly(rating, technique) = Rater::new().max_rating(*range.end()).rate_unique(puzzle, solution)
        else {
            return None;
        };
        if hardest.technique.is_some() && hardest.technique != technique {
            return None;
        }
        let fits = |request: &Request| request.rating.as_ref().is_some_and(|range| range.contains(&rating));
        self.requests.iter().position(fits)
    }

    /// Makes the attempts with these `numbers`. Each has a random stream of its own, so the blocks do not affect it.
    fn attempt(&self, numbers: Range<u64>, hardest: &Request) -> Vec<Attempt> {
        let streams = numbers.map(|number| Random::new(self.seed, number));
        match hardest.pattern {
            Some(pattern) => streams.map(|random| self.search(pattern, random)).collect(),
            None => self.dig(streams, hardest),
        }
    }

    /// A search ends at the first puzzle that fits. So that this does not depend on timing, every share counts as open.
    fn search(&self, pattern: Pattern, mut random: Random) -> Attempt {
        let all_open = Harvest { lacking: vec![1; self.requests.len()], ..Harvest::default() };
        let hardest = &self.requests[self.hardest_open(&all_open)];
        let share_of = |puzzle: &Grid| self.share_of(puzzle, Solver::new().solve(puzzle).solution()?, hardest);
        let (puzzle, tries) = descend(pattern, &mut random, |puzzle| share_of(puzzle).is_some());
        Attempt { puzzle: puzzle.and_then(|puzzle| Some((puzzle, share_of(&puzzle)?))), tries }
    }

    /// Digs one puzzle from each stream, down to one of the wanted clue counts, or as far as it can if none is given.
    fn dig(&self, streams: impl Iterator<Item = Random>, hardest: &Request) -> Vec<Attempt> {
        let Request { clues, difficulty, .. } = hardest;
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
            puzzle: self.share_of(&draft.puzzle, &solution, hardest).map(|share| (draft.puzzle, share)),
            tries: 1,
        };
        drafts.into_iter().zip(solutions).map(judge).collect()
    }
}
