//! The mix of each part of a split.

use bitdoku::audit::Part;
use bitdoku::util::printable;

use super::table::TextTable;
use crate::console::grouped;

/// A column of many values would fill the terminal.
const MOST_ROWS: usize = 40;

/// The share of each stratum of the `column` in the whole and in each part.
pub fn mix(column: &str, mix: &[(String, [u64; 3])]) -> String {
    let size = |part: Part| mix.iter().map(|(_, rows)| rows[part as usize]).sum::<u64>();
    let parts: Vec<(Part, u64)> =
        Part::ALL.into_iter().map(|part| (part, size(part))).filter(|&(_, size)| size > 0).collect();
    let total: u64 = parts.iter().map(|(_, size)| size).sum();
    let percent = |rows: u64, size: u64| format!("{:.1}%", 100.0 * rows as f64 / size as f64);
    let mut table = TextTable::new(
        1,
        [printable(column), "all".to_owned()].into_iter().chain(parts.iter().map(|(part, _)| part.to_string())),
    );
    for (value, rows) in mix.iter().take(MOST_ROWS) {
        let value = if value.is_empty() { "(empty)".to_owned() } else { printable(value) };
        let shares = parts.iter().map(|&(part, size)| percent(rows[part as usize], size));
        table.push([value, percent(rows.iter().sum(), total)].into_iter().chain(shares));
    }
    if mix.len() > MOST_ROWS {
        table.push([format!("and {} more", grouped((mix.len() - MOST_ROWS) as u64))]);
    }
    table.text()
}
