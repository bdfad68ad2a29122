//! Timing and profile statistics, as data.

pub mod contender;
mod process;
pub mod profile;
pub mod race;
pub mod sample;
pub mod statistics;
