//! The strict minlex form.
//!
//! The smallest string is built a row at a time:
//!
//! ```text
//! start with two arrangements: the grid and its transpose, with no row chosen
//! for each of the nine rows of the form:
//!     for each arrangement, and each row that may come next in it:
//!         spell the row as small as the undecided columns and labels allow
//!     write the smallest spelling into the form
//!     keep the arrangements and rows that gave it, with each column order that does so
//! ```
//!
//! The arrangements stay few because columns are ordered only when a clue forces it: until then they are *loose*.
//! Blanks sort first, so loose columns lead their stack, and stacks with nothing but loose columns lead the row. A
//! complete grid has no blanks, so the orders for its first row come from the table in `opening.rs`.

use std::array::from_fn;

use super::opening::{ORDERS, opening};
use crate::puzzle::{Clash, Grid, ones};

/// Stands for a digit that has no label yet. It will get the next one, so it sorts after all that have.
const UNLABELLED: u16 = 10;

/// All six [`ORDERS`], as a set.
const ALL_ORDERS: u64 = 0b11_1111;

/// A row as it would be written, which compares as the text does.
///
/// ```text
/// bits  35 .. 32   ..   3 .. 0
///       first cell ..   last cell      0 blank, 1 to 9 a label, 10 unlabelled
/// ```
type Spelling = u64;

impl Grid {
    /// The strict minlex form: the smallest grid, as text with blanks first, that a [`Transform`](crate::Transform)
    /// can make of this one. Two grids are equivalent exactly when their forms are equal.
    ///
    /// # Errors
    /// If two digits clash.
    ///
    /// ```
    /// use bitdoku::{Generator, Transform};
    ///
    /// let puzzle = Generator::new(1).generate(0..1)[0];
    /// assert_eq!(Transform::random(2, 0).apply(&puzzle).canonical(), puzzle.canonical());
    /// ```
    pub fn canonical(&self) -> Result<Grid, Clash> {
        self.first_clash().map_or_else(|| Ok(minlex(self)), Err)
    }
}

fn minlex(grid: &Grid) -> Grid {
    let rows: [[u8; 9]; 9] = (*grid).into();
    let views = [Orientation::new(rows), Orientation::new(from_fn(|column| rows.map(|row| row[column])))];
    let mut arrangements = vec![Arrangement::new(&views[0]), Arrangement::new(&views[1])];
    let mut leaders = Vec::with_capacity(32);
    let mut form = Grid::EMPTY;
    let mut labels = 0;
    for (position, cells) in form.0.as_chunks_mut::<9>().0.iter_mut().enumerate() {
        let mut smallest = Spelling::MAX;
        for arrangement in arrangements.drain(..) {
            for row in arrangement.next_rows() {
                let spelling = arrangement.spell(row);
                if spelling < smallest {
                    smallest = spelling;
                    leaders.clear();
                }
                if spelling == smallest {
                    leaders.push((arrangement, row));
                }
            }
        }
        if position == 0 && grid.clue_count() == 81 {
            leaders.clear();
            arrangements = best_openings(&views);
        }
        for (arrangement, row) in leaders.drain(..).filter(|_| position < 8) {
            arrangement.extend(row, labels, &mut arrangements);
        }
        for (column, cell) in cells.iter_mut().enumerate() {
            let value = (smallest >> (32 - 4 * column) & 0xf) as u8;
            labels += u8::from(u16::from(value) == UNLABELLED);
            *cell = if u16::from(value) == UNLABELLED { labels } else { value };
        }
    }
    form
}

/// Of a complete grid's 23,328 ways to write a first row, those that allow the smallest second.
fn best_openings(views: &[Orientation; 2]) -> Vec<Arrangement<'_>> {
    let mut openings = Vec::with_capacity(36);
    for view in views {
        for row in 0..9 {
            for second in [1, 2].map(|step| row / 3 * 3 + (row + step) % 3) {
                openings.push((view, row, opening(&view.rows[row], &view.rows[second])));
            }
        }
    }
    let smallest = openings.iter().map(|(.., opening)| opening.second_row).min();
    let mut arrangements = Vec::new();
    for (view, row, opening) in openings.into_iter().filter(|(.., opening)| Some(opening.second_row) == smallest) {
        for order in &opening.orders {
            let columns = from_fn(|stack| order.as_chunks().0[stack]);
            arrangements.push(Arrangement { columns, ..Arrangement::new(view) }.reordered(row, 0, [0, 1, 2], [0; 3]));
        }
    }
    arrangements
}

/// The grid, or its transpose.
struct Orientation {
    rows: [[u8; 9]; 9],
    /// For each row, the set of earlier rows that are interchangeable with it. Two rows are interchangeable if both are
    /// empty, and they are in the same band or each in a wholly empty band.
    twins: [u16; 9],
}

impl Orientation {
    fn new(rows: [[u8; 9]; 9]) -> Orientation {
        let empty = (0..9).fold(0, |set, row| set | u16::from(rows[row] == [0; 9]) << row);
        let empty_bands = [0o007, 0o070, 0o700].into_iter().filter(|band| empty & band == *band).sum::<u16>();
        let twins = from_fn(|row| {
            let is_in = |set: u16| if set >> row & 1 == 1 { set } else { 0 };
            (is_in(empty) & 7 << (row / 3 * 3) | is_in(empty_bands)) & ((1 << row) - 1)
        });
        Orientation { rows, twins }
    }
}

/// A partial transform: the rows chosen so far, and the column order and labels as far as those rows decide them.
#[derive(Clone, Copy)]
struct Arrangement<'a> {
    view: &'a Orientation,
    /// Bit `r` is set once row `r` of the view has been written.
    used: u16,
    /// The view's columns, stack by stack, in their order so far.
    columns: [[u8; 3]; 3],
    /// How many columns of each stack are loose.
    loose: [u8; 3],
    /// What each digit is written as.
    labels: [u8; 10],
}

impl<'a> Arrangement<'a> {
    fn new(view: &'a Orientation) -> Arrangement<'a> {
        let labels = from_fn(|digit| if digit == 0 { 0 } else { UNLABELLED as u8 });
        Arrangement { view, used: 0, columns: [[0, 1, 2], [3, 4, 5], [6, 7, 8]], loose: [3; 3], labels }
    }

    /// The rows that may come next: the rest of the band that has been begun, or else any unused row. Of rows that are
    /// interchangeable, only the first is given.
    fn next_rows(&self) -> impl Iterator<Item = usize> {
        let begun = [0o007, 0o070, 0o700].into_iter().find(|band| self.used & band != 0 && self.used & band != *band);
        let free = begun.unwrap_or(0o777) & !self.used;
        ones(free.into()).filter(move |&row| self.view.twins[row] & free == 0)
    }

    #[inline(always)]
    fn values(&self, row: usize, stack: usize) -> [u16; 3] {
        let value = |column: u8| self.labels[usize::from(self.view.rows[row][usize::from(column)])].into();
        [value(self.columns[stack][0]), value(self.columns[stack][1]), value(self.columns[stack][2])]
    }

    fn loose_stacks(&self) -> u8 {
        self.loose.iter().map(|&loose| u8::from(loose == 3)).sum()
    }

    /// The smallest spelling of each stack of `row`.
    #[inline(always)]
    fn spell_stacks(&self, row: usize) -> [u16; 3] {
        let spell = |stack: usize| {
            let [a, b, c] = sorted(self.values(row, stack), self.loose[stack]);
            a << 8 | b << 4 | c
        };
        [spell(0), spell(1), spell(2)]
    }

    /// The smallest spelling of `row`.
    fn spell(&self, row: usize) -> Spelling {
        let [a, b, c] = sorted(self.spell_stacks(row), self.loose_stacks());
        Spelling::from(a) << 24 | Spelling::from(b) << 12 | Spelling::from(c)
    }

    /// Adds to `arrangements` the ways of continuing this one that give `row` its smallest spelling. `labels` is the
    /// number of labels given out before this row.
    fn extend(&self, row: usize, labels: u8, arrangements: &mut Vec<Arrangement<'a>>) {
        let within = [0, 1, 2].map(|stack| sorting_orders(self.values(row, stack), self.loose[stack]));
        for stacks in ones(sorting_orders(self.spell_stacks(row), self.loose_stacks())).map(|order| ORDERS[order]) {
            for first in ones(within[stacks[0]]) {
                let later = [within[stacks[1]], within[stacks[2]]];
                let has_many_ties = later == [ALL_ORDERS; 2] && self.is_settled_by(row, stacks[0]);
                let pairs = if has_many_ties { self.promising_pairs(row, stacks, first) } else { pairs(later) };
                for pair in ones(pairs) {
                    arrangements.push(self.reordered(row, labels, stacks, [first, pair / 8, pair % 8]));
                }
            }
        }
    }

    /// Whether `row` leaves no choice of order in `stack`.
    fn is_settled_by(&self, row: usize, stack: usize) -> bool {
        self.values(row, stack).iter().filter(|&&value| value == 0).count() <= 1
    }

    /// Narrows the column orders of the later two stacks, when `row` gives new labels to all of their cells.
    ///
    /// All their orders then spell `row` alike, but they decide the labels with which the next row starts. Returns the
    /// [`pairs`] of orders that give some next row its smallest start. `first` is the order of the first stack.
    fn promising_pairs(&self, row: usize, stacks: [usize; 3], first: usize) -> u64 {
        let digit = |row: usize, stack: usize, from: usize| {
            usize::from(self.view.rows[row][usize::from(self.columns[stack][from])])
        };
        let mut promising = 0;
        for next in (Arrangement { used: self.used | 1 << row, ..*self }).next_rows() {
            let mut weights = [0; 10];
            for (from, weight) in ORDERS[first].into_iter().zip([16, 4, 1]) {
                weights[digit(next, stacks[0], from)] = weight;
            }
            promising |= pairs([stacks[1], stacks[2]].map(|stack| {
                let costs = ORDERS.map(|[_, b, c]| weights[digit(row, stack, b)] + 2 * weights[digit(row, stack, c)]);
                let least = costs.into_iter().min();
                (0..6).fold(0, |set, order| set | u64::from(Some(costs[order]) == least) << order)
            }));
        }
        promising
    }

    /// This arrangement with `row` written next, its stacks in the order `stacks`, and their columns in the given
    /// [`ORDERS`]. New digits get the labels after `labels`. A loose column stays loose if it is blank in `row`.
    fn reordered(&self, row: usize, mut labels: u8, stacks: [usize; 3], orders: [usize; 3]) -> Arrangement<'a> {
        let mut next = Arrangement { used: self.used | 1 << row, loose: [0; 3], ..*self };
        for (position, (stack, order)) in stacks.into_iter().zip(orders).enumerate() {
            for (place, from) in ORDERS[order].into_iter().enumerate() {
                let column = self.columns[stack][from];
                let digit = usize::from(self.view.rows[row][usize::from(column)]);
                let is_new = u16::from(next.labels[digit]) == UNLABELLED;
                labels += u8::from(is_new);
                next.labels[digit] = if is_new { labels } else { next.labels[digit] };
                next.columns[position][place] = column;
                next.loose[position] += u8::from((digit == 0) & (place < self.loose[stack].into()));
            }
        }
        next
    }
}

/// The product of two sets of orders. Bit `8 * a + b` stands for order `a` of the first with order `b` of the second.
#[inline(always)]
fn pairs([a, b]: [u64; 2]) -> u64 {
    ones(a).fold(0, |pairs, a| pairs | b << (8 * a))
}

/// `values` with the first `loose` of them in ascending order.
#[inline(always)]
fn sorted([a, b, c]: [u16; 3], loose: u8) -> [u16; 3] {
    let low = a.min(b);
    let high = a.max(b);
    match loose {
        3 => [low.min(c), low.max(high.min(c)), high.max(c)],
        2 => [low, high, c],
        _ => [a, b, c],
    }
}

/// The [`ORDERS`] that sort the first `loose` of `values`, as a set. Blanks stay loose, so their order is left alone.
#[inline(always)]
fn sorting_orders(values: [u16; 3], loose: u8) -> u64 {
    let may_precede = |a: usize, b: usize| {
        u64::from((values[a] < values[b]) | ((values[a] == values[b]) & ((values[a] != 0) | (a < b))))
    };
    match loose {
        3 => {
            (0..).zip(ORDERS).fold(0, |set, (order, [a, b, c])| set | (may_precede(a, b) & may_precede(b, c)) << order)
        }
        2 => may_precede(0, 1) | may_precede(1, 0) << 1,
        _ => 1,
    }
}
