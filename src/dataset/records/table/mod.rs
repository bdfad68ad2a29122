//! Inputs with a record on each line: plain lists, and tables of any delimiter.

mod dialect;
mod parse;
mod places;
mod sniff;
mod span;

pub(crate) use parse::Table;
pub(crate) use places::TableShape;
pub(crate) use sniff::Sample;
