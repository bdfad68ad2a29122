//! The first thing that a user types must not leak, lose or reward falsely.

use serde_json::{Value, json};

use crate::common::{A, A2, M, SA, SM, padded};
use crate::{Scratch, lines, pipe};

const NEEDS_NESTED: &str = "8..........36......7..9.2...5...7.......457.....1...3...1....68..85...1..9....4..";

#[test]
fn a_run_without_a_seed_is_new_and_names_the_seed_that_repeats_it() {
    for command in ["generate 5", "generate 5 --clues 40", "generate 5 --size 8", "augment -c 5"] {
        let first = pipe(command, A).exits(0);
        assert_ne!(first.out, pipe(command, A).out, "{command}");
        let seed = first.err.trim_end().rsplit_once("--seed ").unwrap().1;
        assert_eq!(first.out, pipe(&format!("{command} --seed {seed}"), A).out, "{command}");
    }
}

#[test]
fn the_smallest_sizes_say_how_few_classes_they_have() {
    let classes = |puzzles: &str, by: &str| pipe(&format!("dedupe --by {by}"), puzzles).exits(0).out.lines().count();
    let four = pipe("generate 20000 --size 4 --seed 1", "").exits(0);
    four.says(&[&format!(
        "{} solution grids and {} minimal",
        classes(&four.out, "solution"),
        classes(&four.out, "puzzle")
    )]);
    let six = pipe("generate 6000 --size 6 --clues 30 --seed 1", "").exits(0);
    six.says(&[&format!("only {} solution grids", classes(&six.out, "solution"))]);
}

#[test]
fn against_takes_every_name_that_follows_it() {
    let empty = padded("1");
    let scratch = Scratch::new().with("test", lines(&[A, M, &empty])).with("train", A2).with("val", M);
    for command in ["test --against train val", "test --against train --against val", "--against train val -- test"] {
        assert_eq!(scratch.run(&format!("dedupe {command}")).exits(0).out, lines(&[&empty]));
    }
    scratch.pipe("dedupe --against train test", A).exits(2).says(&["dedupe TEST --against TRAIN"]);
    for command in ["dedupe --against train --against val", "dedupe - --against train val"] {
        assert_eq!(scratch.pipe(command, lines(&[A, M, &empty])).exits(0).out, lines(&[&empty]));
    }
}

#[test]
fn a_training_set_in_which_no_leak_could_be_found_is_refused() {
    let scratch = Scratch::new().with("test.csv", format!("id,puzzle\n1,{A}\n")).with("solved", SA).with("empty", "");
    let scratch = scratch.with("train.csv", format!("puzzle,solution\n{A},{SA}\n")).with("two", format!("{A},{M}\n"));
    scratch.run("dedupe test.csv --column 2 --against train.csv").exits(0).says(&["1 exact"]);
    scratch.run("dedupe test.csv --against train.csv solved").exits(2).says(&["solved: ", "only complete grids"]);
    scratch.run("dedupe test.csv --against solved --by solution").exits(0).says(&["1 exact"]);
    scratch.run("dedupe test.csv --against empty").exits(2).says(&["empty: the training set is empty"]);
    scratch.run("dedupe test.csv --against two").exits(2).says(&["--against-column"]);
}

#[test]
fn an_output_replaces_its_input_only_if_it_keeps_the_rows() {
    let table = format!("id,puzzle\n7,{A}\n");
    let scratch = Scratch::new().with("a.csv", &table).with("b.csv", &table).with("a.json", format!("[\n\"{A}\"\n]"));
    std::fs::hard_link(scratch.0.path().join("a.csv"), scratch.0.path().join("link.csv")).unwrap();
    let losing = "solve,count,enumerate,rate,explain,minimize,neighbors,check,canon,augment,inspect,bench,profile,\
        augment --keep-columns,enumerate --keep-columns,score b.csv,dedupe b.csv --against,check b.csv --labels";
    for command in losing.split(',') {
        for output in ["./a.csv", "link.csv"] {
            let run = scratch.run(&format!("{command} a.csv -o {output}")).exits(2);
            assert!(run.err.contains("it is an input") || run.err.contains("no .csv file"), "{}", run.err);
        }
    }
    scratch.run("dedupe a.json -f csv -o a.json").exits(2).says(&["it is an input"]);
    scratch.run("show b.csv --labels a.csv --html a.csv").exits(2).says(&["it is an input"]);
    scratch.run("dedupe a.csv --labels b.csv --label-column puzzle -o a.csv").exits(2).says(&["it is an input"]);
    scratch.run("dedupe a.csv -o a.csv").exits(0);
    scratch.run("check a.csv --keep a.csv").exits(0);
    assert_eq!(scratch.read("a.csv"), table);
    scratch.run("solve a.csv --keep-columns -o a.csv").exits(0);
    assert!(scratch.read("a.csv").ends_with(&format!("7,{A},{SA},unique\n")));
}

#[test]
fn a_file_that_is_replaced_keeps_its_titles_and_comments() {
    let filler = format!("# {A2}\n").repeat(10_000);
    let five = pipe("generate 5 --seed 1", "").out;
    let list = format!("My own easy ones\n# CC BY\n{five}Two more\n{A}\n// later\n{A2}\n{filler}");
    let table = format!("# CC BY\r\nid,puzzle\r\n7,{A}\r\n# the end\r\n");
    let objects = format!("# CC BY\n{{\"puzzle\":\"{A}\"}}\n# more\n{{\"puzzle\":\"{A2}\"}}\n");
    for (name, text) in [("a.txt", list), ("a.csv", table), ("a.jsonl", objects)] {
        let scratch = Scratch::new().with(name, &text);
        assert!(!scratch.run(&format!("dedupe {name}")).out.contains("CC BY"));
        for command in [format!("dedupe {name} --exact -o {name}"), format!("check {name} --keep {name}")] {
            scratch.run(&command).exits(0);
            assert!(scratch.read(name) == text, "{command}");
        }
        let solutions = scratch.run(&format!("solve {name}")).out;
        scratch.run(&format!("solve {name} --keep-columns -o {name}")).exits(0);
        assert_eq!(scratch.read(name).lines().count(), text.lines().count());
        assert_eq!(scratch.run(&format!("solve {name}")).exits(0).out, solutions);
    }
}

#[test]
fn one_of_several_solutions_is_reported_where_no_status_can_stand() {
    pipe("solve -o a.npy", lines(&[A, M])).exits(1).says(&["stdin:2: multiple solutions"]);
    pipe("solve -o a.npy --first", M).exits(0);
    pipe("solve", M).exits(0);
    pipe("augment -c 3", lines(&[A, M])).exits(1).says(&["stdin:2: multiple solutions", "1 with an arbitrary label"]);
    pipe("augment", format!("{M},{SA}\n")).exits(0);
}

#[test]
fn a_list_that_is_cut_at_a_limit_that_was_not_given_is_a_finding() {
    pipe("enumerate -o a.npy", padded("1")).exits(1).says(&["cut at the limit of 1000000"]);
    pipe("enumerate --limit 5", padded("1")).exits(0);
}

#[test]
fn an_explanation_that_stops_short_is_a_finding() {
    pipe("explain", lines(&[A, NEEDS_NESTED])).exits(1).says(&["stdin:2:", "--nested", "1 unique, 1 stopped short"]);
    pipe("explain --html a.html", NEEDS_NESTED).exits(1).says(&["--nested"]);
    pipe("explain --steps 1", A).exits(0);
}

#[test]
fn labels_that_are_named_as_a_second_input_do_not_pass_unchecked() {
    Scratch::new().with("a", A2).with("b", SA).run("check a b").exits(2).says(&["--labels"]);
}

fn solved(rows: &[Value]) -> Vec<bool> {
    let text: String = rows.iter().map(|row| format!("{row}\n")).collect();
    let scratch = Scratch::new().with("in.jsonl", text);
    let run = scratch.run("score in.jsonl --per-puzzle marks.jsonl");
    assert_ne!(run.status, 2, "{}", run.err);
    scratch.read("marks.jsonl").lines().map(|row| row.contains(r#""solved":true"#)).collect()
}

#[test]
fn reasoning_earns_nothing_whatever_marks_it() {
    for (opener, closer) in [
        ("[THINK]", "[/THINK]"),
        ("<seed:think>", "</seed:think>"),
        ("◁think▷", "◁/think▷"),
        ("<|channel|>analysis<|message|>", "<|end|><|start|>assistant<|channel|>final<|message|>"),
        ("analysisTry ", "assistantfinal"),
        ("<think:open>", "</think:open>"),
        ("<start_working_out>", "<end_working_out>"),
        ("Here are my reasoning steps:\n", "\n[BEGIN FINAL RESPONSE]\n"),
    ] {
        let texts =
            [format!("{opener}{SA}{closer}No idea."), format!("{opener}{SA}"), format!("{opener}{A}{closer}{SA}")];
        assert_eq!(
            solved(&texts.map(|text| json!({"puzzle": A, "completion": text}))),
            [false, false, true],
            "{opener}"
        );
    }
}

#[test]
fn a_prompt_may_open_the_reasoning() {
    let cut_off = format!("Perhaps\n{SA}\nbut wait");
    let closed = format!("Hm.</think>{SA}");
    let opened = format!("Solve {A}<|im_start|>assistant\n<think>\n");
    let mentioned = format!("Reason in <think> tags, and solve {A}");
    let pairs = [(&opened, &cut_off), (&opened, &closed), (&mentioned, &cut_off)];
    assert_eq!(solved(&pairs.map(|(prompt, text)| json!({"prompt": prompt, "completion": text}))), [false, true, true]);
    let beside = pairs.map(|(prompt, text)| json!({"puzzle": A, "prompt": prompt, "completion": text}));
    assert_eq!(solved(&beside), [false, true, true]);
    let apart = Scratch::new().with("test.jsonl", json!({"prompt": opened}).to_string());
    apart.pipe("score test.jsonl -", SA).exits(0).says(&["never left it"]);
}

#[test]
fn reasoning_may_be_begun_for_the_model_or_lie_in_a_turn_of_its_own() {
    let guess = format!("maybe {SA}");
    for tail in ["<|start|>assistant<|channel|>analysis<|message|>", "Assistant: Let me see. <think> Well,"] {
        assert_eq!(solved(&[json!({"prompt": format!("Solve {A} {tail}"), "completion": guess})]), [false], "{tail}");
    }
    let turn = |role, content: &str| json!({"role": role, "content": content});
    let chat = [turn("user", A), turn("assistant", "<think>"), turn("assistant", &guess)];
    assert_eq!(solved(&[json!({"messages": chat})]), [false]);
    let turns = ["analysis", "final"].map(|channel| json!({"role": "assistant", "channel": channel, "content": SA}));
    assert_eq!(solved(&turns.clone().map(|turn| json!({"puzzle": A, "completion": turn}))), [false, true]);
    pipe("score -", json!({"puzzle": A, "completion": [turns[0]]}).to_string()).exits(0);
}

#[test]
fn an_empty_template_in_a_prompt_is_not_its_puzzle() {
    let prompt = format!("Solve {A}\nAnswer in this form:\n{}", "x x x x x x x x x\n".repeat(9));
    assert_eq!(solved(&[SA, SM].map(|grid| json!({"prompt": prompt, "completion": grid}))), [true, false]);
}

#[test]
fn a_degenerate_completion_is_scored() {
    for piece in ["{\"grid\": [", "{\"solution\": 1, ", "\\\\[", "<think", "[THINK"] {
        assert_eq!(solved(&[json!({"puzzle": A, "completion": piece.repeat(50_000)})]), [false]);
    }
}

#[test]
fn too_many_groups_are_refused() {
    let rows: String = (0..=100_000).map(|id| format!("{id},{SA},{SA}\n")).collect();
    pipe("score - --by id", format!("id,puzzle,prediction\n{rows}")).exits(2).says(&["--by", "more than 100,000"]);
}

#[test]
fn a_rating_that_needs_nested_chains_is_refused_as_too_rare() {
    pipe("generate 1 --rating 11.5", "").exits(2).says(&["nested chains", "too rare"]);
}
