//! One puzzle at a time: `u16` candidate masks, naked and hidden singles, minimum-remaining-values backtracking.
//!
//! ```text
//! explore(board):
//!     place naked and hidden singles
//!     if a constraint cannot be met, count a conflict against it and return
//!     if the board is full, record a solution and return
//!     choose a cell with the fewest candidates, or in a long search the constraint with the most conflicts
//!     for each way to meet it:
//!         explore(a copy of the board with that digit placed)
//! ```
//!
//! `restarts.rs` says when a search counts as long, and when it starts again.

mod board;
mod restarts;

use board::Constraint;
pub(crate) use board::FastBoard;
use restarts::Restarts;

use super::engine::Ideas;
use super::report::{Flow, Goal, Progress};
use super::step::{Reason, Step};
use crate::puzzle::{Cell, Digit, Grid, Mask, Unit};

// The levels of `Ideas` as integers, since a const generic parameter cannot be an enum.
const BITMASKS: u8 = Ideas::Bitmasks as u8;
const FEWEST_CANDIDATES: u8 = Ideas::FewestCandidates as u8;
const NAKED_SINGLES: u8 = Ideas::NakedSingles as u8;
const ALL_IDEAS: u8 = Ideas::HiddenSingles as u8;

/// Searches a puzzle whose clues do not clash.
pub(super) fn search(puzzle: &Grid, goal: Goal, observe: impl FnMut(Step)) -> Progress {
    search_at::<ALL_IDEAS>(puzzle, goal, observe)
}

pub(super) fn search_with(ideas: Ideas, puzzle: &Grid, goal: Goal, observe: impl FnMut(Step)) -> Progress {
    match ideas {
        Ideas::Bitmasks => search_at::<BITMASKS>(puzzle, goal, observe),
        Ideas::FewestCandidates => search_at::<FEWEST_CANDIDATES>(puzzle, goal, observe),
        Ideas::NakedSingles => search_at::<NAKED_SINGLES>(puzzle, goal, observe),
        Ideas::HiddenSingles => search_at::<ALL_IDEAS>(puzzle, goal, observe),
    }
}

fn search_at<const IDEAS: u8>(puzzle: &Grid, goal: Goal, observe: impl FnMut(Step)) -> Progress {
    let progress = Progress::default();
    let restarts = Restarts::new(0, goal.budgets);
    let mut search = FastSearch::<_, IDEAS> { goal, progress, observe, conflicts: [0; 324], restarts };
    while search.explore(&mut FastBoard::new(puzzle)) == Flow::Restart {}
    search.progress
}

/// Searches a subtree that another engine left unfinished, given as the `candidates` of each cell. It adds to
/// `progress`, and uses conflict-driven branching from the start.
pub(super) fn search_among(candidates: &[Mask; 81], goal: Goal, progress: &mut Progress) -> Flow {
    let mut board = FastBoard::new(&Grid::EMPTY);
    board.candidates[..81].copy_from_slice(candidates);
    let restarts = Restarts::conflict_driven_from(progress.report.guesses, goal.budgets);
    let mut search = FastSearch::<_, ALL_IDEAS> {
        goal,
        progress: std::mem::take(progress),
        observe: |_| {},
        conflicts: [0; 324],
        restarts,
    };
    let mut flow = Flow::Restart;
    while flow == Flow::Restart {
        flow = search.explore(&mut { board });
    }
    *progress = search.progress;
    flow
}

struct FastSearch<O, const IDEAS: u8> {
    goal: Goal,
    progress: Progress,
    observe: O,
    /// How often each constraint has ended a branch.
    conflicts: [u32; 324],
    restarts: Restarts,
}

impl<O: FnMut(Step), const IDEAS: u8> FastSearch<O, IDEAS> {
    /// Places the singles of `board`, and searches below it. `Restart` means that the search below it is unfinished,
    /// and has found no solution.
    fn explore(&mut self, board: &mut FastBoard) -> Flow {
        if let Err(broken) = self.place_singles(board) {
            self.conflicts[slot(broken)] = self.conflicts[slot(broken)].saturating_add(1);
            return Flow::Exhausted;
        }
        let guesses = self.progress.report.guesses;
        match self.choose(board) {
            Some(_) if IDEAS == ALL_IDEAS && self.restarts.is_due(guesses) => {
                (self.observe)(Step::Restart);
                Flow::Restart
            }
            Some(Constraint::Cell(cell)) => {
                self.try_each(board, Digit::each(board.candidates[cell.index()]).map(|digit| (cell, digit)))
            }
            Some(Constraint::Unit(unit, digit)) => {
                self.try_each(board, board.places(unit, digit).map(|cell| (cell, digit)))
            }
            None => {
                (self.observe)(Step::Solution);
                self.restarts = Restarts::new(guesses, self.goal.budgets);
                if self.progress.found(board.grid, self.goal) { Flow::Stop } else { Flow::Exhausted }
            }
        }
    }

    #[inline]
    fn place_singles(&mut self, board: &mut FastBoard) -> Result<(), Constraint> {
        while IDEAS == NAKED_SINGLES && board.place_naked_singles(&mut self.observe)? {}
        if IDEAS == ALL_IDEAS { board.propagate(&mut self.observe) } else { Ok(()) }
    }

    /// The constraint to branch on, or `None` if the board is full.
    #[inline]
    fn choose(&self, board: &FastBoard) -> Option<Constraint> {
        match IDEAS {
            BITMASKS => { board.blank }.next().map(Constraint::Cell),
            FEWEST_CANDIDATES => board.forced_cells().next().map(Constraint::Cell).or_else(|| fewest_candidates(board)),
            ALL_IDEAS if self.restarts.is_conflict_driven(self.progress.report.guesses) => self.most_conflicted(board),
            _ => fewest_candidates(board),
        }
    }

    /// Searches below each of `guesses` in turn. A restart is passed up to the caller while `board` has given no
    /// solution. After that, a restart only repeats the current guess.
    fn try_each(&mut self, board: &FastBoard, guesses: impl Iterator<Item = (Cell, Digit)>) -> Flow {
        let solutions = self.progress.report.solutions;
        for (cell, digit) in guesses {
            loop {
                match self.guess(board, cell, digit) {
                    Flow::Exhausted => break,
                    // This board has given a solution, so restarting above this guess would find it twice.
                    Flow::Restart if self.progress.report.solutions > solutions => {}
                    flow => return flow,
                }
            }
        }
        Flow::Exhausted
    }

    fn guess(&mut self, board: &FastBoard, cell: Cell, digit: Digit) -> Flow {
        if !self.progress.report.may_guess(self.goal) {
            return Flow::Stop;
        }
        let mut trial = *board;
        trial.place(cell, digit, Reason::Guess, &mut self.observe);
        let flow = self.explore(&mut trial);
        if flow != Flow::Stop {
            (self.observe)(Step::Backtrack);
        }
        flow
    }

    /// The unmet constraint with the highest ratio of conflicts to ways of meeting it.
    fn most_conflicted(&self, board: &FastBoard) -> Option<Constraint> {
        let mut worst = (0, None);
        let mut weigh = |constraint: Constraint, ways: usize| {
            let weight = ((u64::from(self.conflicts[slot(constraint)]) + 1) << 16) / ways as u64;
            if weight >= worst.0 {
                worst = (weight, Some(constraint));
            }
        };
        for cell in board.blank {
            weigh(Constraint::Cell(cell), board.candidates[cell.index()].count_ones() as usize);
        }
        for unit in Unit::all() {
            for digit in Digit::each(board.missing[unit.index()]) {
                if self.conflicts[slot(Constraint::Unit(unit, digit))] > 0 {
                    weigh(Constraint::Unit(unit, digit), board.places(unit, digit).len());
                }
            }
        }
        worst.1
    }
}

/// The blank cell with the fewest candidates. Among cells with two, it takes the one with the most blank peers, since a
/// guess there settles the most.
fn fewest_candidates(board: &FastBoard) -> Option<Constraint> {
    let best_pair = board.pairs().max_by_key(|&cell| board.blank_peers(cell));
    best_pair.or_else(|| board.tightest_cell()).map(Constraint::Cell)
}

/// The index of a constraint in the table of conflicts.
fn slot(constraint: Constraint) -> usize {
    match constraint {
        Constraint::Cell(cell) => cell.index(),
        Constraint::Unit(unit, digit) => 81 + unit.index() * 9 + usize::from(digit.get() - 1),
    }
}
