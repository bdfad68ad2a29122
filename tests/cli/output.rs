use std::io::{Read, Write};
use std::process::Stdio;

use crate::common::{A, A2, M, SA, unsolvable};
use crate::{Desk, lines, pipe};

#[test]
fn each_format_has_its_fields() {
    let (input, stuck) = (lines(&[A, &unsolvable(), "5.3"]), unsolvable());
    let out = |format: &str| pipe(&format!("solve --format {format}"), input.as_str()).exits(1).out;
    let csv = [
        "line,puzzle,solution,status",
        &format!("1,{A},{SA},unique"),
        &format!("2,{stuck},,unsolvable"),
        "3,,,invalid",
    ];
    assert_eq!(out("csv"), lines(&csv));
    let objects: Vec<serde_json::Value> =
        out("jsonl").lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(objects[0], serde_json::json!({"line": 1, "puzzle": A, "solution": SA, "status": "unique"}));
    assert_eq!(objects[2], serde_json::json!({"line": 3, "puzzle": null, "solution": null, "status": "invalid"}));
    let grid = out("grid");
    assert!(grid.starts_with("3 2 1 5 9 7 8 6 4\n4 9 7"));
    assert!(grid.ends_with("7 5 3 4 2 8 6 1 9\n\nNo solution exists.\n\nThis puzzle is invalid.\n"));
    assert_eq!(pipe("solve --format csv", "").out, lines(&csv[..1]));
}

#[test]
fn everything_written_is_read_back() {
    let desk = Desk::new().with("in.txt", lines(&["5.3..7.........", &unsolvable(), M, A2]));
    let expected = desk.run("solve in.txt").out;
    for (format, name) in [("csv", "out.csv.gz"), ("jsonl", "out.jsonl.zst")] {
        desk.run(&format!("solve in.txt --format {format} -o {name}")).exits(1);
        assert_eq!(desk.run(&format!("solve {name}")).out, expected);
    }
    assert!(std::fs::read(desk.0.path().join("out.csv.gz")).unwrap().starts_with(b"\x1f\x8b"));
    assert_eq!(pipe("count", expected).out, "invalid\ninvalid\n1\n1\n");
    assert_eq!(pipe("count", desk.run("solve in.txt --format grid").out).out, "invalid\ninvalid\n1\n1\n");
    let given_up = desk.run("solve in.txt --format grid --engine slow --max-guesses 20").out;
    assert_eq!(pipe("count", given_up).out, "invalid\ninvalid\n1\ninvalid\n");
}

#[test]
fn the_output_may_be_the_input() {
    let desk = Desk::new().with("in.txt", lines(&[A; 3]));
    desk.run("solve in.txt -o in.txt").exits(0);
    assert_eq!(desk.read("in.txt"), lines(&[SA; 3]));
}

#[test]
fn an_error_or_a_kill_leaves_the_old_file_whole() {
    let desk = Desk::new().with("in.txt", A).with("out.txt", "old");
    desk.run("solve in.txt absent.txt -o out.txt").exits(2);
    assert_eq!(desk.read("out.txt"), "old");

    let mut child = desk.command("solve -j 1 -o out.txt").stdin(Stdio::piped()).spawn().unwrap();
    // Once this much has been taken, some results have been written.
    child.stdin.as_ref().unwrap().write_all(lines(&[SA; 50_000]).as_bytes()).unwrap();
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(desk.read("out.txt"), "old");
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let desk = Desk::new().with("in.txt", lines(&[SA; 50_000]));
    let mut child = desk.command("solve in.txt").stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 82]).unwrap();
    let end = child.wait_with_output().unwrap();
    assert_eq!((end.status.code(), end.stderr), (Some(0), Vec::new()));
}

#[cfg(target_os = "linux")]
#[test]
fn devices_and_links_are_written_through() {
    pipe("solve -o /dev/full", A).exits(2).says(&["/dev/full", "No space left"]);
    assert_eq!(pipe("solve -o /dev/stdout", A).exits(0).out, lines(&[SA]));
    let desk = Desk::new();
    std::os::unix::fs::symlink("real.txt", desk.0.path().join("link.txt")).unwrap();
    for puzzles in [1, 2] {
        desk.pipe("solve -o link.txt", lines(&[A].repeat(puzzles))).exits(0);
        assert_eq!(desk.read("real.txt"), lines(&[SA].repeat(puzzles)));
    }
}

#[test]
fn an_output_that_would_lose_a_file_is_refused() {
    let desk = Desk::new().with("in.txt", A);
    desk.run("check in.txt --keep out.txt -o ./out.txt").exits(2).says(&["two outputs"]);
    desk.run("solve in.txt -o in.txt/").exits(2).says(&["not the name of a file"]);
    assert_eq!(desk.read("in.txt"), A);
}
