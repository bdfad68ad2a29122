//! A search node, and how the sliced code finds its way around one.

use super::plane::{Plane, three};
use super::transpose::Sheet;

/// Everything that is known at one point of a search: 324 bits, a word for each band.
///
/// A band is three boxes in a row (words 0 to 2) or in a column (words 3 to 5). It has three lines, and a digit
/// takes a different line in each box, so the digit has six possible *routes* through the band:
///
/// ```text
/// route     0       1       2       3       4       5
/// line 0  x . .   . . x   . x .   x . .   . x .   . . x
/// line 1  . x .   x . .   . . x   . . x   x . .   . x .
/// line 2  . . x   . x .   x . .   . x .   . . x   x . .
/// ```
///
/// A set bit is a route that is still possible:
///
/// ```text
/// bit  63 .. 54 | 53 .. 48 | .. | 11 .. 6 | 5 4 3 2 1 0
///      spare    | digit 9  | .. | digit 2 | routes of digit 1
/// ```
pub(super) type Node = [u64; 6];

/// A digit's six routes through one band, as planes.
pub(super) type Routes<V> = [V; 6];

/// The two routes that use `line` in the band's box number `position`.
#[inline(always)]
fn routes_through(position: usize, line: usize) -> [usize; 2] {
    [(line + 3 - position) % 3, 3 + (line + position) % 3]
}

/// The planes of one band, as one of its boxes sees them.
pub(super) struct Band<'a, V> {
    digits: &'a mut [Routes<V>],
    /// The routes through each of the box's three triads, the runs of three cells along the band.
    through: [[usize; 2]; 3],
}

impl<'a, V: Plane> Band<'a, V> {
    /// The horizontal and the vertical band of box number `index`, in a sheet of planes.
    #[inline(always)]
    pub fn crossing_at(sheet: &'a mut Sheet<V>, index: usize) -> [Band<'a, V>; 2] {
        let (down, across) = (index / 3 % 3, index % 3);
        let (horizontal, vertical) = sheet.0.split_at_mut(3);
        [Band::new(&mut horizontal[down], across), Band::new(&mut vertical[across], down)]
    }

    #[inline(always)]
    fn new(planes: &'a mut [V; 64], position: usize) -> Band<'a, V> {
        Band { digits: &mut planes.as_chunks_mut().0[..9], through: three!(|line| routes_through(position, line)) }
    }

    /// The triads in which `digit` may still sit.
    #[inline(always)]
    pub fn triads(&self, digit: usize) -> [V; 3] {
        let routes = &self.digits[digit];
        three!(|line| routes[self.through[line][0]] | routes[self.through[line][1]])
    }

    /// Drops the routes of `digit` through any triad that is not in `triads`.
    #[inline(always)]
    pub fn keep(&mut self, digit: usize, triads: [V; 3]) {
        let routes = &mut self.digits[digit];
        for line in 0..3 {
            routes[self.through[line][0]] &= triads[line];
            routes[self.through[line][1]] &= triads[line];
        }
    }
}

/// The lanes in which some digit has no route through some band.
#[inline(always)]
pub(super) fn routeless<V: Plane>(sheet: &Sheet<V>) -> V {
    let mut routed = !V::repeat(sheet.simd(), 0);
    for band in &sheet.0 {
        for &[a, b, c, d, e, f] in &band.as_chunks().0[..9] {
            routed &= a | b | c | d | e | f;
        }
    }
    !routed
}
