//! Equivalent grids.

mod canonical;
mod opening;
mod transform;

pub use transform::{Transform, augment};
