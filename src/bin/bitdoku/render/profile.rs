//! A profile as text, JSON, CSV and a page.

use std::fmt::Write;

use bitdoku::dataset::ReportFormat;
use serde::Serialize;

use super::charts::{self, Bar, bars};
use super::page::{self, escape};
use super::table::{TextTable, literal};
use super::verdict::{TERMS, notes, scope, verdict};
use super::{at_least, bar, csv_field, duration, figure, goal, ratio, rounded, wrapped};
use crate::console::{counted, grouped};
use crate::measure::cost::{Cost, Series, TECHNIQUES, bins};
use crate::measure::ladder::Rung;
use crate::measure::profile::Profile;
use crate::measure::ratio::Ratio;

const QUANTILES: [(&str, f64); 5] = [("min", 0.0), ("median", 0.5), ("p90", 0.9), ("p99", 0.99), ("max", 1.0)];
const COSTLIEST: usize = 5;

const LADDER_TITLE: &str = "The ladder: one more idea on each rung";

/// Whether there are enough puzzles for percentiles and histograms to mean something.
fn has_distribution(profile: &Profile) -> bool {
    profile.sample.puzzles.len() >= 20
}

/// Each table that has rows, with its title.
fn all_tables(profile: &Profile) -> Vec<(&'static str, TextTable)> {
    let mut tables = tables(profile);
    if has_distribution(profile) {
        tables.insert(2, ("Histogram of times", histogram(&profile.series)));
    }
    tables.insert(0, (LADDER_TITLE, ladder(&profile.ladder)));
    tables.retain(|(_, table)| !table.is_empty());
    tables
}

pub fn in_format(profile: &Profile, format: ReportFormat) -> serde_json::Result<String> {
    Ok(match format {
        ReportFormat::Json => json(profile)?,
        ReportFormat::Markdown => markdown(profile),
        ReportFormat::Html => html(profile),
        ReportFormat::Svg => svg(profile),
        ReportFormat::Csv => csv(profile),
        _ => text(profile),
    })
}

fn text(profile: &Profile) -> String {
    let scope = format!("{}. {}", profile.sample.name(), scope(profile));
    let mut text = [&verdict(profile), &scope, TERMS].map(|paragraph| wrapped(paragraph, "")).join("\n");
    for (title, table) in all_tables(profile) {
        text += &format!("\n{title}\n{}", table.text());
    }
    text.extend(notes(profile).iter().map(|note| format!("\n{}", wrapped(note, ""))));
    text
}

fn markdown(profile: &Profile) -> String {
    let mut text = format!("# Profile of {}\n", literal(&profile.sample.name()));
    for paragraph in [&verdict(profile), &scope(profile), TERMS] {
        text += &format!("\n{}\n", literal(paragraph));
    }
    for (title, table) in all_tables(profile) {
        text += &format!("\n## {title}\n\n{}", table.markdown());
    }
    text.extend(notes(profile).iter().map(|note| format!("\n{}\n", literal(note))));
    text
}

/// The ladder as a figure of its own.
fn svg(profile: &Profile) -> String {
    let caption = format!(
        "{}: {}, {}",
        profile.sample.name(),
        counted(profile.ladder_puzzles().len() as u64, "puzzle"),
        goal(profile.first)
    );
    let bars: Vec<Bar> = profile.ladder.iter().map(bar_of).collect();
    figure::time_bars(&bars, LADDER_TITLE, &caption)
}

fn bar_of(rung: &Rung) -> Bar {
    Bar {
        label: rung.label(),
        value: rung.ns_per_puzzle,
        is_bound: rung.is_bound(),
        figure: time(rung),
        note: rung.idea.to_owned(),
    }
}

fn html(profile: &Profile) -> String {
    let mut body =
        format!("<p class=\"verdict\">{}</p>\n<p>{}</p>\n", escape(&verdict(profile)), escape(&scope(profile)));
    let rung = |(rung, gain): (&Rung, Option<String>)| {
        let mut bar = bar_of(rung);
        if let Some(count) = placements(rung) {
            bar.figure += &format!(" · {count} placements");
        }
        if let Some(gain) = gain {
            bar.figure += &format!(" · gain {gain}");
        }
        bar
    };
    let rungs: Vec<Bar> = profile.ladder.iter().zip(gains(&profile.ladder)).map(rung).collect();
    body += &format!("<p class=\"note\">{TERMS}</p>\n");
    body += &format!("<h2>{LADDER_TITLE}</h2>\n{}", bars(&rungs, "Time a puzzle."));
    body += &format!("<div class=\"panels\">\n{}</div>\n", charts::all(profile, has_distribution(profile)));
    for (title, table) in tables(profile).iter().filter(|(_, table)| !table.is_empty()) {
        body += &format!("<h2>{title}</h2>\n{}", table.html());
    }
    body.extend(notes(profile).iter().map(|note| format!("<p class=\"note\">{}</p>\n", escape(note))));
    page::page(&format!("Profile of {}", profile.sample.name()), &body)
}

#[derive(Serialize)]
struct Json<'a> {
    summary: String,
    files: &'a [String],
    puzzles: usize,
    dataset_puzzles: usize,
    invalid: u64,
    unsolvable: usize,
    multiple: usize,
    first: bool,
    ladder: &'a [Rung],
    engines: Vec<JsonSeries<'a>>,
    notes: Vec<String>,
    slow_against_fast: Option<&'a Ratio>,
}

#[derive(Serialize)]
struct JsonSeries<'a> {
    name: &'a str,
    ns_per_puzzle: f64,
    median_ns: f64,
    guesses: f64,
    max_guesses: Option<u64>,
    gave_up: usize,
    /// Absent if they cannot be ranked.
    costliest: Option<Vec<JsonCost<'a>>>,
}

#[derive(Serialize)]
struct JsonCost<'a> {
    file: &'a str,
    line: u64,
    ns: f64,
    guesses: u64,
    puzzle: String,
}

fn json(profile: &Profile) -> serde_json::Result<String> {
    let sample = &profile.sample;
    let cost = |cost: &Cost| JsonCost {
        file: &sample.shards[cost.place.file],
        line: cost.place.line,
        ns: cost.nanoseconds,
        guesses: cost.work.guesses,
        puzzle: cost.puzzle.to_string(),
    };
    let engines = profile.series.iter().map(|series| JsonSeries {
        name: &series.name,
        ns_per_puzzle: series.mean_time(),
        median_ns: series.times().median(),
        guesses: series.mean(|work| work.guesses),
        max_guesses: series.max_guesses,
        gave_up: series.gave_up(),
        costliest: series.costliest(COSTLIEST).map(|costs| costs.into_iter().map(cost).collect()),
    });
    let report = Json {
        summary: verdict(profile),
        files: &sample.files,
        puzzles: sample.puzzles.len(),
        dataset_puzzles: sample.total,
        invalid: sample.invalid,
        unsolvable: profile.unsolvable,
        multiple: profile.multiple,
        first: profile.first,
        ladder: &profile.ladder,
        engines: engines.collect(),
        notes: notes(profile),
        slow_against_fast: profile.ratio.as_ref(),
    };
    super::json(&report)
}

fn csv(profile: &Profile) -> String {
    let files = &profile.sample.shards;
    let last = |field: &str| if files.len() > 1 { format!(",{}", csv_field(field)) } else { String::new() };
    let mut text =
        format!("line,engine,status,ns,naked_singles,hidden_singles,guesses,backtracks,depth,puzzle{}\n", last("file"));
    for series in &profile.series {
        for Cost { place, puzzle, status, nanoseconds, work, .. } in &series.costs {
            let counts = if series.has_steps {
                format!("{},{}", TECHNIQUES.map(|(_, counter)| counter(work).to_string()).join(","), work.depth)
            } else {
                format!(",,{},,", work.guesses)
            };
            let line = place.line;
            let engine = csv_field(&series.name);
            let file = last(&files[place.file]);
            writeln!(text, "{line},{engine},{status},{nanoseconds},{counts},{puzzle}{file}").ok();
        }
    }
    text
}

fn time(rung: &Rung) -> String {
    format!("{}{}", at_least(rung.is_bound()), duration(rung.ns_per_puzzle))
}

fn placements(rung: &Rung) -> Option<String> {
    rung.placements.map(|count| format!("{}{}", at_least(rung.is_bound()), rounded(count)))
}

/// Each rung's gain over the one before. Between two bounds, it is that of the steps that were taken.
fn gains(ladder: &[Rung]) -> impl Iterator<Item = Option<String>> {
    let gain = |pair: &[Rung]| {
        let gain = pair[1].gain?;
        ratio(gain, pair[0].is_bound(), pair[1].is_bound()).or_else(|| Some(format!("~ {}x", rounded(gain))))
    };
    [None].into_iter().chain(ladder.windows(2).map(gain))
}

fn ladder(rungs: &[Rung]) -> TextTable {
    let mut table = TextTable::new(1, ["rung", "placements", "guesses", "time", "gain"]);
    for (rung, gain) in rungs.iter().zip(gains(rungs)) {
        let guesses = format!("{}{}", at_least(rung.is_bound()), rounded(rung.guesses));
        let cells = [Some(rung.label()), placements(rung), Some(guesses), Some(time(rung)), gain];
        table.push(cells.map(|cell| cell.unwrap_or("-".to_owned())));
    }
    table
}

fn tables(profile: &Profile) -> Vec<(&'static str, TextTable)> {
    let mut times = TextTable::new(1, ["engine"].into_iter().chain(QUANTILES.map(|(name, _)| name)));
    let mut work =
        TextTable::new(1, ["engine"].into_iter().chain(TECHNIQUES.map(|(name, _)| name)).chain(["depth", "max depth"]));
    let [mut by_steps, mut by_time] =
        [(); 2].map(|()| TextTable::new(1, ["engine", "line", "time", "guesses", "status"]));
    for series in &profile.series {
        let engine = || [series.name.clone()].into_iter();
        let cut_short = series.costs.iter().filter(|cost| cost.gave_up()).map(|cost| cost.nanoseconds).reduce(f64::min);
        // A quantile that leans on a run that was cut short is a bound.
        let time = |share: f64| {
            let is_bound = cut_short.is_some_and(|cut| series.times().at_or_above(share) >= cut);
            format!("{}{}", at_least(is_bound), duration(series.times().quantile(share)))
        };
        if has_distribution(profile) {
            times.push(engine().chain(QUANTILES.map(|(_, share)| time(share))));
        }

        if series.has_steps {
            let mean = |mean: f64| format!("{}{}", at_least(cut_short.is_some() && mean > 0.0), rounded(mean));
            let deepest = series.costs.iter().map(|cost| cost.work.depth).max().unwrap_or(0);
            let depths = [mean(series.mean(|work| work.depth)), format!("{}{deepest}", at_least(cut_short.is_some()))];
            work.push(engine().chain(TECHNIQUES.map(|(_, counter)| mean(series.mean(counter)))).chain(depths));
        }
        for Cost { place, nanoseconds, work, status, .. } in series.costliest(COSTLIEST).unwrap_or_default() {
            let cells =
                [profile.sample.spell(*place), duration(*nanoseconds), grouped(work.guesses), status.to_string()];
            (if series.has_steps { &mut by_steps } else { &mut by_time }).push(engine().chain(cells));
        }
    }
    vec![
        ("Time per puzzle", times),
        ("Steps per puzzle, on average over the whole sample", work),
        ("Costliest puzzles, by steps", by_steps),
        ("Slowest puzzles", by_time),
    ]
}

/// Runs that were cut short have a row of their own: among the times, they would make a peak at the limit.
fn histogram(all: &[Series]) -> TextTable {
    let mut table = TextTable::new(all.len() + 1, ["from"].into_iter().chain(all.iter().map(|series| &*series.name)));
    let tallest = all.iter().flat_map(|series| bins(all, 2).map(|bin| series.in_bin(bin, 2))).max().unwrap_or(1);
    for bin in bins(all, 2) {
        let bar = |series: &Series| bar(series.in_bin(bin, 2) as u64, tallest as u64);
        table.push(
            [format!("{:>7}", duration(10_f64.powf(f64::from(bin) / 2.0)))].into_iter().chain(all.iter().map(bar)),
        );
    }
    if all.iter().any(|series| series.gave_up() > 0) {
        table.push(["gave up".to_owned()].into_iter().chain(all.iter().map(|series| grouped(series.gave_up() as u64))));
    }
    table
}

#[cfg(test)]
mod tests {
    use bitdoku::{Grid, Status};

    use super::*;
    use crate::measure::cost::Work;
    use crate::measure::ladder::{self, ARRAY_SCAN, HIDDEN_SINGLES, SIMD};
    use crate::measure::sample::{Place, Sample};

    fn series(name: &str, runs: [(f64, u64, Status); 3]) -> Series {
        let cost = |(line, (nanoseconds, guesses, status))| {
            let mut cost = Cost::unmeasured(Place { file: 0, line }, Grid::EMPTY);
            cost.nanoseconds = nanoseconds;
            cost.status = status;
            cost.work = Work { guesses, ..Work::default() };
            cost
        };
        Series {
            name: name.to_owned(),
            has_steps: true,
            max_guesses: Some(900),
            costs: (1..).zip(runs.repeat(7)).map(cost).collect(),
        }
    }

    #[test]
    fn the_tables_match_their_snapshot() {
        let files = vec!["in.txt".to_owned()];
        let puzzles = vec![Grid::EMPTY; 21].into();
        let mut profile = Profile::new(
            Sample { shards: vec!["in.txt".to_owned()], files, puzzles, places: Vec::new(), total: 40, invalid: 2 },
            false,
        );
        profile.series = vec![
            series("slow", [(4e4, 80, Status::Unique), (9e5, 900, Status::GaveUp), (2e5, 300, Status::Unique)]),
            series("fast", [(2e3, 1, Status::Unique), (9e3, 12, Status::Unique), (4e3, 5, Status::Unique)]),
        ];
        let [slow, fast] = [(ARRAY_SCAN, 0), (HIDDEN_SINGLES, 1)].map(|(idea, at)| Rung::of(idea, &profile.series[at]));
        profile.ladder = vec![slow, fast, Rung::new(SIMD, 250.0, 2.0)];
        ladder::link(&mut profile.ladder);
        profile.ratio = Some(Ratio {
            ratio: 76.0,
            puzzles: 21,
            range: None,
            slowest_share: 0.79,
            gave_up: 7,
            slow_placements: 427.0,
            fast_placements: 6.0,
        });
        crate::render::assert_snapshot("profile.txt", &text(&profile));
    }
}
