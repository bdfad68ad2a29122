//! Telling the first record of each class from its repeats.

use std::collections::HashSet;
use std::sync::Mutex;

use super::class::{Class, Classes, Classifier, Sameness};
use crate::puzzle::{Grid, Records, Tally};
use crate::solver::Solver;
use crate::util::{lock, parallel_for_each};

/// Tables are split this many ways, so that growing one never needs much memory at once.
const SHARDS: usize = 256;

/// What a [`Deduplicator`] makes of a record.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fate {
    /// It is the first of its class.
    First,
    /// Its class has been seen.
    Repeat,
    /// Its class is in the training set.
    Overlap(Overlap),
    /// It has no class: it is damaged, its clues clash, or it lacks the solution to compare.
    Invalid,
}

/// The record of a training set that a record overlaps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Overlap {
    /// Whether it has the very same grid, rather than a disguise of it.
    pub is_exact: bool,
    /// The number of its file, as [`Deduplicator::exclude`] was given it.
    pub file: usize,
    /// Its line, likewise.
    pub line: u64,
}

impl Fate {
    /// Whether the record stays. An invalid one is no duplicate, so it does.
    pub const fn is_kept(self) -> bool {
        matches!(self, Fate::First | Fate::Invalid)
    }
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
    classifier: Classifier,
    /// The classes that have been let through, by shard.
    seen: Mutex<Vec<HashSet<[u32; 3]>>>,
    /// The records of the training sets, by shard. Between sets, each shard is sorted and has each distinct grid once.
    excluded: Vec<Vec<Excluded>>,
    /// Why the training set that is being read is of no use so far.
    doubt: Option<UselessTraining>,
}

/// A record of a training set.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Excluded {
    class: [u32; 3],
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

/// Some records that have been compared with the training sets, from [`Deduplicator::sift`].
pub struct Sifted {
    classes: Classes,
    overlaps: Vec<Option<Overlap>>,
}

impl Deduplicator {
    /// A deduplicator that compares puzzles, and has seen none.
    pub fn new(sameness: Sameness) -> Deduplicator {
        Deduplicator::with(Classifier { sameness, by_solution: false, solver: Solver::new() })
    }

    /// A deduplicator for the classes of `classifier`.
    pub fn with(classifier: Classifier) -> Deduplicator {
        let seen = Mutex::new(vec![HashSet::new(); SHARDS]);
        Deduplicator { classifier, seen, excluded: vec![Vec::new(); SHARDS], doubt: Some(UselessTraining::Empty) }
    }

    /// Takes note of some records of a training set, which later records must not overlap. They lie on some `lines` of
    /// the `file` with this number. [`end_training_set`](Deduplicator::end_training_set) must follow the last of them.
    pub fn exclude(&mut self, classes: &Classes, file: usize, lines: impl Iterator<Item = u64>) {
        if classes.has_puzzles {
            self.doubt = None;
        } else if self.doubt.is_some() && !classes.members.is_empty() {
            let is_useless = classes.has_complete_grids && !self.classifier.by_solution;
            self.doubt = is_useless.then_some(UselessTraining::OnlySolutions);
        }
        for (member, line) in classes.members.iter().zip(lines) {
            let &Some((class, member)) = member else { continue };
            let shard = &mut self.excluded[usize::from(class.shard)];
            if shard.len() == shard.capacity() {
                tidy(shard);
                shard.reserve_exact(shard.len() / 4 + 16);
            }
            shard.push(Excluded { class: class.rest, member, place: line | (file as u64) << LINE_BITS });
        }
    }

    /// Ends a training set.
    ///
    /// # Errors
    /// If nothing could ever overlap it.
    pub fn end_training_set(&mut self) -> Result<(), UselessTraining> {
        parallel_for_each(&mut self.excluded, tidy);
        self.doubt.replace(UselessTraining::Empty).map_or(Ok(()), Err)
    }

    /// Finds the classes of some records, and looks them up in the training sets. Any thread may do so for any batch.
    pub fn sift(&self, records: &Records) -> Sifted {
        let classes = self.classifier.classify(records);
        let look_up = |member: &Option<_>| {
            let (class, member): (Class, u32) = (*member)?;
            overlap(&self.excluded[usize::from(class.shard)], class.rest, member)
        };
        Sifted { overlaps: classes.members.iter().map(look_up).collect(), classes }
    }

    /// Decides the fate of each record. The batches must come in order.
    pub fn admit(&self, sifted: Sifted) -> (Vec<Fate>, Tally) {
        let mut seen = lock(&self.seen);
        let decide = |(member, overlap): (&Option<(Class, u32)>, Option<Overlap>)| match (member, overlap) {
            (None, _) => Fate::Invalid,
            (_, Some(overlap)) => Fate::Overlap(overlap),
            (Some((class, _)), None) if seen[usize::from(class.shard)].insert(class.rest) => Fate::First,
            _ => Fate::Repeat,
        };
        let fates: Vec<Fate> = sifted.classes.members.iter().zip(sifted.overlaps).map(decide).collect();
        let count = |test: fn(&&Fate) -> bool| fates.iter().filter(test).count() as u64;
        let mut tally = sifted.classes.tally;
        tally.count("distinct", count(|fate| **fate == Fate::First));
        tally.count("repeated", count(|fate| **fate == Fate::Repeat));
        tally.count("overlapping", count(|fate| matches!(fate, Fate::Overlap(_))));
        tally.count("invalid", tally.failures);
        (fates, tally)
    }

    /// Decides the fate of each of some 9x9 puzzles. `labels` may be empty.
    pub fn dedupe_all(&mut self, puzzles: &[Grid], labels: &[Grid]) -> Vec<Fate> {
        self.admit(self.sift(&Records::of_grids(puzzles, labels))).0
    }
}

fn tidy(shard: &mut Vec<Excluded>) {
    shard.sort();
    shard.dedup_by_key(|entry| (entry.class, entry.member));
}

/// How a grid overlaps a tidy `shard`, if it does. The very same grid wins over an equivalent one.
fn overlap(shard: &[Excluded], class: [u32; 3], member: u32) -> Option<Overlap> {
    let from_class = &shard[shard.partition_point(|other| other.class < class)..];
    let relative = from_class.first().filter(|other| other.class == class)?;
    let same = from_class.binary_search_by_key(&(class, member), |other| (other.class, other.member));
    let place = same.map_or(relative.place, |same| from_class[same].place);
    Some(Overlap { is_exact: same.is_ok(), file: (place >> LINE_BITS) as usize, line: place % (1 << LINE_BITS) })
}
