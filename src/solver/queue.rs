//! How threads draw puzzles from one slice, and put each answer in its place.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

use super::engine::Effort;
use super::outcome::{Count, Outcome};
use super::report::{Answered, Goal, Progress, Report, Slots};
use crate::puzzle::{Clash, Grid};
use crate::util::lock;

/// Some puzzles, and the slots for their answers.
struct PuzzleGroup<'a> {
    puzzles: &'a [Grid],
    slots: Slots<'a>,
}

impl<'a> PuzzleGroup<'a> {
    /// Takes the first `count` puzzles out.
    fn split_off(&mut self, count: usize) -> Option<PuzzleGroup<'a>> {
        let slots = match &mut self.slots {
            Slots::Outcomes(outcomes) => Slots::Outcomes(outcomes.split_off_mut(..count)?),
            Slots::Counts(counts) => Slots::Counts(counts.split_off_mut(..count)?),
        };
        Some(PuzzleGroup { puzzles: self.puzzles.split_off(..count)?, slots })
    }
}

/// The puzzles that no thread has taken yet.
pub(super) struct SharedSlice<'a> {
    rest: Mutex<PuzzleGroup<'a>>,
    /// How many puzzles a thread works on at once, so that a short slice leaves some for the others.
    fair_share: usize,
    /// If the puzzles are the parts of one count, the solutions that all threads have found so far.
    total: Option<AtomicU64>,
}

impl<'a> SharedSlice<'a> {
    pub fn new(puzzles: &'a [Grid], slots: Slots<'a>, fair_share: usize) -> SharedSlice<'a> {
        SharedSlice { rest: Mutex::new(PuzzleGroup { puzzles, slots }), fair_share, total: None }
    }

    /// Keeps a running total of solutions, for puzzles that are the parts of one count.
    pub fn with_running_total(self) -> SharedSlice<'a> {
        SharedSlice { total: Some(AtomicU64::new(0)), ..self }
    }

    pub fn running_total(self) -> u64 {
        self.total.map_or(0, AtomicU64::into_inner)
    }

    pub fn is_empty(&self) -> bool {
        lock(&self.rest).puzzles.is_empty()
    }
}

/// The most puzzles taken at once. A ticket is `GROUP * group + position`.
pub(super) const GROUP: usize = 512;

/// A search of one puzzle, which adds to the progress that it is given.
pub(super) type SearchOne<'s> = &'s dyn Fn(&Grid, &mut Progress) -> Result<(), Clash>;

/// One thread's access to a shared slice. Each puzzle has a ticket, and may be answered in any order.
pub(super) struct Queue<'a, 'p> {
    shared: &'p SharedSlice<'a>,
    goal: Goal,
    /// The tickets of the puzzles that the engine has handed back unfinished, and the guesses that each has had.
    unfinished: Vec<(usize, u64)>,
    groups: Vec<PuzzleGroup<'a>>,
    pub effort: Effort,
}

impl<'a, 'p> Queue<'a, 'p> {
    pub fn new(shared: &'p SharedSlice<'a>, goal: Goal) -> Self {
        Queue { shared, goal, unfinished: Vec::new(), groups: Vec::new(), effort: Effort::default() }
    }

    pub fn fair_share(&self) -> usize {
        self.shared.fair_share
    }

    /// The ticket of the next puzzle, and up to `most` puzzles from that one on, unless none is left.
    pub fn take(&mut self, most: usize) -> Option<(usize, &'a [Grid])> {
        let mut rest = lock(&self.shared.rest);
        let count = most.min(GROUP).min(self.shared.fair_share).min(rest.puzzles.len());
        let group = rest.split_off(count).filter(|_| count > 0)?;
        let taken = (self.groups.len() * GROUP, group.puzzles);
        self.groups.push(group);
        Some(taken)
    }

    /// Answers a puzzle whose search has ended without a solution, or is a count.
    #[inline(always)]
    pub fn deliver(&mut self, ticket: usize, report: Report) {
        self.count(report);
        match &mut self.groups[ticket / GROUP].slots {
            Slots::Outcomes(outcomes) => outcomes[ticket % GROUP] = Outcome::Unsolvable,
            Slots::Counts(counts) => counts[ticket % GROUP] = Count::of_search(report.solutions, None, self.goal),
        }
    }

    /// The outcomes of the puzzles that were taken together with `ticket`, from its own on. An engine writes solutions
    /// straight into them, since even one copy is a real part of an easy puzzle's time.
    #[inline(always)]
    pub fn outcomes_from(&mut self, ticket: usize) -> &mut [Outcome] {
        match &mut self.groups[ticket / GROUP].slots {
            Slots::Outcomes(outcomes) => &mut outcomes[ticket % GROUP..],
            Slots::Counts(_) => &mut [],
        }
    }

    /// Adds a puzzle's guesses to the effort.
    #[inline(always)]
    pub fn count(&mut self, report: Report) {
        self.effort.guesses = self.effort.guesses.saturating_add(report.guesses.min(self.goal.max_guesses));
        self.effort.without_guess += u64::from(report.guesses == 0);
    }

    /// Hands back a puzzle that the engine cannot answer: its clues clash, or it has used up its budget in so many
    /// `guesses`.
    pub fn leave_unfinished(&mut self, ticket: usize, guesses: u64) {
        self.unfinished.push((ticket, guesses));
    }

    /// Adds `more_solutions` to the running total, and says whether that has reached the limit. It is always false
    /// unless the puzzles are the parts of one count.
    pub fn has_enough(&self, more_solutions: usize) -> bool {
        let Some(total) = &self.shared.total else { return false };
        let more = more_solutions as u64;
        total.fetch_add(more, Ordering::Relaxed) + more >= self.goal.limit
    }

    /// Answers puzzles one at a time, until none is left.
    pub fn answer_each(&mut self, search: SearchOne) {
        while let Some((first_ticket, puzzles)) = self.take(usize::MAX) {
            for ticket in first_ticket..first_ticket + puzzles.len() {
                self.answer(ticket, 0, search);
            }
        }
    }

    /// Answers the puzzles that the engine has handed back unfinished, one at a time.
    pub fn answer_unfinished(&mut self, search: SearchOne) {
        while let Some((ticket, guesses)) = self.unfinished.pop()
            && !self.has_enough(0)
        {
            self.answer(ticket, guesses, search);
        }
    }

    fn answer(&mut self, ticket: usize, guesses: u64, search: SearchOne) {
        let PuzzleGroup { puzzles, slots } = &mut self.groups[ticket / GROUP];
        let mut progress = Progress { report: Report { solutions: 0, guesses }, first: None };
        let searched = search(&puzzles[ticket % GROUP], &mut progress);
        match slots {
            Slots::Outcomes(outcomes) => outcomes[ticket % GROUP] = progress.answer_unless(searched, self.goal),
            Slots::Counts(counts) => counts[ticket % GROUP] = progress.answer_unless(searched, self.goal),
        }
        self.count(progress.report);
    }
}
