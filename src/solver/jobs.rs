//! `solve`, `count` and `count --estimate`.

use super::engine::Engine;
use super::estimate::{Estimate, estimate_all};
use super::front::Solver;
use super::outcome::Count;
use crate::puzzle::{Column, Job, Needs, Records, Sizes, Status, Table, Tally};

/// Slower engines get smaller batches, so that results and progress keep coming.
fn needs(name: &'static str, solver: &Solver) -> Needs {
    let usual = Needs::new(name, Sizes::Any);
    match solver.setup.engine {
        Engine::Slow => Needs { batch_size: 16, ..usual },
        Engine::Fast => Needs { batch_size: 1024, ..usual },
        _ => usual,
    }
}

/// Gives the columns `solution` and `status`.
pub struct SolveJob {
    /// The engine and its options.
    pub solver: Solver,
    /// Whether the solutions will stand without their statuses, so that one of several must be reported.
    pub is_bare: bool,
}

impl Job for SolveJob {
    fn needs(&self) -> Needs {
        needs("solve", &self.solver)
    }

    fn run(&self, records: &Records) -> Table {
        let solved = self.solver.solve_column(&records.puzzles);
        let statuses = &solved.statuses;
        let mut tally = Tally::of(&records.puzzles, statuses, &[Status::Unsolvable, Status::GaveUp]);
        if self.is_bare {
            for row in (0..statuses.len()).filter(|&row| statuses[row] == Status::Multiple) {
                tally.fail(row, "multiple solutions, and the array cannot say that it has only one");
            }
        }
        Table::new(statuses.len(), tally)
            .with("solution", Column::Grids(solved.solutions))
            .with("status", Column::of_statuses(statuses))
    }
}

/// Gives the columns `count` and `status`.
pub struct CountJob {
    /// The engine and its options.
    pub solver: Solver,
    /// Where counting stops.
    pub limit: u64,
    /// Whether a count is a number, which is infinity at the limit, rather than text such as `1000+`.
    pub is_numeric: bool,
}

impl Job for CountJob {
    fn needs(&self) -> Needs {
        needs("count", &self.solver)
    }

    fn run(&self, records: &Records) -> Table {
        let counts = self.solver.count_column(&records.puzzles, self.limit);
        let statuses: Vec<Status> = counts.iter().map(|count| count.map_or(Status::Invalid, Count::status)).collect();
        let known = counts.iter().map(|count| count.filter(|&count| count != Count::GaveUp));
        let number = |count| if let Count::Exactly(count) = count { count as f64 } else { f64::INFINITY };
        let column = if self.is_numeric {
            Column::Reals(known.map(|count| count.map(number)).collect())
        } else {
            Column::Texts(known.map(|count| Some(count?.to_string().into())).collect())
        };
        Table::new(counts.len(), Tally::of(&records.puzzles, &statuses, &[]))
            .with("count", column)
            .with("status", Column::of_statuses(&statuses))
    }
}

/// Gives the columns `count`, `standard_error`, `exact` and `status`, by [`estimate_all`].
pub struct EstimateJob {
    /// The engine that counts.
    pub solver: Solver,
    /// The number of solutions from which they are estimated.
    pub limit: u64,
    /// An estimate depends only on this and its puzzle.
    pub seed: u64,
}

impl Job for EstimateJob {
    fn needs(&self) -> Needs {
        Needs { batch_size: 64, ..Needs::new("an estimate", Sizes::Classic) }
    }

    fn run(&self, records: &Records) -> Table {
        let puzzles = records.puzzles.without_candidates();
        let estimates: Vec<_> =
            puzzles.spread(estimate_all(&self.solver, puzzles.grids(), self.limit, self.seed)).collect();
        let statuses: Vec<_> =
            estimates.iter().map(|estimate| estimate.map_or(Status::Invalid, Estimate::status)).collect();
        let numbers = || estimates.iter().map(|estimate| estimate.and_then(Estimate::with_error));
        let words = estimates.iter().map(|estimate| Some(estimate.as_ref()?.to_string().into()));
        let mut table = Table::new(puzzles.len(), Tally::of(&puzzles, &statuses, &[]));
        table.plain = Some(Column::Texts(words.collect()));
        let is_exact = |(estimate, numbers): (&Option<Estimate>, Option<_>)| {
            numbers.map(|_| matches!(estimate, Some(Estimate::Counted(_))))
        };
        table
            .with("count", Column::Reals(numbers().map(|numbers| Some(numbers?.0)).collect()))
            .with("standard_error", Column::Reals(numbers().map(|numbers| Some(numbers?.1)).collect()))
            .with("exact", Column::Booleans(estimates.iter().zip(numbers()).map(is_exact).collect()))
            .with("status", Column::of_statuses(&statuses))
    }
}
