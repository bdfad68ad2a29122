use std::io::{Read, Write};
use std::process::Stdio;

use crate::common::{A, A2, M, SA, unsolvable};
use crate::{Scratch, lines, pipe};

#[test]
fn each_format_has_its_fields() {
    let input = lines(&[A, &unsolvable(), "5.3"]);
    let stuck = unsolvable();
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
    let scratch = Scratch::new().with("in.txt", lines(&["5.3..7.........", &unsolvable(), M, A2]));
    let expected = scratch.run("solve in.txt").out;
    for (format, name) in [("csv", "out.csv.gz"), ("jsonl", "out.jsonl.zst")] {
        scratch.run(&format!("solve in.txt --format {format} -o {name}")).exits(1);
        assert_eq!(scratch.run(&format!("solve {name}")).out, expected);
    }
    assert!(std::fs::read(scratch.0.path().join("out.csv.gz")).unwrap().starts_with(b"\x1f\x8b"));
    assert_eq!(pipe("count", expected).out, "invalid\ninvalid\n1\n1\n");
    assert_eq!(pipe("count", scratch.run("solve in.txt --format grid").out).out, "invalid\ninvalid\n1\n1\n");
    let given_up = scratch.run("solve in.txt --format grid --engine slow --max-guesses 20").out;
    assert_eq!(pipe("count", given_up).out, "invalid\ninvalid\n1\ninvalid\n");
}

#[test]
fn an_error_or_a_kill_leaves_the_old_file_whole() {
    let scratch = Scratch::new().with("in.txt", A).with("out.txt", "old");
    scratch.run("solve in.txt absent.txt -o out.txt").exits(2);
    assert_eq!(scratch.read("out.txt"), "old");

    let mut child = scratch.command("solve -j 1 -o out.txt").stdin(Stdio::piped()).spawn().unwrap();
    // Once this much has been taken, some results have been written.
    child.stdin.as_ref().unwrap().write_all(lines(&[SA; 50_000]).as_bytes()).unwrap();
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(scratch.read("out.txt"), "old");
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let scratch = Scratch::new().with("in.txt", lines(&[SA; 50_000]));
    let mut child = scratch.command("solve in.txt").stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 82]).unwrap();
    let end = child.wait_with_output().unwrap();
    assert_eq!((end.status.code(), end.stderr), (Some(0), Vec::new()));
}

#[cfg(target_os = "linux")]
#[test]
fn devices_and_links_are_written_through() {
    pipe("solve -o /dev/full", A).exits(2).says(&["/dev/full", "No space left"]);
    assert_eq!(pipe("solve -o /dev/stdout", A).exits(0).out, lines(&[SA]));
    let scratch = Scratch::new();
    std::os::unix::fs::symlink("real.txt", scratch.0.path().join("link.txt")).unwrap();
    for puzzles in [1, 2] {
        scratch.pipe("solve -o link.txt", lines(&[A].repeat(puzzles))).exits(0);
        assert_eq!(scratch.read("real.txt"), lines(&[SA].repeat(puzzles)));
    }
}

#[test]
fn an_output_that_would_lose_a_file_is_refused() {
    let scratch = Scratch::new().with("in.txt", A);
    scratch.run("check in.txt --keep out.txt -o ./out.txt").exits(2).says(&["two outputs"]);
    scratch.run("solve in.txt -o in.txt/").exits(2).says(&["not the name of a file"]);
    assert_eq!(scratch.read("in.txt"), A);
}

#[test]
fn kept_columns_keep_their_dialect() {
    let table = format!("id;\"the quiz\";note\r\n1;{A};\"a;\nb\"\r\n2;oops\r\n");
    let solved = format!(
        "id;\"the quiz\";note;bitdoku_solution;bitdoku_status\r\n1;{A};\"a;\nb\";{SA};unique\r\n2;oops;;;invalid\r\n"
    );
    assert_eq!(pipe("solve --keep-columns", table).exits(1).out, solved);
    assert_eq!(pipe("solve --keep-columns", solved.replace("unique", "old")).exits(1).out, solved);

    let rows = lines(&[&format!("{{\"q\": \"{M}\", \"n\": 1.50}}"), "{}", "{\"cut"]);
    let counted = [
        &format!("{{\"q\": \"{M}\", \"n\": 1.50,\"bitdoku_count\":\"2\",\"bitdoku_status\":\"multiple\"}}"),
        r#"{"bitdoku_count":null,"bitdoku_status":"invalid"}"#,
        r#"{"bitdoku_row":"{\"cut","bitdoku_count":null,"bitdoku_status":"invalid"}"#,
    ];
    assert_eq!(pipe("count --keep-columns", rows).exits(1).out, lines(&counted));
}

#[test]
fn augment_repeats_a_row_with_its_grids_transformed() {
    let table = format!("solution,id,puzzle\n{SA},7,{}\n", A.replace('.', "0"));
    let pairs = pipe("augment -c 3 -s 0", table.as_str()).out.replace('.', "0");
    let row = |pair: &str| format!("{},7,{},{0}\n", &pair[82..], &pair[..81]);
    let expected =
        "solution,id,puzzle,bitdoku_solution\n".to_owned() + &pairs.lines().skip(1).map(row).collect::<String>();
    assert_eq!(pipe("augment -c 3 -s 0 --keep-columns", table).exits(0).out, expected);
}

#[test]
fn what_cannot_be_written_is_refused_before_the_run() {
    let scratch = Scratch::new().with("in.csv", format!("id,prompt\n1,Solve {A} now\n"));
    for (command, cause) in [
        ("count in.csv -o out.npy", "holds grids"),
        ("solve in.csv -f jsonl -o out.parquet", "jsonl does not go with the ending .parquet"),
        ("solve in.csv --keep-columns -o out.parquet", r#"this input's format is "table""#),
        ("solve in.csv --keep-columns -f grid -o out", r#"this input's format is "table""#),
        ("augment in.csv --keep-columns -o out", "inside text"),
        ("check in.csv -o out.parquet", "this report is text"),
    ] {
        scratch.run(command).exits(2).says(&[cause]);
    }
    assert_eq!(scratch.0.path().read_dir().unwrap().count(), 1);
}

#[test]
fn every_container_is_read_back_and_is_the_same_for_any_thread_count() {
    let scratch = Scratch::new().with("in.txt", pipe("generate 9 --seed 0", "").out.repeat(3000));
    let expected = scratch.run("solve in.txt").out;
    for name in ["out.gz", "out.zst", "out.parquet", "out.npy"] {
        let bytes = |threads| {
            scratch.run(&format!("solve in.txt -j {threads} -o {name}")).exits(0);
            std::fs::read(scratch.0.path().join(name)).unwrap()
        };
        assert!(bytes(1) == bytes(5) && scratch.run(&format!("solve {name}")).exits(0).out == expected, "{name}");
        scratch.run(&format!("solve -o {name}")).exits(0);
        assert_eq!(scratch.run(&format!("solve {name}")).exits(0).out, "");
    }
}

#[cfg(unix)]
#[test]
fn ctrl_c_leaves_no_partial_file_and_ends_the_run_by_its_signal() {
    use std::os::unix::process::ExitStatusExt;

    // A shell makes its background jobs ignore the signal, and their children with them.
    let is_heeded = std::process::Command::new("sh").args(["-c", "kill -INT $$"]).status().unwrap().signal().is_some();
    let scratch = Scratch::new();
    let mut child = scratch.command("solve -q -j 1 -o out.txt").stdin(Stdio::piped()).spawn().unwrap();
    let mut input = child.stdin.take().unwrap();
    input.write_all(lines(&[SA; 50_000]).as_bytes()).unwrap();
    std::process::Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
    let _open = is_heeded.then_some(input);
    assert_eq!(child.wait().unwrap().signal(), is_heeded.then_some(2));
    assert_eq!(scratch.0.path().read_dir().unwrap().count(), usize::from(!is_heeded));
}

#[test]
fn the_name_picks_the_format_for_every_command() {
    let scratch = Scratch::new().with("in.txt", lines(&[A]));
    let commands = ["solve", "count", "rate", "explain", "minimize", "canon", "enumerate", "augment", "dedupe"];
    for command in commands.map(|name| format!("{name} in.txt")).iter().map(String::as_str).chain(["generate 1"]) {
        let written = |name: &str| {
            scratch.run(&format!("{command} -o {name}")).exits(0);
            scratch.read(name)
        };
        let object: serde_json::Map<_, _> = serde_json::from_str(&written("out.jsonl")).unwrap();
        let table = written("out.tsv");
        let header: Vec<&str> = table.lines().next().unwrap().split('\t').collect();
        assert!(header.len() == object.len() && header.iter().all(|&name| object.contains_key(name)), "{command}");
        scratch.run(&format!("{command} -o out.xlsx")).exits(2).says(&["no .xlsx"]);
    }
}

#[test]
fn an_archive_keeps_labels_that_one_array_would_drop() {
    let scratch = Scratch::new().with("in.csv", format!("puzzle,solution\n{A},{SA}\n"));
    for command in ["augment", "dedupe"] {
        scratch.run(&format!("{command} in.csv -o out.npy")).exits(2).says(&[".npz"]);
        scratch.run(&format!("{command} in.csv -o out.npz")).exits(0);
        assert!(scratch.run("check out.npz --json").exits(0).out.contains("\"labels\": 1"), "{command}");
    }
}
