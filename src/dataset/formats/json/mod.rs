//! JSON documents and JSON Lines. Each is cut into rows, and the values that the same keys lead to form a column.

mod chat;
mod document;
mod leftovers;
mod lines;
mod member;
mod row;
mod shape;
mod walk;

pub use document::Document;
pub use lines::{JsonKind, JsonLines, parse, probe};
pub use row::value;
pub use walk::children;
