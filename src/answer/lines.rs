//! Lines, which end in LF, CRLF or CR, in any mixture.

use memchr::memchr2;

/// The length of the ending that `text` starts with, or `None` if more text could lengthen it.
#[inline]
pub fn ending_length(text: &[u8], ends_input: bool) -> Option<usize> {
    match text {
        [b'\r', b'\n', ..] => Some(2),
        // What Windows makes of CRLF in text mode.
        [b'\r', b'\r', b'\n', ..] => Some(3),
        [b'\r'] | [b'\r', b'\r'] if !ends_input => None,
        _ => Some(1),
    }
}

/// The length of the first line of `text` with its ending. It may lack one only if no text follows.
#[inline]
pub fn line_length(text: &[u8], ends_input: bool) -> Option<usize> {
    match memchr2(b'\n', b'\r', text) {
        Some(end) => Some(end + ending_length(&text[end..], ends_input)?),
        None => (ends_input && !text.is_empty()).then_some(text.len()),
    }
}

/// Each line of `text`, without its ending.
pub fn lines(mut text: &[u8]) -> impl Iterator<Item = &[u8]> + Clone {
    std::iter::from_fn(move || text.split_off(..line_length(text, true)?).map(without_ending))
}

/// How many line endings `text` has, if it does not end in one.
pub fn count_breaks(text: &[u8]) -> usize {
    match memchr::memchr(b'\r', text) {
        Some(_) => lines(text).count() - 1,
        None => memchr::memchr_iter(b'\n', text).count(),
    }
}

/// The length of the lines of `text` that are sure to be whole.
pub fn whole_lines_length(text: &[u8]) -> usize {
    let unsure = text.iter().rev().take_while(|&&byte| byte == b'\r').count();
    memchr::memrchr2(b'\n', b'\r', &text[..text.len() - unsure]).map_or(0, |end| end + 1)
}

/// A line without LF, CR, the end-of-file mark of DOS, or the byte order mark of a file that was appended.
#[inline]
pub fn without_ending(mut line: &[u8]) -> &[u8] {
    while let [rest @ .., b'\n' | b'\r' | 0x1a] = line {
        line = rest;
    }
    line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line)
}
