//! How threads draw puzzles from one slice, and put each answer in its place.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

use super::engine::Effort;
use super::report::{Answer, Goal, Progress, Report};
use crate::bulk::lock;
use crate::grid::Grid;

/// A puzzle whose search has ended.
#[derive(Clone, Copy)]
pub(crate) struct Finished {
    pub ticket: usize,
    pub report: Report,
}

/// An engine's source of puzzles. Each has a ticket, and its report may come back in any order.
pub(crate) trait Queue {
    /// Returns the ticket of the next puzzle, and up to `most` puzzles from that one on. An empty slice means that none
    /// are left.
    fn take(&mut self, most: usize) -> (usize, &[Grid]);
    /// Takes many puzzles at once, since a call through `dyn` for each is a real part of an easy puzzle's time.
    /// `solutions` has the first solution of each, or is empty.
    fn deliver(&mut self, finished: &[Finished], solutions: &[Grid]);
    /// Hands back a puzzle that the engine cannot answer: its clues clash, or it has used up its budget.
    fn leave_unfinished(&mut self, ticket: usize);
    /// Adds `more_solutions` to the running total, and says whether that has reached the limit. It is always false
    /// unless the puzzles are the parts of one count.
    fn has_enough(&mut self, more_solutions: usize) -> bool;
    /// How many puzzles to work on at once, so that a short slice leaves some for the other threads.
    fn fair_share(&self) -> usize;
}

/// The puzzles that no thread has taken yet, and the slots for their answers.
pub(super) struct SharedSlice<'a, T> {
    rest: Mutex<(&'a [Grid], &'a mut [T])>,
    fair_share: usize,
    /// If the puzzles are the parts of one count, the solutions that all threads have found so far.
    total: Option<AtomicU64>,
}

impl<'a, T> SharedSlice<'a, T> {
    pub fn new(puzzles: &'a [Grid], answers: &'a mut [T], fair_share: usize) -> SharedSlice<'a, T> {
        SharedSlice { rest: Mutex::new((puzzles, answers)), fair_share, total: None }
    }

    /// Keeps a running total of solutions, for puzzles that are the parts of one count.
    pub fn with_running_total(self) -> SharedSlice<'a, T> {
        SharedSlice { total: Some(AtomicU64::new(0)), ..self }
    }

    pub fn running_total(self) -> u64 {
        self.total.map_or(0, AtomicU64::into_inner)
    }

    pub fn is_empty(&self) -> bool {
        lock(&self.rest).0.is_empty()
    }

    fn take(&self, most: usize) -> (&'a [Grid], &'a mut [T]) {
        let mut rest = lock(&self.rest);
        let (puzzles, answers) = std::mem::take(&mut *rest);
        let count = most.min(self.fair_share).min(puzzles.len());
        let (puzzles, later_puzzles) = puzzles.split_at(count);
        let (answers, later_answers) = answers.split_at_mut(count);
        *rest = (later_puzzles, later_answers);
        (puzzles, answers)
    }
}

/// The most puzzles taken at once. A ticket is `GROUP * group + position`.
pub(super) const GROUP: usize = 512;

/// One thread's access to a shared slice.
pub(super) struct Worker<'a, 'p, T> {
    shared: &'p SharedSlice<'a, T>,
    goal: Goal,
    /// The tickets of the puzzles that the engine has handed back unfinished.
    unfinished: Vec<usize>,
    groups: Vec<(&'a [Grid], &'a mut [T])>,
    pub effort: Effort,
}

impl<'a, 'p, T: Answer> Worker<'a, 'p, T> {
    pub fn new(shared: &'p SharedSlice<'a, T>, goal: Goal) -> Self {
        Worker { shared, goal, unfinished: Vec::new(), groups: Vec::new(), effort: Effort::default() }
    }

    /// Answers puzzles one at a time, until none is left.
    pub fn answer_each(&mut self, answer: impl Fn(&Grid, &mut Progress) -> T) {
        while let (first_ticket, puzzles @ [_, ..]) = self.take(usize::MAX) {
            (first_ticket..first_ticket + puzzles.len()).for_each(|ticket| self.answer(ticket, &answer));
        }
    }

    /// Answers the puzzles that the engine has handed back unfinished, one at a time.
    pub fn answer_unfinished(&mut self, answer: impl Fn(&Grid, &mut Progress) -> T) {
        while let Some(ticket) = self.unfinished.pop().filter(|_| !self.has_enough(0)) {
            self.answer(ticket, &answer);
        }
    }

    fn answer(&mut self, ticket: usize, answer: &impl Fn(&Grid, &mut Progress) -> T) {
        let (puzzles, answers) = &mut self.groups[ticket / GROUP];
        let mut progress = Progress::default();
        answers[ticket % GROUP] = answer(&puzzles[ticket % GROUP], &mut progress);
        self.count(progress.report);
    }

    fn count(&mut self, report: Report) {
        self.effort.guesses = self.effort.guesses.saturating_add(report.guesses.min(self.goal.max_guesses));
        self.effort.without_guess += u64::from(report.guesses == 0);
    }
}

impl<T: Answer> Queue for Worker<'_, '_, T> {
    fn take(&mut self, most: usize) -> (usize, &[Grid]) {
        let (puzzles, answers) = self.shared.take(most.min(GROUP));
        let first_ticket = self.groups.len() * GROUP;
        if !puzzles.is_empty() {
            self.groups.push((puzzles, answers));
        }
        (first_ticket, puzzles)
    }

    fn deliver(&mut self, finished: &[Finished], solutions: &[Grid]) {
        for (index, &Finished { ticket, report }) in finished.iter().enumerate() {
            self.count(report);
            if !report.gave_up(self.goal) {
                let answer = &mut self.groups[ticket / GROUP].1[ticket % GROUP];
                answer.settle(report.solutions, solutions.get(index), self.goal);
            }
        }
    }

    fn leave_unfinished(&mut self, ticket: usize) {
        self.unfinished.push(ticket);
    }

    fn has_enough(&mut self, more_solutions: usize) -> bool {
        let more = more_solutions as u64;
        self.shared
            .total
            .as_ref()
            .is_some_and(|total| total.fetch_add(more, Ordering::Relaxed) + more >= self.goal.limit)
    }

    fn fair_share(&self) -> usize {
        self.shared.fair_share
    }
}
