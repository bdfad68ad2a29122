//! Which families the validation and test sets take, so that each has the mix of the whole.

use std::collections::HashMap;

use super::counts::{Share, TEST, VALIDATION};
use super::{Part, Relative, families};

/// For each stratum, its rows in each part.
type Mix = Vec<[u64; 3]>;

/// Gives each member its part in `parts`, where its row is. The members are sorted by family.
pub fn deal(members: &[Relative], shares: &[Share], strata: usize, parts: &mut [Option<Part>]) -> Mix {
    let mut mix = vec![[0; 3]; strata];
    for member in members {
        parts[member.row as usize] = Some(Part::Train);
        mix[member.stratum as usize][Part::Train as usize] += 1;
    }
    let mut starts_by_size: HashMap<usize, Vec<u32>> = HashMap::new();
    let mut start = 0;
    for family in families(members) {
        starts_by_size.entry(family.len()).or_default().push(start);
        start += family.len() as u32;
    }
    let totals: Vec<u64> = mix.iter().map(|rows| rows[Part::Train as usize]).collect();
    // The test set goes first, so that it stays as it is if a validation set is added.
    for (side, part) in [(TEST, Part::Test), (VALIDATION, Part::Validation)] {
        let rows = shares.iter().map(|share| share.size * share.families[side]).sum::<usize>();
        let mut room = quotas(&totals, rows as u64);
        // The largest families go first, and the smaller ones fill what room they leave.
        for &Share { size, families } in shares {
            let starts = starts_by_size.entry(size).or_default();
            for member in take_families(members, size, starts, families[side], &mut room) {
                parts[member.row as usize] = Some(part);
                mix[member.stratum as usize][Part::Train as usize] -= 1;
                mix[member.stratum as usize][part as usize] += 1;
            }
        }
    }
    mix
}

/// Takes the `wanted` number of families of one `size` out of their `starts`, and returns their members. Those that
/// fit the `room` go first, and then those that overfill it by ever more.
fn take_families<'a>(
    members: &'a [Relative],
    size: usize,
    starts: &mut Vec<u32>,
    wanted: usize,
    room: &mut [i64],
) -> Vec<&'a Relative> {
    let mut taken = Vec::new();
    let mut slack = 0;
    while taken.len() < wanted * size {
        starts.retain(|&start| {
            let family = &members[start as usize..][..size];
            let is_taken = taken.len() < wanted * size && take(family, room, slack);
            if is_taken {
                taken.extend(family);
            }
            !is_taken
        });
        slack += 1 + slack / 2;
    }
    taken
}

/// Takes the `room` for a family in its strata, unless that would overfill one by more than `slack`.
fn take(family: &[Relative], room: &mut [i64], slack: i64) -> bool {
    family.iter().for_each(|member| room[member.stratum as usize] -= 1);
    let fits = family.iter().all(|member| room[member.stratum as usize] >= -slack);
    if !fits {
        family.iter().for_each(|member| room[member.stratum as usize] += 1);
    }
    fits
}

/// Shares out some `rows` in proportion to `totals`. Rounding each running sum keeps every share within a row.
fn quotas(totals: &[u64], rows: u64) -> Vec<i64> {
    let all: u64 = totals.iter().sum();
    let mut sum = 0;
    let mut given = 0;
    let next = |total: &u64| {
        sum += total;
        let before = std::mem::replace(&mut given, (sum * rows + all / 2) / all);
        (given - before) as i64
    };
    totals.iter().map(next).collect()
}

/// The most points by which a stratum's share of a part differs from its share of the whole. A difference that only
/// comes of rounding to whole rows does not count.
pub fn error_of(mix: &Mix) -> f64 {
    let sizes = Part::ALL.map(|part| mix.iter().map(|rows| rows[part as usize]).sum::<u64>() as f64);
    let all: f64 = sizes.iter().sum();
    let mut worst: f64 = 0.0;
    for rows in mix {
        let share = rows.iter().sum::<u64>() as f64 / all;
        for part in Part::ALL {
            let size = sizes[part as usize];
            let rows_off = (rows[part as usize] as f64 - share * size).abs();
            // The training set is the rest, so it has the rounding of both others.
            if rows_off >= if part == Part::Train { 2.0 } else { 1.0 } {
                worst = worst.max(100.0 * rows_off / size);
            }
        }
    }
    worst
}
