//! The second stage of reading: deciding, once and from the head of an input, how it is laid out.
//!
//! ```text
//! foreign    refuses files of other kinds, and says what they are
//! sniff      tries each layout on the head
//! roles      says which column is the puzzle, and which the label
//! decision   holds the result, as enums and numbers
//! opening    tests it on the first records, before any result is written
//! words      puts it into words, as the public Plan
//! ```

pub(super) mod decision;
pub(super) mod foreign;
pub(super) mod opening;
pub(super) mod roles;
pub(super) mod sniff;
pub(super) mod words;
