//! Depth-first search with naked and hidden singles, guessing in the cell with the fewest candidates.

use std::cell::Cell;
use std::ops::Range;

use super::learning::Learner;
use super::shape::{MOST_UNITS, Units};
use super::{Board, Digits};
use crate::solver::{Flow, Goal, Report};

/// Each solution that clause learning finds costs it a clause for good. Where there are more, the masks list them.
const MOST_LEARNT_SOLUTIONS: u64 = 64;

/// A cell that is not filled yet.
#[derive(Clone, Copy)]
pub(super) struct Blank {
    pub candidates: Digits,
    pub cell: u16,
    pub units: Units,
}

/// One point of the search.
#[derive(Clone)]
struct Node {
    /// The digits that each unit has.
    used: [Digits; MOST_UNITS],
    /// Where its blanks lie on the stack.
    blanks: Range<usize>,
}

enum Verdict {
    Dead,
    Solved,
    /// No single is left. This is the position on the stack of the blank to guess in.
    Stalled(usize),
}

struct Search<'a> {
    goal: Goal,
    report: Report,
    /// The number of guesses at which the budget runs out, unless a solution renews it.
    gives_up_at: u64,
    /// The blanks of each node from the root down.
    stack: Vec<Blank>,
    /// Right for the cells that the deepest node has filled.
    board: Board,
    /// A solution that is known to lie below, and that guesses follow until they reach it.
    guide: Option<Box<[Digits]>>,
    visit: &'a mut dyn FnMut(&Board) -> bool,
}

/// Shows each solution to `visit`, until that returns false or the `goal` is met or given up.
pub(crate) fn search(puzzle: &Board, goal: Goal, visit: &mut dyn FnMut(&Board) -> bool) -> Report {
    thread_local!(static SPARE_STACK: Cell<Vec<Blank>> = const { Cell::new(Vec::new()) });
    let mut stack = SPARE_STACK.take();
    stack.clear();
    let mut used = [0; MOST_UNITS];
    let mut repeats = 0;
    for (cell, (&candidates, &units)) in (0..).zip(puzzle.candidates.iter().zip(puzzle.size().units_of_cells())) {
        if candidates.is_power_of_two() {
            repeats |= around(&used, units) & candidates;
            add(&mut used, units, candidates);
        } else {
            stack.push(Blank { candidates, cell, units });
        }
    }
    let mut root = Node { used, blanks: 0..stack.len() };
    let gives_up_at = goal.budgets.masks;
    let mut search =
        Search { goal, report: Report::default(), gives_up_at, stack, board: puzzle.clone(), guide: None, visit };
    if repeats == 0 && search.explore(&mut root) == Flow::Restart {
        search.hand_over(&mut root);
    }
    SPARE_STACK.set(search.stack);
    search.report
}

/// The digits that any of a cell's units has in `table`.
#[inline(always)]
fn around(table: &[Digits; MOST_UNITS], units: Units) -> Digits {
    units.iter().fold(0, |digits, &unit| digits | table[usize::from(unit)])
}

#[inline(always)]
fn add(table: &mut [Digits; MOST_UNITS], units: Units, digits: Digits) {
    units.iter().for_each(|&unit| table[usize::from(unit)] |= digits);
}

impl Search<'_> {
    /// Searches below `node`, whose blanks are the top of the stack. It ends in `Restart` only if it found no solution.
    fn explore(&mut self, node: &mut Node) -> Flow {
        let position = match self.place_singles(node) {
            Verdict::Dead => return Flow::Exhausted,
            Verdict::Solved => return self.record(),
            Verdict::Stalled(position) => position,
        };
        let solutions_before = self.report.solutions;
        let Blank { candidates: mut untried, cell, .. } = self.stack[position];
        while untried != 0 {
            let is_barren = self.report.solutions == solutions_before;
            if self.report.guesses >= self.gives_up_at && is_barren && self.guide.is_none() {
                return Flow::Restart;
            }
            if !self.report.may_guess(self.goal) {
                return Flow::Stop;
            }
            let digit = self.guide.as_ref().map_or(1 << untried.trailing_zeros(), |guide| guide[usize::from(cell)]);
            untried &= !digit;
            let mut child = self.child(node, position, digit);
            let flow = match self.explore(&mut child) {
                // Starting again any higher would find a solution twice.
                Flow::Restart if !is_barren => self.hand_over(&mut child),
                flow => flow,
            };
            if flow != Flow::Exhausted {
                return flow;
            }
        }
        Flow::Exhausted
    }

    /// A copy of `node` in which the blank at `position` has only `digit` left.
    fn child(&mut self, node: &Node, position: usize, digit: Digits) -> Node {
        self.stack.truncate(node.blanks.end);
        self.stack.extend_from_within(node.blanks.clone());
        let blanks = node.blanks.end..self.stack.len();
        self.stack[position + node.blanks.len()].candidates = digit;
        // In first place, its digit is known to all the others in the same pass.
        self.stack.swap(blanks.start, position + node.blanks.len());
        Node { used: node.used, blanks }
    }

    /// Fills singles until none is left, and drops the filled cells from the node's blanks.
    fn place_singles(&mut self, node: &mut Node) -> Verdict {
        loop {
            let before = node.blanks.len();
            if !self.place_naked_singles(node) {
                return Verdict::Dead;
            }
            if node.blanks.is_empty() {
                return Verdict::Solved;
            }
            // While naked singles abound, they are the cheaper way on.
            if 8 * (before - node.blanks.len()) > before {
                continue;
            }
            match self.mark_hidden_singles(node) {
                None => return Verdict::Dead,
                Some(has_singles) if has_singles || node.blanks.len() < before => {}
                Some(_) => {
                    let tightest = node.blanks.clone().min_by_key(|&at| self.stack[at].candidates.count_ones());
                    return tightest.map_or(Verdict::Solved, Verdict::Stalled);
                }
            }
        }
    }

    /// One pass over the blanks. Says whether each still has a candidate.
    fn place_naked_singles(&mut self, node: &mut Node) -> bool {
        let blanks = &mut self.stack[node.blanks.clone()];
        let mut kept = 0;
        for index in 0..blanks.len() {
            let blank = blanks[index];
            let candidates = blank.candidates & !around(&node.used, blank.units);
            if candidates & candidates.wrapping_sub(1) != 0 {
                blanks[kept] = Blank { candidates, ..blank };
                kept += 1;
            } else if candidates == 0 {
                return false;
            } else {
                add(&mut node.used, blank.units, candidates);
                self.board.candidates[usize::from(blank.cell)] = candidates;
            }
        }
        node.blanks.end = node.blanks.start + kept;
        true
    }

    /// Turns each hidden single into a naked one, and says whether there was any. `None` is a dead end.
    fn mark_hidden_singles(&mut self, node: &Node) -> Option<bool> {
        let size = self.board.size();
        let blanks = &mut self.stack[node.blanks.clone()];
        let mut once = node.used;
        let mut twice = node.used;
        for blank in &*blanks {
            for unit in blank.units.map(usize::from) {
                twice[unit] |= once[unit] & blank.candidates;
                once[unit] |= blank.candidates;
            }
        }
        let units = 3 * size.side();
        if once[..units].iter().fold(!0, |common, digits| common & digits) != size.all_digits() {
            return None;
        }
        let mut lone = once;
        lone[..units].iter_mut().zip(&twice).for_each(|(digits, twice)| *digits &= !twice);
        let has_singles = lone[..units].iter().fold(0, |any, digits| any | digits) != 0;
        let mut has_two_in_a_cell = false;
        for blank in blanks.iter_mut().take_while(|_| has_singles) {
            let single = blank.candidates & around(&lone, blank.units);
            has_two_in_a_cell |= single & single.wrapping_sub(1) != 0;
            blank.candidates = if single == 0 { blank.candidates } else { single };
        }
        (!has_two_in_a_cell).then_some(has_singles)
    }

    fn record(&mut self) -> Flow {
        let is_wanted = (self.visit)(&self.board);
        self.guide = None;
        self.report.solutions += 1;
        self.gives_up_at = self.report.guesses + self.goal.budgets.masks;
        if self.report.solutions >= self.goal.limit || !is_wanted { Flow::Stop } else { Flow::Exhausted }
    }

    /// Gives clause learning a stalled node, below which the masks have used up their budget and found nothing.
    fn hand_over(&mut self, node: &mut Node) -> Flow {
        let wanted = self.goal.limit - self.report.solutions;
        let mut learner = Learner::new(&self.stack[node.blanks.clone()]);
        let mut solutions = Vec::new();
        while (solutions.len() as u64) < wanted {
            let mut solution = self.board.candidates.clone();
            if !learner.next_solution(self.goal, &mut self.report, &mut solution) {
                break;
            }
            if solutions.len() as u64 == MOST_LEARNT_SOLUTIONS {
                self.guide = Some(solution);
                return self.explore(node);
            }
            solutions.push(solution);
        }
        for solution in solutions {
            self.board.candidates = solution;
            if self.record() == Flow::Stop {
                return Flow::Stop;
            }
        }
        self.gives_up_at = self.report.guesses + self.goal.budgets.masks;
        if self.report.gave_up(self.goal) { Flow::Stop } else { Flow::Exhausted }
    }
}
