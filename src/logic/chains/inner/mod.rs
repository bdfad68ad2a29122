//! The rules of each nested technique: what its branches may use when they have no single left.

mod memory;
mod patterns;
mod rulebook;
mod trace;

pub(in crate::logic) use memory::Memory;
pub(super) use patterns::Patterns;
pub(super) use rulebook::Rulebook;
