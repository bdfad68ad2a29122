//! Solving and counting a column of puzzles of any size.
//!
//! Plain 9x9 puzzles go through the lanes together. Those of candidates and of other sizes are searched one by one, and
//! for them a [`Solver`] supplies just the limits and the instruction set.

use super::any_size::search;
use super::front::Solver;
use super::outcome::{Count, Outcome};
use super::report::{Goal, Progress, Report};
use crate::puzzle::{Board, Fault, Grid, Mask, Puzzle, Puzzles, Size, Status};
use crate::util::parallel_map;

/// The result of solving a column.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Solved {
    /// For each puzzle its solution, one of several, or [`Fault::Missing`].
    pub solutions: Puzzles,
    /// What was found out about each. A faulty row is invalid.
    pub statuses: Vec<Status>,
    /// The guesses of each puzzle that is no plain 9x9 grid.
    pub guesses: Vec<u64>,
}

impl Solved {
    /// The same results as these of [`Solver::solve_all`], as columns.
    pub fn of_outcomes(outcomes: &[Outcome]) -> Solved {
        let statuses = Vec::from_iter(outcomes.iter().map(Outcome::status));
        let is_solved = |status: Status| matches!(status, Status::Unique | Status::Solved | Status::Multiple);
        let mut solved = Solved { solutions: Puzzles::default(), statuses: Vec::new(), guesses: Vec::new() };
        // Nearly always, and then one loop without a branch copies the solutions.
        if statuses.iter().fold(true, |all, &status| all & is_solved(status)) {
            let solutions = outcomes.iter().map(|outcome| *outcome.solution().unwrap_or(&Grid::EMPTY));
            return Solved { solutions: Vec::from_iter(solutions).into(), statuses, ..solved };
        }
        for outcome in outcomes {
            solved.push_outcome(outcome);
        }
        solved
    }

    fn push_outcome(&mut self, outcome: &Outcome) {
        self.statuses.push(outcome.status());
        match outcome.solution() {
            Some(&solution) => self.solutions.grids_mut().push(solution),
            None => self.solutions.push_fault(Fault::Missing),
        }
    }
}

impl Solver {
    /// Solves each puzzle on the current rayon pool. A result does not depend on the others, the threads or the CPU.
    pub fn solve_column(&self, puzzles: &Puzzles) -> Solved {
        if puzzles.is_plain() {
            return Solved::of_outcomes(&self.solve_all(puzzles.grids()));
        }
        let mut solved = Solved {
            solutions: Puzzles::with_capacity(puzzles.symbols(), puzzles.len()),
            statuses: Vec::with_capacity(puzzles.len()),
            guesses: Vec::new(),
        };
        let goal = self.solving();
        let (grids, others) = part(puzzles);
        let outcomes = self.solve_all(&grids);
        let mut outcomes = outcomes.iter();
        let searches = parallel_map(others.len(), per_task(puzzles), |index| self.search_alone(others[index], goal));
        let mut searches = searches.into_iter();
        for row in puzzles.rows() {
            if row.is_ok_and(is_grid)
                && let Some(outcome) = outcomes.next()
            {
                solved.push_outcome(outcome);
                continue;
            }
            let mut status = Status::Invalid;
            let mut solution = None;
            if let Ok(puzzle) = row
                && let Some((report, first)) = searches.next()
            {
                status = count_of(puzzle, report, goal).map_or(Status::Invalid, Count::status);
                solution = if status == Status::GaveUp { None } else { first };
                solved.guesses.push(report.guesses.min(goal.max_guesses));
            }
            solved.statuses.push(status);
            solved.solutions.push_board(solution.as_ref());
        }
        solved
    }

    /// Counts each puzzle's solutions up to `limit`, on the current rayon pool. An invalid row has no count.
    pub fn count_column(&self, puzzles: &Puzzles, limit: u64) -> Vec<Option<Count>> {
        let goal = self.counting(limit);
        let (grids, others) = part(puzzles);
        let mut counts = self.count_all(&grids, limit).into_iter();
        let count_alone = |index: usize| count_of(others[index], self.search_alone(others[index], goal).0, goal);
        let mut other_counts = parallel_map(others.len(), per_task(puzzles), count_alone).into_iter();
        let next_count = |row: Result<Puzzle, _>| match row {
            Ok(puzzle) if is_grid(puzzle) => counts.next().filter(|count| count.status() != Status::Invalid),
            Ok(_) => other_counts.next().flatten(),
            Err(_) => None,
        };
        puzzles.rows().map(next_count).collect()
    }

    /// The report of a search for a puzzle that is no plain grid, and its first solution.
    fn search_alone(&self, puzzle: Puzzle, goal: Goal) -> (Report, Option<Board>) {
        if let Some(candidates) = puzzle.candidates() {
            let Progress { report, first } = search_candidates(self, candidates, goal);
            return (report, first.map(Board::from));
        }
        let mut first = None;
        let report = search(self.level(), puzzle.size(), &|cell| puzzle.allowed(cell), goal, &mut |digits| {
            first.get_or_insert_with(|| puzzle.with_digits(digits));
            true
        });
        (report, first)
    }
}

fn is_grid(puzzle: Puzzle) -> bool {
    puzzle.digits().len() == 81 && puzzle.candidates().is_none()
}

/// The plain grids of a column, and its other sound rows.
fn part(puzzles: &Puzzles) -> (Vec<Grid>, Vec<Puzzle<'_>>) {
    let sound = puzzles.rows().flatten();
    (sound.clone().filter_map(Puzzle::grid).collect(), sound.filter(|&puzzle| !is_grid(puzzle)).collect())
}

/// How many puzzles a thread searches at a time. One large board may take as long as thousands of small ones.
fn per_task(puzzles: &Puzzles) -> usize {
    if puzzles.size().side() < 9 { 512 } else { 1 }
}

/// Searches a 9x9 puzzle of candidates with the 9x9 engines. Each subtree on which they use up their budgets goes to
/// the search for any size, which can fall back on clause learning.
pub(super) fn search_candidates(solver: &Solver, candidates: &[Mask; 81], goal: Goal) -> Progress {
    solver.setup.search_among(candidates, goal, |part, progress| {
        let Progress { report, first } = progress;
        let rest =
            Goal { limit: goal.limit - report.solutions, max_guesses: goal.max_guesses - report.guesses, ..goal };
        let more = search(solver.level(), Size::CLASSIC, &|cell| part[cell].into(), rest, &mut |digits| {
            *first = first.or(digits.try_into().ok().map(Grid));
            true
        });
        report.solutions += more.solutions;
        report.guesses += more.guesses;
    })
}

/// The count that a search of `puzzle` came to, unless its clues clash.
pub(super) fn count_of(puzzle: Puzzle, report: Report, goal: Goal) -> Option<Count> {
    if report.gave_up(goal) {
        Some(Count::GaveUp)
    } else if report.solutions >= goal.limit {
        Some(Count::AtLeast(goal.limit))
    } else if report.solutions == 0 && puzzle.violations() > 0 {
        None
    } else {
        Some(Count::Exactly(report.solutions))
    }
}
