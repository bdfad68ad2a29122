//! The benchmark's table and notes, for a terminal, Markdown, a spreadsheet and a page.

use bitdoku::dataset::printable;
use serde_json::Value;

use super::charts::{Bar, bars};
use super::page::{self, escape};
use super::table::{Table, literal};
use super::verdict::slow_against_fast;
use super::{WIDTH, at_least, csv_field, duration, goal, ratio, rounded, wrapped};
use crate::console::{MOST_MESSAGES, counted, grouped};
use crate::measure::row::{Row, Setting};

const HEADER: [&str; 10] = [
    "dataset",
    "engine",
    "threads",
    "puzzles",
    "puzzles/s",
    "time/puzzle",
    "guesses",
    "no guess",
    "speed-up",
    "change",
];
/// The columns that a terminal does without, one by one, until the table fits.
const DISPENSABLE: [&str; 4] = ["no guess", "puzzles/s", "guesses", "puzzles"];
/// A longer name is cut short in a terminal's table, and spelt out under it.
const LONGEST_NAME: usize = 16;

const CSV_COLUMNS: &str = "dataset,engine,threads,puzzles,dataset_puzzles,grids,verified,ns_per_puzzle,ns_spread,\
    puzzles_per_second,guesses_per_puzzle,no_guess_share,gave_up,speedup,speedup_spread,same_puzzles,change,wrong,\
    cpu,isa,first,shuffle,whole_process,batch";

pub struct Report<'a> {
    pub datasets: &'a [Vec<Row>],
    pub setting: &'a Setting,
    pub is_compared: bool,
    pub fail_above: Option<f64>,
}

impl Report<'_> {
    pub fn rows(&self) -> impl Iterator<Item = &Row> {
        self.datasets.iter().flatten()
    }

    pub fn has_slowed(&self, row: &Row) -> bool {
        self.fail_above.is_some_and(|percent| row.has_slowed_by(percent))
    }

    pub fn text(&self) -> String {
        let mut text = wrapped(&self.heading(), "");
        let mut notes = Vec::new();
        for rows in self.datasets {
            let mut table = Table::new(2, self.header());
            for (number, mut cells) in (1..).zip(self.cells(rows)) {
                if cells[1].chars().count() > LONGEST_NAME {
                    let short = format!("[{number}] {}…", cells[1].chars().take(LONGEST_NAME - 6).collect::<String>());
                    let note = format!("[{number}] is {}", std::mem::replace(&mut cells[1], short));
                    notes.extend((!notes.contains(&note)).then_some(note));
                }
                table.push(cells);
            }
            table.remove("dataset");
            for column in DISPENSABLE {
                if table.text().lines().any(|line| line.chars().count() > WIDTH) {
                    table.remove(column);
                }
            }
            text += &format!("\n{}\n{}", rows[0].dataset, table.text());
        }
        notes.extend(self.notes());
        text.extend((!notes.is_empty()).then_some("\n"));
        text.extend(notes.iter().map(|note| wrapped(note, "- ")));
        text
    }

    pub fn markdown(&self) -> String {
        let notes: String = self.notes().iter().map(|note| format!("- {}\n", literal(note))).collect();
        format!("{}\n\n{}{}{notes}", self.heading(), self.table().markdown(), if notes.is_empty() { "" } else { "\n" })
    }

    pub fn csv(&self) -> String {
        let mut text = format!("{CSV_COLUMNS}\n");
        for row in self.rows() {
            let row = serde_json::to_value(row).unwrap_or_default();
            let field = |column: &str| match &row[column] {
                Value::Null => String::new(),
                Value::String(words) => csv_field(words),
                other => other.to_string(),
            };
            text += &(CSV_COLUMNS.split(',').map(field).collect::<Vec<_>>().join(",") + "\n");
        }
        text
    }

    pub fn html(&self) -> String {
        let mut body = format!("<p>{}</p>\n", escape(&self.heading()));
        for rows in self.datasets {
            let bar = |row: &Row| {
                let time = row.ns_per_puzzle?;
                let is_bound = row.gave_up > 0;
                let figure = format!("{}{}", at_least(is_bound), duration(time));
                Some(Bar { label: contender(row), value: time, is_bound, figure, note: String::new() })
            };
            let chart = bars(&rows.iter().filter_map(bar).collect::<Vec<_>>(), "Time a puzzle; shorter is better.");
            body += &format!("<h2>{}</h2>\n{chart}", escape(&rows[0].dataset));
        }
        body += &format!("<h2>Figures</h2>\n{}", self.table().html());
        body.extend(self.notes().iter().map(|note| format!("<p class=\"note\">{}</p>\n", escape(note))));
        page::page("Benchmark", &body)
    }

    fn heading(&self) -> String {
        let Setting { cpu, isa, first, shuffle, whole_process, batch } = self.setting;
        let scope = if *whole_process { "whole process" } else { "in memory, without reading or writing" };
        let shuffled = shuffle.map(|seed| format!(", shuffled with seed {seed}")).unwrap_or_default();
        let batched = batch.map(|size| format!(", {} a call", counted(size as u64, "puzzle"))).unwrap_or_default();
        format!("{cpu}, {isa}, {}, {scope}{shuffled}{batched}. Medians ± spread.", goal(*first))
    }

    fn header(&self) -> &[&str] {
        &HEADER[..HEADER.len() - usize::from(!self.is_compared)]
    }

    fn table(&self) -> Table {
        let mut table = Table::new(2, self.header());
        self.datasets.iter().flat_map(|rows| self.cells(rows)).for_each(|cells| table.push(cells));
        table
    }

    fn cells(&self, rows: &[Row]) -> Vec<Vec<String>> {
        let Some(reference) = rows.iter().find(|row| row.wrong.is_none()).or(rows.first()) else { return Vec::new() };
        rows.iter().map(|row| cells(row, reference)[..self.header().len()].to_vec()).collect()
    }

    fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        for rows in self.datasets {
            let ratio = rows.iter().find_map(|row| row.slow_against_fast.as_ref());
            notes.extend(ratio.map(|ratio| format!("{}: {}", rows[0].dataset, slow_against_fast(ratio))));
            if let Some(Row { dataset, grids, .. }) =
                rows.iter().filter(|row| row.grids > row.puzzles).max_by_key(|row| row.grids)
            {
                notes.push(format!(
                    "{dataset} is filled out to {} grids with symmetries, new ones each round, so that the CPU cannot learn it",
                    grouped(*grids as u64)
                ));
            }
            for row in rows {
                let remarks = self.remarks(row, rows.iter().map(|row| row.grids).max().unwrap_or(0));
                notes.extend(
                    (!remarks.is_empty())
                        .then(|| format!("{} on {}: {}", contender(row), row.dataset, remarks.join("; "))),
                );
                notes.extend(wrong_answers(row));
            }
        }
        if self.rows().any(|row| row.same_puzzles == Some(false)) {
            notes.push("* The two rows did not run on the same puzzles; with --sample N they do".to_owned());
        }
        if self.is_compared && self.rows().all(|row| row.change.is_none()) {
            notes.push("The baseline has no figure for the same file name, engine, threads and goal".to_owned());
        }
        notes
    }

    fn remarks(&self, row: &Row, most_grids: usize) -> Vec<String> {
        if let Some(wrong) = &row.wrong {
            return vec![format!("not ranked: {wrong}")];
        }
        let [puzzles, all, grids, gave_up] =
            [row.puzzles, row.dataset_puzzles, row.grids, row.gave_up].map(|count| grouped(count as u64));
        let start_up =
            row.start_up_ns.zip(row.ns_per_puzzle).map(|(start_up, time)| start_up / (time * row.grids as f64));
        let start_up = start_up.filter(|&share| share > 0.25).map(|share| 100.0 * share.min(1.0));
        let remarks = [
            (row.puzzles < row.dataset_puzzles).then(|| format!("a seeded sample of {puzzles} of {all} puzzles")),
            (row.puzzles == row.dataset_puzzles && row.grids < most_grids)
                .then(|| format!("only {grids} of the grids")),
            (row.verified > row.puzzles).then(|| format!("all {all} answers checked")),
            row.max_guesses.map(|limit| format!("a limit of {} guesses", grouped(limit))),
            (row.gave_up > 0).then(|| format!("gave up on {gave_up}, so its figures are bounds")),
            (row.gave_up > 0 && row.grids > row.puzzles)
                .then(|| "a puzzle counts as given up if any one of its symmetries was".to_owned()),
            start_up.map(|share| {
                format!("about {share:.0}% of its time is start-up, which more puzzles or --time would dilute")
            }),
            self.has_slowed(row).then(|| "slower than the baseline by more than --fail-above allows".to_owned()),
        ];
        remarks.into_iter().flatten().collect()
    }
}

pub fn contender(row: &Row) -> String {
    let threads = row.threads.filter(|&threads| threads > 1).map(|threads| format!(" with {threads} threads"));
    printable(&row.engine) + &threads.unwrap_or_default()
}

fn wrong_answers(row: &Row) -> Vec<String> {
    let listed = row.wrong_answers.iter().take(MOST_MESSAGES);
    let mut notes: Vec<String> =
        listed.map(|answer| format!("{}:{}: {}", row.dataset, answer.line, answer.cause)).collect();
    if row.wrong_answers.len() > MOST_MESSAGES {
        notes.push(format!("and more, {} in all, which --json lists", grouped(row.wrong_answers.len() as u64)));
    }
    notes
}

fn cells(row: &Row, reference: &Row) -> [String; HEADER.len()] {
    let (at_least, at_most) = if row.gave_up > 0 { ("≥ ", "≤ ") } else { ("", "") };
    let or_dash = |cell: Option<String>| cell.unwrap_or("-".to_owned());
    let time = |(time, spread): (f64, f64)| format!("{at_least}{} ± {:.0}%", duration(time), 100.0 * spread / time);
    let speedup = |(speedup, spread): (f64, f64)| {
        if std::ptr::eq(row, reference) {
            return "1".to_owned();
        }
        let mark = if row.same_puzzles == Some(false) { "*" } else { "" };
        let cut_short = row.slow_against_fast.as_ref().map_or(reference.gave_up, |ratio| ratio.gave_up);
        let speedup = ratio(speedup, cut_short > 0, row.gave_up > 0);
        or_dash(speedup.map(|speedup| format!("{speedup} ± {}{mark}", rounded(spread))))
    };
    [
        row.dataset.clone(),
        printable(&row.engine),
        or_dash(row.threads.map(|threads| threads.to_string())),
        grouped(row.puzzles as u64),
        or_dash(row.puzzles_per_second.map(|speed| format!("{at_most}{}", rounded(speed)))),
        row.ns_per_puzzle.zip(row.ns_spread).map_or("WRONG".to_owned(), time),
        or_dash(row.guesses_per_puzzle.map(|guesses| format!("{at_least}{}", rounded(guesses)))),
        or_dash(row.no_guess_share.map(|share| format!("{:.1}%", share * 100.0))),
        or_dash(row.speedup.zip(row.speedup_spread).map(speedup)),
        or_dash(row.change.map(|change| format!("{:+.1}% time", change * 100.0))),
    ]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tables_match_their_snapshots() {
        let rows: Vec<Row> = serde_json::from_str(include_str!("../../../../tests/snapshots/bench.json")).unwrap();
        let setting = rows[0].setting.clone();
        let report = Report { datasets: &[rows], setting: &setting, is_compared: true, fail_above: Some(10.0) };
        assert!(report.text().lines().all(|line| line.chars().count() <= WIDTH || !line.trim().contains(' ')));
        crate::render::assert_snapshot("bench.txt", &[report.text(), report.markdown(), report.csv()].join("\n"));
    }
}
