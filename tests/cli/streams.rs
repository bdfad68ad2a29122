//! Pipes that stall or close, files that change, and outputs that must not be lost.

#![cfg(unix)]

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use crate::common::{A, A2, M, SA, SM};
use crate::{Scratch, lines};

fn start(scratch: &Scratch, arguments: &str) -> Child {
    scratch.command(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

fn answers(child: &mut Child) -> Receiver<String> {
    let (sender, receiver) = channel();
    let out = BufReader::new(child.stdout.take().unwrap());
    std::thread::spawn(move || out.lines().try_for_each(|line| sender.send(line.unwrap())));
    receiver
}

/// Sends some text, and waits for one line without closing the pipe.
fn ask(child: &Child, answers: &Receiver<String>, text: &str) -> String {
    child.stdin.as_ref().unwrap().write_all(text.as_bytes()).unwrap();
    answers.recv_timeout(Duration::from_secs(60)).expect("no answer came")
}

#[test]
fn results_are_written_while_a_pipe_stalls() {
    for arguments in ["count -j 1", "count -j 4", "count --line-buffered"] {
        let scratch = Scratch::new();
        let mut child = start(&scratch, arguments);
        let answers = answers(&mut child);
        for (line, answer) in [(A, "1"), (M, "2"), ("oops", "invalid")] {
            assert_eq!(ask(&child, &answers, &lines(&[line])), answer);
        }
        assert_eq!(child.wait().unwrap().code(), Some(1));
    }
}

#[test]
fn a_plan_made_in_a_pause_is_checked_against_what_follows() {
    let scratch = Scratch::new();
    let mut child = start(&scratch, "solve");
    let answers = answers(&mut child);
    assert_eq!(ask(&child, &answers, &lines(&[A])), SA);
    child.stdin.as_ref().unwrap().write_all(lines(&[SA, M, SM]).as_bytes()).unwrap();
    let end = child.wait_with_output().unwrap();
    assert!(end.status.code() == Some(2) && String::from_utf8_lossy(&end.stderr).contains("paused"));
}

#[test]
fn a_file_that_shrinks_is_an_error() {
    let scratch = Scratch::new().with("in.txt", lines(&[SA; 200_000]));
    let mut child = start(&scratch, "solve in.txt -j 1");
    // The run has begun, and cannot get far while its output is not read.
    child.stdout.as_mut().unwrap().read_exact(&mut [0; 82]).unwrap();
    File::options().write(true).open(scratch.0.path().join("in.txt")).unwrap().set_len(82 * 100_000).unwrap();
    let end = child.wait_with_output().unwrap();
    assert!(end.status.code() == Some(2) && String::from_utf8_lossy(&end.stderr).contains("became shorter"));
}

#[test]
fn appending_to_the_input_stops_at_its_first_length() {
    let scratch = Scratch::new().with("in.txt", lines(&[A; 30_000]));
    let file = File::options().append(true).open(scratch.0.path().join("in.txt")).unwrap();
    assert!(scratch.command("solve -q in.txt").stdout(file).status().unwrap().success());
    assert!(scratch.read("in.txt") == lines(&[A; 30_000]) + &lines(&[SA; 30_000]));
}

#[test]
fn a_closed_side_pipe_does_not_lose_the_main_output() {
    let scratch = Scratch::new().with("train.txt", A).with("test.txt", lines(&[A2; 30_000]) + M);
    let mut child = start(&scratch, "dedupe test.txt --against train.txt --overlaps - -o clean.txt");
    drop(child.stdout.take());
    assert_eq!(child.wait().unwrap().code(), Some(0));
    assert_eq!(scratch.read("clean.txt"), lines(&[M]));
}

#[cfg(target_os = "linux")]
#[test]
fn two_outputs_are_replaced_together_or_not_at_all() {
    let scratch = Scratch::new().with("in.txt", A).with("kept.txt", "old");
    scratch.run("check in.txt --keep kept.txt -o /dev/full").exits(2);
    assert_eq!(scratch.read("kept.txt"), "old");
}

#[test]
fn dev_stdout_keeps_what_comes_before_and_after() {
    let scratch = Scratch::new().with("in.txt", A);
    let mut file = File::create(scratch.0.path().join("log")).unwrap();
    writeln!(file, "before").unwrap();
    assert!(
        scratch.command("solve -q in.txt -o /dev/stdout").stdout(file.try_clone().unwrap()).status().unwrap().success()
    );
    writeln!(file, "after").unwrap();
    assert_eq!(scratch.read("log"), lines(&["before", SA, "after"]));
}

#[test]
fn a_protected_file_or_an_input_is_not_replaced() {
    let scratch = Scratch::new().with("in.txt", A).with("out.txt", "old");
    fs::set_permissions(scratch.0.path().join("out.txt"), std::os::unix::fs::PermissionsExt::from_mode(0o444)).unwrap();
    scratch.run("solve in.txt -o out.txt").exits(2).says(&["write-protected"]);
    for command in
        ["show in.txt --html", "profile in.txt --csv", "check in.txt -o", "bench in.txt -o", "score in.txt in.txt -o"]
    {
        scratch.run(&format!("{command} ./in.txt")).exits(2).says(&["it is an input"]);
    }
    assert_eq!([scratch.read("in.txt"), scratch.read("out.txt")], [A, "old"]);
}

#[test]
fn control_characters_in_names_are_escaped() {
    let scratch = Scratch::new().with("a\x1b[2Jb", lines(&[A, "oops"]));
    for command in
        ["solve a\x1b[2Jb", "bench a\x1b[2Jb --time 0.01 --markdown", "solve c\x1b[2J", "solve a\x1b[2Jb -o d\x1b/e"]
    {
        let run = scratch.run(command);
        assert!(run.err.contains("\\u{1b}") && !(run.out + &run.err).contains('\x1b'), "{}", run.err);
    }
}
