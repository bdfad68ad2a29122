//! Timing and profile statistics, as data.

pub mod contender;
pub mod profile;
pub mod race;
pub mod sample;
pub mod statistics;
