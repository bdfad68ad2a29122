//! Telling the first puzzle of each class from its repeats.
//!
//! A class is known by 104 bits of a hash, so among `n` distinct puzzles the chance that any two are merged is below
//! `n² / 2^105`: 1 in 40 million million for a thousand million puzzles.

use std::borrow::Cow;
use std::collections::HashSet;

use xxhash_rust::xxh3::xxh3_128;

use super::finding::{Solution, find_solutions};
use crate::grid::Grid;
use crate::parallel::{parallel_for_each, parallel_map};
use crate::puzzle::Puzzle;
use crate::record::Record;
use crate::sized::Board;
use crate::solver::Solver;

/// Tables are split this many ways, so that growing one never needs much memory at once.
const SHARDS: usize = 256;

/// When two puzzles count as the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sameness {
    /// They have the same digits in the same cells.
    Exact,
    /// A [`Transform`](crate::Transform) turns one into the other.
    Symmetry,
}

/// What a [`Deduplicator`] makes of a record.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fate {
    /// It is the first of its class.
    First,
    /// Its class has been seen.
    Repeat,
    /// The very same puzzle is on this line of the excluded input.
    ExactOverlap(u64),
    /// The very same puzzle is not there, but an equivalent one is on this line.
    DisguisedOverlap(u64),
    /// It has no class: it is damaged, its clues clash, its size has no
    /// [canonical form](crate::sized::Size::has_canonical_form), or it lacks the [solution](Deduplicator::by_solution)
    /// to compare.
    Invalid,
}

impl Fate {
    /// Whether the record stays. An invalid one is no duplicate, so it does.
    pub const fn is_kept(self) -> bool {
        matches!(self, Fate::First | Fate::Invalid)
    }
}

/// Remembers the puzzles that it has seen, in about 30 bytes each at most.
///
/// ```
/// use bitdoku::audit::{Deduplicator, Fate, Sameness};
///
/// let puzzle = bitdoku::Generator::new(1).generate(0..1)[0];
/// let disguised = bitdoku::Transform::random(1, 0).apply(&puzzle);
/// let fates = Deduplicator::new(Sameness::Symmetry).dedupe_all(&[puzzle, disguised], &[]);
/// assert_eq!(fates, [Fate::First, Fate::Repeat]);
/// ```
pub struct Deduplicator {
    pub(super) key: Key,
    pub(super) seen: Seen,
    pub(super) excluded: Excluded,
    /// The names of the excluded files, by [`Entry::file`].
    #[cfg(feature = "files")]
    pub(super) excluded_files: Vec<String>,
}

impl Deduplicator {
    /// A deduplicator that has seen nothing.
    pub fn new(sameness: Sameness) -> Deduplicator {
        let seen = Seen(vec![HashSet::new(); SHARDS]);
        let excluded = Excluded(vec![Vec::new(); SHARDS]);
        Deduplicator {
            key: Key { sameness, by_solution: false },
            seen,
            excluded,
            #[cfg(feature = "files")]
            excluded_files: Vec::new(),
        }
    }

    /// A deduplicator that compares the puzzles' [solutions](super::intended_solutions), rather than their clues.
    pub fn by_solution(sameness: Sameness) -> Deduplicator {
        Deduplicator { key: Key { sameness, by_solution: true }, ..Deduplicator::new(sameness) }
    }

    /// Takes note of puzzles that later ones must not overlap. The line that an overlap reports is the position in
    /// `puzzles`, from 1. `labels` may be empty. Returns the indexes of the [invalid](Fate::Invalid) puzzles.
    pub fn exclude_all(&mut self, puzzles: &[Grid], labels: &[Grid]) -> Vec<usize> {
        exclude_records(self, &Solver::new(), &Record::all(puzzles, labels))
    }

    /// Decides each puzzle's fate. `labels` may be empty.
    pub fn dedupe_all(&mut self, puzzles: &[Grid], labels: &[Grid]) -> Vec<Fate> {
        dedupe_records(self, &Solver::new(), &Record::all(puzzles, labels))
    }
}

/// [`Deduplicator::exclude_all`] for records of any size.
pub fn exclude_records(deduplicator: &mut Deduplicator, solver: &Solver, records: &[Record]) -> Vec<usize> {
    let invalid = deduplicator.excluded.add(deduplicator.key.entries(solver, records), 0);
    deduplicator.excluded.tidy();
    invalid
}

/// [`Deduplicator::dedupe_all`] for records of any size.
pub fn dedupe_records(deduplicator: &mut Deduplicator, solver: &Solver, records: &[Record]) -> Vec<Fate> {
    let entries = deduplicator.key.entries(solver, records);
    let sifted = deduplicator.excluded.sift(entries);
    let (fates, _) = deduplicator.seen.admit(sifted);
    fates
}

/// Why nothing could ever overlap a training set, so that finding no leak would prove nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum UselessTraining {
    /// It has no records.
    #[error("the training set is empty, so no leak could be found")]
    Empty,
    /// It holds solutions, and puzzles are compared.
    #[error(
        "the training set has only complete grids, which no puzzle equals; give its puzzles, or compare by solution"
    )]
    OnlySolutions,
}

/// What the records of one training set have shown so far.
#[derive(Default)]
pub struct TrainingCensus {
    has_records: bool,
    has_complete_grids: bool,
    has_puzzles: bool,
}

impl TrainingCensus {
    /// Counts some more records.
    pub fn add<'a>(&mut self, records: impl Iterator<Item = Record<'a>>) {
        for record in records {
            if self.has_puzzles {
                return;
            }
            self.has_records = true;
            if let Ok(board) = Board::of(record.puzzle) {
                self.has_puzzles = board.digits().contains(&0);
                self.has_complete_grids = !self.has_puzzles;
            }
        }
    }

    /// Makes sure that the whole set was of some use to `deduplicator`.
    ///
    /// # Errors
    /// If it was not.
    pub fn vet(&self, deduplicator: &Deduplicator) -> Result<(), UselessTraining> {
        if !self.has_records {
            return Err(UselessTraining::Empty);
        }
        if self.has_complete_grids && !deduplicator.key.by_solution {
            return Err(UselessTraining::OnlySolutions);
        }
        Ok(())
    }
}

/// Why a record is [invalid](Fate::Invalid), in words.
pub fn why_classless(record: Record) -> String {
    let lacks_solution =
        || find_solutions::<Board>(&Solver::new(), &[record]).pop()?.and_then(Solution::intended).err();
    record.flaw().or_else(|| Some(lacks_solution()?.to_string())).unwrap_or_default()
}

/// 96 bits of the hash of a class. Another 8 bits choose its shard.
type Class = [u32; 3];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Entry {
    class: Class,
    /// Tells the members of a class apart. A collision could only make a disguised overlap read as exact.
    member: u32,
    /// The file and line of the record. Packing them into one word keeps the entry at 24 bytes.
    ///
    /// ```text
    /// bit  63 .. 40   39 .. 0
    ///      file       line
    /// ```
    place: u64,
}

const LINE_BITS: u32 = 40;

impl Entry {
    fn line(self) -> u64 {
        self.place % (1 << LINE_BITS)
    }

    /// The number of its file among those that were excluded.
    fn file(self) -> usize {
        (self.place >> LINE_BITS) as usize
    }
}

/// A record's shard and class. If it is invalid or excluded, its fate instead, and the file of an overlap.
type Sifted = Result<(usize, Class), (Fate, Option<usize>)>;

/// The shard and entry of a record, unless it is invalid.
type Filed = Option<(usize, Entry)>;

/// What a record's class is made from.
#[derive(Clone, Copy)]
pub(super) struct Key {
    sameness: Sameness,
    by_solution: bool,
}

impl Key {
    pub fn entries(self, solver: &Solver, records: &[Record]) -> Vec<Filed> {
        if records.iter().any(Record::has_board) {
            self.entries_as::<Board>(solver, records)
        } else {
            self.entries_as::<Grid>(solver, records)
        }
    }

    fn entries_as<P: Puzzle>(self, solver: &Solver, records: &[Record]) -> Vec<Filed> {
        let grids: Vec<Option<P>> = if self.by_solution {
            find_solutions(solver, records).into_iter().map(|found| found.ok()?.intended().ok()).collect()
        } else {
            records.iter().map(|record| P::of(record.puzzle).ok().map(Cow::into_owned)).collect()
        };
        let entry = |grid: &Option<P>, record: &Record| {
            // The clues alone would not tell two puzzles of candidates apart.
            let grid = grid.as_ref().filter(|grid| grid.as_board().and_then(Board::candidates).is_none())?;
            let form = match self.sameness {
                Sameness::Exact => (grid.violations() == 0).then(|| grid.clone())?,
                Sameness::Symmetry => grid.canonical()?,
            };
            let hash = xxh3_128(form.digits());
            let class = [0, 32, 64].map(|shift| (hash >> shift) as u32);
            let member = xxh3_128(grid.digits()) as u32;
            Some(((hash >> 96) as usize % SHARDS, Entry { class, member, place: record.line }))
        };
        parallel_map(grids.len(), 256, |index| entry(&grids[index], &records[index]))
    }
}

/// The classes that have been let through.
pub(super) struct Seen(Vec<HashSet<Class>>);

impl Seen {
    /// The fate of each record, and the file of each overlap.
    pub fn admit(&mut self, candidates: Vec<Sifted>) -> (Vec<Fate>, Vec<Option<usize>>) {
        let decide = |candidate: Sifted| match candidate {
            Ok((shard, class)) if self.0[shard].insert(class) => (Fate::First, None),
            Ok(_) => (Fate::Repeat, None),
            Err(decided) => decided,
        };
        candidates.into_iter().map(decide).unzip()
    }
}

/// The puzzles that later records must not overlap. Once tidied, each shard is sorted and has each distinct puzzle
/// once.
pub(super) struct Excluded(Vec<Vec<Entry>>);

impl Excluded {
    /// Adds the entries of some records of `file`, and returns the indexes of the records that have no entry. The
    /// shards must be tidied before the next look-up.
    pub fn add(&mut self, entries: Vec<Filed>, file: usize) -> Vec<usize> {
        let invalid = (0..entries.len()).filter(|&index| entries[index].is_none()).collect();
        for (shard, entry) in entries.into_iter().flatten() {
            let shard = &mut self.0[shard];
            if shard.len() == shard.capacity() {
                tidy(shard);
                shard.reserve_exact(shard.len() / 4 + 16);
            }
            shard.push(Entry { place: entry.place | (file as u64) << LINE_BITS, ..entry });
        }
        invalid
    }

    pub fn tidy(&mut self) {
        parallel_for_each(&mut self.0, tidy);
    }

    /// Settles the fate of each record that is invalid or overlaps an excluded puzzle. The shards must be tidy.
    pub fn sift(&self, entries: Vec<Filed>) -> Vec<Sifted> {
        let look_up =
            |(shard, entry): (usize, Entry)| overlap(&self.0[shard], entry).map_or(Ok((shard, entry.class)), Err);
        entries.into_iter().map(|entry| entry.map_or(Err((Fate::Invalid, None)), look_up)).collect()
    }
}

fn tidy(shard: &mut Vec<Entry>) {
    shard.sort();
    shard.dedup_by_key(|entry| (entry.class, entry.member));
}

/// How `entry` overlaps a tidy `shard`, if it does, and in which file. The very same puzzle wins over an equivalent
/// one.
fn overlap(shard: &[Entry], entry: Entry) -> Option<(Fate, Option<usize>)> {
    let from_class = &shard[shard.partition_point(|other| other.class < entry.class)..];
    let relative = from_class.first().filter(|other| other.class == entry.class)?;
    Some(match from_class.binary_search_by_key(&(entry.class, entry.member), |other| (other.class, other.member)) {
        Ok(same) => (Fate::ExactOverlap(from_class[same].line()), Some(from_class[same].file())),
        Err(_) => (Fate::DisguisedOverlap(relative.line()), Some(relative.file())),
    })
}
