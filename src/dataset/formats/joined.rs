//! Reading the labels or the predictions of one source from another, in step.

use std::sync::Arc;

use super::opened::{BatchJob, Source, ready_job};
use crate::answer::Answer;
use crate::dataset::columns::Batch;
use crate::dataset::error::ReadError;
use crate::dataset::plan::Role;
use crate::puzzle::Puzzles;

pub struct Joined {
    puzzles: Box<dyn Source>,
    others: Box<dyn Source>,
    role: Role,
    /// What messages call the other source.
    name: String,
    /// Its latest batch, and the first row of that which has not been taken.
    current: Batch,
    next: usize,
    /// The predictions of that batch, from that row on.
    answers: std::vec::IntoIter<Answer>,
    /// How many records each source has given.
    puzzle_count: u64,
    other_count: u64,
}

impl Joined {
    pub fn new(puzzles: Box<dyn Source>, others: Box<dyn Source>, role: Role, name: String) -> Joined {
        Joined {
            puzzles,
            others,
            role,
            name,
            current: Batch::default(),
            next: 0,
            answers: Default::default(),
            puzzle_count: 0,
            other_count: 0,
        }
    }

    /// Moves on to the next batch of the other source. False at its end.
    fn advance(&mut self) -> Result<bool, ReadError> {
        let Some(mut batch) = self.others.next_batch()? else { return Ok(false) };
        self.answers = std::mem::take(&mut batch.answers).into_iter();
        self.other_count += batch.len() as u64;
        self.current = batch;
        self.next = 0;
        Ok(true)
    }

    /// Gives each record of `batch` its label or prediction. False if those run out.
    fn fill(&mut self, batch: &mut Batch) -> Result<bool, ReadError> {
        let mut labels = Puzzles::new(batch.records.puzzles.symbols());
        if self.role == Role::Prediction {
            batch.answers.reserve(batch.len());
        }
        for row in 0..batch.len() {
            while self.next == self.current.len() {
                if !self.advance()? {
                    return Ok(false);
                }
            }
            if self.role == Role::Label {
                let record = self.current.record(self.next);
                labels.push(record.label.unwrap_or(record.puzzle));
            } else {
                self.take_prediction(batch, row)?;
            }
            self.next += 1;
        }
        if self.role == Role::Label {
            batch.records.labels = Some(labels);
        }
        Ok(true)
    }

    fn take_prediction(&mut self, batch: &mut Batch, row: usize) -> Result<(), ReadError> {
        let other = &self.current;
        let line = other.lines[self.next];
        if other.has_puzzle()
            && let (Ok(puzzle), Ok(own)) = (batch.records.puzzles.row(row), other.records.puzzles.row(self.next))
            && own.digits() != puzzle.digits()
        {
            let place = format!("{}:{}", batch.name(), batch.lines[row]);
            let cause =
                format!("this prediction is for another puzzle than {place}; the files must have the same order");
            return Err(ReadError::new(cause).at(line).in_file(other.name()));
        }
        let Some(answer) = self.answers.next() else { return Ok(()) };
        let is_in_reasoning = other.open_prompts.binary_search(&self.next).is_ok();
        batch.answers.push(if is_in_reasoning { answer.after_open_prompt() } else { answer });
        if !other.name.is_empty() {
            batch.answer_places.push((Arc::clone(&other.name), line));
        }
        Ok(())
    }
}

impl Source for Joined {
    fn next_job(&mut self) -> Result<Option<BatchJob>, ReadError> {
        while let Some(mut batch) = self.puzzles.next_batch()? {
            self.puzzle_count += batch.len() as u64;
            if self.fill(&mut batch)? {
                return Ok(Some(ready_job(batch)));
            }
        }
        while self.advance()? {}
        if self.puzzle_count == self.other_count {
            return Ok(None);
        }
        let Joined { puzzle_count, other_count, role, name, .. } = self;
        let advice =
            if *role == Role::Label { "" } else { " (an empty line is none, so write `invalid` where one is missing)" };
        Err(ReadError::new(format_args!(
            "unequal lengths: the puzzles number {puzzle_count}, but the {role}s in {name} number {other_count}{advice}"
        )))
    }
}
