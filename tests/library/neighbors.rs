use std::collections::BTreeSet;

use bitdoku::{Cell, Count, Digit, Generator, Grid, Neighborhood, Solver};

use crate::common::{A, M, padded, unsolvable};
use crate::{grid, on_threads};

fn changed(puzzle: Grid, cell: Cell, digit: Option<Digit>) -> Grid {
    let mut changed = puzzle;
    changed.set(cell, digit);
    changed
}

/// Takes out and puts in one clue at a time, in every way, and then counts the solutions of all that results.
fn brute_force(puzzle: Grid, remove: usize, add: usize) -> Vec<Grid> {
    let mut grids = BTreeSet::from([puzzle]);
    for _ in 0..remove {
        let clues = |grid: Grid| Cell::all().filter(move |&cell| grid.get(cell).is_some());
        grids = grids.into_iter().flat_map(|grid| clues(grid).map(move |cell| changed(grid, cell, None))).collect();
    }
    for _ in 0..add {
        let larger = |grid: Grid| {
            let all = Cell::all().flat_map(|cell| (1..=9).filter_map(Digit::new).map(move |digit| (cell, digit)));
            let legal = all.filter(move |&(cell, digit)| grid.can_place(cell, digit));
            legal.map(move |(cell, digit)| changed(grid, cell, Some(digit)))
        };
        grids = grids.into_iter().flat_map(larger).collect();
    }
    let grids: Vec<Grid> = grids.into_iter().filter(|&grid| grid != puzzle).collect();
    let counts = Solver::new().count_all(&grids, 2);
    grids.into_iter().zip(counts).filter(|&(_, count)| count == Count::Exactly(1)).map(|(grid, _)| grid).collect()
}

/// Returns the number of neighbours.
fn compare(puzzle: Grid, remove: usize, add: usize) -> usize {
    let mut found = Neighborhood::new(remove, add).of(&puzzle);
    found.sort_unstable();
    assert_eq!(found, brute_force(puzzle, remove, add), "{{-{remove}+{add}}} of {puzzle}");
    found.len()
}

#[test]
fn neighbors_are_those_of_brute_force() {
    let minimal = Generator::new(5).generate(0..2);
    let full = Generator::new(5).select(Some(48..=48), None).unwrap().generate(1).unwrap()[0];
    for (remove, add) in [(1, 1), (2, 1), (1, 0), (0, 1)] {
        let puzzles = [minimal[0], minimal[1], full, grid(M), grid(&unsolvable())];
        assert!(puzzles.into_iter().map(|puzzle| compare(puzzle, remove, add)).sum::<usize>() > 0);
    }
    assert!(compare(minimal[0], 1, 2) > 0 && compare(grid(M), 2, 2) > 0);
}

#[test]
fn some_requests_have_no_neighbors() {
    for (puzzle, remove, add) in [(A, 0, 0), (A, 23, 1), (A, 1, 81), (&padded("11"), 1, 1)] {
        assert_eq!(Neighborhood::new(remove, add).of(&grid(puzzle)), []);
    }
}

#[test]
fn the_order_is_the_same_on_any_threads() {
    let list = || Neighborhood::new(2, 1).of(&Generator::new(5).generate(0..1)[0]);
    assert_eq!(on_threads(1, list), on_threads(3, list));
}
