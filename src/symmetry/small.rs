//! The canonical form of a puzzle of any size that has one. At 4x4 and 6x6, every symmetry is tried.

use std::cmp::Ordering;
use std::sync::LazyLock;

use crate::puzzle::{Board, Puzzle};

/// The largest side at which there are few enough symmetries to try them all.
const LARGEST_CANONICAL_SIDE: usize = 6;

impl Puzzle<'_> {
    /// The smallest board, with blanks first, that a [`Transform`](crate::Transform) can make of this one.
    ///
    /// It is `None` if two digits clash, if it is given as candidates, or if its size [has no canonical
    /// form](crate::Size::has_canonical_form).
    pub fn canonical(self) -> Option<Board> {
        static OF_4: LazyLock<Vec<Vec<u16>>> = LazyLock::new(|| rearrangements(2, 2));
        static OF_6: LazyLock<Vec<Vec<u16>>> = LazyLock::new(|| rearrangements(2, 3));
        static OF_TALL_6: LazyLock<Vec<Vec<u16>>> = LazyLock::new(|| rearrangements(3, 2));
        let rearrangements = match self.size().box_shape() {
            (2, 2) => &OF_4,
            (2, 3) => &OF_6,
            (3, 2) => &OF_TALL_6,
            _ => return self.grid()?.canonical().ok().map(Board::from),
        };
        if self.violations() > 0 {
            return None;
        }
        let mut smallest = vec![u8::MAX; self.digits().len()];
        for sources in rearrangements.iter() {
            if self.relabelled(sources).cmp(smallest.iter().copied()) == Ordering::Less {
                smallest = self.relabelled(sources).collect();
            }
        }
        Some(self.with_digits(smallest))
    }

    /// The digits at `sources`, renamed 1, 2, 3, … as they first appear.
    fn relabelled(self, sources: &[u16]) -> impl Iterator<Item = u8> {
        let mut labels = [0; 1 + LARGEST_CANONICAL_SIDE];
        let mut given = 0;
        sources.iter().map(move |&source| {
            let digit = usize::from(self.digits()[usize::from(source)]);
            if digit != 0 && labels[digit] == 0 {
                given += 1;
                labels[digit] = given;
            }
            labels[digit]
        })
    }
}

fn sources(rows: &[usize], columns: &[usize], is_transposed: bool) -> Vec<u16> {
    let side = rows.len();
    let cell = |row: usize, column: usize| if is_transposed { column * side + row } else { row * side + column };
    rows.iter().flat_map(|&row| columns.iter().map(move |&column| cell(row, column) as u16)).collect()
}

/// Every order of the lines that keeps each band of `width` together.
fn line_orders(side: usize, width: usize) -> Vec<Vec<usize>> {
    let mut orders = vec![Vec::new()];
    for place in 0..side {
        let longer = |order: Vec<usize>| {
            let may_follow = |line: &usize| {
                !order.contains(line) && (place % width == 0 || line / width == order[place - 1] / width)
            };
            (0..side).filter(may_follow).map(|line| [&order[..], &[line]].concat()).collect::<Vec<_>>()
        };
        orders = orders.into_iter().flat_map(longer).collect();
    }
    orders
}

/// Every rearrangement of a board with boxes of this shape. Each lists, for every cell, the cell that it comes from.
fn rearrangements(box_rows: usize, box_columns: usize) -> Vec<Vec<u16>> {
    let side = box_rows * box_columns;
    let mut all = Vec::new();
    for rows in line_orders(side, box_rows) {
        for columns in line_orders(side, box_columns) {
            all.push(sources(&rows, &columns, false));
            if box_rows == box_columns {
                all.push(sources(&rows, &columns, true));
            }
        }
    }
    all
}
