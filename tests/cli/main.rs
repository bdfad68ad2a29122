//! The program, as a user runs it.

mod accounts;
mod audit;
#[path = "../common/mod.rs"]
mod common;
mod defaults;
mod formats;
mod logic;
mod making;
mod manual;
mod measure;
mod output;
#[cfg(unix)]
mod outsiders;
mod reading;
mod searches;
mod seeds;
mod sizes;
mod solve;
mod split;
mod stored;
mod streams;

use std::path::Path;

use tempfile::TempDir;

struct Run {
    status: i32,
    out: String,
    err: String,
}

impl Run {
    #[track_caller]
    fn says(&self, words: &[&str]) -> &Run {
        assert!(words.iter().all(|word| self.err.contains(word)), "expected {words:?} in: {}", self.err);
        self
    }

    #[track_caller]
    fn exits(self, status: i32) -> Run {
        assert_eq!(self.status, status, "{}", self.err);
        self
    }
}

/// A scratch folder to run in.
struct Scratch(TempDir);

impl Scratch {
    fn new() -> Scratch {
        Scratch(TempDir::new().unwrap())
    }

    fn with(self, name: &str, content: impl AsRef<[u8]>) -> Scratch {
        std::fs::write(self.0.path().join(name), content).unwrap();
        self
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    /// The program with some arguments, under the emulator that `BITDOKU_TEST_RUNNER` names, if any.
    fn command(&self, arguments: &str) -> std::process::Command {
        let runner = std::env::var("BITDOKU_TEST_RUNNER").ok();
        let mut command = std::process::Command::new(runner.as_deref().unwrap_or(PROGRAM));
        command.args(runner.map(|_| PROGRAM)).args(arguments.split_whitespace()).current_dir(&self.0);
        command
    }

    fn run(&self, arguments: &str) -> Run {
        self.pipe(arguments, "")
    }

    fn pipe(&self, arguments: &str, input: impl Into<Vec<u8>>) -> Run {
        finish(self.command(arguments), input)
    }
}

const PROGRAM: &str = env!("CARGO_BIN_EXE_bitdoku");

fn finish(command: std::process::Command, input: impl Into<Vec<u8>>) -> Run {
    let output = assert_cmd::Command::from_std(command).write_stdin(input).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Run { status: output.status.code().unwrap(), out: text(output.stdout), err: text(output.stderr) }
}

fn pipe(arguments: &str, input: impl Into<Vec<u8>>) -> Run {
    Scratch::new().pipe(arguments, input)
}

fn run_on(arguments: &str, file: impl AsRef<Path>) -> Run {
    let scratch = Scratch::new();
    let mut command = scratch.command(arguments);
    command.arg(file.as_ref());
    finish(command, "")
}

fn lines(lines: &[&str]) -> String {
    lines.iter().map(|line| format!("{line}\n")).collect()
}
