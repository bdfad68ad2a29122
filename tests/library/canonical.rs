use bitdoku::{Generator, Grid, Solver, Transform};
use rayon::prelude::*;

use crate::common::{A, A2, M, SA, padded};
use crate::grid;

/// The 1,296 orders of nine lines that keep the bands together.
fn line_orders() -> Vec<[usize; 9]> {
    let orders = [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];
    let order = |number: usize| {
        let pick = |place: u32| orders[number / 6_usize.pow(place) % 6];
        std::array::from_fn(|line| pick(3)[line / 3] * 3 + pick(line as u32 / 3)[line % 3])
    };
    (0..1296).map(order).collect()
}

/// Tries all 3,359,232 arrangements, each relabelled in order of appearance.
fn brute_force_minlex(grid: &Grid) -> Grid {
    let orders = line_orders();
    let mut best = [10; 81];
    for (down, across) in [(9, 1), (1, 9)] {
        for (rows, columns) in orders.iter().flat_map(|rows| orders.iter().map(move |columns| (rows, columns))) {
            let mut labels = [0; 10];
            let mut used = 0;
            let mut smaller = false;
            for (index, best) in best.iter_mut().enumerate() {
                let digit = usize::from(grid.digits()[rows[index / 9] * down + columns[index % 9] * across]);
                if digit != 0 && labels[digit] == 0 {
                    used += 1;
                    labels[digit] = used;
                }
                if !smaller && labels[digit] > *best {
                    break;
                }
                smaller |= labels[digit] < *best;
                *best = labels[digit];
            }
        }
    }
    Grid::try_from(best).unwrap()
}

fn keeping(full: &Grid, keep: impl Fn(usize) -> bool) -> Grid {
    Grid::try_from(std::array::from_fn::<u8, 81, _>(|index| if keep(index) { full.digits()[index] } else { 0 }))
        .unwrap()
}

#[test]
fn the_form_agrees_with_brute_force() {
    // This grid has the most symmetries that a complete one can have.
    let regular = Grid::try_from(std::array::from_fn::<u8, 81, _>(|i| {
        ((i / 9 + i % 9 / 3) % 3 * 3 + (i / 27 + i) % 3 + 1) as u8
    }))
    .unwrap();
    let mut grids = vec![grid(A), grid(M), grid(SA), grid(&padded("1")), grid(&padded("123456789")), regular];
    grids.extend(Generator::new(6).generate(0..4));
    grids.extend(Generator::new(6).select(Some(70..=80), None).unwrap().generate(6).unwrap());
    for full in [grid(SA), regular] {
        grids.extend([keeping(&full, |i| i >= 9), keeping(&full, |i| i >= 27), keeping(&full, |i| i != 40)]);
        let patterns: [fn(usize) -> bool; 7] = [
            |i| i % 10 == 0,
            |i| i % 2 == 0,
            |i| i < 27,
            |i| i / 27 == i % 9 / 3,
            |i| i % 17 == 3,
            |i| i % 7 != 0,
            |i| i % 27 < 9,
        ];
        grids.extend(patterns.map(|pattern| keeping(&full, pattern)));
        grids.push(keeping(&full, |index| full.digits()[index] <= 2));
    }
    grids.par_iter().for_each(|grid| assert_eq!(grid.canonical(), Ok(brute_force_minlex(grid)), "{grid}"));
}

#[test]
fn equivalent_grids_share_a_form() {
    assert_eq!(grid(A).canonical(), grid(A2).canonical());
    assert_eq!(Grid::EMPTY.canonical(), Ok(Grid::EMPTY));
    assert!(grid(&padded("11")).canonical().is_err());
    for (index, puzzle) in (0..).zip(Generator::new(7).generate(0..400)) {
        let puzzle = keeping(&puzzle, |cell| cell as u64 % 40 >= index % 40);
        assert_eq!(Transform::random(1, index).apply(&puzzle).canonical(), puzzle.canonical());
    }
}

#[test]
fn equivalent_dense_grids_share_a_form() {
    for (index, puzzle) in (0..).zip(Generator::new(8).generate(0..600)) {
        let full = *Solver::new().solve(&puzzle).solution().unwrap();
        let grid = keeping(&full, |cell| (cell as u64 * 37 + index) % 81 >= index % 12);
        let form = grid.canonical().unwrap();
        assert_eq!((Transform::random(1, index).apply(&grid).canonical(), form.canonical()), (Ok(form), Ok(form)));
    }
}
