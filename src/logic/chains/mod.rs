//! Chains: assume that a candidate is on or off, and follow what that implies.

mod branch;
mod findings;
mod follower;
mod forcing;
mod inference;
mod inner;
mod nested;
mod proof;
mod reach;
mod shortest;
mod simple;

pub(super) use findings::Want;
pub(super) use forcing::forcing;
pub(super) use nested::Nested;
pub(super) use simple::simple;
