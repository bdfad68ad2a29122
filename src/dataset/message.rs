//! One value of a dataset that lies in memory, read just as it would be in a file.

use super::options::ReadOptions;
use super::plan::sniff::size;
use super::records::json;
use super::records::value::{Kind, Notation, Value};
use crate::fault::{Damage, Fault, Reading};
use crate::puzzle::Puzzle;
use crate::sized::{Board, Size, Symbols};

/// A prompt, a puzzle, a label or a model's answer.
#[derive(Clone, Debug, Default)]
pub enum Message {
    /// Nothing.
    #[default]
    Null,
    /// A grid, or any words.
    Text(String),
    /// A chat, a turn or a list of cells, as valid JSON.
    Json(String),
}

fn board_of(reading: Reading) -> Result<Board, Fault> {
    Board::of(reading.as_ref()).map(|board| board.into_owned()).map_err(Fault::clone)
}

impl Message {
    /// The message that some JSON is. It is null if the JSON is past the reader's limits.
    pub fn of_json(text: &str) -> Message {
        json::parse(text.as_bytes()).map_or(Message::Null, |text| Message::Json(text.into_owned()))
    }

    fn text(&self) -> &str {
        match self {
            Message::Null => "",
            Message::Text(text) | Message::Json(text) => text,
        }
    }

    fn value(&self, symbols: Symbols) -> Value<'_> {
        let notation = Notation { offset: 0, symbols: Some(symbols).filter(|symbols| symbols.size() != Size::CLASSIC) };
        match self {
            Message::Null => Value::Null,
            Message::Text(text) => Value::from(text.as_bytes()).with_notation(&notation),
            Message::Json(text) => json::value(text, notation),
        }
    }

    /// The symbols of the puzzles in some messages, unless that is in doubt.
    pub(crate) fn symbols_of(messages: &[&Message], size: Option<Size>) -> Option<Symbols> {
        let texts: Vec<&str> = messages.iter().map(|message| message.text()).collect();
        let options = ReadOptions { other_sizes: true, size, ..ReadOptions::default() };
        let detected = size::detect(texts.join("\n\"\n").as_bytes(), &options).ok()?;
        Some(detected.symbols.unwrap_or_default())
    }

    /// The puzzle that it sets, if any. Among words, numbers that make no sound puzzle belong to some other task.
    pub(crate) fn puzzle(&self, symbols: Symbols) -> Option<Result<Board, Fault>> {
        let value = self.value(symbols);
        let puzzle = board_of(value.puzzle(true)).and_then(|board| match board.candidates() {
            Some(_) => Err(Damage::Candidates.into()),
            None => Ok(board),
        });
        let is_sound = puzzle.as_ref().is_ok_and(|board| board.size() == symbols.size() && !board.has_clash());
        (is_sound || (value.kind().is_grid() && !value.has_words())).then_some(puzzle)
    }

    /// The label that it holds, unless it is empty.
    pub(crate) fn label(&self, symbols: Symbols) -> Option<Result<Board, Fault>> {
        let value = self.value(symbols);
        (value.kind() != Kind::Empty).then(|| board_of(value.label()))
    }

    /// The grid that it gives as a model's answer to `prompt`, which sets `puzzle`. With a `tag`, only what lies inside
    /// that tag counts.
    pub fn answer(
        &self,
        prompt: &Message,
        puzzle: Option<&Board>,
        tag: Option<&str>,
        symbols: Symbols,
    ) -> Option<Board> {
        let answer = self.value(symbols).prediction(tag);
        let answer = if prompt.value(symbols).opens_reasoning() { answer.after_open_prompt() } else { answer };
        answer.to(puzzle).ok().filter(|answer| answer.size() == symbols.size())
    }
}
