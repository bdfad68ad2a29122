//! Recognising files that do not hold 9x9 puzzles, so that the message can say what they are.

use crate::dataset::error::Refusal;
use crate::dataset::records::text::cells::{OTHER_SIDES, groups, is_cell};
use crate::dataset::records::text::lines::lines;
use crate::dataset::records::text::row::is_comment;

/// How much of the start of a file is looked at to tell its kind.
const START_BYTES: usize = 4096;

/// Refuses a file that is surely of another kind.
pub(crate) fn refuse_other_files(head: &[u8]) -> Result<(), Refusal> {
    const SIGNATURES: [(&[u8], &str); 4] = [
        (b"\xfd7zXZ\0", "compressed with xz, not gzip or zstd; unpack it first"),
        (b"version https://git-lfs", "this is a Git LFS pointer, not the data; fetch the file with `git lfs pull`"),
        (b"ARROW1\0", "this is an Arrow (Feather) file; save it as Parquet"),
        (b"%PDF-", "this is a PDF document, not puzzle text"),
    ];
    let start = &head[..head.len().min(START_BYTES)];
    if let Some((_, message)) = SIGNATURES.iter().find(|(signature, _)| start.starts_with(signature)) {
        return Err(Refusal::Foreign(message));
    }
    if start.starts_with(b"BZh") && start.get(4..10) == Some(b"1AY&SY") {
        return Err(Refusal::Foreign("compressed with bzip2, not gzip or zstd; unpack it first"));
    }
    // One control character in twenty is more than stray bytes explain.
    let controls = start.iter().filter(|byte| byte.is_ascii_control() && !byte.is_ascii_whitespace()).count();
    if controls > 1 && controls * 20 > start.len() {
        return Err(Refusal::Foreign(
            "binary data, not puzzle text (if it is UTF-16 text, it needs a byte order mark)",
        )
        .at(1));
    }
    let markup = start.trim_ascii_start().to_ascii_lowercase();
    let has = |tags: &[&str]| tags.iter().any(|tag| memchr::memmem::find(&markup, tag.as_bytes()).is_some());
    match &markup[..] {
        [b'<', ..] if has(&["<html", "<!doctype html", "<table", "<body", "<div", "<pre"]) => {
            Err(Refusal::Foreign("this is HTML, not puzzle text; perhaps a page was saved in place of the file"))
        }
        _ => Ok(()),
    }
}

/// The lines of the start of a text that have a digit and few words.
fn numeric_lines(head: &[u8]) -> Vec<&[u8]> {
    let is_numeric = |line: &&[u8]| {
        let has_word = line.windows(3).any(|three| three.iter().all(u8::is_ascii_lowercase) && three != b"xxx");
        line.iter().any(|&byte| byte.is_ascii_digit() || byte == b'.') && !has_word && !is_comment(line)
    };
    lines(&head[..head.len().min(START_BYTES)]).filter(is_numeric).collect()
}

/// The side of the grids that a text draws, if nearly every line is a row of one that is not 9x9.
pub(crate) fn drawn_side(head: &[u8]) -> Option<usize> {
    if groups(&head[..head.len().min(START_BYTES)])
        .any(|group| group.len() >= 81 && group.iter().any(u8::is_ascii_digit))
    {
        return None;
    }
    let rows = numeric_lines(head);
    let is_row = |line: &[u8], side: usize| {
        let is_in_range =
            side > 9 || line.iter().all(|&byte| !byte.is_ascii_digit() || usize::from(byte - b'0') <= side);
        let fields = line.split(|byte| b",;\t".contains(byte)).count();
        let is_short = groups(line).all(|group| group.len() <= 2);
        is_in_range
            && (groups(line).flatten().count() == side || (is_short && [groups(line).count(), fields].contains(&side)))
    };
    let fits = |&side: &usize| {
        rows.len() + 1 >= side && 10 * rows.iter().filter(|line| is_row(line, side)).count() >= 9 * rows.len()
    };
    OTHER_SIDES.into_iter().find(fits)
}

/// As much of a text as [`explain`] looks at.
pub(crate) fn start_of(head: &[u8]) -> Vec<u8> {
    head[..head.len().min(START_BYTES)].to_vec()
}

/// Guesses what a text is if nothing in it is a puzzle: a list of coordinates, or grids of another size.
pub(crate) fn explain(head: &[u8]) -> Option<Refusal> {
    let start = &head[..head.len().min(START_BYTES)];
    // Coordinates are single digits that come in threes, on lines or in brackets: a row, a column and a digit.
    let numbers = |part: &[u8]| {
        // Only a short part, such as `12=3`, may run its digits together.
        let is_apart = part.len() > "r1c1=1".len();
        let lengths = part.split(|byte| !byte.is_ascii_digit()).map(<[u8]>::len).filter(|&length| length > 0);
        lengths.flat_map(|length| if is_apart { vec![length] } else { vec![1; length] }).collect::<Vec<_>>()
    };
    let has_triples = |ends: &[u8]| {
        let parts: Vec<_> =
            start.split(|byte| ends.contains(byte)).map(numbers).filter(|numbers| !numbers.is_empty()).collect();
        parts.len() > 9 && 10 * parts.iter().filter(|lengths| lengths[..] == [1, 1, 1]).count() >= 8 * parts.len()
    };
    let is_packed = |side: &usize| {
        start.split(|&byte| !is_cell(byte)).any(|run| run.len() == side * side && run.iter().any(u8::is_ascii_digit))
    };
    if has_triples(b"\n)]}") || has_triples(b"\n ,;") {
        return Some(Refusal::Foreign(
            "this looks like a list of coordinates (row, column, digit); write each puzzle as 81 cells",
        ));
    }
    drawn_side(head).or_else(|| OTHER_SIDES.into_iter().find(is_packed)).map(Refusal::OtherSize)
}
