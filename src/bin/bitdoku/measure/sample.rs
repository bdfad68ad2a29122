//! A seeded sample of some files' puzzles.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use anyhow::{Result, ensure};
use bitdoku::dataset::Reader;
use bitdoku::{Board, Puzzle, Puzzles, Size, Transform};
use xxhash_rust::xxh3::Xxh3;

use crate::console::{Console, counted, grouped};

/// A sample with fewer puzzles than this is filled out. The CPU would learn its branches, and it would leave the lanes
/// half empty.
const FEWEST_PUZZLES: usize = 1000;
/// What a smaller sample is filled out to.
const FILLED_PUZZLES: usize = 2000;

/// Where a puzzle is.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    /// An index of [`Sample::shards`].
    pub file: usize,
    pub line: u64,
}

pub struct Sample {
    /// The inputs as they were named.
    pub files: Vec<String>,
    /// The files that those inputs expanded to.
    pub shards: Vec<String>,
    /// In a fixed random order, so that any prefix is a fair sample too.
    pub puzzles: Puzzles,
    pub places: Vec<Place>,
    /// The valid puzzles in the files, and the invalid records, which were reported and left out.
    pub total: usize,
    pub invalid: u64,
}

impl Sample {
    /// Draws a sample of at most `most` puzzles, however long the files are. Each valid puzzle gets a hash of its
    /// position as its lot, and those with the lowest lots are kept.
    pub fn read(readers: Vec<Reader>, most: usize, console: &mut Console) -> Result<Sample> {
        let files: Vec<String> = readers.iter().map(|reader| reader.name().to_owned()).collect();
        let mut total = 0;
        let mut invalid = 0;
        let mut kept: Vec<(u64, Place, Board)> = Vec::new();
        let mut shards: Vec<String> = Vec::new();
        for reader in readers {
            for batch in reader {
                let batch = batch?;
                if shards.last().map(String::as_str) != Some(batch.name()) {
                    shards.push(batch.name().to_owned());
                }
                let file = shards.len() - 1;
                let puzzles = batch.records.puzzles.without_candidates();
                for (row, &line) in batch.lines().iter().enumerate() {
                    if let Some(cause) = puzzles.flaw(row) {
                        console.complain(batch.name(), line, cause);
                        invalid += 1;
                    } else if let Ok(puzzle) = puzzles.row(row) {
                        let lot = BuildHasherDefault::<DefaultHasher>::new().hash_one(total as u64);
                        kept.push((lot, Place { file, line }, puzzle.to_board()));
                        total += 1;
                    }
                }
                if kept.len() / 2 > most {
                    kept.select_nth_unstable_by_key(most, |&(lot, place, _)| (lot, place));
                    kept.truncate(most);
                }
            }
        }
        console.settle();
        ensure!(total > 0, "{}: no valid puzzle to measure", files.join(", "));
        kept.sort_unstable_by_key(|&(lot, place, _)| (lot, place));
        kept.truncate(most);
        let places = kept.iter().map(|&(_, place, _)| place).collect();
        let mut puzzles = Puzzles::with_capacity(kept[0].2.view().symbols(), kept.len());
        for (_, _, board) in &kept {
            puzzles.push(Ok(board.view()));
        }
        Ok(Sample { files, shards, puzzles, places, total, invalid })
    }

    /// A hash of its first puzzles.
    pub fn hash(&self, puzzles: usize) -> String {
        let mut hasher = Xxh3::new();
        self.puzzles.rows().flatten().take(puzzles).for_each(|puzzle| hasher.update(puzzle.digits()));
        format!("{:016x}", hasher.digest())
    }

    pub fn name(&self) -> String {
        self.files.join(", ")
    }

    /// `12`, or `FILE:12` among several files.
    pub fn spell(&self, Place { file, line }: Place) -> String {
        if self.shards.len() == 1 { line.to_string() } else { format!("{}:{line}", self.shards[file]) }
    }

    /// The size of the sample in words, and that of the files if they have more puzzles.
    pub fn describe(&self) -> String {
        let all = counted(self.total as u64, "puzzle");
        let drawn = self.puzzles.len();
        if drawn < self.total { format!("a seeded sample of {} of {all}", grouped(drawn as u64)) } else { all }
    }
}

/// How many grids so many puzzles are [filled out](filled_out) to, if they are to be timed in memory.
pub fn filled_length(puzzles: usize) -> usize {
    if puzzles < FEWEST_PUZZLES { FILLED_PUZZLES.next_multiple_of(puzzles) } else { puzzles }
}

/// A column of this `length`: the first of `puzzles`, or all of them followed by their symmetries. Each `round` has
/// different symmetries.
///
/// The grid at an index is a form of the puzzle at that index modulo their number.
pub fn filled_out(puzzles: &Puzzles, length: usize, round: u64) -> Puzzles {
    let mut grids = puzzles.select(0..length.min(puzzles.len()));
    for (index, puzzle) in (puzzles.len()..length).zip(puzzles.rows().flatten().cycle()) {
        push_symmetry(&mut grids, puzzle, round, index);
    }
    grids
}

/// A random symmetry of each puzzle.
pub fn shuffled(puzzles: &Puzzles, seed: u64) -> Puzzles {
    let mut images = Puzzles::with_capacity(puzzles.symbols(), puzzles.len());
    for (index, puzzle) in puzzles.rows().flatten().enumerate() {
        push_symmetry(&mut images, puzzle, seed, index);
    }
    images
}

fn push_symmetry(column: &mut Puzzles, puzzle: Puzzle, seed: u64, index: usize) {
    let transform = match puzzle.size() {
        Size::CLASSIC => Transform::random(seed, index as u64),
        size => Transform::of_copy(size, seed, index as u64, 0),
    };
    let mut image = puzzle.digits().to_vec();
    transform.apply_to_cells(puzzle.digits(), &mut image);
    column.push_digits(&image);
}
