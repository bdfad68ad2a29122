//! From a request for puzzles to a scored test set.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::common::{A, M, SM};
use crate::{Scratch, lines, pipe};

const PARTS: [&str; 3] = ["train", "validation", "test"];

/// Sixty puzzles, and then a disguise of each and another puzzle with its solution. A row's family is its last field.
fn families() -> Vec<String> {
    let pairs = pipe("generate 60 --seed 1 -f csv", "").out;
    let disguises = pipe("augment --seed 2", pairs.as_str()).out;
    let solutions = pipe("solve", disguises.as_str()).out;
    let siblings = pipe("minimize --seed 3", solutions.as_str()).out;
    let siblings: Vec<String> =
        siblings.lines().zip(solutions.lines()).map(|(one, two)| format!("{one},{two}")).collect();
    let rows = pairs.lines().skip(1).chain(disguises.lines().skip(1)).chain(siblings.iter().map(String::as_str));
    rows.enumerate().map(|(index, row)| format!("{row},f{}", index % 60)).collect()
}

fn scratch(rows: &[String]) -> Scratch {
    Scratch::new().with("all.csv", format!("puzzle,solution,family\n{}\n", rows.join("\n")))
}

fn parts(scratch: &Scratch) -> [Vec<String>; 3] {
    PARTS.map(|part| scratch.read(&format!("data/{part}.csv")).lines().skip(1).map(str::to_owned).collect())
}

#[test]
fn no_family_crosses_the_parts_and_rows_keep_their_order() {
    let rows = families();
    let scratch = scratch(&rows);
    scratch.run("split all.csv --test 30 --validation 10% -o data -j 1").exits(0).says(&["132 train", "30 test"]);
    let first = parts(&scratch);
    assert_eq!(first.each_ref().map(Vec::len), [132, 18, 30]);
    let mut families = 0;
    for part in &first {
        assert!(rows.iter().filter(|row| part.contains(row)).eq(part));
        families += part.iter().map(|row| row.rsplit(',').next()).collect::<BTreeSet<_>>().len();
    }
    assert_eq!(families, 60);
    scratch.run("split all.csv --test 30 --validation 18 -o data -j 3").exits(0);
    assert_eq!(parts(&scratch), first);
}

#[test]
fn a_split_that_cannot_be_had_writes_nothing_and_none_leaves_a_stale_part() {
    let scratch = scratch(&families());
    scratch.run("split all.csv --test 31 -o data").exits(2).says(&["test 30", "test 33"]);
    assert!(!scratch.0.path().join("data").exists());
    scratch.run("split all.csv --test 30 --validation 30 -o data").exits(0);
    scratch.run("split all.csv --test 30 -o data").exits(0);
    assert_eq!(scratch.0.path().join("data").read_dir().unwrap().count(), 2);
    scratch.run("split data/train.csv --test 3 -o data").exits(2).says(&["it is an input"]);
    scratch.run("split all.csv --test 30 --validation 0.1% -o data").exits(2).says(&["validation"]);
    for (name, status) in [("train-00000-of-00001.parquet", 2), ("val.csv", 2), ("train.py", 0), ("interval.csv", 0)] {
        let path = scratch.0.path().join("data").join(name);
        std::fs::write(&path, "").unwrap();
        scratch.run("split all.csv --test 30 -o data").exits(status);
        std::fs::remove_file(path).unwrap();
    }
}

#[test]
fn unsound_rows_are_reported_and_left_out() {
    let mut rows = families();
    rows.extend([format!("{M},{SM},several"), format!("{A},{SM},wrong"), format!("{},,cut", &A[1..])]);
    let scratch = scratch(&rows);
    let run = scratch.run("split all.csv --test 3 --validation 3 -o data").exits(1);
    run.says(&["all.csv:182", "all.csv:183", "all.csv:184", "183 puzzles", "3 left out"]);
    assert_eq!(parts(&scratch).concat().len(), 180);
}

#[test]
fn labels_in_a_file_of_their_own_follow_their_puzzles() {
    let puzzles = pipe("generate 20 --seed 4", "").out;
    let scratch = Scratch::new().with("x.txt", &puzzles);
    scratch.run("solve x.txt -o y.npy").exits(0);
    scratch.run("split x.txt --labels y.npy --test 5 -o data").exits(0);
    assert!(scratch.run("check data/test.jsonl --json").exits(0).out.contains("\"labels\": 5"));
    scratch.run("solve x.txt -o table.csv").exits(0);
    scratch.run("split table.csv --labels y.npy --test 5 -o other").exits(2).says(&["\"solution\"", "taken for"]);
}

#[test]
fn several_ranges_get_equal_shares_and_score_lists_their_bands_in_order() {
    let scratch = Scratch::new();
    scratch.run("generate 30 --seed 1 --rating 4.5-7,1-2.3,2.5-4.4 -o all.npy").exits(0);
    scratch.run("solve all.npy -o model.npy").exits(0);
    let groups = |by: &str| {
        let report: Value =
            serde_json::from_str(&scratch.run(&format!("score all.npy model.npy --by {by} --json")).out).unwrap();
        let group = |group: &Value| format!("{} {}", group["value"].as_str().unwrap(), group["right_puzzles"]);
        report["groups"].as_array().unwrap().iter().map(group).collect::<Vec<_>>()
    };
    assert_eq!(groups("rating"), ["1.0-2.3 10", "2.4-4.4 10", "4.5-7.0 10"]);
    assert!(groups("clues").len() > 2 && groups("clues").is_sorted());
    pipe("split - --test 1 --stratify level -o data", lines(&[A])).exits(2).says(&["--stratify"]);
}
