//! The benchmark's table and notes, for a terminal, Markdown, a spreadsheet and a page.

use bitdoku::dataset::ReportFormat;
use bitdoku::util::printable;
use serde_json::Value;

use super::charts::{Bar, bars};
use super::page::{self, escape};
use super::table::{TextTable, literal};
use super::verdict::slow_against_fast;
use super::{WIDTH, at_least, csv_field, duration, goal, ratio, rounded, wrapped};
use crate::console::{MOST_MESSAGES, counted, grouped};
use crate::measure::race::MOST_DILUTING_GRIDS;
use crate::measure::row::{Conditions, Row};

const HEADER: [&str; 11] = [
    "dataset",
    "engine",
    "threads",
    "puzzles",
    "puzzles/s",
    "time/puzzle",
    "guesses",
    "no guess",
    "speed-up",
    "checked",
    "change",
];
/// The columns that a terminal does without, one by one, until the table fits.
const DISPENSABLE: [&str; 4] = ["no guess", "puzzles/s", "guesses", "puzzles"];
/// A longer name is cut short in a terminal's table, and spelt out under it.
const LONGEST_NAME: usize = 16;

const CSV_COLUMNS: &str = "dataset,engine,threads,puzzles,dataset_puzzles,grids,verified,ns_per_puzzle,ns_spread,\
    puzzles_per_second,guesses_per_puzzle,no_guess_share,gave_up,speedup,speedup_spread,same_puzzles,change,wrong,\
    cpu,isa,first,shuffle,whole_process,batch";

pub struct BenchReport<'a> {
    pub datasets: &'a [Vec<Row>],
    pub conditions: &'a Conditions,
    pub is_compared: bool,
    pub fail_above: Option<f64>,
}

impl BenchReport<'_> {
    pub fn rows(&self) -> impl Iterator<Item = &Row> {
        self.datasets.iter().flatten()
    }

    /// Whether `--fail-above` judges a row. Where outside solvers race, it judges only them.
    pub fn is_gated(&self, row: &Row) -> bool {
        self.fail_above.is_some() && (row.yardstick.is_some() || self.rows().all(|row| row.yardstick.is_none()))
    }

    pub fn has_slowed(&self, row: &Row) -> bool {
        self.is_gated(row) && self.fail_above.is_some_and(|percent| row.has_slowed_by(percent))
    }

    pub fn in_format(&self, format: ReportFormat) -> serde_json::Result<String> {
        Ok(match format {
            ReportFormat::Json => super::json(&Vec::from_iter(self.rows()))?,
            ReportFormat::Markdown => self.markdown(),
            ReportFormat::Html => self.html(),
            ReportFormat::Csv => self.csv(),
            _ => self.text(),
        })
    }

    fn text(&self) -> String {
        let mut text = wrapped(&self.heading(), "");
        for rows in self.datasets {
            let mut notes = Vec::new();
            let mut table = TextTable::new(2, self.header());
            for (number, mut cells) in (1..).zip(self.cells(rows)) {
                if cells[1].chars().count() > LONGEST_NAME {
                    let short = format!("[{number}] {}…", cells[1].chars().take(LONGEST_NAME - 6).collect::<String>());
                    notes.push(format!("[{number}] is {}", std::mem::replace(&mut cells[1], short)));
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
            notes.extend(self.notes(rows));
            if !notes.is_empty() {
                text.push('\n');
            }
            text.extend(notes.iter().map(|note| wrapped(note, "- ")));
        }
        text
    }

    fn markdown(&self) -> String {
        let mut table = TextTable::new(2, self.header());
        let mut notes = String::new();
        for rows in self.datasets {
            self.cells(rows).into_iter().for_each(|cells| table.push(cells));
            let subject = if self.datasets.len() > 1 { format!("{}: ", rows[0].dataset) } else { String::new() };
            notes.extend(self.notes(rows).iter().map(|note| format!("- {}\n", literal(&format!("{subject}{note}")))));
        }
        format!("{}\n\n{}{}{notes}", self.heading(), table.markdown(), if notes.is_empty() { "" } else { "\n" })
    }

    fn csv(&self) -> String {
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

    fn html(&self) -> String {
        let mut body = format!("<p>{}</p>\n", escape(&self.heading()));
        for rows in self.datasets {
            let bar = |row: &Row| {
                let time = row.ns_per_puzzle?;
                let figure = format!("{}{}", time_marks(row)[0], duration(time));
                Some(Bar { label: contender(row), value: time, is_bound: row.gave_up > 0, figure, note: String::new() })
            };
            let chart = bars(&rows.iter().filter_map(bar).collect::<Vec<_>>(), "Time a puzzle; shorter is better.");
            let mut table = TextTable::new(2, self.header());
            self.cells(rows).into_iter().for_each(|cells| table.push(cells));
            table.remove("dataset");
            body += &format!("<h2>{}</h2>\n{chart}{}", escape(&rows[0].dataset), table.html());
            body.extend(self.notes(rows).iter().map(|note| format!("<p class=\"note\">{}</p>\n", escape(note))));
        }
        page::page("Benchmark", &body)
    }

    fn heading(&self) -> String {
        let Conditions { cpu, isa, first, shuffle, whole_process, batch } = self.conditions;
        let scope = if *whole_process { "whole process" } else { "in memory, without reading or writing" };
        let shuffled = shuffle.map(|seed| format!(", shuffled with seed {seed}")).unwrap_or_default();
        let batched = batch.map(|size| format!(", {} a call", counted(size as u64, "puzzle"))).unwrap_or_default();
        format!("{cpu}, {isa}, {}, {scope}{shuffled}{batched}. Medians ± spread.", goal(*first))
    }

    fn header(&self) -> &[&str] {
        &HEADER[..HEADER.len() - usize::from(!self.is_compared)]
    }

    fn cells(&self, rows: &[Row]) -> Vec<Vec<String>> {
        let Some(reference) = rows.iter().find(|row| row.wrong.is_none()).or(rows.first()) else { return Vec::new() };
        rows.iter().map(|row| cells(row, reference)[..self.header().len()].to_vec()).collect()
    }

    /// What is to be said about the rows of one dataset.
    fn notes(&self, rows: &[Row]) -> Vec<String> {
        let mut notes = Vec::new();
        if let Some(ratio) = rows.iter().find_map(|row| row.slow_against_fast.as_ref()) {
            notes.push(format!("{} The speed-ups rest on this ratio.", slow_against_fast(ratio)));
        }
        if let Some(grids) = rows.iter().filter(|row| row.grids > row.puzzles).map(|row| row.grids).max() {
            let has_ratio = rows.iter().any(|row| row.slow_against_fast.is_some());
            let own = if has_ratio { "The guesses and that ratio" } else { "The guesses" };
            notes.push(format!("The times are of {} grids: the puzzles, filled out with new symmetries each round. {own} are those of the puzzles alone", grouped(grids as u64)));
        }
        for row in rows {
            let remarks = self.remarks(row, rows.iter().map(|row| row.grids).max().unwrap_or(0));
            if !remarks.is_empty() {
                notes.push(format!("{}: {}", contender(row), remarks.join("; ")));
            }
            notes.extend(wrong_answers(row));
        }
        if rows.iter().any(|row| row.same_puzzles == Some(false)) {
            let advice = if self.is_compared { "" } else { "; with --sample N they get the same puzzles" };
            notes.push(format!("* The two rows did not run on the same grids{advice}"));
        }
        if self.is_compared && rows.iter().all(|row| row.change.is_none()) {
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
        let mut remarks = Vec::new();
        if row.puzzles < row.dataset_puzzles {
            remarks.push(format!("a seeded sample of {puzzles} of {all} puzzles"));
        } else if row.grids < most_grids {
            remarks.push(format!("only {grids} of the grids"));
        }
        if row.yardstick.is_some() && row.verified < row.dataset_puzzles {
            remarks.push("there was no time to check every answer, which --verify does".to_owned());
        }
        if let Some(limit) = row.max_guesses {
            remarks.push(format!("a limit of {} guesses", grouped(limit)));
        }
        if row.gave_up > 0 {
            let forms = if row.grids > row.puzzles { ", or on a symmetry of each" } else { "" };
            remarks.push(format!("gave up on {gave_up}{forms}, so its figures are bounds"));
        }
        if let Some(share) = row.heavy_start_up() {
            let can_grow = !self.is_compared && row.grids < MOST_DILUTING_GRIDS / 2;
            let advice = if can_grow { "; a larger --time dilutes that" } else { "" };
            remarks.push(format!(
                "about {:.0}% of its time is start-up, so its figures are bounds{advice}",
                100.0 * share
            ));
        }
        if self.has_slowed(row) {
            remarks.push("slower than the baseline by more than --fail-above allows".to_owned());
        }
        remarks
    }
}

/// What goes before a row's time, and before its speed.
fn time_marks(row: &Row) -> [&'static str; 2] {
    match (row.gave_up > 0, row.heavy_start_up().is_some()) {
        (true, true) => ["~ ", "~ "],
        (true, false) => ["≥ ", "≤ "],
        (false, true) => ["≤ ", "≥ "],
        (false, false) => ["", ""],
    }
}

pub fn contender(row: &Row) -> String {
    let threads = row.threads.filter(|&threads| threads > 1).map(|threads| format!(" with {threads} threads"));
    printable(&row.engine) + &threads.unwrap_or_default()
}

fn wrong_answers(row: &Row) -> Vec<String> {
    let listed = row.wrong_answers.iter().take(MOST_MESSAGES);
    let mut notes: Vec<String> =
        listed.map(|answer| format!("{}, line {}: {}", contender(row), answer.line, answer.cause)).collect();
    if row.wrong_answers.len() > MOST_MESSAGES {
        notes.push(format!("and more, {} in all, which --json lists", grouped(row.wrong_answers.len() as u64)));
    }
    notes
}

fn cells(row: &Row, reference: &Row) -> [String; HEADER.len()] {
    let [time_mark, speed_mark] = time_marks(row);
    let or_dash = |cell: Option<String>| cell.unwrap_or("-".to_owned());
    let time = |(time, spread): (f64, f64)| format!("{time_mark}{} ± {:.0}%", duration(time), 100.0 * spread / time);
    [
        row.dataset.clone(),
        printable(&row.engine),
        or_dash(row.threads.map(|threads| threads.to_string())),
        grouped(row.puzzles as u64),
        or_dash(row.puzzles_per_second.map(|speed| format!("{speed_mark}{}", rounded(speed)))),
        row.ns_per_puzzle.zip(row.ns_spread).map_or("WRONG".to_owned(), time),
        or_dash(
            row.guesses_per_puzzle.map(|guesses| format!("{}{}", at_least(row.guesses_are_bound), rounded(guesses))),
        ),
        or_dash(row.no_guess_share.map(|share| format!("{:.1}%", share * 100.0))),
        or_dash(speedup(row, reference)),
        grouped(row.verified as u64),
        or_dash(row.change.map(|change| format!("{:+.1}% time", change * 100.0))),
    ]
}

/// A row's speed-up over the `reference`. A bound has no spread, and nor has a ratio for which none was measured.
fn speedup(row: &Row, reference: &Row) -> Option<String> {
    let speedup = row.speedup?;
    if std::ptr::eq(row, reference) {
        return Some("1".to_owned());
    }
    let cut_short = row.slow_against_fast.as_ref().map_or(reference.gave_up, |ratio| ratio.gave_up);
    let may_be_higher = cut_short > 0 || row.heavy_start_up().is_some();
    let may_be_lower = row.gave_up > 0 || reference.heavy_start_up().is_some();
    let mut text = ratio(speedup, may_be_higher, may_be_lower)?;
    if let Some(spread) = row.speedup_spread.filter(|&spread| spread >= 0.005 && !may_be_higher && !may_be_lower) {
        text += &format!(" ± {}", rounded(spread));
    }
    if row.same_puzzles == Some(false) {
        text.push('*');
    }
    Some(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tables_match_their_snapshots() {
        let rows: Vec<Row> = serde_json::from_str(include_str!("../../../../tests/snapshots/bench.json")).unwrap();
        let conditions = rows[0].conditions.clone();
        let report =
            BenchReport { datasets: &[rows], conditions: &conditions, is_compared: true, fail_above: Some(10.0) };
        assert!(report.text().lines().all(|line| line.chars().count() <= WIDTH || !line.trim().contains(' ')));
        crate::render::assert_snapshot("bench.txt", &[report.text(), report.markdown(), report.csv()].join("\n"));
    }
}
