//! The characters that stand for a board's digits.

use std::fmt;
use std::str::FromStr;

use super::size::{MOST_DIGITS, Size};

const USUAL: &str = "123456789ABCDEFGHIJKLMNOP";
const LETTERS: &str = "ABCDEFGHIJKLMNOPQRSTUVWXY";
const HEXADECIMAL: &str = "0123456789ABCDEF";

/// How a board's digits are written: with a letter or a numeral each, or as numbers with spaces between them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Symbols {
    size: Size,
    /// A dot for a blank, and then the character of each digit.
    marks: [u8; 1 + MOST_DIGITS],
    are_numbers: bool,
}

/// Text that is no list of symbols.
#[derive(Clone, Debug, thiserror::Error)]
#[error(
    "expected 4, 6, 8, 12, 16 or 25 different letters or numerals, such as 0123456789ABCDEF, or 1-12, 1-16 or 1-25"
)]
#[non_exhaustive]
pub struct BadSymbols;

impl Symbols {
    /// `1` to `9`, and then capital letters.
    pub fn usual(size: Size) -> Symbols {
        Symbols::first_of(USUAL, size)
    }

    /// The numbers from 1. Up to 9x9, those are the usual symbols.
    pub fn numbers(size: Size) -> Symbols {
        Symbols { are_numbers: size.side() > 9, ..Symbols::usual(size) }
    }

    /// The size of board that these symbols are for.
    pub fn size(&self) -> Size {
        self.size
    }

    /// The same symbols for the boxes of `size`, unless that has another side.
    pub fn for_size(self, size: Size) -> Option<Symbols> {
        (size.side() == self.size.side()).then_some(Symbols { size, ..self })
    }

    /// The sets of symbols in common use for a size: the usual ones, letters alone, and at 16x16 hexadecimal. Each
    /// comes in capitals and in small letters.
    pub fn customary(size: Size) -> Vec<Symbols> {
        if size == Size::CLASSIC {
            return vec![Symbols::default()];
        }
        let lists = [USUAL, LETTERS].into_iter().chain((size.side() == HEXADECIMAL.len()).then_some(HEXADECIMAL));
        let lists = lists.flat_map(|list| [list.to_owned(), list.to_lowercase()]);
        let mut all: Vec<Symbols> = lists.map(|list| Symbols::first_of(&list, size)).collect();
        all.dedup();
        all
    }

    fn first_of(list: &str, size: Size) -> Symbols {
        let mut marks = [b'.'; 1 + MOST_DIGITS];
        marks[1..=size.side()].copy_from_slice(&list.as_bytes()[..size.side()]);
        Symbols { size, marks, are_numbers: false }
    }

    /// The character of each digit in turn.
    pub(crate) fn list(&self) -> &[u8] {
        &self.marks[1..=self.size.side()]
    }

    /// Whether the digits are written as numbers, with something between them.
    pub fn are_numbers(&self) -> bool {
        self.are_numbers
    }

    /// The character of a digit, or a dot for 0.
    pub(crate) fn mark(&self, digit: u8) -> u8 {
        self.marks[usize::from(digit)]
    }

    /// A digit as text, or a dot for 0.
    pub fn spell(&self, digit: u8) -> String {
        match self.marks.get(usize::from(digit)) {
            Some(&mark) if digit == 0 || !self.are_numbers => char::from(mark).to_string(),
            _ => digit.to_string(),
        }
    }
}

/// 9x9.
impl Default for Symbols {
    fn default() -> Symbols {
        Symbols::usual(Size::CLASSIC)
    }
}

impl FromStr for Symbols {
    type Err = BadSymbols;

    /// Takes the characters in order, or a range of numbers such as `1-16`.
    fn from_str(text: &str) -> Result<Symbols, BadSymbols> {
        if let Some(side) = text.strip_prefix("1-") {
            return side.parse().map(Symbols::numbers).map_err(|_| BadSymbols);
        }
        let size = Size::with_side(text.len()).filter(|&size| size != Size::CLASSIC || USUAL.starts_with(text));
        let is_sound = text.char_indices().all(|(at, mark)| mark.is_ascii_alphanumeric() && !text[..at].contains(mark));
        size.filter(|_| is_sound).map(|size| Symbols::first_of(text, size)).ok_or(BadSymbols)
    }
}

impl fmt::Display for Symbols {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.are_numbers {
            write!(f, "1-{}", self.size.side())
        } else {
            f.write_str(&String::from_utf8_lossy(self.list()))
        }
    }
}
