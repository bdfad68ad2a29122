//! The characters that stand for a board's digits.

use std::fmt;
use std::str::FromStr;

use super::shape::{MOST_DIGITS, Size};

const USUAL: &str = "123456789ABCDEFGHIJKLMNOP";
const LETTERS: &str = "ABCDEFGHIJKLMNOPQRSTUVWXY";
const HEXADECIMAL: &str = "0123456789ABCDEF";

/// A letter or a numeral for each digit, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Symbols {
    size: Size,
    symbols: [u8; MOST_DIGITS],
    /// For each character from `0` to `z`, its digit plus one, or 0.
    digits: [u8; 75],
}

/// Text that is no list of symbols.
#[derive(Clone, Debug, thiserror::Error)]
#[error("expected 4, 6, 8, 12, 16 or 25 different letters or numerals, such as 0123456789ABCDEF")]
pub struct BadSymbols;

impl Symbols {
    /// `1` to `9`, and then capital letters.
    pub fn usual(size: Size) -> Symbols {
        Symbols::first_of(USUAL, size)
    }

    /// The ways in which people write a size: as usual, in letters alone, or from zero; in capitals or small letters.
    pub fn customary(size: Size) -> Vec<Symbols> {
        let lists = [USUAL, LETTERS].into_iter().chain((size.side() == HEXADECIMAL.len()).then_some(HEXADECIMAL));
        let lists = lists.flat_map(|list| [list.to_owned(), list.to_lowercase()]);
        let mut all: Vec<Symbols> = lists.map(|list| Symbols::first_of(&list, size)).collect();
        all.dedup();
        all
    }

    fn first_of(list: &str, size: Size) -> Symbols {
        let mut symbols = Symbols { size, symbols: [0; MOST_DIGITS], digits: [0; 75] };
        for (digit, symbol) in list.bytes().take(size.side()).enumerate() {
            symbols.symbols[digit] = symbol;
            symbols.digits[usize::from(symbol - b'0')] = digit as u8 + 1;
        }
        symbols
    }

    /// The size that has so many digits.
    pub fn size(&self) -> Size {
        self.size
    }

    /// The digit of a character, from 0.
    pub(super) fn digit(&self, mark: u8) -> Option<u8> {
        self.digits.get(usize::from(mark.wrapping_sub(b'0')))?.checked_sub(1)
    }

    pub(super) fn symbol(&self, digit: u32) -> char {
        self.symbols[digit as usize].into()
    }
}

impl FromStr for Symbols {
    type Err = BadSymbols;

    fn from_str(text: &str) -> Result<Symbols, BadSymbols> {
        let size = Size::all().find(|&size| size.side() == text.len() && size != Size::CLASSIC);
        let is_sound = text.char_indices().all(|(at, mark)| mark.is_ascii_alphanumeric() && !text[..at].contains(mark));
        size.filter(|_| is_sound).map(|size| Symbols::first_of(text, size)).ok_or(BadSymbols)
    }
}

impl fmt::Display for Symbols {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&String::from_utf8_lossy(&self.symbols[..self.size.side()]))
    }
}
