//! The symmetries of Sudoku.

use std::array::from_fn;
use std::ops::Range;

use crate::puzzle::{Grid, MOST_DIGITS, Size};
use crate::util::Random;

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
    side: usize,
    /// Cell `(row, column)` comes from the index `rows[row] + columns[column]`.
    rows: [u16; MOST_DIGITS],
    columns: [u16; MOST_DIGITS],
    /// What each value becomes. 0 stays 0.
    labels: [u8; 32],
}

impl Transform {
    /// The 9x9 transform numbered `index` in the series of `seed`. All 3,359,232 x 9! are equally likely.
    pub fn random(seed: u64, index: u64) -> Transform {
        Transform::draw(Size::CLASSIC, &mut Random::new(seed, index))
    }

    /// The transform that [`augment`] gives one copy of the record with this `number`.
    pub fn of_copy(size: Size, seed: u64, number: u64, copy: u64) -> Transform {
        Transform::draw(size, &mut Random::new(Random::new(seed, number).next(), copy))
    }

    fn draw(size: Size, random: &mut Random) -> Transform {
        // With a constant size the loops unroll, which halves the time.
        if size == Size::CLASSIC {
            Transform::draw_inline(Size::CLASSIC, random)
        } else {
            Transform::draw_inline(size, random)
        }
    }

    /// Only a board with square boxes may be transposed.
    #[inline(always)]
    fn draw_inline(size: Size, random: &mut Random) -> Transform {
        let side = size.side();
        let (box_rows, box_columns) = size.box_shape();
        let is_transposed = box_rows == box_columns && random.below(2) == 1;
        let (row_step, column_step) = if is_transposed { (1, side) } else { (side, 1) };
        let rows = random_lines(side, box_rows, row_step, random);
        let columns = random_lines(side, box_columns, column_step, random);
        let mut labels = from_fn(|value| value as u8);
        random.shuffle(&mut labels[1..=side]);
        Transform { side, rows, columns, labels }
    }

    /// For each cell of an image, the index of the cell that it comes from.
    pub fn sources(&self) -> impl Iterator<Item = u16> {
        self.rows[..self.side].iter().flat_map(|row| self.columns[..self.side].iter().map(move |column| row + column))
    }

    /// What each value becomes. 0 stays 0.
    pub fn labels(&self) -> &[u8] {
        &self.labels[..=self.side]
    }

    /// The image of `grid`. A transform of another size leaves it as it is.
    pub fn apply(&self, grid: &Grid) -> Grid {
        let mut image = *grid;
        self.apply_to_cells(&grid.0, &mut image.0);
        image
    }

    /// Writes the image of some `cells`, if they and `image` both have the transform's size.
    pub fn apply_to_cells(&self, cells: &[u8], image: &mut [u8]) {
        // As in `draw`.
        if self.side == 9 { self.apply_inline(9, cells, image) } else { self.apply_inline(self.side, cells, image) }
    }

    #[inline(always)]
    fn apply_inline(&self, side: usize, cells: &[u8], image: &mut [u8]) {
        if cells.len() != side * side || image.len() != side * side {
            return;
        }
        for (line, row) in image.chunks_exact_mut(side).zip(&self.rows) {
            for (cell, column) in line.iter_mut().zip(&self.columns) {
                *cell = self.labels[usize::from(cells[usize::from(row + column)] % 32)];
            }
        }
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
        .map(move |copy| Transform::of_copy(Size::CLASSIC, seed, number, copy))
        .map(move |transform| grids.map(|grid| transform.apply(&grid)))
}

/// A random order of `side` lines that keeps each band of `width` together. Each line's number is multiplied by `step`.
#[inline(always)]
fn random_lines(side: usize, width: usize, step: usize, random: &mut Random) -> [u16; MOST_DIGITS] {
    let bands = &mut [0, 1, 2, 3, 4][..side / width];
    random.shuffle(bands);
    let mut lines = [0; MOST_DIGITS];
    for (band, members) in bands.iter().zip(lines.chunks_exact_mut(width)) {
        for (offset, line) in members.iter_mut().enumerate() {
            *line = ((band * width + offset) * step) as u16;
        }
        random.shuffle(members);
    }
    lines
}
