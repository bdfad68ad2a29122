//! How many families of each size the validation and test sets take, so that both have exactly their rows.
//!
//! That is a subset sum for two targets. The search takes the sizes from the largest down. It first tries each part's
//! fair share of the families, which nearly always succeeds, since the smallest families can make up the rest.

use std::collections::{BTreeMap, HashSet};

use super::{Relative, Unsplittable, families};
use crate::util::Random;

/// The search gives up after so many dead ends, which takes about a second.
const MOST_DEAD_ENDS: usize = 1_000_000;

/// Something of the validation set, and of the test set.
pub type TwoSets = [usize; 2];
pub const VALIDATION: usize = 0;
pub const TEST: usize = 1;

/// How many families of one size each of those takes.
pub struct Share {
    pub size: usize,
    pub families: TwoSets,
}

/// A set of numbers of rows, with a bit for each.
#[derive(Clone)]
struct Sums(Vec<u64>);

impl Sums {
    fn has(&self, sum: usize) -> bool {
        self.0.get(sum / 64).is_some_and(|word| word >> (sum % 64) & 1 == 1)
    }

    /// Adds each of its sums plus `more`. On one long number, that is `self |= self << more`.
    fn add_option(&mut self, more: usize) {
        let words = more / 64;
        for index in (words..self.0.len()).rev() {
            let lower = (index - words).checked_sub(1).map_or(0, |below| self.0[below]);
            let both = u128::from(self.0[index - words]) << 64 | u128::from(lower);
            let shifted = both << (more % 64);
            self.0[index] |= (shifted >> 64) as u64;
        }
    }
}

/// One search for shares.
struct ShareSearch {
    largest: usize,
    random: Random,
    /// Each index of the sizes from which some wanted rows cannot be made.
    dead_ends: HashSet<(usize, TwoSets)>,
}

pub struct FamilyCounts {
    /// Each size of family, largest first, and how many families have it.
    sizes: Vec<(usize, usize)>,
    /// At each index of `sizes` and one more, the sums that the families from there on can make.
    sums: Vec<Sums>,
    rows: usize,
}

impl FamilyCounts {
    pub fn new(members: &[Relative], wanted: TwoSets) -> FamilyCounts {
        let mut counts = BTreeMap::<usize, usize>::new();
        for family in families(members) {
            *counts.entry(family.len()).or_default() += 1;
        }
        // Larger sums are of no use, even as advice.
        let largest_sum = wanted[VALIDATION] + wanted[TEST] + 2 * counts.keys().last().unwrap_or(&0);
        let mut reached = Sums(vec![0; largest_sum / 64 + 1]);
        reached.0[0] = 1;
        let mut sums = vec![reached.clone()];
        for (&size, &count) in &counts {
            // Lots of 1, 2, 4 and so on add up to any number of these families.
            let mut left = count;
            let mut lot = 1;
            while left > 0 {
                reached.add_option(size * lot.min(left));
                left -= lot.min(left);
                lot *= 2;
            }
            sums.push(reached.clone());
        }
        sums.reverse();
        FamilyCounts { sizes: counts.into_iter().rev().collect(), sums, rows: members.len() }
    }

    /// The shares that give parts of exactly the `wanted` rows, if it finds any. Families of more than `largest` rows
    /// stay in the training set as far as they can.
    pub fn share_out(&self, wanted: TwoSets, largest: usize, random: Random) -> Option<Vec<Share>> {
        let mut shares =
            self.search(0, wanted, self.rows, &mut ShareSearch { largest, random, dead_ends: HashSet::new() })?;
        shares.reverse();
        Some(shares)
    }

    fn may_reach(&self, index: usize, wanted: TwoSets) -> bool {
        [wanted[VALIDATION], wanted[TEST], wanted[VALIDATION] + wanted[TEST]]
            .into_iter()
            .all(|sum| self.sums[index].has(sum))
    }

    /// The shares from `index` on, last first. Those families have so many `rows` in all.
    fn search(&self, index: usize, wanted: TwoSets, rows: usize, attempt: &mut ShareSearch) -> Option<Vec<Share>> {
        if !self.may_reach(index, wanted) || attempt.dead_ends.contains(&(index, wanted)) {
            return None;
        }
        let Some(&(size, count)) = self.sizes.get(index) else { return Some(Vec::new()) };
        // Rounding at random gives a rare size its fair chance too.
        let offered = if size > attempt.largest { 0 } else { count };
        let fair = wanted.map(|wanted| (offered * wanted + attempt.random.below(rows)) / rows);
        for validation in outwards(fair[VALIDATION], count.min(wanted[VALIDATION] / size)) {
            if !self.sums[index + 1].has(wanted[VALIDATION] - validation * size) {
                continue;
            }
            for test in outwards(fair[TEST], (count - validation).min(wanted[TEST] / size)) {
                let rest = [wanted[VALIDATION] - validation * size, wanted[TEST] - test * size];
                if let Some(mut shares) = self.search(index + 1, rest, rows - count * size, attempt) {
                    shares.push(Share { size, families: [validation, test] });
                    return Some(shares);
                }
                if attempt.dead_ends.len() > MOST_DEAD_ENDS {
                    return None;
                }
            }
        }
        attempt.dead_ends.insert((index, wanted));
        None
    }

    /// Up to two pairs of sizes that are possible, near the `wanted` ones.
    fn nearest_possible(&self, wanted: TwoSets) -> Vec<TwoSets> {
        let is_possible = |sizes: &TwoSets| {
            sizes[TEST] > 0
                && sizes[VALIDATION] + sizes[TEST] < self.rows
                && self.share_out(*sizes, usize::MAX, Random::new(0, 0)).is_some()
        };
        let reach = 2 * self.sizes[0].0;
        let near = |wanted: usize| {
            outwards(wanted, wanted + reach).take(2 * reach + 1).filter(|&rows| self.sums[0].has(rows)).take(8)
        };
        let validations =
            Vec::from_iter(near(wanted[VALIDATION]).filter(|&rows| (rows == 0) == (wanted[VALIDATION] == 0)));
        let with_test = |test: usize| validations.iter().map(|&validation| [validation, test]).find(is_possible);
        near(wanted[TEST]).filter_map(with_test).take(2).collect()
    }

    /// Says that the `wanted` sizes are not possible, and which are.
    pub fn refusal(&self, wanted: TwoSets) -> Unsplittable {
        let words = |[validation, test]: TwoSets| match validation {
            0 => format!("test {test}"),
            _ => format!("test {test} with validation {validation}"),
        };
        let possible = Vec::from_iter(self.nearest_possible(wanted).into_iter().map(words));
        let advice = match &possible[..] {
            [] => format!(
                "its largest family of related rows has {} of the {}, so no split is near",
                self.sizes[0].0, self.rows
            ),
            _ => format!("the nearest that are possible: {}", possible.join(", or ")),
        };
        Unsplittable(format!("related rows stay together, and no split was found with {}; {advice}", words(wanted)))
    }
}

/// The numbers up to `most`, by their distance from `start`.
fn outwards(start: usize, most: usize) -> impl Iterator<Item = usize> {
    let start = start.min(most);
    let at_distance =
        move |distance: usize| [start.checked_sub(distance), Some(start + distance + 1).filter(|&above| above <= most)];
    (0..=start.max(most - start)).flat_map(at_distance).flatten()
}
