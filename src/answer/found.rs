//! Making a grid of some cells, or saying what is wrong with them.

use super::notation::{Notation, Token};
use super::shift::offset_of;
use crate::puzzle::{ALL_DIGITS, Board, FILLER, Fault, MOST_CELLS, Puzzle, Symbols};

/// A grid, or why there is none.
pub type Reading = Result<Board, Fault>;

/// The cells of a row or a grid, however many they are.
#[derive(Clone, Debug, Default)]
pub struct Cells {
    pub tokens: Vec<Token>,
    /// The text of the first bad one, if that is known.
    pub stray: Option<String>,
}

impl<'a> FromIterator<(Token, &'a [u8])> for Cells {
    fn from_iter<I: IntoIterator<Item = (Token, &'a [u8])>>(tokens: I) -> Cells {
        let tokens = tokens.into_iter();
        let mut cells = Cells { tokens: Vec::with_capacity(tokens.size_hint().1.unwrap_or(16)), stray: None };
        for (token, text) in tokens {
            if token == Token::Bad && cells.stray.is_none() {
                cells.note_stray(text);
            }
            cells.tokens.push(token);
        }
        cells
    }
}

impl Cells {
    #[cold]
    fn note_stray(&mut self, text: &[u8]) {
        self.stray = Some(excerpt(if text.len() > 1 { text.trim_ascii() } else { text }));
    }

    /// Whether they are `count` cells, and none is bad.
    pub fn are_whole(&self, count: usize) -> bool {
        self.tokens.len() == count && !self.tokens.contains(&Token::Bad)
    }

    pub fn has_blanks(&self) -> bool {
        let is_open = |token: &Token| match *token {
            Token::Candidates(digits) => !digits.is_power_of_two(),
            token => token.value() == Some(0),
        };
        self.tokens.iter().any(is_open)
    }

    /// What the bad cell is, and what it should have been.
    pub fn complaint(&self, notation: &Notation) -> String {
        let text = self.stray.as_ref().map(|stray| format!("{stray:?}, which is ")).unwrap_or_default();
        if notation.is_classic() {
            format!("{text}neither a digit from 1 to 9 nor a blank")
        } else {
            format!("{text}neither one of the symbols {} nor a blank", notation.symbols)
        }
    }

    /// The board of so many cells as a grid has, with a blank for each bad one.
    fn board(&self, notation: &Notation) -> Option<Board> {
        let tokens = Some(&self.tokens).filter(|tokens| tokens.len() == notation.cells())?;
        if let Token::Candidates(_) = tokens[0] {
            let digits = |cell: usize| if let Token::Candidates(digits) = tokens[cell] { digits } else { ALL_DIGITS };
            return Some(Board::from_candidates(std::array::from_fn(digits)));
        }
        let digits = &mut [0; MOST_CELLS][..tokens.len()];
        digits.iter_mut().zip(tokens).for_each(|(digit, token)| *digit = token.value().unwrap_or(0));
        let are_numbers = notation.side > 9 && tokens.iter().any(|token| matches!(token, Token::Number(_)));
        Board::from_digits(
            digits,
            if are_numbers { Symbols::numbers(notation.symbols.size()) } else { notation.symbols },
        )
        .ok()
    }
}

/// A grid, or something that was meant to be one.
#[derive(Clone, Debug)]
pub struct Found {
    pub reading: Reading,
    /// Tells a puzzle from a solution, even if it is damaged.
    pub has_blanks: bool,
    /// If bad cells are all that is wrong with it, the grid with blanks in their place.
    pub salvage: Option<Board>,
}

impl From<Reading> for Found {
    fn from(reading: Reading) -> Found {
        Found { has_blanks: !reading.as_ref().is_ok_and(|board| !board.view().has_blanks()), reading, salvage: None }
    }
}

impl Found {
    pub fn of_cells(cells: &Cells, notation: &Notation) -> Found {
        let count = cells.tokens.len();
        let first_bad = cells.tokens.iter().position(|&token| token == Token::Bad);
        // Where letters are digits, a zero beside other blanks is likely to be a digit of hexadecimal.
        let mixes_blanks = || {
            let has = |token| cells.tokens.contains(&token);
            notation.has_numbers && has(Token::Digit(0)) && has(Token::Blank)
        };
        let (cause, salvage) = match (cells.board(notation), first_bad) {
            (salvage, Some(index)) => (format!("cell {} is {}", index + 1, cells.complaint(notation)), salvage),
            (None, None) => (format!("{count} cells found, {} expected", notation.cells()), None),
            (salvage, None) if mixes_blanks() => ("it has both zeros and other blanks".to_owned(), salvage),
            (Some(board), None) => return Ok(board).into(),
        };
        Found { reading: Err(Fault::Mistyped { cause, cells: count }), has_blanks: cells.has_blanks(), salvage }
    }

    /// The grid of an array or a list of numbers, from which the offset has not yet been subtracted.
    pub fn of_numbers(numbers: &[f64], notation: &Notation) -> Found {
        if numbers.iter().all(|&number| number == f64::from(FILLER)) {
            return Err(Fault::NoResult("the row is filler, which stands for a result without a grid".to_owned()))
                .into();
        }
        let values = numbers.iter().map(|number| number - notation.offset as f64);
        let mut cells = Cells { tokens: values.clone().map(|value| notation.number(value)).collect(), stray: None };
        let Some(bad) = cells.tokens.iter().position(|&token| token == Token::Bad) else {
            return Found::of_cells(&cells, notation);
        };
        let values: Vec<f64> = values.collect();
        cells.stray = Some(values[bad].to_string());
        let mut found = Found::of_cells(&cells, notation);
        if let (Err(fault), Some(offset), true) = (&mut found.reading, offset_of(&values), found.salvage.is_some()) {
            *fault = Fault::Shifted { cause: fault.to_string(), offset };
        }
        found
    }

    pub fn board(&self) -> Option<Puzzle<'_>> {
        self.reading.as_ref().ok().map(Board::view)
    }

    pub fn is_puzzle(&self) -> bool {
        self.has_blanks && self.reading.is_ok()
    }
}

/// The start of some input, for a message.
pub fn excerpt(text: &[u8]) -> String {
    let start: String = String::from_utf8_lossy(&text[..text.len().min(160)]).chars().take(40).collect();
    if start.len() < text.len() { start + "…" } else { start }
}
