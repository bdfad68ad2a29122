//! Chains: assume that a candidate is on or off, and follow what that implies.

mod branch;
mod findings;
mod forcing;
mod graph;
mod simple;

pub(super) use findings::Want;
pub(super) use forcing::forcing;
pub(super) use graph::Graph;
pub(super) use simple::simple;
