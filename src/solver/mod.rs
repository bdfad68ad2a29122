//! Four engines behind one [`Solver`].

mod engine;
mod enumerate;
mod fast;
mod front;
mod handover;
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

pub use engine::{Effort, Engine, Ideas};
pub use enumerate::{Listing, enumerate};
pub(crate) use fast::Board;
pub use front::Solver;
pub(crate) use front::{NEVER_STOP, are_unique};
#[cfg(test)]
pub(crate) use handover::BUDGETS;
pub use outcome::{Count, Outcome, Search, Status};
#[cfg(test)]
pub(crate) use report::Budgets;
pub(crate) use report::{Flow, Goal, Progress, Report};
pub use simd::{Isa, UnsupportedIsa, kernels};
pub use step::{Reason, Step};
