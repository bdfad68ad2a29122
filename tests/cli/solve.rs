use crate::common::{A, M, SA, SM, padded, unsolvable};
use crate::{Scratch, lines, pipe};

#[test]
fn each_record_gets_one_line_in_order() {
    let scratch = Scratch::new().with("in.txt", lines(&[A, &padded("11"), &unsolvable(), &A[1..], M]));
    for engine in ["slow", "fast", "simd", "solo"] {
        let run = scratch.run(&format!("solve in.txt --engine {engine}")).exits(1);
        assert_eq!(
            run.out.replace(SM, SA),
            lines(&[SA, "invalid", "unsolvable", "invalid", &format!("{SA} multiple")])
        );
        run.says(&[
            "in.txt:2: digit 1 appears twice in row 1, at r1c1 and r1c2\nin.txt:4: 80 cells found, 81 expected\n",
        ]);
        run.says(&["5 puzzles in", "puzzles/s", "1 unique, 1 multiple, 1 unsolvable, 2 invalid"]);
    }
}

#[test]
fn several_solutions_are_no_failure_but_giving_up_is() {
    assert_eq!(pipe("solve --first -q", M).exits(0).out.len(), 82);
    assert_eq!(pipe("solve -q -", M).exits(0).err, "");
    assert_eq!(pipe("solve --engine slow --max-guesses 5", A).exits(1).out, "gave-up\n");
    assert_eq!(pipe("solve", "").exits(0).out, "");
}

#[test]
fn count_marks_the_limit_and_fails_only_for_invalid_records() {
    assert_eq!(pipe("count --limit 3", lines(&[A, M, &unsolvable(), &padded("")])).exits(0).out, "1\n2\n0\n3+\n");
    assert_eq!(pipe("count", lines(&[&padded("11"), A])).exits(1).out, "invalid\n1\n");
    pipe("count --limit 0", A).exits(2).says(&["--limit"]);
}

#[test]
fn the_bytes_do_not_depend_on_the_thread_count() {
    let puzzles = pipe("generate 300 --seed 5", "").exits(0).out;
    let loose: String = puzzles.lines().map(|line| format!("{:.>81}\n", &line[12..])).collect();
    let scratch = Scratch::new().with("in.txt", (puzzles + &loose).repeat(25));
    let one = scratch.run("solve in.txt -j 1 --format csv").exits(0).out;
    assert_eq!(one.lines().count(), 15_001);
    for threads in [2, 7] {
        assert!(scratch.run(&format!("solve in.txt -j {threads} --format csv")).out == one);
    }
}

#[test]
fn files_follow_each_other_under_one_header() {
    let scratch = Scratch::new().with("a.txt", A).with("b.txt", format!("\n{SA}"));
    let expected =
        lines(&["line,puzzle,solution,status", &format!("1,{A},{SA},unique"), &format!("2,{SA},{SA},unique")]);
    assert_eq!(scratch.run("solve a.txt b.txt --format csv").exits(0).out, expected);
}

#[test]
fn a_missing_instruction_set_is_refused() {
    let foreign = if cfg!(target_arch = "aarch64") { "avx2" } else { "neon" };
    pipe(&format!("solve --isa {foreign}"), A).exits(2).says(&["lacks", foreign]);
    assert_eq!(pipe("solve --isa portable", A).exits(0).out, lines(&[SA]));
}

#[test]
fn messages_stop_at_twenty_and_are_counted() {
    let run = pipe("solve -q", lines(&[&A[1..]; 50])).exits(1);
    assert_eq!((run.out.lines().count(), run.err.lines().count()), (50, 21));
    run.says(&["stdin:20:", "and 30 more, 50 in all"]);
}
