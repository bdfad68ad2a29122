//! What each puzzle of a sample costs one solver.

use std::cmp::Reverse;
use std::ops::Range;
use std::time::Instant;

use bitdoku::util::sort_by_key;
use bitdoku::{Grid, Ideas, Reason, Solver, Status, Step};

use super::sample::Place;
use super::statistics::Sorted;

/// The steps of one search, counted.
#[derive(Clone, Copy, Default)]
pub struct Work {
    pub naked_singles: u64,
    pub hidden_singles: u64,
    pub guesses: u64,
    pub backtracks: u64,
    /// The most guesses that stood at once.
    pub depth: u64,
}

impl Work {
    #[inline]
    pub fn count(&mut self, step: Step) {
        match step {
            Step::Place(_, _, Reason::NakedSingle) => self.naked_singles += 1,
            Step::Place(_, _, Reason::HiddenSingle(_)) => self.hidden_singles += 1,
            Step::Place(_, _, Reason::Guess) => {
                self.guesses += 1;
                self.depth = self.depth.max(self.guesses - self.backtracks);
            }
            Step::Backtrack => self.backtracks += 1,
            _ => {}
        }
    }

    pub fn placements(&self) -> u64 {
        self.naked_singles + self.hidden_singles + self.guesses
    }
}

/// Solves a puzzle within a guess limit, and counts the steps.
pub fn traced(solver: Solver, ideas: Option<Ideas>) -> impl Fn(&Grid, u64) -> (Status, Work) + Sync {
    move |puzzle, limit| {
        let solver = solver.max_guesses(limit);
        let mut work = Work::default();
        let outcome = match ideas {
            Some(ideas) => solver.trace_with(ideas, puzzle, |step| work.count(step)),
            None => solver.trace(puzzle, |step| work.count(step)),
        };
        (outcome.status(), work)
    }
}

/// Picks one count out of some work.
pub type Counter = fn(&Work) -> u64;

/// The kinds of step, and how to count each.
pub const TECHNIQUES: [(&str, Counter); 4] = [
    ("naked singles", |work| work.naked_singles),
    ("hidden singles", |work| work.hidden_singles),
    ("guesses", |work| work.guesses),
    ("backtracks", |work| work.backtracks),
];

/// One puzzle under one solver.
pub struct Cost {
    pub place: Place,
    pub puzzle: Grid,
    pub status: Status,
    pub work: Work,
    /// The best time so far, and the second best.
    pub nanoseconds: f64,
    runner_up: f64,
}

impl Cost {
    pub fn unmeasured(place: Place, puzzle: Grid) -> Cost {
        let status = Status::GaveUp;
        let work = Work::default();
        Cost { place, puzzle, status, work, nanoseconds: f64::INFINITY, runner_up: f64::INFINITY }
    }

    pub fn measure(&mut self, solve: impl FnOnce(&Grid) -> (Status, Work)) {
        let start = Instant::now();
        let (status, work) = std::hint::black_box(solve(&self.puzzle));
        self.record(status, work, start.elapsed().as_nanos() as f64);
    }

    pub fn record(&mut self, status: Status, work: Work, nanoseconds: f64) {
        let time = nanoseconds.max(1.0);
        self.status = status;
        self.work = work;
        self.runner_up = time.max(self.nanoseconds).min(self.runner_up);
        self.nanoseconds = time.min(self.nanoseconds);
    }

    /// Whether the two best timings agree. One timing alone may include a pause of the machine, of any length.
    pub fn is_confirmed(&self) -> bool {
        self.runner_up.is_finite() && self.runner_up <= 1.25 * self.nanoseconds
    }

    pub fn gave_up(&self) -> bool {
        self.status == Status::GaveUp
    }
}

/// Every puzzle under one solver, in file order.
pub struct Series {
    pub name: String,
    /// Whether it shows its steps. If not, only its guesses are known.
    pub has_steps: bool,
    pub max_guesses: Option<u64>,
    pub costs: Vec<Cost>,
}

impl Series {
    pub fn times(&self) -> Sorted {
        self.costs.iter().map(|cost| cost.nanoseconds).collect()
    }

    pub fn mean_time(&self) -> f64 {
        self.costs.iter().map(|cost| cost.nanoseconds).sum::<f64>() / self.costs.len() as f64
    }

    pub fn mean(&self, counter: Counter) -> f64 {
        self.costs.iter().map(|cost| counter(&cost.work) as f64).sum::<f64>() / self.costs.len() as f64
    }

    pub fn gave_up(&self) -> usize {
        self.costs.iter().filter(|cost| cost.gave_up()).count()
    }

    /// How many runs finished in `10^(bin / per_decade)` nanoseconds and up, to the next bin.
    pub fn in_bin(&self, bin: i32, per_decade: i32) -> usize {
        self.costs.iter().filter(|cost| !cost.gave_up() && bin_of(cost.nanoseconds, per_decade) == bin).count()
    }

    /// The `count` puzzles that cost most, or `None` if any was cut short. They are ranked by their steps where those
    /// are known, since steps, unlike times, are the same on every run.
    pub fn costliest(&self, count: usize) -> Option<Vec<&Cost>> {
        let mut costs: Vec<&Cost> = self.costs.iter().collect();
        let steps = |work: &Work| work.placements() + work.backtracks;
        sort_by_key(&mut costs, |cost| {
            Reverse(if self.has_steps { steps(&cost.work) } else { cost.nanoseconds as u64 })
        });
        costs.truncate(count);
        (self.gave_up() == 0).then_some(costs)
    }
}

fn bin_of(nanoseconds: f64, per_decade: i32) -> i32 {
    (nanoseconds.log10() * f64::from(per_decade)).floor() as i32
}

/// The bins that hold all the times of `series`.
pub fn bins(series: &[Series], per_decade: i32) -> Range<i32> {
    let all = || series.iter().flat_map(|series| &series.costs).map(|cost| bin_of(cost.nanoseconds, per_decade));
    all().min().unwrap_or(0)..all().max().map_or(0, |last| last + 1)
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn one_pause_is_neither_the_cost_nor_confirmed() {
        let mut cost = Cost::unmeasured(Place { file: 0, line: 1 }, Grid::EMPTY);
        cost.measure(|_| {
            std::thread::sleep(Duration::from_millis(5));
            (Status::Unique, Work::default())
        });
        assert!(!cost.is_confirmed());
        let paused = cost.nanoseconds;
        cost.measure(|_| (Status::Unique, Work::default()));
        assert_eq!(cost.nanoseconds.max(cost.runner_up), cost.runner_up);
        assert!(cost.nanoseconds == paused || cost.runner_up == paused);
    }
}
