//! Stand-ins for the items of `parquet/` that other modules use, in a build without the feature `parquet`.
//!
//! These types have no values, so the compiler knows that no code for Parquet is ever reached.

/// What a Parquet file is refused with, whether it is to be read or written.
pub const LEFT_OUT: &str = "this build of bitdoku has no Parquet; install it again with the feature `parquet`";

#[derive(Clone, Debug)]
pub enum Decoded {}

#[derive(Clone)]
pub enum KeptMetadata {}

impl KeptMetadata {
    pub fn has_roles_like(&self, _: &KeptMetadata) -> bool {
        match *self {}
    }

    pub fn is_plain(&self, _: usize) -> bool {
        match *self {}
    }

    pub fn can_take_grids(&self) -> bool {
        match *self {}
    }
}

pub fn texts(leaf: &Decoded) -> Vec<String> {
    match *leaf {}
}

/// Whether this thread is inside the Parquet decoder, which this build lacks.
pub fn is_decoding() -> bool {
    false
}
