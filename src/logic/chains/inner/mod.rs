//! The rules of each nested technique: what its branches may use when their singles run dry.

mod memory;
mod patterns;
mod reach;
mod rulebook;
mod trace;

pub(in crate::logic) use memory::Memory;
pub(super) use patterns::Patterns;
pub(super) use rulebook::Rulebook;
