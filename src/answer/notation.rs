//! The tokenizer: which cell a character or a word stands for.

use crate::puzzle::{BLANKS, Mask, Size, Symbols};

/// One cell, as it is written.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Token {
    /// A symbol's digit, or 0 for a blank that is written as a zero.
    Digit(u8),
    /// A digit that is written as a number, where it could have been a letter.
    Number(u8),
    /// Any other blank.
    Blank,
    /// The candidates of a cell of a 9x9 puzzle.
    Candidates(Mask),
    Bad,
}

impl Token {
    /// Its digit, or 0 for a blank.
    pub fn value(self) -> Option<u8> {
        match self {
            Token::Digit(value) | Token::Number(value) => Some(value),
            Token::Blank | Token::Candidates(_) => Some(0),
            Token::Bad => None,
        }
    }
}

/// How the cells of an input are written.
#[derive(Clone, Debug)]
pub struct Notation {
    pub symbols: Symbols,
    /// Subtracted from every number in a list or an array.
    pub offset: i64,
    pub side: usize,
    /// Whether a digit may be written as a number of two figures.
    pub has_numbers: bool,
    /// The value of each character, which is 0 for a blank and [`NO_CELL`] for anything but a symbol.
    values: [u8; 256],
}

const NO_CELL: u8 = u8::MAX;
/// The blanks that are not ASCII.
const DRAWN_BLANKS: [&str; 5] = ["·", "□", "◻", "⬜", "☐"];

fn is_drawn_blank(word: &[u8]) -> bool {
    DRAWN_BLANKS.iter().any(|blank| blank.as_bytes() == word)
}

impl Default for Notation {
    fn default() -> Notation {
        Notation::new(Symbols::default(), 0)
    }
}

impl Notation {
    pub fn new(symbols: Symbols, offset: i64) -> Notation {
        let mut values = [NO_CELL; 256];
        BLANKS.iter().for_each(|&blank| values[usize::from(blank)] = 0);
        (1..).zip(symbols.list()).for_each(|(digit, &symbol)| values[usize::from(symbol)] = digit);
        let side = symbols.size().side();
        Notation { symbols, offset, side, has_numbers: side > 9 && symbols.list().starts_with(b"123456789"), values }
    }

    pub fn is_classic(&self) -> bool {
        self.side == Size::CLASSIC.side()
    }

    /// How many cells a grid has.
    pub fn cells(&self) -> usize {
        self.side * self.side
    }

    /// Text with half a grid's cells is meant as a grid, however damaged.
    pub fn half_grid(&self) -> usize {
        self.cells() / 2
    }

    /// More than half the cells of a row. Fewer are a count, a date or a few ratings.
    pub fn half_row(&self) -> usize {
        self.side / 2 + 1
    }

    /// The cell that one character is.
    #[inline]
    pub fn token(&self, byte: u8) -> Token {
        match self.values[usize::from(byte)] {
            NO_CELL => Token::Bad,
            0 if byte != b'0' => Token::Blank,
            value => Token::Digit(value),
        }
    }

    /// Whether a character is meant as a cell, as any numeral is.
    #[inline]
    pub fn is_cell(&self, byte: u8) -> bool {
        self.values[usize::from(byte)] != NO_CELL || byte.is_ascii_digit()
    }

    /// Whether a character is a letter that is no cell.
    #[inline]
    pub fn is_letter(&self, byte: u8) -> bool {
        byte.is_ascii_alphabetic() && !self.is_cell(byte)
    }

    /// The cell that a whole word is: a field, or an item of a list.
    #[inline(always)]
    pub fn item(&self, word: &[u8]) -> Token {
        match *word {
            [mark] if mark > b' ' => self.token(mark),
            _ => self.longer_item(word),
        }
    }

    fn longer_item(&self, word: &[u8]) -> Token {
        match *word.trim_ascii() {
            [mark] => self.token(mark),
            [] | [b'N', b'o', b'n', b'e'] | [b'n', b'u', b'l', b'l'] => Token::Blank,
            // A data frame with empty cells holds floats.
            [figure @ b'0'..=b'9', b'.', b'0'] => self.token(figure),
            [tens @ b'0'..=b'9', ones @ b'0'..=b'9'] | [tens @ b'0'..=b'9', ones @ b'0'..=b'9', b'.', b'0']
                if self.has_numbers =>
            {
                self.number(f64::from(10 * (tens - b'0') + ones - b'0'))
            }
            [left, right] if self.has_numbers && left == right && self.token(left) == Token::Blank => Token::Blank,
            ref word if is_drawn_blank(word) => Token::Blank,
            _ => Token::Bad,
        }
    }

    /// The cell that a number is.
    #[inline]
    pub fn number(&self, number: f64) -> Token {
        match number as u8 {
            value if f64::from(value) != number || usize::from(value) > self.side => Token::Bad,
            value @ 10.. => Token::Number(value),
            value => Token::Digit(value),
        }
    }

    /// Each cell of a text that should have nothing else but separators, with the text of that cell.
    pub fn tokens<'a>(&self, text: &'a [u8]) -> impl Iterator<Item = (Token, &'a [u8])> {
        let are_items = self.has_numbers && groups(text).all(|group| group.len() <= 2 || is_drawn_blank(group));
        // The later bytes of a character in UTF-8 start with the bits 10.
        let goes_on = move |byte: &u8| if are_items { !is_separator(*byte) } else { byte >> 6 == 0b10 };
        let mut at = 0;
        std::iter::from_fn(move || {
            while is_separator(*text.get(at)?) {
                at += 1;
            }
            let start = at;
            at += 1;
            while text.get(at).is_some_and(goes_on) {
                at += 1;
            }
            Some((self.item(&text[start..at]), &text[start..at]))
        })
    }

    /// Writes the values of a word that has just a character for each cell. False if it is no such word.
    #[inline]
    pub fn read_word(&self, word: &[u8], values: &mut [u8]) -> bool {
        for (value, &byte) in values.iter_mut().zip(word) {
            *value = self.values[usize::from(byte)];
        }
        let mixes_blanks = || word.contains(&b'0') && word.iter().any(|&byte| self.token(byte) == Token::Blank);
        word.len() == values.len() && !values.contains(&NO_CELL) && !(self.has_numbers && mixes_blanks())
    }
}

/// Punctuation that people put between and around cells.
#[inline(always)]
pub fn is_separator(byte: u8) -> bool {
    const SEPARATORS: &[u8] = b" \t\n\r\x0c,;|!`=+/[]{}()'\"";
    static IS_SEPARATOR: [bool; 256] = {
        let mut table = [false; 256];
        let mut index = 0;
        while index < SEPARATORS.len() {
            table[SEPARATORS[index] as usize] = true;
            index += 1;
        }
        table
    };
    IS_SEPARATOR[usize::from(byte)]
}

/// The runs of characters between separators.
pub fn groups(text: &[u8]) -> impl Iterator<Item = &[u8]> + Clone {
    text.split(|&byte| is_separator(byte)).filter(|group| !group.is_empty())
}
