//! Equivalent grids.

mod transform;

pub use transform::Transform;
