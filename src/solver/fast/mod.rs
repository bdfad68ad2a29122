//! One puzzle at a time: `u16` candidate masks, naked and hidden singles, minimum-remaining-values backtracking.

mod board;

pub(crate) use board::Board;
use board::Constraint;

use super::patience::{Flow, Patience};
use super::report::{Goal, Progress};
use super::step::{Reason, Step};
use crate::grid::{Cell, Digit, Grid, Mask, Unit};

/// Searches a puzzle whose clues do not clash.
pub(super) fn search(puzzle: &Grid, goal: Goal, observe: impl FnMut(Step)) -> Progress {
    let mut search =
        Search { goal, progress: Progress::default(), observe, conflicts: [0; 324], patience: Patience::new(0) };
    while search.explore(&mut Board::new(puzzle)) == Flow::Restart {}
    search.progress
}

/// Goes on with another engine's search, among the `candidates` that it has left to each cell.
pub(super) fn search_among(candidates: &[Mask; 81], goal: Goal, progress: &mut Progress) -> Flow {
    let mut board = Board::new(&Grid::EMPTY);
    board.candidates[..81].copy_from_slice(candidates);
    let patience = Patience::lost(progress.report.guesses);
    let mut search =
        Search { goal, progress: std::mem::take(progress), observe: |_| {}, conflicts: [0; 324], patience };
    let mut flow = Flow::Restart;
    while flow == Flow::Restart {
        flow = search.explore(&mut { board });
    }
    *progress = search.progress;
    flow
}

struct Search<O> {
    goal: Goal,
    progress: Progress,
    observe: O,
    /// How often each constraint has ended a branch.
    conflicts: [u32; 324],
    patience: Patience,
}

impl<O: FnMut(Step)> Search<O> {
    /// Searches below `board`.
    fn explore(&mut self, board: &mut Board) -> Flow {
        if let Err(broken) = board.propagate(&mut self.observe) {
            self.conflicts[slot(broken)] = self.conflicts[slot(broken)].saturating_add(1);
            return Flow::Exhausted;
        }
        let guesses = self.progress.report.guesses;
        match if self.patience.steers(guesses) { self.most_troubled(board) } else { fewest_candidates(board) } {
            Some(_) if self.patience.restarts(guesses) => Flow::Restart,
            Some(Constraint::Cell(cell)) => {
                self.try_each(board, Digit::each(board.candidates[cell.index()]).map(|digit| (cell, digit)))
            }
            Some(Constraint::Unit(unit, digit)) => {
                self.try_each(board, board.places(unit, digit).map(|cell| (cell, digit)))
            }
            None => {
                (self.observe)(Step::Solution);
                self.patience = Patience::new(guesses);
                if self.progress.found(board.grid, self.goal) { Flow::Stop } else { Flow::Exhausted }
            }
        }
    }

    fn try_each(&mut self, board: &Board, guesses: impl Iterator<Item = (Cell, Digit)>) -> Flow {
        let solutions = self.progress.report.solutions;
        for (cell, digit) in guesses {
            loop {
                match self.guess(board, cell, digit) {
                    Flow::Exhausted => break,
                    // Starting again any higher would find a solution twice.
                    Flow::Restart if self.progress.report.solutions > solutions => {}
                    flow => return flow,
                }
            }
        }
        Flow::Exhausted
    }

    fn guess(&mut self, board: &Board, cell: Cell, digit: Digit) -> Flow {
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

    /// The open constraint with the most conflicts for each way to meet it.
    fn most_troubled(&self, board: &Board) -> Option<Constraint> {
        let cells = board.open.map(|cell| (Constraint::Cell(cell), board.candidates[cell.index()].count_ones()));
        let digits = Unit::all()
            .flat_map(|unit| Digit::each(board.missing[unit.index()]).map(move |digit| (unit, digit)))
            .filter(|&(unit, digit)| self.conflicts[slot(Constraint::Unit(unit, digit))] > 0)
            .map(|(unit, digit)| (Constraint::Unit(unit, digit), board.places(unit, digit).0.count_ones()));
        let trouble = |&(constraint, ways): &(Constraint, u32)| {
            ((u64::from(self.conflicts[slot(constraint)]) + 1) << 16) / u64::from(ways)
        };
        cells.chain(digits).max_by_key(trouble).map(|(constraint, _)| constraint)
    }
}

/// The open cell with the fewest candidates. Among pairs, the one with the most open peers settles the most.
fn fewest_candidates(board: &Board) -> Option<Constraint> {
    let best_pair = board.pairs().max_by_key(|&cell| board.open_peers(cell));
    best_pair.or_else(|| board.tightest_cell()).map(Constraint::Cell)
}

fn slot(constraint: Constraint) -> usize {
    match constraint {
        Constraint::Cell(cell) => cell.index(),
        Constraint::Unit(unit, digit) => 81 + unit.index() * 9 + usize::from(digit.get() - 1),
    }
}
