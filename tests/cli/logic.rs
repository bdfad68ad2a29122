use serde_json::{Value, json};

use crate::common::{A, M, SA, padded, unsolvable};
use crate::{Scratch, lines, pipe};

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
