//! Patterns, techniques, neighbours, estimates and sheets.

use crate::common::{A, M, padded, unsolvable};
use crate::{Scratch, lines, pipe};

#[test]
fn a_pattern_is_typed_or_in_a_file() {
    let cells = "x.x..x.x..x.x.x..x".repeat(5)[..81].to_owned();
    let rows: String = (0..9).map(|row| format!("{}\r\n", &cells[9 * row..][..9])).collect();
    let utf16: Vec<u8> = format!("\u{feff}{rows}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let scratch = Scratch::new().with("drawn.txt", utf16);
    let made = scratch.run("generate 3 --seed 0 --pattern drawn.txt").exits(0).out;
    assert_eq!(made.replace(char::is_numeric, "x"), lines(&[&*cells; 3]));
    assert_eq!(scratch.run(&format!("generate 3 --seed 0 --pattern {cells} -j 1")).out, made);
    pipe("check", made).exits(0);
    scratch.run("generate 1 --pattern missing.txt").exits(2).says(&["neither a file nor 81 cells"]);
    scratch.run("generate 1 --pattern drawn.txt -o drawn.txt").exits(2);
    scratch.run(&format!("generate 1 --pattern {A} --tries 2")).exits(2).says(&["too rare"]);
    scratch.run("generate 1 --technique fish").exits(2).says(&["swordfish", "XY-wing"]);
    scratch.run("generate 1 --technique x-wing --size 6").exits(2).says(&["technique", "only 9x9"]);
}

#[test]
fn neighbors_pipe_into_other_commands() {
    let run = pipe("neighbors", lines(&[&padded("11"), A])).exits(1);
    run.says(&["stdin:1: ", "neighbours listed"]);
    assert!(run.out.starts_with("line,puzzle\n2,"));
    let distinct = pipe("dedupe", run.out).exits(0).out;
    assert!(pipe("rate", distinct).exits(0).out.lines().count() > 0);
    assert_eq!(pipe("neighbors --add 0", A).exits(0).out, "line,puzzle\n");
}

#[test]
fn a_large_neighborhood_is_priced_before_it_is_searched() {
    use std::io::BufRead;
    let scratch = Scratch::new();
    let mut command = scratch.command(&format!("neighbors {A} --remove 4 --add 4 -q -o near.csv"));
    let mut child = command.stderr(std::process::Stdio::piped()).spawn().unwrap();
    let first = std::io::BufReader::new(child.stderr.take().unwrap()).lines().next().unwrap().unwrap();
    child.kill().and_then(|()| child.wait()).unwrap();
    assert!(first.starts_with("{-4+4} will take roughly "), "{first}");
}

#[test]
fn an_estimate_has_its_error_and_a_small_count_is_exact() {
    let out = pipe("count --estimate --limit 100", lines(&[&padded(""), M, &unsolvable()])).exits(0).out;
    let (first, rest) = out.split_once('\n').unwrap();
    let numbers: Vec<f64> = first.split(' ').map(|number| number.parse().unwrap()).collect();
    assert!((numbers[0] - 6.671e21).abs() < 3.0 * numbers[1] && numbers[1] < 1e20, "{first}");
    assert_eq!(rest, "2 exact\n0 exact\n");
}

#[test]
fn a_sheet_reports_and_marks_what_is_unsound() {
    let scratch = Scratch::new().with("own.txt", lines(&[A, M, &unsolvable(), &A[1..]]));
    scratch.run("show own.txt --sheet own.html").exits(1).says(&["own.txt:2: ", "own.txt:3: ", "own.txt:4: "]);
    let page = scratch.read("own.html");
    assert_eq!(page.matches("Rating").count(), 1);
    assert!(
        ["multiple solutions", "no solution", "invalid"].iter().all(|flaw| page.contains(&format!("Unsound: {flaw}")))
    );
    scratch.run("show own.txt --sheet own.txt").exits(2);
}
