//! A stable sort that is compiled once.
//!
//! The standard library's is compiled anew for each call, at several kilobytes each. These are for lists off the hot
//! paths.

use std::cmp::Ordering;

/// Like [`slice::sort_by`].
pub fn sort_by<T>(items: &mut [T], compare: impl Fn(&T, &T) -> Ordering) {
    if items.len() < 2 {
        return;
    }
    let swaps = swaps_that_sort(items.len(), &|one, other| compare(&items[one], &items[other]));
    for (place, other) in swaps.into_iter().enumerate() {
        items.swap(place, other);
    }
}

/// Like [`slice::sort_by_key`].
pub fn sort_by_key<T, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K) {
    sort_by(items, |one, other| key(one).cmp(&key(other)));
}

/// For each place in turn, the place to swap it with.
#[inline(never)]
fn swaps_that_sort(length: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut sources: Vec<usize> = (0..length).collect();
    sources.sort_by(|&one, &other| compare(one, other));
    for place in 0..length {
        // An item that began at an earlier place has been swapped away from there.
        while sources[place] < place {
            sources[place] = sources[sources[place]];
        }
    }
    sources
}

#[cfg(test)]
mod tests {
    use crate::util::Random;

    #[test]
    fn it_agrees_with_the_standard_sort() {
        let mut random = Random::new(1, 0);
        for length in 0..100 {
            let mut items: Vec<(u64, usize)> = (0..length).map(|index| (random.next() % 9, index)).collect();
            let mut expected = items.clone();
            expected.sort_by_key(|&(key, _)| key);
            super::sort_by_key(&mut items, |&(key, _)| key);
            assert_eq!(items, expected);
        }
    }
}
