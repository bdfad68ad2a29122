//! What any part may use, and which knows nothing of Sudoku's rules.

mod page;
mod parallel;
mod pipeline;
pub(crate) mod pool;
mod random;
mod sort;
pub(crate) mod vector;

pub use page::{escape, page};
pub use parallel::{parallel_for_each, parallel_map};
pub use pipeline::{lock, pipeline};
pub use pool::own_pool;
pub(crate) use random::Random;
pub use sort::{sort_by, sort_by_key};

/// A name with its control characters escaped, as messages show it.
pub fn printable(name: &str) -> String {
    let mut text = String::new();
    for character in name.chars() {
        if character.is_control() {
            text.extend(character.escape_default());
        } else {
            text.push(character);
        }
    }
    text
}
