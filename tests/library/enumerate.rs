use bitdoku::{Cell, Count, Engine, Generator, Grid, Solver, enumerate};
use proptest::prelude::*;

use crate::common::{A, M, SA, SM, padded, unsolvable};
use crate::{grid, on_threads, seeded};

fn lists(puzzles: &[Grid], limit: u64) -> Vec<(Vec<Grid>, Count)> {
    let mut lists = Vec::new();
    let mut list = Vec::new();
    for listing in enumerate(puzzles, limit).flatten() {
        assert_eq!(listing.index, lists.len());
        list.extend(listing.solutions);
        lists.extend(listing.total.map(|total| (std::mem::take(&mut list), total)));
    }
    assert_eq!(lists.len(), puzzles.len());
    lists
}

fn without_clues(mut puzzle: Grid, count: usize) -> Grid {
    let clues: Vec<Cell> = Cell::all().filter(|&cell| puzzle.get(cell).is_some()).take(count).collect();
    clues.into_iter().for_each(|cell| puzzle.set(cell, None));
    puzzle
}

fn are_distinct_solutions(mut list: Vec<Grid>, puzzle: &Grid) -> bool {
    list.sort();
    list.iter().all(|solution| solution.solves(puzzle)) && list.windows(2).all(|pair| pair[0] != pair[1])
}

proptest! {
    #![proptest_config(seeded(30))]

    #[test]
    fn a_list_has_each_solution_once(seed: u64, removed in 0..6_usize) {
        let puzzle = Generator::new(seed).select(Some(30..=30), None).unwrap().generate(1).unwrap()[0];
        let puzzle = without_clues(puzzle, removed);
        let (list, total) = lists(&[puzzle], u64::MAX).remove(0);
        prop_assert_eq!(total, Count::Exactly(list.len() as u64));
        for engine in [Engine::Slow, Engine::Simd] {
            prop_assert_eq!(total, Solver::new().engine(engine).count(&puzzle, u64::MAX));
        }
        prop_assert!(are_distinct_solutions(list, &puzzle));
    }
}

#[test]
fn long_lists_are_whole_and_in_one_order_for_all_threads_and_limits() {
    let puzzles = [without_clues(grid(A), 3), grid(M), without_clues(grid(A), 2)];
    let whole = on_threads(1, || lists(&puzzles, u64::MAX));
    assert!(whole[0].0.len() > 10_000);
    for (puzzle, (list, total)) in puzzles.iter().zip(&whole) {
        assert!(*total == Solver::new().count(puzzle, u64::MAX) && are_distinct_solutions(list.clone(), puzzle));
    }
    for limit in [1, 2, 2047, 2048, 2049, 9000, whole[0].0.len() - 1, whole[0].0.len()] {
        for ((list, total), (all, count)) in on_threads(3, || lists(&puzzles, limit as u64)).into_iter().zip(&whole) {
            assert_eq!(list, all[..limit.min(all.len())]);
            assert_eq!(total, if limit < all.len() { Count::AtLeast(limit as u64) } else { *count });
        }
    }
}

#[test]
fn every_puzzle_ends_with_its_total() {
    let puzzles = [M, &unsolvable(), &padded("11"), SA].map(grid).repeat(100);
    for four in lists(&puzzles, 5).chunks(4) {
        assert!(four[0].0.contains(&grid(SA)) && four[0].0.contains(&grid(SM)));
        assert_eq!([four[0].1, four[1].1, four[3].1], [2, 0, 1].map(Count::Exactly));
        assert!(matches!(&four[2], (list, Count::Invalid(_)) if list.is_empty()));
    }
}
