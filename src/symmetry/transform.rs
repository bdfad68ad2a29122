//! The symmetries of Sudoku.

use std::array::from_fn;
use std::ops::Range;

use crate::grid::Grid;
use crate::random::Random;

/// A rearrangement of rows and columns, perhaps with a transposition, and a relabelling of the digits.
///
/// It turns any puzzle into an equivalent one, and its solutions into that one's solutions.
///
/// ```
/// use bitdoku::{Generator, Solver, Transform};
///
/// let puzzle = Generator::new(1).generate(0..1)[0];
/// let solution = *Solver::new().solve(&puzzle).solution().unwrap();
/// let transform = Transform::random(7, 0);
/// assert!(transform.apply(&solution).solves(&transform.apply(&puzzle)));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Transform {
    /// Cell `(row, column)` comes from the index `rows[row] + columns[column]`.
    rows: [u8; 9],
    columns: [u8; 9],
    /// What each value becomes. 0 stays 0.
    labels: [u8; 16],
}

impl Transform {
    /// The transform numbered `index` in the series of `seed`. All 3,359,232 x 9! are equally likely.
    pub fn random(seed: u64, index: u64) -> Transform {
        let random = &mut Random::new(seed, index);
        let steps = if random.below(2) == 0 { [9, 1] } else { [1, 9] };
        let [rows, columns] = steps.map(|step| random_lines(random).map(|line| line * step));
        let mut labels = from_fn(|value| value as u8);
        random.shuffle(&mut labels[1..10]);
        Transform { rows, columns, labels }
    }

    /// The transform that [`augment`] gives one copy of a record.
    pub fn of_copy(seed: u64, number: u64, copy: u64) -> Transform {
        Transform::random(Random::new(seed, number).next(), copy)
    }

    /// For each cell of an image, the index of the cell that it comes from.
    pub fn sources(&self) -> [u8; 81] {
        from_fn(|cell| self.rows[cell / 9] + self.columns[cell % 9])
    }

    /// What each value from 0 to 9 becomes. 0 stays 0.
    pub fn labels(&self) -> [u8; 10] {
        from_fn(|value| self.labels[value])
    }

    /// The image of `grid`.
    pub fn apply(&self, grid: &Grid) -> Grid {
        let mut image = Grid::EMPTY;
        for (cells, row) in image.0.as_chunks_mut::<9>().0.iter_mut().zip(self.rows) {
            for (cell, column) in cells.iter_mut().zip(self.columns) {
                *cell = self.labels[usize::from(grid.0[usize::from(row + column)] % 16)];
            }
        }
        image
    }
}

/// Random symmetries of one record, such as a puzzle and its solution, whose grids are transformed alike.
///
/// Each copy depends only on `seed`, the record's `number` in its dataset, and its own number in `copies`.
///
/// ```
/// let puzzle = bitdoku::Generator::new(1).generate(0..1)[0];
/// for [copy] in bitdoku::augment([puzzle], 7, 0, 0..10) {
///     assert_eq!(copy.canonical(), puzzle.canonical());
/// }
/// ```
pub fn augment<const N: usize>(
    grids: [Grid; N],
    seed: u64,
    number: u64,
    copies: Range<u64>,
) -> impl Iterator<Item = [Grid; N]> {
    copies
        .map(move |copy| Transform::of_copy(seed, number, copy))
        .map(move |transform| grids.map(|grid| transform.apply(&grid)))
}

/// An order of the nine lines that keeps each band together.
fn random_lines(random: &mut Random) -> [u8; 9] {
    let mut bands = [[0, 1, 2], [3, 4, 5], [6, 7, 8]];
    random.shuffle(&mut bands);
    bands.iter_mut().for_each(|band| random.shuffle(band));
    from_fn(|line| bands[line / 3][line % 3])
}
