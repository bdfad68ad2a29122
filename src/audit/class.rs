//! The class of each record, by which `dedupe` and `split` tell related records from the others.
//!
//! A class is known by 104 bits of a hash, so among `n` distinct puzzles the chance that any two are merged is below
//! `n² / 2^105`: 1 in 40 million million for a thousand million puzzles.

use xxhash_rust::xxh3::xxh3_128;

use super::finding::{Finding, Intended};
use crate::puzzle::{Needs, Puzzle, Records, Sizes, Tally};
use crate::solver::Solver;
use crate::util::parallel_map;

/// When two grids count as the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sameness {
    /// They have the same digits in the same cells.
    Exact,
    /// A [`Transform`](crate::Transform) turns one into the other.
    Symmetry,
}

/// Finds the class of each record.
#[derive(Clone, Copy, Debug)]
pub struct Classifier {
    /// When two grids are in one class.
    pub sameness: Sameness,
    /// Whether a record's grid is its label or its only solution, rather than its puzzle.
    pub by_solution: bool,
    /// Solves the puzzles that have no label.
    pub solver: Solver,
}

/// The hash of a class.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Class {
    pub shard: u8,
    pub rest: [u32; 3],
}

/// The classes of some records, from a [`Classifier`].
pub struct Classes {
    /// Each valid record's class, and a hash that tells the members of that class apart.
    pub(super) members: Vec<Option<(Class, u32)>>,
    /// Whether some puzzle has blanks, and whether some has none.
    pub(super) has_puzzles: bool,
    pub(super) has_complete_grids: bool,
    /// Has a failure for each record without a class.
    pub tally: Tally,
}

impl Sameness {
    /// The class of a grid, unless its digits clash or its size has no canonical form.
    pub(super) fn class_of(self, grid: Puzzle) -> Option<Class> {
        let hash = match self {
            Sameness::Exact if grid.violations() > 0 => return None,
            Sameness::Exact => xxh3_128(grid.digits()),
            Sameness::Symmetry => xxh3_128(grid.canonical()?.view().digits()),
        };
        Some(Class { shard: (hash >> 96) as u8, rest: [0, 32, 64].map(|shift| (hash >> shift) as u32) })
    }
}

impl Classifier {
    /// What it asks of its input.
    pub fn needs(&self) -> Needs {
        let sizes = if self.sameness == Sameness::Exact { Sizes::Any } else { Sizes::Canonical };
        Needs { labels: self.by_solution, ..Needs::new("dedupe", sizes) }
    }

    /// The classes of some records. Any thread may find them for any batch.
    pub fn classify(&self, records: &Records) -> Classes {
        let puzzles = records.puzzles.without_candidates();
        let intended = self.by_solution.then(|| Intended::of(&self.solver, &puzzles, records));
        let finding = |row: usize| intended.as_ref().and_then(|intended| intended.findings[row].clone());
        let grids = intended.as_ref().map_or(&*puzzles, |intended| &intended.solutions);
        let members = parallel_map(grids.len(), 256, |row| {
            let grid = grids.row(row).ok().filter(|_| finding(row).is_none())?;
            Some((self.sameness.class_of(grid)?, xxh3_128(grid.digits()) as u32))
        });
        let mut tally = Tally::default();
        for row in (0..members.len()).filter(|&row| members[row].is_none()) {
            tally.fail(row, finding(row).unwrap_or_else(|| Finding::unsolved(&puzzles, row)));
        }
        let has_puzzles = puzzles.rows().flatten().any(Puzzle::has_blanks);
        Classes {
            members,
            has_puzzles,
            has_complete_grids: !has_puzzles && puzzles.rows().any(|row| row.is_ok()),
            tally,
        }
    }
}
