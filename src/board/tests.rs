use std::collections::BTreeSet;

use super::*;
use crate::random::Random;
use crate::solver::{BUDGETS, Budgets, Count, Goal, Solver, count_boards};

/// Hands every search that needs a guess to clause learning.
static HASTY: Budgets = Budgets { masks: 0, ..BUDGETS };

fn empty(size: &str) -> Board {
    let size: Size = size.parse().unwrap();
    Board::from_text(&vec![b'.'; size.cells()], &Symbols::usual(size)).unwrap()
}

fn solutions(board: &Board, limit: u64, budgets: &'static Budgets) -> Vec<Board> {
    let mut all = Vec::new();
    let report = search(board, Goal { budgets, ..Solver::new().counting(limit) }, &mut |each| {
        all.push(each.clone());
        true
    });
    assert_eq!(report.solutions, all.len() as u64);
    all
}

/// Tries each candidate of each cell in turn, and knows only that no two cells of a row, column or box are alike.
fn backtrack(puzzle: &Board, filled: &mut Vec<Digits>, found: &mut BTreeSet<Vec<Digits>>) {
    let side = puzzle.size().side();
    let high = if side < 9 { 2 } else { 3 };
    let place = |cell: usize| [cell / side, cell % side, cell / side / high * side + cell % side / (side / high)];
    let Some(&candidates) = puzzle.candidates.get(filled.len()) else {
        found.insert(filled.clone());
        return;
    };
    let cell = filled.len();
    let peers =
        (0..side * side).filter(|&other| other != cell && (0..3).any(|unit| place(other)[unit] == place(cell)[unit]));
    let known = peers.map(|other| filled.get(other).copied().unwrap_or(puzzle.candidates[other]));
    let taken = known.filter(|digits| digits.is_power_of_two()).fold(0, |taken, digit| taken | digit);
    for digit in clauses::bits(candidates & !taken) {
        filled.push(1 << digit);
        backtrack(puzzle, filled, found);
        filled.pop();
    }
}

#[test]
fn both_searches_find_what_a_plain_backtracker_finds() {
    let mut kinds = BTreeSet::new();
    for (size, blanks) in [("4", 13), ("6", 26), ("8", 44), ("9", 52), ("12", 78)] {
        let full = solutions(&empty(size), 1, &BUDGETS).remove(0);
        for seed in 0..40 {
            let mut random = Random::new(23, seed);
            let mut cells: Vec<usize> = (0..full.candidates.len()).collect();
            random.shuffle(&mut cells);
            let mut puzzle = full.clone();
            for &cell in &cells[..blanks - random.below(blanks / 3)] {
                let deleted = if random.below(blanks) < 6 { 1 << random.below(full.size().side()) } else { 0 };
                puzzle.candidates[cell] = full.size().all_digits() & !deleted;
            }
            let mut expected = BTreeSet::new();
            backtrack(&puzzle, &mut Vec::new(), &mut expected);
            kinds.insert([0, 1, 64].iter().filter(|&&bound| expected.len() > bound).count());
            for budgets in [&BUDGETS, &HASTY] {
                let mut found: Vec<Vec<Digits>> =
                    solutions(&puzzle, u64::MAX, budgets).iter().map(|each| each.candidates.to_vec()).collect();
                found.sort();
                assert!(found.iter().eq(&expected), "{puzzle}");
            }
        }
    }
    assert_eq!(kinds.len(), 4, "none, one, several and many solutions are all reached");
}

#[test]
fn small_grids_have_their_known_counts() {
    let six = Board::from_text(format!("{:.<36}", "123456").as_bytes(), &empty("6").symbols).unwrap();
    let counts = count_boards(&Solver::new(), &[&empty("4"), &six], u64::MAX);
    assert_eq!(counts, [Count::Exactly(288), Count::Exactly(28_200_960 / 720)]);
}

#[test]
fn clause_learning_fills_the_largest_boards_and_obeys_a_guess_limit() {
    for size in ["16", "25"] {
        let two = solutions(&empty(size), 2, &HASTY);
        assert!(two[0] != two[1] && two.iter().all(|each| !each.has_blanks() && each.first_clash().is_none()));
        let goal = Goal { budgets: &HASTY, ..Solver::new().max_guesses(20).counting(1) };
        assert!(search(&empty(size), goal, &mut |_| panic!()).gave_up(goal));
    }
}
