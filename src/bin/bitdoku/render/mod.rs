//! Turning measurements and traces into text and pages.

pub mod bench;
pub mod board;
mod charts;
pub mod page;
pub mod playback;
pub mod profile;
pub mod table;

use crate::console::grouped;

/// A number to about three significant digits.
pub fn rounded(value: f64) -> String {
    match value {
        99.5.. => grouped(value.round() as u64),
        9.95.. => format!("{value:.1}"),
        _ => format!("{value:.2}"),
    }
}

/// Nanoseconds in a fitting unit.
pub fn duration(nanoseconds: f64) -> String {
    let fitting = [(1e9, "s"), (1e6, "ms"), (1e3, "µs")].into_iter().find(|&(size, _)| nanoseconds >= size * 0.9995);
    let (size, unit) = fitting.unwrap_or((1.0, "ns"));
    format!("{} {unit}", rounded(nanoseconds / size))
}

/// A bar of a histogram, and its count.
pub fn bar(count: u64, tallest: u64) -> String {
    if count == 0 {
        String::new()
    } else {
        format!("{} {}", "█".repeat((count * 24).div_ceil(tallest) as usize), grouped(count))
    }
}

/// What a search was asked to do.
pub fn goal(first: bool) -> &'static str {
    if first { "first solution only" } else { "proving uniqueness" }
}
