use std::collections::BTreeSet;

use super::*;
use crate::puzzle::ones;
use crate::puzzle::{Board, Symbols};
use crate::solver::column::search_candidates;
use crate::solver::{BUDGETS, Budgets, Solver};
use crate::util::Random;

/// Hands every search that needs a guess to clause learning.
static NO_BUDGET: Budgets = Budgets { boxes: 0, blanks: 0, solo: 0, candidates: 0, ..BUDGETS };
/// Hands every puzzle of candidates that needs a guess to the lanes.
static ONLY_LANES: Budgets = Budgets { solo: 0, ..BUDGETS };
/// Lets the lanes find some solutions before they hand over.
static BRIEF_LANES: Budgets = Budgets { solo: 0, candidates: 3, ..BUDGETS };

fn goal(limit: u64, budgets: &'static Budgets) -> Goal {
    Goal { limit, budgets, ..Solver::new().solving() }
}

fn solutions(size: Size, puzzle: &[Digits], goal: Goal) -> Vec<Vec<u8>> {
    let mut all = Vec::new();
    let report = search(Level::new(), size, &|cell| puzzle[cell], goal, &mut |digits| {
        all.push(digits.to_vec());
        true
    });
    assert_eq!(report.solutions, all.len() as u64);
    all
}

/// Tries each candidate of each cell in turn, and knows only that no two cells of a row, column or box are alike.
fn backtrack(side: usize, puzzle: &[Digits], filled: &mut Vec<Digits>, found: &mut BTreeSet<Vec<u8>>) {
    let high = side.isqrt();
    let place = |cell: usize| [cell / side, cell % side, cell / side / high * side + cell % side / (side / high)];
    let Some(&candidates) = puzzle.get(filled.len()) else {
        found.insert(filled.iter().map(|digit| digit.trailing_zeros() as u8 + 1).collect());
        return;
    };
    let cell = filled.len();
    let is_peer = |&other: &usize| other != cell && (0..3).any(|unit| place(other)[unit] == place(cell)[unit]);
    let peers = (0..side * side).filter(|_| candidates.count_ones() > 1).filter(is_peer);
    let known = peers.map(|other| filled.get(other).copied().unwrap_or(puzzle[other]));
    let taken = known.filter(|digits| digits.is_power_of_two()).fold(0, |taken, digit| taken | digit);
    for digit in ones((candidates & !taken).into()) {
        filled.push(1 << digit);
        backtrack(side, puzzle, filled, found);
        filled.pop();
    }
}

#[test]
fn every_search_finds_what_a_plain_backtracker_finds() {
    let mut kinds = BTreeSet::new();
    for (side, blanks) in [(4, 13), (6, 26), (8, 44), (9, 52), (12, 78), (16, 110), (25, 170)] {
        let size = Size::with_side(side).unwrap();
        let full = solutions(size, &vec![size.all_digits(); size.cells()], goal(1, &BUDGETS)).remove(0);
        for seed in 0..if side < 16 { 40 } else { 8 } {
            let mut random = Random::new(23, seed);
            let mut cells: Vec<usize> = (0..full.len()).collect();
            random.shuffle(&mut cells);
            let mut puzzle: Vec<Digits> = full.iter().map(|digit| 1 << (digit - 1)).collect();
            for &cell in &cells[..blanks - random.below(blanks / 3)] {
                let deleted = if random.below(blanks) < 6 { 1 << random.below(side) } else { 0 };
                puzzle[cell] = size.all_digits() & !deleted;
            }
            let mut expected = BTreeSet::new();
            backtrack(side, &puzzle, &mut Vec::new(), &mut expected);
            kinds.insert([0, 1, 64].iter().filter(|&&bound| expected.len() > bound).count());
            for budgets in [&BUDGETS, &NO_BUDGET] {
                let mut found = solutions(size, &puzzle, goal(u64::MAX, budgets));
                found.sort();
                assert!(found.iter().eq(&expected), "{size}, seed {seed}");
            }
            if side == 9 {
                let candidates = std::array::from_fn(|cell| puzzle[cell] as u16);
                for budgets in [&BUDGETS, &NO_BUDGET, &ONLY_LANES, &BRIEF_LANES] {
                    let progress = search_candidates(&Solver::new(), &candidates, goal(u64::MAX, budgets));
                    assert_eq!(progress.report.solutions, expected.len() as u64, "seed {seed}");
                    let has_solution = progress.first.is_some_and(|first| expected.contains(&first.0[..]));
                    assert_eq!(has_solution, !expected.is_empty());
                }
            }
        }
    }
    assert_eq!(kinds.len(), 4, "none, one, several and many solutions are all reached");
}

#[test]
fn the_lanes_search_candidates_alike_at_every_width() {
    let mut kinds = BTreeSet::new();
    let mut most_guesses = 0;
    for seed in 0..40 {
        let mut random = Random::new(729, seed);
        let mut candidates = [crate::puzzle::ALL_DIGITS; 81];
        for _ in 0..330 + 4 * seed {
            let digits = &mut candidates[random.below(81)];
            if digits.count_ones() > 3 {
                *digits &= !(1 << random.below(9));
            }
        }
        let goal = Goal { max_guesses: 3000, ..goal(50, &ONLY_LANES) };
        let results = crate::Isa::available().map(|isa| {
            let progress = search_candidates(&Solver::new().isa(isa).unwrap(), &candidates, goal);
            (progress.report.solutions, progress.report.guesses, progress.first)
        });
        let results: Vec<_> = results.collect();
        assert!(results.iter().all(|result| *result == results[0]), "seed {seed}");
        let (solutions, guesses, _) = results[0];
        if guesses <= goal.max_guesses {
            let by_solo = search_candidates(&Solver::new(), &candidates, self::goal(50, &BUDGETS));
            assert_eq!(solutions, by_solo.report.solutions, "seed {seed}");
        }
        kinds.insert(solutions.min(1));
        most_guesses = most_guesses.max(guesses);
    }
    assert!(kinds.len() == 2 && most_guesses > 1000, "{kinds:?} {most_guesses}");
}

#[test]
fn clause_learning_fills_the_largest_boards_and_obeys_a_guess_limit() {
    for size in [16, 25].map(|side| Size::with_side(side).unwrap()) {
        let board = |digits: &[u8]| Board::from_digits(digits, Symbols::usual(size)).unwrap();
        let empty = board(&vec![0; size.cells()]);
        let two = solutions(size, &vec![size.all_digits(); size.cells()], goal(2, &NO_BUDGET));
        assert!(two[0] != two[1] && two.iter().all(|digits| board(digits).view().solves(empty.view())));
        let limited = Goal { max_guesses: 20, ..goal(1, &NO_BUDGET) };
        assert!(search(Level::new(), size, &|_| size.all_digits(), limited, &mut |_| panic!()).gave_up(limited));
    }
}

/// The first row of an empty board, in which `digits` digits are confined to `places` cells.
fn confined(size: Size, digits: usize, places: usize) -> Vec<Digits> {
    let mut puzzle = vec![size.all_digits(); size.cells()];
    puzzle[places..size.side()].iter_mut().for_each(|cell| *cell &= !((1 << digits) - 1));
    puzzle
}

#[test]
fn too_many_digits_for_too_few_places_are_refuted_in_few_guesses() {
    let status = |size, puzzle: &[Digits]| {
        let goal = Goal { max_guesses: 100_000, ..goal(1, &BUDGETS) };
        let report = search(Level::new(), size, &|cell| puzzle[cell], goal, &mut |_| true);
        (!report.gave_up(goal)).then_some(report.solutions)
    };
    for size in [16, 25].map(|side| Size::with_side(side).unwrap()) {
        let side = size.side();
        for places in [4, 7, 11] {
            assert_eq!(status(size, &confined(size, places + 1, places)), Some(0), "{size}, {places} cells");
            assert_eq!(status(size, &confined(size, places, places)), Some(1), "{size}, {places} cells");
        }
        // Some digits fill two rows of the first box, which leaves the first row too few cells for some others.
        let width = size.box_shape().1;
        let mut puzzle = confined(size, width + 1, 2 * width);
        for cell in (2..width).flat_map(|row| row * side..row * side + width) {
            puzzle[cell] &= size.all_digits() >> (2 * width);
        }
        assert_eq!(status(size, &puzzle), Some(0), "{size}, by a box and a row");
        // The 1s of the even rows have one column too few.
        let mut puzzle = vec![size.all_digits(); size.cells()];
        for row in (0..side).step_by(2) {
            (0..side)
                .filter(|column| column % 2 == 1 || *column == 0)
                .for_each(|column| puzzle[row * side + column] &= !1);
        }
        assert_eq!(status(size, &puzzle), Some(0), "{size}, by rows");
    }
}
