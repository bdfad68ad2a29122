use bitdoku::audit::{Finding, check_all};
use bitdoku::logic::{Rater, Rating};
use bitdoku::{
    Cell, Count, Difficulty, Engine, Generator, Grid, Reason, Solver, Status, Step, Symmetry, Unmet, minimize_all,
};
use proptest::prelude::*;

use crate::common::{M, SA, padded, unsolvable};
use crate::{grid, made, on_threads, seeded};

fn solutions(puzzle: &Grid) -> Count {
    Solver::new().engine(Engine::Fast).count(puzzle, 2)
}

fn first_spare_clue(puzzle: &Grid) -> Option<Cell> {
    Cell::all().filter(|&cell| puzzle.get(cell).is_some()).find(|&cell| {
        let mut fewer = *puzzle;
        fewer.set(cell, None);
        solutions(&fewer) == Count::Exactly(1)
    })
}

fn is_minimal(puzzle: &Grid) -> bool {
    first_spare_clue(puzzle).is_none()
}

/// How many hidden singles and guesses `fast` uses. It prefers naked singles to both.
fn techniques(puzzle: &Grid) -> (usize, usize) {
    let mut hidden = 0;
    let mut guesses = 0;
    Solver::new().trace(puzzle, |step| match step {
        Step::Place(_, _, Reason::HiddenSingle(_)) => hidden += 1,
        Step::Place(_, _, Reason::Guess) => guesses += 1,
        _ => {}
    });
    (hidden, guesses)
}

#[test]
fn puzzles_are_unique_minimal_and_distinct() {
    let mut puzzles = Generator::new(1).generate(0..60);
    assert!(puzzles.iter().all(|puzzle| solutions(puzzle) == Count::Exactly(1) && is_minimal(puzzle)));
    puzzles.extend(Generator::new(2).generate(0..60));
    puzzles.sort();
    puzzles.dedup();
    assert_eq!(puzzles.len(), 120);
}

#[test]
fn a_series_depends_on_neither_threads_nor_batches() {
    let generator = Generator::new(9).difficulty(Difficulty::Medium);
    let whole = on_threads(1, || generator.generate(0..50));
    assert_eq!(on_threads(7, || [generator.generate(0..13), generator.generate(13..50)].concat()), whole);
}

#[test]
fn each_difficulty_needs_what_it_says() {
    let of = |difficulty, count| Generator::new(4).difficulty(difficulty).generate(0..count);
    assert!(of(Difficulty::Easy, 30).iter().all(|puzzle| techniques(puzzle) == (0, 0)));
    assert!(
        of(Difficulty::Medium, 30).iter().all(|puzzle| matches!(techniques(puzzle), (1.., 0)) && is_minimal(puzzle))
    );
    assert!(of(Difficulty::Hard, 30).iter().all(|puzzle| techniques(puzzle).1 > 0 && is_minimal(puzzle)));
    let extreme = of(Difficulty::Extreme, 2);
    assert!(
        extreme
            .iter()
            .all(|puzzle| techniques(puzzle).1 > 50 && solutions(puzzle) == Count::Exactly(1) && is_minimal(puzzle))
    );
}

#[test]
fn clues_keep_their_symmetry() {
    type Image = fn(usize, usize) -> (usize, usize);
    let images: [(Symmetry, Image); 5] = [
        (Symmetry::Rotate180, |row, column| (8 - row, 8 - column)),
        (Symmetry::Rotate90, |row, column| (column, 8 - row)),
        (Symmetry::Mirror, |row, column| (row, 8 - column)),
        (Symmetry::Flip, |row, column| (8 - row, column)),
        (Symmetry::Diagonal, |row, column| (column, row)),
    ];
    for (symmetry, image) in images {
        for puzzle in Generator::new(5).symmetry(symmetry).generate(0..10) {
            assert_eq!(solutions(&puzzle), Count::Exactly(1));
            assert!(puzzle.clue_count() < 40);
            for cell in Cell::all() {
                let (row, column) = image(cell.row(), cell.column());
                assert_eq!(puzzle.get(cell).is_some(), puzzle.get(Cell::new(row, column).unwrap()).is_some());
            }
        }
    }
}

/// The bundled files were made by an earlier build. If this fails, mend the generator, not the files.
#[test]
fn a_seed_gives_the_puzzles_that_it_always_gave() {
    for (difficulty, count) in [
        (Difficulty::Any, 20),
        (Difficulty::Easy, 20),
        (Difficulty::Medium, 20),
        (Difficulty::Hard, 20),
        (Difficulty::Extreme, 1),
    ] {
        let name = if difficulty == Difficulty::Any { "minimal.csv".to_owned() } else { format!("{difficulty}.txt") };
        let text = std::fs::read_to_string(format!("{}/datasets/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap();
        let bundled: Vec<Grid> = text.lines().filter_map(|line| line.get(..81)?.parse().ok()).take(count).collect();
        assert_eq!(Generator::new(1).difficulty(difficulty).generate(0..count as u64), bundled, "{name}");
    }
}

fn ratings(from: &str, to: &str) -> Option<std::ops::RangeInclusive<Rating>> {
    Some(from.parse().unwrap()..=to.parse().unwrap())
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn puzzles_to_order_have_their_clues_and_symmetry(seed: u64, fewest in 26..=77_usize, more in 0..=3_usize, symmetry in 0..6_usize) {
        let clues = fewest..=fewest + more;
        let symmetry = <Symmetry as strum::VariantNames>::VARIANTS[symmetry].parse().unwrap();
        let Ok(selection) = Generator::new(seed).symmetry(symmetry).select(Some(clues.clone()), None) else {
            prop_assert!(symmetry == Symmetry::Rotate90 && clues.clone().all(|count| count % 4 > 1));
            return Ok(());
        };
        for puzzle in selection.generate(5).unwrap() {
            prop_assert!(clues.contains(&puzzle.clue_count()) && solutions(&puzzle) == Count::Exactly(1));
            let pattern = puzzle.digits().map(|digit| digit != 0);
            prop_assert!(symmetry != Symmetry::Rotate180 || pattern.iter().eq(pattern.iter().rev()));
        }
    }

    #[test]
    fn puzzles_to_order_have_their_rating(seed: u64, band in 0..4_usize, has_clues: bool) {
        let (from, to) = [("1.5", "1.5"), ("2.0", "2.8"), ("3", "4.4"), ("6.6", "7.2")][band];
        let selection = Generator::new(seed).select(has_clues.then_some(27..=30), ratings(from, to)).unwrap();
        for puzzle in selection.generate(3).unwrap() {
            let rated = Rater::new().rate(&puzzle);
            prop_assert!(rated.technique().is_some() && ratings(from, to).unwrap().contains(&rated.rating().unwrap()));
            let has_its_clues = if has_clues { (27..=30).contains(&puzzle.clue_count()) } else { is_minimal(&puzzle) };
            prop_assert!(has_its_clues);
        }
    }

    #[test]
    fn minimizing_leaves_a_minimal_subset_of_the_clues(seed: u64, clues in 25..=80_usize) {
        let puzzles = Generator::new(seed).select(Some(clues..=clues), None).unwrap().generate(4).unwrap();
        let (_, findings) = check_all(&puzzles, &[], true);
        let spare = |index: usize| Some((index, Finding::SpareClue(first_spare_clue(&puzzles[index])?.to_string())));
        prop_assert_eq!(findings, (0..4).filter_map(spare).collect::<Vec<_>>());
        for (puzzle, minimal) in puzzles.iter().zip(minimize_all(&puzzles, seed)) {
            prop_assert_eq!(minimize_all(&[*puzzle], seed)[0], minimal);
            let minimal = minimal.unwrap();
            prop_assert!(solutions(&minimal) == Count::Exactly(1) && is_minimal(&minimal));
            prop_assert!(Cell::all().all(|cell| minimal.get(cell).is_none_or(|digit| puzzle.get(cell) == Some(digit))));
        }
    }
}

#[test]
fn a_series_to_order_depends_on_neither_threads_nor_length() {
    let selection = Generator::new(3).difficulty(Difficulty::Hard).select(Some(22..=23), None).unwrap();
    let long = on_threads(1, || selection.generate(60).unwrap());
    assert_eq!(on_threads(5, || selection.generate(35).unwrap()), long[..35]);
    assert!(long.iter().all(|puzzle| techniques(puzzle).1 > 0) && long.iter().any(|puzzle| puzzle.clue_count() == 22));
    assert_eq!(selection.generate(0), Ok(Vec::new()));
}

#[test]
fn the_impossible_is_refused_and_the_rare_given_up() {
    let any = Generator::new(0);
    #[allow(clippy::reversed_empty_ranges)]
    let refused = [
        (any, Some(21..=30), None),
        (any, Some(80..=81), None),
        (any, Some(40..=30), None),
        (any.symmetry(Symmetry::Rotate90), Some(30..=31), None),
        (any, None, ratings("1.8", "1.9")),
        (any, None, ratings("6.3", "6.4")),
        (any, None, ratings("12", "15")),
        (any, None, ratings("0", "1.1")),
        (any, Some(74..=80), ratings("2.5", "9")),
        (any, Some(78..=80), ratings("1.2", "1.2")),
        (any.difficulty(Difficulty::Easy), None, ratings("3", "4")),
        (any.difficulty(Difficulty::Hard), None, ratings("1.2", "1.5")),
        (any.difficulty(Difficulty::Extreme), Some(22..=30), None),
    ];
    for (generator, clues, rating) in refused {
        assert!(matches!(generator.select(clues.clone(), rating), Err(Unmet::Impossible(_))), "{clues:?}");
    }
    assert_eq!(any.select(Some(80..=80), ratings("1", "1")).unwrap().generate(2).unwrap().len(), 2);
    let rare = made(any, 1, |order| {
        order.clues = Some(70..=70);
        order.ratings.extend(ratings("8", "9"));
        order.tries = 300;
    });
    assert!(matches!(rare, Err(Unmet::Rare { tries: 300, found: 0, .. })));
}

#[test]
fn only_a_puzzle_with_one_solution_is_minimized() {
    let results = minimize_all(&[M, &unsolvable(), &padded("11"), SA].map(grid), 0);
    assert_eq!(results[..3], [Status::Multiple, Status::Unsolvable, Status::Invalid].map(Err));
    assert_ne!(minimize_all(&[grid(SA)], 1)[0].unwrap(), results[3].unwrap());
}
