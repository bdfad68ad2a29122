//! Grids in text: the one tokenizer of cells, chats, and the answer in what a model wrote.
//!
//! ```text
//! notation   says which cell a character or a word is, at any size
//! strict     reads a field or a drawn row, in which whatever is no cell is damage
//! lenient    reads a line of prose or markup, in which whatever is no cell is skipped
//! block      puts such lines together into grids
//! found      makes a grid of some cells, or says what is wrong with them
//! value      says what a field holds, whichever format it comes from
//! ```

mod block;
pub(crate) mod chat;
mod found;
mod lenient;
pub(crate) mod lines;
mod marks;
pub(crate) mod names;
mod notation;
mod prediction;
mod reasoning;
pub(crate) mod shift;
pub(crate) mod strict;
mod tag;
mod value;

pub(crate) use found::{Cells, Found, Reading, excerpt};
pub(crate) use marks::has_marks;
pub(crate) use notation::{Notation, Token, groups};
pub(crate) use prediction::Answer;
pub use prediction::{answer_in, prediction_in};
pub(crate) use reasoning::has_open_reasoning;
pub(crate) use value::{Content, Value, is_placeholder};
