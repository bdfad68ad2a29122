//! The boards of another size than 9x9 in a text, or in a list of numbers.

use super::cells::Found;
use crate::answer::{Block, blocks_from_the_end};
use crate::fault::{Damage, Fault, Reading};
use crate::puzzle::Puzzle;
use crate::shift::offset_of;
use crate::sized::{Board, Symbols};

/// Every board and near miss in `text`, in order. They are found as a model's answer is, but read strictly.
pub fn in_text(text: &[u8], symbols: Symbols) -> Vec<Found> {
    if let Some(board) = Board::from_word(text.trim_ascii(), symbols) {
        return vec![Found::of_board(board)];
    }
    let found = |Block { reading, is_regular, has_blanks, .. }| {
        let reading = match reading.as_ref().err().and_then(Fault::board) {
            Some(board) if is_regular => board.in_symbols(symbols).into_reading(),
            Some(_) => Err(not_of_size(symbols)),
            None => reading,
        };
        Found { reading, has_blanks }
    };
    let blocks = blocks_from_the_end(text, symbols).filter(|block| 2 * block.cells > symbols.size().cells());
    let mut all: Vec<Found> = blocks.map(found).collect();
    all.reverse();
    // An empty grid beside a real one only shows the format.
    if all.len() > 1 {
        all.retain(|found| found.board().is_none_or(|board| board.clue_count() > 0));
    }
    all
}

/// The board that some cell values make. `None` stands for a value that is not a whole number.
pub fn of_values(values: impl Iterator<Item = Option<u8>>, symbols: Symbols) -> Reading {
    let size = symbols.size();
    let values: Vec<u8> = values.map(|value| value.unwrap_or(u8::MAX)).collect();
    let is_bad = |&value: &u8| usize::from(value) > size.side();
    let sound: Vec<u8> = values.iter().map(|value| if is_bad(value) { 0 } else { *value }).collect();
    let rest = Board::from_digits(&sound, symbols).map_err(|_| Damage::BoardLength { found: values.len(), size })?;
    match values.iter().position(is_bad) {
        Some(index) => {
            Err(Damage::BadBoardCell { position: index + 1, rest, looks_shifted: offset_of(&values) == Some(1) }.into())
        }
        None => rest.into_reading(),
    }
}

/// The value of a number that is whole and small.
pub fn whole_value(number: f64) -> Option<u8> {
    Some(number as u8).filter(|&value| f64::from(value) == number)
}

pub fn not_of_size(symbols: Symbols) -> Fault {
    Damage::NotOfSize { size: symbols.size(), symbols: symbols.to_string() }.into()
}
