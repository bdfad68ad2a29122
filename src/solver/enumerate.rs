//! Listing every solution, in order, on all threads and in bounded memory.
//!
//! A queue holds parts of the search trees, in the order of their solutions. The work goes in waves:
//!
//! ```text
//! if the queue is empty, make a part of each of the next puzzles; otherwise cut its first part into smaller ones
//! search the new parts in parallel, each up to a quota of solutions
//! give out solutions from the front of the queue, up to and including the first part that is unfinished
//! ```

use std::collections::VecDeque;

use super::front::Solver;
use super::handover::Setup;
use super::outcome::Count;
use super::report::Goal;
use super::solo::Walk;
use crate::puzzle::Grid;
use crate::util::parallel_for_each;

/// The solutions that one part may hold.
const QUOTA: u64 = 2048;
const PUZZLES_PER_WAVE: usize = 256;
const PARTS_PER_WAVE: u64 = 64;

/// Some of one puzzle's solutions.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Listing {
    /// The index of the puzzle.
    pub index: usize,
    /// Its next solutions.
    pub solutions: Vec<Grid>,
    /// On its last listing, how many it had. [`AtLeast`](Count::AtLeast) means that the limit left some out.
    pub total: Option<Count>,
}

/// Lists up to `limit` solutions of each puzzle, each once, on the current rayon pool. Each item of the iterator is a
/// batch of listings.
///
/// The order is the same for every thread count and CPU, and a shorter list is the start of a longer one.
///
/// ```
/// use bitdoku::{Count, Grid, enumerate};
///
/// let listings: Vec<_> = enumerate(&[Grid::EMPTY], 5).flatten().collect();
/// assert_eq!((listings[0].solutions.len(), listings[0].total), (5, Some(Count::AtLeast(5))));
/// ```
pub fn enumerate(puzzles: &[Grid], limit: u64) -> impl Iterator<Item = Vec<Listing>> {
    let solver = Solver::new();
    let mut enumeration = Enumeration {
        puzzles,
        limit,
        setup: solver.setup,
        goal: solver.solving(),
        parts: VecDeque::new(),
        begun: 0,
        listed: 0,
    };
    std::iter::from_fn(move || enumeration.wave())
}

struct TreePart {
    index: usize,
    walk: Walk,
    found: Vec<Grid>,
}

struct Enumeration<'a> {
    puzzles: &'a [Grid],
    limit: u64,
    setup: Setup,
    goal: Goal,
    parts: VecDeque<TreePart>,
    /// How many puzzles have entered the queue.
    begun: usize,
    /// How many solutions have been given out for the puzzle at the front of the queue.
    listed: u64,
}

impl Enumeration<'_> {
    fn wave(&mut self) -> Option<Vec<Listing>> {
        // Looking for one solution more than the limit shows whether any are left out.
        let wanted = (self.limit - self.listed).saturating_add(1);
        let mut parts = match self.parts.pop_front() {
            Some(unfinished) => self.cut(unfinished, wanted),
            None => self.begin_puzzles(),
        };
        let quota = wanted.min(QUOTA) as usize;
        parallel_for_each(&mut parts, |part| part.found = self.setup.list(&mut part.walk, quota, self.goal));
        parts.into_iter().rev().for_each(|part| self.parts.push_front(part));
        Some(self.give_out()).filter(|listings| !listings.is_empty())
    }

    fn begin_puzzles(&mut self) -> Vec<TreePart> {
        let indexes = self.begun..self.puzzles.len().min(self.begun + PUZZLES_PER_WAVE);
        self.begun = indexes.end;
        indexes
            .map(|index| TreePart { index, walk: Walk::new(self.setup.level, &self.puzzles[index]), found: Vec::new() })
            .collect()
    }

    /// Cuts small parts from the front of `part`, and returns them followed by what is left of it. It cuts few when few
    /// solutions are `wanted`, since work past the limit is wasted.
    fn cut(&self, mut part: TreePart, wanted: u64) -> Vec<TreePart> {
        let walks = part.walk.carve(self.setup.level, PARTS_PER_WAVE.min(2 * (wanted / QUOTA)) as usize);
        let index = part.index;
        walks.into_iter().map(|walk| TreePart { index, walk, found: Vec::new() }).chain([part]).collect()
    }

    /// Takes the solutions that are ready from the front of the queue. Afterwards the queue is empty, or starts with an
    /// unfinished part that holds no solutions. A puzzle that passes the limit loses its remaining parts.
    fn give_out(&mut self) -> Vec<Listing> {
        let mut listings = Vec::new();
        while let Some(TreePart { index, walk, found: mut solutions }) = self.parts.pop_front() {
            let room = self.limit - self.listed;
            let is_over_limit = solutions.len() as u64 > room;
            if is_over_limit {
                solutions.truncate(room as usize);
                while self.parts.pop_front_if(|part| part.index == index).is_some() {}
            }
            self.listed += solutions.len() as u64;
            if !is_over_limit && !walk.is_over() {
                listings.push(Listing { index, solutions, total: None });
                self.parts.push_front(TreePart { index, walk, found: Vec::new() });
                break;
            }
            let is_last = self.parts.front().is_none_or(|next| next.index != index);
            listings.push(Listing { index, solutions, total: is_last.then(|| self.end_puzzle(index, is_over_limit)) });
        }
        listings
    }

    fn end_puzzle(&mut self, index: usize, is_over_limit: bool) -> Count {
        match std::mem::take(&mut self.listed) {
            listed if is_over_limit => Count::AtLeast(listed),
            0 => self.puzzles[index].first_clash().map_or(Count::Exactly(0), Count::Invalid),
            listed => Count::Exactly(listed),
        }
    }
}
