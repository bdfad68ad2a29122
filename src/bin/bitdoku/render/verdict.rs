//! A profile in sentences: its result, what it covers, and what limits it.

use super::{duration, goal, rounded};
use crate::console::{MOST_MESSAGES, counted, grouped};
use crate::measure::cost::{Series, Work};
use crate::measure::profile::Profile;
use crate::measure::sample::filled_length;

/// The result, in a sentence or two.
pub fn verdict(profile: &Profile) -> String {
    let named = |name: &str| profile.series.iter().find(|series| series.has_steps && series.name == name);
    let mut sentences = Vec::new();
    if let Some((slow, fast)) = named("slow").zip(named("fast")) {
        let at_least = if slow.gave_up() > 0 { "at least " } else { "" };
        sentences.push(format!(
            "fast is {at_least}{} as fast as slow: it places {} digits a puzzle where slow places {at_least}{}.",
            times(slow.mean_time() / fast.mean_time()),
            rounded(fast.mean(Work::placements)),
            rounded(slow.mean(Work::placements)),
        ));
        let certain = profile.ladder.iter().filter(|rung| rung.placements.is_some() && !rung.is_bound());
        let best = certain.filter_map(|rung| Some((rung.gain?, rung.name))).max_by(|a, b| a.0.total_cmp(&b.0));
        sentences.extend(best.map(|(_, name)| format!("The idea that gains most is {name}.")));
    } else {
        sentences.extend(profile.series.iter().map(|series| {
            let at_least = if series.gave_up() > 0 { "at least " } else { "" };
            format!("{} takes {at_least}{} a puzzle.", series.name, duration(series.mean_time()))
        }));
    }
    if let Some(simd) = profile.ladder.iter().find(|rung| rung.name == "simd") {
        sentences.push(match named("fast") {
            Some(fast) => format!("simd is {} as fast as fast.", times(fast.mean_time() / simd.ns_per_puzzle)),
            None => format!("simd takes {} a puzzle.", duration(simd.ns_per_puzzle)),
        });
    }
    sentences.extend((!profile.wrong.is_empty()).then(|| "Some answers were WRONG.".to_owned()));
    sentences.join(" ")
}

fn times(ratio: f64) -> String {
    format!("{} times", rounded(ratio))
}

/// What was measured, and what was not.
pub fn scope(profile: &Profile) -> String {
    let sample = &profile.sample;
    let mut text = format!("{}: {}, {}.", sample.name(), sample.describe(), goal(profile.first));
    for (count, what) in [
        (profile.unsolvable as u64, "With no solution"),
        (profile.multiple as u64, "With several solutions"),
        (sample.invalid, "Damaged or invalid records, left out"),
    ] {
        text.extend((count > 0).then(|| format!(" {what}: {}.", grouped(count))));
    }
    text
}

pub fn notes(profile: &Profile) -> Vec<String> {
    let mut notes = Vec::new();
    for (name, place, cause) in profile.wrong.iter().take(MOST_MESSAGES) {
        notes.push(format!("{name} is wrong on line {}: {cause}.", profile.sample.spell(*place)));
    }
    notes.extend(
        (profile.wrong.len() > MOST_MESSAGES).then(|| format!("{} wrong answers in all.", profile.wrong.len())),
    );
    notes.extend(profile.series.iter().filter_map(|series| unranked(profile, series)));
    if profile.ladder.windows(2).any(|pair| pair[0].is_bound() && pair[1].is_bound()) {
        notes.push(
            "A gain marked ~ is between two rungs that were both cut short, so it covers only the steps taken."
                .to_owned(),
        );
    }
    let puzzles = profile.sample.puzzles.len();
    if filled_length(puzzles) > puzzles && profile.ladder.iter().any(|rung| rung.placements.is_none()) {
        notes.push(format!(
            "The ladder times solo and simd on {} symmetries of the sample, since so few puzzles cannot fill the lanes.",
            grouped(filled_length(puzzles) as u64)
        ));
    }
    notes.extend(profile.lanes.map(|effort| {
        format!(
            "On the sample itself, simd took {} of {} lanes on one thread: lane occupancy {:.1}%, guesses in all {}.",
            counted(effort.rounds, "round"),
            effort.lane_rounds / effort.rounds.max(1),
            100.0 * effort.busy_lane_rounds as f64 / effort.lane_rounds.max(1) as f64,
            grouped(effort.guesses),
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
