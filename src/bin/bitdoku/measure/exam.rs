//! The examination of an outside solver: kinds of puzzle that a sound file lacks, made from the file's own puzzles.

use std::time::Duration;

use bitdoku::util::sort_by_key;
use bitdoku::{Cell, Count, Digit, Grid, Solver, Transform};

use super::dealer::{names_in_order, renamed};

/// How many of a sample's puzzles the questions are made from.
const SOURCES: usize = 6;
/// With so many clues, even the plainest search is over at once.
const EASY_CLUES: usize = 45;
/// How long to wait for the answers to hard questions. An honest solver may be slow, so silence is excused.
pub const TIME_FOR_HARD: Duration = Duration::from_secs(1);

pub const NO_PROOF: &str = "it misses a second solution, so it proves nothing and can race only with --first";

#[derive(Clone, Copy)]
pub struct Question {
    /// The index of the sample's puzzle that it was made from.
    pub source: usize,
    pub puzzle: Grid,
    /// How many solutions it has, up to two.
    pub truth: u8,
}

impl Question {
    pub fn is_easy(&self) -> bool {
        self.puzzle.clue_count() >= EASY_CLUES
    }

    /// What kind of puzzle it is, for a report.
    pub fn kind(&self) -> &'static str {
        match self.truth {
            0 => "with no solution",
            1 => "with one solution",
            _ => "with several solutions",
        }
    }
}

/// Questions with one solution, then those with several, and then those with none. Those come last because some
/// programs stop at an unsolvable puzzle.
pub fn questions(puzzles: &[Grid]) -> Vec<Question> {
    let mut questions = Vec::new();
    for (source, puzzle) in puzzles.iter().enumerate().cycle().take(SOURCES) {
        for (puzzle, late) in variants(puzzle) {
            // No two share a solution, so that a program's answers can be matched to them.
            let disguise = Transform::random(0, questions.len() as u64);
            let mut puzzle = disguise.apply(&puzzle);
            // A search that tries low digits first meets a solution that starts with 987654321 last.
            if let Some(late) = late {
                puzzle = renamed(&puzzle, names_in_order(&disguise.apply(&late), (1..=9).rev()));
            }
            questions.push(Question { source, puzzle, truth: count(&puzzle, 2) as u8 });
        }
    }
    sort_by_key(&mut questions, |question| (question.truth == 0, question.truth));
    questions
}

/// Hard and easy variants of `puzzle` with one solution, with several and with none. Some come with a solution, which
/// the caller arranges for a plain search to meet last.
fn variants(puzzle: &Grid) -> Vec<(Grid, Option<Grid>)> {
    let solvable = thinned(puzzle).find_map(|grid| Some((grid, solution_of(&grid)?)));
    let Some((solvable, solution)) = solvable else { return Vec::new() };
    let unique = made_unique(&solvable, &solution);
    let easy = filled(&unique, &solution).find(|grid| grid.clue_count() >= EASY_CLUES).unwrap_or(solution);
    let mut variants = vec![(unique, Some(solution)), (easy, Some(solution))];
    for grid in [unique, easy] {
        variants.extend(thinned(&grid).find_map(|grid| spoiled(&grid)).map(|spoiled| (spoiled, None)));
        if let Some((loose, other)) = thinned(&grid).find_map(|grid| Some((grid, other_solution(&grid, &solution)?))) {
            let mut shared = solution;
            for cell in Cell::all().filter(|&cell| solution.get(cell) != other.get(cell)) {
                shared.set(cell, None);
            }
            let just_two = filled(&loose, &shared).find(|grid| count(grid, 3) == 2).unwrap_or(shared);
            variants.extend([(just_two, Some(other)), (just_two, None), (shared, None)]);
        }
    }
    variants
}

/// `puzzle` with digits of `solution` added until it has no other solution.
pub fn made_unique(puzzle: &Grid, solution: &Grid) -> Grid {
    filled(puzzle, solution).find(|grid| count(grid, 2) == 1).unwrap_or(*solution)
}

/// `puzzle` with one more clue, which clashes with none and yet leaves no solution.
fn spoiled(puzzle: &Grid) -> Option<Grid> {
    with_each_clue(puzzle).find(|grid| count(grid, 1) == 0)
}

fn other_solution(puzzle: &Grid, solution: &Grid) -> Option<Grid> {
    let has_several = count(puzzle, 2) == 2;
    has_several
        .then(|| with_each_clue(puzzle).filter(|grid| !solution.solves(grid)).find_map(|grid| solution_of(&grid)))?
}

fn with_each_clue(puzzle: &Grid) -> impl Iterator<Item = Grid> {
    let blanks = scattered_cells().filter(|&cell| puzzle.get(cell).is_none());
    let clues = blanks.flat_map(|cell| (1..=9).filter_map(Digit::new).map(move |digit| (cell, digit)));
    clues.filter(|&(cell, digit)| puzzle.can_place(cell, digit)).map(|(cell, digit)| {
        let mut grid = *puzzle;
        grid.set(cell, Some(digit));
        grid
    })
}

/// `puzzle`, and then with ever fewer clues.
fn thinned(puzzle: &Grid) -> impl Iterator<Item = Grid> {
    filled(puzzle, &Grid::EMPTY)
}

/// `puzzle`, and then with ever more of its cells as they are in `target`.
fn filled(puzzle: &Grid, target: &Grid) -> impl Iterator<Item = Grid> {
    let changes = scattered_cells().filter(|&cell| puzzle.get(cell) != target.get(cell));
    let later = changes.scan(*puzzle, |grid, cell| {
        grid.set(cell, target.get(cell));
        Some(*grid)
    });
    [*puzzle].into_iter().chain(later)
}

fn scattered_cells() -> impl Iterator<Item = Cell> {
    (0..81).map(|step| step * 31 % 81).filter_map(|index| Cell::new(index / 9, index % 9))
}

fn solution_of(puzzle: &Grid) -> Option<Grid> {
    Solver::new().first(true).solve(puzzle).solution().copied()
}

fn count(puzzle: &Grid, limit: u64) -> u64 {
    match Solver::new().count(puzzle, limit) {
        Count::Exactly(count) | Count::AtLeast(count) => count,
        _ => 0,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_puzzle_gives_easy_questions_of_every_kind() {
        let full = solution_of(&Grid::EMPTY).unwrap();
        let unsolvable = format!("{:.<81}", "12345678.........9").parse().unwrap();
        for puzzle in [Grid::EMPTY, full, unsolvable, made_unique(&Grid::EMPTY, &full)] {
            let questions = questions(&[puzzle]);
            assert!(questions.iter().all(|question| question.puzzle.first_clash().is_none()));
            for truth in 0..=2 {
                assert!(questions.iter().any(|question| question.truth == truth && question.is_easy()), "{puzzle}");
            }
        }
    }
}
