//! Turning measurements and traces into text and pages.

pub mod bench;
pub mod board;
mod charts;
pub mod check;
pub mod explanation;
mod figure;
pub mod page;
pub mod playback;
pub mod profile;

pub mod score;
pub mod split;
pub mod table;
mod verdict;

use crate::console::{counted, grouped};

/// The columns of a terminal.
const WIDTH: usize = 80;

/// A report as JSON.
pub fn json(report: &impl serde::Serialize) -> serde_json::Result<String> {
    Ok(serde_json::to_string_pretty(report)? + "\n")
}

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

/// A long time, in seconds, to one or two digits of a fitting unit.
pub fn rough_time(seconds: f64) -> String {
    let units = [(31_557_600.0, "year"), (86_400.0, "day"), (3600.0, "hour"), (60.0, "minute")];
    let (size, unit) = units.into_iter().find(|&(size, _)| seconds >= 2.0 * size).unwrap_or((1.0, "second"));
    match seconds / size {
        amount @ 1000.0.. => format!("{amount:.0e} {unit}s"),
        amount => counted(amount.ceil() as u64, unit),
    }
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

/// What goes before a figure if it is a lower bound.
fn at_least(is_bound: bool) -> &'static str {
    if is_bound { "≥ " } else { "" }
}

/// A ratio whose true value may be higher, or lower. If it may be either, nothing can be said.
fn ratio(ratio: f64, may_be_higher: bool, may_be_lower: bool) -> Option<String> {
    let mark = if may_be_lower { "≤ " } else { at_least(may_be_higher) };
    (!(may_be_higher && may_be_lower)).then(|| format!("{mark}{}x", rounded(ratio)))
}

/// A paragraph for a terminal, hanging from a `bullet`. Paths and puzzles are never broken.
fn wrapped(text: &str, bullet: &str) -> String {
    wrapped_at(WIDTH, text, bullet)
}

fn wrapped_at(width: usize, text: &str, bullet: &str) -> String {
    if bullet.len() + text.len() <= width && !text.contains('\n') {
        return format!("{bullet}{text}\n");
    }
    let indent = " ".repeat(bullet.len());
    let options = textwrap::Options::new(width).break_words(false);
    let options = options.word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::fill(text, options.initial_indent(bullet).subsequent_indent(&indent)) + "\n"
}

/// A user's text as a CSV field that a spreadsheet will not take for a formula.
pub fn csv_field(text: &str) -> String {
    let guard = if text.starts_with(['=', '+', '-', '@', '\t', '\r']) { "'" } else { "" };
    if text.contains([',', '"', '\n', '\r']) {
        format!("\"{guard}{}\"", text.replace('"', "\"\""))
    } else {
        format!("{guard}{text}")
    }
}

/// Compares with a file of `tests/snapshots`, which `UPDATE_SNAPSHOTS=1` writes instead.
#[cfg(test)]
fn assert_snapshot(name: &str, text: &str) {
    let path = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/snapshots").join(name);
    if std::env::var_os("UPDATE_SNAPSHOTS").is_some() {
        std::fs::write(&path, text).unwrap();
    }
    assert_eq!(text, std::fs::read_to_string(path).unwrap());
}
