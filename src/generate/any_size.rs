//! Seeded puzzles of other sizes.
//!
//! A seed must give the same puzzles in every release, so nothing here may depend on the search's heuristics. This
//! module asks the search only whether a solution exists. It also fills singles, whose end result does not depend on
//! the order in which they are filled.

use std::ops::{Range, RangeInclusive};

use super::generator::Generator;
use super::options::Difficulty;
use super::request::Unmet;
use super::series::Order;
use super::spare::are_spare;
use crate::puzzle::{Puzzles, Size, Symbols, Table, allowed_by, ones};
use crate::solver::Solver;
use crate::solver::any_size::{Blanks, SizedNode, SizedVerdict};
use crate::util::{Random, parallel_map};

/// Makes the series of an order for another size than 9x9.
pub(super) struct BoardMaker {
    generator: Generator,
    symbols: Symbols,
    clues: Option<RangeInclusive<usize>>,
    tries: u64,
}

impl BoardMaker {
    pub fn new(generator: Generator, order: &Order) -> Result<BoardMaker, Unmet> {
        let Order { symbols, clues, tries, .. } = order.clone();
        let size = symbols.size();
        let is_possible = |clues: &RangeInclusive<usize>| {
            !clues.is_empty() && *clues.start() >= size.side() && *clues.end() < size.cells()
        };
        let refusal = match (generator.difficulty, size.side()) {
            (Difficulty::Extreme, _) => "extreme puzzles are made only at 9x9",
            (Difficulty::Hard, 4) => "singles solve every 4x4 puzzle",
            (Difficulty::Hard, 25) => "hard puzzles are not made at 25x25",
            _ if !clues.as_ref().is_none_or(is_possible) => {
                "the clues must be from the side to one less than the cells"
            }
            _ => return Ok(BoardMaker { generator, symbols, clues, tries }),
        };
        Err(Unmet::Impossible(refusal))
    }

    /// The puzzles with the given numbers and their solutions, made on the current rayon pool.
    pub fn make(&self, solver: &Solver, numbers: Range<u64>) -> Result<Table, Unmet> {
        let mut puzzles = Puzzles::new(self.symbols);
        let mut solutions = Puzzles::new(self.symbols);
        let numbers: Vec<u64> = numbers.collect();
        for made in parallel_map(numbers.len(), 1, |index| self.puzzle(solver, numbers[index])) {
            let (puzzle, solution) = made?;
            puzzles.push_digits(&puzzle);
            solutions.push_digits(&solution);
        }
        Ok(Table::of_pairs(puzzles, solutions))
    }

    fn puzzle(&self, solver: &Solver, number: u64) -> Result<(Vec<u8>, Vec<u8>), Unmet> {
        let size = self.symbols.size();
        let clue_bounds = self.clues.as_ref().map_or(0, |clues| clues.start() << 10 | clues.end());
        let random = &mut Random::new(self.generator.series((size.side() as u64) << 40 | clue_bounds as u64), number);
        for _ in 0..self.tries {
            let solution = random_solution(size, random);
            let puzzle = self.dig(solver, &solution, random).ok_or(Unmet::Impossible("a search was given up"))?;
            if self.fits(&puzzle) {
                return Ok((puzzle, solution));
            }
        }
        Err(Unmet::Rare { tries: self.tries, found: number })
    }

    /// Makes a puzzle from `solution` by trying to remove each orbit of clues once, in a random order. An orbit is a
    /// set of cells that the symmetry maps onto each other. The result is `None` if a search gives up.
    fn dig(&self, solver: &Solver, solution: &[u8], random: &mut Random) -> Option<Vec<u8>> {
        let size = self.symbols.size();
        let fewest = self.clues.as_ref().map_or(0, |clues| clues.start() + random.below(clues.clone().count()));
        let mut removals_left = size.cells() - fewest;
        let mut orbits = self.generator.symmetry.orbits(size.side());
        random.shuffle(&mut orbits);
        let mut puzzle = solution.to_vec();
        for orbit in orbits.iter().take_while(|_| !solver.is_stopped()) {
            let mut trial = puzzle.clone();
            orbit.iter().for_each(|&cell| trial[cell] = 0);
            let may_remove = match self.generator.difficulty {
                _ if orbit.len() > removals_left => false,
                Difficulty::Easy => grade(size, &trial) == Difficulty::Easy,
                difficulty if difficulty == Difficulty::Medium || size.side() == 25 => {
                    grade(size, &trial) != Difficulty::Hard
                }
                _ => are_spare(solver, size, &puzzle, orbit)?,
            };
            if may_remove {
                puzzle = trial;
                removals_left -= orbit.len();
            }
        }
        (!solver.is_stopped()).then_some(puzzle)
    }

    fn fits(&self, puzzle: &[u8]) -> bool {
        let clues = puzzle.iter().filter(|&&digit| digit != 0).count();
        let difficulty = self.generator.difficulty;
        self.clues.as_ref().is_none_or(|wanted| wanted.contains(&clues))
            && (difficulty == Difficulty::Any || grade(self.symbols.size(), puzzle) == difficulty)
    }
}

/// `Easy` if naked singles solve a puzzle, `Medium` if it takes hidden singles too, and otherwise `Hard`.
fn grade(size: Size, puzzle: &[u8]) -> Difficulty {
    let mut node = Blanks::new(size, |cell| allowed_by(puzzle[cell], size));
    if node.solve_by_naked_singles() {
        Difficulty::Easy
    } else if matches!(node.propagate(), SizedVerdict::Solved) {
        Difficulty::Medium
    } else {
        Difficulty::Hard
    }
}

/// Makes a random complete board. It repeatedly takes the first cell with the fewest candidates, and gives it one of
/// them at random. After as many dead ends as there are cells, it starts again.
fn random_solution(size: Size, random: &mut Random) -> Vec<u8> {
    loop {
        let mut untried = vec![Blanks::new(size, |_| size.all_digits())];
        let mut dead_ends = 0;
        while let Some(mut node) = untried.pop()
            && dead_ends < size.cells()
        {
            match node.propagate() {
                SizedVerdict::Dead => dead_ends += 1,
                SizedVerdict::Solved => {
                    let mut digits = vec![0; size.cells()];
                    node.write_digits(&mut digits);
                    return digits;
                }
                SizedVerdict::Stalled { cell, candidates } => {
                    let choice = ones(candidates.into()).nth(random.below(candidates.count_ones() as usize));
                    let digit = 1 << choice.unwrap_or(0);
                    untried.push(node.narrowed(cell, candidates & !digit));
                    untried.push(node.narrowed(cell, digit));
                }
            }
        }
    }
}
