//! What users stored in each format version still opens. `tests/stored/README.md` says what wrote each file.

use std::path::Path;

use serde_json::Value;

use crate::{Run, Scratch, finish};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/stored");

fn run(arguments: &str) -> Run {
    let mut command = Scratch::new().command(arguments);
    command.current_dir(FOLDER);
    finish(command, "")
}

fn stored(name: &str) -> String {
    std::fs::read_to_string(Path::new(FOLDER).join(name)).unwrap()
}

/// One column of a stored CSV, with a value on each line.
fn column(name: &str, index: usize) -> String {
    stored(name).lines().skip(1).map(|row| format!("{}\n", row.split(',').nth(index).unwrap())).collect()
}

#[test]
fn stored_results_read_back_whole() {
    let solutions = column("1/pairs.csv", 1);
    assert_eq!(run("solve 1/pairs.csv").exits(0).out, solutions);
    for name in ["2/solved.parquet", "2/kept.parquet"] {
        assert_eq!(run(&format!("solve {name}")).exits(1).out, solutions.clone() + "invalid\n", "{name}");
    }
    assert!(run("solve 2/solved.npy --first").out.starts_with(&solutions));
    for name in ["3/sixteen.csv", "3/candidates.csv"] {
        assert_eq!(run(&format!("solve {name}")).exits(0).out, column(name, 2), "{name}");
    }
}

/// Whether `new` has every key of `old`, at every depth. A list is judged by its first item.
fn keeps_keys(new: &Value, old: &Value) -> bool {
    match old {
        Value::Object(members) => members.iter().all(|(key, old)| new.get(key).is_some_and(|new| keeps_keys(new, old))),
        Value::Array(items) => items.first().is_none_or(|old| keeps_keys(&new[0], old)),
        _ => true,
    }
}

#[test]
fn stored_baselines_open_and_reports_keep_their_keys() {
    let json = |text: String| serde_json::from_str::<Value>(&text).unwrap();
    for baseline in ["1/bench.json", "2/bench.json"] {
        let rows = json(run(&format!("bench 1/pairs.csv --time 0.01 --json --baseline {baseline}")).exits(0).out);
        assert!(keeps_keys(&rows, &json(stored(baseline))), "{baseline}");
    }
    assert!(keeps_keys(&json(run("profile 1/pairs.csv --json").out), &json(stored("2/profile.json"))));
}
