//! Telling arrays whose values are shifted, as models store them, from arrays of digits.

/// The `--offset` that the values of a grid call for, if they look shifted.
///
/// At 9x9, a grid whose values are one too high has no 0. It has a 10, and either many 10s or, for a puzzle's blanks,
/// many 1s.
/// A complete grid whose values are one too low has no 9, and about nine 0s.
pub fn offset_of(values: &[u8]) -> Option<i8> {
    let side = values.len().isqrt();
    let count = |value: usize| values.iter().filter(|&&other| usize::from(other) == value).count();
    let largest = usize::from(values.iter().copied().max().unwrap_or(0));
    if count(0) == 0 && largest == side + 1 && (count(largest) >= side / 2 || count(1) > 2 * side) {
        return Some(1);
    }
    (largest + 1 == side && (side / 2 + 1..=side + side / 2 + 1).contains(&count(0))).then_some(-1)
}

/// The offset that most of some grids call for.
pub fn usual_offset(offsets: impl ExactSizeIterator<Item = Option<i8>>) -> Option<i8> {
    let grids = offsets.len();
    let offsets: Vec<i8> = offsets.flatten().collect();
    [1, -1].into_iter().find(|&offset| 2 * offsets.iter().filter(|&&other| other == offset).count() > grids)
}
