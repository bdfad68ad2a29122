use crate::common::{A, SA, sample, samples};
use crate::{Scratch, lines, pipe, run_on};

#[test]
fn every_sample_gives_its_solutions_from_a_file_and_from_a_pipe() {
    assert!(samples("").len() > 50);
    for (path, expected) in samples("") {
        let run = run_on("solve --format csv", &path);
        let column = |index| run.out.lines().skip(1).map(move |row| row.split(',').nth(index).unwrap());
        assert_eq!(lines(&column(2).collect::<Vec<_>>()), expected, "{}: {}", path.display(), run.err);
        assert!(column(1).all(|puzzle| puzzle.contains('.')), "{} was read from its labels", path.display());
        assert_eq!(pipe("solve", std::fs::read(&path).unwrap()).exits(0).out, expected);
    }
}

#[test]
fn each_rare_layout_is_read_rightly_or_its_fault_is_named() {
    let faults = [("python-literal.txt", 1, "line 2 has \"-1\"")];
    assert_eq!(samples("rare").len(), 7);
    for (path, expected) in samples("rare") {
        let run = run_on("solve -q", &path);
        match faults.iter().find(|(name, ..)| path.ends_with(name)) {
            Some(&(_, status, cause)) => {
                assert!(run.exits(status).says(&[cause]).out.lines().all(|line| line == "invalid"))
            }
            None => assert_eq!(run.exits(0).out, expected, "{}", path.display()),
        }
    }
}

#[test]
fn each_refusal_names_its_file_line_and_cause() {
    let refusals: [(&str, &[&str], &str); 6] = [
        ("short-line.txt", &[":3: 80 cells found, 81 expected"], "..!.."),
        ("scientific-notation.csv", &[":2: 4.3E+78", "spreadsheet", "digits are lost", "as text"], ""),
        ("leading-zeros-stripped.csv", &[":3: 79 digits found, 81 expected", "leading zeros"], ".!."),
        ("sixteen-by-sixteen.txt", &["16x16", "only 9x9"], ""),
        ("truncated-grid.txt", &[":1: the grid that starts at line 1 ends at line 7: 7 rows found, 9 expected"], "!"),
        ("binary.png", &[":1: binary data, not puzzle text"], ""),
    ];
    for (name, words, shape) in refusals {
        let run = run_on(if name.starts_with("sixteen") { "rate" } else { "solve" }, sample("refuse").join(name))
            .exits(if shape.is_empty() { 2 } else { 1 });
        run.says(words).says(&[name]);
        let mark = |line: &str| {
            if line == "invalid" {
                '!'
            } else if line.len() == 81 {
                '.'
            } else {
                '?'
            }
        };
        assert_eq!(run.out.lines().map(mark).collect::<String>(), shape);
    }
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    sirocco::compress(sirocco::Format::Gzip, sirocco::deflate::Level::DEFAULT, bytes)
}

#[test]
fn compression_and_encoding_are_known_by_content() {
    let text = lines(&[A, A]);
    let big_endian: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect();
    let two_members = [gzip(&text.as_bytes()[..100]), gzip(&text.as_bytes()[100..])].concat();
    for bytes in [two_members, zstd::encode_all(text.as_bytes(), 1).unwrap(), gzip(&big_endian), big_endian] {
        assert_eq!(Scratch::new().with("in.json", &bytes).run("solve in.json").exits(0).out, lines(&[SA, SA]));
        assert_eq!(pipe("solve", bytes).exits(0).out, lines(&[SA, SA]));
    }
}

#[test]
fn parquet_keeps_nulls_in_place_across_row_groups() {
    let run = run_on("solve", sample("parquet/zstd-nulls.parquet")).exits(1);
    assert_eq!(run.out, lines(&[SA, "invalid", SA, "invalid", SA]));
    run.says(&[":2: the grid is missing", ":4: 80 cells"]);
}

#[test]
fn a_parquet_list_is_a_puzzle() {
    assert_eq!(run_on("solve -f csv", sample("parquet/list-column.parquet")).exits(0).out.matches('.').count(), 59);
}

#[test]
fn a_corrupt_parquet_page_gets_one_line_and_no_panic_report() {
    let run = run_on("solve", sample("parquet/corrupt-page.parquet")).exits(2);
    assert_eq!(run.says(&["its pages are corrupt"]).err.lines().count(), 1, "{}", run.err);
}

#[test]
fn what_cannot_be_read_is_named_with_status_two() {
    let packed = gzip(lines(&[A; 200]).as_bytes());
    let parquet = std::fs::read(sample("hugging-face.parquet")).unwrap();
    let scratch = Scratch::new()
        .with("cut.gz", &packed[..packed.len() - 12])
        .with("cut.parquet", &parquet[..2000])
        .with("sheet.xlsx", b"PK\x03\x04\x14\0\0\0")
        .with("pointer.csv", "version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 164000018\n")
        .with("prose.txt", "there is no puzzle here,sorry\n");
    std::fs::create_dir(scratch.0.path().join("nothing")).unwrap();
    let causes = [
        ("cut.gz", "gzip stream is cut off"),
        ("cut.parquet", "Parquet file is damaged"),
        ("sheet.xlsx", "zip archive"),
        ("pointer.csv", "Git LFS pointer"),
        ("prose.txt", "no puzzle found"),
        ("nothing", "folder"),
        ("absent.txt", "os error 2"),
    ];
    for (name, cause) in causes {
        scratch.run(&format!("solve {name}")).exits(2).says(&[&format!("{name}: "), cause]);
    }
}
