//! The benchmark table and its notes.

use super::table::{Table, literal};
use super::{duration, goal, rounded};
use crate::console::grouped;
use crate::measure::race::{Row, Setting};

pub fn report(datasets: &[Vec<Row>], setting: &Setting, compared: bool, markdown: bool) -> String {
    let header =
        ["dataset", "engine", "threads", "puzzles", "puzzles/s", "time/puzzle", "guesses", "no guess", "speed-up"];
    let mut table = Table::new(2, header.into_iter().chain(compared.then_some("change")));
    for rows in datasets {
        let reference_gave_up = rows.iter().find(|row| row.wrong.is_none()).is_some_and(|row| row.gave_up > 0);
        for row in rows {
            let change = row.change.map_or("-".to_owned(), |change| format!("{:+.1}% time", change * 100.0));
            table.push(cells(row, reference_gave_up).into_iter().chain(compared.then_some(change)));
        }
    }
    let is_unmatched = compared && datasets.iter().flatten().all(|row| row.change.is_none());
    let unmatched = "The baseline has no figure for the same file name, engine, threads and goal";
    let notes = datasets.iter().flatten().filter_map(note).chain(is_unmatched.then(|| unmatched.to_owned()));
    let notes: String = notes.map(|note| format!("- {}\n", if markdown { literal(&note) } else { note })).collect();
    let table = if markdown { table.markdown() } else { table.text() };
    format!("{}\n\n{table}{}{notes}", heading(setting), if notes.is_empty() { "" } else { "\n" })
}

fn heading(setting: &Setting) -> String {
    let scope = if setting.whole_process { "whole process" } else { "in memory, without reading or writing" };
    let shuffled = setting.shuffle.map(|seed| format!(", shuffled with seed {seed}")).unwrap_or_default();
    format!("{}, {}, {}, {scope}{shuffled}. Medians ± spread.", setting.cpu, setting.isa, goal(setting.first))
}

fn cells(row: &Row, reference_gave_up: bool) -> [String; 9] {
    let (at_least, at_most) = if row.gave_up > 0 { ("≥ ", "≤ ") } else { ("", "") };
    let or_dash = |cell: Option<String>| cell.unwrap_or("-".to_owned());
    let time = |(time, spread): (f64, f64)| format!("{at_least}{} ± {:.0}%", duration(time), 100.0 * spread / time);
    let speedup =
        |(ratio, spread): (f64, f64)| match (spread == 0.0 && ratio == 1.0, reference_gave_up, row.gave_up > 0) {
            (true, ..) => "1".to_owned(),
            (_, true, true) => "-".to_owned(),
            (_, true, false) => format!("≥ {}x ± {}", rounded(ratio), rounded(spread)),
            (_, false, _) => format!("{at_most}{}x ± {}", rounded(ratio), rounded(spread)),
        };
    [
        row.dataset.clone(),
        row.engine.clone(),
        or_dash(row.threads.map(|threads| threads.to_string())),
        grouped(row.puzzles as u64),
        row.puzzles_per_second.map_or("WRONG".to_owned(), |speed| format!("{at_most}{}", rounded(speed))),
        or_dash(row.ns_per_puzzle.zip(row.ns_spread).map(time)),
        or_dash(row.guesses_per_puzzle.map(|guesses| format!("{at_least}{}", rounded(guesses)))),
        or_dash(row.no_guess_share.map(|share| format!("{:.1}%", share * 100.0))),
        or_dash(row.speedup.zip(row.speedup_spread).map(speedup)),
    ]
}

fn note(row: &Row) -> Option<String> {
    let sampled = (row.puzzles < row.dataset_puzzles).then(|| {
        format!("a seeded sample of {} of {} puzzles", grouped(row.puzzles as u64), grouped(row.dataset_puzzles as u64))
    });
    let limited = row.max_guesses.map(|limit| format!("a limit of {} guesses", grouped(limit)));
    let bounded =
        (row.gave_up > 0).then(|| format!("gave up on {}, so its figures are bounds", grouped(row.gave_up as u64)));
    let start_up =
        row.start_up_ns.zip(row.ns_per_puzzle).map(|(start_up, time)| start_up / (time * row.puzzles as f64));
    let start_up = start_up.filter(|&share| share > 0.25).map(|share| {
        format!(
            "about {:.0}% of its time is start-up, which more puzzles or --time would dilute",
            100.0 * share.min(1.0)
        )
    });
    let remarks: Vec<String> = match &row.wrong {
        Some(wrong) => vec![format!("not ranked: {wrong}")],
        None => [sampled, limited, bounded, start_up].into_iter().flatten().collect(),
    };
    let threads = row.threads.filter(|&threads| threads > 1).map(|threads| format!(" with {threads} threads"));
    (!remarks.is_empty())
        .then(|| format!("{}{} on {}: {}", row.engine, threads.unwrap_or_default(), row.dataset, remarks.join("; ")))
}
