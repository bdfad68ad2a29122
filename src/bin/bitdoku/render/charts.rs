//! The charts of the profile page, as inline SVG that the page's style sheet colours.

use std::ops::Range;

use bitdoku::Engine;

use super::{duration, rounded};
use crate::measure::profile::{Series, TECHNIQUES, bins};

/// The plot area, in a view of 440 by 320.
const ACROSS: Range<f64> = 68.0..416.0;
const UP: Range<f64> = 270.0..14.0;
const BINS_PER_DECADE: i32 = 5;

pub fn all(series: &[Series]) -> String {
    let of = |engine| series.iter().find(|series| series.engine == engine);
    let scatter = of(Engine::Slow).zip(of(Engine::Fast)).map(|(slow, fast)| scatter(slow, fast, bins(series, 1)));
    [distributions(series), scatter.unwrap_or_default(), techniques(series)].concat()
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
        self.view.start
            + (value - self.data.start) / (self.data.end - self.data.start) * (self.view.end - self.view.start)
    }

    /// A grid line and a time at each decade.
    fn time_ticks(&self) -> String {
        let tick =
            |decade: i32| self.tick(decade.into(), &duration(10_f64.powi(decade)).replace(".00", "").replace(".0", ""));
        (self.data.start as i32..=self.data.end as i32).map(tick).collect()
    }

    fn tick(&self, value: f64, label: &str) -> String {
        let at = self.at(value);
        if self.view == ACROSS {
            line("grid", [at, UP.start, at, UP.end]) + &text(at, UP.start + 17.0, "middle", label)
        } else {
            line("grid", [ACROSS.start, at, ACROSS.end, at]) + &text(ACROSS.start - 6.0, at + 4.0, "end", label)
        }
    }
}

fn distributions(all: &[Series]) -> String {
    let across = Axis::decades(&bins(all, 1), ACROSS);
    let counts =
        |series| bins(all, BINS_PER_DECADE).map(move |bin| (bin, Series::in_bin(series, bin, BINS_PER_DECADE)));
    let step = all.iter().flat_map(counts).map(|(_, count)| count).max().unwrap_or(1).div_ceil(4) as f64;
    let up = Axis { data: 0.0..4.0 * step, view: UP };
    let mut marks = across.time_ticks();
    marks.extend((0..=4).map(|index| f64::from(index) * step).map(|count| up.tick(count, &count.to_string())));
    for series in all {
        for (bin, count) in counts(series).filter(|&(_, count)| count > 0) {
            let [left, right] = [bin, bin + 1].map(|bin| across.at(f64::from(bin) / f64::from(BINS_PER_DECADE)));
            marks += &bar(series.engine, left..right - 1.0, up.at(count as f64)..UP.start, &format!("{count} puzzles"));
        }
    }
    figure("Time distributions", &legend(all), &marks, "time per puzzle", "puzzles")
}

fn scatter(slow: &Series, fast: &Series, decades: Range<i32>) -> String {
    let (across, up) = (Axis::decades(&decades, ACROSS), Axis::decades(&decades, UP));
    let mut marks =
        across.time_ticks() + &up.time_ticks() + &line("even", [ACROSS.start, UP.start, ACROSS.end, UP.end]);
    for (slow, fast) in slow.costs.iter().zip(&fast.costs) {
        marks += &format!(
            "<circle class=\"{}\" cx=\"{:.1}\" cy=\"{:.1}\" r=\"2.5\"><title>line {}: slow {}, fast {}</title></circle>\n",
            if slow.gave_up() { "bound" } else { "dot" },
            across.at(fast.nanoseconds.log10()),
            up.at(slow.nanoseconds.log10()),
            slow.line,
            duration(slow.nanoseconds),
            duration(fast.nanoseconds),
        );
    }
    let note = "A dot is a puzzle. Above the dashes, fast wins. A ring is one that slow gave up on.";
    figure("Slow against fast", note, &marks, "fast", "slow")
}

fn techniques(all: &[Series]) -> String {
    let largest = all.iter().flat_map(|series| TECHNIQUES.map(|(_, counter)| series.mean(counter))).fold(1.0, f64::max);
    let decades = -1..(largest * 2.0).log10().ceil() as i32;
    let up = Axis::decades(&decades, UP);
    let mut marks: String =
        (0..=decades.end).map(|decade| up.tick(decade.into(), &10_f64.powi(decade).to_string())).collect();
    let across = Axis { data: 0.0..TECHNIQUES.len() as f64, view: ACROSS };
    for (position, (name, counter)) in (0..).map(f64::from).zip(TECHNIQUES) {
        marks += &text(across.at(position + 0.5), UP.start + 17.0, "middle", name);
        for (index, series) in (0..).map(f64::from).zip(all) {
            let [left, right] =
                [index, index + 1.0].map(|index| across.at(position + 0.05 + 0.9 * index / all.len() as f64));
            let mean = series.mean(counter);
            let top = up.at(mean.max(0.1).log10());
            marks += &bar(series.engine, left..right - 1.0, top..UP.start, name);
            marks += &text(left.midpoint(right), top - 4.0, "middle", &rounded(mean));
        }
    }
    figure("Work by technique", &legend(all), &marks, "", "steps per puzzle")
}

fn legend(all: &[Series]) -> String {
    all.iter().map(|series| format!("<span class=\"key {0}\"></span>{0} ", series.engine)).collect()
}

fn figure(title: &str, note: &str, marks: &str, across: &str, up: &str) -> String {
    let labels = text(ACROSS.start.midpoint(ACROSS.end), 310.0, "middle", across)
        + &format!("<g transform=\"rotate(-90)\">{}</g>", text(-UP.start.midpoint(UP.end), 12.0, "middle", up));
    format!(
        "<section><h2>{title}</h2><svg viewBox=\"0 0 440 320\" role=\"img\" aria-label=\"{title}\">\n{marks}{labels}</svg>\
         <p class=\"note\">{note}</p></section>\n"
    )
}

fn bar(engine: Engine, across: Range<f64>, down: Range<f64>, tip: &str) -> String {
    let (x, y, width, height) = (across.start, down.start, across.end - across.start, down.end - down.start);
    format!(
        "<rect class=\"{engine}\" x=\"{x:.1}\" y=\"{y:.1}\" width=\"{width:.1}\" height=\"{height:.1}\"><title>{engine}: {tip}</title></rect>\n"
    )
}

fn line(class: &str, [x1, y1, x2, y2]: [f64; 4]) -> String {
    format!("<line class=\"{class}\" x1=\"{x1:.1}\" y1=\"{y1:.1}\" x2=\"{x2:.1}\" y2=\"{y2:.1}\"/>")
}

fn text(x: f64, y: f64, anchor: &str, content: &str) -> String {
    format!("<text x=\"{x:.1}\" y=\"{y:.1}\" text-anchor=\"{anchor}\">{content}</text>\n")
}
