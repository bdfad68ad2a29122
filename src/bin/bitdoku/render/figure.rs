//! A bar chart as an SVG file of its own, to put in a report.

use super::charts::{Bar, decade_label, line, text};
use super::page::escape;

const WIDTH: f64 = 720.0;
/// Where the plot starts and ends. The labels lie to its left, and the longest bar's figure to its right.
const LEFT: f64 = 170.0;
const RIGHT: f64 = 640.0;
const TOP: f64 = 56.0;
const ROW_HEIGHT: f64 = 30.0;
const STYLE: &str = "text { font: 14px sans-serif; fill: #1d2330 } .title text { font-weight: bold } \
                     .grid { stroke: #d9dde5 } .axis { stroke: #1d2330 } .bar { fill: #1b5fd1 } .bound { fill: #9db9ea }";

/// Bars of nanoseconds, on a logarithmic axis.
pub fn time_bars(bars: &[Bar], title: &str, caption: &str) -> String {
    let logs = || bars.iter().map(|bar| bar.value.max(1.0).log10());
    let first_decade = (logs().fold(9.0, f64::min) - 0.1).floor() as i32;
    let last_decade = (logs().fold(0.0, f64::max).ceil() as i32).max(first_decade + 1);
    let across =
        |log: f64| LEFT + (RIGHT - LEFT) * (log - f64::from(first_decade)) / f64::from(last_decade - first_decade);
    let bottom = TOP + ROW_HEIGHT * bars.len() as f64;
    let height = bottom + 56.0;

    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{WIDTH}\" height=\"{height}\" viewBox=\"0 0 {WIDTH} {height}\">\n"
    );
    svg += &format!(
        "<title>{title}</title>\n<style>{STYLE}</style>\n<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n"
    );
    svg += &format!(
        "<g class=\"title\">{}</g>\n{}",
        text(12.0, 22.0, "start", title),
        text(12.0, 42.0, "start", &escape(caption))
    );
    for decade in first_decade..=last_decade {
        let x = across(decade.into());
        svg += &line("grid", [x, TOP, x, bottom + 4.0]);
        svg += &text(x, bottom + 20.0, "middle", &decade_label(decade));
    }
    for (index, (bar, log)) in bars.iter().zip(logs()).enumerate() {
        let top = TOP + ROW_HEIGHT * index as f64 + 5.0;
        let class = if bar.is_bound { "bound" } else { "bar" };
        svg += &format!(
            "<rect class=\"{class}\" x=\"{LEFT}\" y=\"{top}\" width=\"{:.1}\" height=\"20\"/>\n",
            across(log) - LEFT
        );
        svg += &text(LEFT - 8.0, top + 15.0, "end", &escape(&bar.label));
        svg += &text(across(log) + 6.0, top + 15.0, "start", &escape(&bar.figure));
    }
    svg += &line("axis", [LEFT, bottom, RIGHT, bottom]);
    svg + &text(LEFT.midpoint(RIGHT), bottom + 44.0, "middle", "time a puzzle (logarithmic)") + "</svg>\n"
}
