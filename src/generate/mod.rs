//! Seeded puzzles.

mod climb;
mod descent;
mod dig;
mod fill;
mod generator;
mod grade;
mod minimize;
mod options;
mod pattern;
mod request;
mod select;

pub use generator::Generator;
pub use minimize::minimize_all;
pub(crate) use minimize::spare_clues;
pub use options::{Difficulty, Symmetry};
pub use pattern::{BadPattern, Pattern};
pub use request::Unmet;
pub use select::Selection;
