//! The column orders with which a complete grid's minlex form can open.
//!
//! After relabelling, a full first row spells 123456789 in all 1,296 column orders, so the second row decides between
//! them. The second row is one of only 12,096 permutations of the first, and a table has the best orders for each.

use std::array::from_fn;
use std::collections::HashMap;
use std::sync::LazyLock;

/// The orders of three things.
pub(super) const ORDERS: [[usize; 3]; 6] = [[0, 1, 2], [1, 0, 2], [0, 2, 1], [1, 2, 0], [2, 0, 1], [2, 1, 0]];

/// A column for each place.
type Columns = [u8; 9];

/// How two rows are best written.
pub(super) struct Opening {
    /// The second row at its smallest: for each place, the place of its digit in the first.
    pub second_row: Columns,
    /// Every order of the columns that writes it so.
    pub orders: Vec<Columns>,
}

/// The best way to write `first` and `second`, which must be two full rows of one band, without a clash.
pub(super) fn opening(first: &[u8; 9], second: &[u8; 9]) -> &'static Opening {
    static OPENINGS: LazyLock<HashMap<Columns, Opening>> = LazyLock::new(all_openings);
    let mut column_of = [0; 10];
    for (column, &digit) in (0..).zip(first) {
        column_of[usize::from(digit)] = column;
    }
    &OPENINGS[&second.map(|digit| column_of[usize::from(digit)])]
}

/// Builds the table. Second rows are visited in ascending order, so one that is not in the table yet is the smallest of
/// all the rows that column orders can turn it into. All of those rows are then entered with it.
fn all_openings() -> HashMap<Columns, Opening> {
    let mut openings = HashMap::new();
    for second_row in second_rows() {
        if openings.contains_key(&second_row) {
            continue;
        }
        for order in column_orders() {
            let mut reordered = [0; 9];
            for (column, source) in order.into_iter().zip(second_row) {
                reordered[usize::from(column)] = order[usize::from(source)];
            }
            openings.entry(reordered).or_insert(Opening { second_row, orders: Vec::new() }).orders.push(order);
        }
    }
    openings
}

/// In ascending order, the permutations that take every digit out of its box.
fn second_rows() -> Vec<Columns> {
    let mut rows = vec![[0; 9]];
    for place in 0..9 {
        for mut row in std::mem::take(&mut rows) {
            for source in (0..9).filter(|&source| usize::from(source) / 3 != place / 3) {
                if !row[..place].contains(&source) {
                    row[place] = source;
                    rows.push(row);
                }
            }
        }
    }
    rows
}

/// The 1,296 orders of the columns that keep each stack together.
fn column_orders() -> impl Iterator<Item = Columns> {
    (0..1296).map(|number| {
        let [stacks, within @ ..] = [216, 36, 6, 1].map(|unit| ORDERS[number / unit % 6]);
        from_fn(|place| (3 * stacks[place / 3] + within[place / 3][place % 3]) as u8)
    })
}
