//! Inputs with a record on each line: plain lists, and tables of any delimiter.

mod dialect;
mod parse;
mod places;
mod sniff;
mod span;

pub(super) use parse::Table;
pub(super) use places::TableShape;
pub(super) use sniff::Sample;
