//! Which single clue makes a grid unique.
//!
//! A clue does so if exactly one solution of the grid has it. So any two solutions rule out, at once, every clue on
//! which they agree, and most clues never need a search of their own:
//!
//! 1. Place the grid's singles, and drop the clues that clash with them.
//! 2. List some solutions. If those are all, count how many have each clue, and stop.
//! 3. Take a clue that is still in doubt, and list two solutions that have it. Repeat while that rules out enough.
//! 4. Count the solutions for each clue that is left, all together in the lanes.

use crate::puzzle::{Cell, Digit, Grid, Mask};
use crate::solver::{Count, FastBoard, Solver};

/// A set of digits for each cell.
pub(super) type Candidates = [Mask; 81];
pub(super) const NO_CANDIDATES: Candidates = [0; 81];

/// Fewer clues in doubt than this are the hard ones, which solutions seldom rule out. They go straight to step 4.
const FEW_DOUBTS: usize = 100;
/// Step 2 lists one solution for this many clues in doubt.
const DOUBTS_PER_SOLUTION: usize = 4;
/// A listing in step 3 takes as long as this many counts in step 4.
const COST_OF_LISTING: usize = 8;
/// Step 3 ends once it has lost this many counts' worth of time since it last paid.
const LOSS_BUDGET: usize = 40;

/// The search for the last clue of one grid.
pub(super) struct Trial {
    base: Grid,
    /// The clues that are still to be judged.
    in_doubt: Candidates,
    /// Clues that are known to leave several solutions.
    pub ambiguous: Candidates,
    /// Those of the wanted clues that leave one.
    unique: Candidates,
}

/// Judges all the clues in doubt, on the calling thread.
pub(super) fn try_last_clues(trials: &mut [Trial]) {
    let solver = Solver::new().confined();
    let mut grids = Vec::new();
    let mut owners = Vec::new();
    for (owner, trial) in trials.iter_mut().enumerate() {
        if trial.doubts() >= FEW_DOUBTS {
            trial.drop_clashes_with_singles();
            trial.list_first_solutions(&solver);
            trial.list_pairs_of_solutions(&solver);
        }
        for cell in Cell::all() {
            for digit in Digit::each(trial.in_doubt[cell.index()]) {
                grids.push(trial.base.with(cell, digit));
                owners.push((owner, cell, digit));
            }
        }
    }
    for ((owner, cell, digit), count) in owners.into_iter().zip(solver.count_all(&grids, 2)) {
        match count {
            Count::Exactly(1) => trials[owner].unique[cell.index()] |= digit.mask(),
            Count::AtLeast(_) => trials[owner].ambiguous[cell.index()] |= digit.mask(),
            _ => {}
        }
    }
}

impl Trial {
    pub fn new(base: Grid, wanted: Candidates) -> Trial {
        Trial { base, in_doubt: wanted, ambiguous: NO_CANDIDATES, unique: NO_CANDIDATES }
    }

    /// The base with each of the clues that make it unique.
    pub fn unique_puzzles(&self) -> Vec<Grid> {
        let with_clues =
            |cell: Cell| Digit::each(self.unique[cell.index()]).map(move |digit| self.base.with(cell, digit));
        Cell::all().flat_map(with_clues).collect()
    }

    fn doubts(&self) -> usize {
        self.in_doubt.iter().map(|digits| digits.count_ones() as usize).sum()
    }

    /// Step 1.
    fn drop_clashes_with_singles(&mut self) {
        let mut board = FastBoard::new(&self.base);
        if board.propagate(&mut |_| {}).is_err() {
            self.in_doubt = NO_CANDIDATES;
        }
        for cell in Cell::all() {
            let possible = board.grid.get(cell).map_or(board.candidates[cell.index()], Digit::mask);
            self.in_doubt[cell.index()] &= possible;
        }
    }

    /// Step 2.
    fn list_first_solutions(&mut self, solver: &Solver) {
        let most = self.doubts() / DOUBTS_PER_SOLUTION;
        let solutions = solver.list(&self.base, most);
        let seen = self.rule_out(&solutions);
        if solutions.len() < most {
            self.unique = std::array::from_fn(|cell| self.in_doubt[cell] & seen[cell]);
            self.in_doubt = NO_CANDIDATES;
        }
    }

    /// Step 3.
    fn list_pairs_of_solutions(&mut self, solver: &Solver) {
        let mut doubts = self.doubts();
        let mut loss = 0;
        for cell in Cell::all() {
            while self.in_doubt[cell.index()] != 0 && loss < LOSS_BUDGET {
                let digit = Digit::lowest(self.in_doubt[cell.index()]);
                let solutions = solver.list(&self.base.with(cell, digit), 2);
                self.rule_out(&solutions);
                self.in_doubt[cell.index()] &= !digit.mask();
                if solutions.len() == 1 {
                    self.unique[cell.index()] |= digit.mask();
                }
                let judged = doubts - self.doubts();
                doubts -= judged;
                loss = (loss + COST_OF_LISTING).saturating_sub(judged);
            }
        }
    }

    /// Rules out the clues that two of some distinct `solutions` have. Returns those that any has.
    fn rule_out(&mut self, solutions: &[Grid]) -> Candidates {
        let mut seen = NO_CANDIDATES;
        for solution in solutions {
            for ((seen, ambiguous), digit) in seen.iter_mut().zip(&mut self.ambiguous).zip(solution.0) {
                let digit = 1 << (digit % 16) >> 1;
                *ambiguous |= *seen & digit;
                *seen |= digit;
            }
        }
        self.in_doubt.iter_mut().zip(self.ambiguous).for_each(|(in_doubt, ambiguous)| *in_doubt &= !ambiguous);
        seen
    }
}
