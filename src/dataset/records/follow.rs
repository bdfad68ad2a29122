//! Reading one input in step with another: its labels, or its predictions.

use std::borrow::Cow;
use std::sync::Arc;

use crate::answer::Answer;
use crate::dataset::error::Refusal;
use crate::dataset::records::batch::Batch;
use crate::dataset::records::source::{Job, Source, ready_job};
use crate::puzzle::Puzzle;
use crate::record::Record;

/// Hands out the records of some batches, as many at a time as the caller asks for.
pub(crate) struct Follower<I> {
    batches: I,
    current: Arc<Batch>,
    /// The first record of that batch that has not been taken.
    next: usize,
    count: u64,
}

/// One record of a [`Follower`].
pub(crate) struct Taken {
    batch: Arc<Batch>,
    index: usize,
}

impl<E, I: Iterator<Item = Result<Batch, E>>> Follower<I> {
    pub fn new(batches: I) -> Follower<I> {
        Follower { batches, current: Arc::default(), next: 0, count: 0 }
    }

    /// Takes the next `wanted` records. There are fewer only at the end of the input.
    pub fn draw(&mut self, wanted: usize) -> Result<Vec<Taken>, E> {
        let mut taken = Vec::with_capacity(wanted);
        while taken.len() < wanted {
            if self.next < self.current.lines.len() {
                taken.push(Taken { batch: Arc::clone(&self.current), index: self.next });
                self.next += 1;
                continue;
            }
            let Some(batch) = self.batches.next().transpose()? else { break };
            self.count += batch.lines.len() as u64;
            self.current = Arc::new(batch);
            self.next = 0;
        }
        Ok(taken)
    }

    /// Reads to the end, and says how many records there were.
    pub fn total(&mut self) -> Result<u64, E> {
        self.batches.try_fold(self.count, |count, batch| Ok(count + batch?.lines.len() as u64))
    }
}

impl Taken {
    pub fn name(&self) -> &str {
        self.batch.name()
    }

    pub fn record(&self) -> Record<'_> {
        self.batch.record(self.index)
    }

    /// The puzzle that the record stores beside its answer, if it has both.
    pub fn own_puzzle<P: Puzzle>(&self) -> Option<Cow<'_, P>> {
        let record = self.record();
        record.label.and_then(|_| P::of(record.puzzle).ok())
    }

    /// Its label, or its only grid.
    pub fn answer(&self) -> Answer {
        let record = self.record();
        let last = record.label.unwrap_or(record.puzzle).copied().map_err(Clone::clone);
        let before_copies = &self.batch.before_copies;
        let found = before_copies.binary_search_by_key(&self.index, |&(index, _)| index);
        let before_copies = found.ok().map(|at| before_copies[at].1.clone());
        let follows_reasoning = self.batch.after_reasoning.binary_search(&self.index).is_ok();
        let answer = Answer { last, before_copies, follows_reasoning };
        if self.batch.has_open_prompt(self.index) { answer.after_open_prompt() } else { answer }
    }
}

/// The batches of a source, read on the calling thread.
struct Batches(Box<dyn Source>);

impl Iterator for Batches {
    type Item = Result<Batch, Refusal>;

    fn next(&mut self) -> Option<Self::Item> {
        self.0.next_job().transpose().map(|job| job?())
    }
}

/// Puzzles whose labels come from another source.
pub(crate) struct Labelled {
    puzzles: Follower<Batches>,
    labels: Follower<Batches>,
    name_of_labels: String,
}

impl Labelled {
    pub fn new(puzzles: Box<dyn Source>, labels: Box<dyn Source>, name_of_labels: String) -> Labelled {
        Labelled { puzzles: Follower::new(Batches(puzzles)), labels: Follower::new(Batches(labels)), name_of_labels }
    }
}

impl Source for Labelled {
    fn next_job(&mut self) -> Result<Option<Job>, Refusal> {
        if let Some(mut batch) = self.puzzles.batches.next().transpose()? {
            self.puzzles.count += batch.lines.len() as u64;
            let labels = self.labels.draw(batch.lines.len())?;
            if labels.len() == batch.lines.len() {
                batch.labels = labels.iter().map(|label| Some(label.answer().last)).collect();
                return Ok(Some(ready_job(batch)));
            }
        }
        let puzzles = self.puzzles.total()?;
        let labels = self.labels.total()?;
        if puzzles == labels {
            Ok(None)
        } else {
            Err(Refusal::Lengths { puzzles, labels, name: self.name_of_labels.clone() })
        }
    }
}
