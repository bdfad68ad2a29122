//! Equivalent boards. Only a board with square boxes may be transposed.

use std::cmp::Ordering;
use std::sync::LazyLock;

use super::board::Board;
use super::shape::Size;
use crate::random::Random;

/// The largest side at which there are few enough symmetries to try them all.
const LARGEST_CANONICAL_SIDE: usize = 6;

/// A rearrangement of the rows and columns of a board, and a relabelling of its digits.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Transform {
    sources: Vec<u16>,
    labels: Vec<u8>,
}

impl Transform {
    /// The transform that `augment` gives one copy of the record with this `number`. All are equally likely.
    pub fn of_copy(size: Size, seed: u64, number: u64, copy: u64) -> Transform {
        if size == Size::CLASSIC {
            let classic = crate::Transform::of_copy(seed, number, copy);
            return Transform { sources: classic.sources().map(u16::from).into(), labels: classic.labels().into() };
        }
        let random = &mut Random::new(Random::new(seed, number).next(), copy);
        let (box_rows, box_columns) = size.box_shape();
        let is_transposed = box_rows == box_columns && random.below(2) == 1;
        let rows = random_lines(size.side(), box_rows, random);
        let columns = random_lines(size.side(), box_columns, random);
        let mut labels: Vec<u8> = (0..=size.side() as u8).collect();
        random.shuffle(&mut labels[1..]);
        Transform { sources: sources(&rows, &columns, is_transposed), labels }
    }

    /// For each cell of an image, the index of the cell that it comes from.
    pub fn sources(&self) -> &[u16] {
        &self.sources
    }

    /// What each value becomes. 0 stays 0.
    pub fn labels(&self) -> &[u8] {
        &self.labels
    }

    /// The image of `board`, unless it has another size or is given as candidates.
    pub fn apply(&self, board: &Board) -> Option<Board> {
        let image = |&source: &u16| self.labels[usize::from(board.digits()[usize::from(source)])];
        let fits = board.size().cells() == self.sources.len() && board.candidates().is_none();
        fits.then(|| board.with_digits(self.sources.iter().map(image).collect::<Vec<u8>>()))
    }
}

impl Size {
    /// Whether boards of this size have a [canonical](Board::canonical) form: 4x4, 6x6 and 9x9 do.
    pub fn has_canonical_form(self) -> bool {
        self.side() <= LARGEST_CANONICAL_SIDE || self == Size::CLASSIC
    }
}

impl Board {
    /// The smallest board, with blanks first, that a [`Transform`] can make of this one.
    ///
    /// It is `None` if two digits clash, if it is given as candidates, or if its size [has no canonical
    /// form](Size::has_canonical_form).
    pub fn canonical(&self) -> Option<Board> {
        static OF_4: LazyLock<Vec<Vec<u16>>> = LazyLock::new(|| rearrangements(2, 2));
        static OF_6: LazyLock<Vec<Vec<u16>>> = LazyLock::new(|| rearrangements(2, 3));
        let rearrangements = match self.size().side() {
            _ if self.has_clash() => return None,
            4 => &OF_4,
            6 => &OF_6,
            _ => return self.grid()?.canonical().ok().map(Board::from),
        };
        let mut smallest = vec![u8::MAX; self.digits().len()];
        for sources in rearrangements.iter() {
            if self.relabelled(sources).cmp(smallest.iter().copied()) == Ordering::Less {
                smallest = self.relabelled(sources).collect();
            }
        }
        Some(self.with_digits(smallest))
    }

    /// The digits at `sources`, renamed 1, 2, 3, … as they first appear.
    fn relabelled(&self, sources: &[u16]) -> impl Iterator<Item = u8> {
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

/// A random order of the lines that keeps each band of `width` together.
fn random_lines(side: usize, width: usize, random: &mut Random) -> Vec<usize> {
    let mut bands: Vec<Vec<usize>> = (0..side).step_by(width).map(|first| (first..first + width).collect()).collect();
    random.shuffle(&mut bands);
    bands.iter_mut().for_each(|band| random.shuffle(band));
    bands.concat()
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
            all.extend((box_rows == box_columns).then(|| sources(&rows, &columns, true)));
        }
    }
    all
}
