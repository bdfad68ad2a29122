//! Timing and profile statistics, as data.

mod claims;
pub mod contender;
pub mod cost;
mod dealer;
mod exam;
mod examiner;
mod fit;
pub mod host;
pub mod ladder;
pub mod library;
pub mod process;
pub mod profile;
pub mod race;
pub mod ratio;
pub mod row;
pub mod sample;
pub mod statistics;
mod verify;
