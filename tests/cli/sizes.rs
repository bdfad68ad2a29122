//! Other sizes than 9x9, and puzzles given as candidates.

use crate::common::{A, SA};
use crate::{Scratch, lines, pipe};

const SIX: &str = "36.....5....1....5....6......4.345..";
const SIX_SOLVED: &str = "362451451623126345543162615234234516";
const FOUR: &str = "1...34....2....3";

/// A complete 16x16 grid in `symbols`, and the same with every fifth cell blank.
fn sixteen(symbols: &str) -> (String, String) {
    let digit = |cell: usize| symbols.as_bytes()[(cell / 16 * 4 + cell / 64 + cell) % 16] as char;
    let puzzle = (0..256).map(|cell| if cell % 5 == 0 { '.' } else { digit(cell) }).collect();
    (puzzle, (0..256).map(digit).collect())
}

#[test]
fn another_size_is_read_from_lines_tables_and_json() {
    let zeros = SIX.replace('.', "0");
    for text in [
        format!("{SIX}\r\n{zeros}\r\n"),
        format!("id;Solution;Puzzle\n1;{SIX_SOLVED};{SIX}\n2;{SIX_SOLVED};\"{zeros}\"\n"),
        format!("{{\"quiz\": \"{SIX}\", \"answer\": \"{SIX_SOLVED}\"}}\n").repeat(2),
        format!("[\"{SIX}\", \"{zeros}\"]"),
    ] {
        assert_eq!(pipe("solve", text.as_str()).exits(0).out, lines(&[SIX_SOLVED; 2]), "{text}");
    }
    let kept = pipe("count --keep-columns", format!("id,puzzle\n7,{SIX}\n")).exits(0).out;
    assert_eq!(kept, format!("id,puzzle,bitdoku_count,bitdoku_status\n7,{SIX},1,unique\n"));
    assert!(pipe("solve -f grid", SIX).exits(0).out.starts_with("3 6 2 4 5 1\n4 5 1 6 2 3\n"));
}

#[test]
fn parquet_and_numpy_keep_another_size() {
    let scratch = Scratch::new().with("in.txt", lines(&[SIX, "", SIX]));
    for file in ["out.parquet", "out.npy"] {
        scratch.run(&format!("solve in.txt -o {file}")).exits(0);
        assert_eq!(scratch.run(&format!("solve {file}")).exits(0).out, lines(&[SIX_SOLVED; 2]));
    }
}

/// The cells of a word in rows of `side`, with `between` them.
fn drawn(word: &str, side: usize, between: &str) -> Vec<String> {
    let cells: Vec<String> = word.chars().map(String::from).collect();
    cells.chunks(side).map(|row| row.join(between)).collect()
}

#[test]
fn drawn_grids_lists_and_prompts_are_read_at_another_size() {
    let zeros = SIX.replace('.', "0");
    let spaced = drawn(SIX, 6, " ").join("\n");
    let nested = format!("[[{}]]", drawn(&zeros, 6, ",").join("],["));
    let flat = drawn(&zeros, 36, ", ").concat();
    let shown = pipe("show", SIX).exits(0).out;
    for text in [
        format!("Grid 01\n{spaced}\nGrid 02\n{spaced}\n"),
        format!("{0}\r\n\r\n{0}\r\n", drawn(SIX, 6, ",").join("\r\n").replace('.', "")),
        format!("{0}\n{0}\n", drawn(SIX, 6, "").join("\n")),
        format!("{shown}\n{shown}"),
        format!("[{nested}, {nested}]"),
        format!("{{\"id\": 7, \"board\": [{flat}]}}\n").repeat(2),
        format!("{flat}\n{flat}\n"),
        format!("id,puzzle\n1,\"{flat}\"\n2,\"{flat}\"\n"),
        format!("{{\"prompt\": {:?}}}\n", format!("Fill this 6x6 grid with 1 to 6:\n{spaced}\nThink first.")).repeat(2),
        format!("{spaced}\n\n{spaced}\n").replace('.', "·"),
        format!("{spaced}\n\n{spaced}\n").replace('.', "□"),
        lines(&[SIX, SIX_SOLVED, SIX, SIX_SOLVED]),
    ] {
        assert_eq!(pipe("solve", text.as_str()).exits(0).out, lines(&[SIX_SOLVED; 2]), "{text}");
    }
    let lost_row = drawn(SIX, 6, " ")[1..].join("\n");
    let run = pipe("solve", format!("{spaced}\n\n{lost_row}\n\n{spaced}\n")).exits(1);
    assert_eq!(run.says(&["stdin:8", "5 rows"]).out, lines(&[SIX_SOLVED, "invalid", SIX_SOLVED]));
}

#[test]
fn a_frame_may_have_any_blank_and_a_row_of_them() {
    let frame =
        "+-----+-----+\n| 4 2 | . . |\n| . . | . . |\n+-----+-----+\n| . . | 2 . |\n| 1 . | . 4 |\n+-----+-----+\n";
    let count = pipe("count", "42........2.1..4").exits(0).out;
    for (blank, bar) in [(" ", "|"), ("_", "│"), ("·", "│")] {
        assert_eq!(pipe("count", frame.replace('.', blank).replace('|', bar)).exits(0).out, count, "{blank}");
    }
    pipe("count --size 4", frame.replace('.', " ").replace("| 1", "| q")).exits(1).says(&["line 6", "\"q\""]);
}

#[test]
fn separated_numbers_come_back_as_numbers() {
    let numbers =
        |word: &str| word.chars().map(|mark| mark.to_digit(17).unwrap_or(0).to_string()).collect::<Vec<_>>().join(" ");
    let (puzzle, solution) = sixteen("123456789ABCDEFG");
    let expected = lines(&[&numbers(&solution)]);
    assert_eq!(pipe("solve", numbers(&puzzle)).exits(0).out, expected);
    assert_eq!(pipe("solve", pipe("solve -f grid", numbers(&puzzle)).out).exits(0).out, expected);
    let table = format!("id,puzzle,solution\n7,{},{}\n", numbers(&puzzle), numbers(&solution));
    let augmented = pipe("augment --keep-columns --seed 0 --copies 3", table).exits(0).out;
    assert_eq!(augmented.lines().filter(|row| row.starts_with("7,")).count(), 3);
    assert!(pipe("check --json", augmented).exits(0).out.contains("\"labels\": 3"));
}

#[test]
fn small_grids_have_their_known_counts_and_classes() {
    assert_eq!(pipe("count --size 4", ".".repeat(16)).out, "288\n");
    let all = pipe("enumerate --size 4 -f line", ".".repeat(16)).out;
    assert_eq!(pipe("dedupe", all).exits(0).out.lines().count(), 2);
    // Every 6x6 grid is a relabelling of one with this first row.
    let grids = pipe("enumerate -f line", format!("{:.<36}", "123456")).out;
    assert_eq!(grids.lines().count() * 720, 28_200_960);
    let sample: String = grids.split_inclusive('\n').step_by(5).collect();
    assert_eq!(pipe("canon", sample).exits(0).out.lines().collect::<std::collections::BTreeSet<_>>().len(), 49);
    let large = lines(&[sixteen("123456789ABCDEFG").0.as_str(); 2]);
    pipe("dedupe", large.as_str()).exits(2).says(&["16x16", "--exact"]);
    assert_eq!(pipe("dedupe --exact", large).exits(0).out.lines().count(), 1);
}

#[test]
fn generated_and_minimized_puzzles_of_each_size_pass_the_check() {
    for size in [4, 6, 8, 12] {
        let made = pipe(&format!("generate 6 --size {size} --seed 3 -f csv -j 1"), "").exits(0).out;
        assert_eq!(pipe(&format!("generate 6 --size {size} --seed 3 -f csv -j 3"), "").out, made);
        assert!(pipe("check --minimal --json", made.as_str()).exits(0).out.contains("\"labels\": 6"));
        let solutions = pipe("solve", made).out;
        pipe("check --minimal", solutions.as_str()).exits(1);
        pipe("check --minimal", pipe("minimize", solutions).exits(0).out).exits(0);
    }
    let ordered = pipe("generate 20 --seed 0 --size 6 --clues 14 --symmetry rotate180", "").exits(0).out;
    for puzzle in ordered.lines() {
        assert!(
            puzzle.matches('.').count() == 22
                && puzzle.bytes().zip(puzzle.bytes().rev()).all(|(a, b)| (a == b'.') == (b == b'.'))
        );
    }
    pipe("check", pipe("generate 1 --seed 0 --size 25", "").exits(0).out).exits(0);
    pipe("generate 1 --size 6 --rating 2.0", "").exits(2).says(&["rating", "only 9x9"]);
    pipe("generate 1 --size 4 -d hard", "").exits(2).says(&["singles"]);
}

#[test]
fn seeded_series_of_other_sizes_never_change() {
    assert_eq!(
        pipe("generate 2 --size 6 --seed 1", "").out,
        lines(&["..1..54.......21...3..........3..241", "...61.....5.4.1....2....24....5...42"])
    );
    assert_eq!(pipe("minimize --seed 1", SIX_SOLVED).out, lines(&["36........2.1..3..5....2.1.2....4..."]));
    assert_eq!(
        pipe("augment --seed 1", SIX).out,
        lines(&["puzzle,solution", ".6....2...1.....36.....2..24.34.....,561324243615124536356142612453435261"])
    );
}

#[test]
fn answers_at_another_size_are_scored_by_the_same_steps() {
    let puzzle = "1234341200000000";
    let label = "1234341221434321";
    let other = "1234341243212143";
    let rows = |word| drawn(word, 4, " ").join("\n");
    let answers = [
        (format!("<think>{label}?</think> So: <answer>\n{}\n</answer>", rows(other)), true),
        (format!("Each row has 1, 2, 3, 4.\n{}\nThose use 1 2 3 4 once each.", rows(label)), true),
        (format!("\\boxed{{{label}}}"), true),
        (format!("{label}\nfor the puzzle\n{puzzle}"), true),
        (format!("<think>{label}</think> I give up."), false),
        (format!("{label}\nNo, rather:\n{}", rows("1234341221434312")), false),
        (format!("{label}\nNo, rather:\n{}", &rows(label)[..29]), false),
        (format!("{label}1"), false),
    ];
    let row = |(answer, _): &(String, bool)| {
        format!("{{\"puzzle\":\"{puzzle}\",\"solution\":\"{label}\",\"completion\":{answer:?}}}\n")
    };
    let scratch = Scratch::new().with("run.jsonl", answers.iter().map(row).collect::<String>());
    let marks = scratch.run("score run.jsonl --per-puzzle - -o report.txt").out;
    let solved: Vec<bool> = marks.lines().skip(1).map(|row| row.split(',').nth(2) == Some("true")).collect();
    assert_eq!(solved, answers.map(|(_, is_right)| is_right), "{marks}");

    let (puzzle, solution) = sixteen("123456789ABCDEFG");
    let scratch = Scratch::new().with("in.txt", puzzle).with("out.txt", solution.replacen('1', "Z", 1));
    let report = scratch.run("score in.txt out.txt --json").exits(0).out;
    assert!(report.contains("\"cells\": 256") && report.contains("\"right_cells\": 255"), "{report}");
}

#[test]
fn bench_and_inspect_take_another_size() {
    let report = pipe("bench --time 0.05 --json --threads 1,2", lines(&[SIX; 3])).exits(0).out;
    assert_eq!(report.matches("\"engine\": \"sized\"").count(), 2);
    pipe("bench --against cat", SIX).exits(2).says(&["--against", "9x9"]);
    assert!(pipe("inspect", SIX).exits(0).out.contains("6x6, with the symbols 123456"));
}

#[test]
fn results_come_back_in_the_symbols_of_the_input() {
    for symbols in ["123456789ABCDEFG", "0123456789ABCDEF", "ABCDEFGHIJKLMNOP", "0123456789abcdef"] {
        let (puzzle, solution) = sixteen(symbols);
        assert_eq!(pipe("solve", puzzle).exits(0).out, lines(&[&solution]));
    }
    let (puzzle, solution) = sixteen("123456789ABCDEFG");
    let doubtful = puzzle.replace('G', ".");
    pipe("solve", doubtful.as_str()).exits(2).says(&["--symbols"]);
    assert_eq!(pipe("solve --first --symbols 123456789ABCDEFG", doubtful).exits(0).out, lines(&[&solution]));
}

#[test]
fn one_file_has_one_size() {
    let run = pipe("solve", lines(&[SIX, FOUR, &SIX[1..], SIX, &SIX.replacen('.', "3", 1), SIX, SIX])).exits(1);
    let expected = [SIX_SOLVED, "invalid", "invalid", SIX_SOLVED, "invalid", SIX_SOLVED, SIX_SOLVED];
    assert_eq!(run.says(&["stdin:2: 16 cells, which looks like 4x4", "stdin:5: the 3 in r1c3"]).out, lines(&expected));
    assert_eq!(pipe("solve", lines(&[SIX, SIX, A])).exits(1).out.lines().last(), Some("invalid"));
    assert_eq!(pipe("solve --size 6", lines(&[SIX, A])).exits(1).out, lines(&[SIX_SOLVED, "invalid"]));
    assert!(!pipe("solve", A[..64].replace('9', ".")).out.contains(|mark: char| mark.is_ascii_digit()));
    pipe("rate", SIX).exits(2).says(&["6x6", "only 9x9"]);
}

#[test]
fn every_solution_of_another_size_is_counted_and_listed() {
    let puzzle = format!("{:.<16}", "1234");
    assert_eq!(pipe("count", puzzle.as_str()).exits(0).out, "12\n");
    let listed = pipe("enumerate -f line", puzzle.as_str()).exits(0).out;
    assert_eq!(listed.lines().collect::<std::collections::BTreeSet<_>>().len(), 12);
    assert_eq!(pipe("count", listed).exits(0).out, "1\n".repeat(12));
    assert_eq!(pipe("enumerate -f line --limit 5", puzzle.as_str()).says(&["cut"]).out.lines().count(), 5);
    assert_eq!(pipe("solve --max-guesses 0", puzzle).exits(1).out, "gave-up\n");
}

#[test]
fn deleted_candidates_are_honoured_or_refused() {
    // The solution has a 3 in r1c1.
    let hodoku = |deleted: &str| format!(":0000:x:{A}:{deleted}::");
    let text = lines(&[&hodoku("111 311"), &hodoku(""), &hodoku("111 912"), &hodoku("31")]);
    let run = pipe("solve", text.as_str()).exits(1);
    assert_eq!(run.says(&["stdin:4", "deleted candidates"]).out, lines(&["unsolvable", SA, SA, "invalid"]));
    assert_eq!(pipe("enumerate", text.as_str()).out, format!("line,solution\n2,{SA}\n3,{SA}\n"));
    assert!(pipe("rate", text.as_str()).exits(1).out.starts_with("unsolvable\n"));
    assert!(pipe("canon", text).exits(1).says(&["stdin:1", "given as candidates"]).out.starts_with("invalid\n"));
    for text in [lines(&[A, &hodoku("311 111")]), format!("puzzle,id\n{A},1\n{},2\n", hodoku("311 111"))] {
        assert_eq!(pipe("count", text).out, "1\n0\n");
    }
    let written = pipe("solve -f csv", hodoku("311")).out;
    assert_eq!(pipe("count", written).out, "0\n");
}

#[test]
fn a_drawn_grid_of_candidates_is_a_puzzle() {
    // Only the candidates make it unique: each cell allows its digit and the next.
    let cell = |digit: u8| format!("{}{}", char::from(digit), char::from(b'1' + (digit - b'0') % 9));
    let row = |row: &[u8]| {
        format!(
            "| {} | *{} | {} |\n",
            row[..3].iter().map(|&d| cell(d)).collect::<Vec<_>>().join(" "),
            row[3..6].iter().map(|&d| cell(d)).collect::<Vec<_>>().join(" "),
            row[6..].iter().map(|&d| cell(d)).collect::<Vec<_>>().join(" ")
        )
    };
    let bands: Vec<String> = SA.as_bytes().chunks(27).map(|band| band.chunks(9).map(row).collect()).collect();
    let open = format!(".----.----.\n{}'----'----'\n", bands.join(":----+----:\n"));
    assert_eq!(pipe("count", open.as_str()).exits(0).out, "2\n");
    let post = format!("Stuck here:\n{}(3=4)r1c1 - r1c2 = r2c2\n", open.replacen(&cell(SA.as_bytes()[0]), &SA[..1], 1));
    assert_eq!(pipe("solve", post.as_str()).exits(0).out, lines(&[SA]));
    pipe("check", post.as_str()).exits(0);
    assert!(pipe("explain", post.as_str()).exits(0).out.contains("Solved."));
    assert!(pipe("rate", post.as_str()).exits(0).out.trim().parse::<f64>().is_ok());
    pipe("minimize", post).exits(1).says(&["given as candidates"]);
}
