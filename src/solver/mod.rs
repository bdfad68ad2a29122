//! Four engines behind one [`Solver`].

pub(crate) mod any_size;
mod column;
mod engine;
mod enumerate;
mod estimate;
mod fast;
mod front;
mod handover;
mod jobs;
mod listing;
mod outcome;
mod queue;
mod report;
mod simd;
mod slow;
mod solo;
mod split;
mod step;
#[cfg(test)]
mod tests;

pub use column::Solved;
pub use engine::{Effort, Engine, Ideas};
pub use enumerate::{Listing, enumerate};
pub use estimate::{Estimate, estimate_all};
pub(crate) use fast::FastBoard;
pub use front::Solver;
pub(crate) use front::{NEVER_STOP, are_unique};
#[cfg(test)]
pub(crate) use handover::BUDGETS;
pub use jobs::{CountJob, EstimateJob, SolveJob};
pub use listing::EnumerateJob;
pub use outcome::{Count, Outcome, Search};
#[cfg(test)]
pub(crate) use report::Budgets;
pub(crate) use report::{Flow, Goal, Report};
pub use simd::{Isa, UnsupportedIsa, kernels};
pub use step::{Reason, Step};
