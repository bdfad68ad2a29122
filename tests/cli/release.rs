//! What scripts written against release 0.1.0 rely on. Add to these tests; never loosen them.

use serde_json::Value;

use crate::common::{A, M, SA, released};
use crate::{Scratch, lines, pipe};

fn scratch() -> Scratch {
    Scratch::new().with("pairs.csv", released("pairs.csv")).with("old.json", released("bench.json"))
}

#[track_caller]
fn has_keys(object: &Value, keys: &str) {
    assert!(keys.split(' ').all(|key| object.get(key).is_some()), "expected {keys} in {object}");
}

#[test]
fn seeds_give_the_released_puzzles() {
    let goldens = released("generate.txt");
    assert_eq!(goldens.lines().count(), 30);
    for line in goldens.lines() {
        let [difficulty, symmetry, puzzles @ ..] = &line.split(' ').collect::<Vec<_>>()[..] else { panic!("{line}") };
        let command = format!("generate {} --seed 7 --difficulty {difficulty} --symmetry {symmetry}", puzzles.len());
        assert_eq!(pipe(&command, "").exits(0).out, lines(puzzles), "{command}");
    }
    assert_eq!(pipe("generate 3 -s 7 -f csv", "").out, released("pairs.csv"));
    assert_eq!(scratch().run("augment pairs.csv -c 4 -s 11").exits(0).out, released("augment.csv"));
}

#[test]
fn every_released_flag_is_offered() {
    for line in (released("flags.txt") + &released("2/flags.txt")).lines() {
        let (command, flags) = line.split_once(' ').unwrap();
        let help = pipe(&format!("{command} --help"), "").exits(0).out;
        let offered: Vec<&str> = help.split([' ', ',', '\n']).collect();
        assert!(flags.split(' ').all(|flag| offered.contains(&flag)), "{line}\n{help}");
    }
}

#[test]
fn released_command_lines_still_run() {
    let scratch = scratch().with("a.txt", lines(&[A]));
    for command in [
        "solve pairs.csv -e fast --max-guesses 9999 --isa portable --first -f grid -o out -j 1 -q",
        "solve pairs.csv --column puzzle --layout records -f jsonl",
        "count pairs.csv -l 5 -e slow --column 1",
        "check pairs.csv --minimal --json --keep kept.csv --column puzzle",
        "canon pairs.csv --layout records",
        "dedupe pairs.csv --exact --against a.txt --against-column 1 --overlaps leaks.csv",
        "score pairs.csv pairs.csv --predictions-column solution --column puzzle",
        "bench pairs.csv -e fast -t 1 --first --shuffle 1 --time 0.01 --max-guesses 9 --markdown --isa portable",
        "profile pairs.csv -e slow,fast,simd --first --sample 2 --max-guesses 99 --csv costs.csv --html costs.html",
        "show pairs.csv -l 3 -r -e fast -s 100 --html replay.html",
        "completions zsh -o script",
        "man -o page",
    ] {
        scratch.run(command).exits(0);
    }
    assert_eq!(scratch.read("leaks.csv"), "line,train_line,kind\n");
    let header = "line,engine,status,ns,naked_singles,hidden_singles,guesses,backtracks,depth,puzzle\n";
    assert!(scratch.read("costs.csv").starts_with(header));
}

#[test]
fn reports_keep_their_keys() {
    let scratch = scratch();
    let json = |command: &str, input: &str| serde_json::from_str::<Value>(&scratch.pipe(command, input).out).unwrap();
    let check = json("check --json --minimal", M);
    has_keys(&check, "clues invalid labels multiple not_minimal offenders puzzles unique unsolvable wrong_labels");
    has_keys(&check["offenders"][0], "file line cause");
    has_keys(&json("solve -f jsonl", SA), "line puzzle solution status");
    let score = json("score pairs.csv pairs.csv --json", "");
    has_keys(&score, "blank_cell_accuracy blank_cells cell_accuracy cells left_out other_solutions puzzle_accuracy");
    has_keys(&score, "puzzles right_blank_cells right_cells right_puzzles unreadable");

    let rows = json("bench pairs.csv --time 0.01 --json --baseline old.json", "");
    for old in serde_json::from_str::<Vec<Value>>(&released("bench.json")).unwrap() {
        let row = rows.as_array().unwrap().iter().find(|row| row["engine"] == old["engine"]).unwrap();
        old.as_object().unwrap().keys().for_each(|key| has_keys(row, key));
    }
}

/// Runs the program beside the files of the second release.
fn in_second_release(arguments: &str) -> String {
    let mut command = Scratch::new().command(arguments);
    command.current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/release/2"));
    crate::finish(command, "").out
}

#[test]
fn the_second_release_is_repeated_and_its_files_open() {
    let transcript = released("2/transcript.txt");
    assert_eq!(transcript.matches("$ ").count(), 18);
    for entry in transcript.split("$ ").skip(1) {
        let (command, output) = entry.split_once('\n').unwrap();
        assert_eq!(in_second_release(command), output, "{command}");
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
fn the_second_releases_reports_keep_their_keys() {
    let json = |text: String| serde_json::from_str::<Value>(&text).unwrap();
    let bench = json(in_second_release("bench ../pairs.csv --time 0.01 --json --baseline bench.json"));
    assert!(keeps_keys(&bench, &json(released("2/bench.json"))));
    assert!(keeps_keys(&json(in_second_release("profile ../pairs.csv --json")), &json(released("2/profile.json"))));
    let plan = json(in_second_release("inspect table.csv --json"));
    has_keys(&plan, "file format compression delimiter header_line label_position note_lines columns first_record");
    has_keys(&plan["columns"][0], "number name roles holds");
    has_keys(&plan["first_record"], "line puzzle puzzle_fault label label_fault");
    let marks = in_second_release("score kept.csv solved.npy --per-puzzle - -o /dev/null");
    let fields = "line,scored,solved,found,right_cells,right_blank_cells,blank_cells,violations,changed_clues";
    assert!(marks.starts_with(fields), "{marks}");
}
