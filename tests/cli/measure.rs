use serde_json::Value;

use crate::common::{A, M, SA, padded, unsolvable};
use crate::{Scratch, finish, lines, pipe};

fn scratch() -> Scratch {
    Scratch::new().with("in.txt", lines(&[A, M, &unsolvable(), SA]))
}

fn rows(json: &str) -> Vec<Value> {
    serde_json::from_str(json).unwrap()
}

#[test]
fn bench_has_a_row_for_each_engine_and_thread_count() {
    let scratch = scratch();
    let json = scratch.run("bench in.txt --engine fast,simd --threads 1,2 --time 0.05 --shuffle 3 --json").exits(0).out;
    let rows = rows(&json);
    let names: Vec<String> =
        rows.iter().map(|row| format!("{} {}", row["engine"].as_str().unwrap(), row["threads"])).collect();
    assert_eq!(names, ["fast 1", "fast 2", "simd 1", "simd 2"]);
    for row in &rows {
        let samples: Vec<f64> = serde_json::from_value(row["samples"].clone()).unwrap();
        let median = row["ns_per_puzzle"].as_f64().unwrap();
        let above = samples.iter().filter(|&&sample| sample > median * (1.0 + 1e-9)).count();
        let below = samples.iter().filter(|&&sample| sample < median * (1.0 - 1e-9)).count();
        assert!(samples.len() >= 3 && above.max(below) <= samples.len() / 2, "{row}");
        assert_eq!((&row["dataset"], &row["puzzles"]), (&"in.txt".into(), &4.into()));
    }
    let table = scratch
        .with("old.json", json)
        .run("bench in.txt --engine simd --time 0.05 --shuffle 3 --baseline old.json --markdown")
        .exits(0)
        .out;
    assert!(
        table.contains("proving uniqueness")
            && table.contains("| in.txt | simd | 1 | 4 |")
            && table.contains("% time |"),
        "{table}"
    );
}

#[test]
fn a_figure_with_give_ups_is_a_bound() {
    let table = scratch().run("bench in.txt --time 0.05 --max-guesses 10").exits(0).out;
    let row = |engine: &str| table.lines().find(|line| line.trim_start().starts_with(engine)).unwrap();
    assert!(row("slow").contains('≥') && row("fast").contains('≥'), "{table}");
    let unwrapped = table.split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(unwrapped.contains("a limit of 10 guesses") && unwrapped.contains("figures are bounds"), "{table}");
}

#[test]
fn a_slowdown_fails_the_run_and_reports_are_written() {
    let baseline =
        |time: f64| format!(r#"[{{"dataset": "in.txt", "engine": "solo", "threads": 1, "ns_per_puzzle": {time}}}]"#);
    let scratch = scratch().with("quick.json", baseline(1e-6)).with("slow.json", baseline(1e12));
    let bench = |more: &str| scratch.run(&format!("bench in.txt --time 0.05 --fail-above 10 {more}"));
    assert!(bench("-e solo --baseline quick.json").exits(1).out.contains("slower than the baseline"));
    bench("-e solo --baseline slow.json --csv rows.csv --html page.html").exits(0);
    assert!(scratch.read("rows.csv").lines().nth(1).unwrap().starts_with("in.txt,solo,1,4,4,"));
    assert!(scratch.read("page.html").contains("class=\"bar\""));
    bench("-e fast --baseline slow.json").exits(2).says(&["nothing to compare"]);
    bench("-e solo,simd --baseline slow.json").exits(2).says(&["nothing to compare for simd on in.txt"]);
}

#[test]
fn a_baseline_from_another_machine_gets_a_warning() {
    let scratch = scratch();
    let old = scratch.run("bench in.txt -e solo --time 0.01 --json").exits(0).out;
    let scratch = scratch.with("same.json", &old).with("other.json", old.replace("\"cpu\": \"", "\"cpu\": \"Other "));
    let bench =
        |baseline: &str| scratch.run(&format!("bench in.txt -e solo --time 0.01 --baseline {baseline}")).exits(0);
    bench("other.json").says(&["warning", "another CPU"]);
    assert!(!bench("same.json").err.contains("warning"));
}

#[test]
fn bench_and_profile_compare_slow_and_fast_on_the_same_puzzles() {
    let scratch = Scratch::new().with("in.txt", pipe("generate 30 --clues 34 --seed 1", "").out);
    let rows = rows(&scratch.run("bench in.txt -e slow,fast --time 0.2 --json").exits(0).out);
    let profile: Value = serde_json::from_str(&scratch.run("profile in.txt --json").exits(0).out).unwrap();
    let ratio = &rows[1]["slow_against_fast"];
    for key in ["puzzles", "gave_up", "slow_placements", "fast_placements"] {
        assert_eq!(ratio[key], profile["slow_against_fast"][key], "{key}");
    }
    assert!(ratio["puzzles"] == 30 && ratio["ratio"] == rows[1]["speedup"] && rows[1]["same_puzzles"] == true);
    assert!(ratio["range"][0].as_f64().unwrap() < ratio["range"][1].as_f64().unwrap());
}

#[test]
fn the_ladder_adds_one_idea_on_each_rung() {
    let scratch = Scratch::new().with("a.txt", lines(&[A])).with("b.txt", lines(&[M, "1234"]));
    let report: Value =
        serde_json::from_str(&scratch.run("profile a.txt b.txt --json --csv costs.csv").exits(1).out).unwrap();
    let ladder = report["ladder"].as_array().unwrap();
    let names: Vec<&str> = ladder.iter().map(|rung| rung["name"].as_str().unwrap()).collect();
    assert_eq!(names, ["array scan", "bitmasks", "MRV", "naked singles", "hidden singles", "solo", "simd"]);
    let [placements, guesses] =
        ["placements", "guesses"].map(|key| ladder.iter().map(|rung| rung[key].as_f64()).collect::<Vec<_>>());
    assert!(
        placements[0] == placements[1] && placements[1] > placements[2] && placements[3] > placements[4],
        "{report}"
    );
    assert!(guesses[2] == placements[2] && guesses[3] < guesses[2], "{report}");
    assert_eq!((&report["puzzles"], &report["invalid"], &report["multiple"]), (&2.into(), &1.into(), &1.into()));
    assert!(scratch.read("costs.csv").ends_with(&format!("{M},b.txt\n")));
}

#[test]
fn replaying_a_trace_gives_the_solution_and_the_counts_of_the_profile() {
    let puzzle = padded(&SA[..18]);
    for (engine, puzzle) in [("fast", A), ("slow", puzzle.as_str())] {
        let scratch = Scratch::new().with("in.txt", puzzle);
        let replay = scratch.run(&format!("show in.txt --replay --engine {engine}")).exits(0).out;
        let steps: Vec<&str> = replay.lines().filter_map(|line| Some(line.split_once(". ")?.1)).collect();
        let mut grid = puzzle.as_bytes().to_vec();
        let mut saved = Vec::new();
        for step in &steps {
            if step.ends_with("guess") {
                saved.push(grid.clone());
            }
            match step.as_bytes() {
                [b'r', row, b'c', column, _, _, _, digit, ..] => {
                    grid[usize::from((row - b'1') * 9 + column - b'1')] = *digit
                }
                [b'b', ..] => grid = saved.pop().unwrap(),
                _ => {}
            }
        }
        assert_eq!(grid, scratch.run(&format!("solve in.txt --first --engine {engine}")).out.trim().as_bytes());

        scratch.run(&format!("profile in.txt --first --engine {engine} --csv costs.csv")).exits(0);
        let counts = ["only digit", "only place", "guess", "backtrack"]
            .map(|words| steps.iter().filter(|step| step.contains(words)).count().to_string());
        assert_eq!(scratch.read("costs.csv").lines().nth(1).unwrap().split(',').collect::<Vec<_>>()[4..8], counts);
    }
}

#[test]
fn a_profile_counts_alike_on_every_run() {
    let scratch = Scratch::new().with("in.txt", pipe("generate 30 --seed 0", "").out);
    let counts = |jobs| {
        let report = scratch
            .run(&format!("profile in.txt -j {jobs} --sample 20 --max-guesses 9000 --csv costs.csv"))
            .exits(0)
            .out;
        assert!(
            ["sample of 20 of 30", "p99", "█", "Costliest", "occupancy", "times as fast as slow"]
                .iter()
                .all(|part| report.contains(part)),
            "{report}"
        );
        let without_time = |row: &str| {
            row.split(',').enumerate().filter(|&(index, _)| index != 3).map(|(_, field)| field.to_owned()).collect()
        };
        scratch.read("costs.csv").lines().map(without_time).collect::<Vec<Vec<String>>>()
    };
    let first = counts(1);
    assert_eq!((first.len(), &first), (41, &counts(2)));
}

#[test]
fn show_is_plain_when_piped_and_coloured_when_forced() {
    let plain = pipe(&format!("show {A}"), "").exits(0).out;
    assert!(plain.starts_with("+-------+-------+-------+\n| 3 2 1 | 5 9 7 | 8 6 4 |\n"));
    assert_eq!(pipe("solve", plain).out, lines(&[SA]));
    let scratch = scratch();
    let mut command = scratch.command("show in.txt");
    command.env("CLICOLOR_FORCE", "1").env_remove("NO_COLOR");
    assert!(finish(command, "").out.contains("\x1b[34m9\x1b[0m \x1b[32m7\x1b[0m"));
    assert!(scratch.run("show in.txt --line 3").exits(1).out.ends_with("No solution exists.\n"));
    pipe(&format!("show {}", &A[1..]), "").exits(1).says(&["80 cells found"]);
}

#[test]
fn a_baseline_fixes_the_sample() {
    let scratch = Scratch::new().with("in.txt", pipe("generate 3000 --seed 1", "").out);
    let old = scratch.run("bench in.txt -e solo --sample 1200 --time 0.01 --json").exits(0).out;
    let scratch = scratch.with("old.json", old);
    let bench = |more: &str| scratch.run(&format!("bench in.txt -e solo --baseline old.json --json {more}"));
    for time in ["--time 0.001", "--time 0.2"] {
        assert_eq!(rows(&bench(time).exits(0).out)[0]["puzzles"], 1200);
    }
    bench("--sample 900").exits(2).says(&["1,200", "--sample"]);
    bench("--shuffle 1").exits(2).says(&["--shuffle"]);
    scratch.run("generate 3000 --seed 2 -o in.txt").exits(0);
    bench("").exits(2).says(&["other puzzles"]);
}

#[test]
fn one_puzzle_gets_no_spread_that_was_not_measured_and_no_distribution() {
    let scratch = Scratch::new().with("in.txt", A);
    let json = scratch.run("bench in.txt -e slow,fast --time 0.05 --json").exits(0).out;
    assert!(rows(&json)[1]["speedup"].is_f64() && rows(&json)[1]["speedup_spread"].is_null());
    scratch.run("profile in.txt -o report.md").exits(0);
    let report = scratch.read("report.md");
    assert!(report.contains("| array scan (slow) |") && report.contains("| hidden singles (fast) |"), "{report}");
    assert!(!report.contains("p90") && !report.contains("Histogram"), "{report}");
    scratch.run("profile in.txt -o ladder.svg").exits(0);
    assert!(scratch.read("ladder.svg").starts_with("<svg") && scratch.read("ladder.svg").contains("logarithmic"));
    scratch.run("profile in.txt --max-guesses 0").exits(2);
}

#[test]
fn the_ends_of_the_ladder_give_the_headline_ratio() {
    let report: Value = serde_json::from_str(&scratch().run("profile in.txt --json").exits(0).out).unwrap();
    let time = |rung: usize| report["ladder"][rung]["ns_per_puzzle"].as_f64().unwrap();
    let ratio = report["slow_against_fast"]["ratio"].as_f64().unwrap();
    assert!((time(0) / time(4) / ratio - 1.0).abs() < 1e-6, "{report}");
}
