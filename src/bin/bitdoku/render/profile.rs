//! A profile as text, as CSV and as a page.

use std::fmt::Write;

use super::page::{self, escape};
use super::table::Table;
use super::{bar, charts, duration, rounded};
use crate::console::{counted, grouped};
use crate::measure::profile::{Profile, Series, TECHNIQUES, bins};

const QUANTILES: [(&str, f64); 5] = [("min", 0.0), ("median", 0.5), ("p90", 0.9), ("p99", 0.99), ("max", 1.0)];
const COSTLIEST: usize = 5;

pub fn text(profile: &Profile, heading: &str) -> String {
    let mut text = format!("{heading}\n");
    if !profile.series.is_empty() {
        let [times, work, costliest] =
            tables(&profile.series).map(|(title, table)| format!("\n{title}\n{}", table.text()));
        text.extend([times, work, format!("\nHistogram of times\n{}", histogram(&profile.series).text()), costliest]);
    }
    notes(profile).iter().fold(text, |text, note| format!("{text}\n{note}\n"))
}

pub fn html(profile: &Profile, name: &str, heading: &str) -> String {
    let paragraphs = [heading.to_owned()].into_iter().chain(notes(profile));
    let mut body: String = paragraphs.map(|text| format!("<p>{}</p>\n", escape(&text))).collect();
    if !profile.series.is_empty() {
        body += &format!("<div class=\"panels\">\n{}</div>\n", charts::all(&profile.series));
        body.extend(tables(&profile.series).map(|(title, table)| format!("<h2>{title}</h2>\n{}", table.html())));
    }
    page::page(&format!("Profile of {name}"), &body)
}

pub fn csv(profile: &Profile) -> String {
    let mut text = "line,engine,status,ns,naked_singles,hidden_singles,guesses,backtracks,depth,puzzle\n".to_owned();
    for series in &profile.series {
        for cost in &series.costs {
            let counts = TECHNIQUES.map(|(_, counter)| counter(&cost.work).to_string()).join(",");
            let (line, engine, status, depth) = (cost.line, series.engine, cost.status, cost.work.depth);
            writeln!(text, "{line},{engine},{status},{},{counts},{depth},{}", cost.nanoseconds, cost.puzzle).ok();
        }
    }
    text
}

fn tables(all: &[Series]) -> [(&'static str, Table); 3] {
    let mut times = Table::new(1, ["engine"].into_iter().chain(QUANTILES.map(|(name, _)| name)));
    let mut work =
        Table::new(1, ["engine"].into_iter().chain(TECHNIQUES.map(|(name, _)| name)).chain(["depth", "max depth"]));
    let mut costliest = Table::new(1, ["engine", "line", "time", "guesses", "status"]);
    for series in all {
        let engine = || [series.engine.to_string()].into_iter();
        let bound = |is_bound: bool| if is_bound { "≥ " } else { "" };
        let cut_short = series.costs.iter().filter(|cost| cost.gave_up()).map(|cost| cost.nanoseconds).reduce(f64::min);
        let time = |time: f64| format!("{}{}", bound(cut_short.is_some_and(|cut| time >= cut)), duration(time));
        times.push(engine().chain(QUANTILES.map(|(_, share)| time(series.times().quantile(share)))));

        let mean = |mean: f64| format!("{}{}", bound(cut_short.is_some() && mean > 0.0), rounded(mean));
        let deepest = series.costs.iter().map(|cost| cost.work.depth).max().unwrap_or(0);
        let depths = [mean(series.mean(|work| work.depth)), deepest.to_string()];
        work.push(engine().chain(TECHNIQUES.map(|(_, counter)| mean(series.mean(counter)))).chain(depths));

        for cost in series.costliest(COSTLIEST) {
            let cells = [
                cost.line.to_string(),
                duration(cost.nanoseconds),
                grouped(cost.work.guesses),
                cost.status.to_string(),
            ];
            costliest.push(engine().chain(cells));
        }
    }
    [
        ("Time per puzzle", times),
        ("Placements and backtracks per puzzle, on average", work),
        ("Costliest puzzles, by steps", costliest),
    ]
}

fn histogram(all: &[Series]) -> Table {
    let mut table = Table::new(
        all.len() + 1,
        ["from".to_owned()].into_iter().chain(all.iter().map(|series| series.engine.to_string())),
    );
    let tallest = all.iter().flat_map(|series| bins(all, 2).map(|bin| series.in_bin(bin, 2))).max().unwrap_or(1);
    for bin in bins(all, 2) {
        let bar = |series: &Series| bar(series.in_bin(bin, 2) as u64, tallest as u64);
        table.push(
            [format!("{:>7}", duration(10_f64.powf(f64::from(bin) / 2.0)))].into_iter().chain(all.iter().map(bar)),
        );
    }
    table
}

fn notes(profile: &Profile) -> Vec<String> {
    let bounded = profile.series.iter().filter(|series| series.gave_up() > 0).map(|series| {
        format!(
            "{} gave up on {} of them, so figures marked ≥ are bounds.",
            series.engine,
            grouped(series.gave_up() as u64)
        )
    });
    let lanes = profile.lanes.map(|(effort, nanoseconds)| {
        format!(
            "simd took {} a puzzle on one thread: {} of {} lanes, lane occupancy {:.1}%, guesses in all {}.",
            duration(nanoseconds),
            counted(effort.rounds, "round"),
            effort.lane_rounds / effort.rounds.max(1),
            100.0 * effort.busy_lane_rounds as f64 / effort.lane_rounds.max(1) as f64,
            grouped(effort.guesses),
        )
    });
    bounded.chain(lanes).collect()
}
