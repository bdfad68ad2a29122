//! Parts that share nothing.

use std::collections::BTreeMap;

use bitdoku::audit::{Part, PartSize, Split, Splitter, Unsplittable, survey};
use bitdoku::{Generator, Grid, Puzzles, Solver, Transform, minimize_all};
use proptest::prelude::*;

use crate::{on_threads, seeded};

/// Rows in families of these sizes, each with the number of its family, which owes nothing to the code under test.
///
/// A relative is in turn a copy, a disguise, another puzzle of the same solution, and such a puzzle in disguise.
fn planted(sizes: &[usize]) -> Vec<(Grid, usize)> {
    let mut rows = Vec::new();
    for (family, (puzzle, &size)) in Generator::new(5).generate(0..sizes.len() as u64).iter().zip(sizes).enumerate() {
        let solution = *Solver::new().solve(puzzle).solution().unwrap();
        for number in 0..size as u64 {
            let mut relative = *puzzle;
            if number % 4 > 1 {
                relative = minimize_all(&[solution], number)[0].unwrap();
            }
            if number % 2 == 1 {
                relative = Transform::random(family as u64, number).apply(&relative);
            }
            rows.push((relative, family));
        }
    }
    rows.sort();
    rows
}

fn split(rows: &[(Grid, usize)], strata: &[String], sizes: [u64; 2], seed: u64) -> Result<Split, Unsplittable> {
    let puzzles = Puzzles::from(Vec::from_iter(rows.iter().map(|&(puzzle, _)| puzzle)));
    let mut splitter = Splitter::default();
    splitter.add(survey(&Solver::new(), &puzzles.into()), strata)?;
    splitter.split(PartSize::Rows(sizes[0]), PartSize::Rows(sizes[1]), seed)
}

fn rows_of(split: &Split, part: Part) -> u64 {
    split.parts.iter().filter(|&&own| own == Some(part)).count() as u64
}

/// Whether some whole families make a test and a validation set of these sizes, by trying every way.
fn is_possible(families: &[usize], [test, validation]: [i64; 2]) -> bool {
    let Some((&size, rest)) = families.split_first() else { return [test, validation] == [0, 0] };
    let size = size as i64;
    let ways = [[test, validation], [test - size, validation], [test, validation - size]];
    ways.into_iter().any(|left| is_possible(rest, left))
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn families_stay_whole_and_sizes_are_exact_whenever_they_can_be(
        families in prop::collection::vec(1..7_usize, 3..8), test in 1..9_u64, validation in 0..9_u64, seed: u64,
    ) {
        let rows = planted(&families);
        let leaves_some = test + validation < rows.len() as u64;
        let outcome = split(&rows, &[], [test, validation], seed);
        prop_assert_eq!(outcome.is_ok(), leaves_some && is_possible(&families, [test as i64, validation as i64]));
        if let Ok(split) = outcome {
            prop_assert_eq!([rows_of(&split, Part::Test), rows_of(&split, Part::Validation)], [test, validation]);
            let mut homes = BTreeMap::new();
            for (&(_, family), part) in rows.iter().zip(&split.parts) {
                prop_assert_eq!(*homes.entry(family).or_insert(part.unwrap()), part.unwrap());
            }
        }
    }
}

#[test]
fn each_part_has_the_mix_of_the_whole_on_any_number_of_threads() {
    let rows = planted(&Vec::from_iter((0..700).map(|family| 1 + family % 4)));
    let strata = Vec::from_iter(rows.iter().map(|(puzzle, _)| puzzle.clue_count().to_string()));
    let parts = on_threads(3, || split(&rows, &strata, [200, 150], 1).unwrap());
    for stratum in &strata {
        let share = |part: Option<Part>| {
            let members = || strata.iter().zip(&parts.parts).filter(|&(_, &own)| part.is_none() || own == part);
            members().filter(|&(own, _)| own == stratum).count() as f64 / members().count() as f64
        };
        assert!(Part::ALL.iter().all(|&part| (share(Some(part)) - share(None)).abs() <= 0.01), "{stratum} clues");
    }
    assert_eq!(on_threads(1, || split(&rows, &strata, [200, 150], 1).unwrap()).parts, parts.parts);
    assert_ne!(split(&rows, &strata, [200, 150], 2).unwrap().parts, parts.parts);
}

#[test]
fn large_families_stay_in_training_if_they_would_spoil_the_mix() {
    let rows = planted(&Vec::from_iter((0..212).map(|family| if family < 12 { 20 } else { 1 })));
    let strata = Vec::from_iter(rows.iter().map(|(_, family)| (family % 4).to_string()));
    let parts = split(&rows, &strata, [40, 0], 0).unwrap();
    assert!(parts.mix.iter().all(|(_, rows)| rows[Part::Test as usize] == 10));
}

#[test]
fn a_size_that_cannot_be_had_is_refused_with_those_that_can() {
    let refusal = split(&planted(&[4; 6]), &[], [10, 0], 0).unwrap_err().to_string();
    assert!(refusal.contains("test 8") && refusal.contains("test 12"), "{refusal}");
}
