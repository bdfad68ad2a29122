//! The 9x9 grid and its rules.

mod cell_set;
mod error;
mod geometry;
mod rules;
mod text;

pub(crate) use cell_set::CellSet;
pub use error::GridError;
pub(crate) use geometry::{ALL_DIGITS, Mask, ones};
pub use geometry::{Cell, Digit, Unit};
pub use rules::{Clash, Grid};
#[cfg(feature = "files")]
pub(crate) use text::cell_value;
