//! One member of a JSON object, and what its key and its first grids say about it.

use std::borrow::Cow;

use super::chat::{chat, is_chat};
use super::row::value;
use super::walk::{children, for_each_child, is_container, is_object, key_text};
use crate::answer::names::{Named, meaning};
use crate::answer::{Notation, groups};
use crate::puzzle::{BLANKS, Size};

/// The longest text of an array that is one grid, however it is indented. A longer array is a list of things.
const LONGEST_GRID_BYTES: usize = 16 << 10;
/// How many grids are counted to tell a member of puzzles from one of solutions.
pub const SAMPLE_GRIDS: u8 = 32;

#[derive(Clone, Copy)]
pub struct JsonMember<'a> {
    written_key: &'a str,
    pub text: &'a str,
    /// Whether it is one value, rather than a collection of them.
    pub is_leaf: bool,
    puzzles: u8,
    pub damaged: u8,
    complete: u8,
}

impl<'a> JsonMember<'a> {
    fn new(written_key: &'a str, text: &'a str) -> JsonMember<'a> {
        let mut member = JsonMember { written_key, text, is_leaf: is_leaf(text), puzzles: 0, damaged: 0, complete: 0 };
        member.count(text, &Notation::default());
        member
    }

    pub fn all(object: &'a str) -> Vec<JsonMember<'a>> {
        let mut members = Vec::new();
        for_each_child(object, |key, text| members.push(JsonMember::new(key, text)));
        members
    }

    /// Counts the puzzles, damaged grids and complete grids in `text`, up to [`SAMPLE_GRIDS`] in all.
    fn count(&mut self, text: &str, notation: &Notation) {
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
        let value = chat(text, notation).map_or_else(|| value(text, notation), |[question, _]| question);
        match (blanks_of_grid(text), value.grids(notation).last()) {
            (Some(true), _) => self.puzzles += 1,
            (None, Some(last)) if last.is_puzzle() => self.puzzles += 1,
            (None, Some(last)) if last.has_blanks => self.damaged += 1,
            (None, None) => {}
            _ => self.complete += 1,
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
        let key = self.key();
        if key.contains(|mark: char| mark.is_ascii_digit()) { None } else { Some(meaning(&key)?.0) }
    }

    pub fn is_named_as_answer(&self) -> bool {
        matches!(meaning(&self.key()), Some((Named::Label | Named::Prediction, _)))
    }
}

/// Whether some JSON is one value rather than a collection: a scalar, an array that spells a grid, or a chat.
pub fn is_leaf(text: &str) -> bool {
    !is_container(text) || (!is_object(text) && (spells_grid(text) || is_chat(text)))
}

/// Whether an array is meant as one grid of any size: it has many cells, or about as many rows as each has cells.
fn spells_grid(array: &str) -> bool {
    if !(20..=LONGEST_GRID_BYTES).contains(&array.len()) || array.contains('{') {
        return false;
    }
    let items = children(array);
    let are_cells = |items: &[(Cow<str>, &str)]| {
        items.iter().all(|(_, item)| !is_container(item) && item.len() <= "\"null\"".len())
    };
    let is_row = |(_, item): &&(Cow<str>, &str)| {
        let cells = children(item);
        let lengths = if is_container(item) { [cells.len(); 2] } else { lengths_of(item) };
        item.starts_with(['[', '"'])
            && are_cells(&cells)
            && lengths.iter().any(|length| length.abs_diff(items.len()) <= 1)
    };
    // About sixteen rows with no digit above 4 are as many 4x4 grids.
    let is_list_of_small = items.len().abs_diff(16) <= 1
        && !array.contains(|mark: char| mark.is_alphanumeric() && mark > '4' && !"nul".contains(mark));
    (items.len() >= 16 && are_cells(&items))
        || (items.len() >= 4 && 2 * items.iter().filter(is_row).count() > items.len() && !is_list_of_small)
}

/// How many words some JSON has between its punctuation, and how many characters.
fn lengths_of(text: &str) -> [usize; 2] {
    let words = || text.split("\\n").flat_map(|line| groups(line.as_bytes()));
    [words().count(), words().flatten().count()]
}

/// If a string or an array is just the cells of a grid of any size, whether it has blanks. The size is not known yet
/// when a document is cut into rows.
pub fn blanks_of_grid(text: &str) -> Option<bool> {
    let [words, characters] = lengths_of(text.get(..LONGEST_GRID_BYTES).unwrap_or(text));
    let are_items = Size::with_cells(words).is_some();
    let side = Size::with_cells(if are_items { words } else { characters })?.side();
    // Prose may have as many letters as a large grid has cells, but its words are not all alike.
    let width = groups(text.as_bytes()).next()?.len();
    if !are_items && !text.contains("\\n") && groups(text.as_bytes()).any(|word| word.len() != width) {
        return None;
    }
    let is_blank = |cell: &[u8]| cell == b"null" || cell.iter().all(|mark| BLANKS.contains(mark));
    let is_digit = |cell: &[u8]| {
        cell.len() <= 2 && (side > 9 || matches!(cell, &[figure @ b'1'..=b'9'] if usize::from(figure - b'0') <= side))
    };
    let words = text.split("\\n").flat_map(|line| groups(line.as_bytes()));
    let cells = words.flat_map(|word| word.chunks(if are_items { word.len() } else { 1 }));
    cells.clone().all(|cell| is_blank(cell) || is_digit(cell)).then(|| cells.clone().any(is_blank))
}

pub fn holds_grid(text: &str) -> bool {
    let member = JsonMember::new("", text);
    member.puzzles + member.complete > 0
}
