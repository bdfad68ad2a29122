//! The same sample, solved with one more idea on each rung.

use serde::Serialize;

use super::cost::{Series, Work};

/// A rung's name, and what it adds.
pub type Idea = (&'static str, &'static str);

pub const ARRAY_SCAN: Idea = ("array scan", "Try 1 to 9 in the first blank cell, scanning its row, column and box.");
pub const BITMASKS: Idea = ("bitmasks", "Keep each cell's candidates as bits, so that no scan is needed.");
pub const MRV: Idea = ("MRV", "Guess in the cell with the fewest candidates, so that mistakes show early.");
pub const NAKED_SINGLES: Idea = ("naked singles", "Fill a cell that has one candidate at once, with nothing to undo.");
pub const HIDDEN_SINGLES: Idea = ("hidden singles", "Also place a digit that fits only one cell of a unit.");
pub const SOLO: Idea = ("solo", "Narrow all nine boxes at once in one vector, with no branch inside a pass.");
pub const SIMD: Idea = ("simd", "Give each bit of the vector its own puzzle, so that hundreds advance together.");

#[derive(Serialize)]
pub struct Rung {
    pub name: &'static str,
    pub idea: &'static str,
    pub ns_per_puzzle: f64,
    /// The mean number of digits placed for a puzzle. The vector engines place many at once, and do not count them.
    pub placements: Option<f64>,
    pub guesses: f64,
    /// If this is not 0, the figures are lower bounds.
    pub gave_up: usize,
    /// How many times faster it is than the rung before.
    pub gain: Option<f64>,
}

impl Rung {
    pub fn new((name, idea): Idea, ns_per_puzzle: f64, guesses: f64) -> Rung {
        Rung { name, idea, ns_per_puzzle, placements: None, guesses, gave_up: 0, gain: None }
    }

    pub fn of(idea: Idea, series: &Series) -> Rung {
        let rung = Rung::new(idea, series.mean_time(), series.mean(|work| work.guesses));
        Rung { placements: Some(series.mean(Work::placements)), gave_up: series.gave_up(), ..rung }
    }

    /// Its name, with that of the engine that it is, if those differ.
    pub fn label(&self) -> String {
        match [(ARRAY_SCAN, "slow"), (HIDDEN_SINGLES, "fast")].iter().find(|(idea, _)| idea.0 == self.name) {
            Some((_, engine)) => format!("{} ({engine})", self.name),
            None => self.name.to_owned(),
        }
    }

    pub fn is_bound(&self) -> bool {
        self.gave_up > 0
    }
}

/// Gives each rung its gain over the one before.
pub fn link(ladder: &mut [Rung]) {
    for step in 1..ladder.len() {
        ladder[step].gain = Some(ladder[step - 1].ns_per_puzzle / ladder[step].ns_per_puzzle);
    }
}
