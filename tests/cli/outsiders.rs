//! Other people's solvers, as libraries and as programs.

use serde_json::Value;

use crate::common::{A, M, SA, unsolvable};
use crate::{PROGRAM, Run, Scratch, finish, lines};

/// Thirty easy puzzles, of which only the one on line 7 has three blanks, beside the compiled `solver.c`.
fn scratch() -> Option<Scratch> {
    // The emulated program can neither load a native library nor start itself.
    std::env::var_os("BITDOKU_TEST_RUNNER").is_none().then_some(())?;
    let puzzle = |line: usize| {
        let blanks = if line == 7 { 3 } else { 4 + line % 5 };
        format!("{}{}{}\n", &SA[..line], ".".repeat(blanks), &SA[line + blanks..])
    };
    let scratch = Scratch::new().with("in.txt", (1..=30).map(puzzle).collect::<String>());
    let scratch = scratch.with("solver.c", include_str!("solver.c"));
    let mut compiler = std::process::Command::new("cc");
    compiler.args(["-O1", "-shared", "-fPIC", "solver.c", "-o", "solver.so"]).current_dir(&scratch.0);
    finish(compiler, "").exits(0);
    Some(scratch)
}

fn json(run: Run) -> Value {
    serde_json::from_str(&run.out).unwrap()
}

#[test]
fn a_library_is_timed_and_verified_like_an_engine() {
    let Some(scratch) = scratch() else { return };
    let rows = json(
        scratch.run("bench in.txt --library solver.so:right --name mine --sample all --time 0.01 --json").exits(0),
    );
    assert_eq!([&rows[0]["engine"], &rows[1]["engine"], &rows[2]["engine"]], ["mine", "solo", "simd"]);
    assert!(rows[0]["guesses_per_puzzle"].as_f64().unwrap() >= 3.0, "{rows}");
    assert_eq!(
        (&rows[2]["same_puzzles"], &rows[2]["puzzles"], &rows[2]["grids"]),
        (&true.into(), &30.into(), &2010.into())
    );

    let rows =
        json(scratch.run("bench in.txt --library solver.so:wrong --sample 1 --verify --time 0.01 --json").exits(1));
    assert_eq!((&rows[0]["wrong_answers"][0]["line"], &rows[0]["wrong_answers"][1]), (&7.into(), &Value::Null));
    assert!(rows[0]["speedup"].is_null() && rows[1]["wrong"].is_null());

    scratch.run("bench in.txt --library solver.so:absent").exits(2).says(&["no C function \"absent\""]);
    scratch.run("bench in.txt --library solver.so").exits(2).says(&["PATH:SYMBOL"]);
    scratch.run("bench in.txt --name mine").exits(2).says(&["--name"]);
}

#[test]
fn profile_lists_where_a_library_is_slow_or_wrong() {
    let Some(scratch) = scratch() else { return };
    let report = json(scratch.run("profile in.txt --library solver.so:sleepy --json").exits(0));
    assert_eq!(
        (&report["engines"][0]["name"], &report["engines"][0]["costliest"][0]["line"]),
        (&"sleepy".into(), &7.into())
    );
    assert!(scratch.run("profile in.txt --library solver.so:wrong").exits(1).out.contains("wrong is wrong on line 7"));
}

#[test]
fn a_program_is_ranked_only_if_it_is_right() {
    let Some(scratch) = scratch() else { return };
    let scratch = scratch.with("in.txt", lines(&[A, M, &unsolvable(), SA]));
    let race = |outsider: &str| {
        let mut command = scratch.command("bench in.txt --sample all --time 0.01 --json --against");
        command.arg(outsider.replace("SOLVE", &format!("'{PROGRAM}' solve")));
        finish(command, "")
    };
    for honest in [
        "SOLVE --format csv",
        "SOLVE --format grid",
        "SOLVE | grep -v unsolvable",
        "SOLVE | sed 's/.* multiple/2/'",
        "SOLVE | sed 's/.* multiple/2 solutions/; /unsolvable/d'",
    ] {
        assert!(json(race(honest).exits(0))[0]["speedup"].is_f64(), "{honest}");
    }
    for cheat in ["cat", "tr . 1", "true", "SOLVE | grep -v multiple", "SOLVE --first"] {
        let row = &json(race(cheat).exits(1))[0];
        assert!(row["wrong"].is_string() && row["speedup"].is_null() && row["ns_per_puzzle"].is_null(), "{row}");
    }
    let stale = &json(race(&format!("SOLVE | sed s/unsolvable/{SA}/")).exits(1))[0]["wrong_answers"];
    assert_eq!((&stale[0]["line"], &stale[1]), (&3.into(), &Value::Null));
    assert!(race("echo no licence >&2; exit 3").exits(1).out.contains("it said \\\"no licence"));
}

#[test]
fn a_library_that_remembers_its_answers_never_meets_a_grid_again() {
    let Some(scratch) = scratch() else { return };
    let scratch = scratch.with("in.txt", lines(&[SA.replacen(&SA[..20], &".".repeat(20), 1).as_str(); 1000]));
    let run = scratch.run("bench in.txt --library solver.so:telling -e solo --sample all --time 0.01 --json").exits(0);
    let calls: Vec<&str> = run.err.lines().collect();
    // Only the untimed checks ask for one solution, and they all come before the rounds.
    let (checks, rounds) = calls.split_at(1 + calls.iter().rposition(|call| call.ends_with(" 1")).unwrap());
    let mut seen: std::collections::HashSet<&str> = checks.iter().map(|call| &call[..81]).collect();
    assert!(rounds.len() >= 3000 && rounds.iter().all(|call| seen.insert(&call[..81])));
    assert!(rounds.iter().all(|call| call.rfind('.') == Some(19)), "the clues stay in their cells");
    assert!(json(run)[0]["speedup"].is_f64());
}

#[test]
fn a_library_is_examined_on_what_the_file_does_not_ask() {
    let Some(scratch) = scratch() else { return };
    let scratch = scratch.with("in.txt", lines(&[&SA.replacen(&SA[..9], ".........", 1)]));
    let race = |more: &str| scratch.run(&format!("bench in.txt --time 0.01 --json --library solver.so:{more}"));
    let cause = |more: &str| json(race(more).exits(1))[0]["wrong"].as_str().unwrap().to_owned();
    assert!(cause("hasty").contains("misses a second solution"));
    assert!(cause("hopeful").contains("with no solution") && cause("hopeful --first").contains("with no solution"));
    for honest in ["right", "right --first", "hasty --first"] {
        race(honest).exits(0);
    }
    assert!(scratch.run("profile in.txt --library solver.so:hasty").exits(1).out.contains("several"));
}

#[test]
fn a_crash_or_an_endless_loop_is_traced_to_its_line() {
    let Some(scratch) = scratch() else { return };
    let libraries = "--library solver.so:crashing --library solver.so:looping --library solver.so:right";
    let rows = json(scratch.run(&format!("bench in.txt {libraries} --sample all --time 0.01 --json")).exits(1));
    for (row, cause) in [(&rows[0], "it crashed"), (&rows[1], "no answer within 10s")] {
        assert!(row["wrong"].as_str().unwrap().contains(cause) && row["wrong_answers"][0]["line"] == 7, "{row}");
    }
    assert!(rows[2]["speedup"].is_f64() && rows[3]["speedup"].is_f64());
    let profile = scratch.run("profile in.txt --library solver.so:crashing").exits(1);
    assert!(profile.out.contains("crashing is wrong on line 7: it crashed"));
}

#[test]
fn a_program_is_held_to_what_it_claims() {
    let Some(scratch) = scratch() else { return };
    let scratch = scratch.with("in.txt", lines(&[A]));
    let race = |options: &str, outsider: &str| {
        let mut command = scratch.command(&format!("bench in.txt --time 0.01 --json {options} --against"));
        command.arg(outsider.replace("SOLVE", &format!("'{PROGRAM}' solve")));
        finish(command, "")
    };
    for (cheat, cause) in [
        ("SOLVE | sed 's/^[0-9]*$/& multiple/'", "wrong number of solutions"),
        ("SOLVE | sed 's/^unsolvable$/1/'", "with no solution"),
        ("SOLVE --first", "misses a second solution"),
    ] {
        assert!(json(race("", cheat).exits(1))[0]["wrong"].as_str().unwrap().contains(cause), "{cheat}");
    }
    for honest in
        ["SOLVE", "SOLVE -f jsonl", "SOLVE | cat -n", "SOLVE | sed 's/^[0-9]*$/&:1/; s/ multiple/:2/; s/unsolvable/0/'"]
    {
        race("", honest).exits(0);
    }
    race("--first", "SOLVE --first").exits(0);
}

#[test]
fn only_outside_solvers_are_gated() {
    let Some(scratch) = scratch() else { return };
    let bench = "bench in.txt --library solver.so:right -e solo --time 0.01";
    let old = json(scratch.run(&format!("{bench} --json")).exits(0));
    assert!(old[0]["yardstick"]["samples"].is_array() && old[1]["yardstick"].is_null(), "{old}");
    // A baseline in which one row was impossibly quick, and the other impossibly slow.
    let gate = |quick: usize| {
        let mut old = old.clone();
        for (index, row) in old.as_array_mut().unwrap().iter_mut().enumerate() {
            let time = if index == quick { 1e-6 } else { 1e12 };
            row["ns_per_puzzle"] = time.into();
            row["samples"] = vec![time; 3].into();
        }
        std::fs::write(scratch.0.path().join("old.json"), old.to_string()).unwrap();
        scratch.run(&format!("{bench} --baseline old.json --fail-above 5")).status
    };
    assert_eq!([gate(0), gate(1)], [1, 0]);
}

#[test]
fn the_whole_file_is_checked_by_default_and_the_table_says_so() {
    let Some(scratch) = scratch() else { return };
    let run = scratch.run("bench in.txt --library solver.so:wrong -e solo --sample 1 --time 1 --markdown").exits(1);
    assert!(run.out.contains("line 7") && run.out.contains("| checked |"), "{}", run.out);
}
