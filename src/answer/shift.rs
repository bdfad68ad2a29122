//! Telling arrays whose values are shifted, as models store them, from arrays of digits.

/// What must be subtracted from the values of a grid, if they look shifted.
///
/// At 9x9, a grid whose values are two too high has nothing below 2. Its highest value is 11, and it has either many
/// 11s or, for a puzzle's blanks, many 2s. A complete grid whose values are too low has no 9, and about nine of its
/// lowest value, which is 0 or less.
pub fn offset_of(values: &[f64]) -> Option<i64> {
    let side = values.len().isqrt();
    let count = |value: f64| values.iter().filter(|&&other| other == value).count();
    let highest = values.iter().copied().fold(f64::MIN, f64::max);
    let offset = highest - side as f64;
    let is_shifted = if values.iter().any(|&value| value < offset || value.fract() != 0.0) {
        false
    } else if offset > 0.0 {
        count(highest) >= side / 2 || count(offset) > 2 * side
    } else {
        offset < 0.0 && (count(offset) > 2 * side || count(offset + 1.0).abs_diff(side + 1) <= side / 2)
    };
    is_shifted.then_some(offset as i64)
}

/// The offset that most of some grids call for.
pub fn usual_offset(offsets: &[Option<i64>]) -> Option<i64> {
    let is_usual = |&offset: &i64| 2 * offsets.iter().filter(|&&other| other == Some(offset)).count() > offsets.len();
    offsets.iter().flatten().copied().find(is_usual)
}

/// [`offset_of`] for values that are bytes.
pub fn offset_of_digits(digits: &[u8]) -> Option<i64> {
    offset_of(&Vec::from_iter(digits.iter().copied().map(f64::from)))
}

/// The offset that most of some rows of digits call for, if they look shifted.
pub fn offset_of_rows<'a>(rows: impl Iterator<Item = &'a [u8]>) -> Option<i64> {
    usual_offset(&Vec::from_iter(rows.take(1000).map(offset_of_digits)))
}
