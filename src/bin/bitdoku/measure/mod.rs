//! Timing and profile statistics, as data.

pub mod contender;
pub mod cost;
pub mod ladder;
pub mod library;
mod process;
pub mod profile;
pub mod race;
pub mod row;
pub mod sample;
pub mod statistics;
mod verify;
