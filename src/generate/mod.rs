//! Making puzzles: seeded ones, minimal ones, neighbours, and a sheet to print.

mod any_size;
mod climb;
mod descent;
mod dig;
mod fill;
mod generator;
mod grade;
mod minimize;
mod neighbors;
mod options;
mod pattern;
mod request;
mod select;
mod series;
mod sheet;
mod spare;

pub use generator::Generator;
pub(crate) use minimize::spare_clues;
pub use minimize::{MinimizeJob, minimize_all};
pub use neighbors::Neighborhood;
pub use options::{Difficulty, Symmetry};
pub use pattern::{BadPattern, Pattern};
pub use request::Unmet;
pub use select::Selection;
pub use series::Order;
pub use sheet::{Sheet, sheet};
