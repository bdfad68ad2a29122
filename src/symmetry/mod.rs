//! Equivalent grids.

mod canonical;
mod transform;

pub use transform::{Transform, augment};
