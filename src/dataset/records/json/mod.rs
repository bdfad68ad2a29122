//! JSON documents and JSON Lines. Each is cut into rows, and the values that the same keys lead to form a column.

mod chat;
mod document;
mod leftovers;
mod lines;
mod member;
mod row;
mod shape;
mod walk;

pub(crate) use document::Document;
pub(crate) use lines::{JsonLines, Kind, detect, parse};
pub(crate) use row::value;
