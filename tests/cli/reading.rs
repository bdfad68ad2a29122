//! What the program makes of datasets that are easy to misread, and what it says about it.

use serde_json::{Value, json};

use crate::common::{A, A2, M, SA, SM, sample};
use crate::{Scratch, finish, lines, pipe};

fn drawn(cells: &str) -> String {
    let row = |row: &[u8]| row.iter().map(|&cell| char::from(cell).to_string()).collect::<Vec<_>>().join(" ");
    cells.as_bytes().chunks(9).map(row).collect::<Vec<_>>().join("\n")
}

fn report(out: &str) -> Value {
    serde_json::from_str(out).unwrap()
}

#[test]
fn no_known_misread_happens() {
    let cases: Vec<Value> = serde_json::from_slice(&std::fs::read(sample("misreads/cases.json")).unwrap()).unwrap();
    assert_eq!(cases.len(), 47);
    let words = |list: &Value| {
        list.as_array().map(|all| all.iter().map(|word| word.as_str().unwrap().to_owned()).collect::<Vec<_>>())
    };
    for case in cases {
        let scratch = Scratch::new();
        let mut command = scratch.command("");
        command.args(words(&case["command"]).unwrap()).current_dir(sample("misreads"));
        let run = finish(command, "");
        let is_right = match (run.status, case["json"].as_object()) {
            (2, _) => words(&case["refusal"]).is_some_and(|words| words.iter().all(|word| run.err.contains(word))),
            (_, Some(keys)) => keys.iter().all(|(key, value)| report(&run.out)[key] == *value),
            (_, None) => words(&case["lines"]).is_some_and(|expected| run.out.lines().eq(&expected)),
        };
        assert!(is_right, "{}: {}\n{}", case["command"], case["fault"], run.err);
    }
}

#[test]
fn inspect_prints_the_plan_and_the_first_record() {
    let table = lines(&["# made today", "id;Quiz;gold", &format!("7;{A};{SA}")]);
    let text = pipe("inspect", table.as_str()).exits(0).out;
    assert!(
        text.contains("\"Quiz\" (column 2) holds grids with blanks: read as the puzzle") && text.contains(SA),
        "{text}"
    );
    let plan = report(&pipe("inspect --json", table.as_str()).out);
    assert_eq!(json!([plan["format"], plan["delimiter"], plan["header_line"]]), json!(["table", ";", 2]));
    assert_eq!(plan["columns"][2], json!({"number": 3, "name": "gold", "roles": ["label"], "holds": "complete grids"}));
    assert_eq!(json!([plan["first_record"]["line"], plan["first_record"]["puzzle"]]), json!([3, A]));
    pipe("check", table).says(&["puzzle from \"Quiz\" (column 2), label from \"gold\" (column 3), 1 line skipped"]);
}

#[test]
fn a_puzzle_typed_in_rows_needs_quotes() {
    let rows: Vec<&str> = (0..9).map(|row| &A[9 * row..9 * row + 9]).collect();
    pipe(&format!("solve {}", rows.join(" ")), "").exits(2).says(&["put it in quotes"]);
    assert_eq!(pipe(&format!("solve {A} {A}"), "").exits(0).out, lines(&[SA, SA]));
}

#[test]
fn a_column_flag_applies_or_is_an_error() {
    let table = lines(&["puzzle,a,b", &format!("{A},{SA},{SM}")]);
    pipe("check", table.as_str()).exits(2).says(&["\"a\" (column 2), \"b\" (column 3)", "--label-column"]);
    pipe("check --label-column a", table.as_str()).exits(0);
    pipe("check --label-column 3", table.as_str()).exits(1);
    assert_eq!(pipe("dedupe", table.as_str()).exits(0).out, table);
    pipe("solve --label-column c", table).exits(2).says(&["no column \"c\"", "--label-column"]);
    pipe("solve --column puzzle", drawn(A)).exits(2).says(&["no columns for --column"]);
}

#[test]
fn a_column_that_starts_after_the_sample_is_never_passed_over() {
    let late = |early: Value, late: Value| format!("{early}\n").repeat(3000) + &format!("{late}\n");
    let labels = late(json!({"puzzle": A}), json!({"puzzle": A, "solution": SM}));
    pipe("check", labels.as_str()).exits(2).says(&["stdin:3001", "\"solution\"", "--label-column"]);
    assert_eq!(report(&pipe("check --json --label-column solution", labels).exits(1).out)["wrong_labels"], 3001);
    pipe("solve", late(json!({"y": SA}), json!({"x": A, "y": SA}))).exits(2).says(&["stdin:3001", "--column"]);
    let predictions = late(json!({"answer": SA}), json!({"answer": SA, "mine": SM}));
    let scratch = Scratch::new().with("test.txt", lines(&[A; 3001]));
    scratch.pipe("score test.txt -", predictions).exits(2).says(&["\"mine\"", "--predictions-column"]);
    pipe("solve", "puzzle,solution\n".to_owned() + &format!(",{SA}\n").repeat(30_000))
        .exits(2)
        .says(&["no puzzle found"]);
}

#[test]
fn a_grid_is_found_inside_text() {
    let a = drawn(A);
    let rows = |each: &dyn Fn(usize, &str) -> String| {
        drawn(A).lines().enumerate().map(|(row, cells)| each(row, cells)).collect::<String>()
    };
    for prompt in [
        format!("Example: {A2}\nNow solve {A}."),
        format!("Use the digits 1 2 3 4 5 6 7 8 9.\n\n{a}\n\nThanks"),
        format!("<puzzle>{a}</puzzle>"),
        format!("Solve it, with 0 for a blank: [[{}]]. Be brief.", a.replace('\n', "], [").replace('.', "0")),
        format!("**Puzzle:** {}", a.replace('\n', " ")),
        format!("Solve this.\n{}", rows(&|row, cells| format!("Row {}: {cells}\n", row + 1))),
        format!("Solve this.\n{}", rows(&|_, cells| format!("| {} |\n", cells.replace(' ', " | ").replace('.', " ")))),
        format!("Solve\n{a}\nand answer like this:\n{}", drawn(&"x".repeat(81))),
    ] {
        let rows = format!("{}\n", json!({"prompt": prompt, "answer": SM})).repeat(2);
        assert_eq!(pipe("solve", rows).out, lines(&[SA, SA]), "{prompt}");
    }
    let damaged = json!({"prompt": format!("Example: {A2}\nNow solve {}", &A[1..])});
    assert_eq!(pipe("solve", format!("{}\n{damaged}\n", json!({"prompt": A}))).out, lines(&[SA, "invalid"]));
}

#[test]
fn a_worked_example_after_the_puzzle_is_not_what_is_scored() {
    let solved_example = pipe("solve", A2).out;
    let prompt = format!("Solve {A}.\nFor example, {A2} gives {solved_example}");
    for (prediction, solved) in [(SA, 2), (&solved_example, 0)] {
        let rows = format!("{}\n", json!({"prompt": prompt, "prediction": prediction})).repeat(2);
        assert_eq!(report(&pipe("score - --json", rows).out)["right_puzzles"], solved);
    }
}

#[test]
fn one_bad_cell_in_a_prediction_costs_that_cell() {
    let scratch = Scratch::new().with("test.txt", lines(&[A; 2]));
    let mut numbers: Vec<i32> = SA.bytes().map(|digit| i32::from(digit - b'0')).collect();
    numbers[0] = -1;
    for wrong in
        [json!(SA.replacen('3', "A", 1)), json!(numbers), json!(format!("So:\n{}", drawn(SA).replacen('3', "10", 1)))]
    {
        let run = scratch.pipe("score test.txt - --json", format!("{}\n", json!({"prediction": wrong})).repeat(2));
        assert_eq!(report(&run.out)["right_cells"], 160, "{wrong}");
    }
}

#[test]
fn predictions_for_other_puzzles_are_refused() {
    let scratch = Scratch::new().with("test.txt", lines(&[A, M]));
    let swapped = lines(&["puzzle,prediction", &format!("{M},{SM}"), &format!("{A},{SA}")]);
    scratch.pipe("score test.txt -", swapped).exits(2).says(&["stdin:2", "another puzzle than test.txt:1"]);
}

#[test]
fn a_repeating_group_is_one_record() {
    for text in [
        lines(&[A, SM, M, SA]),
        lines(&["Puzzle", A, "Solution", SM, "Puzzle", M, "Solution", SA]),
        [A, SM, M, SA].map(drawn).join("\n\n"),
    ] {
        let audit = report(&pipe("check --json", text.as_str()).out);
        assert_eq!(json!([audit["puzzles"], audit["labels"], audit["wrong_labels"]]), json!([2, 2, 1]), "{text}");
    }
    assert_eq!(pipe("count --layout records", lines(&[A, SA, M, SM])).out, "1\n1\n2\n1\n");
    let lost =
        [[A, "Clues: 22"]; 4].concat().into_iter().chain(["oops", "Clues: 22", M, "Clues: 77"]).collect::<Vec<_>>();
    assert_eq!(pipe("count", lines(&lost)).says(&["6 lines skipped"]).out, "1\n1\n1\n1\ninvalid\n2\n");
}

#[test]
fn other_kinds_of_file_are_named() {
    let sixteen: String = (1..=16).map(|cell| format!("{cell} ")).collect();
    let coordinates: String = A
        .bytes()
        .enumerate()
        .filter(|&(_, cell)| cell != b'.')
        .map(|(at, cell)| format!("{},{},{}\n", at / 9, at % 9, char::from(cell)))
        .collect();
    for (text, name) in [
        ("1 . . 4\n. 4 1 .\n2 . . 3\n. 3 2 .\n".to_owned(), "4x4"),
        ("1 2 3 4\n3 4 1 2\n2 1 4 3\n4 3 2 1\n\n".repeat(2), "4x4"),
        ("[[1,0,0,4],[0,4,1,0],[2,0,0,3],[0,3,2,0]]".to_owned(), "4x4"),
        ("1.3|..6\n".repeat(6), "6x6"),
        (lines(&[sixteen.as_str(); 16]), "16x16"),
        (format!("<games><game data=\"{A}\"/>"), "XML"),
        (format!("<!DOCTYPE html>\n<p>{A}</p>"), "HTML"),
        (coordinates.replace(',', " "), "no puzzle found"),
        (coordinates, "no puzzle found"),
        (lines(&[&A[1..]; 5000]), "80 cells found"),
    ] {
        assert_eq!(pipe("rate", text).exits(2).says(&[name]).out, "");
    }
    assert_eq!(pipe("rate", "id,start\n1,1004041020030320\n").exits(2).says(&["4x4"]).out, "");
}

#[test]
fn a_puzzle_may_be_an_argument() {
    assert_eq!(pipe(&format!("solve {A}"), "").exits(0).out, lines(&[SA]));
    assert_eq!(pipe(&format!("count {A} {M}"), "").exits(0).out, "1\n2\n");
    assert_eq!(pipe(&format!("canon {A}"), "").out, pipe("canon", A2).out);
    pipe(&format!("solve {}", &A[1..]), "").exits(1).says(&["80 cells found"]);
}

#[test]
fn nothing_stands_in_for_the_puzzle() {
    let rows = |rows: &[Value]| rows.iter().map(|row| format!("{row}\n")).collect::<String>();
    let two_in_one = rows(&[json!({ "puzzle": A }), json!({ "puzzle": [A, A2] })]);
    assert_eq!(pipe("solve", two_in_one).says(&[":2: 2 puzzles in one record"]).out, lines(&[SA, "invalid"]));
    let prompts = [A, A, SA].map(|grid| json!({ "prompt": format!("Look at {grid}") }));
    assert_eq!(pipe("solve", rows(&prompts)).says(&[":3: the puzzle is missing"]).out, lines(&[SA, SA, "invalid"]));
    let working = json!({ "x": null, "y": format!("From {A} I get {SA}") });
    for ambiguous in [format!("x,y\n,{SA}\n,{SA}\n"), rows(&[working.clone(), working])] {
        pipe("solve", ambiguous).exits(2).says(&["more than one column could be the puzzle"]);
    }
}
