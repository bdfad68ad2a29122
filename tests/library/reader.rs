use std::io::{Cursor, Read};

use bitdoku::dataset::{Layout, ReadOptions, Reader};
use proptest::prelude::*;

use crate::common::{A, A2, M, SA, SM, samples};
use crate::{grid, on_threads, seeded};

/// Each record as `LINE PUZZLE`, `LINE PUZZLE LABEL` or `LINE ! cause`, or the refusal.
fn read_with(stream: impl Read + Send + 'static, adjust: impl FnOnce(&mut ReadOptions)) -> Result<Vec<String>, String> {
    let mut options = ReadOptions::default();
    options.labels = true;
    adjust(&mut options);
    let mut records = Vec::new();
    for batch in Reader::new("in", stream, &options).map_err(|error| error.to_string())? {
        let batch = batch.map_err(|error| error.to_string())?;
        for record in (0..batch.len()).map(|row| batch.record(row)) {
            let label = record.label.map(|label| label.map_or(" !".to_owned(), |label| format!(" {label}")));
            records.push(match record.puzzle {
                Ok(puzzle) => format!("{} {puzzle}{}", record.line, label.unwrap_or_default()),
                Err(fault) => format!("{} ! {fault}", record.line),
            });
        }
    }
    Ok(records)
}

fn read(text: &str) -> Result<Vec<String>, String> {
    read_with(Cursor::new(text.to_owned()), |_| {})
}

/// Checks that each record of `text` starts as `expected` does.
#[track_caller]
fn reads_as(text: &str, expected: &[&str]) {
    let records = read(&expand(text)).unwrap();
    let agrees = records.iter().zip(expected).all(|(record, expected)| {
        if expected.contains('!') { record.starts_with(&expand(expected)) } else { *record == expand(expected) }
    });
    assert!(agrees && records.len() == expected.len(), "{text:?} was read as {records:#?}");
}

#[track_caller]
fn is_refused(text: &str, words: &[&str]) {
    let message = read(&expand(text)).unwrap_err();
    assert!(words.iter().all(|word| message.contains(word)), "{message}");
}

fn grouped(cells: &str, width: usize, between: &str) -> String {
    cells.as_bytes().chunks(width).map(|group| str::from_utf8(group).unwrap()).collect::<Vec<_>>().join(between)
}

fn expand(text: &str) -> String {
    let short = &A[1..];
    [("<A>", A), ("<B>", A2), ("<M>", M), ("<SA>", SA), ("<SM>", SM), ("<80>", short)]
        .iter()
        .fold(text.to_owned(), |text, (name, cells)| text.replace(name, cells))
}

#[test]
fn a_bad_line_keeps_its_place() {
    reads_as(
        "<A>\nhello there\n<80>\n<A>5\n\n# note\n<B>",
        &["1 <A>", "2 ! \"hello", "3 ! 80 cells", "4 ! 82 cells", "7 <B>"],
    );
    reads_as("<80>\n<A>\n", &["1 ! 80 cells", "2 <A>"]);
    reads_as("<80> 3\n<A> 4\n", &["1 ! 80 cells", "2 <A>"]);
    reads_as(&format!("<A>\n{}\n", A.replacen('7', "l", 1)), &["1 <A>", "2 ! cell 6 is \"l\""]);
    reads_as(&format!("{}\n<B>\n", A.replace('.', "O")), &["1 ! cell 1 is \"O\"", "2 <B>"]);
    reads_as(&format!("1,{}\n2,<B>\n", &A[..35]), &["1 ! 35 cells", "2 <B>"]);
    reads_as("puzzle\n<A>\n\"\"\n<B>\n", &["2 <A>", "3 ! the grid is missing", "4 <B>"]);
    reads_as("id,puzzle\n#1,<A>\n# 2,<A>\n#<A>,3\n#4,<B>\n", &["2 <A>", "5 <B>"]);
    reads_as("unsolvable\n<SA> multiple\n", &["1 ! ", "2 <SA>"]);
}

#[test]
fn titles_counts_and_line_endings_are_no_records() {
    reads_as("Easy\n<A>\n-----\nHard ones\n<B>\n", &["2 <A>", "5 <B>"]);
    reads_as("<A>\r,<SA>\r\n<M>\r,<SM>\r\n", &["1 <A> <SA>", "3 <M> <SM>"]);
    reads_as("<A>\r\r\n<B>\r<M>\n", &["1 <A>", "2 <B>", "3 <M>"]);
    reads_as("2\r<A>\r<B>\r", &["2 <A>", "3 <B>"]);
    reads_as("sep=;\npuzzle;solution\n<A>;<SA>\n;\n\u{feff}puzzle;solution\n<M>;\n\x1a", &["3 <A> <SA>", "6 <M> !"]);
    reads_as("Puzzle 1: <A>\nPuzzle 2: <B>\n", &["1 <A>", "2 <B>"]);
    reads_as("very easy <A>\nhard <B>\n", &["1 <A>", "2 <B>"]);
    reads_as(
        "Escargot <A> <SA>\nEaster Monster <M> <SM>\nNugget <A> <SA>\n",
        &["1 <A> <SA>", "2 <M> <SM>", "3 <A> <SA>"],
    );
    reads_as("puzzles = [\n  \"<A>\",\n  \"<B>\",\n];\n", &["2 <A>", "3 <B>"]);
    let latin1 = [b"caf\xe9\n# \xff\n", A.as_bytes()].concat();
    assert_eq!(read_with(Cursor::new(latin1), |_| {}).unwrap(), [format!("3 {A}")]);
}

#[test]
fn a_label_never_stands_in_for_its_puzzle() {
    reads_as("<A>,<SA>\n,<SA>\n<SA>\n<80>;<SA>\n#NAME?,<SA>\n", &["1 <A> <SA>", "2 ! ", "3 ! ", "4 ! ", "5 ! "]);
    reads_as("<A> <SA>\n <SA>\n", &["1 <A> <SA>", "2 ! the puzzle is missing"]);
    reads_as("<SA>,<80>\n<SA>,4.3E+78\n", &["1 ! 80 cells", "2 ! 4.3E+78"]);
    is_refused("puzzle,solution\n,<SA>\n", &["in:2: the grid is missing", "no puzzle found"]);
    reads_as("<A>,<SA>\n<A>,<SA><M>,<SM>\n", &["1 <A> <SA>", "2 ! two rows on one line"]);
    reads_as("id,puzzle,solution\n1,<A>\n2,<B>\n3,<A>\n4,<M>,<SM>\n", &["2 <A> !", "3 <B> !", "4 <A> !", "5 <M> <SM>"]);
    reads_as("solution,puzzle\n<SM>,<SA>\n", &["2 <SA> <SM>"]);
    reads_as("<A>,<SA>\n<M>,<SM>\n<B>,<80>\n", &["1 <A> <SA>", "2 <M> <SM>", "3 <B> !"]);
}

#[test]
fn only_quotes_that_close_a_field_hold_line_breaks() {
    reads_as("note,puzzle\n\"two\nlines, \"\"so\"\"\",<A>\nx,<B>\n", &["2 <A>", "4 <B>"]);
    reads_as("note,puzzle\n\"open,<A>\n5\" wide,<B>\n", &["2 <A>", "3 <B>"]);
    reads_as("puzzle,reply\n<A>,\"So:\n<SA>\nDone\"\n<B>,none\n", &["2 <A> <SA>", "5 <B> !"]);
    is_refused("note,puzzle\n\"open,<A>\n5\",<B>\n", &["in:2", "a quote joins lines"]);
    reads_as("puzzle,reply\n<A>,\"So:\n<A>, which gives\n<SA>\"\n", &["2 <A> <SA>"]);
    is_refused("\"<A>\n<B>\"\n", &["2 puzzles in one record"]);
    reads_as(
        &format!("id,puzzle\n1,\"{}\"\n2,\"{}\"\n", grouped(A, 9, "\n"), grouped(A2, 9, "\n")),
        &["2 <A>", "11 <B>"],
    );
    reads_as(&format!("id,puzzle\n1,\"[{}]\"\n", grouped(A, 1, ", ")), &["2 <A>"]);
}

#[test]
fn cells_may_have_a_field_each() {
    let [a, b, solution] = [A, A2, SA].map(|cells| grouped(cells, 1, ",").replace('.', "0"));
    let header = (0..81).map(|cell| cell.to_string()).collect::<Vec<_>>().join(",");
    reads_as(&format!(",{header}\n0,{a}\n1,{b}\n"), &["2 <A>", "3 <B>"]);
    reads_as(&format!("{header}\n{a}\n{b}\n"), &["2 <A>", "3 <B>"]);
    reads_as(&format!(",{header},level\n0,{a},easy\n1,{b},hard\n"), &["2 <A>", "3 <B>"]);
    reads_as(&format!("{a},{solution}\n"), &["1 <A> <SA>"]);
    reads_as(&format!("{a}\n{}\n{b},1\n{b}\n", &a[2..]), &["1 <A>", "2 ! 80 cells", "3 ! 82 cells", "4 <B>"]);
    reads_as(&format!("{}\n", &a[2..]), &["1 ! 80 cells"]);
    reads_as(&format!("Title{}\n{a},\n{b},\n", ",".repeat(81)).replace('0', ""), &["2 <A>", "3 <B>"]);
    reads_as(&format!("{} easy\n", grouped(A, 9, " ")), &["1 <A>"]);
}

#[test]
fn two_puzzle_columns_need_a_choice() {
    for text in ["start,hint\n<A>,<M>\n", "[{\"start\":\"<A>\",\"hint\":\"<M>\"}]"] {
        is_refused(text, &["\"start\"", "\"hint\"", "`column`"]);
        for wanted in ["hint", "HINT", "2"] {
            let records = read_with(Cursor::new(expand(text)), |options| options.column = Some(wanted.into()));
            assert!(records.unwrap()[0].ends_with(M));
        }
        let unknown = read_with(Cursor::new(expand(text)), |options| options.column = Some("clue".into()));
        assert!(unknown.unwrap_err().contains("no column \"clue\""));
    }
}

#[test]
fn a_damaged_grid_does_not_shift_the_next() {
    let [a, b] = [A, A2].map(|cells| grouped(cells, 9, "\n"));
    let banded = |rows: &str| grouped(rows, 30, "\n");
    reads_as(
        &format!("{}\n\n{b}\n", &a[10..]),
        &["1 ! the grid that starts at line 1 ends at line 8: 8 rows", "10 <B>"],
    );
    reads_as(
        &format!("{}\n\n{b}\n", &a[1..]),
        &["1 ! in the grid that starts at line 1, line 1 has 8 cells", "11 <B>"],
    );
    reads_as(
        &format!("{}\n\n{b}\n", a.replacen('8', "B", 1)),
        &["1 ! in the grid that starts at line 1, line 3 has \"B\"", "11 <B>"],
    );
    reads_as(&format!("{}\n\n{}\n", &banded(&a)[10..], banded(&b)), &["1 ! the grid", "12 <B>"]);
    reads_as(&format!("{}\n{b}\n", &a[10..]), &["1 ! rows are missing", "10 ! rows are missing"]);
    reads_as(&format!("2\n{a}\n{b}\n"), &["2 <A>", "11 <B>"]);
    reads_as(&format!("2024-01-15\n{a}\n---------\n<B>\n"), &["2 <A>", "12 <B>"]);
}

#[test]
fn a_lost_band_or_row_leaves_no_grid_made_of_two() {
    let [a, b] = [A, A2].map(|cells| grouped(cells, 9, "\n"));
    let ruled = |rows: &str| grouped(rows, 30, "---\n");
    let spaced = |rows: &str| grouped(rows, 30, "\n");
    reads_as(
        &format!("{}\n\n{}\n", ruled(&a[30..]), ruled(&b)),
        &["1 ! the grid that starts at line 1 ends at line 7", "9 <B>"],
    );
    reads_as(&format!("{}\n\n{}\n", spaced(&a[30..]), spaced(&b)), &["1 ! rows are missing", "13 ! rows are missing"]);
    reads_as(&format!("{}lost\n{}\n\n{b}\n", &a[..40], &a[50..]), &["1 ! the grid", "11 <B>"]);
    reads_as(&format!("1\n{}{a}\n2\n{b}\n", &a[..10]), &["2 ! the grid", "13 <B>"]);
    is_refused(&format!("{}\n", grouped(SA, 9, "\n")).repeat(11_100)[10..], &["rows are missing"]);
}

#[test]
fn grids_come_out_of_spreadsheets_and_programs() {
    let rows = |cells: &str, before: &str, after: &str| -> String {
        grouped(cells, 9, "\n").lines().map(|row| format!("{before}{}{after}\n", grouped(row, 1, ","))).collect()
    };
    let [a, b] = [A, A2].map(|cells| rows(cells, "", "").replace('.', ""));
    reads_as(&format!("Monday,,,,,,,,\n,,,,,,,,\n{a},,,,,,,,\n,,,,,,,,\n{b}"), &["3 <A>", "14 <B>"]);
    reads_as(&rows(A, ",", "").replace('.', ""), &["1 <A>"]);
    reads_as(&rows(A, "[", "],").replace('.', "None"), &["1 <A>"]);
    reads_as(&rows(A, "new int[] {", "},").replace('.', "0"), &["1 <A>"]);
    for fraction in [".", ".0", ".000000000000000000e+00"] {
        let floats =
            |cells: &str| cells.replace('.', "0").chars().map(|cell| format!("{cell}{fraction} ")).collect::<String>();
        reads_as(&grouped(A, 9, "\n").lines().map(|row| floats(row) + "\n").collect::<String>(), &["1 <A>"]);
        reads_as(&format!("{}\n{}\n", floats(A), floats(A2)), &["1 <A>", "2 <B>"]);
    }
}

#[test]
fn grids_may_be_dashed_spaced_out_or_written_as_code() {
    let dashed = format!("1{}", "-".repeat(80));
    reads_as(&grouped(&dashed, 9, "\n"), &[&format!("1 {}", grid(&dashed))]);
    let rows = |cells: &str, between: &str| {
        grouped(cells, 9, "\n").lines().map(|row| grouped(row, 1, ",")).collect::<Vec<_>>().join(between)
    };
    reads_as(&format!("{}\n,,,,,,,,\n{}\n", rows(A, "\n"), rows(A2, "\n")).replace('.', ""), &["1 <A>", "11 <B>"]);
    reads_as(&format!("{},\n", rows(A, ",\n")).replace('.', "").replace('7', "7.0"), &["1 <A>"]);
    reads_as(&rows(A, "\n").replacen('8', "n/a", 1), &["1 ! in the grid that starts at line 1, line 3 has \"n/a\""]);
    reads_as(&format!("int grid[9][9] = {{{{{}}}}};\n", rows(A, "},\n{").replace('.', "0")), &["1 <A>"]);
    reads_as(&format!("grid = np.array([[{}]], dtype=int)\n", rows(A, "],\n[").replace('.', "0")), &["1 <A>"]);
    reads_as(&format!("board = [[{}]]\n", rows(A, "],[").replace('.', "0")), &["1 <A>"]);
    reads_as(&format!("[{}]\n", rows(A, "]\n[").replace('.', "0")), &["1 <A>"]);
}

#[test]
fn a_classroom_file_with_two_readings_says_so() {
    let classroom =
        |text: &str| read_with(Cursor::new(text.to_owned()), |options| options.layout = Some(Layout::Classroom));
    let cut = grouped(SA, 9, "\n").replacen("64\n", "\n", 1);
    is_refused(&cut, &["two ways", "`layout`"]);
    assert_eq!(classroom(&cut).unwrap(), [format!("1 {}", SA.replacen("64", "..", 1))]);

    let floating = "\n1 2\n\n\n\n\n\n\n  3\n\n";
    is_refused(floating, &["two ways", "`layout`"]);
    assert!(classroom(floating).unwrap()[0].starts_with("1 .........1.2"));

    let spaces = grouped(A, 9, "\n").replace('.', " ");
    reads_as(&format!("Homework\n{spaces}\n\n\n"), &["2 <A>"]);
    reads_as(&spaces[10..], &["1 ! the grid that starts at line 1 ends at line 8: 8 rows"]);
    reads_as(&spaces.replacen('8', "\t", 1), &["1 ! in the grid that starts at line 1, line 3 has \"\\t\""]);
}

#[test]
fn json_values_form_columns() {
    let rows = r#"{"id":1,"q":"<A>","a":"<SA>"}@{"id":2,"a":"<SA>"}@{"q":null}@{"q":"<80>"}@{"a":"<SM>","q":"<M>"}"#;
    let expected = ["1 <A> <SA>", "2 ! the grid is missing", "3 ! the grid is missing", "4 ! 80 cells", "5 <M> <SM>"];
    reads_as(&rows.replace('@', "\n"), &expected);
    reads_as(&format!("{{\"data\":[{}]}}", rows.replace('@', ",\n")), &expected);
    reads_as(r#"{"solutions":{"0":"<SA>","1":"<SM>"},"quizzes":{"0":"<A>","1":"<M>"}}"#, &["1 <A> <SA>", "1 <M> <SM>"]);
    reads_as(r#"[["<A>","<SA>"],["<M>","<SM>"]]"#, &["1 <A> <SA>", "1 <M> <SM>"]);
    reads_as(r#"{"easy":["<A>", 7],"hard":"<B>","odd":"<80>"}"#, &["1 <A>", "1 ! ", "1 <B>", "1 ! 80 cells"]);
    reads_as("{\"q\":\"<A>\n{\"q\":\"<B>\"}\n", &["1 ! not valid JSON", "2 <B>"]);
    reads_as(&format!("[\"{}\"]", grouped(A, 9, "\",\"")), &["1 <A>"]);
    reads_as(&format!("[{}]", grouped(A, 1, ",").replacen('.', "-1", 1).replace('.', "0")), &["1 ! cell 1 is \"-1\""]);
    is_refused("[\n\"<A>\",\n\"<B>", &["in:3", "not valid JSON"]);
}

#[test]
fn a_damaged_json_record_keeps_its_place() {
    for damaged in ["{\"q\":[]}", "{\"q\":[[1,2,3,4,5,6,7,8,9],[4,5]]}", "null", "{}"] {
        reads_as(&format!("[{{\"q\":\"<A>\"}},\n{damaged},\n{{\"q\":\"<B>\"}}]"), &["1 <A>", "2 ! ", "3 <B>"]);
    }
    reads_as(r#"{"mon":{"puzzle":"<A>"},"tue":{"puzzle":"<80>"},"wed":{"puzzle":null}}"#, &["1 <A>", "1 ! 80", "1 ! "]);
    reads_as(r#"{"easy":[{"q":"<A>"},{"id":2}],"hard":[{"q":"<B>"}]}"#, &["1 <A>", "1 ! the grid is missing", "1 <B>"]);
    reads_as(&format!(r#"{{"mon":"<A>","tue":"{}"}}"#, &A[..30]), &["1 <A>", "1 ! 30 cells"]);
}

#[test]
fn json_sets_keep_their_labels_and_gain_no_records() {
    let labelled = ["1 <A> <SA>", "1 <M> <SM>"];
    reads_as(r#"{"easy":[{"q":"<A>","a":"<SA>"}],"hard":[{"q":"<M>","a":"<SM>"}]}"#, &labelled);
    reads_as(r#"{"mon":{"start":"<A>","end":"<SA>"},"tue":{"start":"<M>","end":"<SM>"}}"#, &labelled);
    reads_as(r#"{"q":{"mon":"<A>","tue":"<M>"},"a":{"mon":"<SA>","tue":"<SM>"}}"#, &labelled);
    reads_as(&format!(r#"[["<A>",{}"<SA>"],["<M>","<SM>"]]"#, " ".repeat(2000)), &labelled);
    reads_as(r#"[{"level":1,"items":["<A>"]},{"level":2,"items":["<B>"]}]"#, &["1 <A>", "1 <B>"]);
    reads_as(&format!(r#"{{"puzzle":["<A>"],"ratings":{:?}}}"#, [3; 50]), &["1 <A>"]);
}

#[test]
fn limits_end_a_run_with_a_message() {
    let endless =
        |start: &str, byte| read_with(Cursor::new(expand(start)).chain(std::io::repeat(byte)), |_| {}).unwrap_err();
    assert!(endless("", b'1').starts_with("in:1: the line is longer than the limit of 1 MiB"));
    assert!(endless("<A>\n<B>\n", b'1').starts_with("in:3: the line is longer than the limit of 1 MiB"));
    assert!(endless("", 0).contains("binary"));
    is_refused(&format!("{}{}", "[".repeat(100), "]".repeat(100)), &["deeper"]);
    is_refused("Dear reader,\nnothing here.\n", &["no puzzle"]);
    assert_eq!(read(" \n\n"), Ok(Vec::new()));
}

#[test]
fn records_and_lines_do_not_depend_on_batches_threads_or_the_kind_of_input() {
    let row = |index: usize| match index % 7 {
        0 => format!("\"a\nb, {index}\",{A}\n"),
        1 => format!("# {index}\nc,{}\n", &A[1..]),
        _ => format!("{index},{A2}\n"),
    };
    let text: String = (0..7000).map(row).collect();
    let expected = read(&text).unwrap();
    assert_eq!((expected.len(), expected[6999].as_str()), (7000, format!("9000 {A2}").as_str()));
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, &text).unwrap();
    for size in [1, 129, 300] {
        assert_eq!(read_with(Cursor::new(text.clone()), |options| options.batch_size = Some(size)).unwrap(), expected);
        let mut options = ReadOptions::default();
        options.batch_size = Some(size);
        let mut lines = Vec::new();
        let emit = |more: Vec<String>| {
            lines.extend(more);
            Ok::<_, bitdoku::dataset::ReadError>(())
        };
        let reader = Reader::open(&file, &options).unwrap();
        on_threads(5, || reader.process(|batch| batch.lines().iter().map(|line| format!("{line} ")).collect(), emit))
            .unwrap();
        assert!(lines.len() == 7000 && expected.iter().zip(&lines).all(|(record, line)| record.starts_with(line)));
    }
}

/// Either records in line order, or a one-line message that is safe to print.
fn reads_cleanly(bytes: Vec<u8>) -> bool {
    let printable = |text: &String| !text.chars().any(char::is_control);
    let line = |record: &String| record.split(' ').next().unwrap().parse::<u64>().unwrap();
    match read_with(Cursor::new(bytes), |_| {}) {
        Ok(records) => records.iter().all(printable) && records.is_sorted_by_key(line),
        Err(message) => printable(&message),
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn arbitrary_bytes_never_panic(bytes in prop::collection::vec(any::<u8>(), 0..300), text in "[0-9.,;\" \t\n|x\\[\\]{}:#-]{0,400}") {
        prop_assert!(reads_cleanly(bytes) && reads_cleanly(text.into_bytes()));
    }

    #[test]
    fn mutated_samples_never_panic(edits in prop::collection::vec((any::<prop::sample::Index>(), 0..12_usize, "(?s)[0-9,\n\" ]{0,2}|."), 1..4)) {
        for (path, _) in samples("").into_iter().chain(samples("rare")) {
            let mut bytes = std::fs::read(&path).unwrap();
            for (at, removed, inserted) in &edits {
                let at = at.index(bytes.len());
                bytes.splice(at..bytes.len().min(at + removed), inserted.bytes());
            }
            prop_assert!(reads_cleanly(bytes), "{}", path.display());
        }
    }
}
