//! One member of a JSON object, and what its key and its first grids say about it.

use std::borrow::Cow;

use super::chat::chat;
use super::row::value;
use super::walk::{for_each_child, is_container, is_object, key_text};
use crate::dataset::records::value::{Notation, Value};
use crate::role_names::{Named, meaning};

/// The longest text of an array that is one grid, however it is indented. A longer array is a list of things.
const LONGEST_GRID_BYTES: usize = 16 << 10;
/// How many grids are counted to tell a member of puzzles from one of solutions.
pub const SAMPLE_GRIDS: u8 = 32;

#[derive(Clone, Copy)]
pub struct Member<'a> {
    written_key: &'a str,
    pub text: &'a str,
    /// Whether it is one value, rather than a collection of them.
    pub is_leaf: bool,
    puzzles: u8,
    pub damaged: u8,
    complete: u8,
}

impl<'a> Member<'a> {
    fn new(written_key: &'a str, text: &'a str, notation: Notation) -> Member<'a> {
        let mut member = Member { written_key, text, is_leaf: is_leaf(text), puzzles: 0, damaged: 0, complete: 0 };
        member.count(text, notation);
        member
    }

    pub fn all(object: &'a str, notation: Notation) -> Vec<Member<'a>> {
        let mut members = Vec::new();
        for_each_child(object, |key, text| members.push(Member::new(key, text, notation)));
        members
    }

    /// Counts the puzzles, damaged grids and complete grids in `text`, up to [`SAMPLE_GRIDS`] in all.
    fn count(&mut self, text: &str, notation: Notation) {
        if text.len() < "4e80".len() || self.puzzles + self.damaged + self.complete >= SAMPLE_GRIDS {
            return;
        }
        // A list or an object this short holds no grid. At this length, only a number in exponent form is the remains
        // of one.
        if is_container(text) && text.len() < 24 {
            return;
        }
        if !is_leaf(text) {
            return for_each_child(text, |_, child| self.count(child, notation));
        }
        let grids = chat(text, notation).map_or_else(|| value(text, notation), |[question, _]| question).grids();
        match grids.last() {
            Some(last) if last.is_puzzle() => self.puzzles += 1,
            Some(last) if last.has_blanks => self.damaged += 1,
            Some(_) => self.complete += 1,
            None => {}
        }
    }

    pub fn key(&self) -> Cow<'a, str> {
        key_text(self.written_key)
    }

    pub fn has_grids(&self) -> bool {
        self.puzzles + self.damaged + self.complete > 0
    }

    pub fn has_puzzles(&self) -> bool {
        self.puzzles > 0 || self.damaged > self.complete
    }

    pub fn has_only_answers(&self) -> bool {
        self.has_grids() && !self.has_puzzles()
    }

    /// The role that its key names. A key with a digit names none: `puzzle7` is one puzzle of a set, not a column.
    pub fn named(&self) -> Option<Named> {
        meaning(&self.key())
            .map(|(named, _)| named)
            .filter(|_| !self.key().contains(|mark: char| mark.is_ascii_digit()))
    }

    pub fn is_named_as_answer(&self) -> bool {
        matches!(meaning(&self.key()), Some((Named::Label | Named::Prediction, _)))
    }
}

/// Whether some JSON is one value rather than a collection: a scalar, an array that spells a grid, or a chat.
pub fn is_leaf(text: &str) -> bool {
    let notation = Notation::default();
    let is_grid =
        || (20..=LONGEST_GRID_BYTES).contains(&text.len()) && matches!(value(text, notation), Value::Cells(_));
    !is_container(text) || (!is_object(text) && (is_grid() || chat(text, notation).is_some()))
}

pub fn holds_grid(text: &str, notation: Notation) -> bool {
    let member = Member::new("", text, notation);
    member.puzzles + member.complete > 0
}
