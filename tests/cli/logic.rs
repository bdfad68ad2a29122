use serde_json::{Value, json};

use crate::common::{A, M, SA, padded, unsolvable};
use crate::{Scratch, lines, pipe};

/// Arto Inkala's puzzle of 2012, which needs nested chains.
const INKALA: &str = "8..........36......7..9.2...5...7.......457.....1...3...1....68..85...1..9....4..";

#[test]
fn rate_gives_each_record_a_rating_or_its_status() {
    let input = lines(&[A, M, &unsolvable(), &padded("11"), SA]);
    assert_eq!(pipe("rate", &*input).exits(1).out, lines(&["2.6", "multiple", "unsolvable", "invalid", "0.0"]));
    assert_eq!(pipe("rate --max-rating 1.5", A).exits(0).out, "1.5+\n");
    let csv = pipe("rate -f csv", &*input).out;
    assert!(
        csv.starts_with(&format!(
            "line,puzzle,rating,technique,clues,guesses\n1,{A},2.6,pointing,22,6.0\n2,{M},multiple,,77,\n"
        )),
        "{csv}"
    );
    assert!(pipe("rate -f grid", A).out.ends_with("7 . 3 . . . . . 9\n2.6\n"));
    pipe("rate --max-rating 6.25", A).exits(2).says(&["one decimal"]);
}

#[test]
fn rate_keeps_columns_and_gives_the_same_bytes_on_any_threads() {
    let scratch = Scratch::new().with("in.csv", format!("id,puzzle\n{}", format!("x,{A}\n").repeat(5000)));
    let [one, four] = [1, 4].map(|jobs| scratch.run(&format!("rate in.csv --keep-columns -j {jobs}")).exits(0).out);
    assert!(
        one == four && one.starts_with("id,puzzle,bitdoku_rating,bitdoku_technique,bitdoku_clues,bitdoku_guesses\nx,")
    );
}

#[test]
fn explain_gives_words_or_json() {
    let hint = pipe(&format!("explain {A} --steps 1"), "").exits(0).out;
    assert!(
        hint.contains("  1. [1.2 hidden single in a box] In box") && hint.ends_with("More steps follow.\n\n"),
        "{hint}"
    );
    let run = pipe("explain -f jsonl", lines(&[A, M])).exits(1);
    let rows: Vec<Value> = run.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(rows[1], json!({ "line": 2, "puzzle": M, "status": "multiple", "steps": [] }));
    let mut filled = A.as_bytes().to_vec();
    for placed in rows[0]["steps"].as_array().unwrap().iter().flat_map(|step| step["place"].as_array().unwrap()) {
        let [row, column, digit] = [0, 1, 2].map(|index| placed[index].as_u64().unwrap() as usize);
        filled[row * 9 + column - 10] = b'0' + digit as u8;
    }
    assert_eq!((&filled[..], &rows[0]["status"]), (SA.as_bytes(), &json!("solved")));
}

#[test]
fn rate_goes_on_with_nested_chains_only_on_request() {
    let input = lines(&[INKALA, M]);
    assert_eq!(pipe("rate", &*input).exits(1).out, "9.5+\nmultiple\n");
    assert_eq!(pipe("rate --nested", &*input).exits(1).out, "10.7\nmultiple\n");
    assert_eq!(pipe("rate -f se", &*input).out, format!("{INKALA} ED=10.7/10.7/9.7\n{M} multiple\n"));
    assert_eq!(pipe("rate --depth", &*input).exits(1).out, "2\nmultiple\n");
    assert_eq!(
        pipe("rate --depth -f csv", A).out,
        format!("line,puzzle,depth,clues,guesses,status\n1,{A},1,22,6.0,unique\n")
    );
    pipe("rate --depth -f se", A).exits(2).says(&["--depth"]);
}

#[test]
fn numeric_ratings_are_numbers() {
    let input = lines(&[A, INKALA, M]);
    let csv = pipe("rate --numeric -f csv", &*input).out;
    let ratings: Vec<_> = csv.lines().map(|line| line.split(',').nth(2).unwrap()).collect();
    assert_eq!(ratings, ["rating", "2.6", "inf", ""]);
    assert!(csv.ends_with(",multiple\n"));
    let jsonl = pipe("rate --numeric -f jsonl", &*input).out;
    let rating = |line: &str| serde_json::from_str::<serde_json::Value>(line).unwrap()["rating"].as_f64();
    assert_eq!(jsonl.lines().map(rating).collect::<Vec<_>>(), [Some(2.6), Some(f64::MAX), None]);
}

#[test]
fn a_hint_ends_with_a_placement_and_shows_the_candidates_that_it_removes() {
    let hint = pipe("explain --hint --nested", INKALA).exits(0).out;
    let steps: Vec<&str> = hint.lines().filter(|line| line.contains(". [")).collect();
    let (last, earlier) = steps.split_last().unwrap();
    assert!(last.contains("Place") && earlier.iter().all(|step| step.contains("Remove")), "{steps:?}");
    assert!(hint.lines().nth(2).unwrap().starts_with("| 8 ") && hint.contains(" 1246 "));
    assert!(hint.lines().all(|line| line.len() <= 200));
    assert!(hint.contains("\n       (1) Suppose that ") && hint.contains(".1) Suppose that "));
    assert_eq!(pipe("explain --hint", A).out, pipe("explain --steps 1", A).out);
}

#[test]
fn a_wrong_entry_is_named_first() {
    let explain = |game: &str, flags: &str| pipe(&format!("explain --hint --from {A} {flags}"), game);
    assert!(explain(&A.replacen('.', "3", 1), "").exits(0).out.contains("  1. ["));
    // The first is wrong in a way that no rule shows at once, and the second clashes with a clue.
    for digit in ["1", "7"] {
        let game = A.replacen('.', digit, 1);
        let said = explain(&game, "").exits(1).out;
        assert_eq!(said, format!("stdin:1: r1c1 is wrong: it is not {digit}.\nCorrect that first.\n\n"));
        assert!(explain(&game, "-f jsonl").out.contains(r#""status":"mistaken","mistakes":[[1,1]],"steps":[]"#));
        pipe("explain --hint", game).exits(1).says(&["add --from"]);
    }
    assert!(explain(&A.replacen('7', ".", 1), "").exits(1).out.contains("r1c6 is blank, but the puzzle gives 7"));
    pipe(&format!("explain --from {M}"), A).exits(2).says(&["--from", "multiple"]);
}

#[test]
fn a_page_is_always_written_and_says_which_puzzle_it_shows() {
    let scratch = Scratch::new().with("page.html", "stale");
    scratch.pipe("explain --html page.html", M).exits(1);
    assert!(scratch.read("page.html").contains("multiple solutions"));
    scratch.pipe("explain --html page.html", lines(&[A, A])).exits(0).says(&["the first puzzle", "--line"]);
    assert!(scratch.read("page.html").contains("pointing") && scratch.read("page.html").contains("of several"));
    scratch.pipe("show --html page.html", format!("{:.<81}", "11")).exits(1);
    assert!(scratch.read("page.html").contains("twice in row 1"));
    assert!(pipe("explain --line 2", lines(&[M, A])).exits(0).out.starts_with(&format!("stdin:2: {A}")));
}

#[test]
fn a_brief_trace_replays_from_the_puzzle_to_its_solution() {
    type Candidates = Vec<[u8; 3]>;
    let rows: Vec<&str> = include_str!("../../datasets/hard.txt").lines().take(40).collect();
    let table = format!("id,puzzle\n{}", rows.iter().map(|row| format!("7,{row}\n")).collect::<String>());
    let solutions = pipe("solve", table.as_str()).out;
    let traces = pipe("explain -f jsonl --brief", table.as_str()).exits(0).out;
    assert_eq!(traces.lines().count(), rows.len());
    for (trace, solution) in traces.lines().zip(solutions.lines()) {
        let trace: Value = serde_json::from_str(trace).unwrap();
        let mut grid = trace["puzzle"].as_str().unwrap().as_bytes().to_vec();
        let steps: Vec<(String, Candidates, Candidates)> = serde_json::from_value(trace["steps"].clone()).unwrap();
        let cell = |row: u8, column: u8| usize::from(9 * row + column - 10);
        for (_, placements, removals) in steps {
            for [row, column, digit] in placements {
                assert_eq!(std::mem::replace(&mut grid[cell(row, column)], b'0' + digit), b'.');
            }
            for [row, column, digit] in removals {
                assert_ne!(solution.as_bytes()[cell(row, column)], b'0' + digit);
            }
        }
        assert_eq!(grid, solution.as_bytes());
    }
    assert!(
        pipe("explain --brief --keep-columns", table)
            .exits(0)
            .out
            .starts_with("id,puzzle,bitdoku_status,bitdoku_steps\n7,")
    );
}
