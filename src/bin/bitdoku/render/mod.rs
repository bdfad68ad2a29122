//! Turning measurements and traces into text and pages.

pub mod bench;
pub mod board;
mod charts;
pub mod page;
pub mod playback;
pub mod profile;
pub mod table;

/// A number to about three significant digits.
pub fn rounded(value: f64) -> String {
    match value {
        99.5.. => crate::console::grouped(value.round() as u64),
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

/// What a search was asked to do.
pub fn goal(first: bool) -> &'static str {
    if first { "first solution only" } else { "proving uniqueness" }
}
