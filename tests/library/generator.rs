use bitdoku::{Cell, Count, Difficulty, Engine, Generator, Grid, Reason, Solver, Step, Symmetry};

use crate::on_threads;

fn solutions(puzzle: &Grid) -> Count {
    Solver::new().engine(Engine::Fast).count(puzzle, 2)
}

fn is_minimal(puzzle: &Grid) -> bool {
    Cell::all().filter(|&cell| puzzle.get(cell).is_some()).all(|cell| {
        let mut fewer = *puzzle;
        fewer.set(cell, None);
        solutions(&fewer) == Count::AtLeast(2)
    })
}

/// How many hidden singles and guesses `fast` uses. It prefers naked singles to both.
fn techniques(puzzle: &Grid) -> (usize, usize) {
    let (mut hidden, mut guesses) = (0, 0);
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
