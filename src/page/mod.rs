//! Self-contained HTML pages.

mod frame;
mod sheet;

pub use frame::{escape, page};
pub use sheet::{Sheet, sheet};
