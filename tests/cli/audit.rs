use std::collections::HashSet;

use serde_json::{Value, json};

use crate::common::{A, A2, M, SA, SM, padded, sample, unsolvable};
use crate::{Scratch, lines, pipe, run_on};

fn labelled(rows: &[(&str, &str)]) -> String {
    rows.iter().fold("puzzle,solution\r\n".to_owned(), |text, (puzzle, label)| format!("{text}{puzzle},{label}\r\n"))
}

fn fields(json: &str, names: &[&str]) -> Value {
    let report: Value = serde_json::from_str(json).unwrap();
    names.iter().map(|name| report[name].clone()).collect()
}

#[test]
fn check_finds_exactly_the_planted_faults_and_keeps_the_rest() {
    let zeros = A.replace('.', "0");
    let rows =
        [(A, SA), (A, SM), (M, SM), (&unsolvable(), SA), (&padded("11"), SA), (&A[1..], SA), (A, ""), (&zeros, SA)];
    let scratch = Scratch::new().with("in.csv", labelled(&rows));
    let report = scratch.run("check in.csv --json --keep sound.csv").exits(1).out;
    assert_eq!(
        fields(&report, &["puzzles", "unique", "multiple", "unsolvable", "invalid", "wrong_labels"]),
        json!([8, 4, 1, 1, 2, 2])
    );
    assert_eq!(fields(&report, &["clues"])[0], json!({"9": 1, "22": 4, "77": 1}));
    assert_eq!(scratch.read("sound.csv"), labelled(&[rows[0], rows[7]]));
    let text = scratch.run("check in.csv").out;
    assert!(
        text.contains("in.csv:3: wrong label") && text.contains("in.csv:4: multiple solutions\nin.csv:5: unsolvable"),
        "{text}"
    );
    assert!(scratch.run("check sound.csv").exits(0).out.contains("No findings"));
}

#[test]
fn check_finds_a_spare_clue_only_when_asked() {
    let input = pipe("generate 20 --seed 0", "").out + SA;
    pipe("check", input.as_str()).exits(0);
    let report = pipe("check --minimal --json", input).exits(1).out;
    let offender = json!({"file": "stdin", "line": 21, "cause": "not minimal: the clue in r1c1 is spare"});
    assert_eq!(fields(&report, &["not_minimal", "offenders"]), json!([1, [offender]]));
}

#[test]
fn canon_needs_no_unique_solution() {
    let out = pipe("canon", lines(&[A, A2, M, &padded(""), &padded("11")])).exits(1).out;
    let forms: Vec<&str> = out.lines().collect();
    assert_eq!(
        (forms[0], forms[2].matches('.').count(), forms[3], forms[4]),
        (forms[1], 4, padded("").as_str(), "invalid")
    );
}

#[test]
fn dedupe_keeps_the_first_of_each_class_unchanged() {
    let zeros = A.replace('.', "0");
    let input = labelled(&[(&zeros, SA), (A, SA), (A2, ""), (M, SM)]);
    assert_eq!(pipe("dedupe --exact", input.as_str()).exits(0).out, labelled(&[(&zeros, SA), (A2, ""), (M, SM)]));
    assert_eq!(pipe("dedupe", input).exits(0).out, labelled(&[(&zeros, SA), (M, SM)]));
    assert_eq!(pipe("dedupe", lines(&[A, &A[1..], A2])).exits(1).out, lines(&[A, &A[1..]]));
}

#[test]
fn overlaps_are_reported_by_kind_with_both_lines() {
    let scratch = Scratch::new().with("train.txt", lines(&[SA, A, M])).with("test.txt", lines(&[A2, &unsolvable(), M]));
    let run = scratch.run("dedupe test.txt --against train.txt --overlaps leaks.csv").exits(0);
    run.says(&[
        "test.txt:1: disguised overlap with train.txt:2",
        "test.txt:3: exact overlap with train.txt:3",
        "1 exact, 1 disguised",
    ]);
    assert_eq!(
        (run.out, scratch.read("leaks.csv")),
        (lines(&[&unsolvable()]), lines(&["line,train_line,kind", "1,2,disguised", "3,3,exact"]))
    );
    assert_eq!(scratch.run("dedupe test.txt --against train.txt --exact").out, lines(&[A2, &unsolvable()]));
    scratch
        .with("train.txt", lines(&[A, A2]))
        .run("dedupe test.txt --against train.txt")
        .says(&["test.txt:1: exact overlap with train.txt:2"]);
}

#[test]
fn a_layout_without_lines_is_written_back_as_csv() {
    let run = run_on("dedupe", sample("hugging-face.parquet")).exits(0);
    assert!(run.says(&["only its grids"]).out.starts_with("puzzle,solution\n"));
    assert_eq!(fields(&pipe("check --json", run.out).exits(0).out, &["puzzles", "labels"]), json!([4, 4]));
}

#[test]
fn augment_transforms_the_solution_alike() {
    let scratch = Scratch::new().with("in.csv", labelled(&[(A, ""), (&unsolvable(), ""), (M, SM)]));
    let run = scratch.run("augment in.csv --copies 5000 --seed 1 -j 1").exits(1);
    assert_eq!(run.err.matches("in.csv:3: unsolvable").count(), 1);
    assert_eq!(run.out.lines().collect::<HashSet<_>>().len(), 10_001);
    assert_eq!(
        fields(&pipe("check --json", run.out.as_str()).out, &["unique", "multiple", "wrong_labels"]),
        json!([5000, 5000, 0])
    );
    assert!(scratch.run("augment in.csv --copies 5000 --seed 1 -j 3").out == run.out);
    let few = scratch.run("augment in.csv --copies 3 --seed 2").out;
    assert_ne!(few.lines().nth(1), run.out.lines().nth(1));
    assert_eq!(pipe("dedupe", few).out.lines().count(), 3);
}

#[test]
fn score_names_its_three_accuracies() {
    let scratch = Scratch::new().with("test.txt", A).with("guess.txt", SA.replacen('3', "9", 1));
    let expected = [
        "whole-puzzle accuracy    0.00%  0/1",
        "cell accuracy           98.77%  80/81",
        "blank-cell accuracy     98.31%  58/59",
    ];
    assert_eq!(scratch.run("score test.txt guess.txt").exits(0).out, lines(&expected));
    scratch.pipe("score test.txt -", lines(&[SA, SA])).exits(2).says(&["puzzles number 1", "stdin number 2"]);
    scratch.pipe("score test.txt -", "").exits(2).says(&["unequal lengths"]);
}

#[test]
fn another_valid_solution_is_right_and_an_unreadable_one_wrong() {
    let scratch = Scratch::new().with("test.csv", labelled(&[(M, SA), (A, SA), (A, SA)]));
    let names = ["right_puzzles", "other_solutions", "right_cells", "unreadable"];
    let table = lines(&[
        "puzzle,solution,prediction",
        &format!("{M},{SA},{SM}"),
        &format!("{A},{SA},{A}"),
        &format!("{A},{SA},"),
    ]);
    for predictions in [lines(&[SM, A, "gave-up"]), table] {
        assert_eq!(
            fields(&scratch.pipe("score test.csv - --json", predictions).exits(1).out, &names),
            json!([1, 1, 103, 1])
        );
    }
}

#[test]
fn a_label_is_never_scored_as_the_prediction() {
    let scratch = Scratch::new().with("test.txt", lines(&[A, A]));
    let table = |header: &str, row: String| lines(&[header, &row, &row]);
    let object = format!(r#"{{"puzzle":"{A}","solution":"{SA}","prediction":"no idea"}}"#);
    for wrong in [table("prediction,solution", format!("{SM},{SA}")), lines(&[&object, &object])] {
        assert_eq!(
            fields(&scratch.pipe("score test.txt - --json", wrong).out, &["right_puzzles", "puzzles"]),
            json!([0, 2])
        );
    }
    assert!(
        scratch.pipe("score test.txt -", table("puzzle,solution,output", format!("{A},{SA},{SM}"))).out.contains("0/2")
    );
    let unnamed = table("puzzle,mine,yours", format!("{A},{SA},{SM}"));
    scratch.pipe("score test.txt -", unnamed.as_str()).exits(2).says(&["\"yours\"", "--predictions-column"]);
    assert!(scratch.pipe("score test.txt - --predictions-column yours", unnamed).exits(0).out.contains("0/2"));
    let report = scratch.pipe("score test.txt - --json", lines(&["I cannot solve this", SA])).exits(0).out;
    assert_eq!(fields(&report, &["right_puzzles", "unreadable"]), json!([1, 1]));
}

#[test]
fn files_that_belong_together_share_an_output() {
    let unix = labelled(&[(M, SM)]).replace('\r', "");
    let scratch =
        Scratch::new().with("empty", "").with("a.csv", labelled(&[(A, SA)])).with("m.csv", unix).with("a.txt", A);
    assert_eq!(
        scratch.run("dedupe empty a.csv m.csv empty").exits(0).out,
        labelled(&[(A, SA)]) + &format!("{M},{SM}\n")
    );
    scratch.run("dedupe m.csv a.txt").exits(2).says(&["a.txt: its header or layout differs"]);
    scratch.run("dedupe a.csv --column puzzle --against a.txt --against-column 1").exits(0).says(&["1 exact"]);
    scratch.pipe("dedupe --against -", A).exits(2).says(&["only one of the inputs"]);
}

#[test]
fn score_reports_by_a_column_and_for_each_puzzle() {
    let levels = ["10.5", "9.5+", "10.5", ""];
    let csv: String = levels.iter().map(|level| format!("{A},\"{level}\"\n")).collect();
    let json: String =
        levels.iter().map(|level| format!("{{\"meta\":{{\"level\":\"{level}\"}},\"q\":\"{A}\"}}\n")).collect();
    let scratch = Scratch::new().with("a.csv", format!("puzzle,level\n{csv}")).with("a.jsonl", json);
    let scratch = scratch.with("model.txt", lines(&[SA, SA, A, "invalid"]));
    for input in ["a.csv", "a.jsonl"] {
        let out = scratch.run(&format!("score {input} model.txt --by level --per-puzzle rows.csv")).exits(1).out;
        let table: Vec<Vec<&str>> = out.lines().skip(6).map(|line| line.split_whitespace().take(3).collect()).collect();
        assert_eq!(table, [["9.5+", "1", "100.00%"], ["10.5", "2", "50.00%"], ["(empty)", "1", "0.00%"]], "{out}");
    }
    assert!(
        scratch
            .read("rows.csv")
            .ends_with(&format!("3,true,false,true,22,0,59,0,0,{A}\n4,true,false,false,0,0,59,0,0,\n"))
    );
    scratch.run("score a.csv model.txt --by source").exits(2).says(&["no column \"source\"", "--by"]);
    scratch.run("score a.csv model.txt --per-puzzle model.txt").exits(2).says(&["it is an input"]);
}
