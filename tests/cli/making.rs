use crate::common::{A, A2, M, SA, SM, padded, unsolvable};
use crate::{Scratch, lines, pipe};

#[test]
fn a_request_that_is_not_met_leaves_the_old_files() {
    let scratch = Scratch::new().with("out.txt", "old").with("sheet.html", "old");
    let run = |request: &str| scratch.run(&format!("generate 5 {request} -o out.txt --html sheet.html")).exits(2);
    run("--clues 17").says(&["22 to 80"]);
    run("--rating 6.3").says(&["no puzzle has a rating"]);
    run("--clues 30-x").says(&["A-B"]);
    run("--tries 5").says(&["--clues"]);
    run("--clues 70 --rating 8 --tries 100").says(&["100 tries"]);
    assert_eq!([scratch.read("out.txt"), scratch.read("sheet.html")], ["old", "old"]);
}

#[test]
fn a_sheet_on_standard_output_stands_alone() {
    let page = pipe("generate 2 --seed 0 --html - -f csv", "").exits(0).out;
    assert!(page.starts_with("<!doctype html>") && page.ends_with("</html>\n"));
    pipe("generate 1001 --html -", "").exits(2).says(&["at most"]);
}

#[test]
fn enumerate_lists_by_line_and_says_what_it_left_out() {
    let run = pipe("enumerate", lines(&[A, &unsolvable(), M, &padded("11")])).exits(1);
    let mut rows: Vec<&str> = run.says(&[":2: unsolvable", ":4: digit 1", "3 solutions"]).out.lines().collect();
    rows[2..].sort_unstable();
    assert_eq!(rows, ["line,solution", &format!("1,{SA}"), &format!("3,{SA}"), &format!("3,{SM}")]);
    assert_eq!(pipe("enumerate -q --limit 2", M).exits(0).err, "");
    assert_eq!(pipe("enumerate -q --limit 1 -f line", M).exits(0).says(&[":1: the list is cut"]).out.len(), 82);
    let kept = pipe("enumerate --keep-columns", format!("id,puzzle\nx,{A}\n")).exits(0).out;
    assert_eq!(kept, format!("id,puzzle,bitdoku_solution\nx,{A},{SA}\n"));
}

#[test]
fn minimize_keeps_every_place() {
    let out = pipe("minimize", lines(&[A, M, SA, &unsolvable()])).exits(1).out;
    assert!(out.starts_with(&lines(&[A, "multiple"])) && out.ends_with("\nunsolvable\n"), "{out}");
    assert_eq!(pipe("solve", out).out, lines(&[SA, "invalid", SA, "invalid"]));
}

#[test]
fn dedupe_by_solution_finds_what_the_clues_hide() {
    let other = pipe("minimize", SA).out;
    let scratch = Scratch::new().with("train.txt", lines(&[A2])).with("test.txt", format!("{other}{M}\n"));
    scratch.run("dedupe test.txt --against train.txt").exits(0).says(&["0 exact, 0 disguised"]);
    let run = scratch.run("dedupe test.txt --against train.txt --by solution").exits(1);
    assert_eq!(run.says(&["0 exact, 1 disguised", "test.txt:2: multiple solutions"]).out, lines(&[M]));

    let rows = [format!("{A},{SA}"), format!("{M},{SA}"), format!("{M},{SM}"), format!("{A},{SM}")];
    let run = pipe("dedupe --by solution --exact", rows.join("\n")).exits(1);
    assert_eq!(run.says(&[":4: wrong label"]).out, lines(&[&rows[0], &rows[2], &rows[3]]));
}
