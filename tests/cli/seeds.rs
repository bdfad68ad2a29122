//! A given seed keeps its series. If one of these fails, mend the code: never write a file of `tests/seeds` again.

use crate::common::SA;
use crate::{lines, pipe};

const PAIRS: &str = include_str!("../seeds/pairs.csv");

/// Each line is a difficulty, a symmetry, and their first puzzles.
#[test]
fn each_difficulty_and_symmetry_keeps_its_series() {
    let series = include_str!("../seeds/generate.txt");
    assert_eq!(series.lines().count(), 30);
    for line in series.lines() {
        let [difficulty, symmetry, puzzles @ ..] = &line.split(' ').collect::<Vec<_>>()[..] else { panic!("{line}") };
        let command = format!("generate {} --seed 7 --difficulty {difficulty} --symmetry {symmetry}", puzzles.len());
        assert_eq!(pipe(&command, "").exits(0).out, lines(puzzles), "{command}");
    }
}

/// Each line is some arguments, and then the puzzles that they give.
#[test]
fn each_request_keeps_its_series() {
    for line in include_str!("../seeds/to-order.txt").lines() {
        let (arguments, puzzles) = line.split_once(": ").unwrap();
        assert_eq!(pipe(arguments, SA).exits(0).out.split_whitespace().collect::<Vec<_>>().join(" "), puzzles);
    }
}

#[test]
fn labels_and_copies_keep_their_series() {
    assert_eq!(pipe("generate 3 -s 7 -f csv", "").out, PAIRS);
    assert_eq!(pipe("augment -c 4 -s 11", PAIRS).exits(0).out, include_str!("../seeds/augment.csv"));
}
