//! Telling arrays whose values are shifted, as models store them, from arrays of digits.

/// The `--offset` that the 81 values of a grid call for, if they look shifted.
///
/// With one added, there is no 0, and there are many 10s or, for a puzzle's blanks, many 1s.
/// With one taken away, a complete grid has no 9, and about nine 0s.
pub fn offset_of(values: &[u8; 81]) -> Option<i8> {
    let count = |value: u8| values.iter().filter(|&&other| other == value).count();
    let largest = values.iter().copied().max().unwrap_or(0);
    match (count(0), largest) {
        (0, ..=10) if count(10) >= 4 || (largest == 10 && count(1) > 18) => Some(1),
        (5..=14, 8) => Some(-1),
        _ => None,
    }
}

/// The offset that most of some grids call for.
pub fn usual_offset(offsets: impl ExactSizeIterator<Item = Option<i8>>) -> Option<i8> {
    let grids = offsets.len();
    let offsets: Vec<i8> = offsets.flatten().collect();
    [1, -1].into_iter().find(|&offset| 2 * offsets.iter().filter(|&&other| other == offset).count() > grids)
}
