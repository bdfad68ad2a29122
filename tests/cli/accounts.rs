//! Nothing is lost or invented on the way through a command.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

use crate::common::{A, A2, M, SA, SM, padded, unsolvable};
use crate::{Scratch, lines, pipe};

/// Each writes one result for each record.
const COMMANDS: [&str; 22] = [
    "solve -o out",
    "solve -f csv -o out.gz",
    "solve -f jsonl -o out",
    "solve -f grid -o out",
    "solve -o out.npy",
    "solve -o out.parquet",
    "solve --keep-columns -o out",
    "solve -e slow --max-guesses 0 -o out",
    "count --keep-columns -o out",
    "count -o out.parquet",
    "canon -o out",
    "canon -o out.npy",
    "minimize -o out",
    "minimize -f csv -o out",
    "minimize -f grid -o out",
    "minimize -o out.npy",
    "minimize --keep-columns -o out",
    "rate -f csv -o out",
    "rate -f jsonl -o out",
    "rate -f grid -o out",
    "rate --keep-columns -o out",
    "explain --steps 1 -f jsonl -o out",
];

proptest! {
    #![proptest_config(Config { cases: 12, rng_seed: RngSeed::Fixed(81), failure_persistence: None, max_shrink_iters: 10, ..Config::default() })]

    #[test]
    fn every_output_reads_back_as_so_many_records(kinds in prop::collection::vec(0..7_usize, 1..6), layout in select(&[0, 1, 2, 3][..])) {
        // A puzzle's own solution on the next line would be read as its label.
        let complete: String = SA.chars().rev().collect();
        let grids = [A, A2, M, &complete, &unsolvable(), &padded("11"), &A[1..]].map(str::to_owned);
        let row = |&kind: &usize| match (layout, &grids[kind]) {
            (0, grid) => format!("{grid}\n"),
            (1, grid) => format!("7,{grid},\"two\nlines\"\n"),
            (2, grid) => format!("x {grid}\n"),
            (_, grid) => format!("{{\"q\": \"{grid}\"}}\n"),
        };
        let header = ["", "id,quiz,note\n", "name puzzle\n", ""][layout];
        let scratch = Scratch::new().with("in", header.to_owned() + &kinds.iter().map(row).collect::<String>());
        for command in COMMANDS {
            prop_assert!(scratch.run(&format!("{command} in")).status < 2, "{command}");
            let name = command.rsplit(' ').next().unwrap();
            let run = scratch.run(&format!("count {name}"));
            prop_assert_eq!(run.out.lines().count(), kinds.len(), "{}: {}", command, run.err);
        }
    }
}

#[test]
fn a_skipped_grid_gets_a_message_and_inspect_names_all_that_is_skipped() {
    let text = lines(&["My puzzles", A, &format!("# {A2}"), "-----", M]);
    let run = pipe("count -q", text.as_str()).exits(0);
    assert_eq!(run.says(&["stdin:3", "skipped, although it holds a grid"]).out, "1\n2\n");
    let report = pipe("inspect", text).out;
    assert!(["stdin:1: \"My puzzles\"", "stdin:3", "stdin:4"].iter().all(|line| report.contains(line)), "{report}");
    let document = format!(r#"{{"made": "today", "puzzles": ["{A}", "{M}"], "spare": {{"old": ["{A2}"]}}}}"#);
    pipe("count", document).says(&["\"spare\" is skipped, although", "2 values skipped (\"made\", \"spare\")"]);
}

#[test]
fn a_count_above_the_puzzles_is_no_note() {
    assert_eq!(pipe("count", lines(&["2", A, "oops", M])).out, "1\ninvalid\n2\n");
}

#[test]
fn training_files_never_join_the_test_set() {
    let scratch = Scratch::new().with("test.txt", lines(&[A, M])).with("train-a.txt", A2).with("train-b.txt", M);
    let run = scratch.run("dedupe test.txt --against train-*.txt --overlaps - -o clean.txt").exits(0);
    let rows = [
        "line,train_line,kind,file,train_file",
        "1,1,disguised,test.txt,train-a.txt",
        "2,1,exact,test.txt,train-b.txt",
    ];
    assert_eq!(run.says(&["exact overlap with train-b.txt:1"]).out, lines(&rows));
    scratch.run("dedupe test.txt --against train-*.txt -o train-b.txt").exits(2).says(&["it is an input"]);
}

#[test]
fn one_file_may_hold_the_puzzles_and_the_answers() {
    let row = |answer: String| serde_json::json!({"quiz": A, "reasoning": SA, "output": answer}).to_string();
    let run = lines(&[&row(format!("<final>{SA}</final>")), &row(format!("{SA} solves {A}")), &row(SM.to_owned())]);
    let answers = |flags: &str| {
        let out = pipe(&format!("score - --per-puzzle - -o /dev/null {flags}"), run.as_str()).out;
        out.lines().skip(1).map(|row| row.rsplit(',').next().unwrap().to_owned()).collect::<Vec<_>>()
    };
    assert_eq!(answers(""), [SA, SA, SM]);
    assert_eq!(answers("--answer-tag final"), [SA, "", ""]);
    for lacking in [lines(&[A, M]), format!("puzzle,solution\n{A},{SA}\n")] {
        pipe("score -", lacking).exits(2).says(&["--predictions-column"]);
    }
}

#[test]
fn reasoning_never_counts_in_a_plain_list() {
    let scratch = Scratch::new().with("test.txt", lines(&[A, A]));
    let answers = lines(&[&format!("<think> {SA} </think> Well, no idea"), &format!("<think> {SM} </think> {SA}")]);
    assert!(scratch.pipe("score test.txt -", answers).exits(0).out.contains("1/2"));
    scratch.pipe("score test.txt -", format!("<think>\n{SA}\n</think>\n{SM}\n")).exits(2).says(&["JSON Lines"]);
}
