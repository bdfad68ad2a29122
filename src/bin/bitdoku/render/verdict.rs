//! A profile in sentences: its result, what it covers, and what limits it.

use super::{duration, goal, rounded};
use crate::console::{MOST_MESSAGES, counted, grouped};
use crate::measure::cost::Series;
use crate::measure::ladder::{HIDDEN_SINGLES, MRV, Rung, SIMD};
use crate::measure::profile::Profile;
use crate::measure::ratio::Ratio;
use crate::measure::sample::filled_length;

/// The words of the ladder, for whoever meets them for the first time.
pub const TERMS: &str = "Each rung of the ladder is the same search with one more idea than the rung before. A placement \
    is a digit written into a cell, even if it is taken back later. MRV, minimum remaining values, is guessing in the cell \
    with the fewest candidates.";

/// The result, in a few sentences.
pub fn verdict(profile: &Profile) -> String {
    let named = |name: &str| profile.ladder.iter().find(|rung| rung.name == name);
    let mut sentences = Vec::new();
    if let Some(ratio) = &profile.ratio {
        let at_least = if ratio.gave_up > 0 { "at least " } else { "" };
        let [fast, slow] = [ratio.fast_placements, ratio.slow_placements].map(rounded);
        sentences.push(slow_against_fast(ratio));
        sentences.push(format!("fast places {fast} digits a puzzle where slow places {at_least}{slow}."));
        sentences.push(best_idea(&profile.ladder));
    } else {
        sentences.extend(profile.series.iter().map(|series| {
            let at_least = if series.gave_up() > 0 { "at least " } else { "" };
            format!("{} takes {at_least}{} a puzzle.", series.name, duration(series.mean_time()))
        }));
    }
    if let Some(simd) = named(SIMD.0) {
        sentences.push(match named(HIDDEN_SINGLES.0) {
            Some(fast) => format!("simd is {} as fast as fast.", times(fast.ns_per_puzzle / simd.ns_per_puzzle)),
            None => format!("simd takes {} a puzzle.", duration(simd.ns_per_puzzle)),
        });
    }
    if !profile.wrong.is_empty() {
        sentences.push("Some answers were WRONG.".to_owned());
    }
    sentences.join(" ")
}

/// The ratio, and how far it can be trusted.
pub fn slow_against_fast(ratio: &Ratio) -> String {
    let at_least = if ratio.gave_up > 0 { "at least " } else { "" };
    let puzzles = counted(ratio.puzzles as u64, "puzzle");
    let result = format!(
        "fast is {at_least}{} as fast as slow, by their total times on the same {puzzles}.",
        times(ratio.ratio)
    );
    let trust = match ratio.range {
        _ if ratio.gave_up > 0 => {
            format!("slow was cut short on {}, so the true ratio may be far higher.", ratio.gave_up)
        }
        None => "So few say little about other puzzles, since slow's time varies a thousandfold.".to_owned(),
        Some([low, high]) => format!(
            "The slowest took {:.0}% of slow's time, so other puzzles of this kind could well give {} to {}.",
            100.0 * ratio.slowest_share,
            rounded(low),
            times(high),
        ),
    };
    format!("{result} {trust}")
}

/// A rung that was cut short took longer than it shows, so the next one may have gained any amount more.
fn best_idea(ladder: &[Rung]) -> String {
    let steps = || ladder.windows(2).filter(|pair| pair[1].placements.is_some());
    let gain = |pair: &[Rung]| pair[1].gain.unwrap_or(0.0);
    let best = steps().max_by(|a, b| gain(a).total_cmp(&gain(b)));
    let is_certain =
        |best: &&[Rung]| !best[1].is_bound() && steps().all(|pair| pair[1].name == best[1].name || !pair[0].is_bound());
    match best.filter(is_certain).map(|pair| pair[1].name) {
        Some(name) if name == MRV.0 => {
            "The idea that gains most is MRV (minimum remaining values): guessing where the fewest candidates are."
                .to_owned()
        }
        Some(name) => format!("The idea that gains most is {name}."),
        None => "Some searches were cut short, so the best of the ideas below cannot be named.".to_owned(),
    }
}

fn times(ratio: f64) -> String {
    format!("{} times", rounded(ratio))
}

/// What was measured, and what was not.
pub fn scope(profile: &Profile) -> String {
    let sample = &profile.sample;
    let mut text = format!("Measured on {}, {}.", sample.describe(), goal(profile.first));
    if profile.ladder_puzzles().len() < sample.puzzles.len() {
        text += &format!(
            " The ladder has the {} of them that slow had time for.",
            grouped(profile.ladder_puzzles().len() as u64)
        );
    }
    for (count, what) in [
        (profile.unsolvable as u64, "With no solution"),
        (profile.multiple as u64, "With several solutions"),
        (sample.invalid, "Damaged or invalid records, left out"),
    ] {
        if count > 0 {
            text += &format!(" {what}: {}.", grouped(count));
        }
    }
    text
}

pub fn notes(profile: &Profile) -> Vec<String> {
    let mut notes = Vec::new();
    for (name, place, cause) in profile.wrong.iter().take(MOST_MESSAGES) {
        notes.push(format!("{name} is wrong on line {}: {cause}.", profile.sample.spell(*place)));
    }
    if profile.wrong.len() > MOST_MESSAGES {
        notes.push(format!("{} wrong answers in all.", profile.wrong.len()));
    }
    notes.extend(profile.series.iter().filter_map(|series| unranked(profile, series)));
    if profile.ladder.windows(2).any(|pair| pair[0].is_bound() && pair[1].is_bound()) {
        notes.push(
            "A gain marked ~ is between two rungs that were both cut short, so it covers only the steps taken."
                .to_owned(),
        );
    }
    let puzzles = profile.ladder_puzzles().len();
    if filled_length(puzzles) > puzzles && profile.ladder.iter().any(|rung| rung.placements.is_none()) {
        notes.push(format!(
            "The ladder times solo and simd on {} symmetries of its puzzles, since so few cannot fill the lanes.",
            grouped(filled_length(puzzles) as u64)
        ));
    }
    notes.extend(profile.lanes.map(|effort| {
        format!(
            "On the puzzles themselves, simd took {} of {} lanes on one thread, with a lane occupancy of {:.1}%.",
            counted(effort.rounds, "round"),
            effort.lane_rounds / effort.rounds.max(1),
            100.0 * effort.busy_lane_rounds as f64 / effort.lane_rounds.max(1) as f64,
        )
    }));
    notes
}

fn unranked(profile: &Profile, series: &Series) -> Option<String> {
    const LISTED: usize = 8;
    let limit = series.max_guesses.filter(|_| series.gave_up() > 0)?;
    let cut_short = series.costs.iter().filter(|cost| cost.gave_up());
    let lines: Vec<String> = cut_short.take(LISTED).map(|cost| profile.sample.spell(cost.place)).collect();
    Some(format!(
        "{} gave up on {} at its limit of {} guesses, so figures marked ≥ are bounds, and its costliest puzzles cannot \
         be ranked. They are among those, on line {}{}. A smaller --sample or a larger --max-guesses lets it finish.",
        series.name,
        counted(series.gave_up() as u64, "puzzle"),
        grouped(limit),
        lines.join(", "),
        if series.gave_up() > LISTED { " and others" } else { "" },
    ))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::measure::ladder::{self, ARRAY_SCAN, BITMASKS};

    #[test]
    fn an_idea_is_named_only_if_no_other_could_have_gained_more() {
        let best = |cut_short: usize| {
            let rungs = [(ARRAY_SCAN, 900.0), (BITMASKS, 300.0), (MRV, 10.0), (HIDDEN_SINGLES, 1.0)];
            let mut rungs = rungs.map(|(idea, time)| Rung { placements: Some(1.0), ..Rung::new(idea, time, 0.0) });
            rungs[..cut_short].iter_mut().for_each(|rung| rung.gave_up = 1);
            ladder::link(&mut rungs);
            best_idea(&rungs)
        };
        assert!(best(0).contains("gains most is MRV"));
        assert!((1..=3).all(|cut_short| best(cut_short).contains("cannot be named")));
    }
}
