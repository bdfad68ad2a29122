//! The charts of the pages. The style sheet colours them, so they follow a light or a dark theme.

use std::ops::Range;

use super::page::escape;
use super::{at_least, duration, rounded};
use crate::console::counted;
use crate::measure::cost::{Series, TECHNIQUES, bins};
use crate::measure::profile::Profile;

/// The plot area, in a view of 350 by 290: narrow enough that a phone shows its text at full size.
const ACROSS: Range<f64> = 64.0..328.0;
const UP: Range<f64> = 246.0..12.0;
const BINS_PER_DECADE: i32 = 5;

/// One line of a bar chart.
pub struct Bar {
    pub label: String,
    pub value: f64,
    /// Whether the true value is larger.
    pub is_bound: bool,
    pub figure: String,
    pub note: String,
}

/// Bars on a logarithmic scale. They are plain markup, so their text wraps on any screen.
pub fn bars(bars: &[Bar], caption: &str) -> String {
    let logs = || bars.iter().filter(|bar| bar.value > 0.0).map(|bar| bar.value.log10());
    let low = logs().fold(f64::MAX, f64::min) - 0.5;
    let high = logs().fold(f64::MIN, f64::max);
    let mut html = "<div class=\"bars\">\n".to_owned();
    for Bar { label, value, is_bound, figure, note } in bars {
        let width = if *value > 0.0 { 100.0 * (value.log10() - low) / (high - low) } else { 0.0 };
        let [label, figure, note] = [label, figure, note].map(|text| escape(text));
        let class = if *is_bound { "bar open" } else { "bar" };
        html += &format!(
            "<div><p><b>{label}</b> <span class=\"note\">{note}</span></p>\
             <div class=\"{class}\" style=\"width: {width:.1}%\"></div><p>{figure}</p></div>\n"
        );
    }
    let bounds =
        if bars.iter().any(|bar| bar.is_bound) { " A striped bar was cut short, so it is a lower bound." } else { "" };
    format!("{html}</div>\n<p class=\"note\">{caption} The scale is logarithmic.{bounds}</p>\n")
}

pub fn all(profile: &Profile, has_distribution: bool) -> String {
    if !has_distribution {
        return techniques(&profile.series);
    }
    let scatter = match &profile.series[..] {
        [] => return String::new(),
        [_] => String::new(),
        [first, second, ..] => scatter(profile, first, second),
    };
    [distributions(&profile.series), scatter, techniques(&profile.series)].concat()
}

/// Maps data to a coordinate.
struct Axis {
    data: Range<f64>,
    view: Range<f64>,
}

impl Axis {
    /// An axis of logarithms.
    fn decades(decades: &Range<i32>, view: Range<f64>) -> Axis {
        Axis { data: decades.start.into()..decades.end.into(), view }
    }

    fn at(&self, value: f64) -> f64 {
        let share = (value - self.data.start) / (self.data.end - self.data.start);
        self.view.start + share * (self.view.end - self.view.start)
    }

    /// A grid line at each decade, and a time at as many as there is room for.
    fn time_ticks(&self) -> String {
        let stride = ((self.data.end - self.data.start) / 5.0).ceil() as usize;
        let tick = |(index, decade): (usize, i32)| {
            let label = decade_label(decade);
            self.tick(decade.into(), if index.is_multiple_of(stride) { &label } else { "" })
        };
        (self.data.start as i32..=self.data.end as i32).enumerate().map(tick).collect()
    }

    fn tick(&self, value: f64, label: &str) -> String {
        let at = self.at(value);
        if self.view == ACROSS {
            line("grid", [at, UP.start, at, UP.end]) + &text(at, UP.start + 17.0, "middle", label)
        } else {
            line("grid", [ACROSS.start, at, ACROSS.end, at]) + &text(ACROSS.start - 5.0, at + 4.0, "end", label)
        }
    }
}

fn distributions(all: &[Series]) -> String {
    let across = Axis::decades(&bins(all, 1), ACROSS);
    let counts =
        |series| bins(all, BINS_PER_DECADE).map(move |bin| (bin, Series::in_bin(series, bin, BINS_PER_DECADE)));
    let step = all.iter().flat_map(counts).map(|(_, count)| count).fold(1, usize::max).div_ceil(4) as f64;
    let up = Axis { data: 0.0..4.0 * step, view: UP };
    let mut marks = across.time_ticks();
    let mut note = String::new();
    marks.extend((0..=4).map(|index| f64::from(index) * step).map(|count| up.tick(count, &count.to_string())));
    for (index, series) in all.iter().enumerate() {
        let name = escape(&series.name);
        let class = format!("series{}", index % 4);
        for (bin, count) in counts(series).filter(|&(_, count)| count > 0) {
            let [left, right] = [bin, bin + 1].map(|bin| across.at(f64::from(bin) / f64::from(BINS_PER_DECADE)));
            let top = up.at(count as f64);
            let width = right - left - 1.0;
            marks += &format!(
                "<rect class=\"{class}\" x=\"{left:.1}\" y=\"{top:.1}\" width=\"{width:.1}\" height=\"{:.1}\">\
                 <title>{name}: {count} puzzles</title></rect>\n",
                UP.start - top
            );
        }
        note += &format!("<span class=\"key {class}\"></span>{name}");
        let cut_short = counted(series.gave_up() as u64, "run");
        if series.gave_up() > 0 {
            note += &format!(", without {cut_short} that it gave up");
        }
    }
    figure("Time distributions", &note, &marks, "time a puzzle (logarithmic)", "puzzles")
}

fn scatter(profile: &Profile, upward: &Series, sideways: &Series) -> String {
    let decades = bins(&profile.series, 1);
    let across = Axis::decades(&decades, ACROSS);
    let up = Axis::decades(&decades, UP);
    let [first, second] = [upward, sideways].map(|series| escape(&series.name));
    let mut marks =
        across.time_ticks() + &up.time_ticks() + &line("even", [ACROSS.start, UP.start, ACROSS.end, UP.end]);
    for (a, b) in upward.costs.iter().zip(&sideways.costs) {
        let [time, other] = [a, b].map(|cost| format!("{}{}", at_least(cost.gave_up()), duration(cost.nanoseconds)));
        marks += &format!(
            "<circle class=\"{}\" cx=\"{:.1}\" cy=\"{:.1}\" r=\"2.5\"><title>line {}: {first} {time}, {second} {other}</title></circle>\n",
            if a.gave_up() || b.gave_up() { "bound" } else { "dot" },
            across.at(b.nanoseconds.log10()),
            up.at(a.nanoseconds.log10()),
            escape(&profile.sample.spell(a.place)),
        );
    }
    let note = format!(
        "A dot is a puzzle. Above the dashes, {second} wins. A ring was cut short, so its time is a lower bound. \
         Both axes are logarithmic."
    );
    figure(&format!("{first} against {second}"), &note, &marks, &second, &first)
}

fn techniques(all: &[Series]) -> String {
    let mut lines = Vec::new();
    for series in all.iter().filter(|series| series.has_steps) {
        for (name, counter) in TECHNIQUES {
            let value = series.mean(counter);
            let is_bound = series.gave_up() > 0;
            let label = format!("{}: {name}", series.name);
            let figure = format!("{}{}", at_least(is_bound), rounded(value));
            if value > 0.0 {
                lines.push(Bar { label, value, is_bound, figure, note: String::new() });
            }
        }
    }
    let chart = format!("<section><h2>Work by technique</h2>{}</section>\n", bars(&lines, "Steps a puzzle."));
    if lines.is_empty() { String::new() } else { chart }
}

fn figure(title: &str, note: &str, marks: &str, across: &str, up: &str) -> String {
    let labels = text(ACROSS.start.midpoint(ACROSS.end), 284.0, "middle", across)
        + &format!("<g transform=\"rotate(-90)\">{}</g>", text(-UP.start.midpoint(UP.end), 11.0, "middle", up));
    format!(
        "<section><h2>{title}</h2><svg viewBox=\"0 0 350 290\" role=\"img\" aria-label=\"{title}\">\n{marks}{labels}</svg>\
         <p class=\"note\">{note}</p></section>\n"
    )
}

/// Ten to some power of nanoseconds, as an axis has it.
pub fn decade_label(decade: i32) -> String {
    duration(10_f64.powi(decade)).replace(".00", "").replace(".0", "")
}

pub fn line(class: &str, [x1, y1, x2, y2]: [f64; 4]) -> String {
    format!("<line class=\"{class}\" x1=\"{x1:.1}\" y1=\"{y1:.1}\" x2=\"{x2:.1}\" y2=\"{y2:.1}\"/>")
}

pub fn text(x: f64, y: f64, anchor: &str, content: &str) -> String {
    format!("<text x=\"{x:.1}\" y=\"{y:.1}\" text-anchor=\"{anchor}\">{content}</text>\n")
}
