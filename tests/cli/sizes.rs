//! Other sizes than 9x9, and puzzles given as candidates.

use crate::common::{A, SA};
use crate::{Scratch, lines, pipe};

const SIX: &str = "36.....5....1....5....6......4.345..";
const SIX_SOLVED: &str = "362451451623126345543162615234234516";
const FOUR: &str = "1...34....2....3";

/// A complete 16x16 grid in `symbols`, and the same with every fifth cell blank.
fn sixteen(symbols: &str) -> (String, String) {
    let digit = |cell: usize| symbols.as_bytes()[(cell / 16 * 4 + cell / 64 + cell) % 16] as char;
    let puzzle = (0..256).map(|cell| if cell % 5 == 0 { '.' } else { digit(cell) }).collect();
    (puzzle, (0..256).map(digit).collect())
}

#[test]
fn another_size_is_read_from_lines_tables_and_json() {
    let zeros = SIX.replace('.', "0");
    for text in [
        format!("{SIX}\r\n{zeros}\r\n"),
        format!("id;Solution;Puzzle\n1;{SIX_SOLVED};{SIX}\n2;{SIX_SOLVED};\"{zeros}\"\n"),
        format!("{{\"quiz\": \"{SIX}\", \"answer\": \"{SIX_SOLVED}\"}}\n").repeat(2),
        format!("[\"{SIX}\", \"{zeros}\"]"),
    ] {
        assert_eq!(pipe("solve", text.as_str()).exits(0).out, lines(&[SIX_SOLVED; 2]), "{text}");
    }
    let kept = pipe("count --keep-columns", format!("id,puzzle\n7,{SIX}\n")).exits(0).out;
    assert_eq!(kept, format!("id,puzzle,bitdoku_count,bitdoku_status\n7,{SIX},1,unique\n"));
    assert!(pipe("solve -f grid", SIX).exits(0).out.starts_with("3 6 2 4 5 1\n4 5 1 6 2 3\n"));
}

#[test]
fn parquet_keeps_another_size_and_numpy_refuses_it() {
    let scratch = Scratch::new().with("in.txt", SIX);
    scratch.run("solve in.txt -o out.parquet").exits(0);
    assert_eq!(scratch.run("solve out.parquet --size 6").exits(0).out, lines(&[SIX_SOLVED]));
    scratch.run("solve in.txt -o out.npy").exits(2).says(&["only 9x9"]);
}

#[test]
fn results_come_back_in_the_symbols_of_the_input() {
    for symbols in ["123456789ABCDEFG", "0123456789ABCDEF", "ABCDEFGHIJKLMNOP", "0123456789abcdef"] {
        let (puzzle, solution) = sixteen(symbols);
        assert_eq!(pipe("solve", puzzle).exits(0).out, lines(&[&solution]));
    }
    let (puzzle, solution) = sixteen("123456789ABCDEFG");
    let doubtful = puzzle.replace('G', ".");
    pipe("solve", doubtful.as_str()).exits(2).says(&["--symbols"]);
    assert_eq!(pipe("solve --first --symbols 123456789ABCDEFG", doubtful).exits(0).out, lines(&[&solution]));
}

#[test]
fn one_file_has_one_size() {
    let run = pipe("solve", lines(&[SIX, FOUR, &SIX[1..], SIX, &SIX.replacen('.', "3", 1), SIX, SIX])).exits(1);
    let expected = [SIX_SOLVED, "invalid", "invalid", SIX_SOLVED, "invalid", SIX_SOLVED, SIX_SOLVED];
    assert_eq!(run.says(&["stdin:2: not a 6x6 puzzle", "stdin:5: the 3 in r1c3"]).out, lines(&expected));
    assert_eq!(pipe("solve", lines(&[SIX, SIX, A])).exits(1).out.lines().last(), Some(SA));
    assert_eq!(pipe("solve --size 6", lines(&[SIX, A])).exits(1).out, lines(&[SIX_SOLVED, "invalid"]));
    assert!(!pipe("solve", A[..64].replace('9', ".")).out.contains(|mark: char| mark.is_ascii_digit()));
    pipe("rate", SIX).exits(2).says(&["6x6", "only 9x9"]);
}

#[test]
fn every_solution_of_another_size_is_counted_and_listed() {
    let puzzle = format!("{:.<16}", "1234");
    assert_eq!(pipe("count", puzzle.as_str()).exits(0).out, "12\n");
    let listed = pipe("enumerate -f line", puzzle.as_str()).exits(0).out;
    assert_eq!(listed.lines().collect::<std::collections::BTreeSet<_>>().len(), 12);
    assert_eq!(pipe("count", listed).exits(0).out, "1\n".repeat(12));
    assert_eq!(pipe("enumerate -f line --limit 5", puzzle.as_str()).says(&["cut"]).out.lines().count(), 5);
    assert_eq!(pipe("solve --max-guesses 0", puzzle).exits(1).out, "gave-up\n");
}

#[test]
fn deleted_candidates_are_honoured_or_refused() {
    // The solution has a 3 in r1c1.
    let hodoku = |deleted: &str| format!(":0000:x:{A}:{deleted}::");
    let text = lines(&[&hodoku("111 311"), &hodoku(""), &hodoku("111 912"), &hodoku("31")]);
    let run = pipe("solve", text.as_str()).exits(1);
    assert_eq!(run.says(&["stdin:4", "deleted candidates"]).out, lines(&["unsolvable", SA, SA, "invalid"]));
    assert_eq!(pipe("enumerate", text.as_str()).out, format!("line,solution\n2,{SA}\n3,{SA}\n"));
    assert!(pipe("rate", text).exits(1).says(&["stdin:1", "given as candidates"]).out.starts_with("invalid\n"));
    for text in [lines(&[A, &hodoku("311 111")]), format!("puzzle,id\n{A},1\n{},2\n", hodoku("311 111"))] {
        assert_eq!(pipe("count", text).out, "1\n0\n");
    }
    let written = pipe("solve -f csv", hodoku("311")).out;
    assert_eq!(pipe("count", written).out, "0\n");
}
