//! How threads draw puzzles from one slice, and put each answer in its place.

use std::sync::Mutex;

use super::outcome::Report;
use crate::bulk::lock;
use crate::grid::Grid;

/// An engine's source of puzzles. Each has a ticket, and its report may come back in any order.
pub(crate) trait Feed {
    /// Up to `most` more puzzles, and the ticket of the first. None are left when the slice is empty.
    fn take(&mut self, most: usize) -> (usize, &[Grid]);
    fn deliver(&mut self, ticket: usize, report: &Report);
    /// Reports that a puzzle's clues clash.
    fn reject(&mut self, ticket: usize);
    /// How many puzzles to work on at once, so that a short slice leaves some for the other threads.
    fn fair_share(&self) -> usize;
}

/// The puzzles that no thread has taken yet, and the slots for their answers.
pub(super) struct Pool<'a, T> {
    rest: Mutex<(&'a [Grid], &'a mut [T])>,
    fair_share: usize,
}

impl<'a, T> Pool<'a, T> {
    pub fn new(puzzles: &'a [Grid], answers: &'a mut [T], fair_share: usize) -> Pool<'a, T> {
        Pool { rest: Mutex::new((puzzles, answers)), fair_share }
    }

    pub fn is_empty(&self) -> bool {
        lock(&self.rest).0.is_empty()
    }

    fn take(&self, most: usize) -> (&'a [Grid], &'a mut [T]) {
        let mut rest = lock(&self.rest);
        let (puzzles, answers) = std::mem::take(&mut *rest);
        let count = most.min(self.fair_share).min(puzzles.len());
        let ((puzzles, later_puzzles), (answers, later_answers)) =
            (puzzles.split_at(count), answers.split_at_mut(count));
        *rest = (later_puzzles, later_answers);
        (puzzles, answers)
    }
}

/// The most puzzles taken at once. A ticket is `GROUP * group + position`.
const GROUP: usize = 512;

/// One thread's feed from a pool.
pub(super) struct Tap<'a, 'p, T, F> {
    pool: &'p Pool<'a, T>,
    groups: Vec<(&'a [Grid], &'a mut [T])>,
    answer: F,
    pub guesses: u64,
    pub without_guess: u64,
}

impl<'a, 'p, T, F: Fn(&Report) -> T> Tap<'a, 'p, T, F> {
    pub fn new(pool: &'p Pool<'a, T>, answer: F) -> Self {
        Tap { pool, groups: Vec::new(), answer, guesses: 0, without_guess: 0 }
    }
}

impl<T, F: Fn(&Report) -> T> Feed for Tap<'_, '_, T, F> {
    fn take(&mut self, most: usize) -> (usize, &[Grid]) {
        let (puzzles, answers) = self.pool.take(most.min(GROUP));
        let first_ticket = self.groups.len() * GROUP;
        if !puzzles.is_empty() {
            self.groups.push((puzzles, answers));
        }
        (first_ticket, puzzles)
    }

    fn deliver(&mut self, ticket: usize, report: &Report) {
        self.guesses += report.guesses;
        self.without_guess += u64::from(report.guesses == 0 && !report.gave_up);
        self.groups[ticket / GROUP].1[ticket % GROUP] = (self.answer)(report);
    }

    fn reject(&mut self, ticket: usize) {
        let clash = self.groups[ticket / GROUP].0[ticket % GROUP].first_clash();
        self.deliver(ticket, &Report { clash, ..Report::default() });
    }

    fn fair_share(&self) -> usize {
        self.pool.fair_share
    }
}
