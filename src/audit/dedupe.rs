//! Telling the first puzzle of each class from its repeats.
//!
//! A class is known by 104 bits of a hash, so among `n` distinct puzzles the chance that any two are merged is below
//! `n² / 2^105`: 1 in 40 million million for a thousand million puzzles.

use std::collections::HashSet;

use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_128;

use crate::dataset::{Batch, ReadError, Reader};
use crate::grid::Grid;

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
    /// It is damaged or its clues clash, so it has no class.
    Invalid,
}

/// Remembers the puzzles that it has seen, in about 30 bytes each at most.
pub struct Deduplicator {
    sameness: Sameness,
    seen: Vec<HashSet<Class>>,
    /// Sorted, with each distinct puzzle once.
    excluded: Vec<Vec<Entry>>,
}

type Class = [u32; 3];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Entry {
    class: Class,
    /// Tells the members of a class apart. A collision could only make a disguised overlap read as exact.
    member: u32,
    line: u64,
}

impl Deduplicator {
    /// One that has seen nothing.
    pub fn new(sameness: Sameness) -> Deduplicator {
        Deduplicator { sameness, seen: vec![HashSet::new(); SHARDS], excluded: vec![Vec::new(); SHARDS] }
    }

    /// Takes note of the puzzles that later records must not overlap. `visit` gets each batch in order, with the
    /// indexes of its invalid records.
    ///
    /// # Errors
    /// If reading fails.
    pub fn exclude(&mut self, reader: Reader, mut visit: impl FnMut(&Batch, &[usize]) + Send) -> Result<(), ReadError> {
        let sameness = self.sameness;
        let read = reader.process(
            |batch| (entries(&batch, sameness), batch),
            |(entries, batch)| {
                visit(&batch, &(0..entries.len()).filter(|&index| entries[index].is_none()).collect::<Vec<_>>());
                for (shard, entry) in entries.into_iter().flatten() {
                    let shard = &mut self.excluded[shard];
                    if shard.len() == shard.capacity() {
                        tidy(shard);
                        shard.reserve_exact(shard.len() / 4 + 16);
                    }
                    shard.push(entry);
                }
                Ok(())
            },
        );
        self.excluded.par_iter_mut().for_each(tidy);
        read
    }

    /// Decides each record's fate. `visit` gets each batch in order, with a fate for each record.
    ///
    /// # Errors
    /// The first error from reading or from `visit`.
    pub fn dedupe<E: From<ReadError> + Send>(
        &mut self,
        reader: Reader,
        mut visit: impl FnMut(&Batch, &[Fate]) -> Result<(), E> + Send,
    ) -> Result<(), E> {
        let Deduplicator { sameness, seen, excluded } = self;
        let look_up =
            |(shard, entry): (usize, Entry)| overlap(&excluded[shard], entry).map_or(Ok((shard, entry.class)), Err);
        reader.process(
            |batch| {
                (
                    entries(&batch, *sameness)
                        .into_iter()
                        .map(|entry| entry.map_or(Err(Fate::Invalid), look_up))
                        .collect(),
                    batch,
                )
            },
            |(candidates, batch): (Vec<_>, _)| {
                let decide = |candidate: Result<(usize, Class), Fate>| match candidate {
                    Ok((shard, class)) if seen[shard].insert(class) => Fate::First,
                    Ok(_) => Fate::Repeat,
                    Err(fate) => fate,
                };
                visit(&batch, &candidates.into_iter().map(decide).collect::<Vec<_>>())
            },
        )
    }
}

/// The shard and entry of each valid record.
fn entries(batch: &Batch, sameness: Sameness) -> Vec<Option<(usize, Entry)>> {
    let entry = |(index, puzzle): (usize, &Grid)| {
        let form = match sameness {
            Sameness::Exact => puzzle.first_clash().is_none().then_some(*puzzle)?,
            Sameness::Symmetry => puzzle.canonical().ok()?,
        };
        let hash = xxh3_128(form.digits());
        let (class, member) = ([0, 32, 64].map(|shift| (hash >> shift) as u32), xxh3_128(puzzle.digits()) as u32);
        Some(((hash >> 96) as usize % SHARDS, Entry { class, member, line: batch.record(index).line }))
    };
    batch.puzzles().par_iter().enumerate().with_min_len(64).map(entry).collect()
}

fn tidy(shard: &mut Vec<Entry>) {
    shard.sort();
    shard.dedup_by_key(|entry| (entry.class, entry.member));
}

fn overlap(shard: &[Entry], entry: Entry) -> Option<Fate> {
    let from_class = &shard[shard.partition_point(|other| other.class < entry.class)..];
    let relative = from_class.first().filter(|other| other.class == entry.class)?;
    Some(match from_class.binary_search_by_key(&(entry.class, entry.member), |other| (other.class, other.member)) {
        Ok(same) => Fate::ExactOverlap(from_class[same].line),
        Err(_) => Fate::DisguisedOverlap(relative.line),
    })
}
