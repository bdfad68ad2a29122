//! A model's answer, in every layout and with anything before it.

use bitdoku::dataset::answer_in;
use bitdoku::{Grid, Transform};
use proptest::prelude::*;

use crate::common::{A, SA};
use crate::{grid, seeded};

/// Nine rows, each as `row` spells its number and its cells, joined by `between`.
fn rows(cells: &str, between: &str, row: impl Fn(usize, Vec<&str>) -> String) -> String {
    let all: Vec<&str> = cells.split_inclusive(|_| true).collect();
    // One cell too many goes in the last row.
    let rows: Vec<&[&str]> =
        if all.len() == 82 { all[..72].chunks(9).chain([&all[72..]]).collect() } else { all.chunks(9).collect() };
    (1..).zip(rows).map(|(number, cells)| row(number, cells.to_vec())).collect::<Vec<_>>().join(between)
}

const LAYOUTS: [fn(&str) -> String; 24] = [
    |cells| cells.to_owned(),
    |cells| format!("The 9x9 grid is **{cells}**."),
    |cells| format!("1. {cells} (100% sure)"),
    |cells| format!("$$\\boxed{{\\text{{{cells}}}}}$$ is my answer"),
    |cells| format!("{{\"solved\": true, \"answer\": \"{cells}\", \"solutions\": 1}}"),
    |cells| rows(cells, "\r\n", |_, row| row.join(" ")) + ".</s>",
    |cells| rows(cells, "\\n", |_, row| row.concat()),
    |cells| rows(cells, " / ", |_, row| row.concat()),
    |cells| rows(cells, "\n\n", |_, row| row.join("\t")),
    |cells| rows(cells, "\n", |_, row| format!("* {}", row.join("-"))),
    |cells| rows(cells, "\n", |number, row| format!("{number}. {}", row.join(", "))),
    |cells| rows(cells, "\n", |number, row| format!("> __R{number}__ — `{}` ✅", row.join(" "))),
    |cells| rows(cells, " ", |number, row| format!("Row {number}: {};", row.join(" "))),
    |cells| rows(cells, "\n", |number, row| format!("[{}],  # row {number}", row.join(", "))),
    |cells| rows(cells, "\n├───┼───┤\n", |_, row| format!("│ {} │", row.join(" │ "))),
    |cells| rows(cells, "\n", |number, row| row.join(" ") + if number % 3 == 0 { "\n" } else { "" }),
    |cells| {
        format!(
            "  1 2 3 4 5 6 7 8 9\n{}",
            rows(cells, "\n", |at, row| format!("{} {}", &" ABCDEFGHI"[at..=at], row.join(" ")))
        )
    },
    |cells| {
        format!(
            "||C1|C2|C3|C4|C5|C6|C7|C8|C9|\n|-|-|\n{}",
            rows(cells, "\n", |at, row| format!("|**{at}**|{}|", row.join("|")))
        )
    },
    |cells| {
        format!("<table>{}</table>", rows(cells, "", |_, row| format!("<tr><td>{}</td></tr>", row.join("</td><td>"))))
    },
    |cells| {
        let body =
            rows(cells, " \\\\[2pt] \\cline{1-9}\n", |_, row| format!("\\textcolor{{red}}{{{}}}", row.join("} & {")));
        format!("\\renewcommand{{\\arraystretch}}{{1.5}}\n\\begin{{array}}{{|*{{9}}{{c|}}}}\n{body}\n\\end{{array}}")
    },
    |cells| format!("```\n[{}]\n```", rows(cells, ",\n", |_, row| format!("[\n\"{}\"\n]", row.join("\",\n\"")))),
    |cells| format!("Using 1 2 3 4 5 6 7 8 9:\n{}\nIt took 12345 steps.", rows(cells, "\n", |_, row| row.join(" "))),
    |cells| format!("It is: {}\n\nCheck row 1: 1 2 3 4 5 6 7 8 9", rows(cells, "\n", |_, row| row.join(" "))),
    |cells| format!("<reasoning>\n{SA}\n</reasoning>\n<ANSWER>\n{}", rows(cells, "\n", |_, row| row.join(""))),
];

/// The layouts that mark no answer, and so may come before one.
fn unmarked() -> impl Strategy<Value = fn(&str) -> String> {
    let is_unmarked =
        |layout: &fn(&str) -> String| !["boxed", "\"answer", "ANSWER"].iter().any(|mark| layout(SA).contains(mark));
    prop::sample::select(LAYOUTS.into_iter().filter(is_unmarked).collect::<Vec<_>>())
}

fn answer(text: &str) -> Option<Grid> {
    answer_in(text, Some(&grid(A)), None)
}

#[test]
fn every_layout_is_read_and_none_is_padded_or_cut() {
    for layout in LAYOUTS {
        assert_eq!(answer(&layout(SA)), Some(grid(SA)), "{}", layout(SA));
        for wrong in [SA[..72].to_owned(), SA[..80].to_owned(), format!("{SA}5"), format!("{SA}{}", &SA[..9])] {
            if wrong.len() < 90 || !layout(SA).contains("A ") {
                let text = format!("At first:\n{SA}\nOn reflection:\n{}", layout(&wrong));
                assert_ne!(answer(&text), Some(grid(SA)), "{text}");
            }
        }
    }
}

#[test]
fn only_the_final_answer_counts() {
    let wrong = SA.replacen('3', "9", 1);
    for text in [
        format!("<think>{SA}</think> I give up."),
        format!("<think>So {SA}, but"),
        format!("{SA}</think>"),
        format!("<answer>none</answer> {SA}"),
        format!("{SA} \\boxed{{?}}"),
        format!("{{\"draft\": \"{SA}\", \"solution\": null}}"),
        format!("{SA}\nNo:\n3 2 1 5 9 7 8 6 4\n4 9 7 8 1"),
    ] {
        assert_eq!(answer(&text), None, "{text}");
    }
    assert_eq!(answer(&format!("<answer>{SA}</answer><answer>{wrong}</answer>{SA}")), Some(grid(&wrong)));
    assert_eq!(answer(&format!("{SA}\nkeeps the clues of\n{:#}", grid(A))), Some(grid(SA)));
    assert_eq!(
        answer(&format!("{SA}\nor rather\n{}", SA.replacen('3', ".", 1))).map(|grid| grid.clue_count()),
        Some(80)
    );
    assert_eq!(answer(A), Some(grid(A)));
    assert_eq!(answer_in(&format!("<final>{SA}</final> {wrong}"), None, Some("final")), Some(grid(SA)));
    assert_eq!(answer_in(&format!("<answer>{SA}</answer>"), None, Some("final")), None);
}

#[test]
fn a_bad_cell_costs_only_itself() {
    for bad in ["_", "?", "x", "0", "10", "-1", "A", "□", ""] {
        let text = rows(SA, "\n", |_, row| format!("| {} |", row.join(" | "))).replacen('5', bad, 1);
        assert_eq!(answer(&text), Some(grid(&SA.replacen('5', ".", 1))), "{text}");
    }
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn a_grid_before_the_final_answer_changes_nothing(
        draft in unmarked(),
        last in prop::sample::select(&LAYOUTS[..]),
        number in 0..1000_u64,
        length in prop::sample::select(&[81, 81, 80, 72][..]),
        between in prop::sample::select(&["\nNo, that is wrong.\n", "\n\nFinal answer:\n\n", "</think>"][..]),
    ) {
        let last = last(&Transform::random(1, number).apply(&grid(SA)).to_string()[..length]);
        prop_assert_eq!(answer(&format!("{}{between}{last}", draft(SA))), answer(&last), "{}", last);
    }

    #[test]
    fn no_text_panics(text in "([0-9 ._*|,:\n\"<>{}\\[\\]\\\\é-]|think|answer|boxed|begin){0,300}") {
        prop_assert!(answer(&text).is_none() || text.len() >= 81);
    }
}
